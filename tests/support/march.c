#include "support/march.h"

typedef long double Precise;

enum { STEPS = 20000 };

// Places in the state.
enum { POSITION = 0, VELOCITY = 3, SPIN = 6, DISTANCE = 9, STATE_SIZE };

static Precise dot(const Precise *a, const Precise *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static Precise cross(const Precise *a, const Precise *b, int i) {
    return a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

// The formulas themselves have their own tests.
static Precise coefficient_of(Coefficient coefficient, const Precise *through, const Precise *spin,
                              real radius) {
    real value = coefficient.value;
    const real u = (real)sqrtl(dot(through, through)), w = (real)sqrtl(dot(spin, spin));
    if (coefficient_varies(coefficient))
        formula_evaluate(coefficient.formula, (const real *[]){&u, &w, &radius}, 1, &value);
    return value;
}

// Adds the surface's forces to the rates.
static void touch(const Shot *shot, Ground ground, const Precise *state, Precise *rate) {
    const Precise *velocity = state + VELOCITY, *spin = state + SPIN, radius = shot->ball.radius,
                  k = shot->ball.inertia;
    const Precise bend = vec3_is_zero(ground.normal) ? ground.side / sqrtl(dot(state, state)) : 0;
    Precise normal[3], slip[3], friction[3], resistance[3];
    for (int i = 0; i < 3; i++)
        normal[i] = vec3_get(ground.normal, i) + bend * state[i];
    const Precise pressing = -dot(rate + VELOCITY, normal), load = pressing - bend * dot(velocity, velocity);
    for (int i = 0; i < 3; i++)
        slip[i] = velocity[i] + radius * cross(normal, spin, i);
    for (int i = 0; i < 3; i++) {
        // How the slip would grow without friction: by the pull along the surface, and as the normal turns.
        const Precise growth = rate[VELOCITY + i] + pressing * normal[i] +
                               radius * bend * dot(spin, normal) * cross(velocity, normal, i);
        const bool rolls = ground.kind == MARCH_ROLL;
        friction[i] = rolls ? -growth / (1 + 1 / k)
                            : -shot->world.material.friction * load * slip[i] / sqrtl(dot(slip, slip));
        resistance[i] =
            rolls ? -shot->world.material.rolling * load * velocity[i] / sqrtl(dot(velocity, velocity)) : 0;
    }
    const Precise torque = -copysignl(shot->world.material.spin_friction * load, dot(spin, normal));
    for (int i = 0; i < 3; i++) {
        rate[VELOCITY + i] += load * normal[i] + friction[i] + resistance[i];
        rate[SPIN + i] =
            ((cross(friction, normal, i) + torque * normal[i]) / k + cross(normal, resistance, i)) / radius;
    }
}

static void rates(const Shot *shot, Ground ground, const Precise *state, Precise *rate) {
    const Air *air = &shot->world.air;
    Precise through[3];
    for (int i = 0; i < 3; i++)
        through[i] = state[VELOCITY + i] - vec3_get(air->wind, i);
    const Precise drag = coefficient_of(air->drag, through, state + SPIN, shot->ball.radius),
                  magnus = coefficient_of(air->magnus, through, state + SPIN, shot->ball.radius);
    for (int i = 0; i < 3; i++) {
        rate[POSITION + i] = state[VELOCITY + i];
        rate[VELOCITY + i] = vec3_get(shot->world.gravity, i) + magnus * cross(state + SPIN, through, i) -
                             (air->damping + drag * sqrtl(dot(through, through))) * through[i];
        rate[SPIN + i] = 0;
    }
    rate[DISTANCE] = sqrtl(dot(state + VELOCITY, state + VELOCITY));
    if (ground.kind != MARCH_FLIGHT)
        touch(shot, ground, state, rate);
}

static void step(const Shot *shot, Ground ground, Precise *state, Precise h) {
    Precise rate[STATE_SIZE] = {0}, sum[STATE_SIZE] = {0}, trial[STATE_SIZE];
    for (int stage = 0; stage < 4; stage++) {
        for (int i = 0; i < STATE_SIZE; i++)
            trial[i] = state[i] + rate[i] * (stage == 3 ? h : h / 2);
        rates(shot, ground, trial, rate);
        for (int i = 0; i < STATE_SIZE; i++)
            sum[i] += rate[i] * (stage % 3 ? 2 : 1);
    }
    for (int i = 0; i < STATE_SIZE; i++)
        state[i] += sum[i] * h / 6;
}

static Vec3 rounded(const Precise *v) {
    return (Vec3){(double)v[0], (double)v[1], (double)v[2]};
}

Row march(const Shot *shot, Ground ground, const Row *from, double time) {
    Precise state[STATE_SIZE] = {[DISTANCE] = from->distance};
    for (int i = 0; i < 3; i++) {
        state[POSITION + i] = vec3_get(from->position, i);
        state[VELOCITY + i] = vec3_get(from->velocity, i);
        state[SPIN + i] = vec3_get(from->spin, i);
    }
    for (int i = 0; i < STEPS; i++)
        step(shot, ground, state, ((Precise)time - from->time) / STEPS);
    return (Row){.time = time,
                 .position = rounded(state + POSITION),
                 .velocity = rounded(state + VELOCITY),
                 .spin = rounded(state + SPIN),
                 .distance = (double)state[DISTANCE]};
}

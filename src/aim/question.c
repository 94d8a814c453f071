#include "aim/question.h"

static bool note_bounce(void *context, const Row *row) {
    if (row->event == EVENT_BOUNCE && row->time == 0)
        *(Floor *)context = (Floor){row->contact->normal, *row->surfaces};
    return true;
}

static bool end_at_once(void *context, uint32_t ball, const Trajectory *path, real time) {
    (void)context, (void)ball, (void)path, (void)time;
    return false;
}

// Throws the ball down, and failing that along each axis, to see if it bounces at once.
Floor floor_find(const Geometry *geometry, const Shot *shot) {
    Floor floor = {0};
    Shot probe = shot_alone(shot, 0);
    probe.schedule.bounces = 1;
    for (int i = 0; i <= 6 && !floor_exists(&floor); i++) {
        const Vec3 direction = i == 0 ? shot->world.gravity : vec3_scale(vec3_axis(i % 3), i % 2 ? 1 : -1);
        probe.ball.velocity = vec3_scale(vec3_unit_or_zero(direction), vec3_length(shot->ball.velocity));
        Problem ignored;
        if (!vec3_is_zero(direction))
            run_shot(geometry, &probe, &(Sink){ROWS_EVENTS, .write = note_bounce, &floor, end_at_once},
                     &ignored);
    }
    return floor;
}

bool floor_is_landing(const Floor *floor, const Row *bounce) {
    for (int i = 0; i < bounce->surfaces->count; i++)
        if (surface_set_has(&floor->surfaces, bounce->surfaces->index[i]))
            return vec3_dot(bounce->contact->normal, floor->normal) >= FLOOR_COSINE_MIN;
    return false;
}

bool floor_is_only_landing(const Floor *floor, const Row *bounce) {
    for (int i = 0; i < bounce->surfaces->count; i++)
        if (!surface_set_has(&floor->surfaces, bounce->surfaces->index[i]))
            return false;
    return floor_is_landing(floor, bounce);
}

bool floor_lift(const Floor *floor, Vec3 up, Vec3 *vector) {
    const real cosine = vec3_dot(floor->normal, up);
    if (fabs(cosine) < FLOOR_COSINE_MIN)
        return false;
    *vector = vec3_madd(*vector, up, -vec3_dot(floor->normal, *vector) / cosine);
    return true;
}

typedef struct {
    const Floor *floor;
    Vec3 *centre;
    bool landed;
} Lowering;

static bool note_landing(void *context, const Row *row) {
    Lowering *lowering = context;
    if (row->event == EVENT_BOUNCE &&
        (!floor_exists(lowering->floor) || floor_is_landing(lowering->floor, row))) {
        *lowering->centre = row->position;
        lowering->landed = true;
    }
    return true;
}

bool floor_lower_onto(const Floor *floor, const Geometry *geometry, real radius, Vec3 drop, Vec3 *centre) {
    const Shot probe = {.ball = {*centre, drop, .radius = radius, .inertia = INFINITY, .mass = 1},
                        .world = {.material.restitution.value = 1, .bounds = AABB_EVERYWHERE},
                        .schedule = {.time = 1, .bounces = 1, .dt = 1, .settle = NAN}};
    Lowering lowering = {floor, centre, false};
    Problem ignored;
    return run_check_start(geometry, &probe, &ignored) &&
           run_shot(geometry, &probe, &(Sink){ROWS_EVENTS, .write = note_landing, &lowering}, &ignored) &&
           lowering.landed;
}

Vec3 space_tangent(const Space *space, Vec3 direction) {
    if (space_unknowns(space) == 2)
        return vec3_any_across(space_normal(space, direction));
    if (space->turning == TURNS_IN_RING)
        return vec3_cross(space->axis, direction);
    return space->scales ? direction : VEC3_ZERO;
}

// exp(asinh(x)): the exponential to second order, and the same bits with every C library.
static real growth(real x) {
    const real factor = fabs(x) + sqrt(1 + x * x);
    return x < 0 ? 1 / factor : factor;
}

Polar space_step(const Space *space, Polar from, Vec3 step) {
    const real along = space->scales ? vec3_dot(step, from.direction) : 0;
    const Vec3 turn = space->turning == TURNS_NEVER ? VEC3_ZERO : vec3_madd(step, from.direction, -along);
    return (Polar){vec3_add(from.direction, turn), from.speed * growth(along)};
}

real speed_at_octave(const Aim *aim, real octave) {
    const real whole = floor(octave);
    return ldexp(aim->speed * (1 + (octave - whole)), (int)whole);
}

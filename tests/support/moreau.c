#include "support/moreau.h"

#include "support/plain.h"

enum { SURFACES_MAX = 4, SWEEPS_MAX = 200 };

// A sweep that changes the impulses by less than this share of a step's weight is the last.
#define CONVERGED 1e-9

typedef struct {
    Vec3 normal, velocity;
    double least_speed; // that keeps the gap open over the step
    double friction, spin_friction;
    double push, torque; // the impulses, with that of spin friction as one on the rim
    Vec3 drag;
} Touch;

typedef struct {
    double inverse_inertia; // 1 / K
    Vec3 velocity, rim;     // the spin times the radius
} Sphere;

static void exert(Sphere *ball, const Touch *touch, double push, Vec3 drag, double torque) {
    ball->velocity = vec3_add(ball->velocity, vec3_madd(drag, touch->normal, push));
    ball->rim = vec3_madd(ball->rim, vec3_madd(vec3_cross(drag, touch->normal), touch->normal, torque),
                          ball->inverse_inertia);
}

static double relax(Sphere *ball, Touch *touch) {
    const Vec3 normal = touch->normal, relative = vec3_sub(ball->velocity, touch->velocity),
               slip = vec3_add(vec3_across(relative, normal), vec3_cross(normal, ball->rim));
    const double push = fmax(touch->push + touch->least_speed - vec3_dot(normal, ball->velocity), 0);
    Vec3 drag = vec3_madd(touch->drag, slip, -1 / (1 + ball->inverse_inertia));
    if (vec3_length(drag) > touch->friction * push)
        drag = vec3_scale(vec3_unit(drag), touch->friction * push);
    const double most = touch->spin_friction * push,
                 torque = most > 0 ? fmax(-most, fmin(most, touch->torque - vec3_dot(normal, ball->rim) /
                                                                                ball->inverse_inertia))
                                   : 0,
                 change = fabs(push - touch->push) + vec3_distance(drag, touch->drag) +
                          fabs(torque - touch->torque);
    exert(ball, touch, push - touch->push, vec3_sub(drag, touch->drag), torque - touch->torque);
    touch->push = push, touch->drag = drag, touch->torque = torque;
    return change;
}

// The impulses of the last step are the first guess.
static void measure(Touch *touch, const Surface *surface, const Shot *shot, Vec3 position, double time,
                    double step) {
    const Vec3 shift = surface_pose(surface, time).shift;
    const Point offset = plain_offset(surface, plain_point(vec3_sub(position, shift)));
    const Precise distance = sqrtl(offset.x * offset.x + offset.y * offset.y + offset.z * offset.z);
    touch->normal =
        (Vec3){(double)(offset.x / distance), (double)(offset.y / distance), (double)(offset.z / distance)};
    touch->velocity = vec3_divide(vec3_sub(surface_pose(surface, time + step).shift, shift), step);
    touch->least_speed =
        vec3_dot(touch->normal, touch->velocity) - (double)(distance - shot->ball.radius) / step;
    touch->friction =
        isnan(surface->material.friction) ? shot->world.material.friction : surface->material.friction;
    touch->spin_friction = shot->world.material.spin_friction;
    touch->drag = vec3_across(touch->drag, touch->normal);
}

static Kinematics run(const Trial *trial, long steps) {
    const Shot *shot = &trial->request.shot;
    const size_t count = trial->request.surfaces.list.count;
    const double step = shot->schedule.time / (double)steps, radius = shot->ball.radius;
    Sphere ball = {1 / shot->ball.inertia, shot->ball.velocity, vec3_scale(shot->ball.spin, radius)};
    Vec3 position = shot->ball.position;
    Touch touches[SURFACES_MAX] = {0};
    for (long n = 0; n < steps; n++) {
        ball.velocity = vec3_madd(ball.velocity, shot->world.gravity, step);
        for (size_t i = 0; i < count; i++) {
            measure(&touches[i], &trial->request.surfaces.list.items[i], shot, position, (double)n * step,
                    step);
            exert(&ball, &touches[i], touches[i].push, touches[i].drag, touches[i].torque);
        }
        double change = INFINITY;
        for (int sweep = 0;
             sweep < SWEEPS_MAX && change > CONVERGED * step * vec3_length(shot->world.gravity); sweep++) {
            change = 0;
            for (size_t i = 0; i < count; i++)
                change += relax(&ball, &touches[i]);
        }
        position = vec3_madd(position, ball.velocity, step);
    }
    return (Kinematics){position, {ball.velocity, vec3_divide(ball.rim, radius)}};
}

Kinematics moreau_run(const Trial *trial, long steps) {
    const Kinematics coarse = run(trial, steps), fine = run(trial, 2 * steps);
    return (Kinematics){vec3_sub(vec3_scale(fine.position, 2), coarse.position),
                        twist_madd(twist_scale(fine.twist, 2), coarse.twist, -1)};
}

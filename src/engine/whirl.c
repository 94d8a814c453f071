#include "engine/whirl.h"

#include "dynamics/kinematics.h"

// In radians: about 40 turns, and a fraction of a second's work.
#define WHIRL_ANGLE 256

// A ball that only creeps to the tip turns little in a segment, so those count too.
enum { WHIRL_SEGMENTS = 1 << 14 };

// The time of rest is extrapolated from this share of the angle on.
#define LAST_MARK 0.75

// A funnel bends so many times more tightly round its axis than along its profile. A bowl's period is finite.
#define FUNNEL_BEND_RATIO 16

// Of the ball's radius: how far a jiggle may be from its seat. The point below is so many times as far, which
// finds the tip of any cone with a slope of over the inverse. A seat is found to so many length tolerances,
// since a shallow cone magnifies them.
#define SEAT_REACH 0x1p-6
#define SEAT_DEPTHS 0x1p10
#define SEAT_TOLERANCES 0x1p12
enum { SEAT_ROUNDS = 8 };

static bool is_funnel(const Contact *contact) {
    return feature_is_revolved(&contact->feature) &&
           -contact->axial_curvature > FUNNEL_BEND_RATIO * fabs(contact->curvature);
}

// From the centre to where it would be in the tip of the cone that is tangent here. The centre of the axial
// curvature, 1 / k along the normal n, lies on the axis, 1 / (k n.up) above that place.
static Vec3 way_to_tip(const Contact *contact) {
    const Vec3 normal = contact->normal, up = contact->feature.profile.up;
    return vec3_scale(vec3_madd(normal, up, -1 / vec3_dot(normal, up)), -1 / contact->axial_curvature);
}

bool whirl_is_near_axis(const Contact *contact, real distance) {
    return is_funnel(contact) && -contact->axial_curvature * distance >= 1;
}

// As the surface feels it.
static Vec3 gravity_on(const Model *model, const Contact *contact) {
    return vec3_sub(model->shot->world.gravity, contact->motion.acceleration);
}

// The speed that all of the ball's energy would give it in the tip. It is infinite unless gravity leads to
// the tip from all sides.
static real speed_in_tip(const Model *model, const Contact *contact, Twist twist) {
    const Vec3 gravity = gravity_on(model, contact), up = contact->feature.profile.up,
               way = way_to_tip(contact);
    const real weight = vec3_dot(gravity, up) * vec3_dot(way, up);
    if (!(weight > vec3_length(vec3_across(gravity, up)) * vec3_length(vec3_across(way, up))) ||
        vec3_dot(gravity, contact->normal) >= 0)
        return INFINITY;
    twist =
        (Twist){contact_travel(contact, twist.linear),
                contact->material.friction > 0 ? vec3_sub(twist.angular, contact->motion.spin) : VEC3_ZERO};
    return sqrt(2 * (vec3_dot(gravity, way) + twist_energy(twist, model->inertia)));
}

// On a cone whose normal has the slope T against the axis, a ball circles at the rate g T / v.
static real turn_rate(const Model *model, const Contact *contact, real speed) {
    const Vec3 up = contact->feature.profile.up;
    return vec3_length(gravity_on(model, contact)) / speed * vec3_length(vec3_across(contact->normal, up)) /
           fabs(vec3_dot(contact->normal, up));
}

// Under rolling resistance the speed falls in step with the time, so two marks tell when it is gone.
bool whirl_is_over(Whirl *whirl, const Model *model, const ChatterBounce *moment, real *remaining) {
    const Contact *contact = moment->contact;
    const real speed = is_funnel(contact) ? speed_in_tip(model, contact, moment->body->twist) : INFINITY;
    if (!(speed < chatter_greatest_speed(model, moment->top_speed)) ||
        !chatter_has_lost_energy(model, moment)) {
        *whirl = (Whirl){0};
        return false;
    }
    if (whirl->segments++ > 0)
        whirl->angle += (float)smaller(turn_rate(model, contact, speed) * (moment->time - whirl->time), PI);
    whirl->time = moment->time;
    const real share =
        larger((real)whirl->angle / WHIRL_ANGLE, (real)whirl->segments / (real)WHIRL_SEGMENTS) /
        model->leeway;
    if (share < LAST_MARK)
        whirl->speed = speed, whirl->mark_time = moment->time;
    if (share < 1 && speed > SETTLE_DEFAULT * moment->top_speed)
        return false;
    const bool is_resisted = contact->material.rolling > 0 && contact->material.friction > 0 &&
                             model->inertia.arm > 0 && speed < whirl->speed;
    *remaining = is_resisted ? (moment->time - whirl->mark_time) * speed / (whirl->speed - speed) : 0;
    *whirl = (Whirl){0};
    return true;
}

// The moves from the place that the tangent planes within reach allow. Returns how many bounds there are.
static int bound_moves(ContactSolver *solver, const Place *place, real reach) {
    contact_solver_begin(solver, solver->model, solver->scale, &(ManifoldQuery){*place, .reach = reach});
    for (int i = 0; i < solver->manifold.count; i++) {
        const Contact *contact = &solver->manifold.contacts[i];
        solver->bounds.items[i] =
            (HalfSpace){contact->normal, -contact->gap, CORRECTION_ACCURACY * contact->tolerance,
                        contact->angle_tolerance};
    }
    return solver->manifold.count;
}

// The lowest point within the bounds is the projection of a point far below. It is a tip if that of one twice
// as far is the same. In a funnel the search begins as near to the tangent cone's tip as the bounds allow.
// Curved surfaces take a few rounds.
bool whirl_find_seat(ContactSolver *solver, Place *place) {
    const Contact *first = solver->manifold.contacts;
    const Vec3 guess = is_funnel(first) ? way_to_tip(first) : VEC3_ZERO, start = place->position;
    const real reach =
                   is_funnel(first) ? 4 * vec3_length(guess) : SEAT_REACH * solver->model->shot->ball.radius,
               tolerance = SEAT_TOLERANCES * first->tolerance;
    const Vec3 below = vec3_scale(vec3_unit_or_zero(gravity_on(solver->model, first)), SEAT_DEPTHS * reach);
    if (vec3_is_zero(below) || !(reach < place->size + solver->model->shot->ball.radius))
        return false;
    int count = bound_moves(solver, place, reach);
    place->position = vec3_add(start, half_spaces_project(guess, solver->bounds.items, count).point);
    for (int round = 0; round < SEAT_ROUNDS; round++) {
        count = bound_moves(solver, place, reach);
        const Vec3 way = half_spaces_project(below, solver->bounds.items, count).point,
                   deeper = half_spaces_project(vec3_scale(below, 2), solver->bounds.items, count).point;
        place->position = vec3_add(place->position, way);
        if (vec3_distance(place->position, start) > reach ||
            vec3_distance(deeper, way) > tolerance + START_TOUCH * vec3_length(below))
            return false;
        if (vec3_length(way) <= tolerance)
            return true;
    }
    return false;
}

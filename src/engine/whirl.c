#include "engine/whirl.h"

#include "dynamics/kinematics.h"

// In radians: about 40 turns, and a fraction of a second's work.
#define WHIRL_ANGLE 256

// The time of rest is extrapolated from this share of the angle on.
#define LAST_MARK 0.75

// A funnel bends so many times more tightly round its axis than along its profile. A bowl's period is finite.
#define FUNNEL_BEND_RATIO 16

// A cone whose tip is further than so many times the distance from the axis counts as a tube.
#define TIP_DEPTHS 64

// Of the ball's radius: how far it may be from its seat. The point below is so many times as far, which finds
// the tip of any cone with a slope of over the inverse. A seat is found to so many length tolerances, since a
// shallow cone magnifies them.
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

bool whirl_end_at_axis(Body *body, const Contact *contact, real distance) {
    if (!is_funnel(contact) || -contact->axial_curvature * distance < 1)
        return false;
    if (vec3_length(way_to_tip(contact)) <= TIP_DEPTHS * distance) {
        body->position = vec3_add(body->position, way_to_tip(contact));
        return true;
    }
    body->twist.linear =
        vec3_madd(body->twist.linear, contact->axis, -contact_orbiting(contact, body->twist.linear));
    return false;
}

// The speed that all of the ball's energy would give it in the tip. It is infinite unless gravity leads to
// the tip from all sides.
static real speed_in_tip(const Model *model, const Contact *contact, Twist twist) {
    const Vec3 gravity = vec3_sub(model->shot->world.gravity, contact->motion.acceleration),
               up = contact->feature.profile.up, way = way_to_tip(contact);
    const real weight = vec3_dot(gravity, up) * vec3_dot(way, up);
    if (!(weight > vec3_length(vec3_across(gravity, up)) * vec3_length(vec3_across(way, up))) ||
        vec3_dot(gravity, contact->normal) >= 0)
        return INFINITY;
    twist.angular = contact->material.friction > 0 ? twist.angular : VEC3_ZERO;
    return sqrt(2 * (vec3_dot(gravity, way) + twist_energy(twist, model->inertia)));
}

// On a cone whose normal has the slope T against the axis, a ball circles at the rate g T / v. Under rolling
// resistance that speed falls in step with the time, so two marks tell when it is gone.
static void count_turns(Whirl *whirl, const Model *model, const ChatterBounce *moment, real speed) {
    const Contact *contact = moment->contact;
    const Vec3 up = contact->feature.profile.up;
    const real rate = vec3_length(vec3_sub(model->shot->world.gravity, contact->motion.acceleration)) /
                      speed * vec3_length(vec3_across(contact->normal, up)) /
                      fabs(vec3_dot(contact->normal, up)),
               most = model->leeway * WHIRL_ANGLE;
    whirl->angle += whirl->speed > 0 ? (float)smaller(rate * (moment->time - whirl->time), PI) : 0;
    whirl->time = moment->time;
    if (whirl->angle < most * LAST_MARK)
        whirl->speed = speed, whirl->mark_time = moment->time;
    if (whirl->angle < most && speed > SETTLE_DEFAULT * moment->top_speed)
        return;
    const bool is_resisted =
        contact->material.rolling > 0 && contact->material.friction > 0 && speed < whirl->speed;
    whirl->is_over = true;
    whirl->mark_time =
        moment->time + (is_resisted ? (moment->time - whirl->mark_time) * speed / (whirl->speed - speed) : 0);
}

real whirl_note(Whirl *whirl, const Model *model, Body *body, const ChatterBounce *moment, real *neglected) {
    const Contact *contact = moment->contact;
    const RigidMotion carried = contact_carried_motion(contact);
    const Twist own = {vec3_sub(body->twist.linear, carried.velocity),
                       vec3_sub(body->twist.angular, carried.spin)};
    const bool is_in_tip = !feature_is_revolved(&contact->feature);
    if (!is_in_tip) {
        const real speed = is_funnel(contact) ? speed_in_tip(model, contact, own) : INFINITY;
        if (!(speed < chatter_greatest_speed(model, moment->top_speed)) ||
            !chatter_has_lost_energy(model, moment))
            *whirl = (Whirl){0};
        else if (!whirl->is_over)
            count_turns(whirl, model, moment, speed);
        if (whirl->is_over)
            *neglected = larger(*neglected, 2 * vec3_length(way_to_tip(contact)));
    }
    if (!whirl->is_over)
        return 0;
    const bool halts = is_in_tip || vec3_length(own.linear) < SETTLE_DEFAULT * moment->top_speed;
    const real rolling = halts ? 0 : vec3_dot(own.angular, contact->axis),
               left = whirl->mark_time - moment->time;
    body->twist.linear =
        vec3_add(carried.velocity, halts ? VEC3_ZERO : vec3_across(own.linear, contact->axis));
    if (contact->material.friction > 0)
        body->twist.angular = vec3_madd(carried.spin, contact->axis, rolling);
    if (!is_in_tip)
        return 0;
    *whirl = (Whirl){0};
    return larger(left, 0);
}

// The lowest point that the tangent planes leave is the projection of a point far below. It is a tip if that
// of one twice as far is the same. Curved surfaces take a few rounds.
bool whirl_find_seat(ContactSolver *solver, Place *place) {
    const Model *model = solver->model;
    const real reach = SEAT_REACH * model->shot->ball.radius;
    const Vec3 gravity = vec3_sub(model->shot->world.gravity, solver->manifold.contacts->motion.acceleration),
               below = vec3_scale(vec3_unit_or_zero(gravity), SEAT_DEPTHS * reach), start = place->position;
    for (int round = 0; round < SEAT_ROUNDS && !vec3_is_zero(below); round++) {
        contact_solver_begin(solver, model, solver->scale, &(ManifoldQuery){*place, .reach = reach});
        const int count = solver->manifold.count;
        for (int i = 0; i < count; i++) {
            const Contact *contact = &solver->manifold.contacts[i];
            solver->bounds.items[i] =
                (HalfSpace){contact->normal, -contact->gap, contact->tolerance, contact->angle_tolerance};
        }
        const Vec3 way = half_spaces_project(below, solver->bounds.items, count).point,
                   deeper = half_spaces_project(vec3_scale(below, 2), solver->bounds.items, count).point;
        place->position = vec3_add(place->position, way);
        if (vec3_distance(place->position, start) > reach ||
            vec3_distance(deeper, way) > START_TOUCH * reach * SEAT_DEPTHS)
            return false;
        if (vec3_length(way) <= SEAT_TOLERANCES * solver->manifold.contacts->tolerance)
            return true;
    }
    return false;
}

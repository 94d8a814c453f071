#include "engine/zeno.h"

// Chatter.

enum {
    CONTACT_WEIGHT = 8, // the count for a bounce out of lasting contact, which brings more rows and more work
    DOUBLING_COUNT = 16,                // in which the settling speed doubles
    RISING_COUNT = 16 * DOUBLING_COUNT, // after which it has stopped rising
};

// The height that tiny hops are relative to is at most so many times the ball and the feature that it meets.
#define FEATURE_SCALES 16

// A surface whose motion changes by this many radians during a hop drives it, so that it need not dwindle.
#define DRIVING_TURN 0x1p-4

// No tiny bounce is faster, and the settling speed rises no further.
static real greatest_tiny_speed(const BallState *ball, const Model *model) {
    return larger(DWINDLING_SHARE * ball->top_speed, chatter_least_speed(model));
}

// The acceleration that would close the gap.
static real pressing_on(const BallState *ball, const Model *model, const Contact *contact) {
    return contact_pressing(contact, ball->body.twist.linear,
                            free_acceleration(model->shot, ball->body.twist));
}

// In lasting contact another surface may turn the ball back, so there the bounce need be no hop. But a swing
// across a shallow crease is far faster than its bounce, so the lesser share applies even in air.
static bool is_tiny(const BallState *ball, const Model *model, const Contact *contact, real speed) {
    const real greatest = greatest_tiny_speed(ball, model);
    if (ball->active.count > 0)
        return speed < TINY_SHARE / DWINDLING_SHARE * greatest;
    return speed < (air_slows(&model->shot->world.air)
                        ? greatest
                        : larger(TINY_SHARE * ball->top_speed, chatter_least_speed(model))) &&
           chatter_is_hop(speed, ball->chatter.time, pressing_on(ball, model, contact),
                          model->shot->ball.radius);
}

// A ball that trickles through pegs, or rolls over the edges of a mesh, makes tiny bounces too. But it gets
// somewhere: it meets features that are further from the anchor than a tiny hop is high. Along a crease it
// may travel any way, and so may its hops over a flat mesh.
static bool has_moved_on(const BallState *ball, const Model *model, const Contact *contact) {
    const Vec3 anchor = ball->chatter.anchor;
    const real gap =
        contact->side * feature_distance(&contact->feature, anchor).value - model->collider.shape.radius;
    const real force = larger(pressing_on(ball, model, contact), vec3_largest(model->shot->world.gravity)),
               square = ball->top_speed * ball->top_speed;
    const real own = FEATURE_SCALES * (model->shot->ball.radius +
                                       1 / (contact->curvature_scale + 1 / contact->feature.length)),
               scale = square < force * own ? square / force : own;
    return fabs(gap) > DWINDLING_SHARE * DWINDLING_SHARE * scale + contact->hop_height ||
           (ball->active.count > 0 &&
            !feature_region_contains(&contact->feature, anchor, DWINDLING_SHARE * scale));
}

// The threshold is far above what rounding can add up to.
static bool has_lost_energy(const BallState *ball, const Model *model) {
    const World *world = &model->shot->world;
    const Ball *start = &model->shot->ball;
    const real loss = twist_energy((Twist){start->velocity, start->spin}, model->inertia) -
                      twist_energy(ball->body.twist, model->inertia) +
                      vec3_dot(world->gravity, vec3_sub(ball->body.position, start->position));
    return air_slows(&world->air) || loss > SETTLE_DEFAULT * ball->top_speed * ball->top_speed +
                                                START_TOUCH * vec3_length(world->gravity) * ball->scale.size;
}

static int onset_of(const Model *model) {
    return (int)(model->zeno_factor * (real)CHATTER_ONSET);
}

real chatter_note(BallState *ball, const ContactSolver *solver, const Impact *impact) {
    const Model *model = solver->model;
    const Contact *contact = &solver->manifold.contacts[impact->most_head_on];
    Chatter *chatter = &ball->chatter;
    const bool in_contact = ball->active.count > 0, tiny = is_tiny(ball, model, contact, impact->speed) &&
                                                           contact->rate * chatter->time < DRIVING_TURN;
    chatter->anchor = vec3_madd(chatter->anchor, contact->motion.velocity, chatter->time);
    chatter->time = 0;
    chatter->is_seated &= impact->speed <= SETTLE_DEFAULT * ball->top_speed;
    if (tiny && has_moved_on(ball, model, contact))
        *chatter = (Chatter){.anchor = ball->body.position};
    chatter->count =
        tiny && in_contact ? chatter->count + CONTACT_WEIGHT : chatter_count_hop(chatter->count, tiny);
    chatter->lossless = chatter->count >= CHATTER_ONSET && !has_lost_energy(ball, model);
    const int most = chatter->lossless ? CHATTER_ONSET : onset_of(model) + RISING_COUNT;
    chatter->count = chatter->count < most ? chatter->count : most;
    return chatter->lossless && tiny && (in_contact || pressing_on(ball, model, contact) > 0) ? impact->speed
                                                                                              : 0;
}

bool chatter_is_driven_by_spin(const BallState *ball, const ContactSolver *solver) {
    return ball->chatter.count == onset_of(solver->model) + RISING_COUNT && solver->manifold.count > 0 &&
           vec3_length(contact_relative_velocity(solver->manifold.contacts, ball->body.twist.linear)) <
               ball_settle_speed(ball, solver->model);
}

real ball_settle_speed(const BallState *ball, const Model *model) {
    const int excess = ball->chatter.count - onset_of(model);
    if (!isnan(model->shot->schedule.settle))
        return model->shot->schedule.settle;
    if (excess <= 0)
        return larger(SETTLE_DEFAULT * ball->top_speed, ball->least_settle);
    const real greatest = greatest_tiny_speed(ball, model),
               risen = ldexp(SETTLE_DEFAULT / DWINDLING_SHARE * greatest, excess / DOUBLING_COUNT);
    return larger(smaller(risen, greatest), ball->least_settle);
}

// Settling.

// A force must grow by this factor in one step to count: the sum of the bounces ignores a slow change too.
#define FORCE_JUMP 2.0

// Of the friction of the last bounces between several surfaces: about the share that a slide gets wrong.
#define SHARED_FRICTION 0.25

void settling_follow_force(Settling *settling, const ContactOnset *onset, bool in_contact) {
    const real force = vec3_length(onset->force);
    if (!in_contact)
        settling->time = 0;
    else if (force > FORCE_JUMP * settling->force)
        settling->time *= settling->force / force;
    settling->force = force;
}

// A rebound u against an acceleration a flies for 2u / a, and each later one for E times as long. Their sum
// is T = 2u / (a (1 - E)). A damping D slows the hops at the rate r = D / 3, which leaves ln(1 + r T) / r.
static real time_of_last_bounces(const Impact *impact, const ContactOnset *onset, real damping) {
    const Vec3 rebound = onset->rebound;
    const real pressing = vec3_dot(onset->force, rebound);
    if (impact->restitution == 1 ||
        !(pressing > ANGLE_TOLERANCE_MAX * vec3_length(onset->force) * vec3_length(rebound)) ||
        vec3_length(rebound) <= ROUNDING * vec3_length(impact->twist.linear))
        return 0;
    const real sum = 2 * vec3_dot(rebound, rebound) / pressing / (1 - impact->restitution),
               rate = damping / 3;
    return rate > 0 ? log1p(rate * sum) / rate : sum;
}

// On one surface, friction does to the slide just what it would do to the hops. But those would meet no
// rolling resistance or spin friction, and between several surfaces they would share the friction otherwise.
real settling_begin(BallState *ball, const Model *model, const Impact *impact, const ContactOnset *onset,
                    const ActiveSet *active) {
    if (!isnan(model->shot->schedule.settle))
        return 0;
    const real force = vec3_length(onset->force);
    if (ball->arrival.kind == HIT_SURFACE) {
        ball->settling.time =
            larger(ball->settling.time, time_of_last_bounces(impact, onset, model->shot->world.air.damping));
        if (force > 0 && (ball->chatter.count > CHATTER_ONSET || impact->restitution == 1))
            ball->neglected = larger(ball->neglected, vec3_dot(onset->rebound, onset->rebound) / (2 * force));
    }
    real coefficient = 0;
    for (int i = 0; active->friction.present && i < active->count; i++) {
        const Material *material = &active->contacts[i].material;
        coefficient = larger(coefficient, (active->friction.rolls[i] ? material->rolling : 0) +
                                              material->spin_friction +
                                              (active->count > 1 ? SHARED_FRICTION * material->friction : 0));
    }
    return coefficient * larger(force * ball->settling.time, vec3_length(onset->rebound));
}

// Whirl.

// In radians: about 40 turns, and a fraction of a second's work.
#define WHIRL_ANGLE 256

// A ball that only creeps to the tip turns little in a segment, so those count too.
enum { WHIRL_SEGMENTS = 1 << 14 };

// The time of rest is extrapolated from this share of the angle on.
#define LAST_MARK 0.75

// A funnel bends so many times more tightly round its axis than along its profile. A bowl's period is finite.
#define FUNNEL_BEND_RATIO 16

// A jiggle is within SEAT_REACH radii of its seat. The seat is the projection of a point SEAT_DEPTHS times as
// far below, which finds the tip of any cone with a slope over 1 / SEAT_DEPTHS. It is found to
// SEAT_TOLERANCES length tolerances, since a shallow cone magnifies them.
#define SEAT_REACH 0x1p-6
#define SEAT_DEPTHS 0x1p10
#define SEAT_TOLERANCES 0x1p12
enum { SEAT_PASSES = 8 };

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

// In the frame of the surface: g - A.
static Vec3 gravity_on(const Model *model, const Contact *contact) {
    return vec3_sub(model->shot->world.gravity, contact->motion.acceleration);
}

// True if gravity presses the ball on a funnel, and leads to its tip from all sides.
static bool drains(const Model *model, const Contact *contact) {
    if (!is_funnel(contact))
        return false;
    const Vec3 gravity = gravity_on(model, contact), up = contact->feature.profile.up,
               way = way_to_tip(contact);
    return vec3_dot(gravity, up) * vec3_dot(way, up) >
               vec3_length(vec3_across(gravity, up)) * vec3_length(vec3_across(way, up)) &&
           vec3_dot(gravity, contact->normal) < 0;
}

// The speed that all of the ball's energy would give it in the tip.
static real speed_in_tip(const Model *model, const Contact *contact, Twist twist) {
    twist =
        (Twist){contact_travel(contact, twist.linear),
                contact->material.friction > 0 ? vec3_sub(twist.angular, contact->motion.spin) : VEC3_ZERO};
    return sqrt(2 * (vec3_dot(gravity_on(model, contact), way_to_tip(contact)) +
                     twist_energy(twist, model->inertia)));
}

// On a cone whose normal has the slope T against the axis, a ball circles at the rate g T / v.
static real turn_rate(const Model *model, const Contact *contact, real speed) {
    const Vec3 up = contact->feature.profile.up;
    return vec3_length(gravity_on(model, contact)) / speed * vec3_length(vec3_across(contact->normal, up)) /
           fabs(vec3_dot(contact->normal, up));
}

// True once the ball has had its turns in a funnel. `remaining` is then the time that the others would take,
// or 0 if they never end. Under rolling resistance the speed falls in step with the time, so two marks tell
// that.
static bool has_had_its_turns(BallState *ball, const Model *model, const Contact *contact, real *remaining) {
    Whirl *whirl = &ball->whirl;
    const bool is_draining = drains(model, contact);
    const real speed = is_draining ? speed_in_tip(model, contact, ball->body.twist) : 0,
               now = ball->clock.value;
    if (!is_draining || !(speed < greatest_tiny_speed(ball, model)) || !has_lost_energy(ball, model)) {
        *whirl = (Whirl){0};
        return false;
    }
    if (whirl->segments++ > 0)
        whirl->angle += (float)smaller(turn_rate(model, contact, speed) * (now - whirl->time), PI);
    whirl->time = now;
    const real share =
        larger((real)whirl->angle / WHIRL_ANGLE, (real)whirl->segments / (real)WHIRL_SEGMENTS) /
        model->zeno_factor;
    if (share < LAST_MARK) {
        whirl->speed = speed;
        whirl->mark_time = now;
    }
    if (share < 1 && speed > SETTLE_DEFAULT * ball->top_speed)
        return false;
    const bool is_resisted = contact->material.rolling > 0 && contact->material.friction > 0 &&
                             model->inertia.arm > 0 && speed < whirl->speed;
    *remaining = is_resisted ? (now - whirl->mark_time) * speed / (whirl->speed - speed) : 0;
    *whirl = (Whirl){0};
    return true;
}

// Bounds the moves from the place by the tangent planes within reach. Returns how many there are.
static int bound_moves(ContactSolver *solver, const Place *place, real reach) {
    contact_solver_begin(solver, solver->model, solver->scale, &(ManifoldQuery){*place, .reach = reach});
    for (int i = 0; i < solver->manifold.count; i++)
        solver->bounds.items[i] = contact_position_bound(&solver->manifold.contacts[i]);
    return solver->manifold.count;
}

// Moves the place to a tip nearby, if there is one. This uses up the solver's manifold.
// The lowest point within the bounds is the projection of a point far below. It is a tip if that of one twice
// as far is the same. In a funnel the search begins as near to the tangent cone's tip as the bounds allow.
// Curved surfaces take a few passes.
static bool find_seat(ContactSolver *solver, Place *place) {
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
    for (int pass = 0; pass < SEAT_PASSES; pass++) {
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

// True if the ball is so near to the axis of a funnel or a tube that rounding would decide its turns.
static bool is_near_axis(const BallState *ball, const Model *model, const Contact *contact) {
    const real distance =
        START_TOUCH * larger(vec3_largest(ball->body.position), model->collider.shape.radius) +
        2 * (ball->arrival.margin + RESOLUTION * ball->scale.size);
    return is_funnel(contact) && -contact->axial_curvature * distance >= 1;
}

real whirl_end(BallState *ball, ContactSolver *solver) {
    const Model *model = solver->model;
    const Contact *contact = solver->manifold.contacts;
    Body *body = &ball->body;
    real remaining = 0;
    const bool is_alone = solver->manifold.count == 1 && feature_is_revolved(&contact->feature),
               stops = is_alone && has_had_its_turns(ball, model, contact, &remaining),
               jiggles = chatter_is_driven_by_spin(ball, solver);
    if (!stops && !jiggles && !(is_alone && is_near_axis(ball, model, contact)))
        return 0;
    const Contact touched = *contact;
    Place seat = ball_place(ball);
    const bool is_seated = find_seat(solver, &seat);
    if (is_seated) {
        ball->neglected = larger(ball->neglected, vec3_distance(seat.position, body->position));
        body->position = seat.position;
    } else if (!jiggles) {
        body->twist.linear =
            vec3_madd(body->twist.linear, touched.axis, -contact_orbiting(&touched, body->twist.linear));
    }
    if (is_seated && (stops || jiggles)) {
        body->twist.linear = rigid_velocity(&touched.motion, seat.position);
        if (stops && touched.material.friction > 0 && model->inertia.arm > 0)
            body->twist.angular = touched.motion.spin;
        ball->chatter = (Chatter){.is_seated = true, .anchor = seat.position};
    }
    ball_find_contacts(ball, model, solver);
    if (is_seated && solver->manifold.count >= ACTIVE_MAX) {
        proxy_move(body, seat.position, body->twist);
        proxy_seat(body, model, solver->manifold.contacts, ACTIVE_MAX);
    }
    return is_seated ? remaining : 0;
}

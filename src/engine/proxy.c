#include "engine/proxy.h"

#include "engine/proxy_placement.h"

// Newton's method starts within a few ghost radii.
enum { STEPS_MAX = 4 };

Body ghost_at_start(const Space *space, const Shot *shot, real margin) {
    Body body = {.position = shot->ball.position, .twist = {shot->ball.velocity, shot->ball.spin}};
    if (shot->ball.radius <= margin + space->padding && space->radius > 0)
        footing_start(&body, space, shot, margin + space->padding);
    return body;
}

static bool reach_feature(const Space *space, const Contact *contact, const Trajectory *path, real *s) {
    const Feature *feature = &contact->feature;
    for (int step = 0; step < STEPS_MAX; step++) {
        const Vec3 point = trajectory_position(path, *s);
        const SignedDistance distance = feature_distance(feature, point);
        const real gap = contact->side * distance.height - space->true_radius;
        const real closing = -contact->side * vec3_dot(distance.normal, trajectory_derivative(path, *s));
        if (step > 0 && fabs(gap) <= space_slack(space, feature, point) / 8)
            return *s >= 0;
        if (!(closing > 0))
            return false;
        *s += gap / closing;
    }
    return false;
}

static bool way_is_clear(const Space *space, Vec3 from, Vec3 to) {
    Trajectory way;
    Hit hit;
    Support none;
    none.count = 0;
    trajectory_line(&way, from, to);
    search_first_hit(&hit, space, &none, &way);
    return hit.kind == HIT_NOTHING;
}

static bool stays_on(const Support *support, const Space *space, Vec3 ghost) {
    for (int i = 0; i < support->count; i++) {
        Contact held = support->held[i];
        contact_measure(&held, space, ghost);
        if (fabs(held.gap) > held.tolerance)
            return false;
    }
    return true;
}

// Gives the ghost the same gap as the point, so that it hits if and when the point does.
static bool raise_from(Body *body, const Space *space, const Support *support, const Contact *contact) {
    for (int i = 0; i < support->count; i++)
        if (support->held[i].curvature != 0)
            return false; // there the lift is made anew for each arc
    const Vec3 normal = contact->normal;
    const real missing = space->padding - vec3_dot(normal, body->lift);
    const Vec3 raised = vec3_step(body->position, normal, missing);
    if (missing <= HOP_TOLERANCES * contact->tolerance || !stays_on(support, space, raised) ||
        !way_is_clear(space, body->position, raised))
        return false;
    body->position = raised;
    body->lift = vec3_step(body->lift, normal, missing);
    body->first_lift = vec3_step(body->first_lift, normal, missing);
    return true;
}

// Each change of the lift alone has moved the true centre for free. This takes back any height so gained.
static Vec3 with_energy_repaid(Vec3 velocity, const Body *body, const World *world) {
    const real owed = vec3_dot(world->gravity, vec3_sub(body->first_lift, body->lift));
    return owed >= 0 ? velocity : vec3_scale(velocity, sqrt(1 + 2 * owed / vec3_dot(velocity, velocity)));
}

Landing ghost_land(Body *body, real *s, const Space *space, const Support *support, const Hit *hit,
                   const Trajectory *path) {
    Contact contact = hit->contact;
    contact_measure(&contact, space, body->position);
    const bool sharp = feature_is_sharp(&contact.feature);
    const Vec3 acceleration = trajectory_acceleration(path, hit->s);
    const real speed = vec3_dot(contact.normal, body->twist.linear);
    const real swing =
        sharp ? 0 : contact_acceleration_limit(&contact, body->twist.linear, acceleration).least;
    // In hops of a few ghost radii, moving the ghost would feed the bouncing as fast as it dies away.
    if (speed * speed <= 2 * (vec3_length(space->world->gravity) + vec3_length(acceleration) + fabs(swing)) *
                             LANDING_HOP * space->padding) {
        const bool opens = !sharp && vec3_dot(contact.normal, acceleration) > swing;
        return opens && raise_from(body, space, support, &contact) ? GHOST_RAISED : GHOST_STAYED;
    }
    real arrival = hit->s;
    if (!reach_feature(space, &contact, path, &arrival))
        return GHOST_STAYED;
    Body landed = {trajectory_position(path, arrival),
                   .twist = {with_energy_repaid(trajectory_velocity(path, arrival), body, space->world),
                             body->twist.angular}};
    if (!footing_land(&landed, space, body->position, sharp ? &contact.feature : NULL) ||
        !stays_on(support, space, landed.position) || !way_is_clear(space, body->position, landed.position))
        return GHOST_STAYED;
    *body = landed;
    *s = arrival;
    return GHOST_LANDED;
}

void ghost_rest_on(Body *body, const Space *space, const Contact *contacts, int count, real most) {
    HalfSpace limits[3];
    for (int i = 0; i < count; i++) {
        limits[i] = (HalfSpace){contacts[i].normal, space->padding, 0, contacts[i].angle_tolerance};
        if (contacts[i].curvature != 0)
            body->lift = VEC3_ZERO; // what it has along the surface would pile up as the normal turns
    }
    Projection lift;
    bool near = half_spaces_project_on_boundaries(body->lift, limits, count, &lift) &&
                vec3_length(lift.point) <= most * space->padding;
    body->lift = near ? lift.point : vec3_scale(contacts[0].normal, space->padding);
}

void ghost_lay_down(Body *body, const Space *space, const Support *support, const Contacts *contacts) {
    Body laid = *body;
    ghost_rest_on(&laid, space, support->held, support->count, LIFT_MAX);
    for (int i = 0; i < contacts->count; i++)
        if (vec3_dot(contacts->at[i].normal, laid.lift) > WEIGHED_LIFT_MAX * space->padding)
            return;
    *body = laid;
}

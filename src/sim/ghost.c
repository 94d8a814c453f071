#include "sim/ghost.h"

#include "sim/footing.h"

// Newton's method starts within a few ghost radii.
enum { STEPS_MAX = 4 };

Body ghost_at_start(const Space *space, const Shot *shot, double margin) {
    Body body = {.position = shot->ball.position, .twist = {shot->ball.velocity, shot->ball.spin}};
    if (shot->ball.radius <= margin + space->padding && space->radius > 0)
        footing_start(&body, space, shot, margin + space->padding);
    return body;
}

static bool reach_feature(const Space *space, const Contact *contact, const Arc *path, double *s) {
    const Feature *feature = &contact->feature;
    for (int step = 0; step < STEPS_MAX; step++) {
        const Vec3 point = arc_position(path, *s);
        const Elevation elevation = feature_elevation(feature, point);
        const double gap = contact->side * elevation.height - space->true_radius;
        const double closing = -contact->side * vec3_dot(elevation.normal, arc_slope(path, *s));
        if (step > 0 && fabs(gap) <= space_slack(space, feature, point) / 8)
            return *s >= 0;
        if (!(closing > 0))
            return false;
        *s += gap / closing;
    }
    return false;
}

static bool way_is_clear(const Space *space, Vec3 from, Vec3 to) {
    Arc way;
    Hit hit;
    Support none;
    none.count = 0;
    arc_line(&way, from, to);
    search_first_hit(&hit, space, &none, &way);
    return hit.kind == HIT_NOTHING;
}

static bool stays_on(const Support *support, const Space *space, Vec3 ghost) {
    for (int i = 0; i < support->count; i++) {
        Contact held = support->held[i];
        contact_measure(&held, space, ghost);
        if (fabs(held.gap) > held.slack)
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
    const double missing = space->padding - vec3_dot(normal, body->lift);
    const Vec3 raised = vec3_step(body->position, normal, missing);
    if (missing <= HOP_SLACKS * contact->slack || !stays_on(support, space, raised) ||
        !way_is_clear(space, body->position, raised))
        return false;
    body->position = raised;
    body->lift = vec3_step(body->lift, normal, missing);
    body->first_lift = vec3_step(body->first_lift, normal, missing);
    return true;
}

// Each change of the lift alone has moved the true centre for free. This takes back any height so gained.
static Vec3 with_energy_repaid(Vec3 velocity, const Body *body, const World *world) {
    const double owed = vec3_dot(world->gravity, vec3_sub(body->first_lift, body->lift));
    return owed >= 0 ? velocity : vec3_scale(velocity, sqrt(1 + 2 * owed / vec3_dot(velocity, velocity)));
}

Landing ghost_land(Body *body, double *s, const Space *space, const Support *support, const Hit *hit,
                   const Arc *path) {
    Contact contact = hit->contact;
    contact_measure(&contact, space, body->position);
    const bool sharp = feature_is_sharp(&contact.feature);
    const Vec3 acceleration = arc_acceleration(path, hit->s);
    const double speed = vec3_dot(contact.normal, body->twist.linear);
    const double swing =
        sharp ? 0 : contact_acceleration_limit(&contact, body->twist.linear, acceleration).least;
    // In hops of a few ghost radii, moving the ghost would feed the bouncing as fast as it dies away.
    if (speed * speed <= 2 * (vec3_length(space->world->gravity) + vec3_length(acceleration) + fabs(swing)) *
                             LANDING_HOP * space->padding) {
        const bool opens = !sharp && vec3_dot(contact.normal, acceleration) > swing;
        return opens && raise_from(body, space, support, &contact) ? GHOST_RAISED : GHOST_STAYED;
    }
    double arrival = hit->s;
    if (!reach_feature(space, &contact, path, &arrival))
        return GHOST_STAYED;
    Body landed = {
        arc_position(path, arrival),
        .twist = {with_energy_repaid(arc_velocity(path, arrival), body, space->world), body->twist.angular}};
    if (!footing_land(&landed, space, body->position, sharp ? &contact.feature : NULL) ||
        !stays_on(support, space, landed.position) || !way_is_clear(space, body->position, landed.position))
        return GHOST_STAYED;
    *body = landed;
    *s = arrival;
    return GHOST_LANDED;
}

void ghost_rest_on(Body *body, const Space *space, const Contact *contacts, int count, double most) {
    Limit limits[3];
    for (int i = 0; i < count; i++) {
        limits[i] = (Limit){contacts[i].normal, space->padding, 0, contacts[i].blur};
        if (contacts[i].curvature != 0)
            body->lift = VEC3_ZERO; // what it has along the surface would pile up as the normal turns
    }
    Nearest lift;
    bool near =
        limits_meet(body->lift, limits, count, &lift) && vec3_length(lift.point) <= most * space->padding;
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

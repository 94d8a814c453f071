#include "contact/active_set_solver.h"

#include "contact/stick_slip.h"
#include "dynamics/force.h"

// Dropping one slow rebound can bring the ball onto another surface, up to a corner of three.
enum { ROUNDS_MAX = 4 };

static real hop_speed(real acceleration, real height) {
    return sqrt(2 * acceleration * height);
}

// The nearest velocity along all of the held surfaces.
static Vec3 velocity_along(const Support *support, Vec3 velocity) {
    HalfSpace limits[3];
    for (int i = 0; i < support->count; i++)
        limits[i] = contact_speed_limit(&support->held[i], 0);
    Projection nearest;
    return half_spaces_project_on_boundaries(velocity, limits, support->count, &nearest) ? nearest.point
                                                                                         : velocity;
}

// The same, but entering none of the other contacts.
static Vec3 velocity_along_and_clear(const Support *support, const Contacts *contacts, Vec3 velocity) {
    HalfSpace *limits = contacts->limit;
    const real speed = vec3_length(velocity);
    int count = 0;
    for (int i = 0; i < contacts->count; i++)
        limits[count++] = contact_speed_limit(&contacts->at[i], speed);
    for (int i = 0; i < support->count; i++, count++) {
        limits[count] = contact_speed_limit(&support->held[i], speed);
        limits[count].normal = vec3_scale(limits[count].normal, -1);
    }
    return velocity_along(support, half_spaces_project(velocity, limits, count).point);
}

// The normal forces of the first `count` of the contacts' limits. One surface's friction may press the
// ball on another.
static Projection press(const Contacts *contacts, int count, const Space *space, Twist twist, Vec3 free) {
    if (!space->rough || count == 0)
        return half_spaces_project(free, contacts->limit, count);
    const Contact *first = &contacts->at[contacts->source[0]];
    bool crowded = false;
    for (int i = 1; i < count; i++)
        crowded |= !contacts_flush(first, &contacts->at[contacts->source[i]]);
    for (int i = 0; i < count; i++)
        contacts->pad[i] =
            grip_pad(contacts_roughest(contacts, contacts->source[i], space), space, twist, crowded);
    return friction_balance(free, contacts->pad, contacts->limit, count, space->rotor);
}

// Of the contacts that the ball leaves no faster than `slow`, holds those that must push to keep it out.
static void hold_pressed(Support *support, Settled *settled, const Contacts *contacts, const Space *space,
                         real slow) {
    int *source = contacts->source, count = 0;
    const Vec3 velocity = settled->twist.linear, free = force_free(space->world, settled->twist);
    const real speed = vec3_length(velocity);
    for (int i = 0; i < contacts->count; i++)
        if (vec3_dot(contacts->at[i].normal, velocity) <= slow + contacts->at[i].angle_tolerance * speed) {
            contacts->limit[count] = contact_acceleration_limit(&contacts->at[i], velocity, free);
            // The air's force against the rebound itself would never close the gap.
            const Twist level = {vec3_across(velocity, contacts->at[i].normal), settled->twist.angular};
            contacts->limit[count].least +=
                vec3_dot(contacts->at[i].normal, vec3_sub(free, force_free(space->world, level)));
            source[count++] = i;
        }
    const Projection pressed = press(contacts, count, space, settled->twist, free);
    real load = 0, hop = 0;
    support->count = pressed.count;
    settled->force = VEC3_ZERO;
    for (int j = 0; j < pressed.count; j++) {
        const int i = pressed.index[j];
        support->held[j] =
            space->rough ? *contacts_roughest(contacts, source[i], space) : contacts->at[source[i]];
        if (space->rough)
            support->pads[j] = contacts->pad[i];
        settled->force = vec3_step(settled->force, support->held[j].normal, pressed.push[j]);
        load += pressed.push[j];
        hop = larger(hop, support->held[j].hop);
    }
    settled->least_hop = hop_speed(load, hop);
}

static Settled settle_on(Support *support, const Contacts *contacts, const Space *space, Twist twist,
                         real slow) {
    Settled settled = {.twist = twist};
    Vec3 *velocity = &settled.twist.linear;
    const real rounding = ROUNDING * vec3_length(*velocity);
    for (int round = 0; round < ROUNDS_MAX; round++) {
        hold_pressed(support, &settled, contacts, space, slow);
        if (support->count == 0)
            break;
        const Vec3 before = *velocity;
        *velocity = velocity_along_and_clear(support, contacts, before);
        if (vec3_length(*velocity) <= rounding)
            *velocity = VEC3_ZERO;
        if (vec3_distance(*velocity, before) <= rounding)
            break;
    }
    return settled;
}

real support_hop_bound(const Contacts *contacts, const World *world, Twist twist) {
    const Vec3 free = force_free(world, twist);
    real swing = 0, hop = 0;
    for (int i = 0; i < contacts->count; i++) {
        if (contacts->at[i].curvature < 0)
            swing = larger(swing, contact_acceleration_limit(&contacts->at[i], twist.linear, free).least);
        hop = larger(hop, contacts->at[i].hop);
    }
    return hop_speed(vec3_length(free) + swing, hop);
}

Settled support_choose(Support *support, const Contacts *contacts, const Space *space, Twist twist,
                       real settle) {
    if (contacts->count == 0) {
        support->count = 0;
        support->rough = false;
        return (Settled){.twist = twist};
    }
    Settled settled = settle_on(support, contacts, space, twist,
                                larger(settle, support_hop_bound(contacts, space->world, twist)));
    // A ball that shoots out of a thin wedge leaves each side slowly, yet has not settled.
    if (vec3_distance(settled.twist.linear, twist.linear) > larger(2 * settle, settled.least_hop))
        settled = settle_on(support, contacts, space, twist, 0);
    settled.rebound = vec3_sub(twist.linear, settled.twist.linear);
    grip_choose(support, space, &settled.twist);
    return settled;
}

void support_add(Support *support, const Contact *contact, const Space *space, Twist *twist) {
    Forces forces;
    Pad *pad = &support->pads[support->count];
    *pad = grip_pad(contact, space, *twist, support->count > 0);
    if (forces_at(space, support, *twist, &forces))
        pad_press(pad, forces.acceleration, space->rotor);
    support->held[support->count++] = *contact;
    grip_choose(support, space, twist);
}

void support_drop_last(Support *support, const Space *space, Twist *twist) {
    support->count--;
    grip_choose(support, space, twist);
}

// An arc ends a little past a fence, but the ball left the curve in the direction that it had there.
static Vec3 within_fences(const Feature *feature, Vec3 point) {
    for (int i = 0; i < feature->voronoi_count; i++) {
        const VoronoiPlane *plane = &feature->voronoi[i];
        point = vec3_step(point, plane->normal, -smaller(voronoi_depth(plane, point), 0));
    }
    return point;
}

void support_rejoin(const Support *support, const Space *space, Body *body) {
    if (support->count == 0)
        return;
    Support there = *support;
    for (int i = 0; i < there.count; i++)
        contact_measure(&there.held[i], space, body->position);
    body->position = contacts_seat(there.held, there.count, NULL, body->position, 0);
    for (int i = 0; i < there.count; i++)
        contact_measure(&there.held[i], space, within_fences(&there.held[i].feature, body->position));
    body->twist.linear = velocity_along(&there, body->twist.linear);
}

real support_blur(const Support *support) {
    real angle_tolerance = 0;
    for (int i = 0; i < support->count; i++)
        angle_tolerance += support->held[i].angle_tolerance;
    return angle_tolerance;
}

bool support_is_flush_with(const Support *support, const Contact *contact) {
    for (int i = 0; i < support->count; i++)
        if (contacts_flush(&support->held[i], contact))
            return true;
    return false;
}

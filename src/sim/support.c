#include "sim/support.h"

#include "sim/motion.h"

// Dropping one slow rebound can bring the ball onto another surface, up to a corner of three.
enum { ROUNDS_MAX = 4 };

static double hop_speed(double acceleration, double height) {
    return sqrt(2 * acceleration * height);
}

// The nearest velocity along all of the held surfaces.
static Vec3 along(const Support *support, Vec3 velocity) {
    Limit limits[3];
    for (int i = 0; i < support->count; i++)
        limits[i] = contact_speed_limit(&support->held[i], 0);
    Nearest nearest;
    return limits_meet(velocity, limits, support->count, &nearest) ? nearest.point : velocity;
}

// The same, but entering none of the other contacts.
static Vec3 along_and_clear(const Support *support, const Contacts *contacts, Vec3 velocity) {
    Limit *limits = contacts->limit;
    const double speed = vec3_length(velocity);
    int count = 0;
    for (int i = 0; i < contacts->count; i++)
        limits[count++] = contact_speed_limit(&contacts->at[i], speed);
    for (int i = 0; i < support->count; i++, count++) {
        limits[count] = contact_speed_limit(&support->held[i], speed);
        limits[count].normal = vec3_scale(limits[count].normal, -1);
    }
    return along(support, limits_nearest(velocity, limits, count).point);
}

// Of the contacts that the ball leaves no faster than `slow`, holds those that must push to keep it out.
static void hold_pressed(Support *support, Settled *settled, const Contacts *contacts, const World *world,
                         double slow) {
    Limit *limits = contacts->limit;
    int *source = contacts->source, count = 0;
    const Vec3 velocity = settled->velocity, free = motion_free_acceleration(world);
    const double speed = vec3_length(velocity);
    for (int i = 0; i < contacts->count; i++)
        if (vec3_dot(contacts->at[i].normal, velocity) <= slow + contacts->at[i].blur * speed) {
            limits[count] = contact_acceleration_limit(&contacts->at[i], velocity, free);
            source[count++] = i;
        }
    Nearest pressed = limits_nearest(free, limits, count);
    double load = 0, hop = 0;
    support->count = pressed.count;
    for (int j = 0; j < pressed.count; j++) {
        support->held[j] = contacts->at[source[pressed.index[j]]];
        load += pressed.push[j];
        hop = larger(hop, support->held[j].hop);
    }
    settled->force = vec3_sub(pressed.point, free);
    settled->least_hop = hop_speed(load, hop);
}

static Settled settle_on(Support *support, const Contacts *contacts, const World *world, Vec3 velocity,
                         double slow) {
    Settled settled = {.velocity = velocity};
    const double rounding = ROUNDING * vec3_length(velocity);
    for (int round = 0; round < ROUNDS_MAX; round++) {
        hold_pressed(support, &settled, contacts, world, slow);
        if (support->count == 0)
            break;
        const Vec3 before = settled.velocity;
        settled.velocity = along_and_clear(support, contacts, before);
        if (vec3_length(settled.velocity) <= rounding)
            settled.velocity = VEC3_ZERO;
        if (vec3_distance(settled.velocity, before) <= rounding)
            break;
    }
    return settled;
}

double support_hop_bound(const Contacts *contacts, const World *world, Vec3 velocity) {
    const Vec3 free = motion_free_acceleration(world);
    double swing = 0, hop = 0;
    for (int i = 0; i < contacts->count; i++) {
        if (contacts->at[i].curvature < 0)
            swing = larger(swing, contact_acceleration_limit(&contacts->at[i], velocity, free).least);
        hop = larger(hop, contacts->at[i].hop);
    }
    return hop_speed(vec3_length(free) + swing, hop);
}

Settled support_choose(Support *support, const Contacts *contacts, const World *world, Vec3 velocity,
                       double settle) {
    Settled settled = settle_on(support, contacts, world, velocity,
                                larger(settle, support_hop_bound(contacts, world, velocity)));
    // A ball that shoots out of a thin wedge leaves each side slowly, yet has not settled.
    if (vec3_distance(settled.velocity, velocity) > larger(2 * settle, settled.least_hop))
        settled = settle_on(support, contacts, world, velocity, 0);
    return settled;
}

// An arc ends a little past a fence, but the ball left the curve in the direction that it had there.
static Vec3 within_fences(const Feature *feature, Vec3 point) {
    for (int i = 0; i < feature->fence_count; i++) {
        const Fence *fence = &feature->fences[i];
        point = vec3_step(point, fence->normal, -smaller(fence_depth(fence, point), 0));
    }
    return point;
}

void support_rejoin(Support *support, const Space *space, Body *body) {
    if (support->count == 0)
        return;
    for (int i = 0; i < support->count; i++)
        contact_measure(&support->held[i], space, body->position);
    body->position = contacts_seat(support->held, support->count, NULL, body->position, 0);
    for (int i = 0; i < support->count; i++)
        contact_measure(&support->held[i], space, within_fences(&support->held[i].feature, body->position));
    body->velocity = along(support, body->velocity);
}

double support_blur(const Support *support) {
    double blur = 0;
    for (int i = 0; i < support->count; i++)
        blur += support->held[i].blur;
    return blur;
}

bool support_is_flush_with(const Support *support, const Contact *contact) {
    for (int i = 0; i < support->count; i++)
        if (contacts_flush(&support->held[i], contact))
            return true;
    return false;
}

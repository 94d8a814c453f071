// The first step of the event loop: what the surfaces do to the ball at one instant.
#include "collide/manifold.h"
#include "contact/active_set_solver.h"
#include "contact/impact.h"
#include "dynamics/force.h"
#include "engine/proxy.h"
#include "run/single_ball.h"

static void write_arrival(Flight *flight, EventKind event, const Contact *contact, Vec3 arrival,
                          const SurfaceSet *surfaces) {
    const Body *body = &flight->body;
    report_stand(flight->report, vec3_sub(body->position, body->lift), body->twist);
    Row row = report_row(flight->report, event, 0);
    ContactPoint point = contact_meeting(contact, flight->space, row.position);
    point.on_arrival = true;
    point.arrival = arrival;
    row.surfaces = surfaces;
    row.contact = &point;
    report_event(flight->report, &row);
}

// The guard behind the promise that the ball never passes a surface.
static bool check_not_sunk(const Flight *flight, real margin, Problem *problem) {
    const Space *space = flight->space;
    const real given = space->padding > 0 ? 0 : 4 * START_TOUCH * space->size;
    for (int i = 0; i < flight->contacts.count; i++) {
        const Contact *contact = &flight->contacts.at[i];
        // A point may start where its ghost has no room. With a plane or a rod it cannot mistake the side.
        const real ghost =
            contact->primitive->kind == PRIMITIVE_PLANE || contact->primitive->kind == PRIMITIVE_CAPSULE
                ? 2 * space->padding
                : 0;
        if (-contact->gap > PENETRATION_TOLERANCES * contact->tolerance + given + ghost + 2 * margin) {
            NameBuffer buffer;
            return FAIL(problem, "the ball is squeezed %.3g deep into %s, and the solver cannot go on",
                        -contact->gap, surface_name(space_surface(space, contact->primitive), &buffer));
        }
    }
    return true;
}

static bool is_moving_away(const Flight *flight, const Contact *contact) {
    const Vec3 velocity = flight->body.twist.linear,
               free = force_free(&flight->shot->world, flight->body.twist);
    const HalfSpace speed = contact_speed_limit(contact, vec3_length(velocity));
    const HalfSpace acceleration = contact_acceleration_limit(contact, velocity, free);
    const real opening = vec3_dot(contact->normal, velocity);
    const real lifting = vec3_dot(contact->normal, free) - acceleration.least;
    if (fabs(opening) <= speed.tolerance)
        return lifting > acceleration.tolerance;
    // A hop too low to follow would begin a slide.
    return opening > (lifting < -acceleration.tolerance
                          ? support_hop_bound(&flight->contacts, &flight->shot->world, flight->body.twist)
                          : 0);
}

static void seat_on(Flight *flight, const Contact *exact, int count, const Leg *arrival) {
    Body *body = &flight->body;
    body->position = contacts_seat(exact, count, &flight->contacts, body->position, arrival->margin);
    if (flight->space->padding > 0 && count > 0 && !arrival->landed)
        ghost_rest_on(body, flight->space, exact, count, WEIGHED_LIFT_MAX);
}

static bool try_stop(Flight *flight, const Leg *arrival) {
    const Contact *first = NULL;
    SurfaceSet surfaces;
    surfaces.count = 0;
    // A graze may be a rounding short of a contact, or past one.
    Contact hit;
    if ((arrival->hit.kind == HIT_SURFACE || arrival->hit.kind == HIT_PENETRATING) &&
        space_is_stop(flight->space, arrival->hit.contact.primitive)) {
        hit = arrival->hit.contact;
        contact_measure(&hit, flight->space, flight->body.position);
        first = &hit;
        surface_set_add(&surfaces, hit.primitive->surface);
    }
    for (int i = flight->contacts.count - 1; i >= 0; i--) {
        const Contact *contact = &flight->contacts.at[i];
        if (space_is_stop(flight->space, contact->primitive) && !is_moving_away(flight, contact)) {
            first = contact;
            surface_set_add(&surfaces, contact->primitive->surface);
        }
    }
    if (!first)
        return false;
    seat_on(flight, first, 1, arrival);
    write_arrival(flight, EVENT_STOP, first, flight->body.twist.linear, &surfaces);
    return true;
}

// Solving for surfaces that meet at a shallow angle would magnify the rounding that it is meant to undo.
static bool stands_apart(const Contact *contact, const Contact *others, int count) {
    for (int i = 0; i < count; i++)
        if (fabs(vec3_dot(contact->normal, others[i].normal)) > APART_COSINE)
            return false;
    return true;
}

// Puts the ball exactly on what holds it and what it struck.
static void seat(Flight *flight, const Leg *arrival) {
    Contact exact[3];
    int count = 0;
    for (; count < flight->support.count; count++)
        exact[count] = flight->support.held[count];
    for (int i = 0; i < flight->contacts.count && count < 3; i++)
        if (flight->contacts.at[i].struck && stands_apart(&flight->contacts.at[i], exact, count))
            exact[count++] = flight->contacts.at[i];
    seat_on(flight, exact, count, arrival);
}

// The rest of the geometric series: a rebound u against an acceleration a flies for 2u / a, and each
// later one for E times as long.
static real time_of_last_bounces(const Impact *impact, const Settled *settled) {
    const Vec3 rebound = settled->rebound;
    const real pressing = vec3_dot(settled->force, rebound);
    if (impact->restitution == 1 ||
        !(pressing > ANGLE_TOLERANCE_MAX * vec3_length(settled->force) * vec3_length(rebound)) ||
        vec3_length(rebound) <= ROUNDING * vec3_length(impact->twist.linear))
        return 0;
    return 2 * vec3_dot(rebound, rebound) / pressing / (1 - impact->restitution);
}

// The bounces that were left out end when the support does, and sooner under a greater force.
static void shorten_settling(Flight *flight, const Settled *settled) {
    const real force = vec3_length(settled->force);
    if (flight->support.count == 0)
        flight->settling = 0;
    else if (force > 2 * flight->settling_force)
        flight->settling *= flight->settling_force / force;
    flight->settling_force = force;
}

// True if the ball enters no contact faster than a hop that is lost in rounding. That is no blow, and
// bouncing off it would rattle a ball for ever in a pinch that has no room.
static bool is_only_pressed_in(const Flight *flight) {
    const Contacts *contacts = &flight->contacts;
    const real slow = support_hop_bound(contacts, flight->space->world, flight->body.twist);
    for (int i = 0; i < contacts->count; i++)
        if (vec3_dot(contacts->at[i].normal, flight->body.twist.linear) < -slow)
            return false;
    return true;
}

// A rebound that is dropped must not add to the friction, so the impact is then made again without it.
static Twist without_rebound(Flight *flight, Twist settled, real settle) {
    for (int i = 0; i < flight->contacts.count; i++)
        if (flight->contacts.at[i].struck &&
            !support_is_flush_with(&flight->support, &flight->contacts.at[i]))
            return settled;
    const Impact dead = impact_resolve(&flight->contacts, flight->space, flight->body.twist, true);
    return support_choose(&flight->support, &flight->contacts, flight->space, dead.twist, settle).twist;
}

static void bounce_and_settle(Flight *flight, const Leg *arrival) {
    const Vec3 velocity = flight->body.twist.linear;
    flight->top_speed = larger(flight->top_speed, vec3_length(velocity));
    flight->space->pace = larger(flight->space->pace, twist_size(flight->body.twist, flight->space->rotor));
    const bool dead = flight->stalls > RATTLE_STALLS ||
                      (arrival->hit.kind == HIT_PENETRATING && is_only_pressed_in(flight));
    const Impact impact = impact_resolve(&flight->contacts, flight->space, flight->body.twist, dead);
    const real settle = impact.struck ? flight_settle(flight) : 0;
    const Settled settled =
        support_choose(&flight->support, &flight->contacts, flight->space, impact.twist, settle);
    flight->body.twist = flight->support.rough && impact.restitution > 0
                             ? without_rebound(flight, settled.twist, settle)
                             : settled.twist;
    // What the normals' rounding has left of all the bounces so far is no motion.
    if (impact.struck &&
        vec3_length(flight->body.twist.linear) <= support_blur(&flight->support) * flight->top_speed)
        flight->body.twist.linear = VEC3_ZERO;
    seat(flight, arrival);
    shorten_settling(flight, &settled);
    if (!impact.struck)
        return;
    if (isnan(flight->shot->schedule.settle) && arrival->hit.kind == HIT_SURFACE)
        flight->settling = larger(flight->settling, time_of_last_bounces(&impact, &settled));
    const Contact *squarest = &flight->contacts.at[impact.squarest];
    if (impact.speed <= settled.least_hop && support_is_flush_with(&flight->support, squarest))
        return; // a graze
    SurfaceSet surfaces;
    contacts_name(&flight->contacts, true, &surfaces);
    write_arrival(flight, EVENT_BOUNCE, squarest, velocity, &surfaces);
}

bool flight_respond(Flight *flight, const Leg *arrival, Problem *problem) {
    if (!contacts_gather(&flight->contacts, flight->space, &flight->body, arrival->margin))
        return OUT_OF_MEMORY(problem);
    if (!check_not_sunk(flight, arrival->margin, problem))
        return false;
    if (!try_stop(flight, arrival))
        bounce_and_settle(flight, arrival);
    return true;
}

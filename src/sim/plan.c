#include "sim/flight.h"
#include "sim/ghost.h"
#include "sim/motion.h"

static bool trace(const Flight *flight, const Support *support, Leg *leg) {
    if (!motion_arc(&leg->arc, flight->space, support, &flight->body))
        return false;
    search_first_hit(&leg->hit, flight->space, support, &leg->arc);
    return true;
}

// A ball let go at the rim of a bowl has no normal force yet, but is pressed on from the first instant.
// That shows as sinking in, and holding the surface is right if it gets the ball further.
static void try_holding_on(Flight *flight, Leg *leg) {
    if (flight->support.count > 1)
        return;
    Support more = flight->support;
    Contact *added = &more.held[more.count++];
    const Body *body = &flight->body;
    *added = leg->hit.contact;
    contact_measure(added, flight->space, body->position);
    if (fabs(added->gap) > TOUCH_SLACKS * added->slack ||
        !feature_covers(&added->feature, body->position, added->slack) ||
        fabs(vec3_dot(added->normal, body->velocity)) > added->blur * vec3_length(body->velocity))
        return;
    Leg other;
    if (motion_only_pushes(flight->space, &more, body) && trace(flight, &more, &other) &&
        other.hit.s * other.arc.unit > leg->hit.s * leg->arc.unit) {
        flight->support = more;
        *leg = other;
    }
}

// The arc of the true centre.
static void set_path(Arc *path, const Leg *leg, Vec3 lift) {
    path->degree = leg->arc.degree;
    path->c[0] = vec3_sub(leg->arc.c[0], lift);
    for (int k = 1; k <= path->degree; k++)
        path->c[k] = leg->arc.c[k];
    path->unit = leg->arc.unit;
    path->end = leg->hit.s;
}

static void arrive(Flight *flight, Leg *leg) {
    Space *space = flight->space;
    Arc *path = &flight->report->path;
    const double s = leg->hit.s;
    leg->after = flight->body;
    leg->after.position = arc_position(&leg->arc, s);
    leg->after.velocity = arc_velocity(&leg->arc, s);
    leg->landed = false;
    leg->margin = 0;
    if (leg->hit.kind == HIT_SURFACE) {
        const Vec3 normal = feature_elevation(&leg->hit.contact.feature, leg->after.position).normal;
        const double terms = vec3_dot_terms(normal, arc_terms(&leg->arc, s));
        leg->margin = 2 * RESIDUE * terms;
        // Planes alone give a scene no size, so the path does.
        if (space->scene->solids.size == 0)
            space->size = larger(space->size, terms);
        const Landing landing =
            space->padding > 0 ? ghost_land(&leg->after, &path->end, space, &flight->support, &leg->hit, path)
                               : GHOST_STAYED;
        leg->landed = landing == GHOST_LANDED;
        if (landing == GHOST_RAISED)
            leg->hit.kind = HIT_NOTHING;
        if (landing == GHOST_STAYED)
            leg->after.lift = VEC3_ZERO;
    }
    Support support = flight->support;
    support_rejoin(&support, space, &leg->after);
}

bool flight_plan(Flight *flight, Leg *leg, Problem *problem) {
    // Where a crease pinches out, its two sides are one, and either serves.
    for (; !trace(flight, &flight->support, leg); flight->support.count--)
        if (flight->support.count < 2)
            return FAIL(problem, "the ball slides on a curve too tight for the solver to follow");
    if (leg->hit.kind == HIT_SINKING)
        try_holding_on(flight, leg);
    set_path(&flight->report->path, leg, flight->body.lift);
    if (isfinite(leg->hit.s))
        arrive(flight, leg);
    return true;
}

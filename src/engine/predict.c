// The second step of the event loop: the next arc, how far along it the ball gets, and its state there.
#include "contact/active_set_solver.h"
#include "dynamics/force.h"
#include "engine/proxy.h"
#include "run/single_ball.h"

static bool trace(const Flight *flight, const Support *support, const Body *body, Leg *leg) {
    if (!motion_plan(&leg->motion, flight->space, support, body, flight->stride))
        return false;
    search_first_hit(&leg->hit, flight->space, support, &leg->motion.trajectory);
    return true;
}

// A ball let go at the rim of a bowl has no normal force yet, but is pressed on from the first instant.
// That shows as sinking in, and holding the surface is right if it gets the ball further.
static void try_holding_on(Flight *flight, Leg *leg) {
    if (flight->support.count > 1)
        return;
    Body body = flight->body;
    Contact added = leg->hit.contact;
    contact_measure(&added, flight->space, body.position);
    if (fabs(added.gap) > TOUCH_TOLERANCES * added.tolerance ||
        !feature_region_contains(&added.feature, body.position, added.tolerance) ||
        fabs(vec3_dot(added.normal, body.twist.linear)) >
            added.angle_tolerance * vec3_length(body.twist.linear))
        return;
    Support more = flight->support;
    support_add(&more, &added, flight->space, &body.twist);
    Leg other;
    if ((support_is_stepwise(&more) || forces_only_push(flight->space, &more, body.twist)) &&
        trace(flight, &more, &body, &other) &&
        other.hit.s * other.motion.trajectory.unit > leg->hit.s * leg->motion.trajectory.unit) {
        flight->support = more;
        flight->body = body;
        *leg = other;
    }
}

// The report's path is that of the true centre.
static void set_path(Report *report, const Leg *leg, Vec3 lift) {
    trajectory_copy(&report->now.path, &leg->motion.trajectory);
    trajectory_copy(&report->now.spin, &leg->motion.spin);
    report->now.path.c[0] = vec3_sub(report->now.path.c[0], lift);
    report->now.path.end = leg->hit.s;
}

// A leg that hits nothing may still end on a plane.
static void grow_to_planes(Space *space, const Leg *leg) {
    const Vec3 terms = trajectory_terms(&leg->motion.trajectory, leg->hit.s);
    for (size_t i = 0; i < space->geometry->solids.planes.count; i++) {
        const real size = vec3_dot_terms(space->planes[i].axis, terms);
        if (feature_distance(&space->planes[i], leg->after.position).height - space->radius <=
            HOP_TOLERANCES * ROUNDING * size)
            space_grow(space, size);
    }
}

static void arrive(Flight *flight, Leg *leg) {
    Space *space = flight->space;
    Trajectory *path = &flight->report->now.path;
    const real s = leg->hit.s;
    leg->after = flight->body;
    leg->after.position = trajectory_position(&leg->motion.trajectory, s);
    leg->after.twist.linear = trajectory_velocity(&leg->motion.trajectory, s);
    leg->after.twist.angular = trajectory_position(&leg->motion.spin, s);
    leg->landed = false;
    leg->margin = 0;
    if (leg->hit.kind == HIT_SURFACE) {
        const Vec3 normal = feature_distance(&leg->hit.contact.feature, leg->after.position).normal;
        const real terms = vec3_dot_terms(normal, trajectory_terms(&leg->motion.trajectory, s));
        leg->margin = 2 * RESIDUE * terms;
        space_grow(space, terms);
        const Landing landing =
            space->padding > 0 ? ghost_land(&leg->after, &path->end, space, &flight->support, &leg->hit, path)
                               : GHOST_STAYED;
        leg->landed = landing == GHOST_LANDED;
        if (landing == GHOST_RAISED)
            leg->hit.kind = HIT_NOTHING;
        if (landing == GHOST_STAYED)
            leg->after.lift = VEC3_ZERO;
    } else if (space->geometry->solids.size == 0) {
        grow_to_planes(space, leg);
    }
    support_rejoin(&flight->support, space, &leg->after);
}

bool flight_plan(Flight *flight, Leg *leg, Problem *problem) {
    // Where a crease pinches out, its two sides are one, and either serves.
    while (!trace(flight, &flight->support, &flight->body, leg)) {
        if (flight->support.count < 2)
            return FAIL(problem, "the forces on the ball change too fast for the solver to follow");
        support_drop_last(&flight->support, flight->space, &flight->body.twist);
    }
    if (leg->hit.kind == HIT_PENETRATING)
        try_holding_on(flight, leg);
    set_path(flight->report, leg, flight->body.lift);
    flight->stride = flight->support.count == 0 || leg->hit.s == 1 ? leg->motion.stride : INFINITY;
    if (isfinite(leg->hit.s))
        arrive(flight, leg);
    return true;
}

// Most of a long run is one clean bounce after another. This takes the ball out of the event loop for them,
// and at the least doubt hands it back as it is.
//
// The path must not depend on which rows are wanted, so only the reporting does.
#include "dynamics/force.h"
#include "engine/fast_path.h"
#include "run/single_ball.h"

// False if the ball is not flying straight, clear of all but what it has just bounced off.
static bool open_course(const Flight *flight, Course *course, Bounce *start) {
    const Space *space = flight->space;
    const Body *body = &flight->body;
    const Layer *solids = &space->geometry->solids;
    if (!vec3_is_zero(space->world->gravity) || !air_is_absent(&space->world->air) ||
        flight->support.count > 0 || flight->announced.count > 0 || flight->contacts.count > 1 ||
        vec3_largest(body->lift) > 2 * space->padding ||
        (layer_has_bvh(solids) && !(space->size > 1 / FLOAT_RANGE && space->size < FLOAT_RANGE)))
        return false;
    const Schedule *schedule = &flight->shot->schedule;
    const real speed = vec3_length(body->twist.linear);
    *course = (Course){.space = space,
                       .solids = solids,
                       .speed = speed,
                       .slowest = larger(2 * flight_settle(flight), GRAZING_ANGLE * speed),
                       .deadline = smaller(schedule->time * (1 - CAST_MARGIN), RANGE_MAX),
                       .bounded = !aabb_is_everywhere(space->world->bounds)};
    *start = (Bounce){vec3_sub(body->position, body->lift), body->twist.linear, .rebound = INFINITY};
    start->planes = clean_survey(course, start->position, start->velocity);
    if (flight->contacts.count == 1) {
        start->primitive = flight->contacts.at->primitive;
        start->rebound = vec3_dot(flight->contacts.at->normal, start->velocity);
    }
    return start->rebound > GRAZING_ANGLE * speed && speed > 1 / FLOAT_RANGE;
}

// Writes the rows on the way to a bounce, and its own.
static bool report_bounce(Flight *flight, const Bounce *from, const Bounce *bounce, Problem *problem) {
    Report *report = flight->report;
    const Vec3 spin = flight->body.twist.angular;
    report_stand(report, from->position, (Twist){from->velocity, spin});
    report->now.path.end = bounce->time;
    if (!flight_pass(flight, problem))
        return false;
    SurfaceSet surfaces;
    surfaces.count = 1;
    surfaces.index[0] = bounce->primitive->surface;
    const ContactPoint contact = {
        bounce->normal, vec3_step_or_zero(bounce->position, bounce->normal, -flight->space->true_radius),
        bounce->primitive->face, true, from->velocity};
    report_stand(report, bounce->position, (Twist){bounce->velocity, spin});
    Row row = report_row(report, EVENT_BOUNCE, 0);
    row.surfaces = &surfaces;
    row.contact = &contact;
    report_event(report, &row);
    return true;
}

static void hand_back(Flight *flight, const Bounce *last) {
    Body *body = &flight->body;
    Space *space = flight->space;
    body->lift = body->first_lift = vec3_scale(last->normal, space->padding);
    body->position = vec3_add(last->position, body->lift);
    body->twist.linear = last->velocity;
    flight->stalls = 0;
    space_grow(space, vec3_dot_terms(last->normal, last->position));
}

bool flight_shortcut(Flight *flight, Problem *problem) {
    Course course;
    Bounce last, next;
    if (flight->report->finished || !open_course(flight, &course, &last))
        return true;
    Report *report = flight->report;
    const uint64_t before = report->bounces;
    if (report_is_unwatched(report) && layer_is_empty(&flight->space->geometry->sensors)) {
        // Up to the one before the last; with no limit, this wraps round to a count that is never reached.
        const uint64_t most = flight->shot->schedule.bounces - before - 1;
        const uint64_t count = clean_skip(&course, &last, &report->now.clock, most);
        if (count > 0)
            report_skipped(report, count, last.position, last.velocity);
    }
    for (; !report->finished && clean_next(&course, &last, report->now.clock.value, &next); last = next)
        if (!report_bounce(flight, &last, &next, problem))
            return false;
    if (report->bounces > before)
        hand_back(flight, &last);
    return true;
}

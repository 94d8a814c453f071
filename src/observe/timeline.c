// The third step of the event loop: the rows along a leg, and whether the run ends on it.
#include "contact/stick_slip.h"
#include "engine/proxy.h"
#include "observe/bounds.h"
#include "observe/escape.h"
#include "run/single_ball.h"

// Something to report at s on the path. An infinite s is never.
typedef struct {
    real s;
    EventKind event;
} Mark;

static bool no_later(const Report *report, real s, real other) {
    const real clock = report->now.clock.value, unit = report->now.path.unit;
    return isfinite(s) && (s <= other || same_time(clock + s * unit, clock + other * unit));
}

static void name_support(const Support *support, SurfaceSet *surfaces) {
    surfaces->count = 0;
    for (int i = 0; i < support->count; i++)
        surface_set_add(surfaces, support->held[i].primitive->surface);
}

static bool is_at_rest(const Flight *flight, const Leg *leg) {
    const Motion *motion = &leg->motion;
    return motion->trajectory.degree == 0 && isinf(motion->trajectory.end) && !motion->faded &&
           !grip_slips(&flight->support, flight->space, (Twist){VEC3_ZERO, motion->spin.c[0]});
}

// When to tell of a change of support: once the last bounces would be over, and not for a mere instant.
static real announcement(const Flight *flight, const Leg *leg) {
    const Trajectory *path = &flight->report->now.path;
    SurfaceSet held;
    name_support(&flight->support, &held);
    if ((surface_set_equal(&held, &flight->announced) &&
         grip_rolls(&flight->support) == flight->announced_rolling) ||
        is_at_rest(flight, leg))
        return INFINITY;
    if (isfinite(path->end) &&
        leg_reach(leg, flight->space) <= CORRECTION_TOLERANCES * ROUNDING * flight->space->size)
        return INFINITY;
    return flight->settling / path->unit;
}

static bool has_apexes(const Flight *flight) {
    return flight->report->sink->apex && flight->support.count == 0 &&
           !vec3_is_zero(flight->shot->world.gravity);
}

static real apex(const Flight *flight) {
    const Vec3 gravity = flight->shot->world.gravity;
    const Trajectory *path = &flight->report->now.path;
    if (!has_apexes(flight))
        return INFINITY;
    Poly height;
    Partition partition;
    trajectory_above_plane(path, path->c[0], vec3_unit(vec3_scale(gravity, -1)), &height);
    // One that ties with the end of a leg belongs to that leg, and not to the next.
    poly_partition(&height, 2 * path->end, &partition);
    // A ball that spin lifts may fall first, and then rise.
    const int rise = height.c[1] < 0;
    return partition.count > rise + 1 && height.c[1] != 0 && !no_later(flight->report, partition.end[rise], 0)
               ? partition.end[rise]
               : INFINITY;
}

// The row's own meeting with the first held contact, which may have turned since the leg began.
static ContactPoint held_meeting(const Flight *flight, const Row *row) {
    Contact contact = flight->support.held[0];
    contact_measure(&contact, flight->space, vec3_add(row->position, flight->body.lift));
    return contact_meeting(&contact, flight->space, row->position);
}

static void write_announcement(Flight *flight, real s) {
    const SurfaceSet left = flight->announced;
    const bool held = flight->support.count > 0;
    name_support(&flight->support, &flight->announced);
    flight->announced_rolling = grip_rolls(&flight->support);
    Row row = report_row(flight->report,
                         !held                       ? EVENT_LEAVE
                         : flight->announced_rolling ? EVENT_ROLL
                                                     : EVENT_SLIDE,
                         s);
    ContactPoint contact;
    row.surfaces = held ? &flight->announced : &left;
    if (held) {
        contact = held_meeting(flight, &row);
        row.contact = &contact;
    }
    report_event(flight->report, &row);
}

static void write_apex(Flight *flight, real s) {
    Row row = report_row(flight->report, EVENT_APEX, s);
    row.velocity = vec3_across(row.velocity, vec3_unit(flight->shot->world.gravity));
    report_event(flight->report, &row);
}

// Writes what happens on the way to `end`. The support is announced at `change`.
static void write_marks(Flight *flight, real change, real end) {
    const Sensors *sensors = flight->sensors;
    real top = apex(flight);
    for (size_t next = 0; !flight->report->finished;) {
        const real crossing = next < sensors->crossings.count ? sensors->crossings.items[next].s : INFINITY;
        const real s = smaller(smaller(change, top), crossing);
        if (!no_later(flight->report, s, end))
            break;
        const real last = smaller(s, end);
        if (s == change)
            write_announcement(flight, last), change = INFINITY;
        else if (s == crossing)
            crossing_report(&sensors->crossings.items[next++], flight->space, flight->report, last);
        else
            write_apex(flight, last), top = INFINITY;
    }
}

// How the run ends on this leg. What happens at the leg's own end comes before a time that ties with it.
static Mark find_ending(const Flight *flight, const Leg *leg, const Exit *exit) {
    const Report *report = flight->report;
    const Trajectory *path = &report->now.path;
    Mark ending = {larger(report_time_until(report, flight->shot->schedule.time), 0) / path->unit, EVENT_END};
    if (no_later(report, path->end, ending.s))
        ending.s = INFINITY;
    if (no_later(report, exit->s, ending.s))
        ending = (Mark){exit->s, EVENT_EXIT};
    if (is_at_rest(flight, leg) && no_later(report, flight->settling, ending.s))
        ending = (Mark){flight->settling, EVENT_REST};
    return ending;
}

static void write_ending(Flight *flight, Mark ending, const Exit *exit) {
    Row row = report_row(flight->report, ending.event, ending.s);
    SurfaceSet surfaces;
    ContactPoint contact;
    if (ending.event == EVENT_END)
        row.time = flight->shot->schedule.time;
    if (ending.event == EVENT_EXIT)
        row.position = vec3_with(row.position, exit->axis, exit->coordinate);
    if (ending.event == EVENT_REST && flight->support.count > 0) {
        ghost_lay_down(&flight->body, flight->space, &flight->support, &flight->contacts);
        row.position = vec3_step_or_zero(flight->body.position, flight->body.lift, -1);
        contacts_name(&flight->contacts, false, &surfaces);
        contact = held_meeting(flight, &row);
        row.surfaces = &surfaces;
        row.contact = &contact;
    }
    report_event(flight->report, &row);
}

static bool circles_for_ever(const Flight *flight, const Leg *leg) {
    return isinf(flight->shot->schedule.time) && leg->hit.kind == HIT_NOTHING && flight->support.count == 0 &&
           !has_apexes(flight) && helix_is_clear(flight->space, &flight->body);
}

bool flight_follow(Flight *flight, const Leg *leg, Problem *problem) {
    Report *report = flight->report;
    const Trajectory *path = &report->now.path;
    const Space *space = flight->space;
    if (!sensors_follow(flight->sensors, path))
        return OUT_OF_MEMORY(problem);
    const Exit exit =
        bounds_exit(flight->shot->world.bounds, path, 2 * space->padding + ROUNDING * space->size);
    const Mark ending = find_ending(flight, leg, &exit);
    write_marks(flight, announcement(flight, leg), smaller(ending.s, path->end));
    if (isfinite(ending.s))
        write_ending(flight, ending, &exit);
    else if (isinf(path->end) || circles_for_ever(flight, leg))
        report_escape(report);
    else
        report_advance(report);
    flight->settling = larger(flight->settling - path->end * path->unit, 0);
    return true;
}

bool flight_pass(Flight *flight, Problem *problem) {
    const Trajectory *path = &flight->report->now.path;
    if (!sensors_follow(flight->sensors, path))
        return OUT_OF_MEMORY(problem);
    if (flight->sensors->crossings.count > 0)
        write_marks(flight, INFINITY, path->end);
    report_advance(flight->report);
    return true;
}

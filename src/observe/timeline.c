#include "observe/timeline.h"

#include "engine/proxy.h"
#include "observe/bounds.h"
#include "observe/escape.h"

// Where on a segment the run ends. An infinite s is nowhere.
typedef struct {
    real s;
    EventKind kind;
    BoundsExit exit;
} Ending;

void timeline_begin(Timeline *timeline, const Model *model, const Sink *sink) {
    timeline->model = model;
    timeline->sensors = (Sensors){.model = model};
    timeline->reported.surfaces.count = 0;
    timeline->reported.rolling = timeline->reported.resting = false;
    report_begin(&timeline->report, model, sink);
}

// Among moving surfaces, a run that fails for want of a time limit may hold samples for ages.
void timeline_close(Timeline *timeline) {
    if (timeline->model->collider.geometry->moves)
        timeline->report.held.count = 0;
    report_close(&timeline->report);
    sensors_free(&timeline->sensors);
}

static bool has_apexes(const Timeline *timeline) {
    return timeline->report.sink->apex && !vec3_is_zero(timeline->model->shot->world.gravity);
}

// For a ball in flight.
static real find_apex(const Timeline *timeline) {
    if (!has_apexes(timeline))
        return INFINITY;
    const Trajectory *path = &timeline->report.now.path;
    const Vec3 up = vec3_unit(vec3_scale(timeline->model->shot->world.gravity, -1));
    Poly height;
    Partition monotonic;
    trajectory_above_plane(path, path->c[0], up, &height);
    // It looks past the end, since an apex that ties with that belongs to this segment and not to the next.
    poly_partition(&height, 2 * path->end, &monotonic);
    // A ball that spin lifts may fall first, and then rise.
    const int rise = height.c[1] < 0;
    return monotonic.count > rise + 1 && height.c[1] != 0 &&
                   !report_no_later(&timeline->report, monotonic.end[rise], 0)
               ? monotonic.end[rise]
               : INFINITY;
}

static Twist twist_at(const SampledPath *part, real s) {
    return (Twist){trajectory_velocity(&part->path, s), trajectory_position(&part->spin, s)};
}

static void report_apex(Timeline *timeline, real s) {
    const SampledPath *now = &timeline->report.now;
    Event event;
    event_begin(&event, EVENT_APEX, trajectory_position(&now->path, s), twist_at(now, s));
    event.twist.linear = vec3_across(event.twist.linear, vec3_unit(timeline->model->shot->world.gravity));
    report_event(&timeline->report, &event, s);
}

static void report_crossing(Timeline *timeline, const Crossing *crossing, real s) {
    const SampledPath *now = &timeline->report.now;
    Event event;
    crossing_event(&timeline->sensors, crossing, trajectory_position(&now->path, s), twist_at(now, s),
                   &event);
    report_event(&timeline->report, &event, s);
}

// While a surface moves, the run goes on to the time limit. If there is none, until the surfaces have
// stopped.
static bool may_end_early(const Timeline *timeline, const Segment *segment) {
    const Geometry *geometry = timeline->model->collider.geometry;
    return !geometry->moves || (isinf(segment->motion.path.end) &&
                                !geometry_moves_to_the_end(geometry, timeline->model->shot->schedule.time));
}

static bool rests_for_good(const Timeline *timeline, const Segment *segment) {
    return segment->at_rest && isinf(segment->motion.path.end) && may_end_early(timeline, segment);
}

static void report_transition(Timeline *timeline, const Segment *segment, const Event *rest, real s) {
    Event event;
    transition_event(&timeline->reported, timeline->model, segment, s, &event);
    if (segment->at_rest)
        report_pause(&timeline->report, rest, s);
    else
        report_event(&timeline->report, &event, s);
}

// What happens on the way to `end`. At one time the order is a transition, the crossings and an apex. The
// segment is NULL for a Flight.
static void report_events_on(Timeline *timeline, const Segment *segment, const Event *rest, real end) {
    const Sensors *sensors = &timeline->sensors;
    real transition = segment && !rests_for_good(timeline, segment)
                          ? find_transition(&timeline->reported, segment)
                          : INFINITY,
         apex = !segment || regime_is_flight(segment->motion.regime) ? find_apex(timeline) : INFINITY;
    for (size_t next = 0; !timeline_is_over(timeline);) {
        const real crossing = next < sensors->crossings.count ? sensors->crossings.items[next].s : INFINITY;
        const real first = smaller(smaller(transition, apex), crossing), s = smaller(first, end);
        if (!report_no_later(&timeline->report, first, end))
            return;
        if (segment && first == transition) {
            report_transition(timeline, segment, rest, s);
            transition = INFINITY;
        } else if (first == crossing) {
            report_crossing(timeline, &sensors->crossings.items[next++], s);
        } else {
            report_apex(timeline, s);
            apex = INFINITY;
        }
    }
}

// In a tie, rest comes before an exit, and that before the time limit. So does whatever ends the segment.
static Ending find_ending(const Timeline *timeline, const Segment *segment) {
    const Report *report = &timeline->report;
    const Shot *shot = timeline->model->shot;
    const Trajectory *path = &segment->motion.path;
    const BoundsExit exit =
        bounds_exit(shot->world.bounds, path, proxy_jump(timeline->model) + ROUNDING * segment->size);
    Ending ending = {larger(report_time_until(report, shot->schedule.time), 0) / path->unit, EVENT_END, exit};
    if (report_no_later(report, path->end, ending.s))
        ending.s = INFINITY;
    if (report_no_later(report, exit.s, ending.s))
        ending = (Ending){exit.s, EVENT_EXIT, exit};
    if (rests_for_good(timeline, segment) && report_no_later(report, segment->settling_time, ending.s))
        ending = (Ending){segment->settling_time, EVENT_REST, exit};
    return ending;
}

static void report_ending(Timeline *timeline, const Segment *segment, const Event *rest,
                          const Ending *ending) {
    Event event;
    event_begin_on(&event, ending->kind, &segment->motion, ending->s);
    if (ending->kind == EVENT_EXIT)
        event.position = vec3_with(event.position, ending->exit.axis, ending->exit.coordinate);
    if (ending->kind == EVENT_END)
        report_time_limit(&timeline->report, &event, ending->s);
    else
        report_event(&timeline->report, ending->kind == EVENT_REST ? rest : &event, ending->s);
}

static bool escapes(const Timeline *timeline, const Segment *segment) {
    return isinf(segment->motion.path.end) ||
           (isinf(timeline->model->shot->schedule.time) && segment->unobstructed &&
            regime_is_flight(segment->motion.regime) && !has_apexes(timeline) &&
            escapes_on_a_helix(timeline->model, segment));
}

void timeline_segment(Timeline *timeline, const Segment *segment, const Event *rest) {
    const Trajectory *path = &segment->motion.path;
    report_enter(&timeline->report, &segment->motion, segment->clock);
    sensors_follow(&timeline->sensors, path, segment->clock, segment->size);
    const Ending ending = find_ending(timeline, segment);
    report_events_on(timeline, segment, rest, smaller(ending.s, path->end));
    if (isfinite(ending.s))
        report_ending(timeline, segment, rest, &ending);
    else if (escapes(timeline, segment) && may_end_early(timeline, segment))
        report_escape(&timeline->report);
    else
        report_end_path(&timeline->report);
}

void timeline_flight(Timeline *timeline, const Flight *flight, Sum clock) {
    Report *report = &timeline->report;
    report_enter_parabola(report, flight->start, flight->twist, timeline->model->shot->world.gravity, clock);
    report->now.path.end = flight->duration;
    sensors_follow(&timeline->sensors, &report->now.path, clock, flight->size);
    if (timeline->sensors.crossings.count > 0 || has_apexes(timeline))
        report_events_on(timeline, NULL, NULL, flight->duration);
    report_end_path(report);
}

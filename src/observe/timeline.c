#include "observe/timeline.h"

#include "engine/proxy.h"
#include "observe/bounds.h"

// Under the Magnus force without drag or damping, a ball circles for ever, and no segment is endless. But its
// helix keeps a constant distance from a parabola, the guiding centre, which can show that it has escaped.

typedef struct {
    Trajectory guide;
    Vec3 axis;
    real radius;
} Helix;

// Across the spin, the velocity is a drift at which the Magnus force bears the weight, plus one that turns.
static void helix_of(Helix *helix, const World *world, const Body *body, real rate) {
    const Vec3 axis = vec3_unit(body->twist.angular), gravity = world->gravity;
    const Vec3 drift = vec3_divide(vec3_cross(axis, gravity), rate);
    const Vec3 turning = vec3_sub(vec3_across(vec3_sub(body->twist.linear, world->air.wind), axis), drift);
    trajectory_parabola(&helix->guide, vec3_madd(body->position, vec3_cross(axis, turning), 1 / rate),
                        vec3_madd_or_zero(body->twist.linear, turning, -1),
                        vec3_scale(axis, vec3_dot_or_zero(axis, gravity)));
    helix->axis = axis;
    helix->radius = vec3_length(turning) / rate;
}

static bool clears_plane(const Helix *helix, const Primitive *plane, real reach) {
    const Vec3 origin = plane->flat.corner[0], normal = plane->flat.normal;
    const real side = vec3_dot(normal, vec3_sub(helix->guide.c[0], origin)) < 0 ? -1 : 1;
    Poly gap;
    trajectory_above_plane(&helix->guide, origin, vec3_scale(normal, side), &gap);
    gap.c[0] -= reach + helix->radius * vec3_length(vec3_cross(normal, helix->axis));
    return gap.c[0] > 0 && isinf(poly_first_dip(&gap, 0, INFINITY).begin);
}

static bool clears_layer(const Helix *helix, const Layer *layer, real reach) {
    bool near = false;
    for (size_t i = 0; i < layer->planes.count; i++)
        near |= !clears_plane(helix, &layer->planes.items[i], reach);
    for (int i = 0; i < LAYER_BVHS; i++)
        near |= !isinf(bvh_approach(&layer->bvhs[i], &helix->guide, reach + helix->radius));
    return !near;
}

// True if a segment in flight is on such a helix, which will reach no surface, sensor or bound.
static bool escapes_on_a_helix(const Model *model, const Segment *segment) {
    const World *world = &model->shot->world;
    const Geometry *geometry = model->collider.geometry;
    const Body *body = &segment->start;
    const Air *air = &world->air;
    // Gravity changes the air speed, and with it a formula.
    if (geometry_has_movers(geometry) || air_slows(air) ||
        (coefficient_varies(air->magnus) && !vec3_is_zero(world->gravity)))
        return false;
    const real rate = air_coefficients(model->shot, body->twist).magnus * vec3_length(body->twist.angular);
    if (rate == 0)
        return false;
    Helix helix;
    helix_of(&helix, world, body, rate);
    const real margin = START_TOUCH * (helix.radius + vec3_largest(body->position) + segment->size);
    const Aabb inner = aabb_grown(world->bounds, -(helix.radius + margin));
    return aabb_contains(inner, helix.guide.c[0]) && isinf(bounds_exit(inner, &helix.guide, 0).s) &&
           clears_layer(&helix, &geometry->solids, model->collider.shape.radius + margin) &&
           clears_layer(&helix, &geometry->sensors, margin);
}

static void state_of(const Segment *segment, ContactState *state) {
    const ActiveSet *active = &segment->active;
    state->surfaces.count = 0;
    for (int i = 0; i < active->count; i++)
        surface_set_add(&state->surfaces, active->contacts[i].primitive->surface);
    state->rolling = active_set_rolls(active);
    state->resting = segment->at_rest;
}

// The s at which to tell that the segment's state is not the one reported so far; infinite if never. A ball
// that rested on nothing moves off with no row.
// It waits until the last bounces would be over. A state that lasts for no measurable way is not told.
static real find_transition(ContactState *reported, const Segment *segment) {
    ContactState state;
    state_of(segment, &state);
    if (segment->at_rest ? reported->resting || segment_duration(segment) == 0
                         : segment->travel <= CORRECTION_TOLERANCES * ROUNDING * segment->size)
        return INFINITY;
    reported->resting &= reported->surfaces.count > 0;
    if (surface_set_equal(&state.surfaces, &reported->surfaces) && state.rolling == reported->rolling &&
        state.resting == reported->resting)
        return INFINITY;
    return segment->settling_time / segment->motion.path.unit;
}

// Makes the event for that, and notes that it has been reported.
static void transition_event(ContactState *reported, const Model *model, const Segment *segment, real s,
                             Event *event) {
    event_begin_on(event, EVENT_LEAVE, &segment->motion, s);
    event->surfaces = reported->surfaces;
    state_of(segment, reported);
    if (segment->active.count == 0)
        return;
    event->kind = reported->rolling ? EVENT_ROLL : EVENT_SLIDE;
    event->surfaces = reported->surfaces;
    event_touch_active(event, model, segment, s, &segment->start);
}

// The timeline itself.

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

#include "observe/timeline.h"

BoundsExit bounds_exit(Aabb bounds, const Trajectory *path, real margin) {
    BoundsExit first = {INFINITY, 0, 0};
    for (int side = 0; side < 6 && !aabb_is_everywhere(bounds); side++) {
        const int axis = side / 2;
        const real coordinate = vec3_get(side % 2 ? bounds.max : bounds.min, axis);
        if (isinf(coordinate))
            continue;
        const real size = larger(fabs(vec3_get(bounds.min, axis)), fabs(vec3_get(bounds.max, axis)));
        Poly inside;
        trajectory_above_plane(path, vec3_scale(vec3_axis(axis), coordinate),
                               vec3_scale(vec3_axis(axis), side % 2 ? -1 : 1), &inside);
        real s = poly_first_dip(&inside, margin + TOUCH_TOLERANCES * ROUNDING * size, path->end).begin;
        if (s < first.s)
            first = (BoundsExit){s, axis, coordinate};
    }
    return first;
}

// Under the Magnus force without drag or damping, a ball circles for ever, and no segment is endless. But its
// helix keeps a constant distance from a parabola, the guiding centre, which can show that it has escaped.

typedef struct {
    Trajectory guide;
    Vec3 axis;
    real radius;
} Helix;

// Across the axis n of the spin, v - wind = (n x g) / rate + u: a drift at which the Magnus force bears the
// weight, and a part u that turns at that rate, on a circle of radius |u| / rate.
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
    // Only a few copies of a periodic scene are stored. Gravity changes the air speed, and with it a formula.
    if (geometry_has_movers(geometry) || geometry_repeats(geometry) || air_slows(air) ||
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

// The events on a segment.

// True if s on the segment is finite, and comes before the other or ties with it.
static bool is_no_later(const Segment *segment, real s, real other) {
    const real clock = segment->clock.value, unit = segment->motion.path.unit;
    return isfinite(s) && (s <= other || same_time(clock + s * unit, clock + other * unit));
}

// Lists an event with the ball's state at s.
static TimedEvent *add_event(Timeline *timeline, const Segment *segment, EventKind kind, real s) {
    ARRAY_RESERVE(timeline->events, timeline->events.count + 1);
    TimedEvent *timed = &timeline->events.items[timeline->events.count++];
    timed->s = s;
    timed->time = smaller(time_after(segment->clock, s * segment->motion.path.unit),
                          timeline->model->shot->schedule.time);
    timed->is_last = false;
    event_begin(&timed->event, kind, trajectory_position(&segment->motion.path, s),
                motion_twist(&segment->motion, s));
    return timed;
}

// Gives the event the segment's first active contact, as it is at s. `body` has the proxy's offset.
static void touch_active(Event *event, const Model *model, const Segment *segment, real s, const Body *body) {
    Contact contact = segment->active.contacts[0];
    contact_renew(&contact, &model->collider,
                  &(Place){proxy_position(body, event->position),
                           sum_plus(segment->clock, s * segment->motion.path.unit), segment->size});
    event_touch(event, contact.primitive, contact.normal, model->shot->ball.radius, NULL);
}

// A rest names all that the ball touches, and not only what bears it.
static TimedEvent *add_rest(Timeline *timeline, const Segment *segment, real s) {
    TimedEvent *rest = add_event(timeline, segment, EVENT_REST, s);
    if (segment->active.count > 0) {
        Body body = segment->start;
        rest->event.position =
            proxy_final_centre(&body, timeline->model, &segment->active, timeline->touched);
        manifold_surfaces(timeline->touched, false, &rest->event.surfaces);
        touch_active(&rest->event, timeline->model, segment, 0, &body);
    }
    return rest;
}

// Sets the state that is coming, and returns the s at which to tell it; or infinity if there is nothing to
// tell. The row waits until the last bounces would be over. A state that lasts for no measurable way has no
// row, and nor has a ball that moves off after resting on nothing.
static real find_change_of_contact(Timeline *timeline, const Segment *segment) {
    ContactState *told = &timeline->told, *coming = &timeline->coming;
    if (segment->at_rest ? told->resting || segment_duration(segment) == 0
                         : segment->travel <= CORRECTION_TOLERANCES * ROUNDING * segment->size)
        return INFINITY;
    coming->surfaces.count = 0;
    for (int i = 0; i < segment->active.count; i++)
        surface_set_add(&coming->surfaces, segment->active.contacts[i].primitive->surface);
    coming->rolling = active_set_rolls(&segment->active);
    coming->resting = segment->at_rest;
    told->resting &= told->surfaces.count > 0;
    if (surface_set_equal(&coming->surfaces, &told->surfaces) && coming->rolling == told->rolling &&
        coming->resting == told->resting)
        return INFINITY;
    return segment->settling_time / segment->motion.path.unit;
}

static void add_change_of_contact(Timeline *timeline, const Segment *segment, real s) {
    if (segment->at_rest) {
        add_rest(timeline, segment, s);
    } else if (segment->active.count == 0) {
        add_event(timeline, segment, EVENT_LEAVE, s)->event.surfaces = timeline->told.surfaces;
    } else {
        Event *event =
            &add_event(timeline, segment, timeline->coming.rolling ? EVENT_ROLL : EVENT_SLIDE, s)->event;
        event->surfaces = timeline->coming.surfaces;
        touch_active(event, timeline->model, segment, s, &segment->start);
    }
}

static real find_apex(const Timeline *timeline, const Segment *segment) {
    if (!timeline->has_apexes || segment->active.count > 0)
        return INFINITY;
    const Trajectory *path = &segment->motion.path;
    const Vec3 up = vec3_unit(vec3_scale(timeline->model->shot->world.gravity, -1));
    Poly height;
    Partition monotonic;
    trajectory_above_plane(path, path->c[0], up, &height);
    // It looks past the end, since an apex that ties with that belongs to this segment and not to the next.
    poly_partition(&height, 2 * path->end, &monotonic);
    // A ball that spin lifts may fall first, and then rise.
    const int rise = height.c[1] < 0;
    return monotonic.count > rise + 1 && height.c[1] != 0 && !is_no_later(segment, monotonic.end[rise], 0)
               ? monotonic.end[rise]
               : INFINITY;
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

// Lists what happens on the way to `end`. At one time the order is a change of contact, the crossings and an
// apex. False if a sensor stops the ball.
static bool add_events_until(Timeline *timeline, const Segment *segment, real end) {
    const Sensors *sensors = &timeline->sensors;
    real change = rests_for_good(timeline, segment) ? INFINITY : find_change_of_contact(timeline, segment),
         apex = find_apex(timeline, segment);
    for (size_t next = 0;;) {
        const real crossing = next < sensors->crossings.count ? sensors->crossings.items[next].s : INFINITY;
        const real first = smaller(smaller(change, apex), crossing), s = smaller(first, end);
        if (!is_no_later(segment, first, end))
            return true;
        if (first == change) {
            add_change_of_contact(timeline, segment, s);
            change = INFINITY;
        } else if (first == crossing) {
            TimedEvent *timed = add_event(timeline, segment, EVENT_CROSS, s);
            crossing_event(sensors, &sensors->crossings.items[next++], &timed->event);
            timed->is_last = timed->event.kind == EVENT_STOP;
            if (timed->is_last)
                return false;
        } else {
            Twist *twist = &add_event(timeline, segment, EVENT_APEX, s)->event.twist;
            twist->linear = vec3_across(twist->linear, vec3_unit(timeline->model->shot->world.gravity));
            apex = INFINITY;
        }
    }
}

// The run ends by a rest, an exit or the time limit, in that order in a tie. Whatever ends the segment also
// comes before the time limit.
void timeline_follow(Timeline *timeline, const Segment *segment) {
    const Shot *shot = timeline->model->shot;
    const Trajectory *path = &segment->motion.path;
    timeline_drop_events(timeline);
    sensors_follow(&timeline->sensors, path, segment->clock, segment->size);
    const BoundsExit exit =
        bounds_exit(shot->world.bounds, path, proxy_jump(timeline->model) + ROUNDING * segment->size);
    const real limit = larger(time_since(segment->clock, shot->schedule.time), 0) / path->unit;
    real end = is_no_later(segment, path->end, limit) ? INFINITY : limit; // the s at which the run ends
    const bool exits = is_no_later(segment, exit.s, end);
    end = exits ? exit.s : end;
    const bool rests = rests_for_good(timeline, segment) && is_no_later(segment, segment->settling_time, end);
    end = rests ? segment->settling_time : end;
    if (!add_events_until(timeline, segment, smaller(end, path->end)) || isinf(end) ||
        !(rests || exits || timeline->is_alone))
        return;
    TimedEvent *last = rests ? add_rest(timeline, segment, end)
                             : add_event(timeline, segment, exits ? EVENT_EXIT : EVENT_END, end);
    last->is_last = true;
    if (last->event.kind == EVENT_EXIT)
        last->event.position = vec3_with(last->event.position, exit.axis, exit.coordinate);
    else if (last->event.kind == EVENT_END)
        last->time = shot->schedule.time;
}

bool timeline_escapes(const Timeline *timeline, const Segment *segment) {
    if (isinf(segment->motion.path.end))
        return may_end_early(timeline, segment);
    return isinf(timeline->model->shot->schedule.time) && segment->active.count == 0 &&
           !timeline->has_apexes && escapes_on_a_helix(timeline->model, segment);
}

TimedEvent *timeline_take(Timeline *timeline) {
    TimedEvent *next = &timeline->events.items[timeline->taken++];
    if (!next->is_last && next->event.kind != EVENT_CROSS && next->event.kind != EVENT_APEX)
        timeline->told = timeline->coming;
    return next;
}

void timeline_end_with(Timeline *timeline, const Event *event, real time) {
    while (timeline->events.count > 0 && timeline->events.items[timeline->events.count - 1].time > time)
        timeline->events.count--;
    ARRAY_PUSH(timeline->events, ((TimedEvent){.time = time, .is_last = true, .event = *event}));
}

void timeline_open(Timeline *timeline, const Model *model, const Manifold *touched, bool wants_apexes,
                   bool is_alone) {
    const bool has_apexes = wants_apexes && !vec3_is_zero(model->shot->world.gravity);
    *timeline = (Timeline){model, touched, has_apexes, is_alone, .sensors.model = model};
}

void timeline_close(Timeline *timeline) {
    sensors_free(&timeline->sensors);
    free(timeline->events.items);
}

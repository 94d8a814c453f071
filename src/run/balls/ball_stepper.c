#include "run/balls/ball_stepper.h"

#include "dynamics/air.h"
#include "engine/proxy.h"
#include "observe/bounds.h"
#include "run/driver.h"
#include "run/truncation.h"
#include "scene/period.h"

#include <stdlib.h>

// A centre goes so many periods from the origin before it is moved back. A radius is a quarter of a period at
// most, so the ball stays among the STORED_PERIODS. It is no round number, so that scenes have nothing there.
#define ROAMING_PERIODS 0.7371

static void move_event(Event *event, Vec3 shift) {
    event->position = vec3_add(event->position, shift);
    if (event->has_contact)
        event->contact.point = vec3_add(event->contact.point, shift);
}

// The start and the end of the run are the driver's to tell.
static bool keep_row(void *context, const Row *row) {
    BallStepper *stepper = context;
    if (row->event == EVENT_START || row->event == EVENT_END || row->event == EVENT_ESCAPE)
        return true;
    ARRAY_RESERVE(stepper->waiting, stepper->waiting.count + 1);
    TimedEvent *kept = &stepper->waiting.items[stepper->waiting.count++];
    kept->time = row->time;
    event_begin(&kept->event, row->event, row->position, (Twist){row->velocity, row->spin});
    if (row->surfaces)
        kept->event.surfaces = *row->surfaces;
    kept->event.has_contact = row->contact;
    if (row->contact)
        kept->event.contact = *row->contact;
    move_event(&kept->event, stepper->origin);
    return true;
}

static void move_origin(BallStepper *stepper, Vec3 shift) {
    Shot *shot = &stepper->shot;
    stepper->origin = vec3_add(stepper->origin, shift);
    shot->ball.position = vec3_sub(shot->ball.position, shift);
    shot->world.bounds =
        (Aabb){vec3_sub(shot->world.bounds.min, shift), vec3_sub(shot->world.bounds.max, shift)};
}

// The stepper judges a loss of energy against the shot's ball.
static void launch_from(BallStepper *stepper, Vec3 position, Twist twist) {
    stepper->shot.ball.position = position;
    stepper->shot.ball.velocity = twist.linear;
    stepper->shot.ball.spin = twist.angular;
}

void ball_stepper_open(BallStepper *stepper, const StepperStart *start, Scratch *scratch) {
    Shot *shot = &stepper->shot;
    *shot = shot_alone(start->shot, start->ball);
    shot->schedule.bounces = 0;

    driver_open_model(&stepper->model, start->geometry, shot, start->is_perturbed);
    stepper->model.collider.breakage = start->breakage;
    launch_from(stepper, start->position, start->twist);
    stepper->origin = VEC3_ZERO;
    move_origin(stepper, period_shift(start->geometry->period, start->position));

    stepper->has_segment = stepper->is_led = false;
    stepper->is_first_segment = true;
    stepper->truncation = 0, stepper->streak = 0;
    stepper->told.surfaces.count = 0;
    stepper->told.rolling = stepper->told.resting = false;
    stepper->watchdog = (Watchdog){.since = start->time};
    stepper->sink = (Sink){ROWS_EVENTS, start->apex, .write = keep_row, .context = stepper};
    timeline_begin(&stepper->timeline, &stepper->model, &stepper->sink);
    stepper->ball = ball_start(&stepper->model, start->time, scratch);
    stepper->ball.top_speed = start->top_speed;
}

void ball_stepper_close(BallStepper *stepper) {
    timeline_close(&stepper->timeline);
    model_close(&stepper->model);
}

void ball_stepper_free(BallStepper *stepper) {
    free(stepper->waiting.items);
    free(stepper);
}

// True if the path stays on one side of a box, along an axis that does not repeat.
static bool passes_by(const Trajectory *path, Aabb box, Vec3 period) {
    for (int side = 0; side < 6; side++) {
        const int axis = side / 2;
        const real coordinate = vec3_get(side % 2 ? box.max : box.min, axis);
        if (vec3_get(period, axis) > 0 || isinf(coordinate))
            continue;
        Poly outside;
        trajectory_above_plane(path, vec3_scale(vec3_axis(axis), coordinate),
                               vec3_scale(vec3_axis(axis), side % 2 ? 1 : -1), &outside);
        if (outside.c[0] > 0 && isinf(poly_first_dip(&outside, 0, path->end).begin))
            return true;
    }
    return false;
}

// The periods along which there is something to meet again, on this path.
static Vec3 periods_that_matter(const BallStepper *stepper, const Trajectory *path) {
    const Geometry *geometry = stepper->model.collider.geometry;
    const Layer *const layers[] = {&geometry->solids, &geometry->sensors};
    const real reach = 2 * stepper->model.collider.shape.radius;
    Vec3 period = VEC3_ZERO;
    for (int i = 0; i < 2 * LAYER_BVHS; i++) {
        const Bvh *bvh = &layers[i / LAYER_BVHS]->bvhs[i % LAYER_BVHS];
        if (bvh->cells && !passes_by(path, aabb_grown(bvh->box, reach), geometry->period))
            period = vec3_larger(period, i % LAYER_BVHS == BVH_2D ? vec3_with(geometry->period, 2, 0)
                                                                  : geometry->period);
    }
    for (int i = 0; i < 2; i++) {
        const Movers *movers = &layers[i]->movers;
        if (movers->size > 0 && !passes_by(path, aabb_grown(movers->box, reach), geometry->period))
            period =
                vec3_larger(period, movers->is_deep ? geometry->period : vec3_with(geometry->period, 2, 0));
    }
    return period;
}

// Beyond that, the prediction knows nothing of the surfaces; unless by then the path has left them for good.
static real time_among_stored_copies(const BallStepper *stepper, const Trajectory *path) {
    if (!geometry_repeats(stepper->model.collider.geometry))
        return INFINITY;
    const real s = bounds_exit(period_box(periods_that_matter(stepper, path), ROAMING_PERIODS), path, 0).s;
    if (isinf(s))
        return INFINITY;
    Trajectory rest;
    trajectory_copy(&rest, path);
    trajectory_start_at(&rest, s);
    return vec3_is_zero(periods_that_matter(stepper, &rest)) ? INFINITY : s * path->unit;
}

static void return_to_unit_cell(BallStepper *stepper) {
    const Vec3 period = stepper->model.collider.geometry->period, position = stepper->ball.body.position;
    if (aabb_contains(period_box(period, (ROAMING_PERIODS + REAL(0.5)) / 2), position))
        return;
    const Vec3 shift = period_shift(period, position);
    move_origin(stepper, shift);
    ball_translate(&stepper->ball, vec3_scale(shift, -1));
}

static real time_after(Sum clock, real duration) {
    return clock.value + (clock.dropped + duration);
}

static bool look_along_segment(BallStepper *stepper, Scratch *scratch, Problem *problem) {
    const Segment *segment = &stepper->resolution.prediction.segment;
    Event rest;
    if (segment->at_rest)
        resolve_rest(&stepper->model, segment, scratch, &rest);
    stepper->told.resting &= segment->at_rest || stepper->told.surfaces.count > 0;
    timeline_resume(&stepper->timeline, &stepper->told);
    if (!watchdog_check_endless(&stepper->model, segment, problem))
        return false;
    timeline_segment(&stepper->timeline, segment, &rest);
    stepper->has_segment = true;
    stepper->truncation += truncation_error(&stepper->model, &stepper->ball, segment);
    stepper->end =
        time_after(stepper->ball.clock, smaller(segment_duration(segment),
                                                time_among_stored_copies(stepper, &segment->motion.path)));
    return true;
}

bool ball_stepper_plan(BallStepper *stepper, Scratch *scratch, uint64_t bounces, const Event **event,
                       Problem *problem) {
    const Model *model = &stepper->model;
    Resolution *resolution = &stepper->resolution;
    stepper->waiting.count = stepper->taken = 0;
    return_to_unit_cell(stepper);
    watchdog_note(&stepper->watchdog, bounces, stepper->ball.clock.value);
    if (!watchdog_check(&stepper->watchdog, &stepper->ball, stepper->ball.clock.value,
                        stepper->shot.schedule.time, problem) ||
        !resolve(model, &stepper->ball, scratch, resolution, problem))
        return false;
    stepper->truncation += resolution->speed_error;
    *event = resolution->has_event ? &resolution->event : NULL;
    if (resolution->has_event)
        move_event(&resolution->event, stepper->origin);
    if (resolution->has_event && event_ends_the_run(resolution->event.kind))
        return true;
    return resolution_predict(resolution, model, &stepper->ball, scratch, problem) &&
           look_along_segment(stepper, scratch, problem);
}

void ball_stepper_advance(BallStepper *stepper, real time) {
    if (!stepper->has_segment)
        return;
    const Prediction *prediction = &stepper->resolution.prediction;
    const real duration = segment_duration(&prediction->segment);
    const real elapsed = larger((time - stepper->ball.clock.value) - stepper->ball.clock.dropped, 0);
    const bool whole = elapsed >= duration || same_time(time, time_after(stepper->ball.clock, duration));
    if (!whole) {
        Trajectory path;
        trajectory_copy(&path, &prediction->segment.motion.path);
        path.end = elapsed / path.unit;
        sensors_follow_instead(&stepper->timeline.sensors, &path, stepper->ball.clock,
                               prediction->segment.size);
    }
    if (!stepper->is_led)
        advance(&stepper->model, &stepper->ball, prediction, whole ? INFINITY : elapsed);
    stepper->waiting.count = stepper->taken = 0;
    stepper->has_segment = stepper->is_first_segment = false;
}

void ball_stepper_copy(BallStepper *stepper, const BallStepper *other, real time) {
    stepper->shot = other->shot;
    stepper->origin = other->origin;
    stepper->told = other->told;
    stepper->is_first_segment = other->is_first_segment;
    stepper->ball = other->ball;
    advance(&stepper->model, &stepper->ball, &other->resolution.prediction,
            larger((time - other->ball.clock.value) - other->ball.clock.dropped, 0));
}

void ball_stepper_strike(BallStepper *stepper, Twist twist) {
    ball_strike(&stepper->ball, twist);
    launch_from(stepper, proxy_centre(&stepper->ball.body), twist);
    stepper->is_first_segment = true;
    stepper->watchdog = (Watchdog){.since = stepper->ball.clock.value};
}

bool ball_stepper_has_lost_support(const BallStepper *stepper) {
    const ActiveSet *active = &stepper->resolution.prediction.segment.active;
    bool loses = false;
    for (int i = 0; stepper->has_segment && i < active->count; i++)
        loses |= collider_is_gone(&stepper->model.collider, active->contacts[i].primitive);
    return loses;
}

// A segment with no travel has no row for a change of contact.
void ball_stepper_lead(BallStepper *stepper, const Trajectory *path, const Trajectory *spin, Vec3 start,
                       real time) {
    const Geometry *geometry = stepper->model.collider.geometry;
    stepper->is_led = true;
    stepper->end = time + path->end * path->unit;
    stepper->waiting.count = stepper->taken = 0;
    stepper->has_segment =
        !layer_is_empty(&geometry->sensors) || !aabb_is_everywhere(stepper->shot.world.bounds);
    if (!stepper->has_segment)
        return;
    move_origin(stepper, period_shift(geometry->period, vec3_sub(start, stepper->origin)));
    Segment *segment = &stepper->resolution.prediction.segment;
    *segment = (Segment){{REGIME_CONTACT_FITTED, *path, .spin = *spin},
                         .clock = {time, 0},
                         .size = collider_size(&stepper->model.collider)};
    segment->motion.path.c[0] = vec3_sub(start, stepper->origin);
    stepper->ball.clock = segment->clock;
    timeline_resume(&stepper->timeline, &stepper->told);
    timeline_segment(&stepper->timeline, segment, NULL);
}

void ball_stepper_end_with(BallStepper *stepper, TimedEvent last) {
    while (stepper->waiting.count > 0 && stepper->waiting.items[stepper->waiting.count - 1].time > last.time)
        stepper->waiting.count--;
    ARRAY_PUSH(stepper->waiting, last);
}

void ball_stepper_tell(BallStepper *stepper, const Event *event) {
    if (event->kind == EVENT_SLIDE || event->kind == EVENT_ROLL)
        stepper->told = (ContactState){event->surfaces, .rolling = event->kind == EVENT_ROLL};
    else if (event->kind == EVENT_REST && stepper->model.collider.geometry->moves)
        stepper->told = (ContactState){event->surfaces, .resting = true};
    else if (event->kind == EVENT_LEAVE || event->kind == EVENT_REST)
        stepper->told = (ContactState){.rolling = false};
}

bool ball_stepper_has_no_history(const BallStepper *stepper) {
    const Resolution *resolution = &stepper->resolution;
    const Sensors *sensors = &stepper->timeline.sensors;
    return stepper->is_first_segment && !resolution->has_event && resolution->separation.clear &&
           !resolution->separation.from && stepper->told.surfaces.count == 0 && !stepper->told.resting &&
           air_is_absent(&stepper->shot.world.air) && !sensors_began_astride(sensors);
}

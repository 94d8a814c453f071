#include "run/single_ball.h"

#include "engine/fast_path.h"
#include "run/pace.h"
#include "run/watchdog.h"

typedef struct {
    const Model *model;
    Timeline *timeline;
    Scratch scratch;
    FastPath fast_path;
    BallState ball;
    Watchdog watchdog;
    Pace pace;
} Driver;

// All but the last of the bounces that are asked for; with no limit, this wraps round to a count that is
// never reached.
static void skip_fast_bounces(Driver *driver, Bounce *last) {
    Report *report = &driver->timeline->report;
    const uint64_t most = driver->model->shot->schedule.bounces - report->bounces - 1;
    const uint64_t count = fast_path_skip(&driver->fast_path, last, &driver->ball.clock, most);
    if (count > 0)
        report_skipped(report, count, driver->ball.clock.value, last->position, last->twist);
}

static bool follow_fast_bounce(Driver *driver, const Bounce *from, const Bounce *bounce, Problem *problem) {
    const Flight flight = {from->position, from->twist, bounce->time, bounce->memory.size};
    if (!timeline_flight(driver->timeline, &flight, driver->ball.clock, problem))
        return false;
    sum_add(&driver->ball.clock, bounce->time);
    const Vec3 incoming = vec3_madd(from->twist.linear, driver->model->shot->world.gravity, bounce->time);
    Event event;
    event_begin(&event, EVENT_BOUNCE, bounce->position, bounce->twist);
    event_touch(&event, bounce->primitive, bounce->normal, driver->model->shot->ball.radius, &incoming);
    timeline_event(driver->timeline, &event, driver->ball.clock);
    return true;
}

// Takes the ball through as many bounces as the fast path can. The path is the same whichever rows are
// wanted.
static bool follow_fast_path(Driver *driver, Separation separation, Problem *problem) {
    Timeline *timeline = driver->timeline;
    Bounce last, next;
    if (timeline_is_over(timeline) || !timeline_is_in_flight(timeline) ||
        !fast_path_enter(&driver->fast_path, &driver->ball, separation, &last))
        return true;
    const uint64_t before = timeline->report.bounces;
    if (timeline_may_skip(timeline))
        skip_fast_bounces(driver, &last);
    for (; !timeline_is_over(timeline) &&
           fast_path_next(&driver->fast_path, &last, driver->ball.clock.value, &next);
         last = next)
        if (!follow_fast_bounce(driver, &last, &next, problem))
            return false;
    if (timeline->report.bounces > before)
        fast_path_leave(&driver->fast_path, &last, &driver->ball);
    return true;
}

static bool follow_segment(Driver *driver, const Prediction *prediction, Problem *problem) {
    const Segment *segment = &prediction->segment;
    Event rest;
    if (segment->at_rest)
        resolve_rest(driver->model, segment, &driver->scratch, &rest);
    watchdog_note(&driver->watchdog, driver->timeline->report.bounces, driver->ball.clock.value);
    if (!watchdog_check_endless(driver->model, segment, problem) ||
        !timeline_segment(driver->timeline, segment, &rest, problem))
        return false;
    if (timeline_is_over(driver->timeline))
        return true;
    if (isinf(segment->motion.path.end))
        return watchdog_fail_idle(problem);
    advance(driver->model, &driver->ball, prediction, INFINITY);
    if (pace_matters(driver->model->collider.geometry)) {
        pace_note(&driver->pace, driver->model->collider.geometry, prediction);
        if (!pace_check(&driver->pace, &driver->model->shot->schedule, driver->ball.clock.value,
                        driver->timeline->report.bounces, problem))
            return false;
    }
    return watchdog_check(&driver->watchdog, &driver->ball, driver->ball.clock.value,
                          driver->model->shot->schedule.time, problem);
}

static bool step(Driver *driver, Problem *problem) {
    Resolution resolution;
    if (!resolve(driver->model, &driver->ball, &driver->scratch, &resolution, problem))
        return false;
    if (resolution.has_event) {
        timeline_event(driver->timeline, &resolution.event, driver->ball.clock);
        if (resolution.endless_hop > 0)
            sink_hint_at_settle(driver->timeline->report.sink, driver->model->shot, resolution.endless_hop);
    }
    if (!follow_fast_path(driver, resolution.separation, problem))
        return false;
    if (timeline_is_over(driver->timeline))
        return true;
    return resolution_predict(&resolution, driver->model, &driver->ball, &driver->scratch, problem) &&
           follow_segment(driver, &resolution.prediction, problem);
}

bool single_ball_run(const Model *model, Timeline *timeline, Problem *problem) {
    Driver driver = {model, .timeline = timeline};
    driver.ball = ball_start(model, 0, &driver.scratch);
    bool ok = fast_path_open(&driver.fast_path, model, &driver.ball) || OUT_OF_MEMORY(problem);
    while (ok && !timeline_is_over(timeline)) {
        ok = step(&driver, problem);
        if (timeline->report.sink->effort)
            *timeline->report.sink->effort = driver.scratch.effort;
    }
    fast_path_close(&driver.fast_path);
    scratch_free(&driver.scratch);
    return ok || LOCATE(problem, "at t = %.12g", (double)driver.ball.clock.value);
}

#include "run/single_ball.h"

#include "base/cpu.h"
#include "engine/fast_path.h"
#include "engine/proxy.h"
#include "math/parabola.h"
#include "observe/timeline.h"
#include "run/pace.h"
#include "run/truncation.h"
#include "run/watchdog.h"

#include <stdlib.h>

// A skip works out one bounce more than it takes, so it is not begun with a pause this few flights away.
enum { SKIP_FLIGHTS = 8 };

typedef enum {
    AT_INSTANT, // `ball` is yet to be resolved
    AT_BOUNCE,  // of the fast path: `last`
    ON_FLIGHT,  // of the fast path, from `last` to `next`
    ON_SEGMENT, // that `resolution` predicts for `ball`
} Stage;

typedef struct {
    Driver driver;
    Model model;
    Timeline timeline;
    Scratch scratch;
    FastPath fast_path;
    Watchdog watchdog;
    Pace pace;
    Stage stage;
    BallState ball; // on the fast path, only its clock is kept up
    Resolution resolution;
    Bounce last, next;
    uint64_t entered_at; // the count of steps on entering the fast path
    real truncation;     // see ErrorTally
    bool may_skip;
} SingleBall;

// All but the last of the bounces that are asked for; with no limit, that wraps round to a count that is
// never reached.
static void skip_fast_bounces(SingleBall *run, const Pause *pause) {
    Driver *driver = &run->driver;
    Report *report = &run->timeline.report;
    if (driver->steps >= pause->steps ||
        pause->time - driver->to < (real)SKIP_FLIGHTS * (driver->to - driver->from))
        return;
    const uint64_t wanted = run->model.shot->schedule.bounces - report->bounces - 1,
                   allowed = pause->steps - driver->steps;
    const uint64_t count = fast_path_skip(&run->fast_path, &run->last, &run->ball.clock,
                                          wanted < allowed ? wanted : allowed, pause->time);
    driver->steps += count;
    if (count > 0)
        report_skipped(report, count, run->ball.clock.value, run->last.position, run->last.twist);
}

static void begin_stretch(SingleBall *run, Stage stage, real duration, bool is_stepwise) {
    run->stage = stage;
    run->driver.from = run->ball.clock.value;
    run->driver.to = run->driver.from + duration;
    run->driver.is_stepwise = is_stepwise;
    run->driver.is_on_fast_path = stage == ON_FLIGHT;
}

// The ball at the start of the stretch, as `resolve` would have left it.
static void catch_up(const SingleBall *run, BallState *ball) {
    if ((run->stage == AT_BOUNCE || run->stage == ON_FLIGHT) && run->driver.steps > run->entered_at)
        fast_path_leave(&run->fast_path, &run->last, ball);
}

static bool plan_segment(SingleBall *run, Problem *problem) {
    const Segment *segment = &run->resolution.prediction.segment;
    if (!resolution_predict(&run->resolution, &run->model, &run->ball, &run->scratch, problem))
        return false;
    if (run->driver.setup.is_twin)
        run->truncation += truncation_error(&run->model, &run->ball, segment);
    begin_stretch(run, ON_SEGMENT, segment_duration(segment), segment->motion.slop >= COUPLED_SLOP);
    return true;
}

// The path is the same whichever rows are wanted.
IN_LINE static inline bool plan_flight(SingleBall *run, const Pause *pause, Problem *problem) {
    if (run->may_skip)
        skip_fast_bounces(run, pause);
    if (fast_path_next(&run->fast_path, &run->last, run->ball.clock.value, &run->next)) {
        begin_stretch(run, ON_FLIGHT, run->next.time, false);
        return true;
    }
    catch_up(run, &run->ball);
    return plan_segment(run, problem);
}

static void follow_flight(SingleBall *run) {
    const Bounce *from = &run->last, *bounce = &run->next;
    const Shot *shot = run->model.shot;
    const Flight flight = {from->position, from->twist, bounce->time, bounce->memory.size};
    timeline_flight(&run->timeline, &flight, run->ball.clock);
    sum_add(&run->ball.clock, bounce->time);
    const Vec3 incoming = vec3_madd(from->twist.linear, shot->world.gravity, bounce->time);
    Event event;
    event_begin(&event, EVENT_BOUNCE, bounce->position, bounce->twist);
    event_touch(&event, bounce->primitive, bounce->normal, shot->ball.radius, &incoming);
    timeline_event(&run->timeline, &event, run->ball.clock);
    run->last = *bounce;
    run->stage = AT_BOUNCE;
    run->driver.steps++;
}

static void tell_effort(const SingleBall *run) {
    if (run->driver.setup.sink->effort)
        *run->driver.setup.sink->effort = run->scratch.effort;
}

static bool check_headway(SingleBall *run, Problem *problem) {
    const Geometry *geometry = run->model.collider.geometry;
    const Schedule *schedule = &run->model.shot->schedule;
    if (pace_matters(geometry) && !run->driver.setup.is_twin) {
        pace_note(&run->pace, geometry, &run->resolution.prediction);
        if (!pace_check(&run->pace, schedule, run->ball.clock.value, run->timeline.report.bounces, problem)) {
            if (!crush_end_rattle(&run->ball.crush))
                return false;
            pace_restart(&run->pace, run->driver.setup.sink, run->ball.clock.value);
        }
    }
    return watchdog_check(&run->watchdog, &run->ball, run->ball.clock.value, schedule->time, problem);
}

static bool follow_segment(SingleBall *run, Problem *problem) {
    const Prediction *prediction = &run->resolution.prediction;
    const Segment *segment = &prediction->segment;
    Event rest;
    if (segment->at_rest)
        resolve_rest(&run->model, segment, &run->scratch, &rest);
    watchdog_note(&run->watchdog, run->timeline.report.bounces, run->ball.clock.value);
    if (!watchdog_check_endless(&run->model, segment, problem))
        return false;
    timeline_segment(&run->timeline, segment, &rest);
    if (timeline_is_over(&run->timeline))
        return true;
    if (isinf(segment->motion.path.end))
        return watchdog_fail_idle(problem);
    advance(&run->model, &run->ball, prediction, INFINITY);
    run->stage = AT_INSTANT;
    run->driver.steps++;
    tell_effort(run);
    return check_headway(run, problem);
}

static bool resolve_instant(SingleBall *run, Problem *problem) {
    Timeline *timeline = &run->timeline;
    const Resolution *resolution = &run->resolution;
    if (!resolve(&run->model, &run->ball, &run->scratch, &run->resolution, problem))
        return false;
    run->truncation += resolution->speed_error;
    if (resolution->has_event) {
        timeline_event(timeline, &resolution->event, run->ball.clock);
        if (resolution->endless_hop > 0)
            sink_hint_at_settle(timeline->report.sink, run->model.shot, resolution->endless_hop);
    }
    if (timeline_is_over(timeline))
        return true;
    if (!timeline_is_in_flight(timeline) ||
        !fast_path_enter(&run->fast_path, &run->ball, resolution->separation, &run->last))
        return plan_segment(run, problem);
    run->stage = AT_BOUNCE;
    run->entered_at = run->driver.steps;
    return true;
}

// The hot loop of a run whose bounces have rows.
static bool follow_flights(SingleBall *run, const Pause *pause, Problem *problem) {
    bool ok;
    do {
        follow_flight(run);
        ok = timeline_is_over(&run->timeline) || plan_flight(run, pause, problem);
    } while (ok && run->stage == ON_FLIGHT && !driver_must_pause(&run->driver, pause));
    return ok;
}

static bool step(SingleBall *run, const Pause *pause, Problem *problem) {
    switch (run->stage) {
    case AT_INSTANT:
        return resolve_instant(run, problem);
    case AT_BOUNCE:
        return plan_flight(run, pause, problem);
    case ON_FLIGHT:
        return follow_flights(run, pause, problem);
    case ON_SEGMENT:
        break;
    }
    return follow_segment(run, problem);
}

static bool run_until(Driver *driver, Pause pause, Problem *problem) {
    SingleBall *run = (SingleBall *)driver;
    bool ok = true;
    while (ok && !timeline_is_over(&run->timeline) &&
           !(run->stage >= ON_FLIGHT && driver_must_pause(driver, &pause)))
        ok = step(run, &pause, problem);
    driver->is_over = timeline_is_over(&run->timeline);
    tell_effort(run);
    return ok || LOCATE(problem, "at t = %.12g", (double)run->ball.clock.value);
}

static real time_since(Sum clock, real time) {
    return (time - clock.value) - clock.dropped;
}

// Beyond a segment, the ball is taken to go straight on.
static BallView view(const Driver *driver, uint32_t ball, real time) {
    const SingleBall *run = (const SingleBall *)driver;
    const Motion *motion = &run->resolution.prediction.segment.motion;
    real elapsed = time_since(run->ball.clock, time);
    Kinematics state = {proxy_centre(&run->ball.body), run->ball.body.twist};
    Vec3 gravity = VEC3_ZERO;
    (void)ball;
    if (run->stage == ON_SEGMENT) {
        const real s = smaller(larger(elapsed / motion->path.unit, 0), motion->path.end);
        state = (Kinematics){trajectory_position(&motion->path, s), motion_twist(motion, s)};
        elapsed -= s * motion->path.unit;
    } else if (run->stage != AT_INSTANT) {
        state = (Kinematics){run->last.position, run->last.twist};
        gravity = run->model.shot->world.gravity;
    }
    state.position = parabola_position(state.position, state.twist.linear, gravity, elapsed);
    state.twist.linear = vec3_madd(state.twist.linear, gravity, elapsed);
    return (BallView){state, driver->from, driver->to, false};
}

static ErrorTally tally(const Driver *driver, uint32_t ball) {
    const SingleBall *run = (const SingleBall *)driver;
    (void)ball;
    return (ErrorTally){driver->steps + 1, run->truncation, run->ball.neglected};
}

static bool displace(Driver *twin, const Kinematics *offsets, Problem *problem) {
    SingleBall *run = (SingleBall *)twin;
    (void)problem;
    catch_up(run, &run->ball);
    run->stage = AT_INSTANT;
    ball_displace(&run->ball, &run->model, &run->scratch, offsets);
    return true;
}

static bool copy(Driver *twin, const Driver *driver, real time, const Kinematics *offsets, Problem *problem) {
    SingleBall *run = (SingleBall *)twin;
    const SingleBall *other = (const SingleBall *)driver;
    BallState *ball = &run->ball;
    *ball = other->ball;
    if (other->stage == ON_SEGMENT) {
        advance(&run->model, ball, &other->resolution.prediction, larger(time_since(ball->clock, time), 0));
    } else {
        const Kinematics state = view(driver, 0, time).state;
        catch_up(other, ball);
        ball->chatter.time += time_since(ball->clock, time);
        ball->clock = (Sum){time, 0};
        proxy_move(&ball->body, proxy_position(&ball->body, state.position), state.twist);
    }
    run->stage = AT_INSTANT;
    run->watchdog = (Watchdog){run->timeline.report.bounces, 0, time};
    timeline_resume(&run->timeline, &other->timeline.reported);
    breakage_copy(&run->model.collider.breakage, &other->model.collider.breakage,
                  twin->setup.geometry->surface_count);
    return displace(twin, offsets, problem);
}

static void close_run(Driver *driver) {
    SingleBall *run = (SingleBall *)driver;
    fast_path_close(&run->fast_path);
    scratch_free(&run->scratch);
    timeline_close(&run->timeline);
    free(run->model.collider.breakage.bounces);
    model_close(&run->model);
    free(run);
}

// Most of it is large, and is written before it is read.
static Driver *open_run(const DriverSetup *setup, Problem *problem) {
    const Geometry *geometry = setup->geometry;
    SingleBall *run = memory_resize(NULL, 1, sizeof *run);
    (void)problem;
    driver_open_model(&run->model, geometry, setup->shot, setup->is_perturbed);
    if (geometry->has_breaks)
        breakage_open(&run->model.collider.breakage, geometry->surfaces, geometry->surface_count);
    run->driver = (Driver){&single_ball_driver, .setup = *setup, .effort = &run->scratch.effort};
    run->scratch = (Scratch){0};
    run->watchdog = (Watchdog){0};
    run->pace = (Pace){0};
    run->truncation = 0;
    run->stage = AT_INSTANT;
    timeline_begin(&run->timeline, &run->model, setup->sink);
    run->may_skip = timeline_may_skip(&run->timeline);
    run->ball = ball_start(&run->model, 0, &run->scratch);
    fast_path_open(&run->fast_path, &run->model, &run->ball);
    return &run->driver;
}

const DriverKind single_ball_driver = {open_run, close_run, run_until, view, tally, displace, copy};

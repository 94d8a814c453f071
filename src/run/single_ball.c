// The driver for one ball: a plain loop that takes its stepper from one path to the next, and hands the paths
// and their events to the row writer.
#include "run/stepper.h"

// A skip works out one bounce more than it takes, so it is not begun with a pause this few flights away.
enum { SKIP_FLIGHTS = 8 };

typedef struct {
    Driver driver;
    Stepper stepper;
    Report report;
    real skips_until; // only the time, the count and the state of the bounces before this time matter
} SingleBall;

// The last of the bounces that are asked for is not skipped, since it has the row.
static void skip_bounces(SingleBall *run, const Pause *pause) {
    Driver *driver = &run->driver;
    const real until = smaller(pause->time, run->skips_until);
    if (driver->steps >= pause->steps ||
        until - driver->to < (real)SKIP_FLIGHTS * (driver->to - driver->from))
        return;
    const uint64_t limit = driver->setup.shot->schedule.bounces, allowed = pause->steps - driver->steps,
                   wanted = limit > 0 ? limit - run->report.bounces - 1 : allowed;
    Kinematics after;
    const uint64_t count = stepper_skip(&run->stepper, wanted < allowed ? wanted : allowed, until, &after);
    driver->steps += count;
    if (count > 0)
        report_skipped(&run->report, count, run->stepper.ball.clock.value, after);
}

// Finds the next path, which is the same whichever rows are wanted.
static inline bool predict_path(SingleBall *run, const Pause *pause, Problem *problem) {
    Stepper *stepper = &run->stepper;
    const Segment *segment = stepper_segment(stepper);
    if (run->skips_until > 0 && stepper->stage == ON_FLIGHT)
        skip_bounces(run, pause);
    const bool flies = stepper_predict_flight(stepper);
    if (!flies && !stepper_predict_segment(stepper, problem))
        return false;
    run->driver.from = stepper->ball.clock.value;
    run->driver.to = run->driver.from + (flies ? stepper->next.time : segment_duration(segment));
    run->driver.is_approximate = !flies && segment->motion.slop >= COUPLED_SLOP;
    run->driver.is_on_fast_path = flies;
    return true;
}

static inline void write_timeline(SingleBall *run) {
    while (!run->report.finished && timeline_next(&run->stepper.timeline))
        report_event(&run->report, timeline_take(&run->stepper.timeline));
}

static void follow_flight(SingleBall *run) {
    Event bounce;
    stepper_observe_flight(&run->stepper, &run->report.now);
    write_timeline(run);
    report_end_path(&run->report);
    stepper_land(&run->stepper, &bounce);
    report_event_at(&run->report, &bounce, run->stepper.ball.clock);
    run->driver.steps++;
}

static bool follow_segment(SingleBall *run, Problem *problem) {
    Stepper *stepper = &run->stepper;
    const Motion *motion = &stepper_segment(stepper)->motion;
    SampledPath *now = &run->report.now;
    if (!stepper_observe_segment(stepper, run->report.bounces, problem))
        return false;
    trajectory_copy(&now->path, &motion->path);
    trajectory_copy(&now->spin, &motion->spin);
    now->path.c[0] = vec3_add(now->path.c[0], stepper->origin);
    now->clock = stepper->ball.clock;
    write_timeline(run);
    if (!run->report.finished && timeline_escapes(&stepper->timeline, stepper_segment(stepper)))
        report_escape(&run->report);
    if (!run->report.finished)
        report_end_path(&run->report);
    if (run->report.finished)
        return true;
    if (isinf(motion->path.end))
        return watchdog_fail_idle(problem);
    stepper_advance(stepper, INFINITY);
    run->driver.steps++;
    driver_tell_effort(&run->driver);
    return run->driver.pace.work == 0 ||
           pace_check(&run->driver, stepper->ball.clock.value, run->report.bounces, problem);
}

static bool step(SingleBall *run, const Pause *pause, Problem *problem) {
    Stepper *stepper = &run->stepper;
    if (stepper->stage == ON_SEGMENT)
        return follow_segment(run, problem);
    if (stepper->stage == ON_FLIGHT)
        follow_flight(run);
    else if (!stepper_resolve(stepper, problem))
        return false;
    else if (stepper->resolution.has_event)
        report_event_at(&run->report, &stepper->resolution.event, stepper->ball.clock);
    return run->report.finished || predict_path(run, pause, problem);
}

static bool run_until(Driver *driver, Pause pause, Problem *problem) {
    SingleBall *run = (SingleBall *)driver;
    bool ok = true;
    while (ok && !run->report.finished &&
           (run->stepper.stage == AT_INSTANT || !driver_must_pause(driver, &pause)))
        ok = step(run, &pause, problem);
    driver->is_over = run->report.finished;
    driver_tell_effort(driver);
    return ok || LOCATE(problem, "at t = %.12g", (double)run->stepper.ball.clock.value);
}

static BallView view(const Driver *driver, uint32_t ball, real time) {
    (void)ball;
    const Stepper *stepper = &((const SingleBall *)driver)->stepper;
    return (BallView){stepper_state(stepper, time), driver->from, driver->to,
                      .tally = {driver->steps + 1, stepper->truncation, stepper->ball.neglected}};
}

static bool end_rattles(Driver *driver) {
    return crush_end_rattle(&((SingleBall *)driver)->stepper.ball.crush);
}

static bool displace(Driver *perturbed, const Kinematics *offsets, Problem *problem) {
    (void)problem;
    stepper_displace(&((SingleBall *)perturbed)->stepper, offsets);
    return true;
}

static bool copy(Driver *perturbed, const Driver *other, real time, const Kinematics *offsets,
                 Problem *problem) {
    SingleBall *run = (SingleBall *)perturbed;
    stepper_copy(&run->stepper, &((const SingleBall *)other)->stepper, time);
    run->report.finished = false;
    return displace(perturbed, offsets, problem);
}

static void close_run(Driver *driver) {
    SingleBall *run = (SingleBall *)driver;
    report_close(&run->report);
    stepper_close(&run->stepper);
}

static bool open_run(Driver *driver, Problem *problem) {
    SingleBall *run = (SingleBall *)driver;
    const Geometry *geometry = driver->setup.geometry;
    const Ball *ball = &driver->setup.shot->ball;
    const Sink *sink = driver->setup.sink;
    (void)problem;
    const bool may_skip = !sink->distance && !sink->trace && layer_is_empty(&geometry->sensors);
    run->skips_until = !may_skip ? 0 : sink->rows == ROWS_LAST ? INFINITY : first_time(sink->from);
    report_open(&run->report, geometry, driver->setup.shot, sink, driver->breakage, NULL);
    stepper_open(&run->stepper, driver, 0, 0, (Kinematics){ball->position, {ball->velocity, ball->spin}});
    return true;
}

const DriverKind single_ball_driver = {sizeof(SingleBall), open_run, close_run, run_until, view,
                                       end_rattles,        displace, copy};

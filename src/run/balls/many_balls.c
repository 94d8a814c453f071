// The driver for several balls: a loop that takes the soonest event from the calendar, and has a pair impact,
// an island or the ball's own stepper deal with it.
#include "run/balls/islands.h"
#include "run/balls/pair_search.h"

// The watchdog's unit of work is a change of cell. It asks if there is an end in sight after so many without
// a bounce or a rest: a second's work, and more for each ball.
enum { QUIET_WORK = 1 << 22, QUIET_WORK_PER_BALL = 1 << 15, IMPACT_WORK = 8, ISLAND_WORK = 64 };

// At one instant. A twin that takes more is caught in a loop, which must not hold up its run.
enum { TWIN_EVENTS_PER_BALL = 256 };

typedef struct {
    Driver driver;
    Driver *scout; // or NULL
    Sink scout_sink;
    Calendar calendar;
    PairImpact impact;
    Islands islands;
    // Due at this instant, and out of the calendar until all else that is due has been done.
    ARRAY(uint32_t) hitting, reporting;
    Watchdog watchdog;
    uint64_t next_look; // the count of the watchdog at which to ask if the balls have parted
    bool have_parted;
} ManyBalls;

// Starts to load what an event of this ball will read.
static inline void prefetch(const Calendar *calendar, uint32_t ball) {
    cpu_prefetch(&calendar->system.particles[ball]);
    cpu_prefetch(&calendar->system.records[ball]);
    cpu_prefetch(&calendar->system.records[ball].spin);
    cpu_prefetch(&calendar->report.balls[ball]);
}

// A hit, and an event that only makes a row, wait for the end of the instant. A change of cell and a stale
// hit change no path, and so are done at once.
static bool take_event(ManyBalls *run, uint32_t ball, Problem *problem) {
    Calendar *calendar = &run->calendar;
    System *system = &calendar->system;
    const BallRecord *record = &system->records[ball];
    run->driver.steps++;
    prefetch(calendar, record->hit.partner);
    // The winner of the tree's other half is the next winner as often as not.
    prefetch(calendar, calendar->nodes[2 + (calendar->nodes[2].ball == ball)].ball);
    if (system_has_come(system, record->due)) {
        if (!calendar_only_reports(calendar, ball)) {
            if (!islands_follow(&run->islands, ball, problem))
                return false;
            calendar_predict(calendar);
            return true;
        }
    } else if (record->cell_exit < record->hit.time) {
        pair_search_change_cell(system, ball);
        calendar_schedule(calendar, ball);
        return true;
    }
    const bool hits = system_has_come(system, record->hit.time);
    if (hits && system_is_stale(system, &record->hit)) {
        pair_search_predict(system, ball);
        calendar_schedule(calendar, ball);
        return true;
    }
    calendar_set(calendar, ball, INFINITY);
    if (hits && (islands_have(system, ball) || islands_have(system, record->hit.partner))) {
        islands_enlist(&run->islands, record->hit.partner);
        islands_enlist(&run->islands, ball);
    } else if (hits)
        ARRAY_PUSH(run->hitting, ball);
    else
        ARRAY_PUSH(run->reporting, ball);
    return true;
}

static bool play_impact(ManyBalls *run, Problem *problem) {
    Calendar *calendar = &run->calendar;
    run->watchdog.segments += IMPACT_WORK;
    calendar->pace.has_hits = true;
    report_advance(&calendar->report, calendar->system.now);
    if (!pair_impact_play(&run->impact, calendar, run->hitting.items, run->hitting.count, problem))
        return false;
    ARRAY_EACH(const SlowHit, hit, run->impact.pressing)
        islands_press(&run->islands, hit->ball, hit->slow);
    return true;
}

// Does what has waited: first the islands, then the hits, then the rows that neither has undone. A ball whose
// hit these have not changed must search for it anew.
static bool finish_instant(ManyBalls *run, Problem *problem) {
    Calendar *calendar = &run->calendar;
    Islands *islands = &run->islands;
    const bool reports = run->hitting.count + islands->waiting.count == 0;
    if (islands->waiting.count == 0 && !reports && !play_impact(run, problem))
        return false;
    if (islands->waiting.count > 0) {
        if (!islands_step(islands, problem))
            return false;
        run->watchdog.segments += ISLAND_WORK;
    }
    for (size_t i = 0; i < run->hitting.count; i++)
        calendar_note_change(calendar, run->hitting.items[i]);
    for (size_t i = 0; i < run->reporting.count; i++) {
        const uint32_t ball = run->reporting.items[i];
        calendar_schedule(calendar, ball);
        if (reports && calendar_only_reports(calendar, ball) && !islands_follow(islands, ball, problem))
            return false;
    }
    run->hitting.count = run->reporting.count = 0;
    if (islands->waiting.count > 0 && !islands_step(islands, problem))
        return false;
    calendar_predict(calendar);
    return true;
}

// All that is due now, with one impact. The rows of islands need the cell list as it is at their time.
static bool step(ManyBalls *run, Problem *problem) {
    Calendar *calendar = &run->calendar;
    System *system = &calendar->system;
    CalendarEntry next = calendar_next(calendar);
    const uint64_t most = run->driver.setup.is_twin
                              ? run->driver.steps + TWIN_EVENTS_PER_BALL * (uint64_t)system->count
                              : UINT64_MAX;
    if (system->has_islands)
        report_advance(&calendar->report, next.time);
    system->now = larger(system->now, next.time);
    do {
        if (run->driver.steps > most)
            return FAIL(problem, "the twin makes no headway");
        if (!take_event(run, next.ball, problem))
            return false;
        next = calendar_next(calendar);
    } while (system_has_come(system, next.time));
    if (run->hitting.count + run->reporting.count + run->islands.waiting.count > 0 &&
        !finish_instant(run, problem))
        return false;
    calendar_end_instant(calendar);
    return true;
}

static bool is_over(const ManyBalls *run) {
    const Report *report = &run->calendar.report;
    const real next = calendar_next(&run->calendar).time;
    const real limit = report_has_all_bounces(report) ? report->instant : report->shot->schedule.time;
    return report->finished || run->have_parted || isinf(next) || (next > limit && !same_time(next, limit));
}

static bool has_balls_left(const System *system) {
    for (uint32_t ball = 0; ball < system->count; ball++)
        if (system->records[ball].path != PATH_NONE)
            return true;
    return false;
}

static bool finish(Calendar *calendar, Problem *problem) {
    Report *report = &calendar->report;
    if (report_has_all_bounces(report))
        report_finish(report, EVENT_END, report->instant);
    else if (isfinite(report->shot->schedule.time))
        report_finish(report, EVENT_END, report->shot->schedule.time);
    else if (report->finished || report_rest_is_final(report) || !has_balls_left(&calendar->system))
        report_finish(report, EVENT_ESCAPE, report->instant);
    else
        return watchdog_fail_idle(problem) || LOCATE(problem, "at t = %.12g", (double)report->instant);
    return true;
}

// In a periodic scene, balls that will never meet still change cells for ever. All pairs are tried once that
// is no more work than has been done since the last bounce.
static void look_for_parting(ManyBalls *run) {
    const System *system = &run->calendar.system;
    const uint64_t quiet = run->watchdog.segments, pairs = (uint64_t)system->count * system->count;
    if (quiet <= pairs) {
        run->next_look = 0;
    } else if (quiet >= run->next_look) {
        run->next_look = 2 * quiet;
        run->have_parted = pair_search_have_parted(system);
    }
}

static bool watch(ManyBalls *run, Problem *problem) {
    const System *system = &run->calendar.system;
    const Report *report = &run->calendar.report;
    if (report->sink->effort)
        *report->sink->effort = system->scratch.effort;
    watchdog_note(&run->watchdog, report->bounces + report->rests, system->now);
    look_for_parting(run);
    return !watchdog_sees_no_end(&run->watchdog, QUIET_WORK + QUIET_WORK_PER_BALL * (uint64_t)system->count,
                                 system->now, system->shot->schedule.time) ||
           FAIL(problem, "the balls go on and on without a bounce; end the run sooner with --time");
}

// Ends the rattles that make the pace too slow. False if there was none.
static bool end_rattles(ManyBalls *run) {
    const System *system = &run->calendar.system;
    bool has_ended = false;
    for (uint32_t ball = 0; ball < system->count; ball++) {
        Stepper *stepper = system->records[ball].stepper;
        has_ended |= stepper && crush_end_rattle(&stepper->resolution.prediction.end.crush);
    }
    if (has_ended)
        pace_restart(&run->calendar.pace, run->driver.setup.sink, system->now);
    return has_ended;
}

static bool check_pace(ManyBalls *run, Problem *problem) {
    Calendar *calendar = &run->calendar;
    return calendar->pace.work == 0 || run->driver.setup.is_twin ||
           pace_check(&calendar->pace, &calendar->system.shot->schedule, calendar->system.now,
                      calendar->report.bounces, problem) ||
           end_rattles(run);
}

static bool go_on(ManyBalls *run, Problem *problem) {
    return (step(run, problem) && check_pace(run, problem) && watch(run, problem)) ||
           LOCATE(problem, "at t = %.12g", (double)run->calendar.system.now);
}

static void close_run(Driver *driver) {
    ManyBalls *run = (ManyBalls *)driver;
    if (run->scout)
        close_run(run->scout);
    calendar_close(&run->calendar);
    pair_impact_free(&run->impact);
    islands_free(&run->islands);
    free(run->hitting.items);
    free(run->reporting.items);
    free(run);
}

static Driver *open_run(const DriverSetup *setup, Problem *problem) {
    ManyBalls *run = memory_new(1, sizeof *run);
    run->driver =
        (Driver){&many_balls_driver, .setup = *setup, .effort = &run->calendar.system.scratch.effort};
    islands_open(&run->islands, &run->calendar, setup->is_perturbed);
    if (calendar_open(&run->calendar, &run->driver.setup, problem) || LOCATE(problem, "at t = 0"))
        return &run->driver;
    close_run(&run->driver);
    return NULL;
}

// With no time limit, a run ends with its last row. But in air or in contact, paths change without a row, and
// cannot be taken back. So there a scout, the same run in silence, goes ahead to see if a row is still to
// come.
static bool needs_scout(const ManyBalls *run) {
    const Calendar *calendar = &run->calendar;
    return isinf(calendar->system.shot->schedule.time) && !run->driver.setup.is_twin &&
           (calendar->system.off_free_fall > 0 || calendar->system.has_islands);
}

static bool open_scout(ManyBalls *run, Problem *problem) {
    DriverSetup setup = run->driver.setup;
    run->scout_sink = (Sink){ROWS_LAST, setup.sink->apex, .write = sink_ignore_row};
    setup.sink = &run->scout_sink;
    run->scout = open_run(&setup, problem);
    return run->scout;
}

// Sets whether the run's next event comes no later than some row.
static bool scout_ahead(ManyBalls *run, bool *has_row, Problem *problem) {
    if (!run->scout && !open_scout(run, problem))
        return false;
    ManyBalls *scout = (ManyBalls *)run->scout;
    const Report *ahead = &scout->calendar.report;
    const real next = calendar_next(&run->calendar).time;
    while (!(*has_row = next <= ahead->latest.time || same_time(next, ahead->latest.time)) && !is_over(scout))
        if (!go_on(scout, problem))
            return false;
    return true;
}

static bool must_pause(ManyBalls *run, const Pause *pause) {
    Driver *driver = &run->driver;
    driver->from = run->calendar.system.now;
    driver->to = calendar_next(&run->calendar).time;
    driver->is_stepwise = run->calendar.is_stepwise;
    return driver_must_pause(driver, pause);
}

static bool run_until(Driver *driver, Pause pause, Problem *problem) {
    ManyBalls *run = (ManyBalls *)driver;
    for (bool has_row = true; !driver->is_over;) {
        if (must_pause(run, &pause))
            return true;
        driver->is_over = is_over(run);
        if (!driver->is_over && needs_scout(run) && !scout_ahead(run, &has_row, problem))
            return false;
        driver->is_over |= !has_row;
        if (!driver->is_over && !go_on(run, problem))
            return false;
    }
    return driver->setup.is_twin || finish(&run->calendar, problem);
}

static BallView view(const Driver *driver, uint32_t ball, real time) {
    const System *system = &((const ManyBalls *)driver)->calendar.system;
    Kinematics state = system_state(system, ball, time);
    state.position = vec3_add(state.position, system_image_shift(system, ball));
    const BallRecord *record = &system->records[ball];
    return (BallView){state, system->particles[ball].time, smaller(record->due, record->hit.time),
                      record->path == PATH_NONE};
}

// A path mostly takes two versions: one to halt, and one to launch. The truncation so far is lost with a
// stepper that is freed, which happens only in free fall.
static ErrorTally tally(const Driver *driver, uint32_t ball) {
    const System *system = &((const ManyBalls *)driver)->calendar.system;
    const BallRecord *record = &system->records[ball];
    return (ErrorTally){(record->version + 1) / 2,
                        (record->stepper ? record->stepper->truncation : 0) +
                            (record->member ? record->member->error : 0),
                        record->stepper ? record->stepper->ball.neglected : 0};
}

static bool displace(Driver *twin, const Kinematics *offsets, Problem *problem) {
    ManyBalls *run = (ManyBalls *)twin;
    return calendar_displace(&run->calendar, offsets, problem) &&
           islands_displace(&run->islands, offsets, problem);
}

static bool copy(Driver *twin, const Driver *other, real time, const Kinematics *offsets, Problem *problem) {
    ManyBalls *run = (ManyBalls *)twin;
    run->hitting.count = run->reporting.count = 0;
    run->watchdog = (Watchdog){run->watchdog.bounces, 0, time};
    run->have_parted = twin->is_over = false;
    const Calendar *calendar = &((const ManyBalls *)other)->calendar;
    return calendar_copy(&run->calendar, calendar, time, offsets, problem) &&
           islands_copy(&run->islands, &calendar->system, offsets, problem);
}

const DriverKind many_balls_driver = {open_run, close_run, run_until, view, tally, displace, copy};

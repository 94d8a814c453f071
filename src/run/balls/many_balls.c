#include "run/balls/many_balls.h"

#include "run/balls/island/islands.h"
#include "run/balls/pair_search.h"
#include "run/balls/round.h"

#include <stdlib.h>

// Crossings without a bounce or a rest, before asking if there is an end in sight: a second's work, and more
// for each ball. A round takes as long as so many of them, and a step of the islands as so many.
enum {
    QUIET_CROSSINGS = 1 << 22,
    QUIET_CROSSINGS_PER_BALL = 1 << 15,
    CROSSINGS_PER_ROUND = 8,
    CROSSINGS_PER_STEP = 64
};

// Before one round. A twin that takes more is caught in a loop, which must not hold up its run.
enum { TWIN_EVENTS_PER_BALL = 256 };

typedef struct {
    Driver driver;
    Driver *scout; // or NULL
    Sink scout_sink;
    Courses courses;
    Round round;
    Islands islands;
    // Due at this instant, and out of the calendar until all else that is due has been done.
    ARRAY(uint32_t) hitting, telling;
    Watchdog watchdog;
    uint64_t next_look; // the count of the watchdog at which to ask if the balls have parted
    bool have_parted;
} ManyBalls;

// Neither a crossing nor a stale hit changes a path, so neither begins an instant.
static bool take_event(ManyBalls *run, uint32_t ball, Problem *problem) {
    Courses *courses = &run->courses;
    System *system = &courses->system;
    const BallRecord *record = &system->records[ball];
    run->driver.steps++;
    system_prefetch(system, record->hit.partner);
    system_prefetch(system, calendar_runner_up(&system->calendar));
    if (system_has_come(system, record->due)) {
        if (!course_only_tells(courses, ball)) {
            if (!islands_follow(&run->islands, ball, problem))
                return false;
            courses_predict(courses);
            return true;
        }
    } else if (record->crossing < record->hit.time) {
        system_cross(system, ball);
        pair_search_after_crossing(system, ball);
        system_schedule(&courses->system, ball);
        return true;
    }
    const bool hits = system_has_come(system, record->hit.time);
    if (hits && system_is_stale(system, &record->hit)) {
        pair_search_predict(system, ball);
        system_schedule(&courses->system, ball);
        return true;
    }
    calendar_set(&system->calendar, ball, INFINITY);
    if (hits && (islands_have(system, ball) || islands_have(system, record->hit.partner))) {
        islands_enlist(&run->islands, record->hit.partner);
        islands_enlist(&run->islands, ball);
    } else if (hits)
        ARRAY_PUSH(run->hitting, ball);
    else
        ARRAY_PUSH(run->telling, ball);
    return true;
}

static bool play_round(ManyBalls *run, Problem *problem) {
    Courses *courses = &run->courses;
    Round *round = &run->round;
    run->watchdog.segments += CROSSINGS_PER_ROUND;
    courses->pace.has_hits = true;
    ball_rows_advance(&courses->rows, courses->system.now);
    if (!round_play(round, courses, run->hitting.items, run->hitting.count, problem))
        return false;
    for (size_t i = 0; i < round->pressing.count; i++)
        islands_press(&run->islands, round->pressing.items[i].ball, round->pressing.items[i].slow);
    return true;
}

// First the islands, then the hits, then the events that neither has undone. A ball that these leave as it
// was must look for its hit anew.
static bool release_waiting(ManyBalls *run, Problem *problem) {
    Courses *courses = &run->courses;
    Islands *islands = &run->islands;
    const bool tells = run->hitting.count + islands->waiting.count == 0;
    if (islands->waiting.count == 0 && !tells && !play_round(run, problem))
        return false;
    if (islands->waiting.count > 0) {
        if (!islands_step(islands, problem))
            return false;
        run->watchdog.segments += CROSSINGS_PER_STEP;
    }
    for (size_t i = 0; i < run->hitting.count; i++)
        course_note_change(courses, run->hitting.items[i]);
    for (size_t i = 0; i < run->telling.count; i++) {
        const uint32_t ball = run->telling.items[i];
        system_schedule(&courses->system, ball);
        if (tells && course_only_tells(courses, ball) && !islands_follow(islands, ball, problem))
            return false;
    }
    run->hitting.count = run->telling.count = 0;
    if (islands->waiting.count > 0 && !islands_step(islands, problem))
        return false;
    courses_predict(courses);
    return true;
}

// All that is due now, with one round of hits. The rows of islands need the cell list as it is at their time.
static bool step(ManyBalls *run, Problem *problem) {
    System *system = &run->courses.system;
    CalendarEntry next = calendar_next(&system->calendar);
    const uint64_t most = run->driver.setup.is_twin
                              ? run->driver.steps + TWIN_EVENTS_PER_BALL * (uint64_t)system->count
                              : UINT64_MAX;
    if (system->members)
        ball_rows_advance(&run->courses.rows, next.time);
    system->now = larger(system->now, next.time);
    do {
        if (run->driver.steps > most)
            return FAIL(problem, "the twin makes no headway");
        if (!take_event(run, next.ball, problem))
            return false;
        next = calendar_next(&system->calendar);
    } while (system_has_come(system, next.time));
    if (run->hitting.count + run->telling.count + run->islands.waiting.count > 0 &&
        !release_waiting(run, problem))
        return false;
    courses_end_instant(&run->courses);
    return true;
}

static bool is_over(const ManyBalls *run) {
    const BallRows *rows = &run->courses.rows;
    const Schedule *schedule = &rows->system->shot->schedule;
    const real next = calendar_next(&rows->system->calendar).time;
    const real limit = ball_rows_have_all_bounces(rows) ? rows->instant : schedule->time;
    return rows->finished || run->have_parted || isinf(next) || (next > limit && !same_time(next, limit));
}

static bool has_balls_left(const System *system) {
    for (uint32_t ball = 0; ball < system->count; ball++)
        if (system->records[ball].path != PATH_NONE)
            return true;
    return false;
}

static bool finish(BallRows *rows, Problem *problem) {
    const Schedule *schedule = &rows->system->shot->schedule;
    if (ball_rows_have_all_bounces(rows))
        ball_rows_finish(rows, rows->system->count > 1 ? EVENT_END : EVENT_BOUNCE, rows->instant);
    else if (isfinite(schedule->time))
        ball_rows_finish(rows, EVENT_END, schedule->time);
    else if (rows->finished || system_rest_is_final(rows->system) || !has_balls_left(rows->system))
        ball_rows_finish(rows, EVENT_ESCAPE, rows->instant);
    else
        return watchdog_fail_idle(problem) || LOCATE(problem, "at t = %.12g", (double)rows->instant);
    return true;
}

// In a periodic scene, balls that will never meet still cross cells for ever. To try all pairs is no more
// work than the crossings so far.
static void look_for_parting(ManyBalls *run) {
    const System *system = &run->courses.system;
    const uint64_t quiet = run->watchdog.segments, pairs = (uint64_t)system->count * system->count;
    if (quiet <= pairs) {
        run->next_look = 0;
    } else if (quiet >= run->next_look) {
        run->next_look = 2 * quiet;
        run->have_parted = pair_search_have_parted(system);
    }
}

static bool watch(ManyBalls *run, Problem *problem) {
    const System *system = &run->courses.system;
    const BallRows *rows = &run->courses.rows;
    if (rows->sink->effort)
        *rows->sink->effort = system->scratch.effort;
    watchdog_note(&run->watchdog, rows->bounces + rows->rests, system->now);
    look_for_parting(run);
    return !watchdog_sees_no_end(&run->watchdog,
                                 QUIET_CROSSINGS + QUIET_CROSSINGS_PER_BALL * (uint64_t)system->count,
                                 system->now, system->shot->schedule.time) ||
           FAIL(problem, "the balls go on and on without a bounce; end the run sooner with --time");
}

// True if there was one to end.
static bool end_rattles(ManyBalls *run) {
    const System *system = &run->courses.system;
    bool has_ended = false;
    for (uint32_t ball = 0; ball < system->count; ball++) {
        BallStepper *stepper = system->records[ball].stepper;
        has_ended |= stepper && crush_end_rattle(&stepper->resolution.prediction.end.crush);
    }
    if (has_ended)
        pace_restart(&run->courses.pace, run->driver.setup.sink, system->now);
    return has_ended;
}

static bool go_on(ManyBalls *run, Problem *problem) {
    Courses *courses = &run->courses;
    return (step(run, problem) &&
            (courses->pace.work == 0 || run->driver.setup.is_twin ||
             pace_check(&courses->pace, &courses->system.shot->schedule, courses->system.now,
                        courses->rows.bounces, problem) ||
             end_rattles(run)) &&
            watch(run, problem)) ||
           LOCATE(problem, "at t = %.12g", (double)run->courses.system.now);
}

static void close_run(Driver *driver) {
    ManyBalls *run = (ManyBalls *)driver;
    if (run->scout)
        close_run(run->scout);
    courses_close(&run->courses);
    round_free(&run->round);
    islands_free(&run->islands);
    free(run->hitting.items);
    free(run->telling.items);
    free(run);
}

static Driver *open_run(const DriverSetup *setup, Problem *problem) {
    ManyBalls *run = memory_new(1, sizeof *run);
    run->driver =
        (Driver){&many_balls_driver, .setup = *setup, .effort = &run->courses.system.scratch.effort};
    islands_open(&run->islands, &run->courses, setup->is_perturbed);
    if (courses_open(&run->courses, setup, problem) || LOCATE(problem, "at t = 0"))
        return &run->driver;
    close_run(&run->driver);
    return NULL;
}

// With no time limit, a run ends with its last row. But in air or in contact, paths change without a row, and
// cannot be taken back. So there a scout, the same run in silence, goes ahead to see if a row is still to
// come.
static bool needs_scout(const ManyBalls *run) {
    const Courses *courses = &run->courses;
    return isinf(courses->system.shot->schedule.time) && !run->driver.setup.is_twin &&
           (courses->system.off_free_fall > 0 || courses->system.members);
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
    const BallRows *ahead = &scout->courses.rows;
    const real next = calendar_next(&run->courses.system.calendar).time;
    while (!(*has_row = next <= ahead->latest || same_time(next, ahead->latest)) && !is_over(scout))
        if (!go_on(scout, problem))
            return false;
    return true;
}

static bool must_pause(ManyBalls *run, const Pause *pause) {
    Driver *driver = &run->driver;
    driver->from = run->courses.system.now;
    driver->to = calendar_next(&run->courses.system.calendar).time;
    driver->is_stepwise = run->courses.is_stepwise;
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
    return driver->setup.is_twin || finish(&run->courses.rows, problem);
}

static BallView view(const Driver *driver, uint32_t ball, real time) {
    const System *system = &((const ManyBalls *)driver)->courses.system;
    Kinematics state = system_state(system, ball, time);
    state.position = vec3_add(state.position, system_image_shift(system, ball));
    const BallRecord *record = &system->records[ball];
    return (BallView){state, system->particles[ball].time, smaller(record->due, record->hit.time),
                      record->path == PATH_NONE};
}

// A path mostly takes two versions: one to halt, and one to launch. A stepper is spared only in free fall,
// and takes its sum with it.
static ErrorTally tally(const Driver *driver, uint32_t ball) {
    const System *system = &((const ManyBalls *)driver)->courses.system;
    const BallRecord *record = &system->records[ball];
    return (ErrorTally){(record->version + 1) / 2,
                        (record->stepper ? record->stepper->truncation : 0) +
                            (system->members && system->members[ball] ? system->members[ball]->error : 0),
                        record->stepper ? record->stepper->ball.neglected : 0};
}

static bool displace(Driver *twin, const Kinematics *offsets, Problem *problem) {
    ManyBalls *run = (ManyBalls *)twin;
    return courses_displace(&run->courses, offsets, problem) &&
           islands_displace(&run->islands, offsets, problem);
}

static bool copy(Driver *twin, const Driver *other, real time, const Kinematics *offsets, Problem *problem) {
    ManyBalls *run = (ManyBalls *)twin;
    run->hitting.count = run->telling.count = 0;
    run->watchdog = (Watchdog){run->watchdog.bounces, 0, time};
    run->have_parted = twin->is_over = false;
    const Courses *courses = &((const ManyBalls *)other)->courses;
    return courses_copy(&run->courses, courses, time, offsets, problem) &&
           islands_copy(&run->islands, &courses->system, offsets, problem);
}

const DriverKind many_balls_driver = {open_run, close_run, run_until, view, tally, displace, copy};

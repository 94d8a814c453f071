#include "run/balls/many_balls.h"

#include "run/balls/pair_search.h"
#include "run/balls/pile/squeeze.h"
#include "run/balls/round.h"
#include "run/balls/waking.h"

#include <stdlib.h>

// Crossings without a bounce or a rest, before asking if there is an end in sight: a second's work, and more
// for each ball. A round takes as long as so many of them.
enum { QUIET_CROSSINGS = 1 << 22, QUIET_CROSSINGS_PER_BALL = 1 << 15, CROSSINGS_PER_ROUND = 8 };

typedef struct {
    Courses courses;
    Round round;
    Squeeze squeeze;
    // Due at this instant, and out of the calendar until all else that is due has been done.
    ARRAY(uint32_t) hitting, telling;
    Watchdog watchdog;
    uint64_t next_look; // the count of the watchdog at which to ask if the balls have parted
    bool have_parted;
} Driver;

// Neither a crossing nor a stale hit changes a path, so neither begins an instant.
static bool take_event(Driver *driver, uint32_t ball, Problem *problem) {
    Courses *courses = &driver->courses;
    System *system = &courses->system;
    const BallRecord *record = &system->records[ball];
    system_prefetch(system, record->hit.partner);
    system_prefetch(system, calendar_runner_up(&system->calendar));
    if (system_has_come(system, record->due)) {
        if (!course_only_tells(courses, ball))
            return course_follow(courses, ball, problem) && courses_predict(courses, problem);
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
    return (hits ? ARRAY_PUSH(driver->hitting, ball) : ARRAY_PUSH(driver->telling, ball)) ||
           OUT_OF_MEMORY(problem);
}

// A ball that the round has left as it was must look for its hit anew.
static bool play_round(Driver *driver, Problem *problem) {
    Courses *courses = &driver->courses;
    System *system = &courses->system;
    driver->watchdog.segments += CROSSINGS_PER_ROUND;
    courses->pace.has_hits = true;
    ball_rows_advance(&courses->rows, system->now);
    if (!round_play(&driver->round, courses, driver->hitting.items, driver->hitting.count, problem))
        return false;
    for (size_t i = 0; i < driver->hitting.count; i++)
        if (!course_note_change(courses, driver->hitting.items[i], problem))
            return false;
    return true;
}

static bool release_waiting(Driver *driver, Problem *problem) {
    Courses *courses = &driver->courses;
    const bool hits = driver->hitting.count > 0;
    if (hits && !play_round(driver, problem))
        return false;
    for (size_t i = 0; i < driver->telling.count; i++) {
        const uint32_t ball = driver->telling.items[i];
        system_schedule(&courses->system, ball);
        if (!hits && course_only_tells(courses, ball) && !course_follow(courses, ball, problem))
            return false;
    }
    driver->hitting.count = driver->telling.count = 0;
    return courses_predict(courses, problem);
}

// All that is due now, with one round of hits.
static bool step(Driver *driver, Problem *problem) {
    System *system = &driver->courses.system;
    CalendarEntry next = calendar_next(&system->calendar);
    system->now = larger(system->now, next.time);
    do {
        if (!take_event(driver, next.ball, problem))
            return false;
        next = calendar_next(&system->calendar);
    } while (system_has_come(system, next.time));
    if (driver->hitting.count + driver->telling.count > 0 && !release_waiting(driver, problem))
        return false;
    waking_end_instant(&driver->courses.pile);
    return true;
}

static bool crush_squeezed_balls(Driver *driver, Problem *problem) {
    Courses *courses = &driver->courses;
    Squeeze *squeeze = &driver->squeeze;
    if (!squeeze_find(squeeze, &courses->pile))
        return OUT_OF_MEMORY(problem);
    for (size_t i = 0; i < squeeze->balls.count; i++)
        if (!course_crush(courses, squeeze->balls.items[i], &squeeze->surfaces, problem))
            return false;
    return courses_predict(courses, problem);
}

static bool is_over(const Driver *driver) {
    const BallRows *rows = &driver->courses.rows;
    const Schedule *schedule = &rows->system->shot->schedule;
    const real next = calendar_next(&rows->system->calendar).time;
    const real limit = ball_rows_have_all_bounces(rows) ? rows->instant : schedule->time;
    return rows->finished || driver->have_parted || isinf(next) || (next > limit && !same_time(next, limit));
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
static void look_for_parting(Driver *driver) {
    const System *system = &driver->courses.system;
    const uint64_t quiet = driver->watchdog.segments, pairs = (uint64_t)system->count * system->count;
    if (quiet <= pairs) {
        driver->next_look = 0;
    } else if (quiet >= driver->next_look) {
        driver->next_look = 2 * quiet;
        driver->have_parted = pair_search_have_parted(system);
    }
}

static bool watch(Driver *driver, Problem *problem) {
    const System *system = &driver->courses.system;
    const BallRows *rows = &driver->courses.rows;
    if (rows->sink->effort)
        *rows->sink->effort = system->scratch.effort;
    watchdog_note(&driver->watchdog, rows->bounces + rows->rests, system->now);
    look_for_parting(driver);
    return !watchdog_sees_no_end(&driver->watchdog,
                                 QUIET_CROSSINGS + QUIET_CROSSINGS_PER_BALL * (uint64_t)system->count,
                                 system->now, system->shot->schedule.time) ||
           FAIL(problem, "the balls go on and on without a bounce; end the run sooner with --time");
}

static bool go_on(Driver *driver, Problem *problem) {
    Courses *courses = &driver->courses;
    return (step(driver, problem) &&
            (courses->pile.squeeze.suspect == NO_BALL || crush_squeezed_balls(driver, problem)) &&
            (courses->pace.work == 0 || pace_check(&courses->pace, &courses->system.shot->schedule,
                                                   courses->system.now, courses->rows.bounces, problem)) &&
            watch(driver, problem)) ||
           LOCATE(problem, "at t = %.12g", (double)driver->courses.system.now);
}

static bool driver_open(Driver *driver, const Geometry *geometry, const Shot *shot, const Sink *sink,
                        Problem *problem) {
    return courses_open(&driver->courses, geometry, shot, sink, problem) || LOCATE(problem, "at t = 0");
}

static void driver_close(Driver *driver) {
    courses_close(&driver->courses);
    round_free(&driver->round);
    squeeze_free(&driver->squeeze);
    free(driver->hitting.items);
    free(driver->telling.items);
}

// With no time limit, a run ends with its last row. But in air or in contact, paths change without a row, and
// cannot be taken back. So there the same run goes ahead in silence, to see if a row is still to come.
typedef struct {
    Driver driver;
    Sink sink;
    bool has_begun;
} Scout;

static bool ignore_row(void *context, const Row *row) {
    (void)context, (void)row;
    return true;
}

static bool needs_scout(const Courses *courses) {
    return isinf(courses->system.shot->schedule.time) &&
           (courses->system.off_free_fall > 0 || courses->pile.has_kicked);
}

// Sets whether the driver's next event comes no later than some row.
static bool scout_ahead(Scout *scout, const Driver *driver, bool *has_row, Problem *problem) {
    const System *system = &driver->courses.system;
    const BallRows *ahead = &scout->driver.courses.rows;
    const real next = calendar_next(&system->calendar).time;
    if (!scout->has_begun) {
        scout->has_begun = true;
        scout->sink = (Sink){ROWS_LAST, driver->courses.rows.sink->apex, .write = ignore_row};
        if (!driver_open(&scout->driver, system->geometry, system->shot, &scout->sink, problem))
            return false;
    }
    while (!(*has_row = next <= ahead->latest || same_time(next, ahead->latest)) && !is_over(&scout->driver))
        if (!go_on(&scout->driver, problem))
            return false;
    return true;
}

bool many_balls_run(const Geometry *geometry, const Shot *shot, const Sink *sink, Problem *problem) {
    Driver driver = {0};
    Scout scout = {0};
    bool ok = driver_open(&driver, geometry, shot, sink, problem);
    for (bool has_row = true; ok && has_row && !is_over(&driver);)
        ok = (!needs_scout(&driver.courses) || scout_ahead(&scout, &driver, &has_row, problem)) &&
             (!has_row || go_on(&driver, problem));
    ok = ok && finish(&driver.courses.rows, problem);
    if (scout.has_begun)
        driver_close(&scout.driver);
    driver_close(&driver);
    return ok;
}

#include "run/balls/many_balls.h"

#include "run/balls/pair_search.h"
#include "run/balls/round.h"

#include <stdlib.h>

// Events without a bounce, before asking if there is an end in sight: some seconds' work, and more for each
// ball.
enum { QUIET_EVENTS = 1 << 22, QUIET_EVENTS_PER_BALL = 1 << 12 };

typedef struct {
    Courses courses;
    Round round;
    // Due at this instant, and out of the calendar until all else that is due has been done.
    ARRAY(uint32_t) hitting, telling;
    Watchdog watchdog;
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
        course_schedule(courses, ball);
        return true;
    }
    const bool hits = system_has_come(system, record->hit.time);
    if (hits && system_is_stale(system, &record->hit)) {
        pair_search_predict(system, ball);
        course_schedule(courses, ball);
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
        course_schedule(courses, ball);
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
    return driver->hitting.count + driver->telling.count == 0 || release_waiting(driver, problem);
}

static bool is_over(const Driver *driver) {
    const BallRows *rows = &driver->courses.rows;
    const Schedule *schedule = &rows->system->shot->schedule;
    const real next = calendar_next(&rows->system->calendar).time;
    const real limit =
        schedule->bounces > 0 && rows->bounces >= schedule->bounces ? rows->instant : schedule->time;
    return rows->finished || isinf(next) || (next > limit && !same_time(next, limit));
}

static void finish(BallRows *rows) {
    const Schedule *schedule = &rows->system->shot->schedule;
    if (schedule->bounces > 0 && rows->bounces >= schedule->bounces)
        ball_rows_finish(rows, rows->system->count > 1 ? EVENT_END : EVENT_BOUNCE, rows->instant);
    else if (isinf(schedule->time))
        ball_rows_finish(rows, EVENT_ESCAPE, rows->instant);
    else
        ball_rows_finish(rows, EVENT_END, schedule->time);
}

static bool watch(Driver *driver, Problem *problem) {
    const System *system = &driver->courses.system;
    const Sink *sink = driver->courses.rows.sink;
    if (sink->effort)
        *sink->effort = system->scratch.effort;
    watchdog_note(&driver->watchdog, driver->courses.rows.bounces, system->now);
    return !watchdog_sees_no_end(&driver->watchdog,
                                 QUIET_EVENTS + QUIET_EVENTS_PER_BALL * (uint64_t)system->count, system->now,
                                 system->shot->schedule.time) ||
           FAIL(problem, "the balls go on and on without a bounce; end the run sooner with --time");
}

bool many_balls_run(const Geometry *geometry, const Shot *shot, const Sink *sink, Problem *problem) {
    Driver driver = {0};
    bool ok = courses_open(&driver.courses, geometry, shot, sink, problem);
    while (ok && !is_over(&driver))
        ok = step(&driver, problem) && watch(&driver, problem);
    if (ok)
        finish(&driver.courses.rows);
    const real now = driver.courses.system.now;
    courses_close(&driver.courses);
    round_free(&driver.round);
    free(driver.hitting.items);
    free(driver.telling.items);
    return ok || LOCATE(problem, "at t = %.12g", (double)now);
}

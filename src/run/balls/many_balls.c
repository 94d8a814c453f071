// The driver for several balls: a loop that takes the soonest event from the calendar, and has a pair impact,
// an island or the ball's own stepper deal with it. A hit between two balls is predicted in pair_search.c,
// taken here by take_event, solved in pair_impact.c, given its new paths in calendar.c, and written by
// observe/report.c.
#include "collide/time_of_impact.h"
#include "run/balls/pair_search.h"
#include "run/balls/steps.h"

// The watchdog's unit of work is a change of cell. It asks if there is an end in sight after so many without
// a bounce or a rest: a second's work, and more for each ball.
enum { QUIET_WORK = 1 << 22, QUIET_WORK_PER_BALL = 1 << 15, IMPACT_WORK = 8, ISLAND_WORK = 64 };

// At one instant. A perturbed run that takes more is caught in a loop, which must not hold up its run.
enum { PERTURBED_EVENTS_PER_BALL = 256 };

typedef struct {
    Driver driver;
    Driver *lookahead; // or NULL
    Sink lookahead_sink;
    Calendar calendar;
    PairImpact impact;
    Island island;
    // Due at this instant, and out of the calendar until all else that is due has been done: for an impact,
    // for a row, and for an island.
    ARRAY(uint32_t) hitting, reporting, waiting;
    bool has_island_cells; // the cell list has been given the reach of islands
    real instant;          // of the latest step of an island
    uint64_t repeats;      // the steps at that instant
    Watchdog watchdog;
    uint64_t next_look; // the count of the watchdog at which to ask if the balls have parted
    bool have_parted;
} ManyBalls;

// Islands. A step of an island is one event, which gives each of its balls a path. When the step ends, or a
// hit cuts it short, the balls wait until all else that is due at that instant has been taken. Then they are
// gathered into islands anew, or go on by themselves.

// Of sqrt(g d): the fastest hop that careful steps do not resolve.
#define CAREFUL_REBOUND 1e-3

// A ball bears the load of a crush if one of its contacts has this share of the greatest force.
#define LOAD_SHARE 0x1p-8

// A pile flows away from where the cell list was laid out. So each ball's step adds this to the system's
// crowding, which calls for a new list now and then.
enum { STEP_CROWDING = 16 };

// For each ball: so many steps at one instant are a loop.
enum { REPEATS_MAX = 1 << 12 };

// A ball is jammed between surfaces after so many close bounces, or so many stalls.
enum { JAM_BOUNCES = 1 << 14, JAM_STALLS = 256 };

// True if the ball is in an island, or waits for one.
static bool is_in_island(const System *system, uint32_t ball) {
    return system->records[ball].path == PATH_STEP || system->records[ball].path == PATH_FIXED;
}

static void make_wait(ManyBalls *run, uint32_t ball) {
    calendar_enlist(&run->calendar, ball);
    calendar_set(&run->calendar, ball, INFINITY);
    ARRAY_PUSH(run->waiting, ball);
}

// A ball that has left the run is still in its ring.
static void enlist_ring(ManyBalls *run, uint32_t ball) {
    const System *system = &run->calendar.system;
    uint32_t mate = ball;
    do {
        if (system->records[mate].path == PATH_STEP)
            make_wait(run, mate);
    } while ((mate = system->records[mate].member->next) != ball);
}

// Halts the ball, with any island that it is in. They then wait.
static void enlist(ManyBalls *run, uint32_t ball) {
    const PathKind path = run->calendar.system.records[ball].path;
    if (path == PATH_STEP)
        enlist_ring(run, ball);
    else if (path != PATH_FIXED)
        make_wait(run, ball);
}

// The same for a ball that presses on another. Its hits at this instant have no rebound up to this speed.
static void press(ManyBalls *run, uint32_t ball, real slow) {
    enlist(run, ball);
    Member *member = run->calendar.system.records[ball].member;
    member->is_pressed = member->has_slow_hit = true;
    member->slow = slow;
}

// Counts the ball's segment, which is about to end. True if it rattles on and on between surfaces that drive
// it, which is a jam as between balls.
static bool is_caught(const System *system, uint32_t ball) {
    Stepper *stepper = system->records[ball].stepper;
    if (!stepper || !system->records[ball].is_driven || system->reach == 0)
        return false;
    const bool is_close =
        stepper_segment(stepper)->travel < CLOSE_TRAVEL * 2 * system->particles[ball].radius;
    stepper->close_bounces = is_close ? stepper->close_bounces + stepper->resolution.has_event : 0;
    return stepper->close_bounces > JAM_BOUNCES || stepper->ball.stalls > JAM_STALLS;
}

// As calendar_follow, for any ball. A long step goes on without a ball that leaves the run, and any other
// step ends then.
static bool follow(ManyBalls *run, uint32_t ball, Problem *problem) {
    Calendar *calendar = &run->calendar;
    const BallRecord *record = &calendar->system.records[ball];
    const bool is_member = is_in_island(&calendar->system, ball);
    if (!is_member && is_caught(&calendar->system, ball)) {
        press(run, ball, INFINITY);
        record->member->is_coarse = true;
        return true;
    }
    if (is_member && !calendar_has_event(calendar, ball)) {
        enlist(run, ball);
        calendar_set(calendar, ball, INFINITY);
        return true;
    }
    const bool ok = calendar_follow(calendar, ball, problem);
    if (is_member && record->path == PATH_NONE && record->member->kind != STEP_LONG)
        enlist_ring(run, ball);
    return ok;
}

static void begin_event(Event *event, EventKind kind, const Island *island, const RigidBody *body) {
    event_begin(event, kind, vec3_add(body->state.position, system_image_shift(island->system, body->ball)),
                body->state.twist);
}

// A ball that has not stirred since its last `rest` gets no other.
static void report_rest(Calendar *calendar, const Island *island, const RigidBody *body) {
    Member *member = member_of(island, body);
    Event rest;
    begin_event(&rest, EVENT_REST, island, body);
    const uint64_t bounces = calendar->report.balls[body->ball].bounces;
    if (member->has_rested && vec3_equal(member->rested_at, rest.position) && member->rested_after == bounces)
        return;
    member->rested_at = rest.position, member->rested_after = bounces;
    calendar_report_rest(calendar, body->ball, &rest);
}

// A `stop` bears nothing, so the ball's path runs into it. This lists the event at the time when it does.
static void predict_stop(Island *island, const IslandContact *contact) {
    const RigidBody *body = contact->first;
    Trajectory path = member_of(island, body)->path;
    path.c[1] = vec3_madd(path.degree > 0 ? path.c[1] : VEC3_ZERO, contact->touch.surface.linear, -path.unit);
    path.degree += path.degree == 0;
    Contact stop;
    contact_from_id(&stop, island_collider(island, body), contact->touch.id,
                    &(Place){path.c[0], {island->time, 0}, island->diameter});
    TimeOfImpact impact = {0};
    if ((contact->touch.gap > island->slop || closing_speed(contact) < 0) &&
        !(isfinite(path.end) && time_of_impact(&stop.feature,
                                               &(ToiQuery){&path, body->radius, island_rounding(island),
                                                           path.end, .horizon = path.end},
                                               &impact)))
        return;
    const Vec3 place = trajectory_position(&path, impact.s), incoming = trajectory_velocity(&path, impact.s);
    const real time = impact.s * path.unit;
    Event event;
    event_begin(&event, EVENT_STOP,
                vec3_madd(vec3_add(place, system_image_shift(island->system, body->ball)),
                          contact->touch.surface.linear, time),
                (Twist){0});
    event_touch(&event, stop.primitive, vec3_scale(feature_distance(&stop.feature, place).normal, stop.side),
                body->radius, &incoming);
    timeline_end_with(&island->system->records[body->ball].stepper->timeline, &event, island->time + time);
}

static void lead(ManyBalls *run) {
    Calendar *calendar = &run->calendar;
    Island *island = &run->island;
    const RigidBody *previous = &island->bodies.items[island->bodies.count - 1];
    EACH_BODY(body, island) {
        Member *member = member_of(island, body);
        member->island = island->bodies.items[1].ball, member->next = previous->ball;
        member->path.end = island->duration / member->path.unit;
        member->slow = 0, member->has_slow_hit = false;
        calendar_lead(calendar, body->ball, body->state);
        calendar->report.balls[body->ball].rests = island->rests && report_rest_is_final(&calendar->report);
        if (island->rests)
            report_rest(calendar, island, body);
        member->has_rested = island->rests;
        previous = body;
    }
    EACH_CONTACT(contact, island)
        if (is_on_stop(island, contact))
            predict_stop(island, contact);
    run->driver.is_approximate = !island->rests;
    run->driver.scratch.effort.force_samples += island->bodies.count;
    calendar->system.crowding += STEP_CROWDING * (island->bodies.count - 1);
    if (island->forcing)
        run->driver.pace.work += island->bodies.count, run->driver.pace.forcing = island->forcing;
}

static bool release(ManyBalls *run, Problem *problem) {
    const Island *island = &run->island;
    const real fall = fall_speed(island->system, island->diameter);
    EACH_BODY(body, island) {
        Member *member = member_of(island, body);
        member->kind = STEP_CAREFUL, member->is_pressed = member->has_slow_hit = false;
        member->loads.count = 0, member->slow = member->slop = 0, member->step = INFINITY;
        member->least_rebound = (member->is_coarse ? SLOW_SHARE_MAX : CAREFUL_REBOUND) * fall;
        if (!calendar_release(&run->calendar, body->ball, body->state, problem))
            return false;
    }
    return true;
}

static void crush_ball(ManyBalls *run, const RigidBody *body, const SurfaceSet *surfaces) {
    if (body->ball == NO_BALL || run->calendar.system.records[body->ball].path == PATH_NONE)
        return;
    Event event;
    begin_event(&event, EVENT_CRUSH, &run->island, body);
    event.surfaces = *surfaces;
    calendar_leave_run(&run->calendar, body->ball, &event);
}

// The balls that bear the load leave the run. But if a loaded surface would break at one more bounce, it
// takes that bounce instead, and the balls go on without it.
static void crush(ManyBalls *run) {
    const Island *island = &run->island;
    real least_load = 0;
    EACH_CONTACT(contact, island)
        least_load = larger(least_load, LOAD_SHARE * normal_force(contact));
    SurfaceSet surfaces = {0};
    EACH_CONTACT(contact, island) {
        if (is_between_balls(contact) || normal_force(contact) < least_load)
            continue;
        if (breakage_is_brittle(&run->driver.breakage, contact->touch.id.primitive->surface)) {
            calendar_report_contact(&run->calendar, contact);
            calendar_end_instant(&run->calendar);
            return;
        }
        surface_set_add(&surfaces, contact->touch.id.primitive->surface);
    }
    EACH_CONTACT(contact, island)
        if (!(normal_force(contact) < least_load)) { // also a force that has no value
            crush_ball(run, contact->first, &surfaces);
            crush_ball(run, contact->second, &surfaces);
        }
}

// Gathers the island of a waiting ball, and does what is next for it. The ball may still wait afterwards.
static bool step_island(ManyBalls *run, uint32_t seed, Problem *problem) {
    System *system = &run->calendar.system;
    Island *island = &run->island;
    const bool seems_coarse =
        system->records[seed].member->is_coarse || system->records[seed].member->kind == STEP_LONG;
    island_gather(island, seed, system->now, seems_coarse ? GATHER_IN_REACH : GATHER_TOUCHING);
    if (island->is_coarse != seems_coarse)
        island_gather(island, seed, system->now, seems_coarse ? GATHER_TOUCHING : GATHER_IN_REACH);
    EACH_BODY(body, island) {
        enlist(run, body->ball);
        body->state.position = system->particles[body->ball].position;
    }
    PlanKind plan;
    if (!island_plan(island, &plan, problem))
        return false;
    switch (plan) {
    case PLAN_STEP:
        lead(run);
        break;
    case PLAN_RELEASE:
        return release(run, problem);
    case PLAN_COARSEN:
        EACH_BODY(body, island)
            member_of(island, body)->is_coarse = true, member_of(island, body)->step = INFINITY;
        break;
    case PLAN_CRUSH:
        crush(run);
        break;
    }
    return true;
}

static int by_number(const void *a, const void *b) {
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

// Sets all the waiting balls on their way. How far an island reaches depends on its seed. The calendar's
// order depends on the cells, and so on balls far away, so the seeds are taken by their numbers.
static bool step_islands(ManyBalls *run, Problem *problem) {
    System *system = &run->calendar.system;
    if (run->waiting.count == 0)
        return true;
    if (!run->has_island_cells)
        calendar_refile(&run->calendar);
    run->has_island_cells = true;
    if (!same_time(run->instant, system->now))
        run->instant = system->now, run->repeats = 0;
    ARRAY_SORT(run->waiting, by_number);
    for (size_t i = 0; i < run->waiting.count; i++)
        while (system->records[run->waiting.items[i]].path == PATH_FIXED) {
            if (++run->repeats > REPEATS_MAX * (uint64_t)system->count)
                return FAIL(problem, "the balls that press on each other make no headway");
            if (!step_island(run, run->waiting.items[i], problem))
                return false;
        }
    run->waiting.count = 0;
    return true;
}

// The events of one instant.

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
            if (!follow(run, ball, problem))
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
    if (hits && (is_in_island(system, ball) || is_in_island(system, record->hit.partner))) {
        enlist(run, record->hit.partner);
        enlist(run, ball);
    } else if (hits)
        ARRAY_PUSH(run->hitting, ball);
    else
        ARRAY_PUSH(run->reporting, ball);
    return true;
}

// Does what has waited: first the islands, then the hits, then the rows that neither has undone. A ball whose
// hit neither has played must search for it anew.
static bool finish_instant(ManyBalls *run, Problem *problem) {
    Calendar *calendar = &run->calendar;
    const bool reports = run->hitting.count + run->waiting.count == 0;
    if (run->waiting.count == 0 && run->hitting.count > 0) {
        run->watchdog.segments += IMPACT_WORK;
        run->driver.pace.has_hits = true;
        report_advance(&calendar->report, calendar->system.now);
        if (!pair_impact_play(&run->impact, calendar, run->hitting.items, run->hitting.count, problem))
            return false;
        ARRAY_EACH(const StruckBall, hit, run->impact.struck)
            press(run, hit->body.ball, hit->slow);
    }
    run->watchdog.segments += run->waiting.count > 0 ? ISLAND_WORK : 0;
    if (!step_islands(run, problem))
        return false;
    for (size_t i = 0; i < run->hitting.count; i++)
        calendar_note_change(calendar, run->hitting.items[i]);
    for (size_t i = 0; i < run->reporting.count; i++) {
        const uint32_t ball = run->reporting.items[i];
        calendar_schedule(calendar, ball);
        if (reports && calendar_only_reports(calendar, ball) && !follow(run, ball, problem))
            return false;
    }
    run->hitting.count = run->reporting.count = 0;
    if (!step_islands(run, problem))
        return false;
    calendar_predict(calendar);
    return true;
}

// All that is due now, with one impact. The rows of islands need the cell list as it is at their time.
static bool step(ManyBalls *run, Problem *problem) {
    Calendar *calendar = &run->calendar;
    System *system = &calendar->system;
    CalendarEntry next = calendar_next(calendar);
    const uint64_t most = run->driver.setup.is_perturbed
                              ? run->driver.steps + PERTURBED_EVENTS_PER_BALL * (uint64_t)system->count
                              : UINT64_MAX;
    if (system->has_islands)
        report_advance(&calendar->report, next.time);
    system->now = larger(system->now, next.time);
    do {
        if (run->driver.steps > most)
            return FAIL(problem, "the perturbed run makes no headway");
        if (!take_event(run, next.ball, problem))
            return false;
        next = calendar_next(calendar);
    } while (system_has_come(system, next.time));
    if (run->hitting.count + run->reporting.count + run->waiting.count > 0 && !finish_instant(run, problem))
        return false;
    calendar_end_instant(calendar);
    return true;
}

// The run.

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
    driver_tell_effort(&run->driver);
    watchdog_note(&run->watchdog, report->bounces + report->rests, system->now);
    look_for_parting(run);
    return !watchdog_sees_no_end(&run->watchdog, QUIET_WORK + QUIET_WORK_PER_BALL * (uint64_t)system->count,
                                 system->now, system->shot->schedule.time) ||
           FAIL(problem, "the balls go on and on without a bounce; end the run sooner with --time");
}

static bool end_rattles(Driver *driver) {
    const System *system = &((ManyBalls *)driver)->calendar.system;
    bool has_ended = false;
    for (uint32_t ball = 0; ball < system->count; ball++) {
        Stepper *stepper = system->records[ball].stepper;
        has_ended |= stepper && crush_end_rattle(&stepper->resolution.prediction.end.crush);
    }
    return has_ended;
}

static bool go_on(ManyBalls *run, Problem *problem) {
    Driver *driver = &run->driver;
    const Calendar *calendar = &run->calendar;
    return (step(run, problem) &&
            (driver->pace.work == 0 ||
             pace_check(driver, calendar->system.now, calendar->report.bounces, problem)) &&
            watch(run, problem)) ||
           LOCATE(problem, "at t = %.12g", (double)calendar->system.now);
}

static void close_run(Driver *driver) {
    ManyBalls *run = (ManyBalls *)driver;
    driver_close(run->lookahead);
    calendar_close(&run->calendar);
    pair_impact_free(&run->impact);
    island_free(&run->island);
    free(run->hitting.items);
    free(run->reporting.items);
    free(run->waiting.items);
}

static bool open_run(Driver *driver, Problem *problem) {
    ManyBalls *run = (ManyBalls *)driver;
    *run = (ManyBalls){*driver, .island = {.system = &run->calendar.system, .calendar = &run->calendar}};
    return calendar_open(&run->calendar, driver, problem) || LOCATE(problem, "at t = 0");
}

// With no time limit, a run ends with its last row. But in air or in contact, paths change without a row, and
// cannot be taken back. So a silent copy of the run looks ahead, to see if a row is still to come.
static bool needs_lookahead(const ManyBalls *run) {
    const Calendar *calendar = &run->calendar;
    return isinf(calendar->system.shot->schedule.time) && !run->driver.setup.is_perturbed &&
           (calendar->system.off_free_fall > 0 || calendar->system.has_islands);
}

// Sets whether the run's next event comes no later than some row.
static bool look_ahead(ManyBalls *run, bool *has_row, Problem *problem) {
    if (!run->lookahead) {
        DriverSetup setup = run->driver.setup;
        run->lookahead_sink = (Sink){ROWS_LAST, setup.sink->apex, .write = sink_ignore_row};
        setup.sink = &run->lookahead_sink;
        run->lookahead = driver_open(&setup, problem);
    }
    if (!run->lookahead)
        return false;
    ManyBalls *lookahead = (ManyBalls *)run->lookahead;
    const Report *ahead = &lookahead->calendar.report;
    const real next = calendar_next(&run->calendar).time;
    while (!(*has_row = next <= ahead->latest.time || same_time(next, ahead->latest.time)) &&
           !is_over(lookahead))
        if (!go_on(lookahead, problem))
            return false;
    return true;
}

static bool run_until(Driver *driver, Pause pause, Problem *problem) {
    ManyBalls *run = (ManyBalls *)driver;
    for (bool has_row = true; !driver->is_over;) {
        driver->from = run->calendar.system.now;
        driver->to = calendar_next(&run->calendar).time;
        if (driver_must_pause(driver, &pause))
            return true;
        driver->is_over = is_over(run);
        if (!driver->is_over && needs_lookahead(run) && !look_ahead(run, &has_row, problem))
            return false;
        driver->is_over |= !has_row;
        if (!driver->is_over && !go_on(run, problem))
            return false;
    }
    return driver->setup.is_perturbed || finish(&run->calendar, problem);
}

// Perturbed runs.

// A path mostly takes two versions: one to halt, and one to launch. The truncation so far is lost with a
// stepper that is freed, which happens only in free fall.
static BallView view(const Driver *driver, uint32_t ball, real time) {
    const System *system = &((const ManyBalls *)driver)->calendar.system;
    const BallRecord *record = &system->records[ball];
    Kinematics state = system_state(system, ball, time);
    state.position = vec3_add(state.position, system_image_shift(system, ball));
    const ErrorTally tally = {(record->version + 1) / 2,
                              (record->stepper ? record->stepper->truncation : 0) +
                                  (record->member ? record->member->error : 0),
                              record->stepper ? record->stepper->ball.neglected : 0};
    return (BallView){state, system->particles[ball].time, smaller(record->due, record->hit.time),
                      record->path == PATH_NONE, tally};
}

static bool displace_waiting(ManyBalls *run, const Kinematics *offsets, Problem *problem) {
    ARRAY_EACH(const uint32_t, ball, run->waiting)
        system_displace(&run->calendar.system, *ball, &offsets[*ball]);
    if (!step_islands(run, problem))
        return false;
    calendar_predict(&run->calendar);
    return true;
}

static bool is_no_offset(const Kinematics *offset) {
    return vec3_is_zero(offset->position) && vec3_is_zero(offset->twist.linear) &&
           vec3_is_zero(offset->twist.angular);
}

// An island in balance is left alone.
static bool displace(Driver *perturbed, const Kinematics *offsets, Problem *problem) {
    ManyBalls *run = (ManyBalls *)perturbed;
    const System *system = &run->calendar.system;
    for (uint32_t ball = 0; ball < system->count; ball++) {
        const BallRecord *record = &system->records[ball];
        if (record->path == PATH_STEP && record->member->kind != STEP_RIDE)
            enlist(run, ball);
        else if (!is_in_island(system, ball) && record->path != PATH_NONE && !is_no_offset(&offsets[ball]) &&
                 !calendar_displace(&run->calendar, ball, &offsets[ball], problem))
            return false;
    }
    return displace_waiting(run, offsets, problem);
}

static bool copy(Driver *perturbed, const Driver *other, real time, const Kinematics *offsets,
                 Problem *problem) {
    ManyBalls *run = (ManyBalls *)perturbed;
    run->hitting.count = run->reporting.count = run->waiting.count = 0;
    run->watchdog = (Watchdog){run->watchdog.bounces, 0, time};
    run->have_parted = perturbed->is_over = false;
    const Calendar *theirs = &((const ManyBalls *)other)->calendar;
    if (!calendar_copy(&run->calendar, theirs, time, offsets, problem))
        return false;
    for (uint32_t ball = 0; ball < theirs->system.count; ball++)
        if (theirs->system.records[ball].path == PATH_STEP)
            make_wait(run, ball);
    return displace_waiting(run, offsets, problem);
}

const DriverKind many_balls_driver = {sizeof(ManyBalls), open_run, close_run, run_until, view,
                                      end_rattles,       displace, copy};

// The promise that no run hangs. A run that gets nowhere fails with a message, and so does one that moving or
// kicking surfaces drive at such a pace that it would take hours.
#include "run/driver.h"

// After RATTLE_STALLS, impacts are inelastic. After as many again, the run fails.
enum { STALLS_MAX = 2 * RATTLE_STALLS };

// Segments without a bounce, before asking if there is an end in sight: a second's work.
enum { QUIET_SEGMENTS = 50000 };

static bool goes_on_and_on(Problem *problem) {
    return FAIL(problem, "the ball goes on and on without a bounce; end the run sooner with --time");
}

// Drag alone takes the speed below rounding, but the ball would still go round and round.
bool watchdog_check_endless(const Model *model, const Segment *segment, Problem *problem) {
    if (!segment->motion.faded || segment->at_rest || isfinite(model->shot->schedule.time))
        return true;
    const Enclosure *enclosure = &model->collider.geometry->enclosure;
    bool enclosed = enclosure_contains(enclosure, segment->start.position, 0);
    for (int i = 0; i < segment->active.count; i++)
        enclosed |= contact_concavity(&segment->active.contacts[i]) > 0;
    return !enclosed || goes_on_and_on(problem);
}

bool watchdog_check(Watchdog *watchdog, const BallState *ball, real time_limit, Problem *problem) {
    const real clock = ball->clock.value;
    if (ball->stalls > STALLS_MAX)
        return FAIL(problem, "the ball is caught where the solver makes no headway");
    if (!(vec3_length(ball->body.position) + vec3_length(ball->body.twist.linear) + clock < RANGE_MAX))
        return FAIL(problem, "the run has gone beyond the range of numbers; end it sooner with --time");
    return !watchdog_sees_no_end(watchdog, QUIET_SEGMENTS, clock, time_limit) || goes_on_and_on(problem);
}

bool watchdog_fail_idle(Problem *problem) {
    return FAIL(problem, "nothing more is hit, but the surfaces move for ever; end the run with --time");
}

// The pace is measured each time that the work has doubled. A burst of bounces, as before a crush, may look
// as if it would never end. So it is judged only after about a second's work, unless there is no bounce.
enum { FIRST_WORK = 1 << 13, BURST_WORK = 1 << 20 };

// So many pieces of a moving surface take as long as a segment.
enum { FRAMES_PER_SEGMENT = 2 };

// Bounces that were asked for by their number may take so much work each, however many they are.
#define WORK_PER_BOUNCE 64

// Kicks speed the ball up exponentially if twice the work covers less than this many times the time.
#define RUNAWAY_GAIN 1.125

void pace_note(Pace *pace, const Geometry *geometry, const Prediction *prediction) {
    const Primitive *hit = prediction->end.last_hit;
    pace->work += 1 + (uint64_t)prediction->hit.frame_count / FRAMES_PER_SEGMENT;
    if (prediction->hit.fastest)
        pace->forcing = prediction->hit.fastest->surface;
    else if (hit && (hit->mover || geometry_surface(geometry, hit)->kick > 0))
        pace->forcing = geometry_surface(geometry, hit);
}

// The work until the run ends, at the pace since the last measurement. If kicks run away, it doubles with
// each such span of time.
static real work_ahead(const Pace *pace, const Schedule *schedule, real clock, uint64_t bounces) {
    const real work = (real)(pace->work - pace->work_before), made = (real)(bounces - pace->bounces_before);
    const real span = clock - pace->since, spans = (schedule->time - clock) / span;
    const real by_time =
        work * (pace->forcing->kick > 0 && span < RUNAWAY_GAIN * pace->span ? pow(2, spans) : spans);
    return schedule->bounces > 0 && made > 0
               ? smaller(by_time, (real)(schedule->bounces - bounces) * (work / made - WORK_PER_BOUNCE))
               : by_time;
}

// With no time limit and no bounce, the watchdog has the better message.
bool pace_check(Driver *driver, real clock, uint64_t bounces, Problem *problem) {
    Pace *pace = &driver->pace;
    const Schedule *schedule = &driver->setup.shot->schedule;
    if (pace->work < FIRST_WORK || pace->work < 2 * pace->work_before || driver->setup.is_perturbed)
        return true;
    const bool judges =
        pace->forcing && (bounces > pace->bounces_before || pace->has_hits ? pace->work >= BURST_WORK
                                                                           : isfinite(schedule->time));
    if (!(judges && work_ahead(pace, schedule, clock, bounces) > SEGMENTS_AHEAD_MAX)) {
        *pace = (Pace){pace->work, pace->forcing, false, pace->work, bounces, clock, clock - pace->since};
        return true;
    }
    if (!driver->kind->end_rattles(driver))
        return FAIL(problem, "%s %s so fast that the run would take hours; end it sooner with --time",
                    surface_name(pace->forcing, &(NameBuffer){0}),
                    pace->forcing->kick > 0 ? "drives the ball" : "moves");
    *pace = (Pace){.since = clock};
    if (driver->setup.sink->hint)
        driver->setup.sink->hint(HINT_RATTLE_ENDED, clock);
    return true;
}

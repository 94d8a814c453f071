#include "run/pace.h"

#include "run/watchdog.h"

// It is measured each time that the work has doubled. A burst of bounces, as before a crush, may look as if
// it would never end. So it is judged only after about a second's work, unless there is no bounce at all.
enum { FIRST_WORK = 1 << 13, BURST_WORK = 1 << 20 };

// So many pieces of a moving surface take as long as a segment.
enum { PIECES_PER_SEGMENT = 2 };

// Bounces that were asked for by their number may take so much work each, however many they are.
#define WORK_PER_BOUNCE 64

// Kicks speed the ball up exponentially if twice the work covers less than this many times the time.
#define RUNAWAY_GAIN 1.125

void pace_note(Pace *pace, const Geometry *geometry, const Prediction *prediction) {
    const Primitive *hit = prediction->end.last_hit;
    pace->work += 1 + (uint64_t)prediction->hit.pieces / PIECES_PER_SEGMENT;
    if (prediction->hit.fastest)
        pace->driver = prediction->hit.fastest->surface;
    else if (hit && (hit->mover || geometry_surface(geometry, hit)->kick > 0))
        pace->driver = geometry_surface(geometry, hit);
}

static real work_ahead(const Pace *pace, const Schedule *schedule, real clock, uint64_t bounces) {
    const real work = (real)(pace->work - pace->work_before), made = (real)(bounces - pace->bounces_before);
    const real span = clock - pace->since, spans = (schedule->time - clock) / span;
    const real by_time =
        work * (pace->driver->kick > 0 && span < RUNAWAY_GAIN * pace->span ? pow(2, spans) : spans);
    return schedule->bounces > 0 && made > 0
               ? smaller(by_time, (real)(schedule->bounces - bounces) * (work / made - WORK_PER_BOUNCE))
               : by_time;
}

// With no time limit and no bounce, the watchdog has the better message.
bool pace_check(Pace *pace, const Schedule *schedule, real clock, uint64_t bounces, Problem *problem) {
    if (pace->work < FIRST_WORK || pace->work < 2 * pace->work_before)
        return true;
    const bool judges =
        pace->driver && (bounces > pace->bounces_before || pace->has_hits ? pace->work >= BURST_WORK
                                                                          : isfinite(schedule->time));
    if (judges && work_ahead(pace, schedule, clock, bounces) > SEGMENTS_AHEAD_MAX)
        return FAIL(problem, "%s %s so fast that the run would take hours; end it sooner with --time",
                    surface_name(pace->driver, &(NameBuffer){0}),
                    pace->driver->kick > 0 ? "drives the ball" : "moves");
    *pace = (Pace){pace->work, pace->driver, false, pace->work, bounces, clock, clock - pace->since};
    return true;
}

void pace_restart(Pace *pace, const Sink *sink, real clock) {
    *pace = (Pace){.since = clock};
    if (sink->hint)
        sink->hint(HINT_RATTLE_ENDED, clock);
}

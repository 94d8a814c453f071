#include "run/pace.h"

#include "run/watchdog.h"

// It is first measured after so many segments, and again each time that they have doubled.
enum { FIRST_SEGMENTS = 1 << 15 };

// Bounces that were asked for by their number may take so many segments each, however many they are.
#define SEGMENTS_PER_BOUNCE 16

void pace_note(Pace *pace, const Geometry *geometry, const Segment *segment, const BallState *ball) {
    pace->segments++;
    if (segment->fastest)
        pace->driver = segment->fastest->surface;
    else if (ball->last_hit &&
             (ball->last_hit->mover || geometry_surface(geometry, ball->last_hit)->kick > 0))
        pace->driver = geometry_surface(geometry, ball->last_hit);
}

bool pace_check(Pace *pace, const Schedule *schedule, real clock, uint64_t bounces, Problem *problem) {
    if (pace->segments < FIRST_SEGMENTS || pace->segments < 2 * pace->segments_before)
        return true;
    const real segments = (real)(pace->segments - pace->segments_before),
               made = (real)(bounces - pace->bounces_before);
    real ahead = (schedule->time - clock) / (clock - pace->since) * segments;
    if (schedule->bounces > 0 && made > 0)
        ahead = smaller(ahead, (real)(schedule->bounces - bounces) * (segments / made - SEGMENTS_PER_BOUNCE));
    *pace = (Pace){pace->segments, pace->driver, pace->segments, bounces, clock};
    // With no time limit and no bounce, the watchdog has the better message.
    return !(ahead > SEGMENTS_AHEAD_MAX) || !pace->driver || (isinf(schedule->time) && made == 0) ||
           FAIL(problem, "%s %s so fast that the run would take hours; end it sooner with --time",
                surface_name(pace->driver, &(NameBuffer){0}),
                surface_moves(pace->driver) ? "moves" : "drives the ball");
}

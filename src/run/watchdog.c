#include "run/watchdog.h"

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

bool watchdog_check(Watchdog *watchdog, const BallState *ball, real clock, real time_limit,
                    Problem *problem) {
    if (ball->stalls > STALLS_MAX)
        return FAIL(problem, "the ball is caught where the solver makes no headway");
    if (!(vec3_length(ball->body.position) + vec3_length(ball->body.twist.linear) + clock < RANGE_MAX))
        return FAIL(problem, "the run has gone beyond the range of numbers; end it sooner with --time");
    return !watchdog_sees_no_end(watchdog, QUIET_SEGMENTS, clock, time_limit) || goes_on_and_on(problem);
}

bool watchdog_fail_idle(Problem *problem) {
    return FAIL(problem, "nothing more is hit, but the surfaces move for ever; end the run with --time");
}

#include "input/options/aim_text.h"

bool aim_read(Slice text, Goal *goal, Problem *problem) {
    return value_vector(text, &goal->target, problem);
}

bool aim_finish(Goal *goal, const Launch *launch, Shot *shot, Problem *problem) {
    const real speed = launch_speed(launch);
    (void)goal;
    if (shot->schedule.stepped)
        return REFUSE(problem, "--aim needs a path, and with --stepped the ball jumps; leave one out");
    shot->ball.velocity = (Vec3){speed, 0, 0};
    return speed > 0 || REFUSE(problem, "--aim finds only the direction; add a --speed above 0");
}

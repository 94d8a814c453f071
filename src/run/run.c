#include "run/run.h"

#include "engine/proxy.h"
#include "run/fixed_step.h"
#include "run/intrusion.h"
#include "run/single_ball.h"

#include <stdio.h>

enum { ADVICE_ROOM = 160 };

static bool check_clear(const Geometry *geometry, const Shot *shot, const char *verb, const char *advice,
                        Problem *problem) {
    Intrusion intrusion;
    NameBuffer buffer;
    if (!intrusion_find(geometry, shot, shot->ball.position, &intrusion))
        return OUT_OF_MEMORY(problem);
    return !intrusion.surface ||
           REFUSE(problem, "the ball %s %.6g deep inside %s; %s, or use a smaller --radius", verb,
                  (double)intrusion.depth, surface_name(intrusion.surface, &buffer), advice);
}

static bool check_start(const Geometry *geometry, const Shot *shot, const char *advice, Problem *problem) {
    const Vec3 at = shot->ball.position;
    const real size = geometry->solids.size;
    if (!aabb_contains(aabb_grown(shot->world.bounds, START_TOUCH * vec3_largest(at)), at))
        return REFUSE(problem, "the ball starts at %g,%g,%g, outside --bounds; move it in with --pos",
                      (double)at.x, (double)at.y, (double)at.z);
    if (size > 0 && size < 1 / RANGE_MAX)
        return REFUSE(problem, "the scene is only %g across; give it in a smaller unit", (double)size);
    return check_clear(geometry, shot, "starts", advice, problem);
}

bool run_check_start(const Geometry *geometry, const Shot *shot, Problem *problem) {
    return check_start(geometry, shot, "move it clear with --pos", problem);
}

bool run_check_start_with_hint(const Geometry *geometry, const Shot *shot, Problem *problem) {
    Vec3 clear = shot->ball.position;
    if (run_check_start(geometry, shot, problem))
        return true;
    if (!intrusion_undo(geometry, shot, &clear))
        return false;
    char advice[ADVICE_ROOM];
    snprintf(advice, sizeof advice, "move it clear with --pos " PLACE_FORMAT, PLACE(clear));
    return check_start(geometry, shot, advice, problem);
}

bool run_check_target(const Geometry *geometry, const Shot *shot, Vec3 target, Problem *problem) {
    char advice[ADVICE_ROOM] = "move the target to where its centre can go";
    Vec3 clear = target;
    if (intrusion_undo(geometry, shot, &clear))
        snprintf(advice, sizeof advice,
                 "the target is for its centre, so did you mean " PLACE_FORMAT "? Aim there", PLACE(clear));
    // Planes then face the target: one that is well behind a plane is only out of reach.
    Shot there = *shot;
    there.ball.position = target;
    return check_clear(geometry, &there, "would be", advice, problem);
}

bool run_shot(const Geometry *geometry, const Shot *shot, const Sink *sink, Problem *problem) {
    Model model;
    bool ok = model_open(&model, geometry, shot, proxy_shape(geometry, shot->ball.radius)) ||
              OUT_OF_MEMORY(problem);
    if (ok) {
        Timeline timeline;
        timeline_begin(&timeline, &model, sink);
        ok = (shot->schedule.stepped ? fixed_step_run : single_ball_run)(&model, &timeline, problem);
        timeline_close(&timeline);
    }
    model_close(&model);
    return ok;
}

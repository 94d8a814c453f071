#include "run/run.h"

#include "engine/proxy.h"
#include "run/balls/clearance.h"
#include "run/balls/many_balls.h"
#include "run/fixed_step.h"
#include "run/intrusion.h"
#include "run/single_ball.h"
#include "run/twins/escort.h"

#include <stdio.h>

enum { ADVICE_ROOM = 160 };

static const char *subject_of(const Shot *shot, uint32_t ball, NameBuffer *buffer) {
    return shot_ball_count(shot) > 1 ? ball_name(shot->balls, ball, buffer) : "the ball";
}

static const char *option_of_start(const Shot *shot) {
    return shot->balls ? "--pos or --ball" : "--pos";
}

static bool check_clear(const Geometry *geometry, const Shot *shot, const char *subject, const char *verb,
                        const char *advice, Problem *problem) {
    if (layer_is_empty(&geometry->solids))
        return true;
    const Intrusion intrusion = intrusion_find(geometry, shot, shot->ball.position);
    NameBuffer buffer;
    return !intrusion.surface ||
           REFUSE(problem, "%s %s %.6g deep inside %s; %s, or use a smaller --radius", subject, verb,
                  (double)intrusion.depth, surface_name(intrusion.surface, &buffer), advice);
}

static bool check_bounds(const Shot *shot, const char *subject, const char *option, Problem *problem) {
    const Vec3 at = shot->ball.position;
    return aabb_contains(aabb_grown(shot->world.bounds, START_TOUCH * vec3_largest(at)), at) ||
           REFUSE(problem, "%s starts at %g,%g,%g, outside --bounds; move it in with %s", subject,
                  (double)at.x, (double)at.y, (double)at.z, option);
}

static bool check_start(const Geometry *geometry, const Shot *shot, const char *advice, Problem *problem) {
    const real size = geometry->solids.size;
    NameBuffer buffer;
    const char *subject = subject_of(shot, 0, &buffer);
    if (!check_bounds(shot, subject, option_of_start(shot), problem))
        return false;
    if (size > 0 && size < 1 / RANGE_MAX)
        return REFUSE(problem, "the scene is only %g across; give it in a smaller unit", (double)size);
    return clearance_check_first(geometry, shot, problem) &&
           check_clear(geometry, shot, subject, "starts", advice, problem);
}

static void advise_clear_start(char advice[ADVICE_ROOM], const Geometry *geometry, const Shot *shot,
                               const char *option) {
    Vec3 clear = shot->ball.position;
    if (intrusion_undo(geometry, shot, &clear))
        snprintf(advice, ADVICE_ROOM, "move it clear with %s " PLACE_FORMAT, option, PLACE(clear));
    else
        snprintf(advice, ADVICE_ROOM, "move it clear with %s", option);
}

static bool check_other(const Geometry *geometry, const Shot *shot, uint32_t ball, Problem *problem) {
    const Shot own = shot_alone(shot, ball);
    NameBuffer buffer;
    char advice[ADVICE_ROOM];
    const char *subject = subject_of(shot, ball, &buffer);
    if (!check_bounds(&own, subject, "--ball", problem))
        return false;
    if (check_clear(geometry, &own, subject, "starts", "", problem))
        return true;
    advise_clear_start(advice, geometry, &own, "--ball");
    return check_clear(geometry, &own, subject, "starts", advice, problem);
}

bool run_check_other_balls(const Geometry *geometry, const Shot *shot, Problem *problem) {
    bool ok = shot_ball_count(shot) == 1 || clearance_check_others(geometry, shot, problem);
    for (uint32_t ball = 1; ok && ball < shot_ball_count(shot); ball++)
        ok = check_other(geometry, shot, ball, problem);
    return ok;
}

bool run_check_start(const Geometry *geometry, const Shot *shot, Problem *problem) {
    return check_start(geometry, shot, "move it clear with --pos", problem);
}

bool run_check_start_with_hint(const Geometry *geometry, const Shot *shot, Problem *problem) {
    if (run_check_start(geometry, shot, problem))
        return true;
    char advice[ADVICE_ROOM];
    advise_clear_start(advice, geometry, shot, option_of_start(shot));
    return check_start(geometry, shot, advice, problem);
}

static bool is_in_brick(const Geometry *geometry, const Shot *shot, Vec3 centre) {
    const Surface *surface = intrusion_find(geometry, shot, centre).surface;
    return surface && surface->breaks > 0;
}

bool run_check_target(const Geometry *geometry, const Shot *shot, Vec3 target, Problem *problem) {
    char advice[ADVICE_ROOM] = "move the target to where its centre can go";
    Vec3 clear = target;
    Geometry fixed = *geometry; // the others may have made way by then
    if (geometry->moves)
        fixed.solids.movers = (Movers){0};
    if (geometry->has_breaks && is_in_brick(&fixed, shot, target))
        return true;
    if (intrusion_undo(&fixed, shot, &clear))
        snprintf(advice, sizeof advice,
                 "the target is for its centre, so did you mean " PLACE_FORMAT "? Aim there", PLACE(clear));
    // Planes then face the target: one that is well behind a plane is only out of reach.
    Shot there = *shot;
    there.ball.position = target;
    return check_clear(&fixed, &there, "the ball", "would be", advice, problem);
}

static bool run_stepped(const Geometry *geometry, const Shot *shot, const Sink *sink, Problem *problem) {
    Model model;
    Timeline timeline;
    model_open(&model, geometry, shot, proxy_shape(geometry, &shot->ball));
    timeline_begin(&timeline, &model, sink);
    const bool ok = fixed_step_run(&model, &timeline, problem);
    timeline_close(&timeline);
    model_close(&model);
    return ok;
}

bool run_shot(const Geometry *geometry, const Shot *shot, const Sink *sink, Problem *problem) {
    if (shot->schedule.stepped)
        return run_stepped(geometry, shot, sink, problem);
    const DriverKind *kind =
        shot_ball_count(shot) > 1 || geometry_repeats(geometry) ? &many_balls_driver : &single_ball_driver;
    const DriverSetup setup = {geometry, shot, .sink = sink};
    if (sink->estimates.lyapunov || sink->estimates.uncertainty)
        return escort_run(kind, &setup, problem);
    Driver *driver = kind->open(&setup, problem);
    if (!driver)
        return false;
    const bool ok = kind->run(driver, PAUSE_NEVER, problem);
    kind->close(driver);
    return ok;
}

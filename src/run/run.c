#include "run/run.h"

#include "collide/overlap.h"
#include "engine/proxy.h"
#include "run/fixed_step.h"
#include "run/single_ball.h"

#include <stdlib.h>

static bool check_clear(const Geometry *geometry, const Shot *shot, const char *verb, const char *advice,
                        Problem *problem) {
    const Ball *ball = &shot->ball;
    Collider collider;
    Overlaps overlaps = {0};
    bool ok = (collider_open(&collider, geometry, shot, proxy_shape(geometry, ball->radius)) &&
               overlaps_find(&overlaps, &collider, ball->position, ball->radius)) ||
              OUT_OF_MEMORY(problem);
    const real size = collider_size(&collider),
               margin = collider_start_margin(&collider, size, ball->position);
    for (size_t i = 0; ok && i < overlaps.count; i++) {
        const Primitive *primitive = overlaps.items[i].primitive;
        const real depth = ball->radius - overlaps.items[i].distance;
        NameBuffer buffer;
        if (depth > margin_for(primitive, size, margin))
            ok = REFUSE(problem, "the ball %s %.6g deep inside %s; %s, or use a smaller --radius", verb,
                        (double)depth, surface_name(geometry_surface(geometry, primitive), &buffer), advice);
    }
    free(overlaps.items);
    collider_close(&collider);
    return ok;
}

bool run_check_start(const Geometry *geometry, const Shot *shot, Problem *problem) {
    const Vec3 at = shot->ball.position;
    const real size = geometry->solids.size;
    if (!aabb_contains(aabb_grown(shot->world.bounds, START_TOUCH * vec3_largest(at)), at))
        return REFUSE(problem, "the ball starts at %g,%g,%g, outside --bounds; move it in with --pos",
                      (double)at.x, (double)at.y, (double)at.z);
    if (size > 0 && size < 1 / RANGE_MAX)
        return REFUSE(problem, "the scene is only %g across; give it in a smaller unit", (double)size);
    return check_clear(geometry, shot, "starts", "move it clear with --pos", problem);
}

bool run_check_target(const Geometry *geometry, const Shot *shot, Vec3 target, Problem *problem) {
    Shot there = *shot;
    there.ball.position = target;
    return check_clear(geometry, &there, "would be", "move the target to where its centre can go", problem);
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

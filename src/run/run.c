#include "run/run.h"

#include "collide/overlap.h"
#include "run/fixed_step.h"
#include "run/single_ball.h"

#include <stdlib.h>

static bool check_clear(const Geometry *geometry, const Shot *shot, const char *verb, const char *advice,
                        Problem *problem) {
    const Ball *ball = &shot->ball;
    Space space;
    Overlaps overlaps = {0};
    bool ok = (space_open(&space, geometry, shot) && overlaps_find(&overlaps, &space, ball->position)) ||
              OUT_OF_MEMORY(problem);
    for (size_t i = 0; ok && i < overlaps.count; i++) {
        const Primitive *primitive = overlaps.items[i].primitive;
        const real depth = ball->radius - overlaps.items[i].distance;
        NameBuffer buffer;
        if (depth > space_margin_for(&space, primitive, space_start_margin(&space, ball->position)))
            ok = REFUSE(problem, "the ball %s %.6g deep inside %s; %s, or use a smaller --radius", verb,
                        depth, surface_name(space_surface(&space, primitive), &buffer), advice);
    }
    free(overlaps.items);
    space_close(&space);
    return ok;
}

bool run_check_start(const Geometry *geometry, const Shot *shot, Problem *problem) {
    const Vec3 at = shot->ball.position;
    if (!aabb_contains(aabb_grown(shot->world.bounds, START_TOUCH * vec3_largest(at)), at))
        return REFUSE(problem, "the ball starts at %g,%g,%g, outside --bounds; move it in with --pos", at.x,
                      at.y, at.z);
    if (geometry->solids.size > 0 && geometry->solids.size < 1 / RANGE_MAX)
        return REFUSE(problem, "the scene is only %g across; give it in a smaller unit",
                      geometry->solids.size);
    return check_clear(geometry, shot, "starts", "move it clear with --pos", problem);
}

bool run_check_target(const Geometry *geometry, const Shot *shot, Vec3 target, Problem *problem) {
    Shot there = *shot;
    there.ball.position = target;
    return check_clear(geometry, &there, "would be", "move the target to where its centre can go", problem);
}

bool run_shot(const Geometry *geometry, const Shot *shot, const Sink *sink, Problem *problem) {
    Space space;
    if (!space_open(&space, geometry, shot)) {
        space_close(&space);
        return OUT_OF_MEMORY(problem);
    }
    Sensors sensors = {.space = &space, .shot = shot};
    Report report;
    report_begin(&report, shot, sink);
    const bool ok = shot->schedule.stepped
                        ? stepped_run(&space, &sensors, &report, problem)
                        : flight_run(&(Flight){&space, &report, &sensors, .shot = shot}, problem);
    report_close(&report);
    sensors_free(&sensors);
    space_close(&space);
    return ok;
}

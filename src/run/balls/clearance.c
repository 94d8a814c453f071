#include "run/balls/clearance.h"

#include "run/balls/nearby.h"
#include "scene/period.h"

#include <stdlib.h>

// Any wider, it could touch another ball and that one's copy across a whole period.
static bool check_width(const Geometry *geometry, const Shot *shot, uint32_t ball, Problem *problem) {
    const real width = 2 * shot_ball(shot, ball)->radius;
    for (int axis = 0; axis < 3; axis++) {
        const real period = vec3_get(geometry->period, axis);
        if (period > 0 && width > period / 2)
            return REFUSE(
                problem,
                "%s is %g wide, which is more than half the period of %g along %c; use a smaller radius, or a longer --periodic",
                ball_name(shot->balls, ball, &(NameBuffer){0}), (double)width, (double)period, "xyz"[axis]);
    }
    return true;
}

static bool check_pair(const Geometry *geometry, const Shot *shot, uint32_t first, uint32_t second,
                       Problem *problem) {
    const Ball *a = shot_ball(shot, first), *b = shot_ball(shot, second);
    const real touch = a->radius + b->radius,
               depth = touch - vec3_length(period_wrap(geometry->period, vec3_sub(a->position, b->position)));
    NameBuffer buffer, other;
    return depth <=
               START_TOUCH * larger(touch, smaller(vec3_largest(a->position), vec3_largest(b->position))) ||
           REFUSE(
               problem,
               "%s and %s start %.6g deep inside each other; move their centres at least %.12g apart, or use a smaller radius",
               ball_name(shot->balls, first, &buffer), ball_name(shot->balls, second, &other), (double)depth,
               (double)touch);
}

bool clearance_check_first(const Geometry *geometry, const Shot *shot, Problem *problem) {
    bool ok = check_width(geometry, shot, 0, problem);
    for (uint32_t other = 1; ok && other < shot_ball_count(shot); other++)
        ok = check_pair(geometry, shot, 0, other, problem);
    return ok;
}

static bool check_neighbours(const System *system, uint32_t ball, Nearbys *nearby, Problem *problem) {
    nearby_find(system, ball, system->particles[ball].position, NO_BALL, nearby);
    for (size_t i = 0; i < nearby->count; i++)
        if (nearby->items[i].ball >= ball &&
            !check_pair(system->geometry, system->shot, ball, nearby->items[i].ball, problem))
            return false;
    return true;
}

bool clearance_check_others(const Geometry *geometry, const Shot *shot, Problem *problem) {
    for (uint32_t ball = 1; ball < shot_ball_count(shot); ball++)
        if (!check_width(geometry, shot, ball, problem))
            return false;
    System system;
    Nearbys nearby = {0};
    system_open(&system, geometry, shot);
    bool ok = true;
    for (uint32_t ball = 1; ok && system.reach > 0 && ball < system.count; ball++)
        ok = check_neighbours(&system, ball, &nearby, problem);
    free(nearby.items);
    system_close(&system);
    return ok;
}

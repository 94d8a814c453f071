#include "scene/random_bars.h"

#include "base/random.h"
#include "math/angle.h"
#include "scene/tolerance.h"

#include <stdlib.h>
#include <string.h>

enum { TRIES_MAX = 10000 };

static bool clears_ball(Vec3 centre, real angle, real length, const BarField *field) {
    Vec3 along = angle_direction(angle), offset = vec3_sub(vec3_with(field->ball, 2, 0), centre);
    real nearest = larger(-length / 2, smaller(vec3_dot(offset, along), length / 2));
    real touch = START_TOUCH * (aabb_largest(field->bounds) + length);
    return vec3_length(vec3_madd(offset, along, -nearest)) > field->radius + touch;
}

static bool add_bar(Surfaces *surfaces, const Surface *pattern, Vec3 centre, real angle, Problem *problem) {
    Surface bar = surface_new(SURFACE_BAR);
    bar.stop = pattern->stop;
    bar.sensor = pattern->sensor;
    bar.material = pattern->material;
    bar.numbers[BAR_ANGLE] = angle;
    bar.numbers[BAR_LENGTH] = pattern->numbers[BARS_LENGTH];
    bar.name = pattern->name ? strdup(pattern->name) : NULL;
    bar.points = malloc(sizeof *bar.points);
    if (!bar.points || (pattern->name && !bar.name)) {
        surface_free(&bar);
        return OUT_OF_MEMORY(problem);
    }
    bar.points[bar.point_count++] = centre;
    return surfaces_add(surfaces, &bar, problem);
}

// Scene files depend on the order of these draws, which are doubles whatever `real` is.
static bool place_bar(Surfaces *surfaces, const Surface *pattern, const BarField *field, Random *random,
                      Problem *problem) {
    for (int tries = 0; tries < TRIES_MAX; tries++) {
        real x = random_between(random, (double)field->bounds.min.x, (double)field->bounds.max.x);
        real y = random_between(random, (double)field->bounds.min.y, (double)field->bounds.max.y);
        real angle = random_between(random, 0, 180);
        if (clears_ball((Vec3){x, y, 0}, angle, pattern->numbers[BARS_LENGTH], field))
            return add_bar(surfaces, pattern, (Vec3){x, y, 0}, angle, problem);
    }
    return REFUSE(problem, "the ball leaves no room for a bar; widen --bounds or use a smaller --radius");
}

static bool scatter(Surfaces *surfaces, const Surface *pattern, const BarField *field, Problem *problem) {
    if (aabb_is_everywhere(field->bounds))
        return REFUSE(problem, "the bars need a field to lie in; add one such as --bounds -9,-5:9,5");
    Random random = {(uint64_t)pattern->numbers[BARS_SEED]};
    for (size_t left = (size_t)pattern->numbers[BARS_COUNT]; left > 0; left--)
        if (!place_bar(surfaces, pattern, field, &random, problem))
            return false;
    return true;
}

bool random_bars_scatter(Surfaces *surfaces, const BarField *field, Problem *problem) {
    if (surfaces->of_kind[SURFACE_RANDOM_BARS] == 0)
        return true;
    Surfaces given = *surfaces;
    *surfaces = (Surfaces){0};
    bool ok = true;
    for (size_t i = 0; ok && i < given.list.count; i++) {
        Surface *surface = &given.list.items[i];
        ok = surface->kind == SURFACE_RANDOM_BARS ? scatter(surfaces, surface, field, problem)
                                                  : surfaces_add(surfaces, surface, problem);
    }
    surfaces_free(&given);
    return ok || LOCATE(problem, "--random-bars");
}

#include "scene/random_bars.h"

#include "base/random.h"

enum { TRIES_MAX = 10000 };

// The bar has the attributes of the pattern. It turns about its own centre, unless the pattern has a pivot.
static Surface make_bar(const Surface *pattern, Vec3 centre, real angle) {
    Surface bar = *pattern;
    bar.kind = SURFACE_BAR;
    bar.planar = true;
    bar.numbers[BAR_ANGLE] = angle;
    bar.numbers[BAR_LENGTH] = pattern->numbers[BARS_LENGTH];
    bar.name = pattern->name ? memory_copy_text(pattern->name) : NULL;
    bar.points = memory_resize(NULL, 1, sizeof *bar.points);
    bar.points[bar.point_count++] = centre;
    if (pattern->movement) {
        bar.movement = memory_resize(NULL, 1, sizeof *bar.movement);
        *bar.movement = *pattern->movement;
        bar.movement->pivot = pattern->movement->has_pivot ? pattern->movement->pivot : centre;
        bar.movement->has_pivot = true; // so that it is printed: the centre of its box may differ by rounding
    }
    return bar;
}

static bool clears_balls(const Surface *bar, const Shot *shot) {
    const Pose start = surface_pose(bar, 0);
    const real length = bar->numbers[BAR_LENGTH];
    const Vec3 along = angle_direction(bar->numbers[BAR_ANGLE]);
    const real touch = START_TOUCH * (aabb_largest(shot->world.bounds) + length);
    for (uint32_t i = 0; i < shot_ball_count(shot); i++) {
        const Ball *ball = shot_ball(shot, i);
        if (!ball_is_placed(ball))
            continue;
        const Vec3 offset =
            vec3_sub(vec3_with(pose_point_back(&start, ball->position), 2, 0), bar->points[0]);
        const real nearest = larger(-length / 2, smaller(vec3_dot(offset, along), length / 2));
        if (vec3_length(vec3_madd(offset, along, -nearest)) <= ball->radius + touch)
            return false;
    }
    return true;
}

// Scene files depend on the order of these draws, which are doubles whatever `real` is.
static bool place_bar(Surfaces *surfaces, const Surface *pattern, const Shot *shot, Random *random,
                      Problem *problem) {
    for (int tries = 0; tries < TRIES_MAX; tries++) {
        real x = random_between(random, (double)shot->world.bounds.min.x, (double)shot->world.bounds.max.x);
        real y = random_between(random, (double)shot->world.bounds.min.y, (double)shot->world.bounds.max.y);
        Surface bar = make_bar(pattern, (Vec3){x, y, 0}, random_between(random, 0, 180));
        if (clears_balls(&bar, shot))
            return surfaces_add(surfaces, &bar, problem);
        surface_free(&bar);
    }
    return REFUSE(problem, "the ball leaves no room for a bar; widen --bounds or use a smaller --radius");
}

static bool scatter(Surfaces *surfaces, const Surface *pattern, const Shot *shot, Problem *problem) {
    if (aabb_is_everywhere(shot->world.bounds))
        return REFUSE(problem, "the bars need a field to lie in; add one such as --bounds -9,-5:9,5");
    Random random = {(uint64_t)pattern->numbers[BARS_SEED]};
    for (size_t left = (size_t)pattern->numbers[BARS_COUNT]; left > 0; left--)
        if (!place_bar(surfaces, pattern, shot, &random, problem))
            return false;
    return true;
}

bool random_bars_scatter(Surfaces *surfaces, const Shot *shot, Problem *problem) {
    if (surfaces->of_kind[SURFACE_RANDOM_BARS] == 0)
        return true;
    Surfaces given = *surfaces;
    *surfaces = (Surfaces){.period = given.period, .duration = given.duration};
    bool ok = true;
    for (size_t i = 0; ok && i < given.list.count; i++) {
        Surface *surface = &given.list.items[i];
        ok = surface->kind == SURFACE_RANDOM_BARS ? scatter(surfaces, surface, shot, problem)
                                                  : surfaces_add(surfaces, surface, problem);
    }
    surfaces_free(&given);
    return ok || LOCATE(problem, "--random-bars");
}

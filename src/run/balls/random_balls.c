#include "run/balls/random_balls.h"

#include "base/random.h"
#include "run/balls/pair_search.h"
#include "run/run.h"
#include "scene/period.h"

// The share of a large box that the method fills before no gap is left (Zhang and Torquato 2013).
#define SATURATION_2D 0.5471
#define SATURATION_3D 0.3842

// With fewer balls, chance may do better than that.
enum { SATURATION_BALLS = 100 };

// Near saturation ever more places are tried in vain. These are a second or two of work.
enum { TRIES_PER_BALL = 40, TRIES_MORE = 2000000 };

enum { LARGE_MAX = 64 };

typedef struct {
    Balls *balls;
    const Geometry *geometry;
    Shot shot; // of the ball that is being placed
    CellList cells;
    ARRAY(uint32_t) large; // the balls that are too large for the cells
} Placer;

static bool is_planar(const RandomBalls *group) {
    return group->box.min.z == group->box.max.z;
}

static bool is_clear_of_balls(const Placer *placer, Vec3 position, real radius) {
    const Vec3 period = placer->geometry->period, at = period_wrap(period, position);
    const size_t count =
        placer->cells.reach > 0 ? cell_list_around(&placer->cells, cell_list_place(&placer->cells, at)) : 0;
    for (size_t i = 0; i < count + placer->large.count; i++) {
        const Ball *other =
            &placer->balls->list
                 .items[i < count ? placer->cells.found[i].ball : placer->large.items[i - count]];
        const Vec3 offset = period_wrap(period, vec3_sub(position, other->position));
        if (vec3_dot(offset, offset) < (radius + other->radius) * (radius + other->radius))
            return false;
    }
    return true;
}

static bool is_clear(Placer *placer, Vec3 position) {
    placer->shot.ball.position = position;
    return aabb_contains(placer->shot.world.bounds, position) &&
           is_clear_of_balls(placer, position, placer->shot.ball.radius) &&
           run_starts_clear(placer->geometry, &placer->shot);
}

// Scene files depend on the order of these draws, which are doubles whatever `real` is.
static Vec3 draw_point(Random *random, Aabb box) {
    const real x = random_between(random, (double)box.min.x, (double)box.max.x);
    const real y = random_between(random, (double)box.min.y, (double)box.max.y);
    const real z = random_between(random, (double)box.min.z, (double)box.max.z);
    return (Vec3){x, y, z};
}

// By rejection, since a sine is not the same on every machine.
static Vec3 draw_direction(Random *random, bool planar) {
    const Aabb cube = {{-1, -1, planar ? 0 : -1}, {1, 1, planar ? 0 : 1}};
    for (;;) {
        const Vec3 point = draw_point(random, cube);
        if (vec3_dot(point, point) <= 1 && !vec3_is_zero(point))
            return vec3_unit(point);
    }
}

static void file_ball(Placer *placer, uint32_t ball) {
    const Vec3 at = period_wrap(placer->geometry->period, placer->balls->list.items[ball].position);
    cell_list_insert(&placer->cells, cell_list_place(&placer->cells, at), ball);
}

// A few large balls would make the cells wide for all, so they are listed apart.
static void file_placed_balls(Placer *placer, const RandomBalls *group) {
    const Balls *balls = placer->balls;
    real widest = placer->shot.ball.radius;
    placer->large.count = 0;
    for (uint32_t i = 0; i < balls->list.count; i++)
        if (ball_is_placed(&balls->list.items[i]) &&
            balls->list.items[i].radius > 2 * placer->shot.ball.radius && placer->large.count < LARGE_MAX)
            ARRAY_PUSH(placer->large, i);
        else if (ball_is_placed(&balls->list.items[i]))
            widest = larger(widest, balls->list.items[i].radius);
    cell_list_close(&placer->cells);
    cell_list_open(&placer->cells, group->box, placer->geometry->period, widest + placer->shot.ball.radius,
                   balls->list.count, false);
    for (uint32_t i = 0; i < balls->list.count; i++)
        if (ball_is_placed(&balls->list.items[i]))
            file_ball(placer, i);
}

// How many there is room for, if they are many.
static real saturation_count(const RandomBalls *group, Vec3 period, real radius) {
    real count = is_planar(group) ? SATURATION_2D / M_PI : SATURATION_3D / (4 * M_PI / 3);
    for (int axis = 0; axis < (is_planar(group) ? 2 : 3); axis++) {
        const real extent = vec3_get(group->box.max, axis) - vec3_get(group->box.min, axis) + 2 * radius;
        count *= (vec3_get(period, axis) > 0 ? smaller(extent, vec3_get(period, axis)) : extent) / radius;
    }
    return count;
}

static bool refuse_crowd(const RandomBalls *group, real room, Problem *problem) {
    return REFUSE(
        problem,
        "%u balls do not fit: at random places there is room for about %.0f; ask for fewer or smaller ones, or give a larger box",
        (unsigned)group->count, (double)room);
}

static bool place_group(Placer *placer, const RandomBalls *group, Problem *problem) {
    Ball *const first = &placer->balls->list.items[group->first];
    const real room =
        first->radius > 0 ? saturation_count(group, placer->geometry->period, first->radius) : INFINITY;
    if (group->count > SATURATION_BALLS && group->count > room)
        return refuse_crowd(group, room, problem);
    placer->shot.ball = *first;
    file_placed_balls(placer, group);
    Random random = random_split((Random){group->seed}, (uint64_t)(group - placer->balls->random.items));
    uint32_t placed = 0;
    for (uint64_t tries = TRIES_PER_BALL * (uint64_t)group->count + TRIES_MORE;
         placed < group->count && tries > 0; tries--) {
        const Vec3 position = draw_point(&random, group->box);
        if (!is_clear(placer, position))
            continue;
        first[placed].position = position;
        first[placed].velocity =
            vec3_madd(VEC3_ZERO, draw_direction(&random, is_planar(group)), group->speed); // never -0
        file_ball(placer, group->first + placed++);
    }
    return placed == group->count || refuse_crowd(group, placed, problem);
}

bool random_balls_place(Balls *balls, const Surfaces *surfaces, const World *world, Problem *problem) {
    if (balls->random.count == 0)
        return true;
    Geometry geometry;
    Placer placer = {balls, &geometry, .shot.world = *world};
    bool ok = geometry_build(&geometry, surfaces, problem);
    for (size_t i = 0; ok && i < balls->random.count; i++)
        ok = place_group(&placer, &balls->random.items[i], problem) || LOCATE(problem, "--random-balls");
    free(placer.large.items);
    cell_list_close(&placer.cells);
    geometry_free(&geometry);
    return ok;
}

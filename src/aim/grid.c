#include "aim/grid.h"

#include "base/random.h"

#include <stdlib.h>

// The attempts for a grid, times the root of the work in each. So dearer paths get a coarser grid and more
// time, by equal factors, up to the work that is allowed.
#define BUDGET 1.5e5

#define RING_EDGE_MIN 4   // in patches: a direction every six degrees
#define RING_EDGE_MAX 256 // and every tenth of a degree
// In grids. Refining a sphere takes all that it is given, and a ring only as much as its chaos needs.
#define SPHERE_SPARE 2
#define RING_SPARE 6
#define RING_SHARE 3 // a divisor of the work, since a ring is fine with far fewer directions
#define WORK_MIN 36  // of an attempt, however short its path
#define PROBES 16    // to learn what an attempt costs
#define RING_SIDES 4
#define SPHERE_SIDES 6
#define SIDE (PATCH_CELLS + 1) // of a patch, in directions

// Then a ball that leaves the plane never comes back to it.
static bool is_flat(const Aim *aim) {
    const Shot *shot = &aim->shot;
    return !layer_is_deep(&aim->geometry->solids) && aim->target.z == shot->ball.position.z &&
           shot->world.gravity.z == 0 && shot->world.air.wind.z == 0 && shot->ball.spin.x == 0 &&
           shot->ball.spin.y == 0;
}

static Vec3 axis_of(const Aim *aim, Launches launches) {
    return launches == LAUNCHES_LEVEL && !is_flat(aim) ? aim->floor.normal : (Vec3){0, 0, is_flat(aim)};
}

uint64_t grid_least_attempts(const Aim *aim, Launches launches) {
    return vec3_is_zero(axis_of(aim, launches)) ? SPHERE_SIDES * SIDE * SIDE
                                                : RING_SIDES * RING_EDGE_MIN * SIDE;
}

// The mean for the ring round the axis, or without one for the sphere.
static real work_of_an_attempt(const Aim *aim, Vec3 axis, Tally *tally) {
    Tally probes = TALLY_EMPTY;
    Passes passes = {0};
    Random random = {0};
    for (int i = 0; i < PROBES; i++) {
        Vec3 direction = VEC3_ZERO;
        for (int k = 0; k < 3; k++)
            direction = vec3_with(direction, k, random_between(&random, -1, 1));
        attempt_run(&passes, aim, vec3_across(direction, axis), &probes);
    }
    free(passes.items);
    tally->work += probes.work;
    return larger((real)probes.work / PROBES, WORK_MIN);
}

static bool cover_ring(Grid *grid, real wanted, real affordable) {
    const real attempts = smaller(wanted, affordable / RING_SHARE);
    const int edge = (int)smaller(larger(attempts / RING_SIDES / SIDE, RING_EDGE_MIN), RING_EDGE_MAX);
    grid->spacing = 2.0 / (edge * PATCH_CELLS);
    grid->spare = (uint64_t)attempts * RING_SPARE;
    return patches_cover_ring(&grid->patches, grid->axis, edge);
}

static bool cover_sphere(Grid *grid, real wanted, real affordable) {
    const int edge = (int)larger(
        smaller(ceil(sqrt(wanted / SPHERE_SIDES) / SIDE), sqrt(affordable / SPHERE_SIDES) / SIDE), 1);
    grid->spacing = 2.0 / (edge * PATCH_CELLS);
    grid->spare = (uint64_t)smaller(wanted, affordable) * SPHERE_SPARE;
    return patches_cover_sphere(&grid->patches, edge);
}

static bool cover(Grid *grid, const Aim *aim, uint64_t work, Tally *tally) {
    const real each = work_of_an_attempt(aim, grid->axis, tally);
    return (vec3_is_zero(grid->axis) ? cover_sphere : cover_ring)(grid, BUDGET / sqrt(each),
                                                                  (real)work / each);
}

static bool add_direction(Grid *grid, Vec3 direction) {
    return ARRAY_PUSH(grid->patches, ((Patch){direction, .axis = grid->axis}));
}

static bool add_left_and_right(Grid *grid, const Floor *floor) {
    const Vec3 level = vec3_cross(grid->axis, floor->normal);
    return add_direction(grid, level) && add_direction(grid, vec3_scale(level, -1));
}

Grid grid_lay(const Aim *aim, Launches launches, const Directions *images, uint64_t work, Tally *tally) {
    const bool level = launches == LAUNCHES_LEVEL;
    Grid grid = {.axis = axis_of(aim, launches)};
    bool ok = level && is_flat(aim) ? add_left_and_right(&grid, &aim->floor) : cover(&grid, aim, work, tally);
    for (size_t i = 0; ok && i < images->count; i++)
        if (aim_is_level(aim, images->items[i]) == level)
            ok = add_direction(&grid, images->items[i]);
    tally->out_of_memory |= !ok;
    return grid;
}

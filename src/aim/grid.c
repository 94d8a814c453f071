#include "aim/grid.h"

#include "aim/images.h"
#include "base/random.h"

#include <stdlib.h>

// The attempts for a grid, times the root of the work in each. So dearer paths get a coarser grid and more
// time, by equal factors, up to the most work for a sphere or a ring.
#define BUDGET 1e5
#define SPHERE_WORK_MAX 3e6
#define RING_WORK_MAX 1e6

enum {
    RING_EDGE_MAX = 256, // in patches: a direction every tenth of a degree
    // In grids. Refining a sphere takes all that it is given, and a ring only as much as its chaos needs.
    SPHERE_SPARE = 2,
    RING_SPARE = 6,
    WORK_MIN = 16, // of an attempt, however short its path
    PROBES = 16,   // to learn what an attempt costs
};

// Then a ball that leaves the plane never comes back to it.
static bool is_flat(const Aim *aim) {
    const Shot *shot = &aim->shot;
    return !layer_is_deep(&aim->geometry->solids) && aim->target.z == shot->ball.position.z &&
           shot->world.gravity.z == 0 && shot->world.air.wind.z == 0 && shot->ball.spin.x == 0 &&
           shot->ball.spin.y == 0;
}

// For the ring round the axis, or without one for the sphere.
static real attempts_for(const Aim *aim, Vec3 axis) {
    Tally tally = TALLY_EMPTY;
    Attempt attempt = {0};
    Random random = {0};
    for (int i = 0; i < PROBES; i++) {
        Vec3 direction = VEC3_ZERO;
        for (int k = 0; k < 3; k++)
            direction = vec3_with(direction, k, random_between(&random, -1, 1));
        attempt_run(&attempt, aim, vec3_across(direction, axis), aim->bounces, &tally);
    }
    free(attempt.passes.items);
    const real work = larger((real)tally.work / PROBES, WORK_MIN);
    return smaller(BUDGET / sqrt(work), (vec3_is_zero(axis) ? SPHERE_WORK_MAX : RING_WORK_MAX) / work);
}

// In patches.
static int edge_for(real attempts, bool ring) {
    return (int)(ring ? smaller(ceil(attempts / 4 / (PATCH_CELLS + 1)), RING_EDGE_MAX)
                      : ceil(sqrt(attempts / 6) / (PATCH_CELLS + 1)));
}

// A launch along the floor makes no bounce, and the grid would meet one only by chance.
static bool add_level_launches(Grid *grid, const Aim *aim) {
    if (vec3_is_zero(aim->floor))
        return true;
    if (vec3_is_zero(grid->axis))
        return patches_cover_ring(&grid->patches, aim->floor, edge_for(attempts_for(aim, aim->floor), true));
    const Vec3 level = vec3_cross(grid->axis, aim->floor);
    return ARRAY_PUSH(grid->patches, ((Patch){level, .axis = grid->axis})) &&
           ARRAY_PUSH(grid->patches, ((Patch){vec3_scale(level, -1), .axis = grid->axis}));
}

bool grid_lay(Grid *grid, const Aim *aim) {
    const bool flat = is_flat(aim);
    const Vec3 axis = {0, 0, flat};
    const real attempts = attempts_for(aim, axis);
    const int edge = edge_for(attempts, flat);
    *grid = (Grid){
        .axis = axis, 2.0 / (edge * PATCH_CELLS), (uint64_t)attempts * (flat ? RING_SPARE : SPHERE_SPARE)};
    return (flat ? patches_cover_ring(&grid->patches, axis, edge)
                 : patches_cover_sphere(&grid->patches, edge)) &&
           add_level_launches(grid, aim) && images_find(&grid->patches, aim, axis);
}

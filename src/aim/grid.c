#include "aim/grid.h"

#include "aim/speeds.h"
#include "base/random.h"

#include <stdlib.h>

// The attempts for a grid, times the root of the work in each. So dearer paths get a coarser grid and more
// time, by equal factors, up to the work that is allowed.
#define BUDGET 1.5e5

#define RING_EDGE_MIN 4   // in patches: a direction every six degrees
#define RING_EDGE_MAX 256 // and every tenth of a degree
#define BARE_RING_EDGE 2  // for flat launches on a bare plane, which has no narrow windows
// In grids. Refining a sphere takes all that it is given, and a ring only as much as its chaos needs.
#define SPHERE_SPARE 2
#define RING_SPARE 6
#define RING_SHARE 3 // a divisor of the work, since a ring is fine with far fewer directions
#define WORK_MIN 36  // of an attempt, however short its path
#define PROBES 16    // to learn what an attempt costs
#define RING_SIDES 4
#define SPHERE_SIDES 6
#define SIDE (PATCH_CELLS + 1) // of a patch, in launches

// A divisor of the attempts, for a narrow search.
#define NARROW_SHARE 4
#define NARROW_PROBES_WORK 60000 // after which it has learnt enough: the grid will be the coarsest

// In patches for each rung of speed: alone, and along with each side of a ring.
#define RAY_DENSITY_MIN 0.5
#define RAY_DENSITY_MAX 8
#define DISC_DENSITY_MAX 6

// The tangent of the widest angle to the target, among the launches ahead.
#define AHEAD_TANGENT 1.0

Space grid_space(const Aim *aim, Launches launches) {
    const Goal *goal = &aim->goal;
    if (!goal->finds_direction || (goal->flat && aim->planar))
        return (Space){TURNS_NEVER, .scales = goal->finds_speed};
    if (aim->planar)
        return (Space){TURNS_IN_RING, .axis = vec3_axis(2)};
    return launches == LAUNCHES_OTHER ? (Space){.turning = TURNS_FREELY}
                                      : (Space){TURNS_IN_RING, aim->floor.normal, goal->finds_speed};
}

uint64_t grid_least_attempts(const Aim *aim) {
    if (space_unknowns(&aim->space) == 2)
        return (uint64_t)(aim->space.scales ? RING_SIDES : SPHERE_SIDES) * SIDE * SIDE;
    return (uint64_t)RING_SIDES * RING_EDGE_MIN * SIDE;
}

// What a grid is laid from.
typedef struct {
    const Aim *aim;
    Vec3 bearings[RING_SIDES]; // the directions that do not turn, or else some round the floor
    int bearing_count;
    Rungs rungs;             // of speed; both are 0 if it is given
    real wanted, affordable; // attempts
    real density;            // patches for each rung
} Layout;

// Along the floor. Any will do for a target that is straight above the start.
static Vec3 towards_target(const Aim *aim) {
    const Vec3 way = vec3_sub(aim_first_target(aim), aim->shot.ball.position);
    const Vec3 level = vec3_across(way, aim->floor.normal);
    return vec3_length(level) > AIM_HIT * aim->size ? vec3_unit(level) : vec3_any_across(aim->floor.normal);
}

static void add_bearings(Layout *layout, Vec3 first, Vec3 axis, int count) {
    for (; layout->bearing_count < count;
         first = count == 2 ? vec3_scale(first, -1) : vec3_cross(axis, first))
        layout->bearings[layout->bearing_count++] = first;
}

static void find_bearings(Layout *layout, Launches launches) {
    const Aim *aim = layout->aim;
    const Vec3 up = aim->floor.normal;
    if (!aim->goal.finds_direction)
        add_bearings(layout, aim->shot.ball.velocity, up, 1);
    else if (launches != LAUNCHES_OTHER && aim->planar)
        add_bearings(layout, vec3_cross(vec3_axis(2), up), up, 2);
    else if (aim->space.scales)
        add_bearings(layout, towards_target(aim), up, launches == LAUNCHES_AHEAD ? 1 : RING_SIDES);
}

static Polar random_launch(const Layout *layout, Random *random) {
    const Aim *aim = layout->aim;
    Vec3 direction = VEC3_ZERO;
    for (int k = 0; k < 3; k++)
        direction = vec3_with(direction, k, random_between(random, -1, 1));
    const real rung =
        aim->space.scales ? random_between(random, (double)layout->rungs.low, (double)layout->rungs.high) : 0;
    return (Polar){aim->space.turning == TURNS_NEVER ? layout->bearings[0]
                                                     : vec3_across(direction, aim->space.axis),
                   speed_at_octave(aim, octave_of_rung(rung))};
}

static void count_attempts(Layout *layout, uint64_t work, Tally *tally) {
    Tally probes = TALLY_EMPTY;
    Random random = {0};
    int count = 0;
    for (; count < PROBES && (!aim_is_narrow(layout->aim) || probes.work < NARROW_PROBES_WORK); count++)
        attempt_ending(layout->aim, random_launch(layout, &random), &probes);
    tally->work += probes.work;
    const real each = larger((real)probes.work / count, WORK_MIN);
    const real share = aim_is_narrow(layout->aim) ? NARROW_SHARE : 1;
    layout->wanted = BUDGET / sqrt(each) / share;
    layout->affordable = (real)work / each / share;
}

static real within(real value, real least, real most) {
    return smaller(larger(value, least), most);
}

static void cover_ring(Grid *grid, const Layout *layout) {
    const real attempts = smaller(layout->wanted, layout->affordable / RING_SHARE);
    const int least =
        layout->aim->goal.flat && aim_is_on_a_bare_plane(layout->aim) ? BARE_RING_EDGE : RING_EDGE_MIN;
    const int edge = (int)within(attempts / RING_SIDES / SIDE, least, RING_EDGE_MAX);
    grid->spacing = 2.0 / (edge * PATCH_CELLS);
    grid->spare = (uint64_t)attempts * RING_SPARE;
    patches_cover_ring(&grid->patches, layout->aim->space.axis, edge);
}

static void cover_sphere(Grid *grid, const Layout *layout) {
    const int edge = (int)larger(smaller(ceil(sqrt(layout->wanted / SPHERE_SIDES) / SIDE),
                                         sqrt(layout->affordable / SPHERE_SIDES) / SIDE),
                                 1);
    grid->spacing = 2.0 / (edge * PATCH_CELLS);
    grid->spare = (uint64_t)smaller(layout->wanted, layout->affordable) * SPHERE_SPARE;
    patches_cover_sphere(&grid->patches, edge);
}

static real rung_count(const Layout *layout) {
    return layout->rungs.high - layout->rungs.low;
}

// A ring of directions, with room for as many steps of speed.
static void cover_disc(Grid *grid, Layout *layout) {
    const real attempts = smaller(layout->wanted, layout->affordable);
    const int edge =
        (int)within(ceil(sqrt(attempts / RING_SIDES / rung_count(layout)) / SIDE), 1, DISC_DENSITY_MAX);
    layout->density = smaller(edge, attempts / (RING_SIDES * edge * SIDE * SIDE * rung_count(layout)));
    grid->spacing = 2.0 / (edge * PATCH_CELLS);
    grid->spare = (uint64_t)attempts * SPHERE_SPARE;
    patches_cover_ring(&grid->patches, layout->aim->space.axis, edge);
}

static void cover_ahead(Grid *grid, const Layout *layout) {
    const Vec3 ahead = layout->bearings[0], side = vec3_cross(layout->aim->floor.normal, ahead);
    grid->spacing = 2 * AHEAD_TANGENT / PATCH_CELLS;
    const Patch fan = {.corner.direction = vec3_madd(ahead, side, -AHEAD_TANGENT),
                       .step[0].direction = vec3_scale(side, grid->spacing)};
    ARRAY_PUSH(grid->patches, fan);
}

static void add_direction(Grid *grid, Vec3 direction) {
    ARRAY_PUSH(grid->patches, ((Patch){.corner.direction = direction}));
}

static void cover_bearings(Grid *grid, Layout *layout) {
    if (layout->aim->space.scales) {
        const real attempts = smaller(layout->wanted, layout->affordable / RING_SHARE);
        layout->density = within(attempts / layout->bearing_count / rung_count(layout) / SIDE,
                                 RAY_DENSITY_MIN, RAY_DENSITY_MAX);
        grid->spacing = 1 / (layout->density * PATCH_CELLS);
        grid->spare = (uint64_t)attempts * RING_SPARE;
    }
    for (int i = 0; i < layout->bearing_count; i++)
        add_direction(grid, layout->bearings[i]);
}

static void cover_directions(Grid *grid, Layout *layout, Launches launches, uint64_t work, Tally *tally) {
    const Space *space = &layout->aim->space;
    if (!space->scales && layout->bearing_count > 0) {
        cover_bearings(grid, layout);
    } else if (launches == LAUNCHES_AHEAD) {
        cover_ahead(grid, layout);
    } else {
        count_attempts(layout, work, tally);
        if (space->turning == TURNS_NEVER)
            cover_bearings(grid, layout);
        else if (space->turning == TURNS_FREELY)
            cover_sphere(grid, layout);
        else if (space->scales)
            cover_disc(grid, layout);
        else
            cover_ring(grid, layout);
    }
}

// Each patch gives way to a row of them, from slow to fast.
static void cover_speeds(Grid *grid, const Layout *layout) {
    const Patches directions = grid->patches;
    const int count = (int)larger(ceil(rung_count(layout) * layout->density), 1);
    const real width = rung_count(layout) / count;
    grid->patches = (Patches){0};
    for (size_t i = 0; i < directions.count; i++)
        for (int k = 0; k < count; k++)
            ARRAY_PUSH(grid->patches,
                       patch_over_octaves(directions.items[i], octave_of_rung(layout->rungs.low + k * width),
                                          octave_of_rung(layout->rungs.low + (k + 1) * width)));
    free(directions.items);
}

Grid grid_lay(const Aim *aim, Launches launches, const Directions *images, uint64_t work, Tally *tally) {
    Layout layout = {.aim = aim};
    find_bearings(&layout, launches);
    if (aim->space.scales)
        layout.rungs = rungs_worth_trying(aim, layout.bearings, layout.bearing_count, tally);
    Grid grid = {0};
    cover_directions(&grid, &layout, launches, work, tally);
    for (size_t i = 0; aim->space.turning != TURNS_NEVER && i < images->count; i++)
        if (aim_is_level(aim, images->items[i]) == (launches != LAUNCHES_OTHER))
            add_direction(&grid, images->items[i]);
    if (aim->space.scales)
        cover_speeds(&grid, &layout);
    return grid;
}

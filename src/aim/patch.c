#include "aim/patch.h"

#include <stdlib.h>

enum { SIDE = PATCH_CELLS + 1 };

// Neighbours whose paths part by more than this, in radians, leave too much unseen between them. A ring can
// afford to look closer.
#define SPREAD_MAX 0.3
#define RING_SPREAD_MAX 0.04

// On a coarse grid, they are that far apart from the launch on. They may then part by this many of its steps.
#define SPREAD_STEPS 2

// A guess misses by no more than this many times what a step to a neighbour changes.
#define STEPS_TO_HIT 2

// A pass is no guess if it misses by this many times the way that the ball can have gone.
#define REACH_MARGIN 2

typedef struct {
    const Patch *patch;
    const Aim *aim;
    int count[2]; // of directions along each side
    Passes at[SIDE][SIDE];
} Lattice;

// The side whose middle is `out`. With no `up`, it is only a line.
static bool cover_side(Patches *patches, Vec3 out, Vec3 across, Vec3 up, Vec3 axis, int along_edge) {
    const real width = 2.0 / along_edge;
    for (int i = 0; i < along_edge; i++)
        for (int j = 0; j < (vec3_is_zero(up) ? 1 : along_edge); j++) {
            const Patch patch = {
                vec3_madd(vec3_madd(out, across, i * width - 1), up, j * width - 1),
                {vec3_scale(across, width / PATCH_CELLS), vec3_scale(up, width / PATCH_CELLS)},
                .axis = axis};
            if (!ARRAY_PUSH(*patches, patch))
                return false;
        }
    return true;
}

bool patches_cover_sphere(Patches *patches, int along_edge) {
    for (int side = 0; side < 6; side++)
        if (!cover_side(patches, vec3_scale(vec3_axis(side % 3), side < 3 ? 1 : -1),
                        vec3_axis((side + 1) % 3), vec3_axis((side + 2) % 3), VEC3_ZERO, along_edge))
            return false;
    return true;
}

bool patches_cover_ring(Patches *patches, Vec3 axis, int along_edge) {
    Vec3 out = vec3_any_across(axis);
    for (int side = 0; side < 4; side++, out = vec3_cross(axis, out))
        if (!cover_side(patches, out, vec3_cross(axis, out), VEC3_ZERO, axis, along_edge))
            return false;
    return true;
}

static int count_along(const Patch *patch, int side) {
    return vec3_is_zero(patch->step[side]) ? 1 : SIDE;
}

size_t patch_attempts(const Patch *patch) {
    return (size_t)count_along(patch, 0) * (size_t)count_along(patch, 1);
}

static Vec3 direction_at(const Patch *patch, int i, int j) {
    return vec3_madd(vec3_madd(patch->corner, patch->step[0], i), patch->step[1], j);
}

static const Pass *match_at(const Lattice *lattice, int i, int j, const Pass *pass) {
    return i >= 0 && i < lattice->count[0] && j >= 0 && j < lattice->count[1]
               ? passes_match(&lattice->at[i][j], pass)
               : NULL;
}

// All hits are equal, so that a family of them gives one guess and not many.
static real rating(const Pass *pass, const Aim *aim) {
    return pass_hits(pass, aim) ? 0 : pass->miss;
}

// On a short hop, one may pass as it rises and the other as it falls, and each lead to a hit of its own.
static bool are_rivals(const Pass *a, const Pass *b) {
    return passes_agree(a, b, SPREAD_MAX) && vec3_distance(a->along, b->along) < SPREAD_MAX;
}

// Such as one of the thousand tiny hops after a launch along the floor.
static bool is_too_early(const Pass *pass, const Aim *aim) {
    const World *world = &aim->shot.world;
    const real top_speed =
        aim->speed + vec3_length(world->air.wind) + vec3_length(world->gravity) * pass->time;
    return pass->miss > REACH_MARGIN * top_speed * pass->time;
}

// The least miss among neighbours of its kind, if that is in reach of zero. Where it has none, as on a fine
// mesh, any neighbours must do to judge the reach by.
static bool is_guess(const Lattice *lattice, int i, int j, const Pass *pass) {
    const real own = rating(pass, lattice->aim);
    real change[2] = {-1, -1}; // among those of another kind, and of its own
    for (int k = 0; k < 9; k++) {
        const Pass *other = k == 4 ? NULL : match_at(lattice, i + k / 3 - 1, j + k % 3 - 1, pass);
        if (!other)
            continue;
        const bool alike = other->faces == pass->faces;
        const real rival = rating(other, lattice->aim);
        if (are_rivals(pass, other) && (rival < own || (rival == own && k < 4)))
            return false;
        change[alike] = larger(change[alike], vec3_distance(pass->offset, other->offset));
    }
    const real step = change[change[1] >= 0];
    return step >= 0 ? own <= STEPS_TO_HIT * step : own == 0 || lattice->count[0] > 1;
}

// The fewest bounces after which the paths from a cell's corners differ; UINT64_MAX if they never do.
static uint64_t first_difference(const Lattice *lattice, int i, int j) {
    uint64_t first = UINT64_MAX;
    const int corners = lattice->count[1] > 1 ? 4 : 2;
    const real spread = larger(corners == 4 ? SPREAD_MAX : RING_SPREAD_MAX,
                               SPREAD_STEPS * vec3_length(lattice->patch->step[0]));
    for (int k = 0; k < corners; k++) {
        const int next = (k + 1) % corners;
        const Passes *passes = &lattice->at[i + k % 2][j + k / 2];
        for (size_t n = 0; n < passes->count && passes->items[n].bounces < first; n++) {
            const Pass *other = match_at(lattice, i + next % 2, j + next / 2, &passes->items[n]);
            if (!other || !passes_agree(&passes->items[n], other, spread))
                first = passes->items[n].bounces;
        }
    }
    return first;
}

static bool note_guesses(const Lattice *lattice, int i, int j, Guesses *guesses) {
    const Patch *patch = lattice->patch;
    const Passes *passes = &lattice->at[i][j];
    for (size_t n = 0; n < passes->count; n++)
        if (!is_too_early(&passes->items[n], lattice->aim) && is_guess(lattice, i, j, &passes->items[n]) &&
            !ARRAY_PUSH(*guesses, ((Guess){passes->items[n], patch->axis, vec3_length(patch->step[0])})))
            return false;
    return true;
}

static bool note_finer(const Lattice *lattice, int i, int j, Patches *finer) {
    const Patch *patch = lattice->patch;
    if (i == PATCH_CELLS || j == PATCH_CELLS || vec3_length(patch->step[0]) < PATCH_CELLS * AIM_DELTA_MIN)
        return true;
    const Patch cell = {direction_at(patch, i, j),
                        {vec3_divide(patch->step[0], PATCH_CELLS), vec3_divide(patch->step[1], PATCH_CELLS)},
                        patch->axis,
                        first_difference(lattice, i, j)};
    return cell.bounces == UINT64_MAX || ARRAY_PUSH(*finer, cell);
}

void patch_examine(const Patch *patch, const Aim *aim, Guesses *guesses, Patches *finer, Tally *tally) {
    Lattice lattice = {patch, aim, .count = {count_along(patch, 0), count_along(patch, 1)}};
    const int across = lattice.count[1], count = lattice.count[0] * across;
    for (int k = 0; k < count; k++) {
        const Vec3 direction = direction_at(patch, k / across, k % across);
        if (across == 1 || !aim_is_nearly_level(aim, direction)) // a ring has those, which may slide for long
            attempt_run(&lattice.at[k / across][k % across], aim, direction, tally);
    }
    for (int k = 0; k < count; k++)
        tally->out_of_memory |= !note_guesses(&lattice, k / across, k % across, guesses) ||
                                !note_finer(&lattice, k / across, k % across, finer);
    for (int k = 0; k < count; k++)
        free(lattice.at[k / across][k % across].items);
}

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

// A hop that is a smaller share of the whole flight is not looked into.
#define HOP_SHARE_MIN 0.02

// A pass is no guess if it misses by this many times the way that the ball can have gone.
#define REACH_MARGIN 2

typedef struct {
    const Patch *patch;
    const Aim *aim;
    int count[2]; // of launches along each side
    Passes at[SIDE][SIDE];
} Lattice;

// The side whose middle is `out`. With no `up`, it is only a line.
static void cover_side(Patches *patches, Vec3 out, Vec3 across, Vec3 up, int along_edge) {
    const real width = 2.0 / along_edge;
    for (int i = 0; i < along_edge; i++)
        for (int j = 0; j < (vec3_is_zero(up) ? 1 : along_edge); j++) {
            const Patch patch = {.corner.direction =
                                     vec3_madd(vec3_madd(out, across, i * width - 1), up, j * width - 1),
                                 .step[0].direction = vec3_scale(across, width / PATCH_CELLS),
                                 .step[1].direction = vec3_scale(up, width / PATCH_CELLS)};
            ARRAY_PUSH(*patches, patch);
        }
}

void patches_cover_sphere(Patches *patches, int along_edge) {
    for (int side = 0; side < 6; side++)
        cover_side(patches, vec3_scale(vec3_axis(side % 3), side < 3 ? 1 : -1), vec3_axis((side + 1) % 3),
                   vec3_axis((side + 2) % 3), along_edge);
}

void patches_cover_ring(Patches *patches, Vec3 axis, int along_edge) {
    Vec3 out = vec3_any_across(axis);
    for (int side = 0; side < 4; side++, out = vec3_cross(axis, out))
        cover_side(patches, out, vec3_cross(axis, out), VEC3_ZERO, along_edge);
}

static real step_size(GridPoint step) {
    return vec3_length(step.direction) + step.octave;
}

static int count_along(const Patch *patch, int side) {
    return step_size(patch->step[side]) > 0 ? SIDE : 1;
}

Patch patch_over_octaves(Patch patch, real low, real high) {
    patch.corner.octave = low;
    patch.step[count_along(&patch, 0) > 1].octave = (high - low) / PATCH_CELLS;
    return patch;
}

// The size of the longer step between its launches.
static real patch_spacing(const Patch *patch) {
    return larger(step_size(patch->step[0]), patch->step[1].octave);
}

size_t patch_attempts(const Patch *patch) {
    return (size_t)count_along(patch, 0) * (size_t)count_along(patch, 1);
}

static GridPoint point_madd(GridPoint from, GridPoint step, int times) {
    return (GridPoint){vec3_madd(from.direction, step.direction, times), from.octave + step.octave * times};
}

static GridPoint point_at(const Patch *patch, int i, int j) {
    return point_madd(point_madd(patch->corner, patch->step[0], i), patch->step[1], j);
}

static GridPoint finer_step(GridPoint step) {
    return (GridPoint){vec3_divide(step.direction, PATCH_CELLS), step.octave / PATCH_CELLS};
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
// Resting places have no such twins, and are rivals however coarse the grid.
static bool are_rivals(const Aim *aim, const Pass *a, const Pass *b) {
    if (aim->goal.rest)
        return a->faces == b->faces;
    return passes_agree(a, b, SPREAD_MAX) && vec3_distance(a->along, b->along) < SPREAD_MAX;
}

// Such as one of the thousand tiny hops after a launch along the floor. Another ball may speed it up.
static bool is_too_early(const Pass *pass, const Aim *aim) {
    const World *world = &aim->shot.world;
    const Ball *ball = &aim->shot.ball;
    const real top_speed = pass->launch.speed + ball->radius * vec3_length(ball->spin) +
                           vec3_length(world->air.wind) + vec3_length(world->gravity) * pass->time;
    return shot_ball_count(&aim->shot) == 1 && pass->miss > REACH_MARGIN * top_speed * pass->time;
}

// If a hit is near, so are launches that get past the target, and they show the way better.
static bool has_stopped_short(const Pass *pass, const Aim *aim) {
    return !aim->goal.rest && vec3_is_zero(pass->along) && !pass_hits(pass, aim);
}

// Where the steps in speed are longer than those in direction, they may leave this kind of path at once. A
// turn then tells what they would change.
static real change_to(const Lattice *lattice, const Pass *pass, const Pass *other) {
    const real change = vec3_distance(pass->offset, other->offset);
    const real stretch = lattice->patch->step[1].octave / polar_distance(pass->launch, other->launch);
    return pass->launch.speed == other->launch.speed && stretch > 1 ? change * stretch : change;
}

// The least miss among neighbours of its kind, if that is in reach of zero. Where it has none, as on a fine
// mesh, any neighbours must do to judge the reach by.
static bool is_guess(const Lattice *lattice, int i, int j, const Pass *pass) {
    if (is_too_early(pass, lattice->aim) || has_stopped_short(pass, lattice->aim))
        return false;
    const real own = rating(pass, lattice->aim);
    real change[2] = {-1, -1}; // among those of another kind, and of its own
    for (int k = 0; k < 9; k++) {
        const Pass *other = k == 4 ? NULL : match_at(lattice, i + k / 3 - 1, j + k % 3 - 1, pass);
        if (!other)
            continue;
        const bool alike = other->faces == pass->faces;
        const real rival = rating(other, lattice->aim);
        if (are_rivals(lattice->aim, pass, other) && (rival < own || (rival == own && k < 4)))
            return false;
        change[alike] = larger(change[alike], change_to(lattice, pass, other));
    }
    const real step = change[change[1] >= 0];
    return step >= 0 ? own <= STEPS_TO_HIT * step : own == 0 || lattice->count[0] > 1;
}

// As the speed grows, a whole hop may sweep past the target between two launches. It can hit at either end.
static bool hop_sweeps_past(const Aim *aim, const Pass *a, const Pass *b) {
    const Vec3 sweep = vec3_sub(b->offset, a->offset);
    return !aim->goal.finds_direction && !a->in_contact && a->bounces > 0 &&
           fabs(a->time - b->time) > HOP_SHARE_MIN * a->time && a->miss <= STEPS_TO_HIT * vec3_length(sweep);
}

// The fewest bounces after which the paths from a cell's corners differ; UINT64_MAX if they never do.
static uint64_t first_difference(const Lattice *lattice, int i, int j) {
    uint64_t first = UINT64_MAX;
    const int corners = lattice->count[1] > 1 ? 4 : 2;
    const real spread = larger(corners == 4 ? SPREAD_MAX : RING_SPREAD_MAX,
                               SPREAD_STEPS * vec3_length(lattice->patch->step[0].direction));
    for (int k = 0; k < corners; k++) {
        const int next = (k + 1) % corners;
        const Passes *passes = &lattice->at[i + k % 2][j + k / 2];
        for (size_t n = 0; n < passes->count && passes->items[n].bounces < first; n++) {
            const Pass *pass = &passes->items[n],
                       *other = match_at(lattice, i + next % 2, j + next / 2, pass);
            if (!other || !passes_agree(pass, other, spread) || hop_sweeps_past(lattice->aim, pass, other))
                first = pass->bounces;
        }
    }
    return first;
}

static void note_guesses(const Lattice *lattice, int i, int j, Guesses *guesses) {
    const Patch *patch = lattice->patch;
    const Passes *passes = &lattice->at[i][j];
    for (size_t n = 0; n < passes->count; n++)
        if (is_guess(lattice, i, j, &passes->items[n]))
            ARRAY_PUSH(*guesses, ((Guess){passes->items[n], patch_spacing(patch)}));
}

static void note_finer(const Lattice *lattice, int i, int j, Patches *finer) {
    const Patch *patch = lattice->patch;
    if (i == PATCH_CELLS || j == PATCH_CELLS || patch_spacing(patch) < PATCH_CELLS * AIM_DELTA_MIN ||
        patch->corner.octave > RUNAWAY_OCTAVE)
        return;
    const Patch cell = {point_at(patch, i, j),
                        {finer_step(patch->step[0]), finer_step(patch->step[1])},
                        first_difference(lattice, i, j)};
    if (cell.bounces != UINT64_MAX)
        ARRAY_PUSH(*finer, cell);
}

void patch_examine(const Patch *patch, const Aim *aim, Guesses *guesses, Patches *finer, Tally *tally) {
    Lattice lattice = {patch, aim, .count = {count_along(patch, 0), count_along(patch, 1)}};
    const int across = lattice.count[1], count = lattice.count[0] * across;
    for (int k = 0; k < count; k++) {
        const GridPoint point = point_at(patch, k / across, k % across);
        // A ring has the level ones, which may slide for long.
        if (across == 1 || aim->space.turning != TURNS_FREELY || !aim_is_nearly_level(aim, point.direction))
            attempt_run(&lattice.at[k / across][k % across], aim,
                        (Polar){point.direction, speed_at_octave(aim, point.octave)}, tally);
    }
    for (int k = 0; k < count; k++) {
        note_guesses(&lattice, k / across, k % across, guesses);
        note_finer(&lattice, k / across, k % across, finer);
    }
    for (int k = 0; k < count; k++)
        free(lattice.at[k / across][k % across].items);
}

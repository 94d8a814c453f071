#include "aim/grid.h"

#include "base/random.h"

enum {
    SPLIT = 4,     // a cell is refined into so many along each side, and no side of the cube has fewer
    PROBES = 16,   // attempts, to learn what one costs
    FAR_SIZES = 4, // of the scene: a ball that rests further from the target has left it
    SURE_RUNG =
        1, // all up to this are tried: a ball that is lost at one speed may clear the obstacle at the next
};

// Neighbours whose paths part by more than this, in radians, leave too much unseen between them. A strip can
// afford to look closer.
#define SPREAD_MAX 0.3
#define STRIP_SPREAD_MAX 0.025

// What a step to a neighbour changes is known only roughly, so this many times as much is allowed for.
#define STEP_MARGIN 2

static GridPoint point_madd(GridPoint from, GridPoint step, real times) {
    return (GridPoint){vec3_madd(from.direction, step.direction, times), from.rung + step.rung * times};
}

static GridPoint point_at(const Patch *patch, real i, real j) {
    return point_madd(point_madd(patch->corner, patch->step[0], i), patch->step[1], j);
}

static Polar launch_at(const Aim *aim, GridPoint point) {
    return (Polar){point.direction, speed_at_rung(aim, point.rung)};
}

// The cell at i, j, divided into so many steps of direction and of speed.
static Patch divide_cell(const Patch *patch, int i, int j, int turns, int speeds) {
    Patch divided = {.corner = point_at(patch, i, j)};
    for (int side = 0; side < 2 && patch->cells[side] > 0; side++) {
        divided.cells[side] = patch->step[side].rung > 0 ? speeds : turns;
        divided.step[side] = point_madd((GridPoint){0}, patch->step[side], 1 / (real)divided.cells[side]);
    }
    return divided;
}

// Laying the grid. It begins as sheets of one cell each: the sides of a cube, of a square, or single
// directions.

// Its directions are out + u across + v up, for u and v from -1 to 1. The last two may be zero.
static Patch sheet_around(Vec3 out, Vec3 across, Vec3 up) {
    return (Patch){.corner.direction = vec3_sub(vec3_sub(out, across), up),
                   .step = {{.direction = vec3_scale(across, 2)}, {.direction = vec3_scale(up, 2)}},
                   .cells = {!vec3_is_zero(across), !vec3_is_zero(up)}};
}

// Along the floor. Any direction will do for a target that is straight above the start.
static Vec3 towards_target(const Aim *aim) {
    const Vec3 level =
        vec3_across(vec3_sub(aim_first_target(aim), aim->shot.ball.position), aim->floor.normal);
    return vec3_length(level) > AIM_HIT * aim->size ? vec3_unit(level) : vec3_any_across(aim->floor.normal);
}

static Unknowns add_sheets(Patches *sheets, const Aim *aim, Launches launches) {
    const bool level = aim->goal.flat || launches != LAUNCHES_OTHER, speed = aim->goal.finds_speed;
    if (!aim->goal.finds_direction) {
        ARRAY_PUSH(*sheets, ((Patch){.corner.direction = aim->shot.ball.velocity}));
        return (Unknowns){.speed = speed};
    }
    if (level && aim->planar) {
        for (int sign = 1; sign >= -1; sign -= 2)
            ARRAY_PUSH(*sheets,
                       ((Patch){.corner.direction = vec3_cross((Vec3){0, 0, sign}, aim->floor.normal)}));
        return (Unknowns){.speed = speed};
    }
    if (level || aim->planar) {
        const Vec3 axis = level ? aim->floor.normal : vec3_axis(2);
        Vec3 out = speed ? towards_target(aim) : vec3_any_across(axis);
        for (int side = 0; side < (launches == LAUNCHES_AHEAD ? 1 : 4); side++, out = vec3_cross(axis, out))
            ARRAY_PUSH(*sheets, sheet_around(out, vec3_cross(axis, out), VEC3_ZERO));
        return (Unknowns){1, axis, speed};
    }
    for (int side = 0; side < 6; side++)
        ARRAY_PUSH(*sheets, sheet_around(vec3_scale(vec3_axis(side % 3), side < 3 ? 1 : -1),
                                         vec3_axis((side + 1) % 3), vec3_axis((side + 2) % 3)));
    return (Unknowns){.angles = 2};
}

// The ball goes less than half the way to the target.
static bool stops_short(const Aim *aim, Ending ending) {
    return ending.length < aim_distance(aim) / 2;
}

static bool is_lost(const Aim *aim, Ending ending) {
    return ending.cut_short ||
           (aim->goal.rest && (!ending.at_rest || vec3_distance(ending.position, aim->goal.target) >
                                                      (real)FAR_SIZES * aim->size));
}

// At this speed, in the middle of every sheet.
static bool holds_for_all(bool (*verdict)(const Aim *, Ending), const Aim *aim, const Patches *sheets,
                          real speed, Tally *tally) {
    ARRAY_EACH(const Patch, sheet, *sheets)
        if (!verdict(aim,
                     attempt_ending(aim, (Polar){point_at(sheet, 0.5, 0.5).direction, speed}, tally, NULL)))
            return false;
    return true;
}

// From the highest rung at which the ball stops short to the lowest from which it is lost, and half a rung
// more for the directions between those that were tried. A ball that gets far when it is only let go may need
// any speed, however low.
static Interval rungs_worth_trying(const Aim *aim, const Patches *sheets, Tally *tally) {
    int low = holds_for_all(stops_short, aim, sheets, 0, tally) ? 0 : RUNG_MIN;
    while (low > RUNG_MIN && !holds_for_all(stops_short, aim, sheets, speed_at_rung(aim, low), tally))
        low--;
    int high = SURE_RUNG;
    while (high < RUNG_MAX && !holds_for_all(is_lost, aim, sheets, speed_at_rung(aim, high), tally))
        high++;
    return (Interval){low, high + 0.5};
}

// By the cost of some random launches, which may take a quarter of the grid's work.
static real affordable_cells(const Aim *aim, const Patches *sheets, GridPlan plan, Tally *tally) {
    const uint64_t before = tally->work;
    Random random = {0};
    size_t count = 0;
    for (; count < PROBES && tally->work - before < plan.work / 4; count++) {
        const real i = random_between(&random, 0, 1), j = random_between(&random, 0, 1);
        free(attempt_run(aim, launch_at(aim, point_at(&sheets->items[count % sheets->count], i, j)), tally)
                 .items);
    }
    const real cells = count > 0 ? (real)plan.work * (real)count / (real)(tally->work - before) : 0;
    return smaller(larger(cells, plan.least_cells), plan.most_cells);
}

static void add_patches(Patches *patches, const Patch *sheet) {
    for (int i = 0; i == 0 || i < sheet->cells[0]; i += PATCH_CELLS)
        for (int j = 0; j == 0 || j < sheet->cells[1]; j += PATCH_CELLS) {
            const Patch patch = {point_at(sheet, i, j),
                                 {sheet->step[0], sheet->step[1]},
                                 .cells = {(int)smaller(sheet->cells[0] - i, PATCH_CELLS),
                                           (int)smaller(sheet->cells[1] - j, PATCH_CELLS)}};
            ARRAY_PUSH(*patches, patch);
        }
}

static Patch over_speeds(Patch sheet, Interval rungs) {
    const int side = sheet.cells[0];
    if (rungs.end > rungs.begin) {
        sheet.corner.rung = rungs.begin;
        sheet.step[side].rung = rungs.end - rungs.begin;
        sheet.cells[side] = 1;
    }
    return sheet;
}

// A rung of speed gets about as many steps as a quarter turn. The middle of each sheet is tried. On a fine
// ring it also begins a patch, so that a family which has a launch along an axis is found there.
real grid_lay(Patches *patches, Aim *aim, GridPlan plan, const BankShots *banks, Tally *tally) {
    Patches sheets = {0};
    const Unknowns unknowns = aim->unknowns = add_sheets(&sheets, aim, plan.launches);
    Tally probes = TALLY_EMPTY;
    const Interval rungs = unknowns.speed ? rungs_worth_trying(aim, &sheets, &probes) : (Interval){0};
    const real span = larger(rungs.end - rungs.begin, 1);
    ARRAY_EACH(Patch, sheet, sheets)
        *sheet = over_speeds(*sheet, rungs);
    const real cells =
        sheets.items->cells[0] > 0 ? affordable_cells(aim, &sheets, plan, &probes) / (real)sheets.count : 1;
    const real density = sheets.items->cells[1] > 0 ? sqrt(cells / span) : cells / span;
    const int multiple = sheets.items->cells[1] == 0 && density > 4 * PATCH_CELLS ? 2 * PATCH_CELLS : 2;
    const int turns = (int)larger(multiple * round(density / multiple), SPLIT),
              speeds = (int)larger(unknowns.angles > 0 ? cells / turns : cells, SPLIT);
    tally->work += probes.work;
    ARRAY_EACH(const BankShot, bank, *banks)
        if (unknowns.angles > 0 && plan.launches != LAUNCHES_AHEAD && bank->bounces <= aim->bounces &&
            floor_is_along(&aim->floor, bank->direction, ROUNDING) == (plan.launches == LAUNCHES_LEVEL))
            ARRAY_PUSH(sheets, over_speeds((Patch){.corner.direction = bank->direction}, rungs));
    ARRAY_EACH(const Patch, sheet, sheets) {
        const Patch divided = divide_cell(sheet, 0, 0, turns, speeds);
        add_patches(patches, &divided);
    }
    free(sheets.items);
    return unknowns.angles > 0 ? 2 / (real)turns : span / speeds;
}

int patch_compare(const void *first, const void *second) {
    const Patch *a = first, *b = second;
    const GridPoint p = point_at(a, 1, 1), q = point_at(b, 1, 1); // inside, since a corner may be shared
    const Vec3 u = p.direction, v = q.direction;
    const int place =
        COMPARE_OR(u.x, v.x, COMPARE_OR(u.y, v.y, COMPARE_OR(u.z, v.z, COMPARE(p.rung, q.rung))));
    return COMPARE_OR(a->bounces, b->bounces, place);
}

// Examining a patch.

typedef struct {
    const Patch *patch;
    const Aim *aim;
    Approaches at[PATCH_CELLS + 1][PATCH_CELLS + 1];
} Samples;

// In radians, or in octaves of the speed.
static real step_size(const Patch *patch, int side, real rung) {
    const GridPoint step = patch->step[side];
    return vec3_length(step.direction) + octave_of_rung(rung + step.rung) - octave_of_rung(rung);
}

static const Approach *match_at(const Samples *samples, int i, int j, const Approach *wanted) {
    return i >= 0 && i <= samples->patch->cells[0] && j >= 0 && j <= samples->patch->cells[1]
               ? approaches_match(&samples->at[i][j], wanted)
               : NULL;
}

// All hits are equal, so that a family of them gives one guess and not many.
static real rating(const Approach *approach, const Aim *aim) {
    return approach_hits(approach, aim) ? 0 : approach->miss;
}

// True if they would lead to the same hit. On a short hop, one ball may pass the target as it rises and the
// other as it falls, each near a hit of its own. That cannot happen to places of rest.
static bool are_rivals(const Aim *aim, const Approach *a, const Approach *b) {
    if (aim->goal.rest)
        return a->faces == b->faces;
    return approaches_agree(a, b, SPREAD_MAX) && vec3_distance(a->along, b->along) < SPREAD_MAX;
}

// The ball cannot have gone half the way yet, as on the tiny hops after a launch along the floor. Its speed
// is at most |v| + r |w| + |wind| + |g| t, unless another ball hits it.
static bool is_too_early(const Approach *approach, const Aim *aim) {
    const World *world = &aim->shot.world;
    const Ball *ball = &aim->shot.ball;
    const real top_speed = approach->launch.speed + ball->radius * vec3_length(ball->spin) +
                           vec3_length(world->air.wind) + vec3_length(world->gravity) * approach->time;
    return shot_ball_count(&aim->shot) == 1 && approach->miss / 2 > top_speed * approach->time;
}

// A guess has the least miss among its rivals, and is within a step or two of a hit. The step is judged by
// the neighbours that hit the same faces or, where there are none, as on a fine mesh, by any.
static bool is_guess(const Samples *samples, int i, int j, const Approach *approach) {
    const Aim *aim = samples->aim;
    const real own = rating(approach, aim);
    // If a hit is near a ball that stops short, so are launches that get past the target, which are better
    // guesses.
    if (is_too_early(approach, aim) || (!aim->goal.rest && vec3_is_zero(approach->along) && own > 0))
        return false;
    real change[2] = {
        -1, -1}; // the most, off other faces and off the same; negative if there is no such neighbour
    for (int k = 0; k < 9; k++) {
        const Approach *other = k == 4 ? NULL : match_at(samples, i + k / 3 - 1, j + k % 3 - 1, approach);
        if (!other)
            continue;
        const bool alike = other->faces == approach->faces;
        const real rival = rating(other, aim);
        if (are_rivals(aim, approach, other) && (rival < own || (rival == own && k < 4)))
            return false;
        change[alike] = larger(change[alike], vec3_distance(approach->offset, other->offset));
    }
    const real step = change[change[1] >= 0];
    return step >= 0 ? own <= STEP_MARGIN * step : own == 0 || samples->patch->cells[0] > 0;
}

// True if the paths from the corners of a cell differ. `bounces` is then the fewest after which they do.
static bool corners_differ(const Samples *samples, int i, int j, uint64_t *bounces) {
    const int corners = samples->patch->cells[1] > 0 ? 4 : 2;
    const real spread = larger(corners == 4 ? SPREAD_MAX : STRIP_SPREAD_MAX,
                               STEP_MARGIN * vec3_length(samples->patch->step[0].direction));
    bool differ = false;
    for (int k = 0; k < corners; k++)
        ARRAY_EACH(const Approach, approach, samples->at[i + k % 2][j + k / 2]) {
            if (differ && approach->bounces >= *bounces)
                break;
            const int next = (k + 1) % corners;
            const Approach *other = match_at(samples, i + next % 2, j + next / 2, approach);
            if (!other || !approaches_agree(approach, other, spread))
                differ = true, *bounces = approach->bounces;
        }
    return differ;
}

static void examine_point(const Samples *samples, int i, int j, Guesses *guesses, Patches *finer) {
    const Patch *patch = samples->patch;
    const real rung = point_at(patch, i, j).rung,
               spacing = larger(step_size(patch, 0, rung), step_size(patch, 1, rung));
    ARRAY_EACH(const Approach, approach, samples->at[i][j])
        if (approach->bounces >= patch->bounces && is_guess(samples, i, j, approach))
            ARRAY_PUSH(*guesses, ((Guess){*approach, spacing}));
    const bool has_cell = i < patch->cells[0] && (j == 0 || j < patch->cells[1]);
    uint64_t bounces = 0;
    if (has_cell && spacing >= (real)SPLIT * AIM_DELTA_MIN && rung <= (real)RUNG_RUNAWAY &&
        corners_differ(samples, i, j, &bounces)) {
        const int split = patch->cells[1] > 0 ? SPLIT : PATCH_CELLS;
        Patch cell = divide_cell(patch, i, j, split, split);
        cell.bounces = bounces;
        ARRAY_PUSH(*finer, cell);
    }
}

void patch_examine(const Patch *patch, const Aim *aim, Guesses *guesses, Patches *finer, Tally *tally) {
    Samples samples = {patch, .aim = aim};
    const int across = patch->cells[1] + 1, count = (patch->cells[0] + 1) * across;
    for (int k = 0; k < count; k++) {
        const int i = k / across, j = k % across;
        const Polar launch = launch_at(aim, point_at(patch, i, j));
        // The level launches, which may slide for long, have a pass of their own.
        if (aim->unknowns.angles < 2 || !floor_is_along(&aim->floor, launch.direction, AIM_DELTA))
            samples.at[i][j] = attempt_run(aim, launch, tally);
    }
    for (int k = 0; k < count; k++)
        examine_point(&samples, k / across, k % across, guesses, finer);
    for (int k = 0; k < count; k++)
        free(samples.at[k / across][k % across].items);
}

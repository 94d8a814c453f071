// The search for the launches that take the ball through a target, or leave it there. It is a table of
// passes. Each lays a grid of launches, takes its near misses to hits by Newton's method, and then does the
// same on ever finer grids wherever neighbouring paths differ.
#include "aim/aim.h"
#include "aim/grid.h"
#include "base/thread.h"

#include <stdatomic.h>

typedef enum {
    ASKS_SPEED,     // in a given direction, or either way along a floor in 2D
    ASKS_ANGLE,     // in 2D
    ASKS_DIRECTION, // in 3D
    ASKS_BEARING,   // the direction of a flat launch
    ASKS_PUTT,      // the bearing and the speed
} Question;

// Work is in per cent of that of the search.
typedef struct {
    Question question;
    uint64_t bounces; // at most
    GridPlan grid;
    uint64_t refining; // the work for the finer grids, at most
    uint64_t work;     // for the whole pass, unless the earlier passes have left more
} Pass;

#define ANY UINT64_MAX

// A question's passes run in this order. 3600 cells on a ring are 0.1 degrees apart, and 16000 on the sphere
// about 2 degrees.
static const Pass passes[] = {
    {ASKS_SPEED, ANY, {LAUNCHES_OTHER, 32, 640, 2}, 10, 100},
    {ASKS_BEARING, ANY, {LAUNCHES_LEVEL, 32, 4096, 3}, 30, 100},
    // Level launches come first, since they stand for jump shots.
    {ASKS_ANGLE, ANY, {LAUNCHES_LEVEL, 2, 2, 0}, 0, 100},
    {ASKS_ANGLE, ANY, {LAUNCHES_OTHER, 64, 3600, 9}, 50, 10},
    {ASKS_DIRECTION, ANY, {LAUNCHES_LEVEL, 64, 3600, 7}, 30, 100},
    {ASKS_DIRECTION, ANY, {LAUNCHES_OTHER, 96, 16000, 17}, 14, 10},
    // Where an attempt is long, as on a mesh, a grid all round is too coarse to be sure of the plainest putt.
    {ASKS_PUTT, 0, {LAUNCHES_AHEAD, 16, 16, 0}, 0, 330},
    // More bounces make the grid coarser, which must not cost the bank shots that people play.
    {ASKS_PUTT, 2, {LAUNCHES_LEVEL, 64, 3000, 4}, 6, 90},
    {ASKS_PUTT, ANY, {LAUNCHES_LEVEL, 64, 3000, 4}, 6, 90},
};

enum {
    NEAREST_WORK = 5,        // per cent more, for each of the two steps from the nearest miss
    SLOWEST_WORK = 22,       // per cent more, for the slow ends of ranges of speeds
    ATTEMPTS_MIN = 150,      // that a pass has the work for, however long the paths are: the coarsest cube
    GUESSES_MIN = 8,         // likewise
    PATCH_GUESSES_MAX = 256, // no pass has the work to follow more from each patch
    LINK_CELLS = 2 * PATCH_CELLS, // between members of a family: each patch that it crosses gives one
};

// How far a jump shot may be aimed aside from the level shot that replaces it: the sine of 30 degrees.
#define ASIDE_MAX 0.5

// What one task finds, or many.
typedef struct {
    Guesses guesses;
    Patches finer;
    Solutions solutions;
    Tally tally;
} Findings;

typedef struct {
    Aim aim; // of the pass at hand
    size_t threads;
    uint64_t percent; // of the work of the search
    BankShots banks;
    uint64_t work;   // of the pass at hand
    real spacing;    // of its first grid
    Patches patches; // to examine next
    size_t earlier;  // how many of the solutions are from earlier passes
    Findings found;
} Search;

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

// Tasks on threads, within a limit on the work.

typedef void (*SearchTask)(const Search *search, size_t index, Findings *findings);

typedef struct {
    const Search *search;
    SearchTask task;
    uint64_t limit;
    Findings *results;
    atomic_size_t begun;
    atomic_uint_fast64_t work; // of the whole search, with the tasks that are done
} Batch;

// A task is taken only after the look at the work, so all the work that was seen is that of earlier tasks.
// None is left out that a single thread would have begun.
static void run_next_task(void *context, size_t turn) {
    (void)turn;
    Batch *batch = context;
    if (batch->work > batch->limit)
        return;
    const size_t index = batch->begun++;
    Findings findings = {.tally = TALLY_EMPTY};
    batch->task(batch->search, index, &findings);
    batch->results[index] = findings;
    batch->work += findings.tally.work;
}

static void gather(Findings *all, const Findings *part) {
    ARRAY_APPEND(all->guesses, part->guesses);
    ARRAY_APPEND(all->finer, part->finer);
    ARRAY_APPEND(all->solutions, part->solutions);
    all->tally.work += part->tally.work;
    all->tally.cut_short |= part->tally.cut_short;
    if (part->tally.nearest.miss < all->tally.nearest.miss)
        all->tally.nearest = part->tally.nearest;
    if (part->tally.failure.speed > 0)
        all->tally.failure = part->tally.failure;
}

// Gathers, in order, the findings of the tasks that begin with the work within the limit. False if that is
// not all.
static bool run_tasks(Search *search, SearchTask task, size_t count, uint64_t limit) {
    Findings *all = &search->found;
    Batch batch = {search, task, limit, memory_resize(NULL, count, sizeof(Findings)), 0, all->tally.work};
    threads_share(search->threads, count, run_next_task, &batch);
    size_t done = 0;
    for (Findings *part = batch.results; part < batch.results + batch.begun; part++) {
        if (all->tally.work <= limit) {
            gather(all, part);
            done++;
        }
        free(part->guesses.items);
        free(part->finer.items);
        free(part->solutions.items);
    }
    free(batch.results);
    return done == count;
}

// Which guesses are followed, and in what order.

// A jump shot that has landed before it arrives is one of a family. True if a level shot of an earlier pass
// stands for that family: it sets out much the same way, and banks off the same surfaces.
static bool is_replaced(const Search *search, const Approach *jump) {
    const Floor *floor = &search->aim.floor;
    if (!jump->in_contact || floor_is_along(floor, jump->launch.direction, ROUNDING))
        return false;
    const Vec3 along_floor = vec3_across(jump->launch.direction, floor->normal);
    for (size_t i = 0; i < search->earlier; i++) {
        const Approach *level = &search->found.solutions.items[i].approach;
        const Vec3 ahead =
            vec3_scale(level->launch.direction, larger(vec3_dot(along_floor, level->launch.direction), 0));
        if (level->banks == jump->banks && vec3_distance(along_floor, ahead) <= ASIDE_MAX)
            return true;
    }
    return false;
}

static real urgency(const Guess *guess) {
    return guess->spacing == 0 ? 0 : guess->approach.time * (real)(guess->approach.bounces + 1);
}

// The mirror images first, and then the short and simple paths.
static int by_urgency(const void *first, const void *second) {
    const Guess *a = first, *b = second;
    const int order = COMPARE_OR(urgency(a), urgency(b), approach_compare(&a->approach, &b->approach));
    return order ? order : COMPARE(a->spacing, b->spacing);
}

// One pass.

static void examine_patch(const Search *search, size_t index, Findings *findings) {
    Guesses *guesses = &findings->guesses;
    patch_examine(&search->patches.items[index], &search->aim, guesses, &findings->finer, &findings->tally);
    ARRAY_SORT(*guesses, by_urgency);
    findings->tally.cut_short |= guesses->count > PATCH_GUESSES_MAX;
    guesses->count = (size_t)least(guesses->count, PATCH_GUESSES_MAX);
}

static void follow_guess(const Search *search, size_t index, Findings *findings) {
    const Guess *guess = &search->found.guesses.items[index];
    if (is_replaced(search, &guess->approach) ||
        (index > 0 && approach_compare(&guess->approach, &guess[-1].approach) == 0))
        return; // patches share their borders, so a guess may come twice
    Solutions hits = {0};
    newton_solve(&search->aim, guess->approach, guess->spacing, search->work / GUESSES_MIN, &hits,
                 &findings->tally);
    ARRAY_EACH(const Solution, hit, hits)
        if (!is_replaced(search, &hit->approach))
            ARRAY_PUSH(findings->solutions, *hit);
    free(hits.items);
}

static void follow_guesses(Search *search, uint64_t limit) {
    Findings *found = &search->found;
    ARRAY_SORT(found->guesses, by_urgency);
    const bool complete = run_tasks(search, follow_guess, found->guesses.count, limit);
    found->tally.cut_short |= !complete;
    found->guesses.count = 0;
}

// It goes past its work by one patch or one guess at most. The first grid may take two thirds of the work,
// and a finer one half of what is left, so that there is some for their guesses.
static void run_pass(Search *search, const Pass *pass) {
    Findings *found = &search->found;
    Tally *tally = &found->tally;
    const uint64_t start = tally->work, own = start + pass->work * search->percent,
                   limit = own > 100 * search->percent ? own : 100 * search->percent;
    search->work = limit - start;
    search->aim.attempt_work = search->work / ATTEMPTS_MIN;
    search->earlier = found->solutions.count;
    search->patches.count = found->finer.count = 0;
    GridPlan plan = pass->grid;
    plan.work = least(plan.work * search->percent, search->work / 4);
    search->spacing = grid_lay(&search->patches, &search->aim, plan, &search->banks, tally);
    if (!run_tasks(search, examine_patch, search->patches.count, tally->work + search->work / 3 * 2))
        tally->cut_short = true;
    follow_guesses(search, limit);
    uint64_t refining = pass->refining * search->percent;
    while (refining > 0 && found->finer.count > 0 && tally->work < limit) {
        const uint64_t before = tally->work;
        ARRAY_COPY(search->patches, found->finer);
        ARRAY_SORT(search->patches, patch_compare);
        found->finer.count = 0;
        run_tasks(search, examine_patch, search->patches.count,
                  before + least(refining, (limit - before) / 2));
        refining -= least(tally->work - before, refining);
        follow_guesses(search, limit);
    }
}

// The whole search.

static Question question_of(const Aim *aim) {
    if (aim->goal.finds_speed)
        return aim->goal.finds_direction && !aim->planar ? ASKS_PUTT : ASKS_SPEED;
    if (aim->goal.flat)
        return ASKS_BEARING;
    return aim->planar ? ASKS_ANGLE : ASKS_DIRECTION;
}

// On a bare plane there is one putt to each place, unless the spin outdoes the launch. A relative one may
// also draw back a slower putt that goes the other way.
static bool has_the_only_putt(const Aim *aim, const Solutions *found) {
    const Layer *solids = &aim->geometry->solids;
    const Ball *ball = &aim->shot.ball;
    return aim->goal.rest && found->count > 0 && shot_ball_count(&aim->shot) == 1 &&
           solids->planes.count == 1 && !layer_has_bvh(solids) && !ball->spin_is_relative &&
           ball->radius * vec3_length(vec3_across(ball->spin, aim->floor.normal)) <
               found->items[0].approach.launch.speed;
}

// A pass over few bounces is left out if the next one has the same launches and no more bounces.
static bool is_needed(const Pass *pass, const Aim *aim) {
    return pass->question == question_of(aim) &&
           (pass->grid.launches == LAUNCHES_OTHER || floor_exists(&aim->floor)) &&
           !(pass->bounces != ANY && pass->bounces >= aim->bounces &&
             pass[1].grid.launches == pass->grid.launches);
}

static Answer run_passes(const Aim *aim, size_t threads, uint64_t work) {
    Search search = {*aim, threads, work / 100, .found.tally = TALLY_EMPTY};
    Solutions *solutions = &search.found.solutions;
    Tally *tally = &search.found.tally;
    if (aim->goal.finds_direction)
        search.banks = images_find(aim, tally);
    for (const Pass *pass = passes; pass < passes + sizeof passes / sizeof *passes; pass++) {
        search.aim.bounces = least(pass->bounces, aim->bounces);
        if (is_needed(pass, aim) && !has_the_only_putt(aim, solutions))
            run_pass(&search, pass);
    }
    search.aim.bounces = aim->bounces;
    if (solutions->count == 0 && isfinite(tally->nearest.miss)) {
        compass_search(&search.aim, search.spacing, NEAREST_WORK * search.percent, tally);
        newton_solve(&search.aim, tally->nearest, search.spacing, NEAREST_WORK * search.percent, solutions,
                     tally);
    }
    if (aim->goal.finds_speed)
        tally->cut_short |= !solutions_keep_slowest(solutions, aim, SLOWEST_WORK * search.percent);
    solutions_keep_distinct(solutions, (real)LINK_CELLS * search.spacing);
    free(search.banks.items);
    free(search.patches.items);
    free(search.found.guesses.items);
    free(search.found.finer.items);
    return (Answer){*solutions, *tally};
}

Answer aim_search(const Aim *aim, size_t threads, uint64_t work) {
    Answer answer = run_passes(aim, threads, work);
    Solutions *solutions = &answer.solutions;
    while (solutions->count > 0 && solutions->items[solutions->count - 1].approach.time > aim->deadline)
        answer.tally.nearest = solutions->items[--solutions->count].approach;
    if (solutions->count > 0 || !aim->goal.finds_speed || isinf(aim->shot.schedule.time) ||
        answer.tally.cut_short)
        return answer;
    // A throw that is cut off by the time limit gives no hint of how near it would have come.
    Aim patient = *aim;
    patient.deadline = patient.shot.schedule.time = INFINITY;
    const Solutions late = run_passes(&patient, threads, work).solutions;
    if (late.count > 0 && late.items[0].approach.time > aim->deadline)
        answer.tally.nearest = late.items[0].approach;
    free(late.items);
    return answer;
}

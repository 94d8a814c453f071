// Examines the grid, refines it for as long as the budget lasts, and follows the guesses. The answer is the
// same on any machine, since budgets are never in seconds and results are gathered in the order of the tasks.
#include "aim/aim.h"

#include "aim/distinct.h"
#include "aim/grid.h"
#include "base/thread.h"

#include <stdlib.h>
#include <string.h>

enum {
    REFINING_WORK = 3000000,
    NEWTON_WORK = 10000000,
    ROUND_WORK = 200000, // between two looks at those limits
    ROUND_MIN = 8,       // tasks
    ROUND_MAX = 1024,
    ROUND_GROWTH_MAX = 4,
    GUESSES_MAX = 100000,
    LINK_CELLS = 3 * PATCH_CELLS, // each patch that a family crosses gives a member
};

// What one task leaves.
typedef struct {
    Guesses guesses;
    Patches finer;
    Solutions solutions;
    Tally tally;
} TaskResult;

typedef struct {
    const Aim *aim;
    size_t threads;
    Grid grid;
    TaskResult found;
    size_t first; // of the tasks that are under way
    TaskResult *results;
} AimSearch;

// Throws the ball down, and failing that along each axis, to see if it bounces at once.
static Vec3 floor_of(const Aim *aim) {
    Attempt attempt = {0};
    for (int i = 0; i <= 6 && vec3_is_zero(attempt.floor); i++) {
        const Vec3 direction =
            i == 0 ? aim->shot.world.gravity : vec3_scale(vec3_axis(i % 3), i % 2 ? 1 : -1);
        if (!vec3_is_zero(direction))
            attempt_run(&attempt, aim, direction, 0, &TALLY_EMPTY);
    }
    free(attempt.passes.items);
    return attempt.floor;
}

Aim aim_at(const Geometry *geometry, const Shot *shot, Vec3 target) {
    real size =
        larger(geometry->solids.size, larger(vec3_largest(shot->ball.position), vec3_largest(target)));
    for (size_t i = 0; i < geometry->solids.planes.count; i++)
        size = larger(size, vec3_largest(geometry->solids.planes.items[i].flat.corner[0]));
    Aim aim = {geometry,    *shot, vec3_length(shot->ball.velocity), target, shot->schedule.bounces,
               .size = size};
    aim.floor = floor_of(&aim);
    return aim;
}

static void examine_patch(void *context, size_t index) {
    const AimSearch *search = context;
    TaskResult result = {.tally = TALLY_EMPTY};
    patch_examine(&search->grid.patches.items[search->first + index], search->aim, &result.guesses,
                  &result.finer, &result.tally);
    search->results[index] = result;
}

static void refine_guess(void *context, size_t index) {
    const AimSearch *search = context;
    TaskResult result = {.tally = TALLY_EMPTY};
    newton_refine(search->aim, &search->found.guesses.items[search->first + index], &result.solutions,
                  &result.tally);
    search->results[index] = result;
}

static void result_free(TaskResult *result) {
    free(result->guesses.items);
    free(result->finer.items);
    free(result->solutions.items);
}

// The mirror images come first, and then the short and simple paths.
static real urgency(const Guess *guess) {
    return guess->spacing == 0 ? 0 : guess->pass.time * (real)(guess->pass.bounces + 1);
}

static int by_urgency(const void *a, const void *b) {
    return urgency(a) != urgency(b) ? (urgency(a) < urgency(b) ? -1 : 1) : memcmp(a, b, sizeof(Guess));
}

static void sort_guesses(TaskResult *found) {
    if (found->guesses.count > 0)
        qsort(found->guesses.items, found->guesses.count, sizeof(Guess), by_urgency);
    found->tally.cut_short |= found->guesses.count > GUESSES_MAX;
    found->guesses.count = found->guesses.count > GUESSES_MAX ? GUESSES_MAX : found->guesses.count;
}

static void gather(TaskResult *all, TaskResult *part) {
    part->tally.out_of_memory |= !ARRAY_APPEND(all->guesses, part->guesses) ||
                                 !ARRAY_APPEND(all->finer, part->finer) ||
                                 !ARRAY_APPEND(all->solutions, part->solutions);
    tally_add(&all->tally, &part->tally);
    result_free(part);
    if (all->guesses.count > 2 * (size_t)GUESSES_MAX)
        sort_guesses(all);
}

// False if it gave up, with the work past the limit.
static bool run_tasks(AimSearch *search, Task task, size_t count, uint64_t limit) {
    const Tally *tally = &search->found.tally;
    search->first = 0;
    for (size_t round = ROUND_MIN; search->first < count && tally->work <= limit;) {
        const size_t now = count - search->first < round ? count - search->first : round;
        const uint64_t before = tally->work;
        threads_share(search->threads, now, task, search);
        for (size_t i = 0; i < now; i++)
            gather(&search->found, &search->results[i]);
        search->first += now;
        const real growth = smaller(ROUND_WORK / (real)(tally->work - before + 1), ROUND_GROWTH_MAX);
        round = (size_t)smaller(larger(growth * (real)now, ROUND_MIN), ROUND_MAX);
    }
    return search->first == count;
}

// Takes as many of the finer patches as there are attempts for, those with the fewest bounces first. False if
// none.
static bool choose_finer(AimSearch *search) {
    Patches *finer = &search->found.finer;
    search->grid.patches.count = 0;
    for (uint64_t bounces = 0, next; bounces < UINT64_MAX; bounces = next) {
        next = UINT64_MAX;
        for (size_t i = 0; i < finer->count; i++) {
            const Patch *patch = &finer->items[i];
            if (patch->bounces > bounces && patch->bounces < next)
                next = patch->bounces;
            if (patch->bounces != bounces || patch_attempts(patch) > search->grid.spare)
                continue;
            search->grid.spare -= patch_attempts(patch);
            search->found.tally.out_of_memory |= !ARRAY_PUSH(search->grid.patches, *patch);
        }
    }
    finer->count = 0;
    return search->grid.patches.count > 0;
}

static bool search_all(AimSearch *search, Answer *answer) {
    TaskResult *found = &search->found;
    Tally *tally = &found->tally;
    run_tasks(search, examine_patch, search->grid.patches.count, UINT64_MAX);
    for (const uint64_t limit = tally->work + REFINING_WORK; choose_finer(search);)
        run_tasks(search, examine_patch, search->grid.patches.count, limit);
    sort_guesses(found);
    tally->cut_short |= !run_tasks(search, refine_guess, found->guesses.count, tally->work + NEWTON_WORK);
    if (found->solutions.count == 0 && isfinite(tally->nearest.miss)) {
        compass_search(search->aim, search->grid.axis, search->grid.spacing, tally);
        newton_refine(search->aim, &(Guess){tally->nearest, search->grid.axis, search->grid.spacing},
                      &found->solutions, tally);
    }
    const bool ok =
        keep_distinct(&found->solutions, LINK_CELLS * search->grid.spacing) && !tally->out_of_memory;
    *answer = (Answer){found->solutions, tally->nearest, tally->cut_short};
    found->solutions = (Solutions){0};
    return ok;
}

bool aim_search(const Aim *aim, size_t threads, Answer *answer, Problem *problem) {
    AimSearch search = {aim, threads, .found.tally = TALLY_EMPTY,
                        .results = malloc(ROUND_MAX * sizeof(TaskResult))};
    *answer = (Answer){0};
    const bool ok = search.results && grid_lay(&search.grid, aim) && search_all(&search, answer);
    result_free(&search.found);
    free(search.grid.patches.items);
    free(search.results);
    return ok || OUT_OF_MEMORY(problem);
}

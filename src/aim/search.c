// The findings are the same on any machine and any number of threads, since budgets are never in seconds, and
// results are gathered in the order of the tasks.
#include "aim/search.h"

#include "aim/distinct.h"
#include "base/thread.h"

#include <stdatomic.h>

// The most that two guesses at one hit differ: in time, as a share, and in their direction of travel, in
// radians beyond the angle between their launches.
#define REPEAT_TIME 0.25
#define REPEAT_TRAVEL 0.3

// Each is a divisor of the search's work.
enum {
    GRID_SHARE = 3,            // what the grid is laid for
    REFINING_SHARE = 2,        // of what the grid and its guesses leave
    REPEATS_SHARE = 2,         // of what the other guesses leave
    NARROW_REPEATS_SHARE = 32, // likewise, in a narrow search
    GUESS_SHARE = 8,           // the most for one guess
};

enum {
    GRID_OVERRUN = 2,   // how many times its share the grid may take, since that is an estimate
    GUESS_ATTEMPTS = 3, // what following a guess costs, in the grid's attempts, which are longer than its own
    REST_GUESS_ATTEMPTS = 24, // likewise, where each of its own goes on to the end
    ROUND = 1024,             // tasks whose results are held at once
    GUESSES_MAX = 100000,
};

// The order in which guesses are followed, for when there is not the work for all.

static int by_launch(const Guess *a, const Guess *b) {
    const int order = pass_compare(&a->pass, &b->pass);
    return order ? order : compare_reals(a->spacing, b->spacing);
}

static real urgency(const Guess *guess) {
    return guess->spacing == 0 ? 0 : guess->pass.time * (real)(guess->pass.bounces + 1);
}

// The mirror images first, and then the short and simple paths.
static int by_urgency(const void *a, const void *b) {
    const int order = compare_reals(urgency(a), urgency(b));
    return order ? order : by_launch(a, b);
}

static int by_faces_and_miss(const void *first, const void *second) {
    const Guess *a = first, *b = second;
    if (a->pass.faces != b->pass.faces)
        return a->pass.faces < b->pass.faces ? -1 : 1;
    const int order = compare_reals(a->pass.miss, b->pass.miss);
    return order ? order : by_launch(a, b);
}

static bool is_repeat_of(const Guess *guess, const Guess *better) {
    const Pass *a = &guess->pass, *b = &better->pass;
    const real apart = polar_distance(a->launch, b->launch);
    return apart < PATCH_CELLS * guess->spacing && fabs(a->time - b->time) <= REPEAT_TIME * a->time &&
           vec3_distance(a->along, b->along) <= REPEAT_TRAVEL + apart;
}

// Those that are kept end with the ones that came by the same faces.
static bool is_repeat(const Guess *guess, const Guesses *kept) {
    for (size_t i = kept->count; i > 0 && kept->items[i - 1].pass.faces == guess->pass.faces; i--)
        if (is_repeat_of(guess, &kept->items[i - 1]))
            return true;
    return false;
}

// Neighbouring patches, and a patch and its finer ones, each give a guess at the same hit. This moves all but
// the best of such guesses to the repeats, and sorts both.
static void guesses_set_aside_repeats(Guesses *guesses, Guesses *repeats) {
    ARRAY_SORT(*guesses, by_faces_and_miss);
    const size_t count = guesses->count;
    guesses->count = 0;
    for (size_t i = 0; i < count; i++) {
        const Guess guess = guesses->items[i];
        if (!is_repeat(&guess, guesses))
            guesses->items[guesses->count++] = guess;
        else
            ARRAY_PUSH(*repeats, guess);
    }
    ARRAY_SORT(*guesses, by_urgency);
    ARRAY_SORT(*repeats, by_urgency);
}

// The search, as tasks for threads.

// What one task leaves.
typedef struct {
    Guesses guesses;
    Patches finer;
    Solutions solutions;
    Tally tally;
} TaskResult;

typedef struct {
    const SearchContext *context;
    Aim aim;
    uint64_t guess_work;
    Grid grid;
    TaskResult found;
    TaskResult *results; // of a round
} Search;

typedef void (*SearchTask)(const Search *search, size_t index, TaskResult *result);

typedef struct {
    const Search *search;
    SearchTask task;
    size_t first;
    uint64_t limit;
    atomic_size_t begun;
    atomic_uint_fast64_t work; // of the whole search, with the tasks that are done
} Round;

static bool is_replaced(const Search *search, const Pass *pass) {
    return level_shot_replaces(search->context->level, pass, &search->aim);
}

static void examine_patch(const Search *search, size_t index, TaskResult *result) {
    Guesses *guesses = &result->guesses;
    patch_examine(&search->grid.patches.items[index], &search->aim, guesses, &result->finer, &result->tally);
    const size_t count = guesses->count;
    guesses->count = 0;
    for (size_t i = 0; i < count; i++)
        if (!is_replaced(search, &guesses->items[i].pass))
            guesses->items[guesses->count++] = guesses->items[i];
}

// The other searches have so many hits, and attempts so cheap, that it is quicker to find one again.
static void refine_guess(const Search *search, size_t index, TaskResult *result) {
    const Solutions *known = aim_is_narrow(&search->aim) ? &search->found.solutions : &(Solutions){0};
    newton_refine(&search->aim, &search->found.guesses.items[index], search->guess_work, known,
                  &result->solutions, &result->tally);
}

static void result_free(TaskResult *result) {
    free(result->guesses.items);
    free(result->finer.items);
    free(result->solutions.items);
}

static void drop_excess_guesses(TaskResult *found) {
    ARRAY_SORT(found->guesses, by_urgency);
    found->tally.cut_short |= found->guesses.count > GUESSES_MAX;
    found->guesses.count = found->guesses.count > GUESSES_MAX ? GUESSES_MAX : found->guesses.count;
}

static void gather(TaskResult *all, const TaskResult *part) {
    ARRAY_APPEND(all->guesses, part->guesses);
    ARRAY_APPEND(all->finer, part->finer);
    ARRAY_APPEND(all->solutions, part->solutions);
    tally_add(&all->tally, &part->tally);
    if (all->guesses.count > 2 * (size_t)GUESSES_MAX)
        drop_excess_guesses(all);
}

// A task is taken only after the look at the work, so all the work that was seen is that of earlier tasks.
// None is left out that a single thread would have begun.
static void run_next_task(void *context, size_t turn) {
    (void)turn;
    Round *round = context;
    if (round->work > round->limit)
        return;
    const size_t index = round->begun++;
    TaskResult result = {.tally = TALLY_EMPTY};
    round->task(round->search, round->first + index, &result);
    round->search->results[index] = result;
    round->work += result.tally.work;
}

// Each is twice the last, up to the most that are held.
static size_t round_size(size_t first, size_t done, size_t count) {
    const size_t most = first + done < ROUND ? first + done : ROUND;
    return count - done < most ? count - done : most;
}

// Keeps the results of the tasks that begin with the work within the limit. False if that is not all.
static bool run_tasks(Search *search, SearchTask task, size_t count, size_t first_round, uint64_t limit) {
    const Tally *tally = &search->found.tally;
    size_t done = 0;
    while (done < count && tally->work <= limit) {
        Round round = {search, task, done, limit, 0, tally->work};
        threads_share(search->context->threads, round_size(first_round, done, count), run_next_task, &round);
        for (size_t i = 0; i < round.begun; i++) {
            if (tally->work <= limit) {
                gather(&search->found, &search->results[i]);
                done++;
            }
            result_free(&search->results[i]);
        }
    }
    return done == count;
}

static bool examine_patches(Search *search, uint64_t limit) {
    return run_tasks(search, examine_patch, search->grid.patches.count, ROUND, limit);
}

// A guess profits by the hits of earlier rounds, so those begin small.
static bool refine_guesses(Search *search, uint64_t limit) {
    return run_tasks(search, refine_guess, search->found.guesses.count, 1, limit);
}

// Takes as many of the finer patches as there are attempts for, those with the fewest bounces first. False if
// none.
static bool choose_finer(Search *search) {
    Patches *finer = &search->found.finer;
    search->grid.patches.count = 0;
    for (uint64_t bounces = 0, next; bounces < UINT64_MAX; bounces = next) {
        next = UINT64_MAX;
        ARRAY_EACH(const Patch, patch, *finer) {
            if (patch->bounces > bounces && patch->bounces < next)
                next = patch->bounces;
            if (patch->bounces != bounces || patch_attempts(patch) > search->grid.spare)
                continue;
            search->grid.spare -= patch_attempts(patch);
            ARRAY_PUSH(search->grid.patches, *patch);
        }
    }
    finer->count = 0;
    return search->grid.patches.count > 0;
}

static uint64_t grid_attempts(const Grid *grid) {
    uint64_t attempts = 0;
    for (size_t i = 0; i < grid->patches.count; i++)
        attempts += patch_attempts(&grid->patches.items[i]);
    return attempts;
}

static void examine_grid(Search *search, uint64_t grid_work, uint64_t limit) {
    TaskResult *found = &search->found;
    Tally *tally = &found->tally;
    const uint64_t before = tally->work;
    tally->cut_short |= !examine_patches(search, before + grid_work);
    const real each = (real)(tally->work - before) / (real)grid_attempts(&search->grid);
    const uint64_t for_guesses = (uint64_t)each *
                                 (search->aim.goal.rest ? REST_GUESS_ATTEMPTS : GUESS_ATTEMPTS) *
                                 found->guesses.count;
    const uint64_t refined = tally->work + work_left(tally->work + for_guesses, limit) / REFINING_SHARE;
    while (choose_finer(search))
        examine_patches(search, refined);
}

// A repeat seldom leads to a hit of its own, so it is worth no warning to leave some out.
static void follow_guesses(Search *search, uint64_t limit) {
    TaskResult *found = &search->found;
    Tally *tally = &found->tally;
    Guesses repeats = {0};
    drop_excess_guesses(found);
    guesses_set_aside_repeats(&found->guesses, &repeats);
    tally->cut_short |= !refine_guesses(search, limit);
    free(found->guesses.items);
    found->guesses = repeats;
    const uint64_t share = aim_is_narrow(&search->aim) ? NARROW_REPEATS_SHARE : REPEATS_SHARE;
    refine_guesses(search, tally->work + work_left(tally->work, limit) / share);
}

void search_launches(const SearchContext *context, Launches launches, uint64_t work, Findings *findings) {
    const uint64_t limit = findings->tally.work + work, grid_work = GRID_OVERRUN * (work / GRID_SHARE);
    Search search = {context, *context->aim, work / GUESS_SHARE, .found.tally = findings->tally,
                     .results = memory_resize(NULL, ROUND, sizeof(TaskResult))};
    Tally *tally = &search.found.tally;
    search.aim.space = grid_space(context->aim, launches);
    // So every direction gets its turn, however long the paths are.
    search.aim.attempt_work = grid_work / grid_least_attempts(&search.aim);
    search.grid = grid_lay(&search.aim, launches, context->images, work / GRID_SHARE, tally);
    examine_grid(&search, grid_work, limit);
    follow_guesses(&search, limit);
    ARRAY_EACH(const Solution, solution, search.found.solutions)
        if (!is_replaced(&search, &solution->pass))
            ARRAY_PUSH(findings->solutions, *solution);
    *findings = (Findings){findings->solutions, *tally, search.aim.space, search.grid.spacing};
    result_free(&search.found);
    free(search.grid.patches.items);
    free(search.results);
}

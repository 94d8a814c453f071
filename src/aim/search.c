// The findings are the same on any machine and any number of threads, since budgets are never in seconds, and
// results are gathered in the order of the tasks.
#include "aim/search.h"

#include "base/thread.h"

#include <stdatomic.h>

// How far two times may differ is only estimated, so this many times as much is allowed.
#define ESTIMATE_MARGIN 4

// How far a jump shot may be aimed aside from the level shot that replaces it: the sine of 30 degrees.
#define ASIDE_MAX 0.5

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

static int by_direction(const void *first, const void *second) {
    return pass_compare(&((const Solution *)first)->pass, &((const Solution *)second)->pass);
}

static int by_time(const void *first, const void *second) {
    const Pass *a = &((const Solution *)first)->pass, *b = &((const Solution *)second)->pass;
    return COMPARE_OR(a->time, b->time, COMPARE_OR(a->launch.speed, b->launch.speed, pass_compare(b, a)));
}

static bool are_at_one_time(const Pass *a, const Pass *b, real share) {
    return fabs(a->time - b->time) <= share * a->time;
}

// One launch that passes twice between the same bounces counts once.
static bool is_same(const Solution *a, const Solution *b, real link) {
    const real apart = polar_distance(a->pass.launch, b->pass.launch);
    if (a->pass.bounces != b->pass.bounces)
        return false;
    return apart <= a->step_tolerance ||
           (a->in_family && apart <= link && a->pass.route == b->pass.route &&
            are_at_one_time(&a->pass, &b->pass,
                            AIM_DELTA + ESTIMATE_MARGIN * apart *
                                            larger(a->drift, b->in_family ? b->drift : 0) / a->pass.time));
}

// A ball that arrives as it bounces is found both before and after. One that comes back later is another
// path.
static bool is_duplicate_at_a_bounce(const Solution *a, const Solution *b) {
    const real step_tolerance = larger(a->step_tolerance, b->step_tolerance);
    return a->pass.bounces > b->pass.bounces &&
           polar_distance(a->pass.launch, b->pass.launch) <= step_tolerance &&
           are_at_one_time(&a->pass, &b->pass, step_tolerance + ESTIMATE_MARGIN * AIM_HIT);
}

// A level shot is plainer than its neighbours, and so is one along an axis. A family's inside is safer than
// its edge, where the finer grids lie.
static bool is_better(const Solution *a, const Solution *b) {
    if (a->level != b->level)
        return a->level;
    if (vec3_zeros(a->pass.launch.direction) != vec3_zeros(b->pass.launch.direction) &&
        are_at_one_time(&a->pass, &b->pass, AIM_DELTA))
        return vec3_zeros(a->pass.launch.direction) > vec3_zeros(b->pass.launch.direction);
    if (a->in_family != b->in_family)
        return a->in_family;
    if (a->in_family && a->coarseness != b->coarseness)
        return a->coarseness > b->coarseness;
    return are_at_one_time(&a->pass, &b->pass, AIM_DELTA) ? a->pass.miss < b->pass.miss
                                                          : a->pass.time < b->pass.time;
}

static size_t best_of(size_t *better, size_t i) {
    while (better[i] != i)
        i = better[i] = better[better[i]];
    return i;
}

static void join(const Solution *all, size_t *better, size_t i, size_t j) {
    const size_t a = best_of(better, i), b = best_of(better, j);
    better[a] = better[b] = is_better(&all[b], &all[a]) ? b : a;
}

// They are in order of their x. Returns the first that is no more than `reach` before this one.
static size_t first_near(const Solution *all, size_t i, real reach) {
    size_t first = i;
    while (first > 0 && all[first - 1].pass.launch.direction.x >= all[i].pass.launch.direction.x - reach)
        first--;
    return first;
}

static void keep_best(Solutions *solutions, const size_t *better) {
    const size_t count = solutions->count;
    solutions->count = 0;
    for (size_t i = 0; i < count; i++)
        if (better[i] == i)
            solutions->items[solutions->count++] = solutions->items[i];
}

static void merge_same(Solutions *solutions, size_t *better, real link) {
    const Solution *all = solutions->items;
    for (size_t i = 0; i < solutions->count; i++)
        better[i] = i;
    for (size_t i = 0; i < solutions->count; i++) {
        const real reach = all[i].in_family ? link : all[i].step_tolerance;
        for (size_t j = first_near(all, i, reach);
             j < solutions->count && all[j].pass.launch.direction.x <= all[i].pass.launch.direction.x + reach;
             j++)
            if (is_same(&all[i], &all[j], link))
                join(all, better, i, j);
    }
    keep_best(solutions, better);
}

static void drop_duplicates_at_bounces(Solutions *solutions, size_t *better) {
    const Solution *all = solutions->items;
    for (size_t i = 0; i < solutions->count; i++) {
        better[i] = i;
        for (size_t j = first_near(all, i, AIM_DELTA); j < i; j++)
            if (is_duplicate_at_a_bounce(&all[i], &all[j]))
                better[i] = j;
            else if (is_duplicate_at_a_bounce(&all[j], &all[i]))
                better[j] = i;
    }
    keep_best(solutions, better);
}

void keep_distinct(Solutions *solutions, real link) {
    if (solutions->count == 0)
        return;
    // For each, one that stands for it.
    size_t *better = memory_resize(NULL, solutions->count, sizeof *better);
    ARRAY_SORT(*solutions, by_direction);
    merge_same(solutions, better, link);
    drop_duplicates_at_bounces(solutions, better);
    free(better);
    ARRAY_SORT(*solutions, by_time);
}

// A jump shot that has landed before it arrives is one of a family. True if one of these level shots stands
// for that family: it sets out much the same way, and banks off the same surfaces.
static bool level_shot_replaces(const Solutions *level, const Pass *pass, const Aim *aim) {
    if (!pass->in_contact || aim_is_level(aim, pass->launch.direction))
        return false;
    const Vec3 along_floor = vec3_across(pass->launch.direction, aim->floor.normal);
    for (size_t i = 0; i < level->count; i++) {
        const Pass *other = &level->items[i].pass;
        const Vec3 ahead =
            vec3_scale(other->launch.direction, larger(vec3_dot(along_floor, other->launch.direction), 0));
        if (other->banks == pass->banks && vec3_distance(along_floor, ahead) <= ASIDE_MAX)
            return true;
    }
    return false;
}

// The order in which guesses are followed, for when there is not the work for all.

static int by_launch(const Guess *a, const Guess *b) {
    const int order = pass_compare(&a->pass, &b->pass);
    return order ? order : COMPARE(a->spacing, b->spacing);
}

static real urgency(const Guess *guess) {
    return guess->spacing == 0 ? 0 : guess->pass.time * (real)(guess->pass.bounces + 1);
}

// The mirror images first, and then the short and simple paths.
static int by_urgency(const void *a, const void *b) {
    return COMPARE_OR(urgency(a), urgency(b), by_launch(a, b));
}

static int by_faces_and_miss(const void *first, const void *second) {
    const Guess *a = first, *b = second;
    return COMPARE_OR(a->pass.faces, b->pass.faces, COMPARE_OR(a->pass.miss, b->pass.miss, by_launch(a, b)));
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

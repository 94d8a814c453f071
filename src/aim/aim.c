// Examines the grid, refines it for as long as the budget lasts, and follows the leads. The answer is the
// same on any machine, since budgets are never in seconds and results are gathered in the order of the tasks.
#include "aim/aim.h"

#include "aim/distinct.h"
#include "aim/grid.h"
#include "base/thread.h"

#include <stdlib.h>
#include <string.h>

enum {
    REFINING_WORK = 3000000,
    HOMING_WORK = 10000000,
    ROUND_WORK = 200000, // between two looks at those limits
    ROUND_MIN = 8,       // tasks
    ROUND_MAX = 1024,
    LEADS_MAX = 100000,
    LINK_CELLS = 3 * PATCH_CELLS, // each patch that a family crosses gives a member
};

// What one task leaves.
typedef struct {
    Leads leads;
    Patches finer;
    Solutions solutions;
    Tally tally;
} Yield;

typedef struct {
    const Aim *aim;
    size_t threads;
    Grid grid;
    Yield found;
    size_t first; // of the tasks that are under way
    Yield *yields;
} Hunt;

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
    const Hunt *hunt = context;
    Yield yield = {.tally = TALLY_EMPTY};
    patch_examine(&hunt->grid.patches.items[hunt->first + index], hunt->aim, &yield.leads, &yield.finer,
                  &yield.tally);
    hunt->yields[index] = yield;
}

static void follow_lead(void *context, size_t index) {
    const Hunt *hunt = context;
    Yield yield = {.tally = TALLY_EMPTY};
    home_in(hunt->aim, &hunt->found.leads.items[hunt->first + index], &yield.solutions, &yield.tally);
    hunt->yields[index] = yield;
}

static void yield_free(Yield *yield) {
    free(yield->leads.items);
    free(yield->finer.items);
    free(yield->solutions.items);
}

// The mirror images come first, and then the short and simple paths.
static real urgency(const Lead *lead) {
    return lead->spacing == 0 ? 0 : lead->pass.time * (real)(lead->pass.bounces + 1);
}

static int by_urgency(const void *a, const void *b) {
    return urgency(a) != urgency(b) ? (urgency(a) < urgency(b) ? -1 : 1) : memcmp(a, b, sizeof(Lead));
}

static void sort_leads(Yield *found) {
    if (found->leads.count > 0)
        qsort(found->leads.items, found->leads.count, sizeof(Lead), by_urgency);
    found->tally.cut_short |= found->leads.count > LEADS_MAX;
    found->leads.count = found->leads.count > LEADS_MAX ? LEADS_MAX : found->leads.count;
}

static void gather(Yield *all, Yield *part) {
    part->tally.out_of_memory |= !ARRAY_APPEND(all->leads, part->leads) ||
                                 !ARRAY_APPEND(all->finer, part->finer) ||
                                 !ARRAY_APPEND(all->solutions, part->solutions);
    tally_add(&all->tally, &part->tally);
    yield_free(part);
    if (all->leads.count > 2 * (size_t)LEADS_MAX)
        sort_leads(all);
}

// False if it gave up, with the work past the limit.
static bool run_tasks(Hunt *hunt, Task task, size_t count, uint64_t limit) {
    const Tally *tally = &hunt->found.tally;
    hunt->first = 0;
    for (size_t round = ROUND_MIN; hunt->first < count && tally->work <= limit;) {
        const size_t now = count - hunt->first < round ? count - hunt->first : round;
        const uint64_t before = tally->work;
        threads_share(hunt->threads, now, task, hunt);
        for (size_t i = 0; i < now; i++)
            gather(&hunt->found, &hunt->yields[i]);
        hunt->first += now;
        const real growth = smaller(ROUND_WORK / (real)(tally->work - before + 1), 4);
        round = (size_t)smaller(larger(growth * (real)now, ROUND_MIN), ROUND_MAX);
    }
    return hunt->first == count;
}

// Takes as many of the finer patches as there are attempts for, those with the fewest bounces first. False if
// none.
static bool choose_finer(Hunt *hunt) {
    Patches *finer = &hunt->found.finer;
    hunt->grid.patches.count = 0;
    for (uint64_t bounces = 0, next; bounces < UINT64_MAX; bounces = next) {
        next = UINT64_MAX;
        for (size_t i = 0; i < finer->count; i++) {
            const Patch *patch = &finer->items[i];
            if (patch->bounces > bounces && patch->bounces < next)
                next = patch->bounces;
            if (patch->bounces != bounces || patch_attempts(patch) > hunt->grid.spare)
                continue;
            hunt->grid.spare -= patch_attempts(patch);
            hunt->found.tally.out_of_memory |= !ARRAY_PUSH(hunt->grid.patches, *patch);
        }
    }
    finer->count = 0;
    return hunt->grid.patches.count > 0;
}

static bool hunt_down(Hunt *hunt, Answer *answer) {
    Yield *found = &hunt->found;
    Tally *tally = &found->tally;
    run_tasks(hunt, examine_patch, hunt->grid.patches.count, UINT64_MAX);
    for (const uint64_t limit = tally->work + REFINING_WORK; choose_finer(hunt);)
        run_tasks(hunt, examine_patch, hunt->grid.patches.count, limit);
    sort_leads(found);
    tally->cut_short |= !run_tasks(hunt, follow_lead, found->leads.count, tally->work + HOMING_WORK);
    if (found->solutions.count == 0 && isfinite(tally->nearest.miss)) {
        home_nearer(hunt->aim, hunt->grid.axis, hunt->grid.spacing, tally);
        home_in(hunt->aim, &(Lead){tally->nearest, hunt->grid.axis, hunt->grid.spacing}, &found->solutions,
                tally);
    }
    const bool ok =
        keep_distinct(&found->solutions, LINK_CELLS * hunt->grid.spacing) && !tally->out_of_memory;
    *answer = (Answer){found->solutions, tally->nearest, tally->cut_short};
    found->solutions = (Solutions){0};
    return ok;
}

bool aim_search(const Aim *aim, size_t threads, Answer *answer, Problem *problem) {
    Hunt hunt = {aim, threads, .found.tally = TALLY_EMPTY, .yields = malloc(ROUND_MAX * sizeof(Yield))};
    *answer = (Answer){0};
    const bool ok = hunt.yields && grid_lay(&hunt.grid, aim) && hunt_down(&hunt, answer);
    yield_free(&hunt.found);
    free(hunt.grid.patches.items);
    free(hunt.yields);
    return ok || OUT_OF_MEMORY(problem);
}

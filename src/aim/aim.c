// Covers the directions with patches, refines those for as long as the budget lasts, and follows the leads.
// Budgets are counted in attempts and arcs, never in seconds, and results are gathered in the order of the
// tasks.
#include "aim/aim.h"

#include "aim/mirror.h"
#include "aim/sift.h"
#include "base/random.h"
#include "base/thread.h"

#include <stdlib.h>
#include <string.h>

// The attempts for a first grid, times the root of the work in each. So dearer paths get a coarser grid and
// more time, by equal factors, up to the most work for that grid.
#define BUDGET 1e5
#define GRID_WORK_MAX 3e6

enum {
    RING_EDGE_MAX = 256, // in patches: a direction every tenth of a degree
    // In budgets. Refining a sphere takes all that it is given, and a ring only as much as its chaos needs.
    SPHERE_REFINING = 2,
    RING_REFINING = 6,
    STAGE_WORK_MAX = 6000000, // for refining, and for following the leads
    LEADS_MAX = 100000,
    TASKS_AT_ONCE = 1024,
    PROBES = 16,                  // to learn what an attempt costs
    LINK_CELLS = 3 * PATCH_CELLS, // each patch that a family crosses gives a member
};

// What one task leaves.
typedef struct {
    Leads leads;
    Patches finer;
    Arrivals arrivals;
    Tally tally;
} Yield;

typedef struct {
    const Aim *aim;
    size_t threads;
    Vec3 axis;       // z if the scene is flat, else zero
    double spacing;  // of the first grid
    uint64_t budget; // its attempts
    Patches patches;
    Yield found;
    size_t first; // of the tasks that are under way
    Yield *yields;
} Hunt;

static Vec3 floor_of(const Aim *aim) {
    Attempt attempt = {0};
    if (!vec3_is_zero(aim->shot.world.gravity))
        attempt_run(&attempt, aim, aim->shot.world.gravity, 0, &TALLY_EMPTY);
    free(attempt.passes.items);
    return attempt.floor;
}

Aim aim_at(const Scene *scene, size_t surface_count, const Shot *shot, Vec3 target) {
    double size = larger(scene->solids.size, larger(vec3_largest(shot->ball.position), vec3_largest(target)));
    for (size_t i = 0; i < scene->solids.planes.count; i++)
        size = larger(size, vec3_largest(scene->solids.planes.items[i].flat.corner[0]));
    Aim aim = {scene,  surface_count,          *shot,       vec3_length(shot->ball.velocity),
               target, shot->schedule.bounces, .size = size};
    aim.floor = floor_of(&aim);
    return aim;
}

// Then a ball that leaves the plane never comes back to it.
static bool is_flat(const Aim *aim) {
    const Layer *solids = &aim->scene->solids;
    const Shot *shot = &aim->shot;
    for (size_t i = 0; i < solids->planes.count; i++)
        if (solids->planes.items[i].flat.normal.z != 0)
            return false;
    return !solids->trees[TREE_3D].cells && aim->target.z == shot->ball.position.z &&
           shot->world.gravity.z == 0 && shot->world.air.wind.z == 0 && shot->ball.spin.x == 0 &&
           shot->ball.spin.y == 0;
}

// For the first grid.
static double attempts_for(Hunt *hunt) {
    Tally tally = TALLY_EMPTY;
    Attempt attempt = {0};
    Random random = {0};
    for (int i = 0; i < PROBES; i++) {
        Vec3 direction;
        direction.x = random_between(&random, -1, 1);
        direction.y = random_between(&random, -1, 1);
        direction.z = random_between(&random, -1, 1);
        attempt_run(&attempt, hunt->aim, vec3_across(direction, hunt->axis), hunt->aim->bounces, &tally);
    }
    free(attempt.passes.items);
    const double work = larger((double)tally.work / PROBES, 16);
    return smaller(BUDGET / sqrt(work), GRID_WORK_MAX / work);
}

// A launch along the floor makes no bounce, and no grid over all directions would meet one.
static bool lay_grid(Hunt *hunt) {
    Patches *patches = &hunt->patches;
    const Vec3 floor = hunt->aim->floor, level = vec3_cross(hunt->axis, floor);
    const bool flat = !vec3_is_zero(hunt->axis);
    const double attempts = attempts_for(hunt), side = PATCH_CELLS + 1;
    hunt->budget = (uint64_t)attempts;
    const int ring = (int)smaller(ceil(attempts / (4 * side)), RING_EDGE_MAX),
              sphere = (int)ceil(sqrt(attempts / 6) / side);
    hunt->spacing = 2.0 / ((flat ? ring : sphere) * PATCH_CELLS);
    bool ok = flat ? patches_cover_ring(patches, hunt->axis, ring) : patches_cover_sphere(patches, sphere);
    if (!flat && !vec3_is_zero(floor))
        ok = ok && patches_cover_ring(patches, floor, ring);
    for (int way = -1; way <= 1 && !vec3_is_zero(level); way += 2)
        ok = ok && ARRAY_PUSH(*patches, ((Patch){vec3_scale(level, way), .axis = hunt->axis}));
    return ok && mirror_find(patches, hunt->aim, hunt->axis);
}

static void examine_patch(void *context, size_t index) {
    const Hunt *hunt = context;
    Yield yield = {.tally = TALLY_EMPTY};
    patch_examine(&hunt->patches.items[hunt->first + index], hunt->aim, &yield.leads, &yield.finer,
                  &yield.tally);
    hunt->yields[index] = yield;
}

static void follow_lead(void *context, size_t index) {
    const Hunt *hunt = context;
    Yield yield = {.tally = TALLY_EMPTY};
    home_in(hunt->aim, &hunt->found.leads.items[hunt->first + index], &yield.arrivals, &yield.tally);
    hunt->yields[index] = yield;
}

static void yield_free(Yield *yield) {
    free(yield->leads.items);
    free(yield->finer.items);
    free(yield->arrivals.items);
}

// The mirror images come first, and then the short and simple paths.
static double urgency(const Lead *lead) {
    return lead->spacing == 0 ? 0 : lead->pass.time * (double)(lead->pass.bounces + 1);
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
                                 !ARRAY_APPEND(all->arrivals, part->arrivals);
    tally_add(&all->tally, &part->tally);
    yield_free(part);
    if (all->leads.count > 2 * (size_t)LEADS_MAX)
        sort_leads(all);
}

// False if it gave up, with the work past the limit. The rounds are shorter where the attempts are dear.
static bool run_tasks(Hunt *hunt, Task task, size_t count, uint64_t limit) {
    const size_t round = (size_t)smaller(larger((double)hunt->budget / 16, 8), TASKS_AT_ONCE);
    for (hunt->first = 0; hunt->first < count; hunt->first += round) {
        if (hunt->found.tally.work > limit)
            return false;
        const size_t now = count - hunt->first < round ? count - hunt->first : round;
        threads_share(hunt->threads, now, task, hunt);
        for (size_t i = 0; i < now; i++)
            gather(&hunt->found, &hunt->yields[i]);
    }
    return true;
}

// Takes as many of the finer patches as there are attempts for, those with the fewest bounces first. False if
// none.
static bool choose_finer(Hunt *hunt, uint64_t *attempts) {
    Patches *finer = &hunt->found.finer;
    hunt->patches.count = 0;
    for (uint64_t bounces = 0, next; bounces < UINT64_MAX; bounces = next) {
        next = UINT64_MAX;
        for (size_t i = 0; i < finer->count; i++) {
            const Patch *patch = &finer->items[i];
            if (patch->bounces > bounces && patch->bounces < next)
                next = patch->bounces;
            if (patch->bounces != bounces || patch_attempts(patch) > *attempts)
                continue;
            *attempts -= patch_attempts(patch);
            hunt->found.tally.out_of_memory |= !ARRAY_PUSH(hunt->patches, *patch);
        }
    }
    finer->count = 0;
    return hunt->patches.count > 0;
}

static bool hunt_down(Hunt *hunt, Answer *answer) {
    Yield *found = &hunt->found;
    Tally *tally = &found->tally;
    uint64_t left = hunt->budget * (vec3_is_zero(hunt->axis) ? SPHERE_REFINING : RING_REFINING);
    run_tasks(hunt, examine_patch, hunt->patches.count, UINT64_MAX);
    for (const uint64_t limit = tally->work + STAGE_WORK_MAX; choose_finer(hunt, &left);)
        run_tasks(hunt, examine_patch, hunt->patches.count, limit);
    sort_leads(found);
    tally->cut_short |= !run_tasks(hunt, follow_lead, found->leads.count, tally->work + STAGE_WORK_MAX);
    if (found->arrivals.count == 0 && isfinite(tally->nearest.miss)) {
        home_nearer(hunt->aim, hunt->axis, hunt->spacing, tally);
        home_in(hunt->aim, &(Lead){tally->nearest, hunt->axis, hunt->spacing}, &found->arrivals, tally);
    }
    const bool ok = sift_arrivals(&found->arrivals, LINK_CELLS * hunt->spacing) && !tally->out_of_memory;
    *answer = (Answer){found->arrivals, tally->nearest, tally->cut_short};
    found->arrivals = (Arrivals){0};
    return ok;
}

bool aim_search(const Aim *aim, size_t threads, Answer *answer, Problem *problem) {
    Hunt hunt = {aim, threads, is_flat(aim) ? vec3_axis(2) : VEC3_ZERO, .found.tally = TALLY_EMPTY,
                 .yields = malloc(TASKS_AT_ONCE * sizeof(Yield))};
    *answer = (Answer){0};
    const bool ok = hunt.yields && lay_grid(&hunt) && hunt_down(&hunt, answer);
    yield_free(&hunt.found);
    free(hunt.patches.items);
    free(hunt.yields);
    return ok || OUT_OF_MEMORY(problem);
}

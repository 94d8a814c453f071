#include "aim/distinct.h"

// How far two times may differ is only estimated, so this many times as much is allowed.
#define ESTIMATE_MARGIN 4

// How far a jump shot may be aimed aside from the level shot that replaces it: the sine of 30 degrees.
#define ASIDE_MAX 0.5

static int by_direction(const void *first, const void *second) {
    return pass_compare(&((const Solution *)first)->pass, &((const Solution *)second)->pass);
}

static int by_time(const void *first, const void *second) {
    const Pass *a = &((const Solution *)first)->pass, *b = &((const Solution *)second)->pass;
    int order = compare_reals(a->time, b->time);
    order = order ? order : compare_reals(a->launch.speed, b->launch.speed);
    return order ? order : -by_direction(first, second);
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

bool level_shot_replaces(const Solutions *level, const Pass *pass, const Aim *aim) {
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

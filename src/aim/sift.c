#include "aim/sift.h"

#include <stdlib.h>

static int compare(double a, double b) {
    return (a > b) - (a < b);
}

// It leaves no ties, so that the order does not depend on the C library.
static int by_direction(const void *first, const void *second) {
    const Pass *a = &((const Arrival *)first)->pass, *b = &((const Arrival *)second)->pass;
    int order = 0;
    for (int axis = 0; order == 0 && axis < 3; axis++)
        order = compare(vec3_get(a->direction, axis), vec3_get(b->direction, axis));
    order = order ? order : compare(a->time, b->time);
    return order ? order : compare((double)a->bounces, (double)b->bounces);
}

static int by_time(const void *first, const void *second) {
    const int order = compare(((const Arrival *)first)->pass.time, ((const Arrival *)second)->pass.time);
    return order ? order : -by_direction(first, second);
}

static bool are_at_one_time(const Pass *a, const Pass *b, double share) {
    return fabs(a->time - b->time) <= share * a->time;
}

// One launch that passes twice between the same bounces counts once, and so does one that arrives as it
// bounces. A launch that comes back by way of a wall is another path.
static bool is_same(const Arrival *a, const Arrival *b, double link) {
    const double apart = vec3_distance(a->pass.direction, b->pass.direction);
    const bool as_many = a->pass.bounces == b->pass.bounces;
    if (apart <= a->blur && (as_many || are_at_one_time(&a->pass, &b->pass, a->blur + 4 * AIM_HIT)))
        return true;
    return a->in_family && apart <= link && as_many && a->pass.route == b->pass.route;
}

static int zeros_in(Vec3 v) {
    return (v.x == 0) + (v.y == 0) + (v.z == 0);
}

// A level shot is plainer than its neighbours, and a family's inside is safer than its edge.
static bool is_better(const Arrival *a, const Arrival *b) {
    if (a->pass.bounces != b->pass.bounces)
        return a->pass.bounces < b->pass.bounces;
    if (zeros_in(a->pass.direction) != zeros_in(b->pass.direction) &&
        are_at_one_time(&a->pass, &b->pass, AIM_NUDGE))
        return zeros_in(a->pass.direction) > zeros_in(b->pass.direction);
    if (a->in_family != b->in_family)
        return a->in_family;
    return are_at_one_time(&a->pass, &b->pass, AIM_NUDGE) ? a->pass.miss < b->pass.miss
                                                          : a->pass.time < b->pass.time;
}

static size_t best_of(size_t *better, size_t i) {
    while (better[i] != i)
        i = better[i] = better[better[i]];
    return i;
}

static void join(const Arrival *all, size_t *better, size_t i, size_t j) {
    const size_t a = best_of(better, i), b = best_of(better, j);
    better[a] = better[b] = is_better(&all[b], &all[a]) ? b : a;
}

bool sift_arrivals(Arrivals *arrivals, double link) {
    Arrival *all = arrivals->items;
    const size_t count = arrivals->count;
    if (count == 0)
        return true;
    size_t *better = malloc(count * sizeof *better);
    if (!better)
        return false;
    qsort(all, count, sizeof *all, by_direction);
    for (size_t i = 0; i < count; i++)
        better[i] = i;
    for (size_t i = 0; i < count; i++) {
        const double x = all[i].pass.direction.x, reach = all[i].in_family ? link : all[i].blur;
        size_t j = i;
        while (j > 0 && all[j - 1].pass.direction.x >= x - reach)
            j--;
        for (; j < count && all[j].pass.direction.x <= x + reach; j++)
            if (is_same(&all[i], &all[j], link))
                join(all, better, i, j);
    }
    arrivals->count = 0;
    for (size_t i = 0; i < count; i++)
        if (better[i] == i)
            all[arrivals->count++] = all[i];
    free(better);
    qsort(all, arrivals->count, sizeof *all, by_time);
    return true;
}

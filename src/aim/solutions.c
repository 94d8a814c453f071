#include "aim/solutions.h"

// How far two times may differ is only estimated, so this many times as much is allowed.
#define ESTIMATE_MARGIN 4

// At half the speed, a force bends the path 2 to 16 times as much. A range of speeds that truly ends there
// misses by far more than this many tolerances.
#define FADING_TOLERANCES 256

static int by_direction(const void *first, const void *second) {
    return approach_compare(&((const Solution *)first)->approach, &((const Solution *)second)->approach);
}

static int by_speed(const void *first, const void *second) {
    const Approach *a = &((const Solution *)first)->approach, *b = &((const Solution *)second)->approach;
    return COMPARE_OR(a->launch.speed, b->launch.speed, approach_compare(a, b));
}

static int by_time(const void *first, const void *second) {
    const Approach *a = &((const Solution *)first)->approach, *b = &((const Solution *)second)->approach;
    return COMPARE_OR(a->time, b->time, COMPARE_OR(a->launch.speed, b->launch.speed, approach_compare(b, a)));
}

static bool are_at_one_time(const Solution *a, const Solution *b, real share) {
    return fabs(a->approach.time - b->approach.time) <= share * a->approach.time;
}

// Whether b, whose launch is so far from a's, is a's hit or in its family. One launch that passes the target
// twice between the same bounces counts once.
static bool is_same_hit(const Solution *a, const Solution *b, real apart) {
    const real drift = larger(a->drift, b->in_family ? b->drift : 0);
    return a->approach.bounces == b->approach.bounces &&
           (apart <= a->step_tolerance ||
            (a->approach.route == b->approach.route &&
             are_at_one_time(a, b, AIM_DELTA + ESTIMATE_MARGIN * apart * drift / a->approach.time)));
}

// A ball that arrives as it bounces is found both before and after. One that comes back later is another
// path.
static bool is_same_at_a_bounce(const Solution *a, const Solution *b, real apart) {
    return a->approach.bounces != b->approach.bounces && apart <= a->step_tolerance &&
           are_at_one_time(a, b, a->step_tolerance + ESTIMATE_MARGIN * AIM_HIT);
}

// A level shot is plainer than its neighbours, and so is one along an axis. A family's inside is safer than
// its edge, where the finer grids lie.
static bool is_better(const Solution *a, const Solution *b) {
    const int zeros = vec3_zeros(a->approach.launch.direction) - vec3_zeros(b->approach.launch.direction);
    const bool at_one_time = are_at_one_time(a, b, AIM_DELTA);
    if (a->approach.bounces != b->approach.bounces)
        return a->approach.bounces < b->approach.bounces;
    if (a->level != b->level)
        return a->level;
    if (zeros != 0 && at_one_time)
        return zeros > 0;
    if (a->in_family != b->in_family)
        return a->in_family;
    if (a->in_family && a->coarseness != b->coarseness)
        return a->coarseness > b->coarseness;
    return at_one_time ? a->approach.miss < b->approach.miss : a->approach.time < b->approach.time;
}

static size_t best_of(size_t *better, size_t i) {
    while (better[i] != i)
        i = better[i] = better[better[i]];
    return i;
}

// Union-find: joins each solution to those within its reach that are the same, and keeps the best of each
// set. They must be in order of the x of their direction.
static void merge(Solutions *solutions, real link,
                  bool (*is_same)(const Solution *, const Solution *, real)) {
    Solution *all = solutions->items;
    const size_t count = solutions->count;
    size_t *better = memory_new(count, sizeof *better);
    for (size_t i = 0; i < count; i++)
        better[i] = i;
    for (size_t i = 0; i < count; i++) {
        const Polar launch = all[i].approach.launch;
        const real reach = larger(all[i].in_family ? link : 0, all[i].step_tolerance);
        size_t j = i;
        while (j > 0 && all[j - 1].approach.launch.direction.x >= launch.direction.x - reach)
            j--;
        for (; j < count && all[j].approach.launch.direction.x <= launch.direction.x + reach; j++) {
            const real apart = polar_distance(launch, all[j].approach.launch);
            if (apart > reach || !is_same(&all[i], &all[j], apart))
                continue;
            const size_t a = best_of(better, i), b = best_of(better, j);
            better[a] = better[b] = is_better(&all[b], &all[a]) ? b : a;
        }
    }
    solutions->count = 0;
    for (size_t i = 0; i < count; i++)
        if (better[i] == i)
            all[solutions->count++] = all[i];
    free(better);
}

void solutions_keep_distinct(Solutions *solutions, real link) {
    ARRAY_SORT(*solutions, by_direction);
    merge(solutions, link, is_same_hit);
    merge(solutions, 0, is_same_at_a_bounce);
    ARRAY_SORT(*solutions, by_time);
}

static bool go_the_same_way(const Approach *a, const Approach *b) {
    return a->bounces == b->bounces && a->route == b->route;
}

// Of the approaches that go the same way at another speed, the first that hits, or else the nearest. Its miss
// is infinite if there is none.
static Approach at_speed(const Aim *aim, const Approach *hit, real speed, Tally *tally) {
    Aim shorter = *aim;
    shorter.bounces = hit->bounces;
    const Approaches all = attempt_run(&shorter, (Polar){hit->launch.direction, speed}, tally);
    Approach nearest = {hit->launch, .miss = INFINITY};
    ARRAY_EACH(const Approach, other, all)
        if (!approach_hits(&nearest, aim) && go_the_same_way(other, hit) && other->time <= aim->deadline &&
            other->miss < nearest.miss)
            nearest = *other;
    free(all.items);
    return nearest;
}

static bool hits_at(const Aim *aim, const Approach *hit, real speed, Tally *tally) {
    const Approach other = at_speed(aim, hit, speed, tally);
    return approach_hits(&other, aim);
}

// Finds the slowest hit above half the speed. The miss may grow by rounding only, which is stricter than a
// hit, so that the speed is right to its last digits.
static void bisect(const Aim *aim, Approach *hit, Tally *tally) {
    const real miss = hit->miss;
    for (real too_slow = hit->launch.speed / 2; hit->launch.speed - too_slow > RESIDUE * too_slow;) {
        const real middle = (hit->launch.speed + too_slow) / 2;
        const Approach seen = at_speed(aim, hit, middle, tally);
        if (approach_hits(&seen, aim) && seen.miss <= miss + approach_noise(&seen, aim))
            *hit = seen;
        else
            too_slow = middle;
    }
}

// Moves a hit to the slow end of its range of speeds. False if the hits only fade out there.
static bool slow_down(const Aim *aim, Approach *hit, bool faster_hits, Tally *tally) {
    while (hit->launch.speed > speed_at_rung(aim, RUNG_MIN)) {
        const Approach slower = at_speed(aim, hit, hit->launch.speed / 2, tally);
        if (!approach_hits(&slower, aim)) {
            if (faster_hits && slower.miss < FADING_TOLERANCES * approach_tolerance(&slower, aim))
                return false;
            bisect(aim, hit, tally);
            return true;
        }
        *hit = slower;
    }
    // No speed is too slow, so the nearest to the aim's own is as good as any.
    for (int octave = 0; ldexp(aim->speed, octave) > hit->launch.speed; octave--) {
        const Approach faster = at_speed(aim, hit, ldexp(aim->speed, octave), tally);
        if (approach_hits(&faster, aim))
            *hit = faster;
    }
    return true;
}

// False if the solution is to be dropped. `ranges` has one hit for each range of speeds that has been seen.
static bool keeps_as_slowest(const Aim *aim, Solution *solution, Approaches *ranges, Tally *tally) {
    Approach *hit = &solution->approach;
    bool known = false;
    ARRAY_EACH(const Approach, range, *ranges)
        known |= go_the_same_way(range, hit);
    if (known && solution->in_family)
        return false;
    const bool faster_hits = hits_at(aim, hit, 2 * hit->launch.speed, tally);
    if (!solution->in_family && !faster_hits && !hits_at(aim, hit, hit->launch.speed / 2, tally))
        return true;
    if (known)
        return false;
    ARRAY_PUSH(*ranges, *hit);
    solution->in_family = false;
    solution->step_tolerance = AIM_DELTA;
    return slow_down(aim, hit, faster_hits, tally);
}

bool solutions_keep_slowest(Solutions *solutions, const Aim *aim, uint64_t work) {
    Tally tally = TALLY_EMPTY;
    Approaches ranges = {0};
    const size_t count = solutions->count;
    ARRAY_SORT(*solutions, by_speed);
    solutions->count = 0;
    size_t next = 0;
    for (; next < count && tally.work <= work; next++)
        if (keeps_as_slowest(aim, &solutions->items[next], &ranges, &tally))
            solutions->items[solutions->count++] = solutions->items[next];
    free(ranges.items);
    return next == count;
}

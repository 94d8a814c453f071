#include "aim/slowest.h"

#include "aim/speeds.h"

#include <stdlib.h>

// At half the speed, a force bends the path 2 to 16 times as much. A family that truly ends there misses by
// far more than this many tolerances.
#define FADING_TOLERANCES 256

typedef struct {
    const Aim *aim;
    Passes passes;
    Tally tally;
} Descent;

static bool go_the_same_way(const Pass *a, const Pass *b) {
    return a->bounces == b->bounces && a->route == b->route;
}

// Of the passes that go the same way at another speed, the first that hits, or else the nearest. Its miss is
// infinite if there is none.
static Pass at_speed(Descent *descent, const Pass *pass, real speed) {
    Aim aim = *descent->aim;
    aim.bounces = pass->bounces;
    attempt_run(&descent->passes, &aim, (Polar){pass->launch.direction, speed}, &descent->tally);
    Pass nearest = {pass->launch, .miss = INFINITY};
    for (size_t i = 0; i < descent->passes.count && !pass_hits(&nearest, &aim); i++) {
        const Pass *other = &descent->passes.items[i];
        if (go_the_same_way(other, pass) && other->time <= aim.deadline && other->miss < nearest.miss)
            nearest = *other;
    }
    return nearest;
}

// Stricter than a hit, so that the slowest speed is right to its last digits.
static bool is_as_near(const Pass *pass, const Pass *member, const Aim *aim) {
    return pass->miss <= smaller(member->miss + pass_noise(pass, aim), pass_tolerance(pass, aim));
}

static void bisect(Descent *descent, Pass *pass, real too_slow) {
    const Pass member = *pass;
    while (pass->launch.speed - too_slow > RESIDUE * too_slow) {
        const real middle = (pass->launch.speed + too_slow) / 2;
        const Pass seen = at_speed(descent, pass, middle);
        if (is_as_near(&seen, &member, descent->aim))
            *pass = seen;
        else
            too_slow = middle;
    }
}

// Where no speed is too slow, the nearest to the aim's own is as good as any.
static void speed_up(Descent *descent, Pass *pass) {
    for (int octave = 0; speed_at_octave(descent->aim, octave) > pass->launch.speed; octave--) {
        const Pass faster = at_speed(descent, pass, speed_at_octave(descent->aim, octave));
        if (pass_hits(&faster, descent->aim))
            *pass = faster;
    }
}

// False if the hits only fade out.
static bool slow_down(Descent *descent, Pass *pass, bool faster_hits) {
    const Aim *aim = descent->aim;
    while (pass->launch.speed > speed_at_octave(aim, octave_of_rung(RUNG_MIN))) {
        const Pass slower = at_speed(descent, pass, pass->launch.speed / 2);
        if (!pass_hits(&slower, aim)) {
            if (faster_hits && slower.miss < FADING_TOLERANCES * pass_tolerance(&slower, aim))
                return false;
            bisect(descent, pass, pass->launch.speed / 2);
            return true;
        }
        *pass = slower;
    }
    speed_up(descent, pass);
    return true;
}

static int by_speed(const void *first, const void *second) {
    const Pass *a = &((const Solution *)first)->pass, *b = &((const Solution *)second)->pass;
    const int order = compare_reals(a->launch.speed, b->launch.speed);
    return order ? order : pass_compare(a, b);
}

static bool has_the_way_of(const Passes *families, const Pass *pass) {
    for (size_t i = 0; i < families->count; i++)
        if (go_the_same_way(&families->items[i], pass))
            return true;
    return false;
}

static bool hits_at(Descent *descent, const Pass *pass, real speed) {
    const Pass other = at_speed(descent, pass, speed);
    return pass_hits(&other, descent->aim);
}

// False if it is not to be kept. The first member of each family speaks for the others.
static bool settle(Descent *descent, Passes *families, Solution *solution) {
    Pass *pass = &solution->pass;
    const bool known = has_the_way_of(families, pass);
    if (known && solution->in_family)
        return false;
    const bool faster_hits = hits_at(descent, pass, 2 * pass->launch.speed);
    if (!solution->in_family && !faster_hits && !hits_at(descent, pass, pass->launch.speed / 2))
        return true;
    if (known)
        return false;
    ARRAY_PUSH(*families, *pass);
    solution->in_family = false;
    solution->step_tolerance = AIM_DELTA;
    return slow_down(descent, pass, faster_hits);
}

void keep_slowest(const Aim *aim, uint64_t work, Solutions *solutions, Tally *tally) {
    Descent descent = {aim, .tally = TALLY_EMPTY};
    Passes families = {0};
    const size_t count = solutions->count;
    if (count > 0)
        qsort(solutions->items, count, sizeof(Solution), by_speed);
    solutions->count = 0;
    size_t next = 0;
    for (; next < count && descent.tally.work <= work; next++)
        if (settle(&descent, &families, &solutions->items[next]))
            solutions->items[solutions->count++] = solutions->items[next];
    tally->cut_short |= next < count;
    free(families.items);
    free(descent.passes.items);
}

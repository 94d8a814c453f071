#include "aim/guess.h"

#include <stdlib.h>

// The most that two guesses at one hit differ: in time, as a share, and in their direction of travel, in
// radians beyond the angle between their launches.
#define REPEAT_TIME 0.25
#define REPEAT_TRAVEL 0.3

static int by_launch(const Guess *a, const Guess *b) {
    const int order = pass_compare(&a->pass, &b->pass);
    return order ? order : compare_reals(a->spacing, b->spacing);
}

static real urgency(const Guess *guess) {
    return guess->spacing == 0 ? 0 : guess->pass.time * (real)(guess->pass.bounces + 1);
}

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

static void sort(Guesses *guesses, int (*order)(const void *, const void *)) {
    if (guesses->count > 0)
        qsort(guesses->items, guesses->count, sizeof(Guess), order);
}

void guesses_sort(Guesses *guesses) {
    sort(guesses, by_urgency);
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

void guesses_set_aside_repeats(Guesses *guesses, Guesses *repeats) {
    sort(guesses, by_faces_and_miss);
    const size_t count = guesses->count;
    guesses->count = 0;
    for (size_t i = 0; i < count; i++) {
        const Guess guess = guesses->items[i];
        if (!is_repeat(&guess, guesses))
            guesses->items[guesses->count++] = guess;
        else
            ARRAY_PUSH(*repeats, guess);
    }
    guesses_sort(guesses);
    guesses_sort(repeats);
}

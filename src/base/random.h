// SplitMix64 (Steele, Lea and Flood 2014): the same numbers on every machine.
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state; // any seed
} Random;

static inline uint64_t random_next(Random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline double random_between(Random *random, double low, double high) {
    return low + (high - low) * ((double)(random_next(random) >> 11) * 0x1p-53);
}

// A stream of its own for each label, unrelated to those of neighbouring labels and seeds.
static inline Random random_split(Random random, uint64_t label) {
    return (Random){random_next(&(Random){random_next(&random) ^ label})};
}

// With a mean of 0 and a standard deviation of 1.
double random_normal(Random *random);

// Its multiples, modulo 1, are evenly spread and keep step with no period.
#define GOLDEN_SHARE 0.6180339887498949

#endif

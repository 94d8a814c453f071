// Three things that a processor does in one instruction, and C has no word for.
#ifndef BASE_CPU_H
#define BASE_CPU_H

#include <math.h>
#include <stdint.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

// Of four numbers, the first in the lowest bit.
static inline unsigned cpu_sign_bits(const float four[4]) {
#ifdef __SSE__
    return (unsigned)_mm_movemask_ps(_mm_loadu_ps(four));
#else
    return (signbit(four[0]) ? 1U : 0) | (signbit(four[1]) ? 2U : 0) | (signbit(four[2]) ? 4U : 0) |
           (signbit(four[3]) ? 8U : 0);
#endif
}

// The place of the lowest bit that is set. There is one.
static inline int cpu_lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return __builtin_ctzll(bits);
#else
    int place = 0;
    while (!(bits >> place & 1))
        place++;
    return place;
#endif
}

// Starts to load a cache line.
static inline void cpu_prefetch(const void *address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
#else
    (void)address;
#endif
}

#endif

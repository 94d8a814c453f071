// Things that a processor does in one instruction, or a compiler on request, and that C has no word for.
#ifndef BASE_CPU_H
#define BASE_CPU_H

#include <math.h>
#include <stdint.h>
#include <string.h>

// -DPLAIN_C takes the portable form of each, so that it can be tested.
#if defined __GNUC__ && !defined PLAIN_C
#define HAS_BUILTINS 1
#else
#define HAS_BUILTINS 0
#endif

#if HAS_BUILTINS && defined __SSE__
#include <xmmintrin.h>
#endif

#if HAS_BUILTINS
// Before a loop of a few iterations, where it pays to have its constants worked out.
#define UNROLLED _Pragma("GCC unroll 24")
// For a rare case, whose registers would else be saved on every call of the usual one.
#define OUT_OF_LINE __attribute__((noinline))
// For the body of a hot loop, whose state can then stay in registers.
#define IN_LINE __attribute__((always_inline))
#else
#define UNROLLED
#define OUT_OF_LINE
#define IN_LINE
#endif

// For a function that is also compiled for wider vectors, and runs so on a processor that has them. Each
// operation rounds the same at any width.
#if HAS_BUILTINS && defined __x86_64__ && defined __linux__
#define WIDE_VECTORS __attribute__((target("avx2")))
#define CPU_HAS_WIDE_VECTORS __builtin_cpu_supports("avx2")
#else
#define WIDE_VECTORS
#define CPU_HAS_WIDE_VECTORS 0
#endif

// The signs of four numbers, the first in the lowest bit.
static inline unsigned cpu_sign_bits(const float four[4]) {
#if HAS_BUILTINS && defined __SSE__
    return (unsigned)_mm_movemask_ps(_mm_loadu_ps(four));
#else
    return (signbit(four[0]) ? 1U : 0) | (signbit(four[1]) ? 2U : 0) | (signbit(four[2]) ? 4U : 0) |
           (signbit(four[3]) ? 8U : 0);
#endif
}

// The place of the lowest bit that is set. `bits` must not be zero.
static inline int cpu_lowest_bit(uint64_t bits) {
#if HAS_BUILTINS
    return __builtin_ctzll(bits);
#else
    int place = 0;
    while (!(bits >> place & 1))
        place++;
    return place;
#endif
}

// The number of zeros above the highest bit that is set. `bits` must not be zero.
static inline int cpu_leading_zeros(uint64_t bits) {
#if HAS_BUILTINS
    return __builtin_clzll(bits);
#else
    int count = 0;
    while (!(bits << count >> 63))
        count++;
    return count;
#endif
}

typedef struct {
    uint64_t high, low;
} Wide;

static inline Wide cpu_multiply(uint64_t a, uint64_t b) {
#if HAS_BUILTINS && defined __SIZEOF_INT128__
    const __uint128_t product = (__uint128_t)a * b;
    return (Wide){(uint64_t)(product >> 64), (uint64_t)product};
#else
    const uint64_t a0 = a & UINT32_MAX, a1 = a >> 32, b0 = b & UINT32_MAX, b1 = b >> 32;
    const uint64_t first = a1 * b0 + (a0 * b0 >> 32), second = a0 * b1 + (first & UINT32_MAX);
    return (Wide){a1 * b1 + (first >> 32) + (second >> 32), a * b};
#endif
}

// Stores eight characters, the first from the lowest byte.
static inline void cpu_store(char *out, uint64_t characters) {
#if HAS_BUILTINS && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    memcpy(out, &characters, sizeof characters);
#else
    for (int i = 0; i < 8; i++)
        out[i] = (char)(characters >> 8 * i);
#endif
}

// Starts to load a cache line.
static inline void cpu_prefetch(const void *address) {
#if HAS_BUILTINS
    __builtin_prefetch(address);
#else
    (void)address;
#endif
}

#endif

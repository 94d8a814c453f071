// A double is m 2^e, so its digits are those of m 5^k 2^(e + k). Up to 5^27 that product is exact in 128
// bits, which settles every tie. The few numbers outside that range go to the C library.
#include "output/decimal.h"

#include "base/cpu.h"

#include <stdbool.h>
#include <stdio.h>

enum { FIVES_MAX = 27, TENS_MAX = 19, DIGITS_MAX = 17, FRACTION_BITS = 52, EXPONENT_BIAS = 1023 };

#define ZEROS 0x3030303030303030U // eight of the character
#define HALF (UINT64_C(1) << 63)

static const uint64_t fives[FIVES_MAX + 1] = {1U,
                                              5U,
                                              25U,
                                              125U,
                                              625U,
                                              3125U,
                                              15625U,
                                              78125U,
                                              390625U,
                                              1953125U,
                                              9765625U,
                                              48828125U,
                                              244140625U,
                                              1220703125U,
                                              6103515625U,
                                              30517578125U,
                                              152587890625U,
                                              762939453125U,
                                              3814697265625U,
                                              19073486328125U,
                                              95367431640625U,
                                              476837158203125U,
                                              2384185791015625U,
                                              11920928955078125U,
                                              59604644775390625U,
                                              298023223876953125U,
                                              1490116119384765625U,
                                              7450580596923828125U};

static inline uint64_t ten_to(int power) {
    return fives[power] << power;
}

// A number rounded to the precision: so many digits, the first of which stands for 10^exponent.
typedef struct {
    uint64_t digits;
    int exponent;
} Rounded;

// The whole part of m 2^e 10^k, and for the rest a fraction of 2^64 that is on the same side of a half.
// False if that is not within reach.
static inline bool scale(uint64_t m, int e, int k, uint64_t *whole, uint64_t *rest) {
    if (k >= 0 && k <= FIVES_MAX) {
        // With both factors at the top of their words, the whole part lies in the high one.
        const int spare = cpu_leading_zeros(fives[k]), shift = spare + 11 - 64 - e - k;
        const Wide product = cpu_multiply(m << 11, fives[k] << spare);
        *whole = product.high >> shift;
        *rest = product.high << (64 - shift) | (product.low != 0);
        return true;
    }
    if (k > 0 || e > 11)
        return false;
    const uint64_t integer = e >= 0 ? m << e : m >> -e, unit = ten_to(-k), left = integer % unit;
    const bool more = e < 0 && integer << -e != m;
    *whole = integer / unit;
    *rest = left > unit / 2 ? HALF + 1 : left == unit / 2 ? HALF + more : 0;
    return true;
}

static inline bool round_to(uint64_t bits, int precision, Rounded *rounded) {
    const int binary = (int)(bits >> FRACTION_BITS) - EXPONENT_BIAS;
    const uint64_t one = UINT64_C(1) << FRACTION_BITS, m = (bits & (one - 1)) | one;
    // Times log10(2), rounded down: the exponent, or one less.
    int exponent = ((binary * 78913 + (400 << 18)) >> 18) - 400;
    uint64_t whole, rest;
    for (;; exponent++) {
        if (!scale(m, binary - FRACTION_BITS, precision - 1 - exponent, &whole, &rest))
            return false;
        if (whole < ten_to(precision))
            break;
    }
    whole += (rest | (whole & 1)) > HALF;
    *rounded = whole == ten_to(precision) ? (Rounded){ten_to(precision - 1), exponent + 1}
                                          : (Rounded){whole, exponent};
    return true;
}

// The eight digits of a number below 10^8, one in each byte and the first in the lowest: it is split in
// halves, then in quarters and eighths, all side by side.
static inline uint64_t eight_digits(uint64_t number) {
    const uint64_t upper = number * 109951163 >> 40, halves = upper | (number - upper * 10000) << 32;
    const uint64_t hundreds = (halves * 10486 >> 20) & 0x0000007f0000007fU;
    const uint64_t quarters = hundreds | (halves - hundreds * 100) << 16;
    const uint64_t tens = (quarters * 103 >> 10) & 0x000f000f000f000fU;
    return tens | (quarters - tens * 10) << 8;
}

// All 17, padded with zeros.
typedef struct {
    uint64_t first, second; // eight characters each
    char last;
    int count; // without the zeros at the end
} Digits;

static inline Digits digits_of(uint64_t number, int precision) {
    const uint64_t sixteen = precision < DIGITS_MAX ? number * ten_to(16 - precision) : number / 10;
    const uint64_t first = eight_digits(sixteen / 100000000), second = eight_digits(sixteen % 100000000);
    const int last = precision < DIGITS_MAX ? 0 : (int)(number % 10);
    const int count = (second ? 16 : 8) - cpu_leading_zeros(second ? second : first) / 8;
    return (Digits){first + ZEROS, second + ZEROS, (char)('0' + last), last ? DIGITS_MAX : count};
}

static inline void store_digits(char *out, const Digits *digits) {
    cpu_store(out, digits->first);
    cpu_store(out + 8, digits->second);
    out[16] = digits->last;
}

// With this many digits before the point.
static inline char *write_fixed(char *out, const Digits *digits, int whole) {
    if (digits->count <= whole) {
        store_digits(out, digits);
        return out + whole;
    }
    store_digits(out + 1, digits);
    if (whole < 8) {
        const uint64_t before = (UINT64_C(1) << 8 * whole) - 1;
        cpu_store(out, (digits->first & before) | (digits->first & ~before) << 8);
    } else {
        memmove(out, out + 1, (size_t)whole);
    }
    out[whole] = '.';
    return out + digits->count + 1;
}

static char *write_exponent(char *out, int exponent) {
    const int size = exponent < 0 ? -exponent : exponent;
    *out++ = 'e';
    *out++ = exponent < 0 ? '-' : '+';
    *out++ = (char)('0' + size / 10);
    *out++ = (char)('0' + size % 10);
    return out;
}

char *decimal_write(char *out, double value, int precision) {
    if (value == 0) {
        *out = '0';
        return out + 1;
    }
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    Rounded rounded;
    if (!round_to(bits & ~HALF, precision, &rounded))
        return out + snprintf(out, DECIMAL_ROOM, "%.*g", precision, value);
    *out = '-';
    out += bits >> 63;
    const Digits digits = digits_of(rounded.digits, precision);
    const bool plain = rounded.exponent >= -4 && rounded.exponent < precision;
    if (plain && rounded.exponent < 0) {
        cpu_store(out, ZEROS);
        out[1] = '.';
        store_digits(out + 1 - rounded.exponent, &digits);
        return out + 1 - rounded.exponent + digits.count;
    }
    out = write_fixed(out, &digits, plain ? rounded.exponent + 1 : 1);
    return plain ? out : write_exponent(out, rounded.exponent);
}

char *decimal_write_count(char *out, uint64_t count) {
    int length = 1;
    while (length <= TENS_MAX && count >= ten_to(length))
        length++;
    for (char *at = out + length; at > out; count /= 10)
        *--at = (char)('0' + count % 10);
    return out + length;
}

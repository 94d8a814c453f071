// A double is m 2^e, so its digits are those of m 5^k 2^(e + k). Up to 5^27 that product is exact in 128
// bits, which settles every tie. The few numbers outside that range, and all of a wider type, go to the C
// library.
#include "output/decimal.h"

#include "base/cpu.h"

#include <stdbool.h>

enum {
    FIVES_MAX = 27,
    TENS_MAX = 19,
    DIGITS_MAX = 17,
    PLAIN_EXPONENT_MIN = -4,
    FRACTION_BITS = 52,
    EXPONENT_BIAS = 1023
};

#define ZEROS 0x3030303030303030U // eight of the character
#define HALF (UINT64_C(1) << 63)

// clang-format off
static const uint64_t fives[FIVES_MAX + 1] = {
    1U, 5U, 25U, 125U, 625U, 3125U, 15625U, 78125U, 390625U, 1953125U, 9765625U, 48828125U, 244140625U,
    1220703125U, 6103515625U, 30517578125U, 152587890625U, 762939453125U, 3814697265625U, 19073486328125U,
    95367431640625U, 476837158203125U, 2384185791015625U, 11920928955078125U, 59604644775390625U,
    298023223876953125U, 1490116119384765625U, 7450580596923828125U
};
// clang-format on

static inline uint64_t ten_to(int power) {
    return fives[power] << power;
}

// A number rounded to the precision: so many digits, the first of which stands for 10^exponent.
typedef struct {
    uint64_t digits;
    int exponent;
} Rounded;

// m 2^e 10^k: its whole part, and for the rest a fraction of 2^64 that is on the same side of a half. Both
// are zero if it is not within reach.
typedef struct {
    uint64_t whole, rest;
} Scaled;

OUT_OF_LINE static Scaled scale_down(uint64_t m, int e, int k) {
    if (k > 0 || e > 11)
        return (Scaled){0, 0};
    const uint64_t integer = e >= 0 ? m << e : m >> -e, unit = ten_to(-k), left = integer % unit;
    const bool more = e < 0 && integer << -e != m;
    return (Scaled){integer / unit, left > unit / 2 ? HALF + 1 : left == unit / 2 ? HALF + more : 0};
}

IN_LINE static inline Scaled scale(uint64_t m, int e, int k) {
    if (k < 0 || k > FIVES_MAX)
        return scale_down(m, e, k);
    // With both factors at the top of their words, the whole part lies in the high one.
    const int spare = cpu_leading_zeros(fives[k]), shift = spare + 11 - 64 - e - k;
    const Wide product = cpu_multiply(m << 11, fives[k] << spare);
    return (Scaled){product.high >> shift, product.high << (64 - shift) | (product.low != 0)};
}

static inline uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// The first digit's exponent, or one less: the binary one times log10(2), rounded down.
static inline int least_exponent(uint64_t bits) {
    return ((((int)(bits >> FRACTION_BITS) - EXPONENT_BIAS) * 78913 + (400 << 18)) >> 18) - 400;
}

// No digits if the number is out of reach.
IN_LINE static inline Rounded round_exactly(uint64_t bits, int precision) {
    const int e = (int)(bits >> FRACTION_BITS) - EXPONENT_BIAS - FRACTION_BITS;
    const uint64_t one = UINT64_C(1) << FRACTION_BITS, m = (bits & (one - 1)) | one;
    int exponent = least_exponent(bits);
    Scaled scaled = scale(m, e, precision - 1 - exponent);
    if (scaled.whole >= ten_to(precision))
        scaled = scale(m, e, precision - 1 - ++exponent);
    const uint64_t digits = scaled.whole + ((scaled.rest | (scaled.whole & 1)) > HALF); // a tie goes to even
    return digits == ten_to(precision) ? (Rounded){ten_to(precision - 1), exponent + 1}
                                       : (Rounded){digits, exponent};
}

// The digits of each number below 10,000, one in each byte and the first in the lowest.
// clang-format off
#define ONES(n) 0x00##n, 0x01##n, 0x02##n, 0x03##n, 0x04##n, 0x05##n, 0x06##n, 0x07##n, 0x08##n, 0x09##n
#define TENS(n) ONES(00##n), ONES(01##n), ONES(02##n), ONES(03##n), ONES(04##n), \
                ONES(05##n), ONES(06##n), ONES(07##n), ONES(08##n), ONES(09##n)
#define HUNDREDS(n) TENS(00##n), TENS(01##n), TENS(02##n), TENS(03##n), TENS(04##n), \
                    TENS(05##n), TENS(06##n), TENS(07##n), TENS(08##n), TENS(09##n)
// clang-format on
static const uint32_t four_digits[10000] = {HUNDREDS(00), HUNDREDS(01), HUNDREDS(02), HUNDREDS(03),
                                            HUNDREDS(04), HUNDREDS(05), HUNDREDS(06), HUNDREDS(07),
                                            HUNDREDS(08), HUNDREDS(09)};

static inline uint64_t eight_digits(uint64_t number) {
    return four_digits[(uint32_t)number / 10000] | (uint64_t)four_digits[(uint32_t)number % 10000] << 32;
}

// All 17, padded with zeros.
typedef struct {
    uint64_t first, second; // eight characters each
    char last;
    int count; // without the zeros at the end
} Digits;

IN_LINE static inline Digits digits_of(uint64_t number, int precision) {
    const uint64_t sixteen = precision < DIGITS_MAX ? number * ten_to(16 - precision) : number / 10;
    const uint64_t first = eight_digits(sixteen / 100000000), second = eight_digits(sixteen % 100000000);
    const int last = precision < DIGITS_MAX ? 0 : (int)(number % 10);
    const int count = (second ? 16 : 8) - (cpu_leading_zeros(second ? second : first) >> 3);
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
        for (int i = 0; i < whole; i++)
            out[i] = out[i + 1];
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

// Without an exponent.
static inline char *write_plain(char *out, const Digits *digits, int exponent) {
    if (exponent >= 0)
        return write_fixed(out, digits, exponent + 1);
    cpu_store(out, ZEROS);
    out[1] = '.';
    store_digits(out + 1 - exponent, digits);
    return out + 1 - exponent + digits->count;
}

IN_LINE static inline char *write_number(char *out, real value, int precision) {
    if (value == 0) {
        *out = '0';
        return out + 1;
    }
    const Rounded rounded =
        REAL_BITS == DBL_MANT_DIG ? round_exactly(bits_of((double)fabs(value)), precision) : (Rounded){0, 0};
    if (rounded.digits == 0)
        return out + real_to_text(out, DECIMAL_ROOM, precision, value);
    const Digits digits = digits_of(rounded.digits, precision);
    *out = '-';
    out += value < 0;
    if (rounded.exponent >= PLAIN_EXPONENT_MIN && rounded.exponent < precision)
        return write_plain(out, &digits, rounded.exponent);
    return write_exponent(write_fixed(out, &digits, 1), rounded.exponent);
}

// With the usual precision as a constant, the compiler works out its powers of ten.
char *decimal_write(char *out, real value, int precision) {
    return precision == DECIMAL_USUAL_DIGITS ? write_number(out, value, DECIMAL_USUAL_DIGITS)
                                             : write_number(out, value, precision);
}

char *decimal_write_count(char *out, uint64_t count) {
    int length = 1;
    while (length <= TENS_MAX && count >= ten_to(length))
        length++;
    for (char *at = out + length; at > out; count /= 10)
        *--at = (char)('0' + count % 10);
    return out + length;
}

// Numbers as text, many times faster than printf.
#ifndef OUTPUT_DECIMAL_H
#define OUTPUT_DECIMAL_H

#include "math/real.h"

#include <stdint.h>

enum { DECIMAL_USUAL_DIGITS = BY_WIDTH(12, 30) };

// The room that each needs. They write past the end of their text, and no terminating zero.
enum { DECIMAL_ROOM = REAL_DIGITS + 23 };

// The bytes of "%.*g" for a precision from 1 to REAL_DIGITS, but never -0. Returns their end.
char *decimal_write(char *out, real value, int precision);

char *decimal_write_count(char *out, uint64_t count);

#endif

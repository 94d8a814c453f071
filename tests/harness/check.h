// Assertions on numbers and vectors.
#ifndef HARNESS_CHECK_H
#define HARNESS_CHECK_H

#include "math/vec3.h"

#include <criterion/criterion.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// The tolerance is absolute up to 1, and relative above.
void check_near(double got, double want, double tolerance, const char *what, const char *file, int line);
void check_vector(Vec3 got, Vec3 want, double tolerance, const char *what, const char *file, int line);
void check_holds(const char *text, const char *part, const char *file, int line);

#define NEAR(got, want, tolerance) check_near(got, want, tolerance, #got, __FILE__, __LINE__)
#define NEAR_VECTOR(got, x, y, z, tolerance)                                                                 \
    check_vector(got, (Vec3){x, y, z}, tolerance, #got, __FILE__, __LINE__)
#define HOLDS(text, part) check_holds(text, part, __FILE__, __LINE__)

#endif

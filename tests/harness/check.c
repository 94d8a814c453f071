#include "harness/check.h"

#include <string.h>

void check_near(double got, double want, double tolerance, const char *what, const char *file, int line) {
    cr_assert(fabs(got - want) <= tolerance * larger(1, fabs(want)), "%s:%d: %s is %.17g, should be %.17g",
              file, line, what, got, want);
}

void check_vector(Vec3 got, Vec3 want, double tolerance, const char *what, const char *file, int line) {
    for (int axis = 0; axis < 3; axis++)
        check_near(vec3_get(got, axis), vec3_get(want, axis), tolerance, what, file, line);
}

void check_holds(const char *text, const char *part, const char *file, int line) {
    cr_assert(strstr(text, part), "%s:%d: '%s' is missing from: %s", file, line, part, text);
}

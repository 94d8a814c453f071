// Formulas, lists of them, and the scalars, vectors and boxes that such lists stand for.
#ifndef INPUT_VALUE_H
#define INPUT_VALUE_H

#include "base/memory.h"
#include "input/scan.h"
#include "math/aabb.h"
#include "scene/movement.h"

// Where a formula may hold variables.
typedef struct {
    const char *letters; // one for each
    Formula **owner;     // the list that such a formula joins
} Variables;

// True if text that begins with a letter is meant as a formula, and not as a word.
bool formula_begins(Slice text);

// Groups are divided by colons or blanks, and joined by commas or brackets: 3,0:45 2 has three.
typedef struct {
    ARRAY(real) values;
    ARRAY(size_t) group_sizes;
    bool has_comma;
    Coefficient first[6]; // the first values, enough for two points, with their formulas; 0 past the last
} Numbers;

// `variables` may be NULL. Free the numbers whether or not this succeeds.
bool numbers_parse(Slice text, const Variables *variables, Numbers *numbers, Problem *problem);
void numbers_free(Numbers *numbers);

// Points, and then single numbers.
typedef struct {
    size_t points, scalars;
    bool more_points; // `points` is only the least
    int dimensions;   // of the points in a flat list: 2, 3, or 0 for either
    const char *syntax;
} FieldForm;

#define VECTOR_FORM ((FieldForm){.points = 1, .syntax = "X,Y or X,Y,Z"})

// Regroups a flat list, and refuses groups that are not these fields.
bool numbers_match(Numbers *numbers, const FieldForm *fields, Problem *problem);

// Parses and matches them, but keeps only `first` and the counts, so nothing is left to free. The form may be
// NULL, for any.
bool numbers_parse_few(Slice text, const Variables *variables, const FieldForm *form, Numbers *numbers,
                       Problem *problem);

// The largest count that a double holds exactly.
#define WHOLE_MAX 0x1p53

// What a single number may be.
typedef enum { RANGE_ANY, RANGE_NOT_NEGATIVE, RANGE_POSITIVE, RANGE_SHARE, RANGE_WHOLE, RANGE_COUNT } Range;

bool value_check(real value, Range range, Problem *problem);
bool value_scalar(Slice text, Range range, real *value, Problem *problem);

// One number in this range, or a formula of the variables.
bool value_coefficient(Slice text, Range range, const Variables *variables, Coefficient *coefficient,
                       Problem *problem);

bool value_vector(Slice text, Vec3 *vector, Problem *problem);

// Each of its numbers may be a formula of the variables.
bool value_coefficient_vector(Slice text, const Variables *variables, Coefficient vector[3],
                              Problem *problem);

// MIN:MAX, where `with_z` of the two corners had a z.
bool value_check_corners(const Vec3 corners[2], size_t with_z, Problem *problem);
bool value_bounds(Slice text, Aabb *bounds, Problem *problem);

#endif

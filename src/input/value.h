// Formulas, lists of them, and the scalars, vectors and boxes that such lists stand for.
#ifndef INPUT_VALUE_H
#define INPUT_VALUE_H

#include "base/memory.h"
#include "input/scan.h"
#include "math/aabb.h"
#include "scene/movement.h"

// A name for a number, which any formula may use. input/script.c declares and evaluates it.
typedef struct {
    char *name;                        // in lower case
    const struct Statement *statement; // that gives its value; NULL if only a sweep does
    real value;                        // NAN while it has none
    enum { VALUE_STALE, VALUE_AWAITED, VALUE_KNOWN } state;
    bool is_used; // by a formula of the scene
    bool changes; // from shot to shot
} Variable;

typedef ARRAY(Variable) Variables;

// In any letter case. NULL if there is none.
Variable *variable_find(const Variables *variables, Slice name);

// The names that a formula may hold. Wherever a Scope is asked for, NULL is one without any.
typedef struct {
    Variables variables; // each stands for its present value
    const char *letters; // one for each argument that a run gives the formula, such as t; or NULL
    Formula **owner;     // the list that a formula with arguments joins
} Scope;

// True if formulas give this name a meaning of their own.
bool formula_reserves(Slice name);

// True if text that begins with a letter is meant as a formula, and not as a word.
bool formula_begins(Slice text, const Scope *scope);

// Groups are divided by colons or blanks, and joined by commas or brackets: 3,0:45 2 has three.
typedef struct {
    ARRAY(real) values;
    ARRAY(size_t) group_sizes;
    bool has_comma;
    Coefficient first[6]; // the first values, enough for two points, with their formulas; 0 past the last
} Numbers;

// Free the numbers whether or not this succeeds.
bool numbers_parse(Slice text, const Scope *scope, Numbers *numbers, Problem *problem);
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
bool numbers_parse_few(Slice text, const Scope *scope, const FieldForm *form, Numbers *numbers,
                       Problem *problem);

// The largest count that a double holds exactly.
#define WHOLE_MAX 0x1p53

// What a single number may be.
typedef enum { RANGE_ANY, RANGE_NOT_NEGATIVE, RANGE_POSITIVE, RANGE_SHARE, RANGE_WHOLE, RANGE_COUNT } Range;

bool value_check(real value, Range range, Problem *problem);
bool value_scalar(Slice text, Range range, const Scope *scope, real *value, Problem *problem);

// One number in this range, or a formula of the arguments.
bool value_coefficient(Slice text, Range range, const Scope *scope, Coefficient *coefficient,
                       Problem *problem);

bool value_vector(Slice text, const Scope *scope, Vec3 *vector, Problem *problem);

// Each of its numbers may be a formula of the arguments.
bool value_coefficient_vector(Slice text, const Scope *scope, Coefficient vector[3], Problem *problem);

// MIN:MAX, where `with_z` of the two corners had a z.
bool value_check_corners(const Vec3 corners[2], size_t with_z, Problem *problem);
bool value_bounds(Slice text, const Scope *scope, Aabb *bounds, Problem *problem);

#endif

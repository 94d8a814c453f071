// Reads a formula, by recursive descent. Whatever is constant in it is worked out at once.
#ifndef INPUT_TEXT_FORMULA_TEXT_H
#define INPUT_TEXT_FORMULA_TEXT_H

#include "input/text/number.h"
#include "scene/coefficient.h"

// Where a formula may hold variables.
typedef struct {
    const char *letters; // one for each
    Formula **owner;     // the list that such a formula joins
} Variables;

// Steps past one formula. It is a plain value unless it holds one of the variables, which may be NULL.
bool formula_scan(Slice *text, const Variables *variables, Coefficient *result, Problem *problem);

// True if text that begins with a letter is meant as a formula, and not as a word.
bool formula_begins(Slice text);

#endif

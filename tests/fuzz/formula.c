// Reads the bytes as a formula. One that is accepted must read the same from its own text, and have the same
// value at one point as among many.
#include "fuzz/fuzz.h"

#include "input/value.h"
#include "scene/shot.h"

enum { POINTS = 12 };

static const real samples[POINTS] = {0, 1, -1, 0.5, 2, 3, 10, 1e-9, 1e9, 1e300, -1e-300, 0.1};

static bool read_formula(const char *text, Formula **formulas, Coefficient *read) {
    Problem problem;
    return value_coefficient(slice_of(text), RANGE_ANY, &(Scope){.letters = AIR_ARGUMENTS, formulas}, read,
                             &problem);
}

static void check(const Formula *formula, Formula **formulas) {
    Coefficient again;
    real together[POINTS], alone;
    if (!read_formula(formula->text, formulas, &again) || !again.formula)
        abort();
    formula_evaluate(formula, (const real *[]){samples, samples, samples}, POINTS, together);
    for (int k = 0; k < POINTS; k++) {
        formula_evaluate(again.formula, (const real *[]){samples + k, samples + k, samples + k}, 1, &alone);
        if (alone != together[k] && !(isnan(alone) && isnan(together[k])))
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    Formula *formulas = NULL;
    Coefficient read;
    if (text && read_formula(text, &formulas, &read)) {
        if (read.formula)
            check(read.formula, &formulas);
        else if (!isfinite(read.value))
            abort();
    }
    formulas_free(formulas);
    free(text);
    return 0;
}

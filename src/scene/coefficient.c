#include "scene/coefficient.h"

bool coefficients_equal(Coefficient a, Coefficient b) {
    return coefficient_varies(a) && coefficient_varies(b) ? strcmp(a.formula->text, b.formula->text) == 0
                                                          : a.value == b.value;
}

real coefficient_at(Coefficient coefficient, real variable) {
    if (coefficient_varies(coefficient))
        formula_evaluate(coefficient.formula, (const real *[]){&variable}, 1, &coefficient.value);
    return coefficient.value;
}

real restitution_from_formula(const Formula *formula, real speed) {
    const real value = coefficient_at((Coefficient){NAN, formula}, speed);
    return isnan(value) ? value : smaller(larger(value, 0), 1);
}

bool restitution_fail(const Formula *formula, real speed, Problem *problem) {
    return FAIL(problem, "the restitution %.200s has no value for v = %.6g", formula->text, (double)speed);
}

// A formula of the time as its Taylor series, which gives its derivatives and its corners too.
#ifndef MATH_FORMULA_TAYLOR_H
#define MATH_FORMULA_TAYLOR_H

#include "math/formula/formula.h"
#include "math/formula/series.h"
#include "math/sum.h"

// At a corner it is the series of what follows. Where there is none, its constant term is not finite.
void formula_expand(const Formula *formula, Sum time, Series *series, Span *span);

// The same, where the variable is itself a series.
void formula_compose(const Formula *formula, const Series *variable, Series *series, Span *span);

#endif

// Polynomials on [0, end]. The end may be infinite up to degree 2.
#ifndef GEOM_POLY_H
#define GEOM_POLY_H

#include "geom/root.h"

enum { POLY_DEGREE_MAX = 24 };

typedef struct {
    int degree;
    double c[POLY_DEGREE_MAX + 1]; // c[0] + c[1] s + ...
} Poly;

// The ends of the stretches on which a function is monotonic. The first stretch begins at 0.
typedef struct {
    int count;
    double end[POLY_DEGREE_MAX + 1];
} Stretches;

static inline Span stretch_span(const Stretches *stretches, int i) {
    return (Span){i > 0 ? stretches->end[i - 1] : 0, stretches->end[i]};
}

// Lowers the degree past leading zeros.
void poly_trim(Poly *poly);

double poly_at(const Poly *poly, double s);

// Cuts [0, end] where the polynomial changes sign: the stretches of a function that has it for its slope.
void poly_cut_at_roots(const Poly *poly, double end, Stretches *stretches);

// The stretches on which the polynomial itself is monotonic.
void poly_stretches(const Poly *poly, double end, Stretches *stretches);

// Where it has the value `level`, on a monotonic span that passes that level.
double poly_solve(const Poly *poly, double level, Span span);

// The first fall to `depth` below zero, or below the starting value if that is less. It begins where it
// passes zero, or at its top if that is lower. Both ends are infinite if there is no such fall.
Span poly_first_dip(const Poly *poly, double depth, double end);

#endif

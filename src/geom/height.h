// The height above a feature, as a function along an arc.
#ifndef GEOM_HEIGHT_H
#define GEOM_HEIGHT_H

#include "geom/arc.h"
#include "geom/feature.h"

typedef struct {
    bool flat;
    Poly poly;     // flat: the height itself
    Arc offset;    // round: from the centre or the axis
    double radius; // round
} Height;

void height_along(Height *height, const Feature *feature, const Arc *arc);
double height_at(const Height *height, double s);

// The stretches up to `end` on which it is monotonic. The end must be finite if the feature is round.
void height_stretches(const Height *height, double end, Stretches *stretches);

// Where the height is `level`, on a monotonic span that passes it.
double height_solve(const Height *height, double level, Span span);

#endif

#include "scene/curve/expansion.h"

#include "math/angle.h"
#include "math/formula/taylor.h"
#include "scene/curve/piece.h"

// In degrees: how far the series of a sine is good to rounding.
#define ELLIPSE_CONVERGENCE 20

Vec3 parametrisation_at(const Parametrisation *curve, real s) {
    if (!curve->formulas)
        return vec3_add(curve->centre, vec3_times(curve->radii, angle_direction(s)));
    real value[2];
    for (int axis = 0; axis < 2; axis++) {
        const Coefficient given = curve->formulas[axis];
        value[axis] = given.value;
        if (coefficient_varies(given))
            formula_evaluate(given.formula, (const real *[]){&s}, 1, &value[axis]);
    }
    return (Vec3){value[0], value[1], 0};
}

// Its vertices count as corners, so that pieces end exactly on them.
static void expand_ellipse(const Parametrisation *curve, real degrees, Expansion *expansion) {
    Trajectory *series = &expansion->series;
    Vec3 term = angle_direction(degrees);
    *expansion = (Expansion){{TRAJECTORY_DEGREE_MAX, .unit = 1},
                             {ELLIPSE_CONVERGENCE, 90 * (floor(degrees / 90) + 1) - degrees, INFINITY}};
    series->c[0] = parametrisation_at(curve, degrees);
    for (int k = 1; k <= series->degree; k++) {
        term = vec3_scale(turn_left(term), RADIANS_PER_DEGREE / k);
        series->c[k] = vec3_times(curve->radii, term);
    }
}

static bool expand_formulas(const Parametrisation *curve, const Series *s, real longest,
                            Expansion *expansion) {
    Trajectory *series = &expansion->series;
    *expansion = (Expansion){{.unit = 1}, {INFINITY, INFINITY, longest}};
    for (int axis = 0; axis < 2; axis++) {
        const Coefficient given = curve->formulas[axis];
        Series part;
        if (coefficient_varies(given))
            formula_compose(given.formula, s, &part, &expansion->span);
        else
            series_constant(&part, given.value);
        for (int k = 0; k <= part.poly.degree; k++)
            series->c[k] = vec3_with(series->c[k], axis, part.poly.c[k]);
        series->degree = part.poly.degree > series->degree ? part.poly.degree : series->degree;
    }
    const Vec3 terms = trajectory_terms(series, smaller(longest, span_end(&expansion->span)));
    return terms.x + terms.y < RANGE_MAX;
}

bool expand_at(const Parametrisation *curve, real s, real longest, Expansion *expansion) {
    if (!curve->formulas) {
        expand_ellipse(curve, s, expansion);
        return true;
    }
    Series variable;
    series_of_variable(&variable, (Sum){s, 0});
    return expand_formulas(curve, &variable, longest, expansion);
}

bool expand_from_root(const Parametrisation *curve, real root, real sense, real w, Expansion *expansion) {
    Series variable, square;
    series_of_variable(&variable, (Sum){w, 0});
    series_copy(&square, &variable);
    series_multiply(&square, &variable, &(Span){INFINITY, INFINITY, w});
    series_constant(&variable, root);
    series_add(&variable, &square, sense);
    return expand_formulas(curve, &variable, w, expansion);
}

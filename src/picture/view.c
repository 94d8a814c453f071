#include "picture/view.h"

#include "math/angle.h"

#include <stdio.h>

// As shares of the longest side: the least side of a flat view, the least base and height of a deep one.
#define SIDE_MIN 0.14
#define BASE_MIN 0.35
#define HEIGHT_MIN 0.03
#define MARGIN 0.035
#define ESCAPE_MARGIN 0.25

// The view widens to show a plane within this many of its own sizes.
#define PLANE_REACH 2

Aabb view_surfaces_box(const Geometry *geometry) {
    Aabb box = AABB_EMPTY;
    for (int i = 0; i < 2 * LAYER_BVHS; i++) {
        const Bvh *bvh = &(i < LAYER_BVHS ? &geometry->solids : &geometry->sensors)->bvhs[i % LAYER_BVHS];
        if (!bvh->cells)
            continue;
        const Aabb before = box;
        box = aabb_union(box, bvh->box);
        if (isinf(bvh->box.max.z))
            box.min.z = before.min.z, box.max.z = before.max.z;
    }
    return box;
}

static Aabb with_near_planes(Aabb box, Aabb content, const Layer *layer) {
    const Vec3 centre = aabb_centre(content), half = vec3_sub(content.max, centre);
    for (size_t i = 0; i < layer->planes.count; i++) {
        const Primitive *plane = &layer->planes.items[i];
        const real height = vec3_dot(plane->flat.normal, vec3_sub(centre, plane->flat.corner[0]));
        const real gap = fabs(height) - vec3_dot_terms(plane->flat.normal, half);
        if (gap > 0 && (gap <= PLANE_REACH * aabb_extent(content) || aabb_extent(content) == 0))
            box = aabb_including(box, vec3_madd(centre, plane->flat.normal, -height));
    }
    return box;
}

static bool is_wall_at(const Layer *solids, int axis, real coordinate, real margin) {
    for (size_t i = 0; i < solids->planes.count; i++) {
        const Primitive *plane = &solids->planes.items[i];
        if (fabs(vec3_get(plane->flat.normal, axis)) == 1 &&
            fabs(vec3_get(plane->flat.corner[0], axis) - coordinate) <= margin)
            return true;
    }
    return false;
}

// Where it can, not into a floor or a wall. A deep view has no margin there, so that they are its sides.
static void widen(View *view, int axis, real least, real margin, const Geometry *geometry) {
    const real low = vec3_get(view->box.min, axis), high = vec3_get(view->box.max, axis);
    const bool below = is_wall_at(&geometry->solids, axis, low, PICTURE_ERROR * least),
               above = is_wall_at(&geometry->solids, axis, high, PICTURE_ERROR * least);
    const real lack = larger(least - (high - low), 0), upwards = (1 + below - above) / 2.0;
    view->box.min =
        vec3_with(view->box.min, axis, low - (1 - upwards) * lack - (view->deep && below ? 0 : margin));
    view->box.max =
        vec3_with(view->box.max, axis, high + upwards * lack + (view->deep && above ? 0 : margin));
}

// Up is the axis that is most nearly against gravity.
static void orient(View *view, Vec3 gravity) {
    int up = 1;
    for (int axis = 0; view->deep && axis < 3; axis++)
        if (fabs(vec3_get(gravity, axis)) > fabs(vec3_get(gravity, up)))
            up = axis;
    const int right = up == 0, near = 3 - up - right;
    const real sign = view->deep && vec3_get(gravity, up) > 0 ? -1 : 1;
    const real handed = vec3_get(vec3_cross(vec3_axis(right), vec3_axis(up)), near);
    *view = (View){view->box, view->deep, {right, up, near}, .sign = {1, sign, sign * handed}};
    const Vec3 turn = angle_direction(view->deep ? VIEW_TURN : 0),
               tilt = angle_direction(view->deep ? VIEW_TILT : 0);
    const Vec3 upwards = vec3_scale(vec3_axis(up), sign);
    view->right = vec3_madd(vec3_scale(vec3_axis(right), turn.x), vec3_axis(near), -sign * handed * turn.y);
    view->down = vec3_madd(vec3_scale(vec3_cross(view->right, upwards), tilt.y), upwards, -tilt.x);
}

View view_choose(const Geometry *geometry, Subject subject, Vec3 gravity) {
    View view = {.deep =
                     subject.deep || layer_is_deep(&geometry->solids) || layer_is_deep(&geometry->sensors)};
    const Aabb content = aabb_union(subject.box, view_surfaces_box(geometry));
    view.box =
        with_near_planes(with_near_planes(content, content, &geometry->solids), content, &geometry->sensors);
    const real extent = aabb_extent(view.box);
    const real size = larger(extent > 0 ? extent : 1, PICTURE_SIZE_MIN * aabb_largest(view.box));
    orient(&view, gravity);
    for (int axis = 0; axis < 3; axis++) {
        const real share = !view.deep ? SIDE_MIN : axis == view.axis[VIEW_UP] ? HEIGHT_MIN : BASE_MIN;
        widen(&view, axis, extent < size ? size : share * size,
              (subject.escaping ? ESCAPE_MARGIN : MARGIN) * size, geometry);
    }
    return view;
}

static real round_step(real least) {
    real power = 1;
    while (power > least)
        power /= 10;
    while (10 * power < least)
        power *= 10;
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

// The longest labels are among those next to the ends.
static Ticks ticks_from(const View *view, real least_step) {
    Ticks ticks = {.step = round_step(least_step)};
    ticks.digits = digits_for(aabb_largest(view->box), ticks.step, 6);
    for (int end = 0; end < 2 * (2 + view->deep); end++)
        for (int next = 0; next < 2; next++) {
            const real value = (floor(view_end(view, end / 2, end % 2) / ticks.step) + next) * ticks.step;
            const int letters = snprintf(NULL, 0, "%.*g", ticks.digits, (double)value);
            ticks.letters = letters > ticks.letters ? letters : ticks.letters;
        }
    return ticks;
}

Ticks view_ticks(const View *view, real letter, int gap) {
    return ticks_from(view, letter * larger(gap, ticks_from(view, letter * gap).letters + 2));
}

int digits_for(real size, real step, int least) {
    int digits = 1;
    for (; step <= size && digits < REAL_DIGITS; step *= 10)
        digits++;
    return digits > least ? digits : least;
}

#include "picture/view.h"

#include "math/angle.h"

// As shares of the longest side: the least side of a flat view, the least base and height of a deep one.
#define SIDE_MIN 0.14
#define BASE_MIN 0.35
#define HEIGHT_MIN 0.03
#define MARGIN 0.045
#define ESCAPE_MARGIN 0.25

// Even a window's sides are so long, for gnuplot draws nothing thinner than 0.01.
#define WINDOW_SIDE_MIN 0.015

// The view widens to show a plane within this many of its own sizes.
#define PLANE_REACH 2

// What a plot shows on each side of a constant, relative to it.
#define CONSTANT_MARGIN 0.1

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
    for (int axis = 0; axis < 3; axis++) // copies have no end, and are drawn wherever the view is
        if (vec3_get(geometry->period, axis) > 0)
            box = (Aabb){vec3_with(box.min, axis, INFINITY), vec3_with(box.max, axis, -INFINITY)};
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

static Vec3 direction_of(const View *view, int direction) {
    return vec3_scale(vec3_axis(view->axis[direction]), view->sign[direction]);
}

void view_turn(View *view, real azimuth, real elevation) {
    const Vec3 turn = angle_direction(azimuth), tilt = angle_direction(elevation);
    const Vec3 up = direction_of(view, VIEW_UP);
    view->azimuth = azimuth;
    view->elevation = elevation;
    view->right =
        vec3_madd(vec3_scale(direction_of(view, VIEW_RIGHT), turn.x), direction_of(view, VIEW_NEAR), -turn.y);
    view->down = vec3_madd(vec3_scale(vec3_cross(view->right, up), tilt.y), up, -tilt.x);
    view->near = vec3_cross(view->down, view->right);
}

static int axis_of(Vec3 v, int first) {
    int longest = first;
    for (int axis = 0; axis < 3; axis++)
        if (fabs(vec3_get(v, axis)) > fabs(vec3_get(v, longest)))
            longest = axis;
    return longest;
}

// Each of the two lies along an axis.
static void set_frame(View *view, Vec3 right, Vec3 up) {
    const Vec3 frame[3] = {right, up, vec3_cross(right, up)};
    for (int direction = 0; direction < 3; direction++) {
        view->axis[direction] = axis_of(frame[direction], 0);
        view->sign[direction] = vec3_get(frame[direction], view->axis[direction]);
    }
    view_turn(view, 0, 0);
}

// Up is the axis that is most nearly against gravity. Left to itself, a 2D scene keeps x across the page.
static void orient(View *view, Vec3 gravity, const Framing *framing) {
    const int axis = view->deep || framing->view != VIEW_CHOSEN ? axis_of(gravity, 1) : 1;
    const Vec3 up = vec3_scale(vec3_axis(axis), vec3_get(gravity, axis) > 0 ? -1 : 1);
    const Vec3 right = vec3_axis(axis == 0), far = vec3_cross(up, right);
    set_frame(view, framing->view == VIEW_SIDE ? far : right, framing->view == VIEW_TOP ? far : up);
    if (framing->view == VIEW_ANGLES)
        view_turn(view, fmod(framing->azimuth, 360), framing->elevation);
}

// A window that is too small to tell from rounding is widened.
static void take_window(View *view, Aabb window) {
    for (int axis = 0; axis < 2 + view->spatial; axis++) {
        const real low = vec3_get(window.min, axis), high = vec3_get(window.max, axis);
        if (isinf(high))
            continue;
        view->box.min = vec3_with(view->box.min, axis, low);
        view->box.max = vec3_with(view->box.max, axis, larger(high, low + PICTURE_SIZE_MIN * fabs(low)));
    }
}

static void widen_thin_sides(View *view) {
    const real least = WINDOW_SIDE_MIN * view_extent(view);
    const Vec3 lack = vec3_larger(vec3_sub((Vec3){least, least, least}, view_sides(view)), VEC3_ZERO);
    view->box = (Aabb){vec3_madd(view->box.min, lack, -0.5), vec3_madd(view->box.max, lack, 0.5)};
}

// The paths, the surfaces and the planes that are near them.
static Aabb scene_box(const Geometry *geometry, Subject subject) {
    const Aabb content = aabb_union(subject.box, view_surfaces_box(geometry));
    return with_near_planes(with_near_planes(content, content, &geometry->solids), content,
                            &geometry->sensors);
}

View view_of_scene(const Geometry *geometry, Subject subject, Vec3 gravity, const Framing *framing) {
    const bool in_3d = subject.deep || layer_is_deep(&geometry->solids) || layer_is_deep(&geometry->sensors);
    View view = {scene_box(geometry, subject), .names = {"x", "y", "z"},
                 .deep = framing->view == VIEW_CHOSEN ? in_3d : framing->view == VIEW_ANGLES};
    orient(&view, gravity, framing);
    view.spatial = in_3d || view.deep || view.axis[VIEW_NEAR] != 2;
    if (!view.spatial)
        view.box.min.z = view.box.max.z = 0;
    take_window(&view, framing->window);
    const real extent = aabb_extent(view.box);
    const real size = larger(extent > 0 ? extent : 1, PICTURE_SIZE_MIN * aabb_largest(view.box));
    for (int axis = 0; axis < 3; axis++) {
        const real share = !view.deep ? SIDE_MIN : axis == view.axis[VIEW_UP] ? HEIGHT_MIN : BASE_MIN;
        widen(&view, axis, extent < size ? size : share * size,
              (subject.escaping ? ESCAPE_MARGIN : MARGIN) * size, geometry);
    }
    take_window(&view, framing->window);
    widen_thin_sides(&view);
    return view;
}

View view_of_plot(Aabb data, Vec3 noise, Aabb window, const char *x_name, const char *y_name) {
    View view = {.stretched = true, .names = {x_name, y_name, ""}};
    if (aabb_extent(data) < 0)
        data = (Aabb){VEC3_ZERO, VEC3_ZERO};
    for (int axis = 0; axis < 3; axis++) {
        const real low = vec3_get(data.min, axis), high = vec3_get(data.max, axis);
        const real size = larger(fabs(low), fabs(high)), least = vec3_get(noise, axis);
        const real margin = high - low > larger(least, PICTURE_SIZE_MIN * size) ? MARGIN * (high - low)
                            : size > least                                      ? CONSTANT_MARGIN * size
                                                                                : larger(1, 2 * least);
        view.box.min = vec3_with(view.box.min, axis, low - margin);
        view.box.max = vec3_with(view.box.max, axis, high + margin);
    }
    take_window(&view, window);
    set_frame(&view, vec3_axis(0), vec3_axis(1));
    return view;
}

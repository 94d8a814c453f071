#include "picture/view.h"

// As shares of the longest side. A deep view has no margin, so that a floor is the floor of its box.
#define FLAT_SIDE_MIN 0.2
#define DEEP_SIDE_MIN 0.1
#define FLAT_MARGIN 0.035

// The view widens to show a plane within this many of its own sizes.
#define PLANE_REACH 2

Box view_surfaces_box(const Scene *scene) {
    Box box = BOX_EMPTY;
    for (int i = 0; i < 2 * LAYER_TREES; i++) {
        const Tree *tree = &(i < LAYER_TREES ? &scene->solids : &scene->sensors)->trees[i % LAYER_TREES];
        if (!tree->cells)
            continue;
        const Box before = box;
        box = box_joined(box, tree->box);
        if (isinf(tree->box.max.z))
            box.min.z = before.min.z, box.max.z = before.max.z;
    }
    return box;
}

static bool is_deep(const Layer *layer) {
    for (size_t i = 0; i < layer->planes.count; i++)
        if (layer->planes.items[i].flat.normal.z != 0)
            return true;
    return layer->trees[0].cells;
}

static Box with_near_planes(Box box, Box content, const Layer *layer) {
    const Vec3 centre = box_centre(content), half = vec3_sub(content.max, centre);
    for (size_t i = 0; i < layer->planes.count; i++) {
        const Piece *plane = &layer->planes.items[i];
        const double height = vec3_dot(plane->flat.normal, vec3_sub(centre, plane->flat.corner[0]));
        const double gap = fabs(height) - vec3_dot_terms(plane->flat.normal, half);
        if (gap > 0 && (gap <= PLANE_REACH * box_extent(content) || box_extent(content) == 0))
            box = box_including(box, vec3_step(centre, plane->flat.normal, -height));
    }
    return box;
}

static bool is_wall_at(const Layer *solids, int axis, double coordinate, double margin) {
    for (size_t i = 0; i < solids->planes.count; i++) {
        const Piece *plane = &solids->planes.items[i];
        if (fabs(vec3_get(plane->flat.normal, axis)) == 1 &&
            fabs(vec3_get(plane->flat.corner[0], axis) - coordinate) <= margin)
            return true;
    }
    return false;
}

// Where it can, not into a floor or a wall.
static Box widened(Box box, int axis, double least, const Layer *solids) {
    const double low = vec3_get(box.min, axis), high = vec3_get(box.max, axis), lack = least - (high - low);
    if (lack <= 0)
        return box;
    const double margin = PICTURE_ERROR * least;
    const double upwards =
        (1 + is_wall_at(solids, axis, low, margin) - is_wall_at(solids, axis, high, margin)) / 2.0;
    return (Box){vec3_with(box.min, axis, low - (1 - upwards) * lack),
                 vec3_with(box.max, axis, high + upwards * lack)};
}

// Up is the axis that is most nearly against gravity.
static void orient(View *view, Vec3 gravity) {
    int up = 1;
    for (int axis = 0; view->deep && axis < 3; axis++)
        if (fabs(vec3_get(gravity, axis)) > fabs(vec3_get(gravity, up)))
            up = axis;
    const int right = up == 0, near = 3 - up - right;
    const double sign = view->deep && vec3_get(gravity, up) > 0 ? -1 : 1;
    const double handed = vec3_get(vec3_cross(vec3_axis(right), vec3_axis(up)), near);
    *view = (View){view->box, view->deep, {right, up, near}, {1, sign, sign * handed}};
}

View view_choose(const Scene *scene, Box paths, Box balls, Vec3 gravity) {
    View view = {.deep = paths.min.z != 0 || paths.max.z != 0 || is_deep(&scene->solids) ||
                         is_deep(&scene->sensors)};
    const Box content = box_joined(balls, view_surfaces_box(scene));
    view.box = with_near_planes(with_near_planes(content, content, &scene->solids), content, &scene->sensors);
    const double extent = box_extent(view.box);
    const double size = larger(extent > 0 ? extent : 1, PICTURE_SIZE_MIN * box_size(view.box));
    const double least = extent < size ? size : size * (view.deep ? DEEP_SIDE_MIN : FLAT_SIDE_MIN);
    for (int axis = 0; axis < 3; axis++)
        view.box = widened(view.box, axis, least, &scene->solids);
    view.box = box_grown(view.box, view.deep ? 0 : FLAT_MARGIN * size);
    orient(&view, gravity);
    return view;
}

double view_round_step(double least) {
    double power = 1;
    while (power > least)
        power /= 10;
    while (10 * power < least)
        power *= 10;
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

int view_digits(const View *view, double step) {
    int digits = 1;
    for (; step <= box_size(view->box); step *= 10)
        digits++;
    return digits;
}

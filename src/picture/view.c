// Chooses the view of a picture: its box, and the direction from which it is seen.
#include "collide/primitive.h"
#include "picture/picture.h"

// As shares of the longest side: the least side of a flat view, the least base and height of a deep one.
#define SIDE_MIN 0.14
#define BASE_MIN 0.35
#define HEIGHT_MIN 0.03
#define MARGIN 0.045
#define ESCAPE_MARGIN 0.25 // a ball that flies off needs room to be seen going

// Even a window's sides are so long, for gnuplot draws nothing thinner than 0.01.
#define WINDOW_SIDE_MIN 0.015

// The view widens to show a plane within this many of its own sizes.
#define PLANE_REACH 2

// What a plot shows on each side of a constant, relative to it.
#define CONSTANT_MARGIN 0.1

// A piece that is shown at less than this share of its area counts as edge on, the more so the less.
#define FORESHORTENED 0.3

// A viewpoint must halve the votes against the best before it, with this area to spare in a view of size 1.
#define WORTH_A_TURN 0.01

// A path is what the picture is for, though it sweeps little area.
#define PATH_WEIGHT 4

// In a game's level, y runs down the screen.
#define SCREEN_UP ((Vec3){0, -1, 0})

enum { VOTES_MAX = 1000 }; // of the surfaces, and of one surface's pieces

static Aabb with_near_planes(Aabb box, Aabb content, const Layer *layer) {
    const Vec3 centre = aabb_centre(content), half = vec3_sub(content.max, centre);
    ARRAY_EACH(const Primitive, plane, layer->planes) {
        const real height = vec3_dot(plane->flat.normal, vec3_sub(centre, plane->flat.corner[0]));
        const real gap = fabs(height) - vec3_dot_terms(plane->flat.normal, half);
        if (gap > 0 && (gap <= PLANE_REACH * aabb_extent(content) || aabb_extent(content) == 0))
            box = aabb_including(box, vec3_madd(centre, plane->flat.normal, -height));
    }
    return box;
}

static bool is_wall_at(const Layer *solids, int axis, real coordinate, real margin) {
    ARRAY_EACH(const Primitive, plane, solids->planes)
        if (fabs(vec3_get(plane->flat.normal, axis)) == 1 &&
            fabs(vec3_get(plane->flat.corner[0], axis) - coordinate) <= margin)
            return true;
    return false;
}

// Makes a side at least so long, and adds a margin. Where it can, the side grows away from a floor or a wall.
// A deep view has no margin at those, so that they are its sides.
static void widen(View *view, int axis, real least, real margin, const Geometry *geometry) {
    const real low = vec3_get(view->box.min, axis), high = vec3_get(view->box.max, axis);
    const bool below = is_wall_at(&geometry->solids, axis, low, PICTURE_ERROR * least),
               above = is_wall_at(&geometry->solids, axis, high, PICTURE_ERROR * least);
    const real lack = larger(least - (high - low), 0), upwards = (1 + below - above) / 2.0;
    view->box = box_with(view->box, axis, low - (1 - upwards) * lack - (view->deep && below ? 0 : margin),
                         high + upwards * lack + (view->deep && above ? 0 : margin));
}

static Vec3 direction_of(const View *view, int direction) {
    return vec3_scale(vec3_axis(view->axis[direction]), view->sign[direction]);
}

static void view_turn(View *view, real azimuth, real elevation) {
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

// Both directions lie along axes.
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
    if (framing->view == VIEW_SCREEN)
        set_frame(view, vec3_axis(0), SCREEN_UP);
    if (framing->view == VIEW_ANGLES)
        view_turn(view, fmod(framing->azimuth, 360), framing->elevation);
}

// A window that is too small to tell from rounding is widened.
static void take_window(View *view, Aabb window) {
    for (int axis = 0; axis < 2 + view->spatial; axis++) {
        const real low = vec3_get(window.min, axis), high = vec3_get(window.max, axis);
        if (!isinf(high))
            view->box = box_with(view->box, axis, low, larger(high, low + PICTURE_SIZE_MIN * fabs(low)));
    }
}

// Each flat piece of the scene votes, by its area, against the viewpoints from which it is edge on.

// Azimuth and elevation, the best first.
static const real viewpoints[][2] = {{28, 24}, {-28, 24}, {40, 30}, {-40, 30}, {58, 24}, {-58, 24},
                                     {18, 34}, {-18, 34}, {28, 45}, {-28, 45}, {62, 42}, {-62, 42}};

enum { VIEWPOINTS = sizeof viewpoints / sizeof *viewpoints };

typedef struct {
    real size; // of the view
    Vec3 near[VIEWPOINTS];
    real against[VIEWPOINTS];
} Ballot;

// The vector is at right angles to the piece, and as long as its area in a view of size 1.
static void vote(Ballot *ballot, Vec3 area, real weight) {
    const Vec3 normal = vec3_unit_or_zero(area);
    weight *= smaller(vec3_length(area), 1);
    for (int i = 0; i < VIEWPOINTS; i++)
        ballot->against[i] += weight * larger(0, 1 - fabs(vec3_dot(normal, ballot->near[i])) / FORESHORTENED);
}

static Vec3 triangle_area(Vec3 a, Vec3 b, Vec3 c, real size) {
    return vec3_scale(vec3_cross(vec3_divide(vec3_sub(b, a), size), vec3_divide(vec3_sub(c, a), size)), 0.5);
}

// Of one of so many pieces. A 2D one runs through the view. A revolved surface counts as the mean of the
// discs within its parallels, so that a hoop is seen to be round. Any other that is curved is never all edge
// on.
static Vec3 area_of(const Primitive *piece, size_t count, real size) {
    const Vec3 *corner = piece->flat.corner;
    if (piece->kind == PRIMITIVE_PLANE)
        return piece->flat.normal;
    if (primitive_is_polygon(piece))
        return triangle_area(
            corner[0], corner[1],
            primitive_is_planar(piece) ? vec3_madd(corner[0], vec3_axis(2), size) : corner[2], size);
    if (piece->kind != PRIMITIVE_CURVE || !piece->curve.revolved)
        return VEC3_ZERO;
    const real radius = larger(piece_end(piece->curve.piece, 0).x, piece_end(piece->curve.piece, 1).x) / size;
    return vec3_scale(piece->curve.up, smaller(PI * radius * radius, 1) / (real)count);
}

static void vote_surface(Ballot *ballot, const Surface *surface, real weight) {
    const size_t count = surface_primitive_count(surface), stride = 1 + count / VOTES_MAX;
    const Pose start = surface_pose(surface, 0);
    Primitive piece;
    for (size_t part = 0; part < count; part += stride)
        if (surface_primitive(surface, part, &piece))
            vote(ballot, pose_direction(&start, area_of(&piece, count, ballot->size)), weight * (real)stride);
}

static void choose_viewpoint(View *view, const Picture *picture) {
    const Geometry *geometry = picture->geometry;
    Ballot ballot = {.size = aabb_extent(view->box)};
    for (int i = 0; i < VIEWPOINTS; i++) {
        view_turn(view, viewpoints[i][0], viewpoints[i][1]);
        ballot.near[i] = view->near;
    }
    const size_t stride = 1 + geometry->surface_count / VOTES_MAX;
    for (size_t i = 0; i < geometry->surface_count; i += stride)
        vote_surface(&ballot, &geometry->surfaces[i], (real)stride);
    ARRAY_EACH(const Track, track, picture->tracks) {
        const Waypoint *points = track->line.items;
        for (size_t i = 2; i < track->line.count; i++)
            vote(&ballot, triangle_area(points->at, points[i - 1].at, points[i].at, ballot.size),
                 PATH_WEIGHT / (real)picture->tracks.count);
    }
    int best = 0;
    for (int i = 1; i < VIEWPOINTS; i++)
        if (ballot.against[i] + WORTH_A_TURN < ballot.against[best] / 2)
            best = i;
    view_turn(view, viewpoints[best][0], viewpoints[best][1]);
}

// Of the balls on their paths, the target among them; of the measured points; and of a periodic scene's cell,
// along the axes that repeat.
static Aabb box_of_paths(const Picture *picture) {
    const Vec3 start = picture->shot->ball.position, period = picture->geometry->period;
    Aabb box = polyline_box(&picture->measured);
    ARRAY_EACH(const Track, track, picture->tracks)
        box = aabb_union(box, aabb_grown(track->box, track->radius));
    if (aabb_extent(box) < 0)
        box = (Aabb){start, start};
    return aabb_union(box, aabb_intersection(track_cell(picture->shot, period), box_padded(box, period)));
}

View view_of_scene(const Picture *picture) {
    const Geometry *geometry = picture->geometry;
    const Framing *framing = &picture->framing;
    bool in_3d = layer_is_deep(&geometry->solids) || layer_is_deep(&geometry->sensors), escapes = false;
    ARRAY_EACH(const Waypoint, point, picture->measured)
        in_3d |= point->at.z != 0;
    ARRAY_EACH(const Track, track, picture->tracks) {
        in_3d |= track->box.min.z < 0 || track->box.max.z > 0 || track->escapes_deep;
        escapes |= track->escapes;
    }
    const Aabb content = aabb_union(scenery_room(picture, box_of_paths(picture)), picture->others);
    View view = {
        with_near_planes(with_near_planes(content, content, &geometry->solids), content, &geometry->sensors),
        .names = {"x", "y", "z"},
        .deep = framing->view == VIEW_CHOSEN ? in_3d : framing->view == VIEW_ANGLES};
    orient(&view, picture->shot->world.gravity, framing);
    view.spatial = in_3d || view.deep || view.axis[VIEW_NEAR] != 2;
    if (!view.spatial)
        view.box.min.z = view.box.max.z = 0;
    take_window(&view, framing->window);
    const real extent = aabb_extent(view.box);
    const real size = larger(extent > 0 ? extent : 1, PICTURE_SIZE_MIN * aabb_largest(view.box));
    for (int axis = 0; axis < 3; axis++) {
        const real share = !view.deep ? SIDE_MIN : axis == view.axis[VIEW_UP] ? HEIGHT_MIN : BASE_MIN;
        widen(&view, axis, extent < size ? size : share * size, (escapes ? ESCAPE_MARGIN : MARGIN) * size,
              geometry);
    }
    take_window(&view, framing->window);
    const Vec3 least = vec3_scale((Vec3){1, 1, 1}, WINDOW_SIDE_MIN * view_extent(&view));
    view.box =
        box_padded(view.box, vec3_scale(vec3_larger(vec3_sub(least, view_sides(&view)), VEC3_ZERO), 0.5));
    if (view.deep && framing->view == VIEW_CHOSEN)
        choose_viewpoint(&view, picture);
    return view;
}

View view_of_plot(const Picture *picture) {
    const Column *columns = picture->plot->columns;
    const char *const *names = picture->plot->names->at;
    View view = {.stretched = true, .names = {names[columns[0]], names[columns[1]], ""}};
    Aabb data = polyline_box(&picture->measured);
    Vec3 noise = VEC3_ZERO;
    ARRAY_EACH(const Track, track, picture->tracks) {
        data = aabb_union(data, box_padded(track->box, vec3_scale(picture->plot->cell, 0.5)));
        noise = vec3_larger(noise, track->noise);
    }
    if (aabb_extent(data) < 0)
        data = (Aabb){VEC3_ZERO, VEC3_ZERO};
    for (int axis = 0; axis < 3; axis++) {
        const real low = vec3_get(data.min, axis), high = vec3_get(data.max, axis);
        const real size = larger(fabs(low), fabs(high)), least = vec3_get(noise, axis);
        const real margin = high - low > larger(least, PICTURE_SIZE_MIN * size) ? MARGIN * (high - low)
                            : size > least                                      ? CONSTANT_MARGIN * size
                                                                                : larger(1, 2 * least);
        view.box = box_with(view.box, axis, low - margin, high + margin);
    }
    take_window(&view, picture->framing.window);
    const bool runs_down =
        picture->framing.view == VIEW_SCREEN && (columns[1] == COLUMN_Y || columns[1] == COLUMN_PY);
    set_frame(&view, vec3_axis(0), runs_down ? SCREEN_UP : vec3_axis(1));
    return view;
}

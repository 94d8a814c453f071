// The pen turns runs of points in a surface's own frame into figures: placed, clipped, lit and given a depth.
#include "picture/outline.h"

// Where the light comes from, as parts of a unit vector: the viewer's left, above, and the viewer.
#define LIGHT_LEFT 0.36
#define LIGHT_ABOVE 0.8
#define LIGHT_NEAR 0.48

// In pixels.
#define WIRE_WIDTH 0.6
#define DASHED_WIDTH 1

Vec3 ring_point(Ring ring, real degrees) {
    const Vec3 turn = angle_direction(degrees);
    return vec3_madd(vec3_madd(ring.centre, ring.u, turn.x), ring.v, turn.y);
}

static Waypoint point_of_ring(const void *ring, real degrees) {
    return (Waypoint){.at = ring_point(*(const Ring *)ring, degrees)};
}

void ring_trace(Tracer *tracer, Ring ring, Interval degrees) {
    const Waypoint first = point_of_ring(&ring, degrees.begin);
    tracer_add(tracer, first);
    tracer_sample(tracer, point_of_ring, &ring, degrees, first.at, point_of_ring(&ring, degrees.end));
}

Aabb box_from_world(Aabb box, Pose pose) {
    Aabb all = AABB_EMPTY;
    for (int bits = 0; bits < AABB_CORNERS; bits++)
        all = aabb_including(all, pose_point_back(&pose, aabb_corner(box, bits)));
    return all;
}

void pen_place(Pen *pen, Pose pose) {
    pen->pose = pose;
    pen->own_box = box_from_world(pen->box, pose);
    pen->near = pose_direction_back(&pose, pen->view->near);
}

void pen_add(Pen *pen, Vec3 point) {
    ARRAY_PUSH(pen->draft, (Waypoint){.at = point});
}

// The chords of an arc are all alike, so thinning joins none, and sampling may have the whole error.
void pen_add_arc(Pen *pen, Ring ring, real from, real to) {
    const Vec3 error = view_error(pen->view);
    ring_trace(&(Tracer){&pen->draft, error, aabb_grown(pen->own_box, error.x), .most = SIZE_MAX}, ring,
               (Interval){from, to});
}

// Of the side that is seen; zero if it has no area. The scale keeps the area's square in range.
static Vec3 draft_normal(const Pen *pen) {
    const Waypoint *points = pen->draft.items;
    const real scale = 1 / aabb_extent(pen->box);
    Vec3 area = VEC3_ZERO;
    for (size_t i = 2; i < pen->draft.count; i++)
        area = vec3_add(area, vec3_cross(vec3_scale(vec3_sub(points[i - 1].at, points->at), scale),
                                         vec3_scale(vec3_sub(points[i].at, points->at), scale)));
    return vec3_scale(vec3_unit_or_zero(area), vec3_dot(area, pen->view->near) < 0 ? -1 : 1);
}

// Lambert's law, wrapped round so that faces in shadow differ too: light = (1 + normal . lamp) / 2. The shade
// goes by its square, since most faces that are seen are well lit.
static unsigned shade(const View *view, Vec3 normal, bool is_stop) {
    static const double shades[2][2][3] = {{{38, 62, 104}, {176, 200, 232}},
                                           {{150, 48, 40}, {240, 160, 150}}};
    const double *dark = shades[is_stop][0], *bright = shades[is_stop][1];
    const double light =
        (double)(1 - LIGHT_LEFT * vec3_dot(normal, view->right) - LIGHT_ABOVE * vec3_dot(normal, view->down) +
                 LIGHT_NEAR * vec3_dot(normal, view->near)) /
        2;
    unsigned colour = 0;
    for (int i = 0; i < 3; i++)
        colour = colour << 8 | (unsigned)(dark[i] + (bright[i] - dark[i]) * light * light);
    return colour;
}

// A face is as near as its middle, and a line as its nearest point, so that an edge follows its faces.
static void add_figure(Pen *pen, Figure figure) {
    real sum = 0, nearest = -INFINITY;
    for (size_t i = figure.is_face; i < figure.line.count; i++) {
        const real depth = vec3_dot(vec3_sub(figure.line.items[i].at, pen->box.min), pen->view->near);
        sum += depth;
        nearest = larger(nearest, depth);
    }
    figure.depth = figure.is_backdrop ? 0 : figure.is_face ? sum / (real)(figure.line.count - 1) : nearest;
    group_add_figure(pen->group, figure);
}

// Where the box cuts a face it has no edge, so its line is then a figure apart.
static void draw_draft(Pen *pen, Stroke stroke, bool filled) {
    const View *view = pen->view;
    ARRAY_EACH(Waypoint, point, pen->draft)
        point->at = pose_point(&pen->pose, point->at);
    const bool is_dashed = !pen->surface || pen->surface->sensor,
               is_stop = pen->surface && pen->surface->stop;
    const Aabb range = aabb_grown(pen->box, view_error(view).x);
    const Vec3 normal = filled && !pen->lines_only && !is_dashed ? draft_normal(pen) : VEC3_ZERO;
    const bool is_face = vec3_dot(normal, view->near) > PICTURE_ERROR,
               is_whole = is_face && box_holds(range, polyline_box(&pen->draft));
    Figure figure = {.stroke = is_dashed && stroke != STROKE_NONE ? STROKE_DASHED : stroke,
                     .surface = pen->surface};
    figure.title = pen->surface ? NULL : "bounds";
    figure.colour = is_stop ? STOP_COLOUR : figure.stroke == STROKE_SOLID ? SOLID_COLOUR : FAINT_COLOUR;
    figure.width = is_dashed ? DASHED_WIDTH : stroke == STROKE_WIRE ? WIRE_WIDTH : pen->width;
    if (!is_whole && stroke != STROKE_NONE && pen->draft.count > 1) {
        figure.line = polyline_clipped(&pen->draft, range);
        add_figure(pen, figure);
        figure.stroke = STROKE_NONE;
    }
    if (is_face) {
        figure.line = polygon_clipped(&pen->draft, range);
        figure.is_face = true;
        figure.is_backdrop = pen->is_backdrop;
        figure.fill = shade(view, normal, is_stop);
        figure.fill_opacity = !view->spatial ? 0.12 : pen->is_backdrop ? 0.2 : view->deep ? 0.5 : 0.35;
        add_figure(pen, figure);
    }
    pen->draft.count = 0;
}

void pen_line(Pen *pen, Stroke stroke) {
    draw_draft(pen, stroke, false);
}

void pen_polygon(Pen *pen, Stroke stroke, bool filled) {
    if (pen->draft.count > 0 && !vec3_equal(pen->draft.items->at, polyline_last(&pen->draft)->at))
        pen_add(pen, pen->draft.items->at);
    draw_draft(pen, stroke, filled);
}

void pen_segment(Pen *pen, Vec3 from, Vec3 to, Stroke stroke) {
    pen_add(pen, from);
    pen_add(pen, to);
    pen_line(pen, stroke);
}

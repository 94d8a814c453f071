#include "picture/surfaces/pen.h"

#include "picture/surfaces/placement.h"

// Where the light comes from, as parts of a unit vector: the viewer's left, above, and the viewer.
#define LIGHT_LEFT 0.36
#define LIGHT_ABOVE 0.8
#define LIGHT_NEAR 0.48

void pen_place(Pen *pen, const Pose *pose) {
    pen->pose = pose;
    pen->own = *pen->view;
    if (!pose)
        return;
    pen->own.box = placement_box_back(pen->view->box, pose); // holds the true one, and may be larger
    pen->own.right = pose_direction_back(pose, pen->view->right);
    pen->own.down = pose_direction_back(pose, pen->view->down);
    pen->own.near = pose_direction_back(pose, pen->view->near);
}

void pen_add(Pen *pen, Vec3 point) {
    if (pen->pose)
        point = pose_point(pen->pose, point);
    ARRAY_PUSH(pen->draft, point);
}

static bool is_dashed(const Pen *pen) {
    return !pen->surface || pen->surface->sensor;
}

static void begin(Pen *pen, Stroke stroke, bool filled, real light) {
    Outline *outline = pen->outline;
    const Figure figure = {pen->surface,
                           is_dashed(pen) ? STROKE_SENSOR : stroke,
                           filled,
                           filled && pen->backdrop,
                           outline->points.count,
                           .light = light};
    ARRAY_PUSH(outline->figures, figure);
}

// A face is as near as its middle, and a line as its nearest point, so that an edge follows its faces.
static void extend(Pen *pen, Vec3 point) {
    Outline *outline = pen->outline;
    ARRAY_PUSH(outline->points, point);
    Figure *figure = &outline->figures.items[outline->figures.count - 1];
    const real depth = vec3_dot(vec3_sub(point, pen->view->box.min), pen->view->near);
    if (figure->count++ == 0)
        figure->depth = depth;
    else if (!figure->filled)
        figure->depth = larger(figure->depth, depth);
    else if (!vec3_equal(point, outline->points.items[figure->first]))
        figure->depth += (depth - figure->depth) / (real)figure->count;
}

static void stroke_draft(Pen *pen, Stroke stroke, bool closed) {
    const Points *draft = &pen->draft;
    const Aabb range = view_range(pen->view, 1);
    bool joined = false;
    for (size_t i = 0; stroke != STROKE_NONE && i + !closed < draft->count; i++) {
        Chord part;
        const bool seen = clip_chord(draft->items[i], draft->items[(i + 1) % draft->count], range, &part);
        if (seen && !joined) {
            begin(pen, stroke, false, 0);
            extend(pen, part.from);
        }
        if (seen)
            extend(pen, part.to);
        joined = seen && part.leave == 1;
    }
}

void pen_line(Pen *pen, Stroke stroke) {
    stroke_draft(pen, stroke, false);
    pen->draft.count = 0;
}

void pen_segment(Pen *pen, Vec3 from, Vec3 to, Stroke stroke) {
    pen_add(pen, from);
    pen_add(pen, to);
    pen_line(pen, stroke);
}

// Of the side that is seen; zero if it has no area. The scale keeps the area's square in range.
static Vec3 draft_normal(const Pen *pen) {
    const Vec3 *points = pen->draft.items;
    const real scale = 1 / aabb_extent(pen->view->box);
    Vec3 area = VEC3_ZERO;
    for (size_t i = 2; i < pen->draft.count; i++)
        area = vec3_add(area, vec3_cross(vec3_scale(vec3_sub(points[i - 1], points[0]), scale),
                                         vec3_scale(vec3_sub(points[i], points[0]), scale)));
    return vec3_scale(vec3_unit_or_zero(area), vec3_dot(area, pen->view->near) < 0 ? -1 : 1);
}

// Lambert's law, wrapped round so that faces in shadow differ too.
static real light_on(const View *view, Vec3 normal) {
    return (1 - LIGHT_LEFT * vec3_dot(normal, view->right) - LIGHT_ABOVE * vec3_dot(normal, view->down) +
            LIGHT_NEAR * vec3_dot(normal, view->near)) /
           2;
}

static bool is_draft_in(const Pen *pen, Aabb box) {
    for (size_t i = 0; i < pen->draft.count; i++)
        if (!aabb_contains(box, pen->draft.items[i]))
            return false;
    return true;
}

// Where the view cuts a polygon it has no edge, so its stroke is then a figure apart.
void pen_polygon(Pen *pen, Stroke stroke, bool filled) {
    const Aabb range = view_range(pen->view, 1);
    const Vec3 normal = draft_normal(pen);
    filled =
        filled && !pen->lines_only && !is_dashed(pen) && vec3_dot(normal, pen->view->near) > PICTURE_ERROR;
    const bool whole = filled && is_draft_in(pen, range);
    if (!whole)
        stroke_draft(pen, stroke, true);
    if (filled && !whole)
        clip_polygon(&pen->draft, &pen->spare, range);
    if (filled && pen->draft.count >= 3) {
        begin(pen, whole ? stroke : STROKE_NONE, true, light_on(pen->view, normal));
        for (size_t i = 0; i <= pen->draft.count; i++)
            extend(pen, pen->draft.items[i % pen->draft.count]);
    }
    pen->draft.count = 0;
}

// Everything is drawn with less and less detail until it fits. The detail is the most surfaces of one kind,
// and the most lines in one surface.
#include "picture/surfaces/outline.h"

#include "picture/surfaces/placement.h"
#include "picture/surfaces/revolution.h"

enum { DETAIL_MAX = 1 << 14, POINTS_MAX = 80000, POINTS_PER_FIGURE = 2 };

// How a 2D curve is drawn: as a line, or in 3D as a sheet from one end of z to the other.

static void draw_curve_at(Pen *pen, const Polyline *line, real z) {
    for (size_t i = 0; i + line->closed < line->fine.line.count; i++)
        pen_add(pen, vec3_with(line->fine.line.items[i].at, 2, z));
    if (line->closed)
        pen_polygon(pen, STROKE_SOLID, !pen->view->spatial);
    else
        pen_line(pen, STROKE_SOLID);
}

static void add_strut(Pen *pen, Vec3 point, bool forwards) {
    pen_add(pen, vec3_with(point, 2, forwards ? pen->own.box.min.z : pen->own.box.max.z));
    pen_add(pen, vec3_with(point, 2, forwards ? pen->own.box.max.z : pen->own.box.min.z));
}

static bool shows_front(const Pen *pen, const Waypoint *chord) {
    return vec3_dot(turn_left(vec3_sub(chord[1].at, chord[0].at)), pen->own.near) > 0;
}

// Its lines along z are at its corners, and where it turns away from the viewer.
static void draw_struts(Pen *pen, const Polyline *line) {
    const Waypoint *points = line->fine.line.items;
    const size_t last = line->fine.line.count - 1;
    for (size_t i = line->closed; i <= last; i++)
        if (points[i].corner || i == 0 ||
            shows_front(pen, &points[i - 1]) != shows_front(pen, &points[i % last])) {
            add_strut(pen, points[i].at, true);
            pen_line(pen, STROKE_SOLID);
        }
}

// That of the pen's surface, with at most `detail` lines. The polyline is to work in.
static void extrusion_draw(Pen *pen, Polyline *line, size_t detail) {
    const PolylineRequest request = {pen->surface, view_error(pen->view).x, detail, view_range(&pen->own, 1)};
    polyline_build(line, request, detail);
    if (line->fine.line.count < 2)
        return;
    pen->outline->coarsened += line->coarse;
    if (!pen->view->spatial) {
        draw_curve_at(pen, line, 0);
        return;
    }
    for (size_t i = 1; i < line->rough.line.count; i++) {
        add_strut(pen, line->rough.line.items[i - 1].at, true);
        add_strut(pen, line->rough.line.items[i].at, false);
        pen_polygon(pen, STROKE_NONE, true);
    }
    draw_struts(pen, line);
    draw_curve_at(pen, line, pen->own.box.min.z);
    draw_curve_at(pen, line, pen->own.box.max.z);
}

// How the other kinds are drawn.

// In 3D, a 2D surface runs from one end of z to the other.
static void segment(Pen *pen, Vec3 from, Vec3 to) {
    if (!pen->view->spatial) {
        pen_segment(pen, from, to, STROKE_SOLID);
        return;
    }
    const Aabb box = pen->own.box;
    for (int k = 0; k < 4; k++)
        pen_add(pen, vec3_with(k == 0 || k == 3 ? from : to, 2, k < 2 ? box.min.z : box.max.z));
    pen_polygon(pen, STROKE_SOLID, true);
}

// Every so many of the points, and the last.
static void wall(Sketch *sketch, const Vec3 *points, size_t count, bool closed, bool filled) {
    Pen *pen = &sketch->pen;
    const size_t stride = 1 + (count - 1) / (sketch->detail + 4), last = count - !closed;
    const bool extruded = pen->view->spatial && pen->surface->planar;
    pen->outline->coarsened += stride > 1;
    for (size_t i = 0; i < last; i += stride)
        if (extruded)
            segment(pen, points[i], points[(i + stride < last ? i + stride : last) % count]);
        else
            pen_add(pen, points[i]);
    if (extruded)
        return;
    if (closed) {
        pen_polygon(pen, STROKE_SOLID, filled);
    } else {
        pen_add(pen, points[last]);
        pen_line(pen, STROKE_SOLID);
    }
}

// One that turns has a spoke, or it would seem to stand still.
static void circle(Pen *pen, Vec3 centre, real radius) {
    round_arc(pen, centre, radius, 0, 360);
    centre.z = pen->view->spatial ? pen->own.box.max.z : 0;
    if (pen->surface->movement && coefficient_varies(pen->surface->movement->turn))
        pen_segment(pen, centre, vec3_madd(centre, vec3_axis(0), radius), STROKE_WIRE);
}

// Its far sides are shaded if it holds the ball, and else its near ones.
static void box(Sketch *sketch, Vec3 min, Vec3 max, Vec3 ball) {
    const bool planar = sketch->pen.surface->planar, holds = aabb_contains((Aabb){min, max}, ball);
    sketch->pen.backdrop = holds;
    for (int side = 0; side < (planar ? 1 : 6); side++) {
        const int axis = (side + 2) % 3, u = (axis + 1) % 3;
        const real level = vec3_get(side < 3 ? min : max, axis);
        const Vec3 low = vec3_with(min, axis, level), high = vec3_with(max, axis, level);
        const Vec3 corners[] = {low, vec3_with(low, u, vec3_get(max, u)), high,
                                vec3_with(high, u, vec3_get(min, u))};
        const bool far = (vec3_get(sketch->pen.own.near, axis) > 0) == (side < 3);
        wall(sketch, corners, 4, true, planar || far == holds);
    }
}

// Of a plane's cut through a 2D view: the edge at the front.
static void draw_section(Pen *pen, real middle) {
    size_t kept = 0;
    for (size_t i = 0; i < pen->draft.count; i++)
        if (pen->draft.items[i].z > middle)
            pen->draft.items[kept++] = vec3_with(pen->draft.items[i], 2, 0);
    pen->draft.count = kept;
    pen_line(pen, STROKE_SOLID);
}

// It has no edges of its own, so they are faint unless they are all that shows of it.
static void plane(Pen *pen, Vec3 origin, Vec3 normal, Aabb within, Vec3 ball) {
    pen_place(pen, NULL); // its shape is that of the world's box
    const Vec3 centre = aabb_centre(within),
               foot = vec3_madd(centre, normal, vec3_dot(normal, vec3_sub(origin, centre)));
    Vec3 out = vec3_scale(vec3_any_across(normal), 2 * aabb_extent(within));
    for (int k = 0; k < 4; k++, out = vec3_cross(normal, out))
        pen_add(pen, vec3_add(foot, out));
    // One that lies in a side of the box must not be lost to rounding.
    const Vec3 margin =
        vec3_zeros(normal) == 2 ? vec3_times(vec3_abs(normal), view_error(pen->view)) : VEC3_ZERO;
    clip_polygon(&pen->draft, &pen->spare,
                 (Aabb){vec3_sub(within.min, margin), vec3_add(within.max, margin)});
    const real facing = vec3_dot(normal, pen->view->near);
    if (pen->view->spatial)
        pen_polygon(pen, fabs(facing) > PICTURE_ERROR ? STROKE_WIRE : STROKE_SOLID,
                    facing * vec3_dot(normal, vec3_sub(ball, origin)) >= 0);
    else
        draw_section(pen, centre.z);
}

// The shading shows the shape of a fine mesh, but a sensor has none.
static void facets_and_wires(Pen *pen, Wireframe frame) {
    pen->outline->coarsened += frame.coarse;
    for (size_t i = 0; i < frame.facets.count; i++) {
        for (int k = 0; k < 3; k++)
            pen_add(pen, frame.facets.items[i].corner[k]);
        pen_polygon(pen, STROKE_NONE, true);
    }
    const bool every_edge = frame.facets.count <= SIMPLE_MESH || pen->surface->sensor;
    ARRAY_EACH(const Wire, wire, frame.wires)
        if (wire->outline || every_edge)
            pen_segment(pen, wire->from, wire->to,
                        wire->outline && !frame.coarse ? STROKE_SOLID : STROKE_WIRE);
}

static void mesh(Sketch *sketch) {
    Pen *pen = &sketch->pen;
    Wireframe frame = {0};
    if (!sketch->wireframe)
        wireframe_build(&frame, pen->surface, &pen->own, sketch->detail);
    facets_and_wires(pen, sketch->wireframe ? *sketch->wireframe : frame);
    wireframe_free(&frame);
}

// The ball is in the surface's own frame.
static void draw_kind(Sketch *sketch, const Surface *surface, const Pose *pose, Vec3 ball) {
    const Vec3 *points = surface->points;
    Primitive primitive;
    switch (surface->kind) {
    case SURFACE_PLANE:
        if (surface_primitive(surface, 0, &primitive))
            plane(&sketch->pen, pose_point(pose, primitive.flat.corner[0]),
                  pose_direction(pose, primitive.flat.normal), sketch->pen.view->box, pose_point(pose, ball));
        break;
    case SURFACE_BAR:
        if (surface_primitive(surface, 0, &primitive))
            segment(&sketch->pen, primitive.flat.corner[0], primitive.flat.corner[1]);
        break;
    case SURFACE_WALL:
    case SURFACE_POLYGON:
        wall(sketch, points, surface->point_count, surface->closed || !surface->planar, true);
        break;
    case SURFACE_CIRCLE:
        circle(&sketch->pen, points[0], surface->numbers[ROUND_RADIUS]);
        break;
    case SURFACE_ARC:
        round_arc(&sketch->pen, points[0], surface->numbers[ROUND_RADIUS],
                  fmod(surface->numbers[ARC_FROM], 360), surface_arc_extent(surface));
        break;
    case SURFACE_ELLIPSE:
    case SURFACE_CURVE:
        extrusion_draw(&sketch->pen, &sketch->polyline, sketch->detail);
        break;
    case SURFACE_BOX:
        box(sketch, points[0], points[1], ball);
        break;
    case SURFACE_SPHERE:
    case SURFACE_ROD:
        round_capsule(&sketch->pen, points[0], points[surface->point_count - 1],
                      surface->numbers[ROUND_RADIUS], ball);
        break;
    case SURFACE_MESH:
        mesh(sketch);
        break;
    case SURFACE_RANDOM_BARS:
        break;
    }
}

static void sketch_surface(Sketch *sketch, const Surface *surface, Pose pose) {
    Pose start = surface_pose(surface, 0);
    if (placement_runs_along_z(surface))
        pose.shift.z = start.shift.z = 0;
    sketch->pen.surface = surface;
    sketch->pen.backdrop = surface->kind == SURFACE_PLANE;
    pen_place(&sketch->pen, surface->movement ? &pose : NULL);
    if (surface->revolved)
        revolution_draw(&sketch->pen, &sketch->polyline, sketch->detail);
    else
        draw_kind(sketch, surface, &pose, pose_point_back(&start, sketch->ball));
    sketch->pen.pose = NULL;
}

// A copy is the surface itself, seen through a view that is moved the other way.
void sketch_copy(Sketch *sketch, const Surface *surface, Pose pose, Vec3 shift) {
    const View *view = sketch->pen.view;
    const Vec3 ball = sketch->ball;
    View moved = *view;
    moved.box = (Aabb){vec3_sub(view->box.min, shift), vec3_sub(view->box.max, shift)};
    Points *points = &sketch->pen.outline->points;
    const size_t first = points->count;
    sketch->pen.view = &moved, sketch->ball = vec3_sub(ball, shift);
    sketch_surface(sketch, surface, pose);
    sketch->pen.view = view, sketch->ball = ball;
    for (size_t i = first; !vec3_is_zero(shift) && i < points->count; i++)
        points->items[i] = vec3_add(points->items[i], shift);
}

static void sketch_bounds(Sketch *sketch, Aabb bounds) {
    const Aabb view = sketch->pen.view->box;
    const Aabb both = aabb_intersection(bounds, view);
    sketch->pen.surface = NULL;
    for (int side = 0; side < 6; side++) {
        const int axis = side / 2;
        const real level = vec3_get(side % 2 ? bounds.max : bounds.min, axis);
        if (isfinite(level) && (axis < 2 || sketch->pen.view->spatial) && aabb_overlaps(bounds, view))
            plane(&sketch->pen, vec3_scale(vec3_axis(axis), level), vec3_axis(axis), both, sketch->ball);
    }
}

void sketch_free(Sketch *sketch) {
    free(sketch->pen.draft.items);
    free(sketch->pen.spare.items);
    free(sketch->polyline.fine.line.items);
    free(sketch->polyline.rough.line.items);
}

// All the surfaces.

typedef enum { RANK_OUT_OF_VIEW, RANK_IN_VIEW, RANK_TOUCHED, RANKS } Rank;

static bool is_in_view(const Geometry *geometry, uint32_t index, Aabb range) {
    Primitive primitive;
    const Surface *surface = &geometry->surfaces[index];
    const Pose pose = surface_pose(surface, 0);
    const size_t count = surface_primitive_count(surface);
    if (surface->movement)
        range = placement_box_back(range, &pose);
    for (uint32_t part = 0; part < count; part++)
        if (surface_primitive(surface, part, &primitive) &&
            (primitive.kind == PRIMITIVE_PLANE || geometry_repeats(geometry) ||
             aabb_overlaps(primitive_aabb(&primitive), range)))
            return true;
    return false;
}

static bool is_too_much(const Outline *outline) {
    return outline->points.count + POINTS_PER_FIGURE * outline->figures.count > POINTS_MAX;
}

// With more copies than the detail, a lattice is too fine to show.
static bool draw_copies(Sketch *sketch, const Geometry *geometry, uint32_t index) {
    const Surface *surface = &geometry->surfaces[index];
    const Pose pose = surface_pose(surface, 0);
    const bool repeats =
        geometry_repeats(geometry) && surface->kind != SURFACE_PLANE; // a plane is its own copy
    const Tiling tiling = tiling_of(repeats ? geometry->period : VEC3_ZERO,
                                    repeats ? placement_box(surface_own_box(surface), &pose) : AABB_EMPTY,
                                    sketch->pen.view->box);
    if (tiling_count(&tiling) > (real)sketch->detail)
        return false;
    for (size_t copy = 0; (real)copy < tiling_count(&tiling) && !is_too_much(sketch->pen.outline); copy++)
        sketch_copy(sketch, surface, pose, tiling_shift(&tiling, (real)copy));
    return true;
}

// Every so many of each kind and rank. False if that is too much.
static bool draw_some(Sketch *sketch, const Geometry *geometry, const Rank *ranks) {
    size_t total[SURFACE_KINDS][RANKS] = {{0}}, passed[SURFACE_KINDS][RANKS] = {{0}};
    const Surface *list = geometry->surfaces;
    Outline *outline = sketch->pen.outline;
    outline->points.count = outline->figures.count = outline->coarsened = outline->left_out = 0;
    for (size_t i = 0; i < geometry->surface_count; i++)
        total[list[i].kind][ranks[i]]++;
    for (uint32_t i = 0; i < geometry->surface_count; i++) {
        if (ranks[i] == RANK_OUT_OF_VIEW)
            continue;
        const size_t stride = 1 + (total[list[i].kind][ranks[i]] - 1) / sketch->detail;
        if (passed[list[i].kind][ranks[i]]++ % stride != 0 || !draw_copies(sketch, geometry, i))
            outline->left_out++;
        if (is_too_much(outline))
            return false;
    }
    return true;
}

// A backdrop is too large for its middle to give its depth.
static real depth_of(const Figure *figure) {
    return figure->backdrop ? -INFINITY : figure->depth;
}

// The painter's order; in a tie, that of the scene.
static int compare_figures(const void *first, const void *second) {
    const Figure *a = first, *b = second;
    return COMPARE_OR(depth_of(a), depth_of(b), COMPARE(a->first, b->first));
}

void outline_sort(Outline *outline) {
    ARRAY_SORT(outline->figures, compare_figures);
}

void outline_build(Outline *outline, const Geometry *geometry, const bool *touched, const Shot *shot,
                   Aabb cell, const View *view) {
    *outline = (Outline){0};
    Rank *ranks = memory_resize(NULL, geometry->surface_count, sizeof *ranks);
    for (uint32_t i = 0; i < geometry->surface_count; i++)
        ranks[i] = !is_in_view(geometry, i, view_range(view, 1)) ? RANK_OUT_OF_VIEW
                   : touched && touched[i]                       ? RANK_TOUCHED
                                                                 : RANK_IN_VIEW;
    Sketch sketch = {{outline, .view = view}, shot->ball.position, .detail = DETAIL_MAX};
    while (!draw_some(&sketch, geometry, ranks))
        sketch.detail /= 2;
    sketch_bounds(&sketch, shot->world.bounds);
    sketch_bounds(&sketch, cell);
    sketch_free(&sketch);
    free(ranks);
    outline_sort(outline);
    outline->detail = sketch.detail;
}

void outline_free(Outline *outline) {
    free(outline->points.items);
    free(outline->figures.items);
}

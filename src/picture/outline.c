#include "picture/outline.h"

#include "collide/primitive.h"

enum { COST_MAX = 80000 }; // of the surfaces that stand still

// In pixels. A flat view of at most so many surfaces has bold lines.
#define BOLD_WIDTH 2
#define FINE_WIDTH 1.1
enum { BOLD_SURFACES_MAX = 500 };

// One surface.

static bool is_solid_box(const Surface *surface) {
    return surface->kind == SURFACE_BOX && !surface->planar && !surface->revolved;
}

// The far sides are shaded if the box holds the ball, and else the near ones.
static void draw_box(Pen *pen, Vec3 min, Vec3 max, bool holds_ball) {
    for (int side = 0; side < 6; side++) {
        const int axis = (side + 2) % 3, u = (axis + 1) % 3;
        const real level = vec3_get(side < 3 ? min : max, axis);
        const Vec3 low = vec3_with(min, axis, level), high = vec3_with(max, axis, level);
        pen_add(pen, low);
        pen_add(pen, vec3_with(low, u, vec3_get(max, u)));
        pen_add(pen, high);
        pen_add(pen, vec3_with(high, u, vec3_get(min, u)));
        const bool is_far = (vec3_get(pen->near, axis) > 0) == (side < 3);
        pen_polygon(pen, STROKE_SOLID, is_far == holds_ball);
    }
}

// The part that is within a box, all in the world's frame. In 2D that is the edge of its cut at the front. In
// 3D it has no edges of its own, so they are faint unless they are all that shows of it.
static void draw_plane(Pen *pen, Vec3 origin, Vec3 normal, Aabb within, Vec3 ball) {
    pen_place(pen, (Pose){0});
    const Vec3 centre = aabb_centre(within),
               foot = vec3_madd(centre, normal, vec3_dot(normal, vec3_sub(origin, centre)));
    Vec3 out = vec3_scale(vec3_any_across(normal), 2 * aabb_extent(within));
    for (int k = 0; k < 4; k++, out = vec3_cross(normal, out))
        pen_add(pen, vec3_add(foot, out));
    pen_add(pen, pen->draft.items->at);
    // A plane that lies in a side of the box must not be lost to rounding.
    const Vec3 margin =
        vec3_zeros(normal) == 2 ? vec3_times(vec3_abs(normal), view_error(pen->view)) : VEC3_ZERO;
    const Polyline cut =
        polygon_clipped(&pen->draft, (Aabb){vec3_sub(within.min, margin), vec3_add(within.max, margin)});
    pen->draft.count = 0;
    for (size_t i = 1; i < cut.count; i++)
        if (pen->view->spatial || cut.items[i].at.z > centre.z)
            pen_add(pen, vec3_times(cut.items[i].at, (Vec3){1, 1, pen->view->spatial}));
    free(cut.items);
    const real facing = vec3_dot(normal, pen->view->near);
    if (pen->view->spatial)
        pen_polygon(pen, fabs(facing) > PICTURE_ERROR ? STROKE_WIRE : STROKE_SOLID,
                    facing * vec3_dot(normal, vec3_sub(ball, origin)) >= 0);
    else
        pen_line(pen, STROKE_SOLID);
}

// The shading shows the shape of a fine mesh, but a sensor has none.
static void draw_mesh(Pen *pen, const Wireframe *frame) {
    ARRAY_EACH(const Facet, facet, frame->facets) {
        for (int k = 0; k < 3; k++)
            pen_add(pen, facet->corner[k]);
        pen_polygon(pen, STROKE_NONE, true);
    }
    const bool every_edge = frame->facets.count <= SIMPLE_MESH || pen->surface->sensor;
    ARRAY_EACH(const Wire, wire, frame->wires) {
        const bool is_bold = wire->is_sharp || (!frame->is_coarse && wire_is_on_silhouette(wire, pen->near));
        if (is_bold || every_edge)
            pen_segment(pen, wire->from, wire->to, is_bold && !frame->is_coarse ? STROKE_SOLID : STROKE_WIRE);
    }
}

// The ball is in the surface's own frame.
static void draw_copy(const Outline *outline, Pen *pen, Pose pose, Vec3 ball) {
    const Surface *surface = pen->surface = outline->surface;
    const Vec3 *points = surface->points;
    const bool holds_ball = surface->kind == SURFACE_BOX && !surface->revolved &&
                            aabb_contains((Aabb){points[0], points[1]}, ball);
    pen->is_backdrop = holds_ball || surface->kind == SURFACE_PLANE;
    pen_place(pen, pose);
    Primitive plane;
    if (surface->kind == SURFACE_PLANE && surface_primitive(surface, 0, &plane))
        draw_plane(pen, pose_point(&pose, plane.flat.corner[0]), pose_direction(&pose, plane.flat.normal),
                   pen->box, pose_point(&pose, ball));
    else if (surface->kind == SURFACE_MESH)
        draw_mesh(pen, &outline->wireframe);
    else if (is_solid_box(surface))
        draw_box(pen, points[0], points[1], holds_ball);
    else
        profile_draw(&outline->profile, pen, ball);
    // A circle that turns has a spoke, or it would seem to stand still.
    if (surface->kind == SURFACE_CIRCLE && surface->planar && turn_varies(surface)) {
        const Vec3 hub = vec3_with(points[0], 2, pen->view->spatial ? pen->own_box.max.z : 0);
        pen_segment(pen, hub, vec3_madd(hub, vec3_axis(0), surface->numbers[ROUND_RADIUS]), STROKE_WIRE);
    }
}

Outline outline_of(const Surface *surface, const View *view, Aabb range, size_t detail) {
    Outline outline = {.surface = surface};

    if (surface->kind == SURFACE_MESH)
        wireframe_build(&outline.wireframe, surface, range, detail);
    else if (surface->kind != SURFACE_PLANE && !is_solid_box(surface))
        outline.profile = profile_of(surface, view, range, detail);
    outline.is_coarse = outline.wireframe.is_coarse || outline.profile.is_coarse;
    return outline;
}

void outline_free(Outline *outline) {
    profile_free(&outline->profile);
    wireframe_free(&outline->wireframe);
}

// The same faces are shaded in every pose: those that face the ball at the start.
bool outline_draw(const Outline *outline, Pen *pen, const Scenery *scenery, Pose pose, Tiling copies,
                  size_t most) {
    Pose start = surface_pose(outline->surface, 0);
    if (runs_along_z(outline->surface))
        pose.shift.z = start.shift.z = 0;
    if (tiling_count(&copies) > (real)most)
        return false;
    for (size_t copy = 0; (real)copy < tiling_count(&copies) && pen->group->cost <= most; copy++) {
        const Vec3 offset = tiling_shift(&copies, (real)copy);
        Pose placed = pose;
        placed.shift = vec3_add(pose.shift, offset);
        draw_copy(outline, pen, placed, pose_point_back(&start, vec3_sub(scenery->ball, offset)));
    }
    return pen->group->cost <= most;
}

Pen scenery_pen(const Scenery *scenery, Group *group) {
    const View *view = scenery->view;
    const Tiling cells = tiling_of(scenery->geometry->period, (Aabb){VEC3_ZERO, VEC3_ZERO}, view->box);
    const real count = (real)scenery->geometry->surface_count * larger(tiling_count(&cells), 1);
    return (Pen){group, view, view->box,
                 .width = view->deep || count > BOLD_SURFACES_MAX ? FINE_WIDTH : BOLD_WIDTH};
}

// All the surfaces that stand still. They are drawn with less and less detail until they fit.

typedef enum { RANK_NOT_DRAWN, RANK_IN_VIEW, RANK_TOUCHED, RANKS } Rank;

// What the view holds of the surface's own frame.
static Aabb own_range(const Scenery *scenery, const Surface *surface) {
    const Pose pose = surface_pose(surface, 0);
    return geometry_repeats(scenery->geometry)
               ? AABB_EVERYWHERE
               : box_mapped(view_range(scenery->view, 1), &pose, pose_point_back);
}

static Rank rank_of(const Scenery *scenery, size_t index) {
    const Surface *surface = &scenery->geometry->surfaces[index];
    const Aabb range = own_range(scenery, surface);
    const size_t count = scenery->is_animated[index] ? 0 : surface_primitive_count(surface);
    Primitive primitive;
    for (size_t part = 0; part < count; part++)
        if (surface_primitive(surface, part, &primitive) &&
            (primitive.kind == PRIMITIVE_PLANE || aabb_overlaps(primitive_aabb(&primitive), range)))
            return scenery->touched[index] ? RANK_TOUCHED : RANK_IN_VIEW;
    return RANK_NOT_DRAWN;
}

static Tiling copies_in_view(const Scenery *scenery, const Surface *surface, const Pose *pose) {
    if (!geometry_repeats(scenery->geometry) || is_endless(surface))
        return NO_COPIES;
    Aabb box = surface_own_box(surface);
    if (surface->planar)
        box.min.z = box.max.z = 0;
    box = box_mapped(box, pose, pose_point);
    return tiling_of(scenery->geometry->period, surface->planar ? aabb_along_z(box) : box,
                     scenery->view->box);
}

// Every so many of each kind and rank. With more copies than the detail, a lattice is too fine to show. False
// if even that is too much.
static bool draw_some(Scenery *scenery, Pen *pen, const Rank *ranks, size_t detail) {
    size_t total[SURFACE_KINDS][RANKS] = {{0}}, passed[SURFACE_KINDS][RANKS] = {{0}}, coarsened = 0;
    const Geometry *geometry = scenery->geometry;
    scenery->left_out = 0;
    for (size_t i = 0; i < geometry->surface_count; i++)
        total[geometry->surfaces[i].kind][ranks[i]]++;
    for (size_t i = 0; i < geometry->surface_count; i++) {
        if (ranks[i] == RANK_NOT_DRAWN)
            continue;
        const Surface *surface = &geometry->surfaces[i];
        const Pose pose = surface_pose(surface, 0);
        const Tiling copies = copies_in_view(scenery, surface, &pose);
        const size_t stride = 1 + (total[surface->kind][ranks[i]] - 1) / detail;
        if (passed[surface->kind][ranks[i]]++ % stride != 0 || tiling_count(&copies) > (real)detail) {
            scenery->left_out++;
            continue;
        }
        Outline outline = outline_of(surface, pen->view, own_range(scenery, surface), detail);
        const bool fits = outline_draw(&outline, pen, scenery, pose, copies, COST_MAX);
        coarsened += outline.is_coarse;
        outline_free(&outline);
        if (!fits)
            return false;
    }
    scenery->coarsened += coarsened;
    return true;
}

static void draw_sides(Pen *pen, Aabb bounds) {
    pen->surface = NULL;
    for (int side = 0; side < (pen->view->spatial ? 6 : 4) && aabb_overlaps(bounds, pen->box); side++) {
        const Vec3 normal = vec3_axis(side / 2);
        const real level = vec3_get(side % 2 ? bounds.max : bounds.min, side / 2);
        if (isfinite(level))
            draw_plane(pen, vec3_scale(normal, level), normal, aabb_intersection(bounds, pen->box),
                       VEC3_ZERO);
    }
}

void scenery_draw(Scenery *scenery, Group *group, Aabb bounds, Aabb cell) {
    Rank *ranks = memory_new(scenery->geometry->surface_count, sizeof *ranks);
    for (size_t i = 0; i < scenery->geometry->surface_count; i++)
        ranks[i] = rank_of(scenery, i);
    Pen pen = scenery_pen(scenery, group);
    for (size_t detail = DETAIL_MAX; !draw_some(scenery, &pen, ranks, detail); detail /= 2)
        group_clear(group);
    draw_sides(&pen, bounds);
    draw_sides(&pen, cell);
    group_sort(group);
    free(pen.draft.items);
    free(ranks);
}

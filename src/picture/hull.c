#include "picture/hull.h"

#include "collide/primitive.h"
#include "picture/outline.h"

Hull hull_of(const Surface *surface) {
    const SurfaceKind kind = surface->kind;
    const bool is_round = kind == SURFACE_CIRCLE || kind == SURFACE_SPHERE || kind == SURFACE_ROD ||
                          (kind == SURFACE_ARC && surface_arc_extent(surface) > 180),
               has_points = (is_round || kind == SURFACE_WALL || kind == SURFACE_POLYGON) &&
                            !surface->revolved && surface->point_count <= HULL_POINTS_MAX;
    Hull hull = {.count = has_points          ? (int)surface->point_count
                          : surface->revolved ? HULL_POINTS_MAX
                                              : AABB_CORNERS,
                 .radius = has_points && is_round ? surface->numbers[ROUND_RADIUS] : 0};
    Aabb box = surface_own_box(surface);
    if (surface->planar)
        box.min.z = box.max.z = 0;
    for (int i = 0; i < hull.count; i++) {
        const Ring end = {{0, i % 2 ? box.max.y : box.min.y, 0}, {box.max.x, 0, 0}, {0, 0, box.max.x}};
        hull.centres[i] = has_points          ? surface->points[i]
                          : surface->revolved ? ring_point(end, (real)360 * (i - i % 2) / hull.count)
                                              : aabb_corner(box, i);
    }
    return hull;
}

Hull hull_in_pose(const Surface *surface, Hull hull, Pose pose, Aabb box) {
    Primitive plane;
    const bool is_plane = surface->kind == SURFACE_PLANE && surface_primitive(surface, 0, &plane);
    for (int i = 0; i < hull.count; i++) {
        Vec3 centre = pose_point(&pose, is_plane ? plane.flat.corner[0] : hull.centres[i]);
        if (is_plane)
            centre = vec3_add(centre, vec3_across(vec3_sub(aabb_corner(box, i), centre),
                                                  pose_direction(&pose, plane.flat.normal)));
        hull.centres[i] = centre;
    }
    return hull;
}

Aabb hull_box(const Hull *hull, const Surface *surface, Vec3 period) {
    Aabb box = AABB_EMPTY;
    for (int i = 0; i < hull->count; i++)
        box = aabb_union(box, aabb_grown((Aabb){hull->centres[i], hull->centres[i]}, hull->radius));
    for (int axis = 0; axis < 3; axis++)
        if (vec3_get(period, axis) > 0 || (axis == 2 && runs_along_z(surface)))
            box = box_with(box, axis, INFINITY, -INFINITY);
    return box;
}

Aabb hull_box_at(const Surface *surface, real time, Vec3 period) {
    const Hull hull = hull_in_pose(surface, hull_of(surface), surface_pose(surface, time), AABB_EMPTY);
    return hull_box(&hull, surface, period);
}

real hull_gap(const Hull *from, const Hull *to) {
    real gap = 0;
    for (int k = 0; k < to->count; k++) {
        real nearest = INFINITY;
        for (int i = 0; i < from->count && nearest > gap; i++)
            nearest = smaller(nearest, vec3_distance(to->centres[k], from->centres[i]));
        gap = larger(gap, nearest);
    }
    return gap;
}

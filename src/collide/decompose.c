#include "collide/decompose.h"

#include "math/angle.h"

static bool line_segment(Vec3 from, Vec3 to, Primitive *primitive) {
    if (vec3_equal(from, to))
        return false;
    *primitive = primitive_line_segment(from, to);
    return true;
}

// Kept by its point nearest the origin, so that a distant `at` costs no digits.
static Primitive plane(const Surface *surface) {
    Vec3 normal = vec3_unit(surface->points[0]);
    real offset = vec3_dot_or_zero(normal, surface->at) +
                  surface->numbers[PLANE_OFFSET] / vec3_dot(normal, surface->points[0]);
    return (Primitive){.kind = PRIMITIVE_PLANE, .flat = {{vec3_scale(normal, offset)}, normal}};
}

static bool bar(const Surface *surface, Primitive *primitive) {
    Vec3 centre = surface->points[0], along = angle_direction(surface->numbers[BAR_ANGLE]);
    real half = surface->numbers[BAR_LENGTH] / 2;
    if (!line_segment(vec3_madd(centre, along, -half), vec3_madd(centre, along, half), primitive))
        return false;
    primitive->flat.normal = (Vec3){-along.y, along.x, 0}; // the angle says it better than the rounded ends
    return true;
}

static bool wall_line_segment(const Surface *wall, size_t index, Primitive *primitive) {
    Vec3 from = wall->points[index], to = wall->points[(index + 1) % wall->point_count];
    return wall->clockwise ? line_segment(to, from, primitive) : line_segment(from, to, primitive);
}

static Primitive circular_arc(const Surface *arc, size_t index) {
    size_t count = surface_primitive_count(arc);
    real first = fmod(arc->numbers[ARC_FROM], 360), step = surface_arc_extent(arc) / (real)count;
    return (Primitive){.kind = PRIMITIVE_ARC,
                       .round = {arc->numbers[ROUND_RADIUS], arc->points[0],
                                 angle_direction(first + step * (real)index),
                                 angle_direction(first + step * (real)(index + 1))}};
}

// The sides go -x, +x, -y, +y, -z, +z, and their fronts face in.
static bool box_primitive(const Surface *surface, size_t index, Primitive *primitive) {
    static const int segments[4][2] = {{2, 0}, {1, 3}, {0, 1}, {3, 2}};
    static const int sides[6][4] = {{0, 2, 6, 4}, {1, 5, 7, 3}, {0, 4, 5, 1},
                                    {2, 3, 7, 6}, {0, 1, 3, 2}, {4, 6, 7, 5}};
    const Aabb box = {surface->points[0], surface->points[1]};
    if (surface->planar)
        return line_segment(aabb_corner(box, segments[index][0]), aabb_corner(box, segments[index][1]),
                            primitive);
    const int *side = sides[index / 2];
    return primitive_triangle(aabb_corner(box, side[0]), aabb_corner(box, side[1 + index % 2]),
                              aabb_corner(box, side[2 + index % 2]), primitive);
}

static bool mesh_triangle(const Surface *surface, size_t index, Primitive *primitive) {
    const Mesh *mesh = surface->mesh;
    Vec3 corner[3];
    for (int k = 0; k < 3; k++)
        corner[k] = vec3_madd(surface->at, mesh->vertices.items[mesh->triangles.items[index].corner[k]],
                              surface->scale);
    return primitive_triangle(corner[0], corner[1], corner[2], primitive);
}

static bool curve_piece(const Surface *surface, size_t index, Primitive *primitive) {
    const CurvePiece *piece = &surface->curve->pieces.items[index];
    if (piece_is_straight(piece) && !surface->revolved)
        return line_segment(piece_end(piece, 0), piece_end(piece, 1), primitive);
    *primitive = (Primitive){.kind = PRIMITIVE_CURVE,
                             .curve = {piece, surface->revolved, VEC3_ZERO, vec3_axis(0), vec3_axis(1)}};
    return piece->chord > 0;
}

static bool build_primitive(const Surface *surface, size_t index, Primitive *primitive) {
    const Vec3 *points = surface->points;
    if (surface->curve)
        return curve_piece(surface, index, primitive);
    switch (surface->kind) {
    case SURFACE_PLANE:
        *primitive = plane(surface);
        return true;
    case SURFACE_BAR:
        return bar(surface, primitive);
    case SURFACE_WALL:
        return wall_line_segment(surface, index, primitive);
    case SURFACE_CIRCLE:
    case SURFACE_SPHERE:
        *primitive = (Primitive){.kind = surface->planar ? PRIMITIVE_CIRCLE : PRIMITIVE_SPHERE,
                                 .round = {.radius = surface->numbers[ROUND_RADIUS], .centre = points[0]}};
        return true;
    case SURFACE_ARC:
        *primitive = circular_arc(surface, index);
        return true;
    case SURFACE_BOX:
        return box_primitive(surface, index, primitive);
    case SURFACE_ROD:
        *primitive = (Primitive){.kind = PRIMITIVE_CAPSULE,
                                 .capsule = {{points[0], points[1]}, surface->numbers[ROUND_RADIUS]}};
        return !vec3_equal(points[0], points[1]);
    case SURFACE_POLYGON:
    case SURFACE_MESH:
        return mesh_triangle(surface, index, primitive);
    case SURFACE_ELLIPSE:
    case SURFACE_CURVE:
    case SURFACE_RANDOM_BARS:
        break;
    }
    return false;
}

bool surface_primitive(const Surface *surface, size_t index, Primitive *primitive) {
    if (!build_primitive(surface, index, primitive))
        return false;
    if (surface->kind == SURFACE_BOX && !surface->planar && !surface->revolved)
        primitive->face = (uint32_t)index / 2 + 1;
    else if (surface->kind == SURFACE_BOX || surface->kind == SURFACE_WALL || surface->kind == SURFACE_MESH)
        primitive->face = (uint32_t)index + 1;
    return true;
}

static void place(Primitive *primitive, Pose pose) {
    primitive_place(primitive, pose);
    if (primitive->kind == PRIMITIVE_PLANE)
        *primitive->flat.corner = vec3_scale(
            primitive->flat.normal, vec3_dot_or_zero(primitive->flat.normal, *primitive->flat.corner));
}

bool decompose_surface(const Surface *surfaces, uint32_t surface, uint32_t index, Primitive *primitive) {
    const bool exists = surface_primitive(&surfaces[surface], index, primitive);
    if (exists && surfaces[surface].movement && !surface_has_own_frame(&surfaces[surface]))
        place(primitive, surface_pose(&surfaces[surface], 0));
    primitive->surface = surface;
    primitive->index = index;
    return exists;
}

Aabb surface_own_box(const Surface *surface) {
    Aabb box = AABB_EMPTY;
    Primitive primitive;
    const size_t count = surface_primitive_count(surface);
    for (size_t i = 0; i < count; i++)
        if (surface_primitive(surface, i, &primitive))
            box = aabb_union(box, primitive_aabb(&primitive));
    return box;
}

Vec3 default_pivot(const Surface *surface) {
    if (surface->kind == SURFACE_PLANE)
        return vec3_madd(surface->at, surface->points[0],
                         surface->numbers[PLANE_OFFSET] / vec3_dot(surface->points[0], surface->points[0]));
    if (surface->curve)
        return vec3_times(aabb_centre(curve_box(surface->curve)), (Vec3){!surface->revolved, 1, 0});
    const Aabb box = surface_own_box(surface);
    return surface->planar ? vec3_with(aabb_centre(box), 2, 0) : aabb_centre(box);
}

#include "collide/primitive.h"

#include "base/cpu.h"

#define Z_AXIS ((Vec3){0, 0, 1})

// The index of a meridian is that of its feature, plus CURVE_FEATURES times one more than its azimuth in
// these parts of a turn.
enum { CURVE_FEATURES = 3, AZIMUTHS = 1 << 29 };

bool primitive_line_segment(Vec3 from, Vec3 to, Primitive *primitive) {
    if (vec3_equal(from, to))
        return false;
    *primitive = (Primitive){.kind = PRIMITIVE_LINE_SEGMENT,
                             .flat = {{from, to}, turn_left(vec3_unit(vec3_sub(to, from)))}};
    return true;
}

bool primitive_triangle(Vec3 a, Vec3 b, Vec3 c, Primitive *primitive) {
    // Start from the longest side, so that the plane of a sliver still holds all three corners.
    for (int turns = 0; turns < 2; turns++)
        if (vec3_distance(a, b) < larger(vec3_distance(b, c), vec3_distance(c, a))) {
            Vec3 first = a;
            a = b, b = c, c = first;
        }
    if (vec3_equal(a, b))
        return false;
    Vec3 base = vec3_unit(vec3_sub(b, a));
    Vec3 normal = vec3_across(vec3_cross(base, vec3_sub(c, a)), base);
    if (vec3_length(normal) <= ROUNDING * larger(vec3_largest(a), vec3_largest(b)))
        return false;
    *primitive = (Primitive){.kind = PRIMITIVE_TRIANGLE, .flat = {{a, b, c}, vec3_unit(normal)}};
    return true;
}

int primitive_feature_count(const Primitive *primitive) {
    static const int counts[] = {
        [PRIMITIVE_PLANE] = 1,   [PRIMITIVE_LINE_SEGMENT] = 3,      [PRIMITIVE_CIRCLE] = 1,
        [PRIMITIVE_ARC] = 3,     [PRIMITIVE_TRIANGLE] = 7,          [PRIMITIVE_SPHERE] = 1,
        [PRIMITIVE_CAPSULE] = 3, [PRIMITIVE_CURVE] = CURVE_FEATURES};
    return counts[primitive->kind];
}

bool primitive_is_meridian(const Primitive *primitive, int index) {
    return primitive->kind == PRIMITIVE_CURVE && index >= CURVE_FEATURES;
}

static void begin_feature(Feature *feature, FeatureShape shape, FeatureRank rank, Vec3 origin, Vec3 axis) {
    feature->shape = shape;
    feature->rank = rank;
    feature->two_sided = rank == RANK_FACE;
    feature->origin = origin;
    feature->axis = axis;
    feature->radius = feature->terms = 0;
    feature->length = INFINITY;
    feature->voronoi_count = 0;
}

static void add_voronoi_plane(Feature *feature, Vec3 origin, Vec3 normal) {
    feature->voronoi[feature->voronoi_count++] = (Plane){origin, normal};
}

static void edge_feature(Feature *feature, Vec3 from, Vec3 to) {
    begin_feature(feature, FEATURE_CYLINDER, RANK_EDGE, from, vec3_unit(vec3_sub(to, from)));
    add_voronoi_plane(feature, from, feature->axis);
    add_voronoi_plane(feature, to, vec3_scale(feature->axis, -1));
}

static void line_segment_feature(const Primitive *primitive, int index, Feature *feature) {
    const Vec3 *corner = primitive->flat.corner;
    if (index > 0) {
        begin_feature(feature, FEATURE_CYLINDER, RANK_EDGE, corner[index - 1], Z_AXIS);
        return;
    }
    begin_feature(feature, FEATURE_PLANE, RANK_FACE, corner[0], primitive->flat.normal);
    feature->length = vec3_distance(corner[0], corner[1]);
    add_voronoi_plane(feature, corner[1], turn_left(feature->axis));
    add_voronoi_plane(feature, corner[0], vec3_scale(turn_left(feature->axis), -1));
}

static void triangle_feature(const Primitive *primitive, int index, Feature *feature) {
    const Vec3 *corner = primitive->flat.corner;
    if (index > 3) {
        begin_feature(feature, FEATURE_SPHERE, RANK_VERTEX, corner[index - 4], VEC3_ZERO);
    } else if (index > 0) {
        edge_feature(feature, corner[index - 1], corner[index % 3]);
    } else {
        begin_feature(feature, FEATURE_PLANE, RANK_FACE, corner[0], primitive->flat.normal);
        feature->length = vec3_distance(corner[0], corner[1]);
        for (int i = 0; i < 3; i++)
            add_voronoi_plane(feature, corner[i],
                              vec3_unit(vec3_cross(feature->axis, vec3_sub(corner[(i + 1) % 3], corner[i]))));
    }
}

// Of a circle or a sphere: the face, and then the sides -x, +x, -y, +y, -z, +z of the box round it, facing
// in.
static void shell_feature(const Primitive *primitive, int index, Feature *feature) {
    const Vec3 centre = primitive->round.centre;
    if (index > 0) {
        const Vec3 inward = vec3_scale(vec3_axis((index - 1) / 2), index % 2 ? 1 : -1);
        begin_feature(feature, FEATURE_PLANE, RANK_FACE, vec3_madd(centre, inward, -primitive->round.radius),
                      inward);
        feature->two_sided = false;
        return;
    }
    if (primitive->kind == PRIMITIVE_SPHERE)
        begin_feature(feature, FEATURE_SPHERE, RANK_FACE, centre, VEC3_ZERO);
    else
        begin_feature(feature, FEATURE_CYLINDER, RANK_FACE, centre, Z_AXIS);
    feature->radius = primitive->round.radius;
}

static void arc_feature(const Primitive *primitive, int index, Feature *feature) {
    const Vec3 from = primitive->round.from, to = primitive->round.to;
    if (index > 0) {
        begin_feature(feature, FEATURE_CYLINDER, RANK_EDGE,
                      primitive_arc_end(primitive, index == 1 ? from : to), Z_AXIS);
        return;
    }
    shell_feature(primitive, 0, feature);
    add_voronoi_plane(feature, feature->origin, turn_left(from));
    add_voronoi_plane(feature, feature->origin, vec3_scale(turn_left(to), -1));
}

static void capsule_feature(const Primitive *primitive, int index, Feature *feature) {
    const Vec3 *end = primitive->capsule.end;
    if (index == 0) {
        edge_feature(feature, end[0], end[1]);
    } else {
        begin_feature(feature, FEATURE_SPHERE, RANK_VERTEX, end[index - 1], VEC3_ZERO);
        add_voronoi_plane(feature, end[index - 1], vec3_unit(vec3_sub(end[index - 1], end[2 - index])));
    }
    feature->radius = primitive->capsule.radius;
}

// `across` is the x axis of the profile.
static void profile_feature(const Primitive *primitive, int part, Vec3 across, bool is_meridian,
                            Feature *feature) {
    const CurvePiece *piece = primitive->curve.piece;
    const Vec3 up = primitive->curve.up;
    const Vec3 anchor = part == 0 ? piece->anchor : piece_end(piece, part - 1);
    const Vec3 origin = vec3_madd(vec3_madd(primitive->curve.origin, across, anchor.x), up, anchor.y);
    const bool revolved = primitive->curve.revolved && !is_meridian;
    if (part > 0 && !revolved) {
        begin_feature(feature, FEATURE_CYLINDER, RANK_EDGE, origin,
                      is_meridian ? vec3_cross(across, up) : Z_AXIS);
    } else if (part > 0 && anchor.x <= 0) {
        begin_feature(feature, FEATURE_SPHERE, RANK_VERTEX, origin, VEC3_ZERO);
    } else {
        begin_feature(feature, FEATURE_PROFILE, part == 0 ? RANK_FACE : RANK_EDGE, origin, VEC3_ZERO);
        feature->length = part == 0 ? piece->chord : INFINITY;
        feature->profile =
            (Profile){part == 0 ? piece : NULL, revolved, origin, across, up, VEC3_ZERO, anchor.x};
    }
}

static void curve_feature(const Primitive *primitive, int index, Feature *feature) {
    const Vec3 across = primitive->curve.across;
    if (index < CURVE_FEATURES) {
        profile_feature(primitive, index, across, false, feature);
        return;
    }
    const int azimuth = index / CURVE_FEATURES - 1;
    const Vec3 turn = angle_direction((real)360 * azimuth / (real)AZIMUTHS);
    profile_feature(primitive, index % CURVE_FEATURES,
                    vec3_madd(vec3_scale(across, turn.x), vec3_cross(across, primitive->curve.up), turn.y),
                    true, feature);
}

void primitive_meridian(const Primitive *primitive, int index, Vec3 outward, Feature *feature) {
    const Vec3 across = primitive->curve.across;
    const real degrees = angle_of(
        (Vec3){vec3_dot(outward, across), vec3_dot(outward, vec3_cross(across, primitive->curve.up)), 0});
    profile_feature(primitive, index, outward, true, feature);
    feature->index =
        index + CURVE_FEATURES * (1 + ((int)round(degrees / 360 * (real)AZIMUTHS) + AZIMUTHS) % AZIMUTHS);
}

void primitive_feature(const Primitive *primitive, int index, Feature *feature) {
    feature->index = index;
    switch (primitive->kind) {
    case PRIMITIVE_PLANE:
        begin_feature(feature, FEATURE_PLANE, RANK_FACE, primitive->flat.corner[0], primitive->flat.normal);
        break;
    case PRIMITIVE_LINE_SEGMENT:
        line_segment_feature(primitive, index, feature);
        break;
    case PRIMITIVE_TRIANGLE:
        triangle_feature(primitive, index, feature);
        break;
    case PRIMITIVE_CAPSULE:
        capsule_feature(primitive, index, feature);
        break;
    case PRIMITIVE_CURVE:
        curve_feature(primitive, index, feature);
        break;
    case PRIMITIVE_ARC:
        arc_feature(primitive, index, feature);
        break;
    case PRIMITIVE_CIRCLE:
    case PRIMITIVE_SPHERE:
        shell_feature(primitive, index, feature);
    }
}

static Aabb arc_aabb(const Primitive *primitive) {
    Aabb box = aabb_between(primitive_arc_end(primitive, primitive->round.from),
                            primitive_arc_end(primitive, primitive->round.to));
    Vec3 direction = {1, 0, 0};
    for (int i = 0; i < 4; i++, direction = turn_left(direction))
        if (vec3_cross(primitive->round.from, direction).z > 0 &&
            vec3_cross(direction, primitive->round.to).z > 0)
            box = aabb_including(box, primitive_arc_end(primitive, direction));
    return box;
}

static Aabb curve_aabb(const Primitive *primitive) {
    const Vec3 width = circle_extent(primitive->curve.up);
    Aabb box = AABB_EMPTY;
    for (int i = 0; i < 4; i++) {
        const Vec3 corner = piece_corner(primitive->curve.piece, i);
        const real ring = primitive->curve.revolved ? corner.x : 0;
        const Vec3 centre = primitive_curve_point(primitive, (Vec3){corner.x - ring, corner.y, 0});
        box = aabb_union(box, aabb_between(vec3_madd(centre, width, -ring), vec3_madd(centre, width, ring)));
    }
    return primitive->curve.revolved ? box : aabb_along_z(box);
}

Aabb primitive_aabb(const Primitive *primitive) {
    const Vec3 *corner = primitive->flat.corner, *centre = &primitive->round.centre;
    switch (primitive->kind) {
    case PRIMITIVE_LINE_SEGMENT:
        return aabb_along_z(aabb_between(corner[0], corner[1]));
    case PRIMITIVE_CIRCLE:
        return aabb_along_z(aabb_grown((Aabb){*centre, *centre}, primitive->round.radius));
    case PRIMITIVE_ARC:
        return aabb_along_z(arc_aabb(primitive));
    case PRIMITIVE_TRIANGLE:
        return aabb_including(aabb_between(corner[0], corner[1]), corner[2]);
    case PRIMITIVE_SPHERE:
        return aabb_grown((Aabb){*centre, *centre}, primitive->round.radius);
    case PRIMITIVE_CAPSULE:
        return aabb_grown(aabb_between(primitive->capsule.end[0], primitive->capsule.end[1]),
                          primitive->capsule.radius);
    case PRIMITIVE_CURVE:
        return curve_aabb(primitive);
    case PRIMITIVE_PLANE:
        break;
    }
    return AABB_EVERYWHERE;
}

void primitive_place(Primitive *primitive, Pose pose) {
    if (primitive_is_planar(primitive))
        pose.shift.z = 0;
    switch (primitive->kind) {
    case PRIMITIVE_PLANE:
    case PRIMITIVE_LINE_SEGMENT:
    case PRIMITIVE_TRIANGLE:
        for (int i = 0; i < 3; i++)
            primitive->flat.corner[i] = pose_point(&pose, primitive->flat.corner[i]);
        primitive->flat.normal = pose_direction(&pose, primitive->flat.normal);
        break;
    case PRIMITIVE_CIRCLE:
    case PRIMITIVE_ARC:
    case PRIMITIVE_SPHERE:
        primitive->round.centre = pose_point(&pose, primitive->round.centre);
        primitive->round.from = pose_direction(&pose, primitive->round.from);
        primitive->round.to = pose_direction(&pose, primitive->round.to);
        break;
    case PRIMITIVE_CAPSULE:
        for (int i = 0; i < 2; i++)
            primitive->capsule.end[i] = pose_point(&pose, primitive->capsule.end[i]);
        break;
    case PRIMITIVE_CURVE:
        primitive->curve.origin = pose_point(&pose, primitive->curve.origin);
        primitive->curve.across = pose_direction(&pose, primitive->curve.across);
        primitive->curve.up = pose_direction(&pose, primitive->curve.up);
        break;
    }
}

// Separating planes.

static inline Vec3 from_line_segment(Vec3 from, Vec3 to, Vec3 point) {
    const Vec3 edge = vec3_sub(to, from), offset = vec3_sub(point, from);
    return vec3_madd(offset, edge, -smaller(larger(vec3_dot(offset, edge) / vec3_dot(edge, edge), 0), 1));
}

// The vector to the point: from the side that it is furthest outside, or else from the face.
static inline Vec3 from_triangle(const Primitive *triangle, Vec3 point) {
    const Vec3 *corner = triangle->flat.corner, normal = triangle->flat.normal;
    int side = -1;
    real furthest = 0;
    UNROLLED
    for (int i = 0; i < 3; i++) {
        const Vec3 out = vec3_cross(vec3_sub(corner[(i + 1) % 3], corner[i]), normal);
        const real depth = vec3_dot(out, vec3_sub(point, corner[i]));
        if (depth > 0 && depth * depth > furthest * vec3_dot(out, out))
            side = i, furthest = depth * depth / vec3_dot(out, out);
    }
    return side < 0 ? vec3_scale(normal, vec3_dot(normal, vec3_sub(point, corner[0])))
                    : from_line_segment(corner[side], corner[side < 2 ? side + 1 : 0], point);
}

// The plane goes through the foremost corner, so it separates whatever the rounding in its direction.
Plane separating_plane(const Primitive *polygon, Vec3 point) {
    const Vec3 *corner = polygon->flat.corner;
    const bool is_triangle = polygon->kind == PRIMITIVE_TRIANGLE;
    const Vec3 normal = vec3_unit_or_zero(
        is_triangle ? from_triangle(polygon, point)
                    : from_line_segment(corner[0], corner[1], vec3_with(point, 2, corner[0].z)));
    int foremost = 0;
    for (int i = 1; i < (is_triangle ? 3 : 2); i++)
        foremost = vec3_dot(normal, vec3_sub(corner[i], corner[foremost])) > 0 ? i : foremost;
    return (Plane){corner[foremost], normal};
}

// The decomposition of each kind of surface.

// A plane is kept by its point nearest the origin, so that a distant `at` costs no digits.
static Primitive plane(const Surface *surface) {
    Vec3 normal = vec3_unit(surface->points[0]);
    real offset = vec3_dot_or_zero(normal, surface->at) +
                  surface->numbers[PLANE_OFFSET] / vec3_dot(normal, surface->points[0]);
    return (Primitive){.kind = PRIMITIVE_PLANE, .flat = {{vec3_scale(normal, offset)}, normal}};
}

static bool bar(const Surface *surface, Primitive *primitive) {
    Vec3 centre = surface->points[0], along = angle_direction(surface->numbers[BAR_ANGLE]);
    real half = surface->numbers[BAR_LENGTH] / 2;
    if (!primitive_line_segment(vec3_madd(centre, along, -half), vec3_madd(centre, along, half), primitive))
        return false;
    primitive->flat.normal = (Vec3){-along.y, along.x, 0}; // the angle says it better than the rounded ends
    return true;
}

static bool wall_line_segment(const Surface *wall, size_t index, Primitive *primitive) {
    Vec3 from = wall->points[index], to = wall->points[(index + 1) % wall->point_count];
    return wall->clockwise ? primitive_line_segment(to, from, primitive)
                           : primitive_line_segment(from, to, primitive);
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
        return primitive_line_segment(aabb_corner(box, segments[index][0]),
                                      aabb_corner(box, segments[index][1]), primitive);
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
    const bool backwards = piece->place.is_clockwise; // so that its front is its inside, as a wall's is
    if (piece_is_straight(piece) && !surface->revolved)
        return primitive_line_segment(piece_end(piece, backwards), piece_end(piece, !backwards), primitive);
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
    case SURFACE_PATH:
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
    else if (surface->curve)
        primitive->face = surface->curve->pieces.items[index].place.face;
    return true;
}

bool decompose_surface(const Surface *surfaces, uint32_t surface, uint32_t index, Primitive *primitive) {
    const bool exists = surface_primitive(&surfaces[surface], index, primitive);
    if (exists && surfaces[surface].movement && !surface_has_own_frame(&surfaces[surface])) {
        primitive_place(primitive, surface_pose(&surfaces[surface], 0));
        if (primitive->kind == PRIMITIVE_PLANE) // back to its point nearest the origin
            *primitive->flat.corner = vec3_scale(
                primitive->flat.normal, vec3_dot_or_zero(primitive->flat.normal, *primitive->flat.corner));
    }
    primitive->surface = surface;
    primitive->index = index;
    return exists;
}

void primitives_add(Primitives *list, const Surface *surfaces, uint32_t surface) {
    const size_t count = surface_primitive_count(&surfaces[surface]);
    ARRAY_RESERVE(*list, list->count + count);
    for (uint32_t index = 0; index < count; index++)
        list->count += decompose_surface(surfaces, surface, index, &list->items[list->count]);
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

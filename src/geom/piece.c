#include "geom/piece.h"

#define Z_AXIS ((Vec3){0, 0, 1})

static Vec3 turn_left(Vec3 v) {
    return (Vec3){-v.y, v.x, 0};
}

Piece piece_segment(Vec3 from, Vec3 to) {
    return (Piece){.kind = PIECE_SEGMENT, .flat = {{from, to}, turn_left(vec3_unit(vec3_sub(to, from)))}};
}

bool piece_triangle(Vec3 a, Vec3 b, Vec3 c, Piece *piece) {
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
    *piece = (Piece){.kind = PIECE_TRIANGLE, .flat = {{a, b, c}, vec3_unit(normal)}};
    return true;
}

int piece_feature_count(const Piece *piece) {
    switch (piece->kind) {
    case PIECE_TRIANGLE:
        return 7;
    case PIECE_SEGMENT:
    case PIECE_BEND:
    case PIECE_ROD:
        return 3;
    default:
        return 1;
    }
}

static void begin_feature(Feature *feature, FeatureShape shape, FeatureRank rank, Vec3 origin, Vec3 axis) {
    feature->shape = shape;
    feature->rank = rank;
    feature->two_sided = rank == RANK_FACE;
    feature->origin = origin;
    feature->axis = axis;
    feature->radius = 0;
    feature->length = INFINITY;
    feature->fence_count = 0;
}

static void add_fence(Feature *feature, Vec3 origin, Vec3 normal) {
    feature->fences[feature->fence_count++] = (Fence){origin, normal};
}

static void fence_between(Feature *feature, Vec3 from, Vec3 to, Vec3 direction) {
    add_fence(feature, from, direction);
    add_fence(feature, to, vec3_scale(direction, -1));
}

static void edge_feature(Feature *feature, Vec3 from, Vec3 to) {
    begin_feature(feature, FEATURE_CYLINDER, RANK_EDGE, from, vec3_unit(vec3_sub(to, from)));
    fence_between(feature, from, to, feature->axis);
}

static void segment_feature(const Piece *piece, int index, Feature *feature) {
    const Vec3 *corner = piece->flat.corner;
    if (index > 0) {
        begin_feature(feature, FEATURE_CYLINDER, RANK_EDGE, corner[index - 1], Z_AXIS);
        return;
    }
    begin_feature(feature, FEATURE_FLAT, RANK_FACE, corner[0], piece->flat.normal);
    feature->length = vec3_distance(corner[0], corner[1]);
    fence_between(feature, corner[1], corner[0], turn_left(piece->flat.normal));
}

static void triangle_feature(const Piece *piece, int index, Feature *feature) {
    const Vec3 *corner = piece->flat.corner;
    if (index > 3) {
        begin_feature(feature, FEATURE_SPHERE, RANK_CORNER, corner[index - 4], VEC3_ZERO);
    } else if (index > 0) {
        edge_feature(feature, corner[index - 1], corner[index % 3]);
    } else {
        begin_feature(feature, FEATURE_FLAT, RANK_FACE, corner[0], piece->flat.normal);
        feature->length = vec3_distance(corner[0], corner[1]);
        for (int i = 0; i < 3; i++)
            add_fence(feature, corner[i],
                      vec3_unit(vec3_cross(feature->axis, vec3_sub(corner[(i + 1) % 3], corner[i]))));
    }
}

static void round_feature(const Piece *piece, int index, Feature *feature) {
    if (index > 0) {
        begin_feature(feature, FEATURE_CYLINDER, RANK_EDGE,
                      bend_end(piece, index == 1 ? piece->round.from : piece->round.to), Z_AXIS);
        return;
    }
    if (piece->kind == PIECE_SPHERE)
        begin_feature(feature, FEATURE_SPHERE, RANK_FACE, piece->round.centre, VEC3_ZERO);
    else
        begin_feature(feature, FEATURE_CYLINDER, RANK_FACE, piece->round.centre, Z_AXIS);
    feature->radius = piece->round.radius;
    if (piece->kind == PIECE_BEND) {
        add_fence(feature, feature->origin, turn_left(piece->round.from));
        add_fence(feature, feature->origin, vec3_scale(turn_left(piece->round.to), -1));
    }
}

static void rod_feature(const Piece *piece, int index, Feature *feature) {
    const Vec3 *end = piece->rod.end;
    if (index == 0) {
        edge_feature(feature, end[0], end[1]);
    } else {
        begin_feature(feature, FEATURE_SPHERE, RANK_CORNER, end[index - 1], VEC3_ZERO);
        add_fence(feature, end[index - 1], vec3_unit(vec3_sub(end[index - 1], end[2 - index])));
    }
    feature->radius = piece->rod.radius;
}

void piece_feature(const Piece *piece, int index, Feature *feature) {
    switch (piece->kind) {
    case PIECE_PLANE:
        begin_feature(feature, FEATURE_FLAT, RANK_FACE, piece->flat.corner[0], piece->flat.normal);
        break;
    case PIECE_SEGMENT:
        segment_feature(piece, index, feature);
        break;
    case PIECE_TRIANGLE:
        triangle_feature(piece, index, feature);
        break;
    case PIECE_ROD:
        rod_feature(piece, index, feature);
        break;
    default:
        round_feature(piece, index, feature);
    }
}

static Box bend_box(const Piece *piece) {
    Box box = box_between(bend_end(piece, piece->round.from), bend_end(piece, piece->round.to));
    Vec3 direction = {1, 0, 0};
    for (int i = 0; i < 4; i++, direction = turn_left(direction))
        if (vec3_cross(piece->round.from, direction).z > 0 && vec3_cross(direction, piece->round.to).z > 0)
            box = box_including(box, bend_end(piece, direction));
    return box;
}

Box piece_box(const Piece *piece) {
    const Vec3 *corner = piece->flat.corner, *centre = &piece->round.centre;
    switch (piece->kind) {
    case PIECE_SEGMENT:
        return box_along_z(box_between(corner[0], corner[1]));
    case PIECE_CIRCLE:
        return box_along_z(box_grown((Box){*centre, *centre}, piece->round.radius));
    case PIECE_BEND:
        return box_along_z(bend_box(piece));
    case PIECE_TRIANGLE:
        return box_including(box_between(corner[0], corner[1]), corner[2]);
    case PIECE_SPHERE:
        return box_grown((Box){*centre, *centre}, piece->round.radius);
    case PIECE_ROD:
        return box_grown(box_between(piece->rod.end[0], piece->rod.end[1]), piece->rod.radius);
    default:
        return BOX_EVERYWHERE;
    }
}

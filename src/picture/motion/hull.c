#include "picture/motion/hull.h"

#include "math/angle.h"
#include "picture/surfaces/placement.h"

enum { ARC_CHORDS = 4 }; // of a quarter circle: they stray by 2% of the radius

enum { PIECE_CHORDS = 2 }; // of a piece of a curve: they stray by 1% of its radius of curvature
enum { MERIDIANS = 8 };    // of a revolved one: those in which the directions lie

typedef struct {
    Vec3 directions[HULL_DIRECTIONS];
    real reach[HULL_DIRECTIONS];
    HullBall furthest[HULL_DIRECTIONS];
} Support;

static void offer(Support *support, Vec3 centre, real radius) {
    for (int i = 0; i < HULL_DIRECTIONS; i++) {
        const real reach = vec3_dot(support->directions[i], centre) + radius;
        if (reach > support->reach[i])
            support->reach[i] = reach, support->furthest[i] = (HullBall){centre, radius};
    }
}

static void offer_piece(Support *support, const CurvePiece *piece, bool revolved) {
    for (int i = 0; i <= PIECE_CHORDS; i++) {
        const real u = piece->span.begin + (piece->span.end - piece->span.begin) * i / (real)PIECE_CHORDS;
        const Vec3 point = vec3_add(piece->anchor, shape_point(&piece->shape, u).position);
        for (int meridian = 0; meridian < (revolved ? MERIDIANS : 1); meridian++) {
            const Vec3 out = vec3_scale(angle_direction((real)360 * meridian / (real)MERIDIANS), point.x);
            offer(support, (Vec3){out.x, point.y, out.y}, 0);
        }
    }
}

static void offer_primitive(Support *support, const Primitive *primitive) {
    switch (primitive->kind) {
    case PRIMITIVE_PLANE:
        break;
    case PRIMITIVE_LINE_SEGMENT:
    case PRIMITIVE_TRIANGLE:
        for (int i = 0; i < (primitive->kind == PRIMITIVE_TRIANGLE ? 3 : 2); i++)
            offer(support, primitive->flat.corner[i], 0);
        break;
    case PRIMITIVE_CIRCLE:
    case PRIMITIVE_SPHERE:
        offer(support, primitive->round.centre, primitive->round.radius);
        break;
    case PRIMITIVE_ARC:
        for (int i = 0; i <= ARC_CHORDS; i++) {
            const Vec3 between =
                vec3_madd(vec3_scale(primitive->round.from, ARC_CHORDS - i), primitive->round.to, i);
            offer(support, primitive_arc_end(primitive, vec3_unit(between)), 0);
        }
        break;
    case PRIMITIVE_CAPSULE:
        for (int i = 0; i < 2; i++)
            offer(support, primitive->capsule.end[i], primitive->capsule.radius);
        break;
    case PRIMITIVE_CURVE:
        offer_piece(support, primitive->curve.piece, primitive->curve.revolved);
        break;
    }
}

static void add_once(Hull *hull, HullBall ball) {
    for (int i = 0; i < hull->count; i++)
        if (vec3_equal(hull->balls[i].centre, ball.centre))
            return;
    hull->balls[hull->count++] = ball;
}

// The directions are those from the middle of a block of 3 by 3 by 3 cells to the others.
Hull hull_of(const Surface *surface) {
    Support support;
    for (int i = 0; i < HULL_DIRECTIONS; i++) {
        const int cell = i + (i >= HULL_DIRECTIONS / 2), x = cell % 3, y = cell / 3 % 3, z = cell / 9;
        support.directions[i] = vec3_unit((Vec3){x - 1, y - 1, z - 1});
        support.reach[i] = -INFINITY;
    }
    Primitive primitive;
    const size_t count = surface_primitive_count(surface);
    for (size_t part = 0; part < count; part++)
        if (placement_primitive(surface, part, &primitive))
            offer_primitive(&support, &primitive);
    Hull hull = {0};
    for (int i = 0; i < HULL_DIRECTIONS; i++)
        if (isfinite(support.reach[i]))
            add_once(&hull, support.furthest[i]);
    return hull;
}

Aabb hull_box(const Hull *hull, const Pose *pose) {
    Aabb box = AABB_EMPTY;
    for (const HullBall *ball = hull->balls; ball < hull->balls + hull->count; ball++) {
        const Vec3 centre = pose_point(pose, ball->centre);
        box = aabb_union(box, aabb_grown((Aabb){centre, centre}, ball->radius));
    }
    return box;
}

real hull_gap(const Hull *hull, const Pose *from, const Pose *to) {
    real gap = 0;
    for (const HullBall *ball = hull->balls; ball < hull->balls + hull->count; ball++) {
        const Vec3 centre = pose_point_back(from, pose_point(to, ball->centre));
        real nearest = INFINITY;
        for (int i = 0; i < hull->count && nearest > gap; i++)
            nearest = smaller(nearest, vec3_distance(centre, hull->balls[i].centre));
        gap = larger(gap, nearest);
    }
    return gap;
}

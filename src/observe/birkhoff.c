#include "observe/birkhoff.h"

#include "scene/period.h"

// A straight part, in the direction in which the arclength grows.
typedef struct {
    Vec3 from, tangent;
    real length;
} Side;

// The point of a part that is nearest to a given point.
typedef struct {
    CurvePlace place;
    real miss; // the distance between the two
} Foot;

static Side side_between(Vec3 from, Vec3 to) {
    return (Side){from, vec3_unit_or_zero(vec3_sub(to, from)), vec3_distance(from, to)};
}

// Counter-clockwise from the corner with the least x and y.
static Vec3 box_corner(const Surface *box, size_t index) {
    return (Vec3){box->points[(index + 1) / 2 % 2].x, box->points[index / 2 % 2].y, 0};
}

static bool is_straight(const Surface *surface) {
    return surface->kind == SURFACE_BAR || surface->kind == SURFACE_WALL || surface->kind == SURFACE_BOX;
}

static Side side_of(const Surface *surface, size_t part) {
    if (surface->kind == SURFACE_BOX)
        return side_between(box_corner(surface, part), box_corner(surface, part + 1));
    if (surface->kind == SURFACE_WALL)
        return side_between(surface->points[part], surface->points[(part + 1) % surface->point_count]);
    const Vec3 along = angle_direction(surface->numbers[BAR_ANGLE]);
    const real length = surface->numbers[BAR_LENGTH];
    return (Side){vec3_madd(surface->points[0], along, -length / 2), along, length};
}

static size_t part_count(const Surface *surface) {
    if (!surface->planar || surface->kind == SURFACE_PLANE)
        return 0;
    return is_straight(surface) ? surface_primitive_count(surface) : 1;
}

// A box numbers its faces -x, +x, -y, +y.
static size_t part_of_face(const Surface *surface, uint32_t face) {
    static const size_t of_box[] = {3, 1, 0, 2};
    return surface->kind == SURFACE_BOX ? of_box[face - 1] : surface->kind == SURFACE_WALL ? face - 1 : 0;
}

// Returns the part's length, and sets the box round it as it was given.
static real measure_part(const Surface *surface, size_t part, Aabb *box) {
    if (surface->curve) {
        *box = curve_box(surface->curve);
        return surface->curve->length;
    }
    if (is_straight(surface)) {
        const Side side = side_of(surface, part);
        *box = aabb_between(side.from, vec3_madd(side.from, side.tangent, side.length));
        return side.length;
    }
    const real radius = surface->numbers[ROUND_RADIUS];
    const Interval degrees = surface_degrees(surface);
    *box = aabb_grown(aabb_between(surface->points[0], surface->points[0]), radius);
    return radius * (degrees.end - degrees.begin) * RADIANS_PER_DEGREE;
}

void boundary_build(Boundary *boundary, const Geometry *geometry) {
    *boundary = (Boundary){geometry, .first_part = memory_new(geometry->surface_count, sizeof(size_t))};
    Sum length = {0, 0};
    for (size_t i = 0; i < geometry->surface_count; i++) {
        boundary->first_part[i] = boundary->arclengths.count;
        for (size_t k = 0; k < part_count(&geometry->surfaces[i]); k++) {
            ARRAY_PUSH(boundary->arclengths, length.value);
            sum_add(&length, measure_part(&geometry->surfaces[i], k, &(Aabb){0}));
        }
    }
}

void boundary_free(Boundary *boundary) {
    free(boundary->arclengths.items);
    free(boundary->first_part);
}

static Foot foot_on_side(Side side, Vec3 point) {
    const real along = smaller(larger(vec3_dot(side.tangent, vec3_sub(point, side.from)), 0), side.length);
    return (Foot){{along, side.tangent}, vec3_distance(point, vec3_madd(side.from, side.tangent, along))};
}

// A point that only rounding puts before the start is at the start, and not a whole turn on.
static Foot foot_on_round(const Surface *surface, Vec3 point) {
    const Interval degrees = surface_degrees(surface);
    const Vec3 offset = vec3_sub(point, surface->points[0]), first = angle_direction(degrees.begin);
    const real radius = surface->numbers[ROUND_RADIUS], extent = degrees.end - degrees.begin,
               slack = ROUNDING * (1 + vec3_largest(point) / radius) / RADIANS_PER_DEGREE;
    real angle = angle_of((Vec3){vec3_dot(first, offset), vec3_cross(first, offset).z, 0});
    angle += angle < smaller((extent - 360) / 2, -slack) ? 360 : 0;
    angle = smaller(larger(angle, 0), extent);
    const Vec3 out = angle_direction(degrees.begin + angle);
    return (Foot){{radius * angle * RADIANS_PER_DEGREE, {-out.y, out.x, 0}},
                  vec3_distance(offset, vec3_scale(out, radius))};
}

static Foot foot_on_curve(const Curve *curve, Vec3 point) {
    const CurvePlace place = curve_nearest(curve, point);
    const CurvePiece *piece = curve->pieces.items;
    while (piece + 1 < curve->pieces.items + curve->pieces.count && piece[1].arclength <= place.arclength)
        piece++;
    const Vec3 offset = vec3_sub(point, piece->anchor);
    return (Foot){place, larger(piece_least_distance(piece, offset), fabs(piece_foot(piece, offset).height))};
}

static Foot foot_on(const Surface *surface, size_t part, Vec3 point) {
    return surface->curve         ? foot_on_curve(surface->curve, point)
           : is_straight(surface) ? foot_on_side(side_of(surface, part), point)
                                  : foot_on_round(surface, point);
}

// The copies of the part that may hold the point. In a scene that does not repeat, that is the part itself.
static Tiling copies_near(const Geometry *geometry, const Surface *surface, size_t part, const Pose *pose,
                          Vec3 point) {
    Aabb given, placed = AABB_EMPTY;
    if (geometry_repeats(geometry)) {
        measure_part(surface, part, &given);
        for (int corner = 0; corner < 4; corner++)
            placed = aabb_including(placed, pose_point(pose, vec3_with(aabb_corner(given, corner), 2, 0)));
    }
    const real margin = START_TOUCH * (vec3_largest(point) + vec3_largest(geometry->period));
    return tiling_of(vec3_with(geometry->period, 2, 0), placed,
                     aabb_grown(aabb_between(point, point), margin));
}

static size_t pieces_before_face(const Curve *curve, uint32_t face) {
    size_t count = 0;
    for (size_t most = curve->pieces.count; count < most;) {
        const size_t middle = (count + most) / 2;
        if (curve->pieces.items[middle].place.face < face)
            count = middle + 1;
        else
            most = middle;
    }
    return count;
}

Birkhoff birkhoff_of(const Boundary *boundary, const Row *row) {
    const Geometry *geometry = boundary->geometry;
    const ContactPoint *contact = row->contact;
    if (!contact || contact->surface >= geometry->surface_count ||
        part_count(&geometry->surfaces[contact->surface]) == 0)
        return (Birkhoff){NAN, NAN};
    Surface searched = geometry->surfaces[contact->surface];
    const Surface *surface = &searched;
    Curve segment; // a path may be long, and may meet itself, so only the segment that was hit is searched
    if (searched.kind == SURFACE_PATH) {
        const size_t first = pieces_before_face(searched.curve, contact->face),
                     end = pieces_before_face(searched.curve, contact->face + 1);
        segment = (Curve){.pieces = {searched.curve->pieces.items + first, .count = end - first}};
        searched.curve = &segment;
    }
    const size_t part = part_of_face(surface, contact->face);
    const real start = boundary->arclengths.items[boundary->first_part[contact->surface] + part];
    const Pose pose = surface_pose(surface, row->time);
    const Tiling copies = copies_near(geometry, surface, part, &pose, contact->point);
    Foot nearest = {{NAN, {NAN, NAN, NAN}}, INFINITY};
    for (uint64_t copy = 0; (real)copy < tiling_count(&copies); copy++) {
        const Vec3 point =
            pose_point_back(&pose, vec3_sub(contact->point, tiling_shift(&copies, (real)copy)));
        const Foot foot = foot_on(surface, part, vec3_with(point, 2, 0));
        nearest = copy == 0 || foot.miss < nearest.miss ? foot : nearest;
    }
    const real sine = vec3_dot_or_zero(pose_direction(&pose, nearest.place.tangent), row->velocity) /
                      vec3_length(row->velocity);
    return (Birkhoff){start + nearest.place.arclength, fabs(sine) > 1 ? copysign(REAL(1.0), sine) : sine};
}

#include "collide/sphere_cast.h"

#include "base/cpu.h"

static void doubt(SphereCast *cast, real time) {
    cast->doubt = smaller(cast->doubt, time);
}

static void offer(SphereCast *cast, CastHit hit) {
    const bool first = hit.time < cast->hit.time;
    doubt(cast, first ? cast->hit.early : hit.early);
    if (first)
        cast->hit = hit;
}

// The cast as it passes a point, or a line along z.
typedef struct {
    Vec3 offset, velocity;
    real inverse_speed_squared; // 1 over the square of the speed
    real closest;               // the time
    real miss;                  // the square of the distance then
} ClosestApproach;

static inline ClosestApproach closest_approach(const SphereCast *cast, Vec3 centre, bool planar) {
    ClosestApproach pass = {vec3_sub(cast->origin, centre), .velocity = cast->velocity};
    if (planar)
        pass.offset.z = pass.velocity.z = 0;
    pass.inverse_speed_squared = cast->inverse_speed_squared[planar];
    pass.closest = -vec3_dot(pass.offset, pass.velocity) * pass.inverse_speed_squared;
    const Vec3 nearest = vec3_madd(pass.offset, pass.velocity, pass.closest);
    pass.miss = vec3_dot(nearest, nearest);
    return pass;
}

// The time from this distance to the closest.
static real half_chord(const ClosestApproach *pass, real distance) {
    return sqrt(larger(distance * distance - pass->miss, 0) * pass->inverse_speed_squared);
}

static bool comes_within(const ClosestApproach *pass, real distance) {
    return distance > 0 && pass->miss < distance * distance;
}

// How far the point is inside the wedge of an arc.
static real depth_in_wedge(const Primitive *arc, Vec3 offset) {
    return smaller(vec3_cross(arc->round.from, offset).z, vec3_cross(offset, arc->round.to).z);
}

// One side of a round face, or of an end, which is a whole one of radius 0.
IN_LINE static inline void meet_side(SphereCast *cast, const ClosestApproach *pass, CastHit hit) {
    const real touch_distance = hit.radius + hit.side * cast->radius;
    hit.early = pass->closest - hit.side * half_chord(pass, touch_distance + hit.side * cast->margin);
    hit.time = pass->closest - hit.side * half_chord(pass, touch_distance);
    if (hit.early <= 0)
        return;
    real depth = INFINITY, travel = 0;
    if (hit.primitive->kind == PRIMITIVE_ARC && hit.radius > 0) {
        depth = depth_in_wedge(hit.primitive, vec3_madd(pass->offset, pass->velocity, hit.time));
        travel = cast->margin + (hit.time - hit.early) * vec3_length(pass->velocity);
    }
    if (!comes_within(pass, touch_distance - cast->margin) || fabs(depth) <= travel)
        doubt(cast, hit.early);
    else if (depth > 0)
        offer(cast, hit);
}

static void meet_round(SphereCast *cast, const Primitive *primitive, Vec3 centre, real radius) {
    const ClosestApproach pass = closest_approach(cast, centre, primitive_is_planar(primitive));
    const real outer = radius + cast->radius + cast->margin, inner = radius - cast->radius - cast->margin;
    if (!comes_within(&pass, outer) || (primitive == cast->last_hit && pass.closest < 0))
        return;
    const bool whole = primitive->kind != PRIMITIVE_ARC || radius == 0;
    const real start = vec3_dot(pass.offset, pass.offset);
    const bool outside = start > outer * outer, inside = inner > 0 && start < inner * inner;
    // A ball that has left this primitive, yet heads closer to its centre, is on the hollow side. It is in
    // doubt unless it gets clear.
    const bool in_doubt = primitive == cast->last_hit
                              ? !comes_within(&pass, inner)
                              : whole || depth_in_wedge(primitive, pass.offset) > -cast->margin;
    if (!outside && !inside && in_doubt)
        doubt(cast, 0);
    if (outside)
        meet_side(cast, &pass, (CastHit){.primitive = primitive, centre, 1, radius});
    if (outside && whole)
        return;
    if (comes_within(&pass, inner))
        meet_side(cast, &pass, (CastHit){.primitive = primitive, centre, -1, radius});
}

static void doubt_near_point(SphereCast *cast, Vec3 point, real reach) {
    const ClosestApproach pass = closest_approach(cast, point, false);
    if (comes_within(&pass, reach) && pass.closest + half_chord(&pass, reach) >= 0)
        doubt(cast, pass.closest - half_chord(&pass, reach));
}

// The ball is not within reach before `soonest`.
static void doubt_near_edge(SphereCast *cast, Vec3 from, Vec3 to, real reach, real soonest) {
    const Vec3 edge = vec3_sub(to, from), offset = vec3_sub(cast->origin, from),
               across = vec3_cross(cast->velocity, edge);
    const real skew = vec3_dot(across, across), length = vec3_dot(edge, edge),
               miss = vec3_dot(offset, across);
    if (!(skew > GRAZING_ANGLE * GRAZING_ANGLE * length * vec3_dot(cast->velocity, cast->velocity))) {
        doubt(cast, soonest);
        return;
    }
    const real room = reach * reach - miss * (miss / skew);
    if (room < 0)
        return;
    const real closest = -vec3_dot(vec3_cross(offset, edge), across) / skew,
               half = sqrt(room * (length / skew));
    const real entry = larger(closest - half, 0),
               along = vec3_dot(vec3_madd(offset, cast->velocity, entry), edge);
    if (closest + half < 0)
        return;
    if (along >= 0 && along <= length)
        doubt(cast, entry);
    else
        doubt_near_point(cast, along < 0 ? from : to, reach);
}

// The cast's way through the slab in which the ball is within the margin of a flat primitive's plane.
typedef struct {
    CastHit face;
    real leaves;
} Slab;

// False if that is never, or too late.
static inline bool cross_slab(const SphereCast *cast, const Primitive *primitive, Slab *slab) {
    const real height = vec3_dot(primitive->flat.normal, vec3_sub(cast->origin, primitive->flat.corner[0]));
    const real side = copysign(1, height), closing = -side * vec3_dot(primitive->flat.normal, cast->velocity);
    const real gap = fabs(height) - cast->radius, horizon = sphere_cast_horizon(cast);
    if (primitive == cast->last_hit || gap - cast->margin > larger(closing, 0) * horizon)
        return false;
    const real far = closing > 0 ? gap + 2 * cast->radius + cast->margin : cast->margin - gap;
    slab->face = (CastHit){0, 0, primitive, primitive->flat.corner[0], side, -1};
    if (closing > 0) {
        slab->face.time = larger(gap / closing, 0);
        slab->face.early = larger((gap - cast->margin) / closing, 0);
    }
    slab->leaves = smaller(far / fabs(closing), horizon);
    return true;
}

// A side of a flat primitive, seen from the cast: how far inside it the ball is at a time, in some unit.
typedef struct {
    real start, rate;
    real unit; // an upper bound on how many of those units make a length of 1
} Border;

static Border border_of(const SphereCast *cast, Vec3 point, Vec3 inward) {
    return (Border){vec3_dot(inward, vec3_sub(cast->origin, point)), vec3_dot(inward, cast->velocity),
                    fabs(inward.x) + fabs(inward.y) + fabs(inward.z)};
}

// +1 or -1 if the ball is further than this inside or outside from one time to the other; else 0.
static int border_side(const Border *border, real from, real to, real distance) {
    const real first = border->start + border->rate * from, last = border->start + border->rate * to;
    return (smaller(first, last) > distance * border->unit) -
           (larger(first, last) < -distance * border->unit);
}

// False if the ball may yet meet the rim.
static inline bool meet_face(SphereCast *cast, const Slab *slab, const Border *borders, int count) {
    int on_face = 1, in_reach = 1;
    for (int i = 0; i < count; i++) {
        const int side = border_side(&borders[i], slab->face.early, slab->face.time, cast->margin);
        on_face = side < on_face ? side : on_face;
        in_reach &=
            border_side(&borders[i], slab->face.early, slab->leaves, cast->radius + cast->margin) >= 0;
    }
    if (on_face > 0 && slab->face.early > 0)
        offer(cast, slab->face);
    else if (on_face >= 0)
        doubt(cast, slab->face.early);
    return on_face >= 0 || !in_reach;
}

OUT_OF_LINE static void meet_line_segment(SphereCast *cast, const Primitive *primitive) {
    const Vec3 *end = primitive->flat.corner,
               along = {primitive->flat.normal.y, -primitive->flat.normal.x, 0};
    Slab slab;
    if (!cross_slab(cast, primitive, &slab))
        return;
    const Border borders[2] = {border_of(cast, end[0], along),
                               border_of(cast, end[1], vec3_scale(along, -1))};
    if (meet_face(cast, &slab, borders, 2))
        return;
    meet_round(cast, primitive, end[0], 0);
    meet_round(cast, primitive, end[1], 0);
}

OUT_OF_LINE static void meet_triangle(SphereCast *cast, const Primitive *primitive) {
    const Vec3 *corner = primitive->flat.corner;
    const real reach = cast->radius + cast->margin;
    Slab slab;
    if (!cross_slab(cast, primitive, &slab))
        return;
    Border borders[3];
    for (int i = 0; i < 3; i++)
        borders[i] =
            border_of(cast, corner[i],
                      vec3_cross(primitive->flat.normal, vec3_sub(corner[i < 2 ? i + 1 : 0], corner[i])));
    if (meet_face(cast, &slab, borders, 3))
        return;
    for (int i = 0; i < 3; i++)
        if (border_side(&borders[i], slab.face.early, slab.leaves, reach) == 0)
            doubt_near_edge(cast, corner[i], corner[(i + 1) % 3], reach, slab.face.early);
}

void sphere_cast_test(SphereCast *cast, const Primitive *primitive) {
    switch (primitive->kind) {
    case PRIMITIVE_TRIANGLE:
        meet_triangle(cast, primitive);
        break;
    case PRIMITIVE_LINE_SEGMENT:
        meet_line_segment(cast, primitive);
        break;
    case PRIMITIVE_CIRCLE:
    case PRIMITIVE_SPHERE:
        meet_round(cast, primitive, primitive->round.centre, primitive->round.radius);
        break;
    case PRIMITIVE_ARC:
        meet_round(cast, primitive, primitive->round.centre, primitive->round.radius);
        meet_round(cast, primitive, primitive_arc_end(primitive, primitive->round.from), 0);
        meet_round(cast, primitive, primitive_arc_end(primitive, primitive->round.to), 0);
        break;
    case PRIMITIVE_CAPSULE:
        if (primitive != cast->last_hit)
            doubt_near_edge(cast, primitive->capsule.end[0], primitive->capsule.end[1],
                            primitive->capsule.radius + cast->radius + cast->margin, 0);
        break;
    case PRIMITIVE_PLANE:
        break;
    }
}

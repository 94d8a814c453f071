// `curved` is the cast's own flag. As a constant argument it lets a straight cast leave out the acceleration.
#include "collide/cast/narrow_phase.h"

#include "base/cpu.h"
#include "collide/cast/curve.h"
#include "collide/cast/round.h"
#include "math/root.h"

// The cast's way through the slab in which the ball is within the margin of a flat primitive's plane.
typedef struct {
    CastHit face;
    real leaves;
} Slab;

// To go a distance, on a span of time in which the ball does not turn back. It is past the span's end if the
// ball does not get so far.
IN_LINE static inline real time_to_go(real distance, real speed, real acceleration, bool curved) {
    if (!(distance > 0))
        return 0;
    return curved ? 2 * distance / (speed + sqrt(larger(speed * speed + 2 * acceleration * distance, 0)))
                  : distance / speed;
}

// The height above the primitive's plane.
typedef struct {
    real start, rate, acceleration;
} Height;

// True if the ball is on its way off the face. It may also have bounced off the rim, and along the plane.
static bool is_rebounding(const SphereCast *cast, Height height) {
    return fabs(height.rate) > GRAZING_ANGLE * vec3_largest(cast->velocity) &&
           copysign(1, height.rate) * height.start > cast->radius - cast->margin;
}

// In a span on which the height is monotonic. False if the ball is not in the slab then.
IN_LINE static inline bool cross_slab(const SphereCast *cast, const Primitive *primitive, Height height,
                                      Interval span, Slab *slab, bool curved) {
    const real duration = span.end - span.begin;
    const real change = duration * (curved ? height.rate + height.acceleration * duration / 2 : height.rate);
    const real side = copysign(1, height.start), forward = copysign(1, change);
    const real gap = fabs(height.start) - cast->radius, speed = fabs(height.rate),
               pull = forward * height.acceleration;
    const bool closing = side != forward;
    if (gap - cast->margin > (closing ? fabs(change) : 0) ||
        (primitive == cast->last_hit && is_rebounding(cast, height)))
        return false;
    const real far = closing ? gap + 2 * cast->radius + cast->margin : cast->margin - gap;
    slab->face = (CastHit){span.begin, span.begin, primitive, primitive->flat.corner[0], side, -1};
    if (closing && gap > cast->margin) {
        slab->face.time += time_to_go(gap, speed, pull, curved);
        slab->face.early += time_to_go(gap - cast->margin, speed, pull, curved);
    }
    slab->leaves = smaller(span.begin + time_to_go(far, speed, pull, curved), span.end);
    return true;
}

// A side of a flat primitive, seen from the cast: how far inside it the ball is at a time, in some unit.
typedef struct {
    real start, rate, half_acceleration;
    real unit; // an upper bound on how many of those units make a length of 1
} Border;

// The ith side runs from the ith corner. Those of a line segment are its ends.
IN_LINE static inline Border border_of(const SphereCast *cast, const Primitive *primitive, int i, int sides,
                                       bool curved) {
    const Vec3 *corner = primitive->flat.corner, normal = primitive->flat.normal;
    const Vec3 inward = sides == 3 ? vec3_cross(normal, vec3_sub(corner[i < 2 ? i + 1 : 0], corner[i]))
                                   : vec3_scale((Vec3){normal.y, -normal.x, 0}, i == 0 ? 1 : -1);
    return (Border){vec3_dot(inward, vec3_sub(cast->origin, corner[i])), vec3_dot(inward, cast->velocity),
                    curved ? vec3_dot(inward, cast->acceleration) / 2 : 0,
                    fabs(inward.x) + fabs(inward.y) + fabs(inward.z)};
}

// +1 or -1 if the ball is further than this inside or outside from one time to the other; else 0.
IN_LINE static inline int border_side(const Border *border, real from, real to, real distance, bool curved) {
    const real bend = border->half_acceleration;
    const real first = border->start + (curved ? border->rate + bend * from : border->rate) * from,
               last = border->start + (curved ? border->rate + bend * to : border->rate) * to;
    const real least = curved ? distance * border->unit + fabs(bend) * (to - from) * (to - from) / 4
                              : distance * border->unit;
    return (smaller(first, last) > least) - (larger(first, last) < -least);
}

// Returns a bit for each side that the ball may meet instead of the face.
IN_LINE static inline unsigned meet_face(SphereCast *cast, const Slab *slab, int sides, bool curved) {
    int on_face = 1;
    bool in_reach = true;
    unsigned near = 0;
    UNROLLED
    for (int i = 0; i < sides; i++) {
        const Border border = border_of(cast, slab->face.primitive, i, sides, curved);
        const int at_hit = border_side(&border, slab->face.early, slab->face.time, cast->margin, curved),
                  in_slab = border_side(&border, slab->face.early, slab->leaves, cast->radius + cast->margin,
                                        curved);
        on_face = at_hit < on_face ? at_hit : on_face;
        in_reach &= in_slab >= 0;
        near |= (unsigned)(in_slab == 0) << i;
    }
    if (on_face > 0 && slab->face.early < slab->face.time)
        sphere_cast_offer(cast, slab->face);
    else if (on_face >= 0)
        sphere_cast_doubt(cast, slab->face.early);
    return on_face < 0 && in_reach ? near : 0;
}

// The same for the whole cast. A parabola may cross the slab on its way out, and again on its way back.
IN_LINE static inline unsigned meet_flat(SphereCast *cast, const Primitive *primitive, int sides,
                                         bool curved) {
    const Vec3 normal = primitive->flat.normal;
    const Height height = {vec3_dot(normal, vec3_sub(cast->origin, primitive->flat.corner[0])),
                           vec3_dot(normal, cast->velocity),
                           curved ? vec3_dot(normal, cast->acceleration) : 0};
    const real turn =
        curved && height.rate * height.acceleration < 0 ? -height.rate / height.acceleration : INFINITY;
    Slab slab;
    unsigned near = 0;
    if (cross_slab(cast, primitive, height, (Interval){0, smaller(turn, sphere_cast_horizon(cast))}, &slab,
                   curved))
        near = meet_face(cast, &slab, sides, curved);
    if (curved && turn < sphere_cast_horizon(cast) &&
        cross_slab(cast, primitive, (Height){height.start + height.rate * turn / 2, 0, height.acceleration},
                   (Interval){turn, sphere_cast_horizon(cast)}, &slab, curved))
        near |= meet_face(cast, &slab, sides, curved);
    return near;
}

OUT_OF_LINE static void meet_line_segment(SphereCast *cast, const Primitive *primitive) {
    const unsigned near =
        cast->curved ? meet_flat(cast, primitive, 2, true) : meet_flat(cast, primitive, 2, false);
    for (int i = 0; i < 2; i++)
        if (near >> i & 1)
            cast_round(cast, primitive, primitive->flat.corner[i], 0);
}

OUT_OF_LINE static void meet_triangle(SphereCast *cast, const Primitive *primitive) {
    const Vec3 *corner = primitive->flat.corner;
    const unsigned near =
        cast->curved ? meet_flat(cast, primitive, 3, true) : meet_flat(cast, primitive, 3, false);
    for (int i = 0; near >> i; i++)
        if (near >> i & 1)
            cast_near_edge(cast, corner[i], corner[(i + 1) % 3], cast->radius + cast->margin);
}

void sphere_cast_test(SphereCast *cast, const Primitive *primitive) {
    if (primitive->surface == cast->passed_over || primitive == cast->hit.primitive ||
        (primitive == cast->last_hit && cast->last_hit_is_done))
        return;
    switch (primitive->kind) {
    case PRIMITIVE_TRIANGLE:
        meet_triangle(cast, primitive);
        break;
    case PRIMITIVE_LINE_SEGMENT:
        meet_line_segment(cast, primitive);
        break;
    case PRIMITIVE_CIRCLE:
    case PRIMITIVE_SPHERE:
        cast_round(cast, primitive, primitive->round.centre, primitive->round.radius);
        break;
    case PRIMITIVE_ARC:
        cast_round(cast, primitive, primitive->round.centre, primitive->round.radius);
        cast_round(cast, primitive, primitive_arc_end(primitive, primitive->round.from), 0);
        cast_round(cast, primitive, primitive_arc_end(primitive, primitive->round.to), 0);
        break;
    case PRIMITIVE_CAPSULE:
        cast_near_edge(cast, primitive->capsule.end[0], primitive->capsule.end[1],
                       primitive->capsule.radius + cast->radius + cast->margin);
        break;
    case PRIMITIVE_CURVE:
        cast_curve(cast, primitive);
        break;
    case PRIMITIVE_PLANE:
        break;
    }
}

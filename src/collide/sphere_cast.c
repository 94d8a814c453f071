// `curved` is the cast's own flag. As a constant argument it lets a straight cast leave out the acceleration.
#include "collide/sphere_cast.h"

// The most steps of passage_advance. Three are usual. Only a path that skims the distance takes many.
enum { ADVANCES_MAX = 24 };

// Halley's method triples the digits. After a step this small, the next would be rounding, and so would the
// change of the second derivative.
#define LAST_STEP REAL_SQRT_EPSILON
enum { STEPS_MAX = 8 };

// A time within the margin is found to this share of it.
#define MARGIN_ACCURACY 0.25

// When a ball comes to a distance from a point. On a line, that is half a chord before or after the closest
// approach. A ball with no speed gives NAN there, and so comes within no distance.
typedef struct {
    real inverse_speed_squared;
    real time;
    real miss; // the square of the distance then
} ClosestApproach;

static inline ClosestApproach closest_approach(const Passage *passage) {
    const real inverse = 1 / vec3_dot(passage->velocity, passage->velocity),
               time = -vec3_dot(passage->offset, passage->velocity) * inverse;
    const Vec3 nearest = vec3_madd(passage->offset, passage->velocity, time);
    return (ClosestApproach){inverse, time, vec3_dot(nearest, nearest)};
}

static inline bool comes_within(const ClosestApproach *closest, real distance) {
    return distance > 0 && closest->miss < distance * distance;
}

// The time from this distance to the closest approach: sqrt(distance^2 - miss) / speed.
static inline real half_chord(const ClosestApproach *closest, real distance) {
    return sqrt(larger(distance * distance - closest->miss, 0) * closest->inverse_speed_squared);
}

// On a parabola the square of the distance is a quartic in time. This is side x (offset^2 - distance^2) / 2,
// which is positive until the ball gets there, and its first two derivatives.
typedef struct {
    real gap, speed, acceleration;
} Clearance;

// `side` is +1 for a ball that comes from outside, and -1 from inside.
static inline Clearance passage_clearance(const Passage *passage, real side, real distance) {
    const Vec3 offset = passage->offset, velocity = passage->velocity;
    return (Clearance){side * (vec3_dot(offset, offset) - distance * distance) / 2,
                       side * vec3_dot(offset, velocity),
                       side * (vec3_dot(velocity, velocity) + vec3_dot(offset, passage->acceleration))};
}

// When gap + speed t + acceleration t^2 / 2 falls to zero: infinite if it stays above, NAN if it stays below.
static inline real clearance_fall_time(Clearance at) {
    const real square = parabola_impact_squared(at.gap, at.speed, at.acceleration);
    if (square < 0)
        return at.acceleration > 0 ? INFINITY : NAN;
    return parabola_fall_time(at.gap, at.speed, at.acceleration, sqrt(square));
}

// The terms of degree 3 and 4 add t^2 / 2 x side x (cubic t + quartic t^2). This is the least of that factor
// within the step.
static inline real least_higher_terms(const Passage *passage, real side, real step) {
    const real cubic = vec3_dot(passage->velocity, passage->acceleration),
               quartic = vec3_dot(passage->acceleration, passage->acceleration) / 4;
    if (side > 0 && cubic >= 0)
        return 0;
    const real worst = side > 0 && -cubic < 2 * quartic * step ? -cubic / (2 * quartic) : step;
    return side * worst * (cubic + quartic * worst);
}

// Conservative advancement: a step goes to the root of a quadratic that bounds the clearance from below, so
// none oversteps, and near a root each triples the digits. It is no more than `longest`. It is NAN, which
// `smaller` passes on from its second argument, if the ball may not get clear of its first distance.
static inline real safe_step(const Passage *passage, Clearance at, real side, real longest) {
    at.gap -= ROUNDING * fabs(at.gap); // from far away, rounding could hide a small target
    const real step = smaller(longest, clearance_fall_time(at)),
               least = least_higher_terms(passage, side, step);
    if (!(least < 0))
        return step;
    at.acceleration += least;
    return smaller(step, clearance_fall_time(at));
}

PassageResult passage_advance(Passage *passage, real side, real distance, real accuracy, real horizon) {
    // No flight inside a sphere is longer than a throw to its top and back.
    const real longest = side < 0 ? 4 * sqrt(distance / vec3_largest(passage->acceleration)) : INFINITY;
    for (; passage->steps < ADVANCES_MAX; passage->steps++) {
        const Clearance at = passage_clearance(passage, side, distance);
        if (at.gap <= accuracy * distance && at.speed < 0)
            return PASSAGE_REACHES;
        const real left = horizon - passage->time,
                   step = safe_step(passage, at, side, smaller(longest, left));
        if (isnan(step))
            break;
        if (step >= left)
            return PASSAGE_MISSES;
        passage->time += step;
        passage->offset = parabola_position(passage->offset, passage->velocity, passage->acceleration, step);
        passage->velocity = vec3_madd(passage->velocity, passage->acceleration, step);
    }
    return PASSAGE_UNSURE;
}

// A sphere cast against a piece of a curve. Only a ray can hit a 2D one clearly; all else that comes near is
// a doubt.

// The cast in the plane of the piece, from its anchor.
typedef struct {
    Vec3 origin, velocity;
    Vec3 left; // of the velocity, and as long
} Ray;

static inline Vec3 in_plane(const Primitive *primitive, Vec3 v) {
    return (Vec3){vec3_dot(v, primitive->curve.across), vec3_dot(v, primitive->curve.up), 0};
}

// Where a piece that passes from one side of the ray to the other crosses it, given how far to the left of
// the ray its ends are.
static CurvePoint find_crossing(const CurvePiece *piece, const Ray *ray, real first, real last) {
    const real level = vec3_dot(ray->left, ray->origin), width = piece->span.end - piece->span.begin;
    const real bulge =
                   -4 * (piece->sag.begin + piece->sag.end) * vec3_dot(ray->left, turn_left(piece->along)),
               share = first / (first - last);
    real u = piece->span.begin + width * (share + bulge * share * (1 - share) / (last - first));
    for (int i = 0; i < STEPS_MAX; i++) {
        const Jet at = shape_jet(&piece->shape, u);
        const real miss = ray->left.x * at.x + ray->left.y * at.y - level,
                   slope = ray->left.x * at.dx + ray->left.y * at.dy,
                   bend = ray->left.x * at.ddx + ray->left.y * at.ddy;
        const real step = -miss * slope / (slope * slope - miss * bend);
        if (fabs(step) < LAST_STEP)
            return jet_point((Jet){at.x + step * at.dx, at.y + step * at.dy, at.dx + 2 * step * at.ddx,
                                   at.dy + 2 * step * at.ddy, at.ddx, at.ddy},
                             u + step);
        u += step;
    }
    return (CurvePoint){.position = {NAN, NAN, 0}};
}

static void hit_at(SphereCast *cast, const Primitive *primitive, const Ray *ray, CurvePoint at) {
    const Vec3 normal = turn_left(at.tangent);
    const real closing = vec3_dot(normal, ray->velocity),
               time = vec3_dot(normal, vec3_sub(at.position, ray->origin)) / closing,
               slack = cast->margin / fabs(closing);
    if (time < -slack)
        return;
    if (!(time > slack)) {
        sphere_cast_doubt(cast, 0);
        return;
    }
    const Vec3 point =
        primitive_curve_point(primitive, vec3_add(primitive->curve.piece->anchor, at.position));
    sphere_cast_offer(cast, (CastHit){time, time - slack, primitive, point, closing < 0 ? 1 : -1, -1});
    if (cast->hit.primitive == primitive)
        cast->curve_normal =
            vec3_madd(vec3_scale(primitive->curve.across, normal.x), primitive->curve.up, normal.y);
}

// The soonest that the ray can be within the margin of the piece.
static void doubt_near(SphereCast *cast, const CurvePiece *piece, const Ray *ray) {
    const real speed = vec3_length(ray->velocity), reach = piece->chord + cast->margin;
    const real ahead =
        vec3_dot(vec3_madd(vec3_sub(piece->first, ray->origin), piece->along, piece->chord / 2),
                 ray->velocity) /
        speed;
    if (!(ahead < -reach))
        sphere_cast_doubt(cast, ahead > reach ? (ahead - reach) / speed : 0);
}

static void cast_curve(SphereCast *cast, const Primitive *primitive) {
    const CurvePiece *piece = primitive->curve.piece;
    if (cast->curved || cast->radius > 0 || primitive->curve.revolved) {
        sphere_cast_doubt(cast, 0);
        return;
    }
    const Vec3 velocity = in_plane(primitive, cast->velocity);
    const Ray ray = {
        vec3_sub(in_plane(primitive, vec3_sub(cast->origin, primitive->curve.origin)), piece->anchor),
        velocity, turn_left(velocity)};
    const real speed = fabs(velocity.x) + fabs(velocity.y), // or up to sqrt(2) times that
        margin = cast->margin * speed, crossing = vec3_dot(ray.left, piece->along);
    const real first = vec3_dot(ray.left, vec3_sub(piece->first, ray.origin)),
               last = first + crossing * piece->chord;
    const bool crosses_once = fabs(crossing) > speed * (piece->spread + GRAZING_ANGLE);
    const real clear = crosses_once ? margin : margin + speed * (piece->sag.end - piece->sag.begin);
    if (smaller(first, last) > clear || larger(first, last) < -clear ||
        (crosses_once && primitive == cast->last_hit))
        return;
    if (crosses_once && smaller(first, last) < -margin && larger(first, last) > margin)
        hit_at(cast, primitive, &ray, find_crossing(piece, &ray, first, last));
    else
        doubt_near(cast, piece, &ray);
}

// A sphere cast against the round parts of a primitive.

// The cast as it passes a point, or a line along z.
static inline Passage passage_of(const SphereCast *cast, Vec3 centre, bool planar) {
    Passage passage = {vec3_sub(cast->origin, centre), cast->velocity, cast->acceleration, 0, 0};
    if (planar)
        passage.offset.z = passage.velocity.z = passage.acceleration.z = 0;
    return passage;
}

// How far the point is inside the wedge of an arc.
static real depth_in_wedge(const Primitive *arc, Vec3 offset) {
    return smaller(vec3_cross(arc->round.from, offset).z, vec3_cross(offset, arc->round.to).z);
}

static bool is_arc_face(const CastHit *hit) {
    return hit->primitive->kind == PRIMITIVE_ARC && hit->radius > 0;
}

// For a ball that comes within the margin of a round face, at this offset and velocity. `sinks_in` is false
// if it would only graze it. Returns false if it goes by, outside an arc's wedge.
IN_LINE static inline bool touch_round(SphereCast *cast, CastHit hit, bool sinks_in, Vec3 offset,
                                       Vec3 velocity) {
    real in_wedge = INFINITY, travel = 0;
    if (is_arc_face(&hit)) {
        in_wedge = depth_in_wedge(hit.primitive, offset);
        travel = cast->margin + 2 * (hit.time - hit.early) * (fabs(velocity.x) + fabs(velocity.y));
    }
    if (sinks_in && in_wedge < -travel)
        return false;
    if (sinks_in && in_wedge > travel)
        sphere_cast_offer(cast, hit);
    else
        sphere_cast_doubt(cast, hit.early);
    return true;
}

// One side of a round face, or of an end, which is a whole one of radius 0. `from` is the side of it that the
// ball begins on, and a parabola may cross it twice each way.
static void meet_side_curved(SphereCast *cast, Passage passage, CastHit hit, real from) {
    const real touch = hit.radius + hit.side * cast->radius, margin = cast->margin;
    for (;; from = -from, passage.steps++) {
        const PassageResult result = passage_advance(&passage, from, touch + hit.side * margin,
                                                     MARGIN_ACCURACY * margin, sphere_cast_horizon(cast));
        if (result == PASSAGE_UNSURE)
            sphere_cast_doubt(cast, passage.time);
        if (result != PASSAGE_REACHES)
            return;
        if (from != hit.side)
            continue;
        const Clearance at = passage_clearance(&passage, hit.side, touch);
        const bool sinks_in =
            touch > margin && parabola_impact_squared(at.gap + margin * touch, at.speed, at.acceleration) > 0;
        hit.early = passage.time;
        hit.time = passage.time + (sinks_in ? clearance_fall_time(at) : 0);
        if (touch_round(cast, hit, sinks_in, passage.offset, passage.velocity))
            return;
    }
}

// One side of a round face, for a straight cast.
IN_LINE static inline void meet_side_straight(SphereCast *cast, const Passage *passage,
                                              const ClosestApproach *closest, CastHit hit, real from) {
    const real touch = hit.radius + hit.side * cast->radius, near = touch + hit.side * cast->margin;
    if (!comes_within(closest, near)) {
        if (from < 0)
            sphere_cast_doubt(cast, 0); // it has left the hollow side, and does not get clear
        return;
    }
    hit.early = closest->time - hit.side * half_chord(closest, near);
    hit.time = closest->time - hit.side * half_chord(closest, touch);
    if (hit.early > 0)
        touch_round(cast, hit, comes_within(closest, touch - cast->margin),
                    vec3_madd(passage->offset, passage->velocity, hit.early), passage->velocity);
}

// For a ball that begins within the margin of a round face: the side that it has just left, or else 0.
static real side_just_left(const SphereCast *cast, const Passage *passage, const CastHit *face) {
    const real side = vec3_dot(passage->offset, passage->velocity) > 0 ? 1 : -1;
    const real touch_distance = face->radius + side * cast->radius,
               inside = touch_distance - side * cast->margin;
    return face->primitive == cast->last_hit && touch_distance > cast->margin &&
                   side * (vec3_dot(passage->offset, passage->offset) - inside * inside) > 0
               ? side
               : 0;
}

// The side of a round face that the ball begins on: +1, -1, or 0 if it is level with an arc but outside its
// wedge. False if that is in doubt.
IN_LINE static inline bool side_at_first(const SphereCast *cast, const Passage *passage, const CastHit *face,
                                         real *side) {
    const real outer = face->radius + cast->radius + cast->margin,
               inner = face->radius - cast->radius - cast->margin;
    const real start = vec3_dot(passage->offset, passage->offset);
    *side = start > outer * outer ? 1 : inner > 0 && start < inner * inner ? -1 : 0;
    if (*side != 0 ||
        (is_arc_face(face) && depth_in_wedge(face->primitive, passage->offset) <= -cast->margin))
        return true;
    *side = side_just_left(cast, passage, face);
    return *side != 0;
}

// A circle, an arc or a sphere; or with a radius of 0, the end of a 2D primitive. The ball can meet the side
// that it begins on. Through an arc's opening it can also reach the hollow side, and on a parabola the outer.
static void cast_round(SphereCast *cast, const Primitive *primitive, Vec3 centre, real radius) {
    const bool curved = cast->curved;
    const Passage passage = passage_of(cast, centre, primitive_is_planar(primitive));
    const ClosestApproach closest = curved ? (ClosestApproach){0} : closest_approach(&passage);
    if (!curved && !comes_within(&closest, radius + cast->radius + cast->margin))
        return;
    CastHit face = {.primitive = primitive, centre, 0, radius};
    real first;
    if (!side_at_first(cast, &passage, &face, &first)) {
        sphere_cast_doubt(cast, 0);
        return;
    }
    UNROLLED
    for (int side = -1; side <= 1; side += 2) {
        const bool gets_round =
            is_arc_face(&face) && (side < 0 ? radius > cast->radius + cast->margin : curved);
        const real from = first == side ? side : -side;
        face.side = side;
        if (first != side && !gets_round)
            continue;
        if (curved)
            meet_side_curved(cast, passage, face, from);
        else
            meet_side_straight(cast, &passage, &closest, face, from);
    }
}

// When the ball may first be within reach of what it passes, or infinity. The lengths have one unit.
static real time_within(const SphereCast *cast, Passage passage, real reach, real accuracy) {
    if (vec3_dot(passage.offset, passage.offset) <= reach * reach)
        return 0;
    if (cast->curved)
        return passage_advance(&passage, 1, reach, accuracy, sphere_cast_horizon(cast)) == PASSAGE_MISSES
                   ? INFINITY
                   : passage.time;
    const ClosestApproach closest = closest_approach(&passage);
    return closest.time > 0 && comes_within(&closest, reach) ? closest.time - half_chord(&closest, reach)
                                                             : INFINITY;
}

// An edge or a rod in 3D, which is never more than a doubt.
// A straight cast that comes within reach of the edge's line beyond an end can only meet that end first.
static void cast_near_edge(SphereCast *cast, Vec3 from, Vec3 to, real reach) {
    const Vec3 edge = vec3_sub(to, from), offset = vec3_sub(cast->origin, from);
    const real length = vec3_length(edge), accuracy = MARGIN_ACCURACY * cast->margin;
    const Passage across = {vec3_cross(offset, edge), vec3_cross(cast->velocity, edge),
                            vec3_cross(cast->acceleration, edge), 0, 0};
    const real entry = time_within(cast, across, reach * length, accuracy * length);
    if (isinf(entry))
        return;
    const real along = vec3_dot(vec3_madd(offset, cast->velocity, entry), edge);
    sphere_cast_doubt(
        cast, cast->curved || (along >= 0 && along <= length * length)
                  ? entry
                  : time_within(cast, passage_of(cast, along < 0 ? from : to, false), reach, accuracy));
}

// A sphere cast against a flat primitive.

// The time to go a distance d, 2 d / (v + sqrt(v^2 + 2 a d)), on a span in which the ball does not turn back.
// It is past the span's end if the ball does not get so far.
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

// Notes a hit or a doubt on the face, for a ball that is within the margin of its plane from `face.early`
// until it `leaves`. Returns a bit for each side that the ball may meet instead.
IN_LINE static inline unsigned meet_face(SphereCast *cast, CastHit face, real leaves, int sides,
                                         bool curved) {
    int on_face = 1;
    bool in_reach = true;
    unsigned near = 0;
    UNROLLED
    for (int i = 0; i < sides; i++) {
        const Border border = border_of(cast, face.primitive, i, sides, curved);
        const int at_hit = border_side(&border, face.early, face.time, cast->margin, curved),
                  in_slab = border_side(&border, face.early, leaves, cast->radius + cast->margin, curved);
        on_face = at_hit < on_face ? at_hit : on_face;
        in_reach &= in_slab >= 0;
        near |= (unsigned)(in_slab == 0) << i;
    }
    if (on_face > 0 && face.early < face.time)
        sphere_cast_offer(cast, face);
    else if (on_face >= 0)
        sphere_cast_doubt(cast, face.early);
    return on_face < 0 && in_reach ? near : 0;
}

// The same for a span in which the height is monotonic. The slab is where the ball is within that margin.
IN_LINE static inline unsigned cross_slab(SphereCast *cast, const Primitive *primitive, Height height,
                                          Interval span, int sides, bool curved) {
    const real duration = span.end - span.begin;
    const real change = duration * (curved ? height.rate + height.acceleration * duration / 2 : height.rate);
    const real side = copysign(1, height.start), forward = copysign(1, change);
    const real gap = fabs(height.start) - cast->radius, speed = fabs(height.rate),
               pull = forward * height.acceleration;
    const bool closing = side != forward;
    if (gap - cast->margin > (closing ? fabs(change) : 0) ||
        (primitive == cast->last_hit && is_rebounding(cast, height)))
        return 0;
    const real far = closing ? gap + 2 * cast->radius + cast->margin : cast->margin - gap;
    CastHit face = {span.begin, span.begin, primitive, primitive->flat.corner[0], side, -1};
    if (closing && gap > cast->margin) {
        face.time += time_to_go(gap, speed, pull, curved);
        face.early += time_to_go(gap - cast->margin, speed, pull, curved);
    }
    return meet_face(cast, face, smaller(span.begin + time_to_go(far, speed, pull, curved), span.end), sides,
                     curved);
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
    unsigned near = cross_slab(cast, primitive, height,
                               (Interval){0, smaller(turn, sphere_cast_horizon(cast))}, sides, curved);
    if (curved && turn < sphere_cast_horizon(cast))
        near |= cross_slab(cast, primitive,
                           (Height){height.start + height.rate * turn / 2, 0, height.acceleration},
                           (Interval){turn, sphere_cast_horizon(cast)}, sides, curved);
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

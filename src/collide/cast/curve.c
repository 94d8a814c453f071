#include "collide/cast/curve.h"

// Halley's method triples the digits. After a step this small, the next would be rounding, and so would the
// change of the second derivative.
#define LAST_STEP REAL_SQRT_EPSILON
enum { STEPS_MAX = 8 };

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

void cast_curve(SphereCast *cast, const Primitive *primitive) {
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

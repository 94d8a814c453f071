// `curved` is the cast's own flag. As a constant argument it lets a straight cast leave out the acceleration.
#include "collide/cast/round.h"

#include "base/cpu.h"
#include "collide/cast/passage.h"

// A time within the margin is found to this share of it.
#define MARGIN_ACCURACY 0.25

// Of a point, or of a line along z.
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

// The same for a line.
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

IN_LINE static inline void meet_round_as(SphereCast *cast, CastHit face, bool curved) {
    const Passage passage = passage_of(cast, face.anchor, primitive_is_planar(face.primitive));
    const ClosestApproach closest = curved ? (ClosestApproach){0} : closest_approach(&passage);
    if (!curved && !comes_within(&closest, face.radius + cast->radius + cast->margin))
        return;
    real side;
    if (!side_at_first(cast, &passage, &face, &side)) {
        sphere_cast_doubt(cast, 0);
        return;
    }
    const bool open = is_arc_face(&face), hollow = face.radius > cast->radius + cast->margin;
    UNROLLED
    for (int i = 0; i < 2; i++) {
        face.side = i == 0 ? -1 : 1;
        const real from = side == face.side ? side : -face.side;
        if (!(side == face.side || (open && (i == 0 ? hollow : curved))))
            continue;
        if (curved)
            meet_side_curved(cast, passage, face, from);
        else
            meet_side_straight(cast, &passage, &closest, face, from);
    }
}

OUT_OF_LINE static void meet_round_curved(SphereCast *cast, const Primitive *primitive, Vec3 centre,
                                          real radius) {
    meet_round_as(cast, (CastHit){.primitive = primitive, centre, 0, radius}, true);
}

void cast_round(SphereCast *cast, const Primitive *primitive, Vec3 centre, real radius) {
    if (cast->curved)
        meet_round_curved(cast, primitive, centre, radius);
    else
        meet_round_as(cast, (CastHit){.primitive = primitive, centre, 0, radius}, false);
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

// A straight cast that comes within reach of the edge's line beyond an end can only meet that end first.
void cast_near_edge(SphereCast *cast, Vec3 from, Vec3 to, real reach) {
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

#include "collide/cull.h"

// The straight line between the ends of a span, and how far the arc can be from it along each axis.
typedef struct {
    Interval interval;
    Vec3 first, last, bulge;
} Chord;

static Chord chord_of(const Trajectory *trajectory, Interval interval) {
    const real half = (interval.end - interval.begin) / 2;
    const Vec3 bulge = vec3_step(vec3_scale(trajectory_terms(trajectory, interval.end), RESIDUE),
                                 vec3_scale(trajectory_quadratic_bound(trajectory), half), half);
    return (Chord){interval, trajectory_position(trajectory, interval.begin),
                   trajectory_position(trajectory, interval.end), bulge};
}

// Cuts from the span the part on which the chord is surely more than the reach behind the plane.
static void keep_before(const Chord *chord, Vec3 origin, Vec3 normal, real reach, Interval *interval) {
    const real pad = reach + vec3_dot_terms(normal, chord->bulge);
    const real first = vec3_dot(normal, vec3_sub(chord->first, origin)) + pad;
    const real last = vec3_dot(normal, vec3_sub(chord->last, origin)) + pad;
    if (first >= 0 && last >= 0)
        return;
    const real crossing =
        chord->interval.begin + (chord->interval.end - chord->interval.begin) * (first / (first - last));
    if (first >= 0)
        interval->end = smaller(interval->end, crossing);
    else
        interval->begin = last >= 0 ? larger(interval->begin, crossing) : INFINITY;
}

bool cull_to_face(const Trajectory *trajectory, const Feature *face, real reach, Interval *interval) {
    // A second, shorter chord follows a curved arc far better.
    for (int pass = trajectory->degree > 1 ? 2 : 1; pass > 0 && interval->begin <= interval->end; pass--) {
        const Chord chord = chord_of(trajectory, *interval);
        if (face->shape == FEATURE_PLANE) {
            keep_before(&chord, face->origin, face->axis, reach, interval);
            keep_before(&chord, face->origin, vec3_scale(face->axis, -1), reach, interval);
        }
        for (int i = 0; i < face->voronoi_count; i++)
            keep_before(&chord, face->voronoi[i].origin, face->voronoi[i].normal, reach, interval);
    }
    return interval->begin <= interval->end;
}

bool cull_nears_border(const Trajectory *trajectory, const Feature *face, real reach, Interval interval) {
    if (face->voronoi_count == 0 || interval.begin > interval.end)
        return false;
    const Chord chord = chord_of(trajectory, interval);
    const real inside = reach + vec3_length(chord.bulge);
    return !feature_region_contains(face, chord.first, -inside) ||
           !feature_region_contains(face, chord.last, -inside);
}

#include "geom/cull.h"

// The straight line between the ends of a span, and how far the arc can be from it along each axis.
typedef struct {
    Span span;
    Vec3 first, last, bulge;
} Chord;

static Chord chord_of(const Arc *arc, Span span) {
    const double half = (span.end - span.begin) / 2;
    const Vec3 bulge =
        vec3_step(vec3_scale(arc_terms(arc, span.end), RESIDUE), vec3_scale(arc_bend(arc), half), half);
    return (Chord){span, arc_position(arc, span.begin), arc_position(arc, span.end), bulge};
}

// Cuts from the span the part on which the chord is surely more than the reach behind the plane.
static void keep_before(const Chord *chord, Vec3 origin, Vec3 normal, double reach, Span *span) {
    const double pad = reach + vec3_dot_terms(normal, chord->bulge);
    const double first = vec3_dot(normal, vec3_sub(chord->first, origin)) + pad;
    const double last = vec3_dot(normal, vec3_sub(chord->last, origin)) + pad;
    if (first >= 0 && last >= 0)
        return;
    const double crossing =
        chord->span.begin + (chord->span.end - chord->span.begin) * (first / (first - last));
    if (first >= 0)
        span->end = smaller(span->end, crossing);
    else
        span->begin = last >= 0 ? larger(span->begin, crossing) : INFINITY;
}

bool cull_to_face(const Arc *arc, const Feature *face, double reach, Span *span) {
    // A second, shorter chord follows a curved arc far better.
    for (int pass = arc->degree > 1 ? 2 : 1; pass > 0 && span->begin <= span->end; pass--) {
        const Chord chord = chord_of(arc, *span);
        if (face->shape == FEATURE_FLAT) {
            keep_before(&chord, face->origin, face->axis, reach, span);
            keep_before(&chord, face->origin, vec3_scale(face->axis, -1), reach, span);
        }
        for (int i = 0; i < face->fence_count; i++)
            keep_before(&chord, face->fences[i].origin, face->fences[i].normal, reach, span);
    }
    return span->begin <= span->end;
}

bool cull_nears_border(const Arc *arc, const Feature *face, double reach, Span span) {
    if (face->fence_count == 0 || span.begin > span.end)
        return false;
    const Chord chord = chord_of(arc, span);
    const double inside = reach + vec3_length(chord.bulge);
    return !feature_covers(face, chord.first, -inside) || !feature_covers(face, chord.last, -inside);
}

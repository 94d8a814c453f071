// Each piece is cut into chords with half the error, and the other half goes to thinning them out.
#include "picture/surfaces/polyline.h"

#include "picture/simplify.h"
#include "picture/tolerance.h"

enum {
    POINTS_MIN = 8,                   // thinning keeps the ends and the extremes
    DRAFT_MAX = 2 * CURVE_PIECES_MAX, // points, before they are thinned
    HALVINGS_MAX = 40,                // of a piece: then a chord is below the least size of a view
};

// The cosine of the least bend that is a crease: 10 degrees.
#define CREASE 0.985

// In errors: the strips within which the edges of facets keep. They stray by about a quarter of that.
#define FACET_ERRORS 12

#define COARSENING 1.5

typedef struct {
    Polyline *line;
    real error; // grows if there are too many points
} Draft;

// Returns the error that this took.
static real thin(Track *track, real error, size_t most) {
    simplify(track, (Vec3){error, error, error}, true);
    while (track->line.count > most + POINTS_MIN) {
        error *= COARSENING;
        simplify(track, (Vec3){error, error, error}, false);
    }
    return error;
}

static bool is_in_range(const Draft *draft, Aabb box) {
    return aabb_overlaps(aabb_along_z(box), draft->line->request.range);
}

// A run of points that is all beyond one side of the range needs only its ends.
static void add(Draft *draft, Vec3 point, bool corner) {
    Track *track = &draft->line->fine;
    const Waypoint *points = track->line.items;
    const size_t count = track->line.count;
    if (count >= 2 &&
        !is_in_range(draft, aabb_including(aabb_between(points[count - 2].at, points[count - 1].at), point)))
        track->line.count--;
    ARRAY_PUSH(track->line, ((Waypoint){.at = point, .corner = corner}));
    if (track->line.count > DRAFT_MAX)
        draft->error = thin(track, draft->error, draft->line->request.most);
}

// The points between the two. A piece has no inflection of any size, so the triangle of a chord and its two
// tangents holds the curve, which keeps to the lower half of it.
static void add_between(Draft *draft, const CurvePiece *piece, CurvePoint from, CurvePoint to, int halvings) {
    const Vec3 chord = vec3_sub(to.position, from.position);
    const real stray =
        larger(fabs(vec3_cross(chord, from.tangent).z), fabs(vec3_cross(chord, to.tangent).z)) / 4;
    const Aabb box =
        aabb_between(vec3_add(piece->anchor, from.position), vec3_add(piece->anchor, to.position));
    if (!(stray > draft->error) || halvings == HALVINGS_MAX ||
        !is_in_range(draft, aabb_grown(box, 2 * stray)))
        return;
    const CurvePoint middle = shape_point(&piece->shape, (from.u + to.u) / 2);
    add_between(draft, piece, from, middle, halvings + 1);
    add(draft, vec3_add(piece->anchor, middle.position), false);
    add_between(draft, piece, middle, to, halvings + 1);
}

static CurvePoint end_of(const CurvePiece *piece, int end) {
    return shape_point(&piece->shape, end ? piece->span.end : piece->span.begin);
}

// The sides of a box are kept in the order of their numbers, and not in that in which they join.
static const CurvePiece *piece_in_chain(const Surface *surface, size_t place) {
    static const size_t sides[] = {0, 2, 1, 3};
    return &surface->curve->pieces.items[surface->kind == SURFACE_BOX ? sides[place] : place];
}

// A piece with no chord lies along the axis of revolution, or has no length. The next one takes up from it.
static void add_pieces(Draft *draft, const Surface *surface) {
    const CurvePiece *first = NULL, *last = NULL;
    for (size_t i = 0; i < surface->curve->pieces.count; i++) {
        const CurvePiece *piece = piece_in_chain(surface, i);
        if (piece->chord == 0)
            continue;
        const CurvePoint from = end_of(piece, 0);
        const bool apart = last && vec3_distance(piece_end(last, 1), piece_end(piece, 0)) > draft->error;
        if (apart)
            add(draft, piece_end(last, 1), true);
        add(draft, piece_end(piece, 0),
            !last || apart || vec3_dot(end_of(last, 1).tangent, from.tangent) < CREASE);
        add_between(draft, piece, from, end_of(piece, 1), 0);
        first = first ? first : piece, last = piece;
    }
    if (!last)
        return;
    Polyline *line = draft->line;
    line->closed = first != last && vec3_distance(piece_end(last, 1), piece_end(first, 0)) <= draft->error;
    const bool smooth = line->closed && vec3_dot(end_of(last, 1).tangent, end_of(first, 0).tangent) >= CREASE;
    add(draft, line->closed ? piece_end(first, 0) : piece_end(last, 1), !smooth);
    line->fine.line.items->corner = !smooth;
}

static Aabb box_of_joints(const Curve *curve) {
    Aabb box = AABB_EMPTY;
    ARRAY_EACH(const CurvePiece, piece, curve->pieces)
        if (piece->chord > 0)
            box = aabb_union(box, aabb_between(piece_end(piece, 0), piece_end(piece, 1)));
    return box;
}

// The error of a view that has been moved differs by rounding.
static bool will_do(const PolylineRequest *made, const PolylineRequest *asked) {
    return made->surface == asked->surface && made->most == asked->most && aabb_is_everywhere(made->range) &&
           fabs(made->error - asked->error) <= PICTURE_ERROR * asked->error;
}

void polyline_build(Polyline *line, PolylineRequest request, size_t most_facets) {
    if (will_do(&line->request, &request))
        return;
    line->box = box_of_joints(request.surface->curve);
    if (aabb_extent(line->box) * PICTURE_ERROR <= request.error) // no larger than the view
        request.range = AABB_EVERYWHERE;
    line->request = request;
    line->fine.line.count = line->rough.line.count = 0;
    line->closed = false;
    Draft draft = {line, request.error / 2};
    add_pieces(&draft, request.surface);
    line->coarse = thin(&line->fine, draft.error, request.most) > request.error;
    ARRAY_APPEND(line->rough.line, line->fine.line);
    thin(&line->rough, FACET_ERRORS * request.error, most_facets);
}

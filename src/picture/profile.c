#include "picture/profile.h"

#include "collide/primitive.h"
#include "math/vec3.h"

enum {
    POINTS_MIN = 8,             // of a profile, however little the detail
    REVOLVED_POINTS_MAX = 1024, // each may cost a whole ring
    BANDS_MAX = 64,
    DOUBLINGS_MAX = 30, // of the error: enough for any profile to fit
    SECTORS = 4,        // of a flat band
};

// The cosine of the least bend that is a crease: 10 degrees.
#define CREASE 0.985

// In errors: how far the edges of facets may stray.
#define FACET_ERRORS 10

// The widths of facets, in degrees.
#define FINE_FACET 7.5
#define COARSE_FACET 22.5

// Radii, as shares of the view: a smaller surface has no facets, and a larger one has fine ones.
#define FACETED_RADIUS 0.012
#define LARGE_RADIUS 0.1

// The profile of each kind of surface. A function that traces one returns whether it is closed.

static bool is_capsule(const Surface *surface) {
    return surface->kind == SURFACE_SPHERE || surface->kind == SURFACE_ROD;
}

static void add_corner(Tracer *tracer, Vec3 point) {
    tracer_add(tracer, (Waypoint){.at = point, .corner = true});
}

static Waypoint point_of_piece(const void *context, real u) {
    const CurvePiece *piece = context;
    return (Waypoint){.at = vec3_add(piece->anchor, shape_point(&piece->shape, u).position)};
}

// The sides of a box are kept in the order of their numbers, and not in that in which they join.
static const CurvePiece *piece_in_chain(const Surface *surface, size_t place) {
    static const size_t sides[] = {0, 2, 1, 3};
    return &surface->curve->pieces.items[surface->kind == SURFACE_BOX ? sides[place] : place];
}

static bool is_smooth(const CurvePiece *before, const CurvePiece *after) {
    return vec3_dot(shape_point(&before->shape, before->span.end).tangent,
                    shape_point(&after->shape, after->span.begin).tangent) >= CREASE;
}

// A piece with no chord lies along the axis of revolution, or has no length. The next one takes up from it.
static bool trace_curve(Tracer *tracer, const Surface *surface) {
    const CurvePiece *first = NULL, *last = NULL;
    for (size_t i = 0; i < surface->curve->pieces.count; i++) {
        const CurvePiece *piece = piece_in_chain(surface, i);
        if (piece->chord == 0)
            continue;
        if (!last || vec3_distance(piece_end(last, 1), piece_end(piece, 0)) > tracer->error.x) {
            if (last)
                polyline_last(tracer->line)->corner = true;
            add_corner(tracer, piece_end(piece, 0));
        } else {
            polyline_last(tracer->line)->corner = !is_smooth(last, piece);
        }
        tracer_sample(tracer, point_of_piece, piece, piece->span, piece_end(piece, 0),
                      (Waypoint){.at = piece_end(piece, 1)});
        first = first ? first : piece;
        last = piece;
    }
    if (first == last || vec3_distance(piece_end(last, 1), piece_end(first, 0)) > tracer->error.x)
        return false;
    tracer->line->items->corner = !is_smooth(last, first);
    *polyline_last(tracer->line) = *tracer->line->items;
    return true;
}

static bool trace_chain(Tracer *tracer, const Vec3 *points, size_t count, bool is_closed) {
    for (size_t i = 0; i < count + is_closed; i++)
        add_corner(tracer, points[i % count]);
    return is_closed;
}

static void trace_arc(Tracer *tracer, Vec3 centre, real radius, Interval degrees) {
    tracer->error = vec3_scale(tracer->error, 2); // as in pen_add_arc
    ring_trace(tracer, (Ring){centre, {radius, 0, 0}, {0, radius, 0}}, degrees);
    tracer->error = vec3_scale(tracer->error, 0.5);
}

static bool trace(Tracer *tracer, const Surface *surface, const View *view) {
    if (surface->curve)
        return trace_curve(tracer, surface);
    const Vec3 first = surface->points[0], last = surface->points[surface->point_count - 1];
    const real radius = surface->numbers[ROUND_RADIUS];
    Primitive bar;
    switch (surface->kind) {
    case SURFACE_BAR:
        return surface_primitive(surface, 0, &bar) && trace_chain(tracer, bar.flat.corner, 2, false);
    case SURFACE_WALL:
    case SURFACE_POLYGON:
        return trace_chain(tracer, surface->points, surface->point_count,
                           surface->closed || !surface->planar);
    case SURFACE_BOX: {
        const Vec3 corners[] = {
            {first.x, first.y, 0}, {last.x, first.y, 0}, {last.x, last.y, 0}, {first.x, last.y, 0}};
        return trace_chain(tracer, corners, 4, true);
    }
    case SURFACE_CIRCLE:
    case SURFACE_ARC:
        trace_arc(tracer, first, radius, surface_degrees(surface));
        return surface->kind == SURFACE_CIRCLE || surface_arc_extent(surface) == 360;
    case SURFACE_SPHERE:
    case SURFACE_ROD: // The equator of a large one is drawn as a crease is, so that a bowl has a rim.
        trace_arc(tracer, VEC3_ZERO, radius, (Interval){-90, 0});
        polyline_last(tracer->line)->corner = view->deep && radius > LARGE_RADIUS * view_extent(view);
        trace_arc(tracer, (Vec3){0, vec3_distance(first, last), 0}, radius, (Interval){0, 90});
        break;
    case SURFACE_ELLIPSE: // These two have a curve, and the rest no profile.
    case SURFACE_CURVE:
    case SURFACE_PLANE:
    case SURFACE_MESH:
    case SURFACE_RANDOM_BARS:
        break;
    }
    return false;
}

// Holds the part of the profile's plane that is revolved into a box.
static Aabb revolved_range(const ProfileLine *profile, Aabb box) {
    const Vec3 way = vec3_sub(aabb_centre(box), profile->origin),
               centre = {vec3_length(vec3_across(way, profile->axis)), vec3_dot(way, profile->axis), 0};
    return aabb_is_everywhere(box) ? box
                                   : aabb_grown((Aabb){centre, centre}, vec3_distance(box.min, box.max) / 2);
}

static void choose_facets(ProfileLine *profile, const View *view, size_t detail) {
    Tracer tracer = {&profile->rough, vec3_scale(view_error(view), FACET_ERRORS), AABB_EVERYWHERE,
                     POINTS_MIN + detail, .doublings_max = DOUBLINGS_MAX};
    if (!vec3_is_zero(profile->axis))
        tracer.most = POINTS_MIN + (size_t)smaller((real)detail * COARSE_FACET / 360, BANDS_MAX);
    ARRAY_EACH(const Waypoint, point, profile->fine)
        tracer_add(&tracer, *point);
    const real radius = polyline_box(&profile->fine).max.x / view_extent(view);
    const bool has_room = (real)profile->rough.count * 360 / FINE_FACET <= (real)detail;
    profile->facet = radius > LARGE_RADIUS && has_room ? FINE_FACET
                     : radius > FACETED_RADIUS         ? COARSE_FACET
                                                       : 0;
}

ProfileLine profile_of(const Surface *surface, const View *view, Aabb range, size_t detail) {
    ProfileLine profile = {.axis = {0, surface->revolved, 0}};
    if (is_capsule(surface)) {
        profile.origin = surface->points[0];
        profile.axis = vec3_unit_or_zero(vec3_sub(surface->points[surface->point_count - 1], profile.origin));
        if (vec3_is_zero(profile.axis))
            profile.axis = vec3_axis(view->axis[VIEW_UP]);
    }
    Tracer tracer = {&profile.fine, vec3_scale(view_error(view), 0.5),
                     surface->planar ? aabb_along_z(range) : range, POINTS_MIN + detail,
                     .doublings_max = DOUBLINGS_MAX};
    if (!vec3_is_zero(profile.axis)) {
        tracer.range = revolved_range(&profile, range);
        tracer.most = tracer.most < REVOLVED_POINTS_MAX ? tracer.most : REVOLVED_POINTS_MAX;
    }
    profile.is_closed = trace(&tracer, surface, view);
    if (profile.fine.count > 0 && !profile.is_closed)
        profile.fine.items->corner = polyline_last(&profile.fine)->corner = true;
    profile.is_coarse = tracer.doublings > 0;
    if (view->spatial)
        choose_facets(&profile, view, detail);
    return profile;
}

// A 2D surface in 3D: a sheet from one end of z to the other.

static void add_strut(Pen *pen, Vec3 point, bool forwards) {
    pen_add(pen, vec3_with(point, 2, forwards ? pen->own_box.min.z : pen->own_box.max.z));
    pen_add(pen, vec3_with(point, 2, forwards ? pen->own_box.max.z : pen->own_box.min.z));
}

static bool shows_front(const Pen *pen, const Waypoint *chord) {
    return vec3_dot(turn_left(vec3_sub(chord[1].at, chord[0].at)), pen->near) > 0;
}

// Its lines are its two ends, and struts along z at its corners and where it turns away from the viewer. A
// single face has all those as its edges.
static void extrude(const ProfileLine *profile, Pen *pen) {
    const Waypoint *points = profile->fine.items;
    const size_t last = profile->fine.count - 1;
    for (size_t i = 1; i < profile->rough.count; i++) {
        add_strut(pen, profile->rough.items[i - 1].at, true);
        add_strut(pen, profile->rough.items[i].at, false);
        pen_polygon(pen, last == 1 ? STROKE_SOLID : STROKE_NONE, true);
    }
    for (size_t i = profile->is_closed; last > 1 && i <= last; i++)
        if (i == 0 || points[i].corner ||
            shows_front(pen, &points[i - 1]) != shows_front(pen, &points[i % last])) {
            add_strut(pen, points[i].at, true);
            pen_line(pen, STROKE_SOLID);
        }
    for (int end = 0; last > 1 && end < 2; end++) {
        ARRAY_EACH(const Waypoint, point, profile->fine)
            pen_add(pen, vec3_with(point->at, 2, end ? pen->own_box.max.z : pen->own_box.min.z));
        pen_line(pen, STROKE_SOLID);
    }
}

// A surface of revolution: shaded, with its rims and its silhouette. The chords of the profile sweep a stack
// of frustums, whose silhouette has a closed form: straight along each, and round the parallels between them.

typedef struct {
    Pen *pen;
    const ProfileLine *profile;
    Vec3 towards; // the viewer, square to the axis
    Vec3 sight;   // the parts of the way to the viewer that lie along that (x) and along the axis (y)
    bool edge_on; // its parallels are. It is then shown cut open, so that the profile stands out.
    real facing;  // only faces whose left (1) or right (-1) side is seen are shaded; or all (0)
} Lathe;

// Its angle 0 lies towards the viewer.
static Ring parallel(const Lathe *lathe, Vec3 point) {
    const Vec3 u = vec3_scale(lathe->towards, point.x), axis = lathe->profile->axis;
    return (Ring){vec3_madd(lathe->profile->origin, axis, point.y), u, vec3_cross(axis, u)};
}

// As where a profile leaves along the axis, and comes back elsewhere.
static bool is_on_axis(const Waypoint *chord) {
    return chord[0].at.x == 0 && chord[1].at.x == 0;
}

// At an angle a from the viewer, a frustum's left normal has the part x cos(a) + y along the line of sight.
static Vec3 facing_terms(const Lathe *lathe, const Waypoint *chord) {
    return vec3_times(turn_left(vec3_sub(chord[1].at, chord[0].at)), lathe->sight);
}

// A flat band has one shade, and needs no more pieces than a label does.
static void draw_band(const Lathe *lathe, const Waypoint *chord) {
    Pen *pen = lathe->pen;
    const Ring low = parallel(lathe, chord[0].at), high = parallel(lathe, chord[1].at);
    const Vec3 terms = facing_terms(lathe, chord);
    const bool is_flat = chord[0].at.y == chord[1].at.y;
    const int count = is_flat ? SECTORS : (int)(360 / lathe->profile->facet);
    for (int i = 0; i < count; i++) {
        const real from = (real)360 * i / count, to = (real)360 * (i + 1) / count,
                   cosine = angle_direction((from + to) / 2).x;
        if (lathe->facing != 0 ? lathe->facing * (terms.x * cosine + terms.y) <= 0
                               : lathe->edge_on && cosine > 0)
            continue;
        if (is_flat) {
            pen_add_arc(pen, low, from, to);
            pen_add_arc(pen, high, to, from);
        } else {
            for (int k = 0; k < 4; k++)
                pen_add(pen, ring_point(k < 2 ? low : high, k == 0 || k == 3 ? from : to));
        }
        pen_polygon(pen, STROKE_NONE, true);
    }
}

// The side of a frustum that the viewer sees changes at this angle each way from the viewer's.
typedef struct {
    real degrees;
    bool exists;  // or else it is the same all round, and the angle is 0 or 180
    bool falling; // whether the chord falls along the axis, which says which side is seen within that angle
} Horizon;

static Horizon horizon_of(const Lathe *lathe, const Waypoint *chord) {
    const Vec3 terms = facing_terms(lathe, chord);
    const real cosine = terms.y == 0 ? 0 : -terms.y / terms.x;
    return (Horizon){acos(larger(-1, smaller(cosine, 1))) / RADIANS_PER_DEGREE,
                     fabs(cosine) < 1 && !is_on_axis(chord), !signbit(terms.x)};
}

static void draw_arc(const Lathe *lathe, Vec3 point, real from, real to) {
    if (from != to && point.x > 0)
        pen_add_arc(lathe->pen, parallel(lathe, point), from, to);
    pen_line(lathe->pen, lathe->edge_on ? STROKE_WIRE : STROKE_SOLID);
}

// The part of a parallel where the frustums that meet at it show different sides.
static void add_fold(const Lathe *lathe, Vec3 point, Horizon before, Horizon after, real side) {
    if (before.falling != after.falling) {
        pen_line(lathe->pen, STROKE_SOLID);
        draw_arc(lathe, point, 0, side * smaller(before.degrees, after.degrees));
        draw_arc(lathe, point, side * larger(before.degrees, after.degrees), side * 180);
    } else if (before.degrees != after.degrees) {
        pen_add_arc(lathe->pen, parallel(lathe, point), side * before.degrees, side * after.degrees);
    }
}

// The half on one side of the axis. A corner has its whole ring already.
static void draw_silhouette(const Lathe *lathe, real side) {
    Pen *pen = lathe->pen;
    const Waypoint *first = lathe->profile->fine.items, *last = polyline_last(&lathe->profile->fine);
    for (const Waypoint *chord = first; chord < last; chord++) {
        const Horizon horizon = horizon_of(lathe, chord);
        for (int end = pen->draft.count > 0; horizon.exists && end < 2; end++)
            pen_add(pen, ring_point(parallel(lathe, chord[end].at), side * horizon.degrees));
        if (!horizon.exists || chord[1].corner)
            pen_line(pen, STROKE_SOLID);
        if (!chord[1].corner)
            add_fold(lathe, chord[1].at, horizon, horizon_of(lathe, chord + 1 < last ? chord + 1 : first),
                     side);
    }
    pen_line(pen, STROKE_SOLID);
}

// A surface that turns is drawn with a meridian, or it might seem to stand still.
static void draw_meridian(const Lathe *lathe) {
    const Vec3 out = vec3_any_across(lathe->profile->axis);
    ARRAY_EACH(const Waypoint, point, lathe->profile->fine) {
        pen_add(lathe->pen, vec3_madd(parallel(lathe, point->at).centre, out, point->at.x));
        if (point == polyline_last(&lathe->profile->fine) || is_on_axis(point))
            pen_line(lathe->pen, STROKE_WIRE);
    }
}

static void revolve(const ProfileLine *profile, Pen *pen, Vec3 ball) {
    const Surface *surface = pen->surface;
    const Vec3 across = vec3_across(pen->near, profile->axis);
    const Vec3 sight = {vec3_length(across), vec3_dot(pen->near, profile->axis), 0};
    Lathe lathe = {pen, profile,
                   sight.x <= PICTURE_ERROR ? vec3_any_across(profile->axis) : vec3_unit(across), sight,
                   .edge_on = fabs(sight.y) <= PICTURE_ERROR};
    if (is_capsule(surface)) { // its inside is on the left of its profile
        const Vec3 top = surface->points[surface->point_count - 1], way = vec3_sub(top, profile->origin),
                   nearest = vec3_madd(profile->origin, way, chord_nearest(profile->origin, top, ball));
        lathe.facing = vec3_distance(ball, nearest) <= surface->numbers[ROUND_RADIUS] ? 1 : -1;
    }
    for (size_t i = 0; profile->facet > 0 && i + 1 < profile->rough.count; i++)
        draw_band(&lathe, &profile->rough.items[i]);
    if (turn_varies(surface))
        draw_meridian(&lathe);
    // The rims. Edge on, a whole ring would go over its own line again, and fill the gaps in a sensor's.
    for (size_t i = profile->is_closed; i < profile->fine.count; i++)
        if (profile->fine.items[i].corner)
            draw_arc(&lathe, profile->fine.items[i].at, 90, lathe.edge_on ? 270 : 450);
    draw_silhouette(&lathe, 1);
    draw_silhouette(&lathe, -1);
}

void profile_draw(const ProfileLine *profile, Pen *pen, Vec3 ball) {
    if (profile->fine.count < 2)
        return;
    if (pen->surface->kind == SURFACE_SPHERE && profile->facet == 0) { // a disc will do, and takes few points
        const Vec3 u = vec3_scale(vec3_any_across(pen->near), pen->surface->numbers[ROUND_RADIUS]);
        pen_add_arc(pen, (Ring){profile->origin, u, vec3_cross(pen->near, u)}, 0, 360);
        pen_polygon(pen, STROKE_SOLID, true);
    } else if (!vec3_is_zero(profile->axis)) {
        revolve(profile, pen, ball);
    } else if (pen->surface->planar && pen->view->spatial) {
        extrude(profile, pen);
    } else {
        ARRAY_APPEND(pen->draft, profile->fine);
        if (profile->is_closed)
            pen_polygon(pen, STROKE_SOLID, true);
        else
            pen_line(pen, STROKE_SOLID);
    }
}

#include "picture/surfaces/revolution.h"

#include "math/angle.h"

// The widths of facets. The last is that of a surface too small to have any.
#define FINE_FACET 7.5
#define COARSE_FACET 22.5
#define NO_FACET 90

// Radii, as shares of the view: a smaller surface has no facets, and a larger one has fine ones.
#define FACETED_RADIUS 0.012
#define LARGE_RADIUS 0.1

#define CHORD_MAX 45 // in degrees

// A chord strays from its arc by the radius times this, times the square of its angle in degrees.
#define SAGITTA 3.81e-5

enum {
    PROFILE_POINTS_MAX = 1024, // each may cost a whole ring
    BANDS_MAX = 64,
    MERIDIANS = 12,
    PARALLELS_MAX = 5,
    SECTORS = 4, // of a flat band
};

// As a share of the view: the least length of profile between two parallels.
#define PARALLEL_GAP 0.12

// A circle in space, drawn as chords, and the facets between two. The angles are in degrees.

// From the direction u towards v, which are at right angles and as long as the radius.
typedef struct {
    Vec3 centre, u, v;
} Ring;

static Vec3 ring_point(Ring ring, real degrees) {
    const Vec3 turn = angle_direction(degrees);
    return vec3_madd(vec3_madd(ring.centre, ring.u, turn.x), ring.v, turn.y);
}

// All but the first point. What is out of the view stays coarse, so a small window costs no more.
static void add_chords(Pen *pen, Ring ring, real from, real to) {
    const real stray = vec3_length(ring.u) * SAGITTA * (to - from) * (to - from), middle = (from + to) / 2;
    const Aabb box = aabb_grown(aabb_between(ring_point(ring, from), ring_point(ring, to)), stray);
    if (fabs(to - from) > CHORD_MAX || (stray > view_error(pen->view).x && middle != from && middle != to &&
                                        aabb_overlaps(box, view_range(&pen->own, 1)))) {
        add_chords(pen, ring, from, middle);
        add_chords(pen, ring, middle, to);
    } else {
        pen_add(pen, ring_point(ring, to));
    }
}

// To the pen's draft, either way round.
static void ring_add_arc(Pen *pen, Ring ring, real from, real to) {
    pen_add(pen, ring_point(ring, from));
    add_chords(pen, ring, from, to);
}

// From the angle 0. Only a whole one can be filled.
static void ring_draw(Pen *pen, Ring ring, real degrees, Stroke stroke, bool filled) {
    ring_add_arc(pen, ring, 0, degrees);
    if (degrees < 360) {
        pen_line(pen, stroke);
        return;
    }
    pen->draft.count -= pen->draft.count > 0;
    pen_polygon(pen, stroke, filled);
}

static real ring_facet_width(const Pen *pen, real radius) {
    const real share = radius / view_extent(pen->view);
    return share > LARGE_RADIUS ? FINE_FACET : share > FACETED_RADIUS ? COARSE_FACET : NO_FACET;
}

static void ring_draw_facet(Pen *pen, Ring low, Ring high, real from, real to) {
    pen_add(pen, ring_point(low, from));
    pen_add(pen, ring_point(low, to));
    pen_add(pen, ring_point(high, to));
    pen_add(pen, ring_point(high, from));
    pen_polygon(pen, STROKE_NONE, true);
}

// Its lines along z are at its ends, and where it turns away from the viewer.
static void draw_tube(Pen *pen, Ring back, Ring front, real degrees) {
    const int facets = (int)ceil(degrees / ring_facet_width(pen, vec3_length(back.u)));
    for (int i = 0; i < facets; i++)
        ring_draw_facet(pen, back, front, degrees * i / facets, degrees * (i + 1) / facets);
    for (int end = 0; degrees < 360 && end < 2; end++)
        pen_segment(pen, ring_point(back, end * degrees), ring_point(front, end * degrees), STROKE_SOLID);
    const Vec3 near = pen->own.near;
    const Vec3 side = vec3_unit_or_zero((Vec3){-near.y, near.x, 0});
    for (int sign = -1; sign <= 1; sign += 2) {
        const Vec3 out = vec3_scale(side, sign * vec3_length(back.u));
        const real past_start = vec3_cross(back.u, out).z,
                   to_end = vec3_cross(out, vec3_sub(ring_point(back, degrees), back.centre)).z;
        if (degrees > 180 ? past_start >= 0 || to_end >= 0 || degrees == 360 : past_start > 0 && to_end > 0)
            pen_segment(pen, ring_point((Ring){back.centre, .u = out}, 0),
                        ring_point((Ring){front.centre, .u = out}, 0), STROKE_SOLID);
    }
    ring_draw(pen, back, degrees, STROKE_SOLID, false);
}

void round_arc(Pen *pen, Vec3 centre, real radius, real from, real degrees) {
    const View *view = &pen->own;
    const Vec3 u = vec3_scale(angle_direction(from), radius), v = {-u.y, u.x, 0};
    const Ring front = {vec3_with(centre, 2, view->spatial ? view->box.max.z : 0), u, v};
    if (view->spatial)
        draw_tube(pen, (Ring){vec3_with(centre, 2, view->box.min.z), u, v}, front, degrees);
    ring_draw(pen, front, degrees, STROKE_SOLID, !view->spatial);
}

typedef struct {
    Vec3 bottom, top, axis;
    real radius;
    real facing; // 1 if its outside is seen, and -1 if its inside
} Capsule;

// The parallel at a latitude of one of its ends.
static Ring capsule_parallel(const Capsule *capsule, real latitude, bool top) {
    const Vec3 turn = vec3_scale(angle_direction(latitude), capsule->radius);
    const Vec3 u = vec3_scale(vec3_any_across(capsule->axis), turn.x);
    return (Ring){vec3_madd(top ? capsule->top : capsule->bottom, capsule->axis, turn.y), u,
                  vec3_cross(capsule->axis, u)};
}

// The band between two latitudes. Those of 0 and 0 are of the straight part.
static void draw_capsule_band(Pen *pen, const Capsule *capsule, real low, real high, int facets) {
    const Ring middle = capsule_parallel(capsule, (low + high) / 2, false);
    for (int i = 0; i < facets; i++) {
        const Vec3 out = vec3_sub(ring_point(middle, 360 * (i + 0.5) / facets), capsule->bottom);
        if (capsule->facing * vec3_dot(out, pen->own.near) > 0)
            ring_draw_facet(pen, capsule_parallel(capsule, low, high > 0),
                            capsule_parallel(capsule, high, low >= 0), (real)360 * i / facets,
                            (real)360 * (i + 1) / facets);
    }
}

// Half a circle round each end, square to the line of sight.
static void draw_capsule_silhouette(Pen *pen, const Capsule *capsule, bool filled) {
    const View *view = &pen->own;
    const Vec3 along = vec3_across(capsule->axis, view->near);
    const Vec3 v =
        vec3_scale(vec3_length(along) > PICTURE_ERROR ? vec3_unit(along) : view->down, capsule->radius);
    const Vec3 u = vec3_cross(v, view->near);
    ring_add_arc(pen, (Ring){capsule->top, u, v}, 0, 180);
    ring_add_arc(pen, (Ring){capsule->bottom, u, v}, 180, 360);
    pen_polygon(pen, STROKE_SOLID, filled);
}

static bool holds(const Capsule *capsule, Vec3 point) {
    const real along = vec3_dot(vec3_sub(point, capsule->bottom), capsule->axis);
    const real nearest = larger(0, smaller(along, vec3_distance(capsule->bottom, capsule->top)));
    return vec3_distance(point, vec3_madd(capsule->bottom, capsule->axis, nearest)) <= capsule->radius;
}

void round_capsule(Pen *pen, Vec3 bottom, Vec3 top, real radius, Vec3 ball) {
    const bool sphere = vec3_equal(bottom, top);
    Capsule capsule = {bottom, top,
                       sphere ? vec3_axis(pen->view->axis[VIEW_UP]) : vec3_unit(vec3_sub(top, bottom)),
                       radius, 1};
    capsule.facing = holds(&capsule, ball) ? -1 : 1;
    const real width = ring_facet_width(pen, radius);
    const int bands = width < NO_FACET ? (int)(90 / width) : 0;
    for (int i = -bands; i < bands; i++)
        draw_capsule_band(pen, &capsule, i * width, (i + 1) * width, 4 * bands);
    if (!sphere)
        draw_capsule_band(pen, &capsule, 0, 0, 4 * bands);
    // Parallels show where in a large one the ball is.
    for (int latitude = -60; width == FINE_FACET && pen->view->deep && latitude <= 60; latitude += 30)
        ring_draw(pen, capsule_parallel(&capsule, latitude, latitude > 0), 360,
                  latitude == 0 ? STROKE_SOLID : STROKE_WIRE, false);
    draw_capsule_silhouette(pen, &capsule, bands == 0);
}

// Any other: shaded, with its rims, its silhouette, and a few parallels and meridians. The chords of the
// profile sweep a stack of frustums, whose silhouette has a closed form: straight along each, and round the
// parallels between them.

typedef struct {
    Pen *pen;
    const Polyline *profile;
    const Waypoint *points;
    size_t chords;
    Vec3 towards; // the viewer, square to the axis
    real level;   // the part of the line of sight that lies that way
    bool edge_on; // its parallels are. It is then shown cut open, so that the profile stands out.
} Lathe;

// Its angle 0 lies along `zero`, a unit vector.
static Ring parallel(Vec3 point, Vec3 zero) {
    const Vec3 u = vec3_scale(zero, point.x);
    return (Ring){{0, point.y, 0}, u, vec3_cross(vec3_axis(1), u)};
}

static Ring own_parallel(Vec3 point) {
    return parallel(point, vec3_axis(0));
}

static bool is_flat(const Waypoint *chord) {
    return chord[0].at.y == chord[1].at.y;
}

// As where a profile leaves along the axis, and comes back elsewhere.
static bool is_on_axis(const Waypoint *chord) {
    return chord[0].at.x == 0 && chord[1].at.x == 0;
}

// A flat band has one shade, and needs no more pieces than a label does.
static void draw_band(const Lathe *lathe, const Waypoint *chord, int facets) {
    Pen *pen = lathe->pen;
    const Ring low = parallel(chord[0].at, lathe->towards), high = parallel(chord[1].at, lathe->towards);
    const int count = is_flat(chord) ? SECTORS : facets, cut_away = lathe->edge_on ? count / 4 : 0;
    for (int i = cut_away; i < count - cut_away; i++) {
        const real from = (real)360 * i / count, to = (real)360 * (i + 1) / count;
        if (is_flat(chord)) {
            ring_add_arc(pen, low, from, to);
            ring_add_arc(pen, high, to, from);
            pen_polygon(pen, STROKE_NONE, true);
        } else {
            ring_draw_facet(pen, low, high, from, to);
        }
    }
}

static void draw_bands(const Lathe *lathe, size_t detail) {
    const Track *rough = &lathe->profile->rough;
    real width = ring_facet_width(lathe->pen, lathe->profile->box.max.x);
    if ((real)rough->line.count * 360 > (real)detail * width)
        width = larger(width, COARSE_FACET);
    for (size_t i = 0; width < NO_FACET && i + 1 < rough->line.count; i++)
        draw_band(lathe, &rough->line.items[i], (int)(360 / width));
}

// The side of a frustum that the viewer sees changes at this angle each way from the viewer's.
typedef struct {
    real degrees;
    bool exists;  // or else it is the same all round, and the angle is 0 or 180
    bool falling; // the chord, which says which side is seen within that angle
} Horizon;

static Horizon horizon_of(const Lathe *lathe, size_t chord) {
    const Vec3 normal = turn_left(vec3_sub(lathe->points[chord + 1].at, lathe->points[chord].at));
    const real axial = normal.y * lathe->pen->own.near.y;
    const real cosine = axial == 0 ? 0 : -axial / (normal.x * lathe->level);
    return (Horizon){acos(larger(-1, smaller(cosine, 1))) / RADIANS_PER_DEGREE,
                     fabs(cosine) < 1 && !is_on_axis(&lathe->points[chord]), !signbit(normal.x)};
}

static void draw_arc(const Lathe *lathe, Ring ring, real from, real to) {
    if (from != to)
        ring_add_arc(lathe->pen, ring, from, to);
    pen_line(lathe->pen, lathe->edge_on ? STROKE_WIRE : STROKE_SOLID);
}

// The part of a parallel where the frustums that meet at it show different sides.
static void add_fold(const Lathe *lathe, Ring ring, Horizon before, Horizon after, real side) {
    if (before.falling != after.falling) {
        pen_line(lathe->pen, STROKE_SOLID);
        draw_arc(lathe, ring, 0, side * smaller(before.degrees, after.degrees));
        draw_arc(lathe, ring, side * larger(before.degrees, after.degrees), side * 180);
    } else if (before.degrees != after.degrees) {
        ring_add_arc(lathe->pen, ring, side * before.degrees, side * after.degrees);
    }
}

// The half on one side of the axis. A corner has its whole ring already.
static void draw_silhouette(const Lathe *lathe, real side) {
    Pen *pen = lathe->pen;
    for (size_t i = 0; i < lathe->chords; i++) {
        const Horizon horizon = horizon_of(lathe, i);
        const Ring end = parallel(lathe->points[i + 1].at, lathe->towards);
        if (horizon.exists && pen->draft.count == 0)
            pen_add(pen, ring_point(parallel(lathe->points[i].at, lathe->towards), side * horizon.degrees));
        if (horizon.exists)
            pen_add(pen, ring_point(end, side * horizon.degrees));
        if (!horizon.exists || lathe->points[i + 1].corner)
            pen_line(pen, STROKE_SOLID);
        if (!lathe->points[i + 1].corner)
            add_fold(lathe, end, horizon, horizon_of(lathe, (i + 1) % lathe->chords), side);
    }
    pen_line(pen, STROKE_SOLID);
}

// Edge on, a whole ring would go over its own line again, and fill the gaps in a sensor's.
static void draw_rims(const Lathe *lathe) {
    for (size_t i = lathe->profile->closed; i <= lathe->chords; i++) {
        const Vec3 point = lathe->points[i].at;
        if (!lathe->points[i].corner || point.x <= 0)
            continue;
        if (lathe->edge_on)
            draw_arc(lathe, parallel(point, lathe->towards), 90, 270);
        else
            ring_draw(lathe->pen, own_parallel(point), 360, STROKE_SOLID, false);
    }
}

static void draw_meridian(const Lathe *lathe, real degrees, bool on_flats) {
    for (const Waypoint *chord = lathe->points; chord < lathe->points + lathe->chords; chord++)
        if (is_on_axis(chord) || (is_flat(chord) && !on_flats))
            pen_line(lathe->pen, STROKE_WIRE);
        else
            for (int end = lathe->pen->draft.count > 0; end < 2; end++)
                pen_add(lathe->pen, ring_point(own_parallel(chord[end].at), degrees));
    pen_line(lathe->pen, STROKE_WIRE);
}

static real sloping_length(const Waypoint *chord) {
    return is_flat(chord) || is_on_axis(chord) ? 0 : vec3_distance(chord[0].at, chord[1].at);
}

// They show where in a large one the ball is. The parallels are evenly spaced along what is not flat.
static void draw_wires(const Lathe *lathe) {
    real length = 0;
    for (size_t i = 0; i < lathe->chords; i++)
        length += sloping_length(&lathe->points[i]);
    const int count = (int)smaller(length / (PARALLEL_GAP * view_extent(lathe->pen->view)), PARALLELS_MAX);
    for (int i = 0; count > 0 && lathe->pen->view->deep && i < MERIDIANS; i++)
        draw_meridian(lathe, (real)360 * i / (real)MERIDIANS, false);
    real passed = 0;
    int drawn = 0;
    for (const Waypoint *chord = lathe->points; chord < lathe->points + lathe->chords; chord++) {
        const real own = sloping_length(chord);
        for (real left; drawn < count && (left = length * (drawn + 1) / (count + 1) - passed) < own; drawn++)
            ring_draw(lathe->pen,
                      own_parallel(vec3_madd(chord[0].at, vec3_sub(chord[1].at, chord[0].at), left / own)),
                      360, STROKE_WIRE, false);
        passed += own;
    }
}

// The part of the profile's plane that is revolved into a box.
static Aabb profile_range(Aabb box) {
    const Vec3 nearest = vec3_larger(vec3_larger(box.min, vec3_scale(box.max, -1)), VEC3_ZERO),
               furthest = vec3_larger(vec3_abs(box.min), vec3_abs(box.max));
    return (Aabb){{hypot(nearest.x, nearest.z), box.min.y, 0}, {hypot(furthest.x, furthest.z), box.max.y, 0}};
}

void revolution_draw(Pen *pen, Polyline *profile, size_t detail) {
    const Surface *surface = pen->surface;
    const PolylineRequest request = {surface, view_error(pen->view).x,
                                     detail < PROFILE_POINTS_MAX ? detail : PROFILE_POINTS_MAX,
                                     profile_range(view_range(&pen->own, 1))};
    polyline_build(profile, request, (size_t)smaller((real)detail * COARSE_FACET / 360, BANDS_MAX));
    if (profile->fine.line.count < 2)
        return;
    pen->outline->coarsened += profile->coarse;
    const Vec3 level = vec3_with(pen->own.near, 1, 0);
    const Lathe lathe = {pen,
                         profile,
                         profile->fine.line.items,
                         profile->fine.line.count - 1,
                         vec3_is_zero(level) ? vec3_axis(0) : vec3_unit(level),
                         vec3_length(level),
                         fabs(pen->own.near.y) <= PICTURE_ERROR};
    draw_bands(&lathe, detail);
    if (!lathe.edge_on && !pen->lines_only && !surface->sensor)
        draw_wires(&lathe);
    if (surface->movement && coefficient_varies(surface->movement->turn)) // or it might seem to stand still
        draw_meridian(&lathe, 180.0 / (real)MERIDIANS, true);
    draw_rims(&lathe);
    draw_silhouette(&lathe, 1);
    draw_silhouette(&lathe, -1);
}

// The chords of the profile sweep a stack of frustums, whose silhouette has a closed form: straight along
// each, and round the parallels between them.
#include "picture/surfaces/revolution.h"

#include "math/angle.h"
#include "picture/surfaces/ring.h"

enum {
    PROFILE_POINTS_MAX = 1024, // each may cost a whole ring
    BANDS_MAX = 64,
    MERIDIANS = 12,
    PARALLELS_MAX = 5,
    SECTORS = 4, // of a flat band
};

// As a share of the view: the least length of profile between two parallels.
#define PARALLEL_GAP 0.12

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

#include "picture/surfaces/round.h"

#include "math/angle.h"

// Radii, as shares of the view: a smaller surface has no facets, and a larger one has fine ones.
#define FACETED_RADIUS 0.012
#define LARGE_RADIUS 0.1

// In degrees: the widths of facets, and the longest chord.
#define COARSE_FACET 22.5
#define FINE_FACET 7.5
#define CHORD_MAX 45

// A chord strays from its arc by the radius times this, times the square of its angle in degrees.
#define SAGITTA 3.81e-5

// From the direction u towards v, which are at right angles and as long as the radius.
typedef struct {
    Vec3 centre, u, v;
} Ring;

static Vec3 on_ring(Ring ring, real degrees) {
    const Vec3 turn = angle_direction(degrees);
    return vec3_madd(vec3_madd(ring.centre, ring.u, turn.x), ring.v, turn.y);
}

// All but the first point. What is out of the view stays coarse, so a small window costs no more.
static void add_chords(Pen *pen, Ring ring, real from, real to) {
    const real stray = vec3_length(ring.u) * SAGITTA * (to - from) * (to - from), middle = (from + to) / 2;
    const Aabb box = aabb_grown(aabb_between(on_ring(ring, from), on_ring(ring, to)), stray);
    if (to - from > CHORD_MAX || (stray > view_error(pen->view).x && from < middle && middle < to &&
                                  aabb_overlaps(box, view_range(&pen->own, 1)))) {
        add_chords(pen, ring, from, middle);
        add_chords(pen, ring, middle, to);
    } else {
        pen_add(pen, on_ring(ring, to));
    }
}

static void add_arc(Pen *pen, Ring ring, real from, real to) {
    pen_add(pen, on_ring(ring, from));
    add_chords(pen, ring, from, to);
}

static void draw_arc(Pen *pen, Ring ring, real degrees, Stroke stroke, bool filled) {
    add_arc(pen, ring, 0, degrees);
    if (degrees < 360) {
        pen_line(pen, stroke);
        return;
    }
    pen->draft.count -= pen->draft.count > 0;
    pen_polygon(pen, stroke, filled);
}

static real facet_width(const Pen *pen, real radius) {
    const real share = radius / view_extent(pen->view);
    return share > LARGE_RADIUS ? FINE_FACET : share > FACETED_RADIUS ? COARSE_FACET : 90;
}

// The facet between two rings, over a range of their angles.
static void draw_facet(Pen *pen, Ring low, Ring high, real from, real to) {
    pen_add(pen, on_ring(low, from));
    pen_add(pen, on_ring(low, to));
    pen_add(pen, on_ring(high, to));
    pen_add(pen, on_ring(high, from));
    pen_polygon(pen, STROKE_NONE, true);
}

static void draw_strut(Pen *pen, Ring back, Ring front, real degrees, Stroke stroke) {
    pen_add(pen, on_ring(back, degrees));
    pen_add(pen, on_ring(front, degrees));
    pen_line(pen, stroke);
}

// Its lines along z are at its ends, and where it turns away from the viewer.
static void draw_tube(Pen *pen, Ring back, Ring front, real degrees) {
    const int facets = (int)ceil(degrees / facet_width(pen, vec3_length(back.u)));
    for (int i = 0; i < facets; i++)
        draw_facet(pen, back, front, degrees * i / facets, degrees * (i + 1) / facets);
    for (int end = 0; degrees < 360 && end < 2; end++)
        draw_strut(pen, back, front, end * degrees, STROKE_SOLID);
    const Vec3 near = pen->own.near;
    const Vec3 side = vec3_unit_or_zero((Vec3){-near.y, near.x, 0});
    for (int sign = -1; sign <= 1; sign += 2) {
        const Vec3 out = vec3_scale(side, sign * vec3_length(back.u));
        const real past_start = vec3_cross(back.u, out).z,
                   to_end = vec3_cross(out, vec3_sub(on_ring(back, degrees), back.centre)).z;
        if (degrees > 180 ? past_start >= 0 || to_end >= 0 || degrees == 360 : past_start > 0 && to_end > 0)
            draw_strut(pen, (Ring){back.centre, .u = out}, (Ring){front.centre, .u = out}, 0, STROKE_SOLID);
    }
    draw_arc(pen, back, degrees, STROKE_SOLID, false);
}

void round_arc(Pen *pen, Vec3 centre, real radius, real from, real degrees) {
    const View *view = &pen->own;
    const Vec3 u = vec3_scale(angle_direction(from), radius), v = {-u.y, u.x, 0};
    const Ring front = {vec3_with(centre, 2, view->spatial ? view->box.max.z : 0), u, v};
    if (view->spatial)
        draw_tube(pen, (Ring){vec3_with(centre, 2, view->box.min.z), u, v}, front, degrees);
    draw_arc(pen, front, degrees, STROKE_SOLID, !view->spatial);
}

typedef struct {
    Vec3 bottom, top, axis;
    real radius;
    real facing; // 1 if its outside is seen, and -1 if its inside
} Capsule;

// The parallel at a latitude of one of its ends.
static Ring parallel(const Capsule *capsule, real latitude, bool top) {
    const Vec3 turn = vec3_scale(angle_direction(latitude), capsule->radius);
    const Vec3 u = vec3_scale(vec3_any_across(capsule->axis), turn.x);
    return (Ring){vec3_madd(top ? capsule->top : capsule->bottom, capsule->axis, turn.y), u,
                  vec3_cross(capsule->axis, u)};
}

// The band between two latitudes. Those of 0 and 0 are of the straight part.
static void draw_band(Pen *pen, const Capsule *capsule, real low, real high, int facets) {
    const Ring middle = parallel(capsule, (low + high) / 2, false);
    for (int i = 0; i < facets; i++) {
        const Vec3 out = vec3_sub(on_ring(middle, 360 * (i + 0.5) / facets), capsule->bottom);
        if (capsule->facing * vec3_dot(out, pen->own.near) > 0)
            draw_facet(pen, parallel(capsule, low, high > 0), parallel(capsule, high, low >= 0),
                       (real)360 * i / facets, (real)360 * (i + 1) / facets);
    }
}

// Half a circle round each end, square to the line of sight.
static void draw_silhouette(Pen *pen, const Capsule *capsule, bool filled) {
    const View *view = &pen->own;
    const Vec3 along = vec3_across(capsule->axis, view->near);
    const Vec3 v =
        vec3_scale(vec3_length(along) > PICTURE_ERROR ? vec3_unit(along) : view->down, capsule->radius);
    const Vec3 u = vec3_cross(v, view->near);
    add_arc(pen, (Ring){capsule->top, u, v}, 0, 180);
    add_arc(pen, (Ring){capsule->bottom, u, v}, 180, 360);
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
    const real width = facet_width(pen, radius);
    const int bands = width < 90 ? (int)(90 / width) : 0;
    for (int i = -bands; i < bands; i++)
        draw_band(pen, &capsule, i * width, (i + 1) * width, 4 * bands);
    if (!sphere)
        draw_band(pen, &capsule, 0, 0, 4 * bands);
    // Parallels show where in a large one the ball is.
    for (int latitude = -60; width == FINE_FACET && pen->view->deep && latitude <= 60; latitude += 30)
        draw_arc(pen, parallel(&capsule, latitude, latitude > 0), 360,
                 latitude == 0 ? STROKE_SOLID : STROKE_WIRE, false);
    draw_silhouette(pen, &capsule, bands == 0);
}

#include "picture/surfaces/round.h"

#include "math/angle.h"
#include "picture/surfaces/ring.h"

static void draw_strut(Pen *pen, Ring back, Ring front, real degrees, Stroke stroke) {
    pen_add(pen, ring_point(back, degrees));
    pen_add(pen, ring_point(front, degrees));
    pen_line(pen, stroke);
}

// Its lines along z are at its ends, and where it turns away from the viewer.
static void draw_tube(Pen *pen, Ring back, Ring front, real degrees) {
    const int facets = (int)ceil(degrees / ring_facet_width(pen, vec3_length(back.u)));
    for (int i = 0; i < facets; i++)
        ring_draw_facet(pen, back, front, degrees * i / facets, degrees * (i + 1) / facets);
    for (int end = 0; degrees < 360 && end < 2; end++)
        draw_strut(pen, back, front, end * degrees, STROKE_SOLID);
    const Vec3 near = pen->own.near;
    const Vec3 side = vec3_unit_or_zero((Vec3){-near.y, near.x, 0});
    for (int sign = -1; sign <= 1; sign += 2) {
        const Vec3 out = vec3_scale(side, sign * vec3_length(back.u));
        const real past_start = vec3_cross(back.u, out).z,
                   to_end = vec3_cross(out, vec3_sub(ring_point(back, degrees), back.centre)).z;
        if (degrees > 180 ? past_start >= 0 || to_end >= 0 || degrees == 360 : past_start > 0 && to_end > 0)
            draw_strut(pen, (Ring){back.centre, .u = out}, (Ring){front.centre, .u = out}, 0, STROKE_SOLID);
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
        const Vec3 out = vec3_sub(ring_point(middle, 360 * (i + 0.5) / facets), capsule->bottom);
        if (capsule->facing * vec3_dot(out, pen->own.near) > 0)
            ring_draw_facet(pen, parallel(capsule, low, high > 0), parallel(capsule, high, low >= 0),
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
        draw_band(pen, &capsule, i * width, (i + 1) * width, 4 * bands);
    if (!sphere)
        draw_band(pen, &capsule, 0, 0, 4 * bands);
    // Parallels show where in a large one the ball is.
    for (int latitude = -60; width == FINE_FACET && pen->view->deep && latitude <= 60; latitude += 30)
        ring_draw(pen, parallel(&capsule, latitude, latitude > 0), 360,
                  latitude == 0 ? STROKE_SOLID : STROKE_WIRE, false);
    draw_silhouette(pen, &capsule, bands == 0);
}

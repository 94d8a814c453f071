#include "picture/surfaces/sketch.h"

#include "collide/decompose.h"
#include "math/angle.h"
#include "picture/surfaces/wireframe.h"

#include <stdlib.h>

enum {
    CUT_CORNERS_MAX = 16, // of a square cut by six planes, with room to spare
    ROUND_CHORDS_MIN = 8,
    SIMPLE_MESH = 200, // triangles: few enough to draw like polygons
    GLOBE_CHORDS = 40, // a sphere with as many round it is large enough for more lines
};

typedef struct {
    int count;
    Vec3 at[CUT_CORNERS_MAX];
} Cut;

static void begin(Sketch *sketch, bool filled, Stroke stroke) {
    const Surface *surface = sketch->surface;
    if (!surface || surface->sensor)
        stroke = STROKE_SENSOR, filled = false;
    Outline *outline = sketch->outline;
    sketch->out_of_memory |=
        !ARRAY_PUSH(outline->figures, ((Figure){surface, stroke, filled, outline->points.count, 0}));
}

static void add(Sketch *sketch, Vec3 point) {
    Outline *outline = sketch->outline;
    sketch->out_of_memory = sketch->out_of_memory || !ARRAY_PUSH(outline->points, point);
    if (!sketch->out_of_memory)
        outline->figures.items[outline->figures.count - 1].count++;
}

static void line(Sketch *sketch, Vec3 from, Vec3 to, Stroke stroke) {
    begin(sketch, false, stroke);
    add(sketch, from);
    add(sketch, to);
}

// Every so many of the points, and the last.
static void chain(Sketch *sketch, const Vec3 *points, size_t count, size_t stride, bool closed) {
    begin(sketch, closed, STROKE_SOLID);
    for (size_t i = 0; i + !closed < count; i += stride)
        add(sketch, points[i]);
    add(sketch, points[closed ? 0 : count - 1]);
}

static Vec3 at_end_of_z(const Sketch *sketch, Vec3 point, int end) {
    return vec3_with(point, 2, end ? sketch->view->box.max.z : sketch->view->box.min.z);
}

// In a deep view, a 2D surface runs from one end of z to the other.
static void segment(Sketch *sketch, Vec3 from, Vec3 to) {
    const Vec3 corners[] = {at_end_of_z(sketch, from, 0), at_end_of_z(sketch, to, 0),
                            at_end_of_z(sketch, to, 1), at_end_of_z(sketch, from, 1)};
    if (sketch->view->deep)
        chain(sketch, corners, 4, 1, true);
    else
        line(sketch, from, to, STROKE_SOLID);
}

static void wall(Sketch *sketch, const Vec3 *points, size_t count, bool closed) {
    const size_t stride = 1 + (count - 1) / (sketch->detail + 4), last = count - !closed;
    sketch->outline->coarsened += stride > 1;
    if (!sketch->view->deep || !sketch->surface->planar)
        chain(sketch, points, count, stride, closed);
    else
        for (size_t i = 0; i < last; i += stride)
            segment(sketch, points[i], points[(i + stride < last ? i + stride : last) % count]);
}

static void box(Sketch *sketch, Vec3 min, Vec3 max) {
    for (int side = 0; side < 6; side++) {
        const int axis = (side + 2) % 3, u = (axis + 1) % 3;
        const real level = vec3_get(side < 3 ? min : max, axis);
        const Vec3 low = vec3_with(min, axis, level), high = vec3_with(max, axis, level);
        const Vec3 corners[] = {low, vec3_with(low, u, vec3_get(max, u)), high,
                                vec3_with(high, u, vec3_get(min, u))};
        wall(sketch, corners, 4, true);
        if (sketch->surface->planar)
            return;
    }
}

static int chords_round(const Sketch *sketch, real radius) {
    const real half_turn = 3.15;
    return ROUND_CHORDS_MIN +
           (int)(half_turn * sqrt(radius / (2 * PICTURE_ERROR * aabb_extent(sketch->view->box))));
}

// It goes from the direction u towards v, which are at right angles and as long as the radius.
static void ring(Sketch *sketch, Vec3 centre, Vec3 u, Vec3 v, real degrees) {
    const int chords = (int)ceil(chords_round(sketch, vec3_length(u)) * degrees / 360);
    begin(sketch, degrees == 360 && !sketch->view->deep,
          sketch->surface->planar ? STROKE_SOLID : STROKE_WIRE);
    for (int i = 0; i <= chords; i++) {
        const Vec3 turn = angle_direction(degrees * i / chords);
        add(sketch, vec3_madd(vec3_madd(centre, u, turn.x), v, turn.y));
    }
}

static void arc(Sketch *sketch, Vec3 centre, real radius, real from, real degrees) {
    const Vec3 u = vec3_scale(angle_direction(from), radius), v = {-u.y, u.x, 0};
    if (!sketch->view->deep) {
        ring(sketch, centre, u, v, degrees);
        return;
    }
    for (int end = 0; end < 2; end++)
        ring(sketch, at_end_of_z(sketch, centre, end), u, v, degrees);
    const int struts = (int)ceil(degrees / (chords_round(sketch, radius) < GLOBE_CHORDS ? 90 : 22.5));
    for (int i = degrees == 360; i <= struts; i++) {
        const Vec3 foot = vec3_madd(centre, angle_direction(from + degrees * i / struts), radius);
        line(sketch, at_end_of_z(sketch, foot, 0), at_end_of_z(sketch, foot, 1),
             degrees == 360 || i % struts != 0 ? STROKE_WIRE : STROKE_SOLID);
    }
}

// A globe, pulled apart at its equator if the ends differ.
static void capsule(Sketch *sketch, Vec3 bottom, Vec3 top, real radius) {
    const bool sphere = vec3_equal(bottom, top);
    const Vec3 axis = sphere ? vec3_axis(sketch->view->axis[VIEW_UP]) : vec3_unit(vec3_sub(top, bottom));
    const Vec3 u = vec3_scale(vec3_any_across(axis), radius), v = vec3_cross(axis, u);
    const int step = chords_round(sketch, radius) < GLOBE_CHORDS ? 90 : 30;
    for (int end = 0; end < 2; end++) {
        const Vec3 centre = end ? top : bottom, pole = vec3_scale(axis, end ? radius : -radius);
        for (int degrees = 0; degrees < 180; degrees += step) {
            const Vec3 turn = angle_direction(degrees), out = vec3_madd(vec3_scale(u, turn.x), v, turn.y);
            ring(sketch, centre, out, pole, 180);
            if (degrees < 90 && !(sphere && end && degrees == 0))
                ring(sketch, vec3_madd(centre, pole, turn.y), vec3_scale(u, turn.x), vec3_scale(v, turn.x),
                     360);
            if (!sphere)
                line(sketch, vec3_madd(bottom, out, 2 * end - 1), vec3_madd(top, out, 2 * end - 1),
                     STROKE_WIRE);
        }
    }
}

// Sutherland and Hodgman's clipping: keeps the part where sign times the coordinate is at most the limit.
static Cut cut_by(const Cut *cut, int axis, real sign, real limit) {
    Cut kept = {0};
    for (int i = 0; i < cut->count; i++) {
        const Vec3 from = cut->at[i], to = cut->at[(i + 1) % cut->count];
        const real a = sign * vec3_get(from, axis) - limit, b = sign * vec3_get(to, axis) - limit;
        if (a <= 0)
            kept.at[kept.count++] = from;
        if ((a < 0 && b > 0) || (a > 0 && b < 0))
            kept.at[kept.count++] =
                vec3_with(vec3_madd(from, vec3_sub(to, from), a / (a - b)), axis, sign * limit);
    }
    return kept;
}

static void plane(Sketch *sketch, Vec3 origin, Vec3 normal, Aabb within) {
    const Vec3 centre = aabb_centre(within),
               foot = vec3_madd(centre, normal, vec3_dot(normal, vec3_sub(origin, centre)));
    Vec3 out = vec3_scale(vec3_any_across(normal), 2 * aabb_extent(within));
    Cut cut = {0};
    for (; cut.count < 4; out = vec3_cross(normal, out))
        cut.at[cut.count++] = vec3_add(foot, out);
    for (int axis = 0; axis < 3; axis++) {
        // One that lies in a side of the box must not be lost to rounding.
        const real margin = fabs(vec3_get(normal, axis)) == 1 ? PICTURE_ERROR * aabb_extent(within) : 0;
        cut = cut_by(&cut, axis, 1, vec3_get(within.max, axis) + margin);
        cut = cut_by(&cut, axis, -1, margin - vec3_get(within.min, axis));
    }
    if (cut.count < 3)
        return;
    if (sketch->view->deep) {
        chain(sketch, cut.at, (size_t)cut.count, 1, true);
        return;
    }
    begin(sketch, false, STROKE_SOLID);
    for (int i = 0; i < cut.count; i++)
        if (cut.at[i].z > centre.z)
            add(sketch, vec3_with(cut.at[i], 2, 0));
}

static void mesh(Sketch *sketch, const Surface *surfaces, uint32_t index) {
    const size_t triangles = surface_primitive_count(sketch->surface);
    const bool simple = triangles <= SIMPLE_MESH && triangles <= sketch->detail;
    Primitive primitive;
    for (uint32_t part = 0; simple && !sketch->surface->sensor && part < triangles; part++)
        if (decompose_surface(surfaces, index, part, &primitive)) {
            begin(sketch, true, STROKE_NONE);
            for (int k = 0; k <= 3; k++)
                add(sketch, primitive.flat.corner[k % 3]);
        }
    Wireframe frame;
    sketch->out_of_memory |= !wireframe_build(&frame, sketch->surface, sketch->detail);
    sketch->outline->coarsened += frame.coarse;
    for (size_t i = 0; i < frame.wires.count; i++)
        line(sketch, frame.wires.items[i].from, frame.wires.items[i].to, simple ? STROKE_SOLID : STROKE_WIRE);
    free(frame.wires.items);
}

void sketch_surface(Sketch *sketch, const Surface *surfaces, uint32_t index) {
    const Surface *surface = sketch->surface = &surfaces[index];
    const Vec3 *points = surface->points;
    Primitive primitive;
    switch (surface->kind) {
    case SURFACE_PLANE:
        if (decompose_surface(surfaces, index, 0, &primitive))
            plane(sketch, primitive.flat.corner[0], primitive.flat.normal, sketch->view->box);
        break;
    case SURFACE_BAR:
        if (decompose_surface(surfaces, index, 0, &primitive))
            segment(sketch, primitive.flat.corner[0], primitive.flat.corner[1]);
        break;
    case SURFACE_WALL:
    case SURFACE_POLYGON:
        wall(sketch, points, surface->point_count, surface->closed || !surface->planar);
        break;
    case SURFACE_CIRCLE:
        arc(sketch, points[0], surface->numbers[ROUND_RADIUS], 0, 360);
        break;
    case SURFACE_ARC:
        arc(sketch, points[0], surface->numbers[ROUND_RADIUS], fmod(surface->numbers[ARC_FROM], 360),
            surface_arc_extent(surface));
        break;
    case SURFACE_BOX:
        box(sketch, points[0], points[1]);
        break;
    case SURFACE_SPHERE:
    case SURFACE_ROD:
        capsule(sketch, points[0], points[surface->point_count - 1], surface->numbers[ROUND_RADIUS]);
        break;
    case SURFACE_MESH:
        mesh(sketch, surfaces, index);
        break;
    case SURFACE_RANDOM_BARS:
        break;
    }
}

void sketch_bounds(Sketch *sketch, Aabb bounds) {
    const Aabb view = sketch->view->box;
    const Aabb both = {vec3_larger(bounds.min, view.min), vec3_smaller(bounds.max, view.max)};
    sketch->surface = NULL;
    for (int side = 0; side < 6; side++) {
        const int axis = side / 2;
        const real level = vec3_get(side % 2 ? bounds.max : bounds.min, axis);
        if (isfinite(level) && (axis < 2 || sketch->view->deep) && aabb_extent(both) > 0)
            plane(sketch, vec3_scale(vec3_axis(axis), level), vec3_axis(axis), both);
    }
}

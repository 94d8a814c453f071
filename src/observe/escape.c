#include "observe/escape.h"

#include "dynamics/air.h"
#include "observe/bounds.h"

typedef struct {
    Trajectory guide;
    Vec3 axis;
    real radius;
} Helix;

// Across the spin, the velocity is a drift at which the Magnus force bears the weight, plus one that turns.
static void helix_of(Helix *helix, const World *world, const Body *body, real rate) {
    const Vec3 axis = vec3_unit(body->twist.angular), gravity = world->gravity;
    const Vec3 drift = vec3_divide(vec3_cross(axis, gravity), rate);
    const Vec3 turning = vec3_sub(vec3_across(vec3_sub(body->twist.linear, world->air.wind), axis), drift);
    trajectory_parabola(&helix->guide, vec3_madd(body->position, vec3_cross(axis, turning), 1 / rate),
                        vec3_madd_or_zero(body->twist.linear, turning, -1),
                        vec3_scale(axis, vec3_dot_or_zero(axis, gravity)));
    helix->axis = axis;
    helix->radius = vec3_length(turning) / rate;
}

static bool clears_plane(const Helix *helix, const Primitive *plane, real reach) {
    const Vec3 origin = plane->flat.corner[0], normal = plane->flat.normal;
    const real side = vec3_dot(normal, vec3_sub(helix->guide.c[0], origin)) < 0 ? -1 : 1;
    Poly gap;
    trajectory_above_plane(&helix->guide, origin, vec3_scale(normal, side), &gap);
    gap.c[0] -= reach + helix->radius * vec3_length(vec3_cross(normal, helix->axis));
    return gap.c[0] > 0 && isinf(poly_first_dip(&gap, 0, INFINITY).begin);
}

static real note_primitive(void *context, const Primitive *primitive, Interval interval,
                           const ThickLine *line) {
    (void)primitive, (void)interval, (void)line;
    *(bool *)context = true;
    return -1;
}

static bool clears_layer(const Helix *helix, const Layer *layer, real reach) {
    bool near = false;
    for (size_t i = 0; i < layer->planes.count; i++)
        near |= !clears_plane(helix, &layer->planes.items[i], reach);
    for (const Bvh *bvh = layer->bvhs; bvh < layer->bvhs + LAYER_BVHS; bvh++) {
        const BvhIntervals intervals = bvh_intervals(bvh, &helix->guide, reach + helix->radius);
        for (int i = 0; i < intervals.count; i++)
            bvh_query_trajectory(bvh, &helix->guide, intervals.interval[i], reach + helix->radius,
                                 note_primitive, &near);
    }
    return !near;
}

bool escapes_on_a_helix(const Model *model, const Segment *segment) {
    const World *world = &model->shot->world;
    const Geometry *geometry = model->collider.geometry;
    const Body *body = &segment->start;
    const Air *air = &world->air;
    // Gravity changes the air speed, and with it a formula.
    if (geometry_has_movers(geometry) || air_slows(air) ||
        (coefficient_varies(air->magnus) && !vec3_is_zero(world->gravity)))
        return false;
    const real rate = air_coefficients(model->shot, body->twist).magnus * vec3_length(body->twist.angular);
    if (rate == 0)
        return false;
    Helix helix;
    helix_of(&helix, world, body, rate);
    const real margin = START_TOUCH * (helix.radius + vec3_largest(body->position) + segment->size);
    const Aabb inner = aabb_grown(world->bounds, -(helix.radius + margin));
    return aabb_contains(inner, helix.guide.c[0]) && isinf(bounds_exit(inner, &helix.guide, 0).s) &&
           clears_layer(&helix, &geometry->solids, model->collider.shape.radius + margin) &&
           clears_layer(&helix, &geometry->sensors, margin);
}

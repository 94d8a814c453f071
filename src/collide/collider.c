#include "collide/collider.h"

#include "collide/separating_plane.h"

#include <stdlib.h>

typedef struct {
    Vec3 point;
    real reach;
    FeatureVisitor visit;
    void *context;
} PointQuery;

real collider_start_margin(const Collider *collider, real size, Vec3 position) {
    return START_TOUCH * larger(vec3_largest(position), collider->shape.radius) +
           TOUCH_TOLERANCES * ROUNDING * size;
}

real side_at_start(const Primitive *primitive, const Feature *feature, const Shot *shot) {
    if (primitive->kind == PRIMITIVE_PLANE || !feature->two_sided)
        return 1;
    const Vec3 normal = feature_distance(feature, shot->ball.position).normal;
    const real gravity = vec3_dot_or_zero(normal, shot->world.gravity),
               velocity = vec3_dot_or_zero(normal, shot->ball.velocity);
    if (gravity != 0)
        return gravity < 0 ? 1 : -1;
    if (velocity != 0)
        return velocity > 0 ? 1 : -1;
    return feature->shape == FEATURE_PLANE ? 1 : -1;
}

bool collider_open(Collider *collider, const Geometry *geometry, const Shot *shot, BallShape shape) {
    const Layer *solids = &geometry->solids;
    *collider = (Collider){geometry, shape, malloc((solids->planes.count + 1) * sizeof(Feature)),
                           shot->world.material,
                           geometry->has_friction || material_has_friction(&shot->world.material)};
    if (!collider->planes)
        return false;
    const real margin = collider_start_margin(collider, collider_size(collider), shot->ball.position);
    for (size_t i = 0; i < solids->planes.count; i++) {
        Feature *plane = &collider->planes[i];
        primitive_feature(&solids->planes.items[i], 0, plane);
        plane->two_sided = false;
        if (feature_distance(plane, shot->ball.position).value < -margin)
            plane->axis = vec3_scale(plane->axis, -1);
    }
    return true;
}

void collider_close(Collider *collider) {
    free(collider->planes);
}

void collider_feature(const Collider *collider, const Primitive *primitive, int index, Feature *feature) {
    if (primitive->kind == PRIMITIVE_PLANE)
        *feature = collider->planes[primitive - collider->geometry->solids.planes.items];
    else
        primitive_feature(primitive, index, feature);
}

static bool is_out_of_reach(const Primitive *polygon, const PointQuery *query) {
    if (fabs(vec3_dot(polygon->flat.normal, vec3_sub(query->point, polygon->flat.corner[0]))) > query->reach)
        return true;
    const SeparatingPlane plane = separating_plane(polygon, query->point);
    return vec3_dot(plane.normal, vec3_sub(query->point, plane.origin)) > query->reach;
}

// The other features lie on the border of the main one, or on a capsule behind it. So the main one tells
// whether they can be within reach.
static void visit_features(void *context, const Primitive *primitive) {
    const PointQuery *query = context;
    if (primitive_is_polygon(primitive) && is_out_of_reach(primitive, query))
        return;
    Feature feature;
    primitive_feature(primitive, 0, &feature);
    const real distance = feature_distance(&feature, query->point).value;
    if (feature_side(&feature, distance) * distance > query->reach)
        return;
    if (feature.two_sided && !feature_region_contains(&feature, query->point, query->reach))
        return;
    query->visit(query->context, primitive, &feature);
    if (feature.two_sided && feature_region_contains(&feature, query->point, -query->reach))
        return;
    for (int i = 1; i < primitive_feature_count(primitive); i++) {
        primitive_feature(primitive, i, &feature);
        query->visit(query->context, primitive, &feature);
    }
}

void collider_query_point(const Collider *collider, Vec3 point, real reach, FeatureVisitor visit,
                          void *context) {
    const Layer *solids = &collider->geometry->solids;
    for (size_t i = 0; i < solids->planes.count; i++)
        visit(context, &solids->planes.items[i], &collider->planes[i]);
    for (int i = 0; i < LAYER_BVHS; i++)
        bvh_query_point(&solids->bvhs[i], point, reach, visit_features,
                        &(PointQuery){point, reach, visit, context});
}

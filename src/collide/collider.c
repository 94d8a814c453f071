#include "collide/collider.h"

#include <stdlib.h>

// A power of two, so that adding the ghost's radius to a coordinate and taking it off again is exact.
static real ghost_radius(real size) {
    int exponent;
    frexp(size, &exponent);
    return size > 0 ? ldexp(PROXY_RADIUS, exponent) : 0;
}

real space_start_margin(const Space *space, Vec3 position) {
    return START_TOUCH * larger(vec3_largest(position), space->radius) +
           TOUCH_TOLERANCES * ROUNDING * space->size;
}

real side_at_start(const Primitive *primitive, const Feature *feature, const Shot *shot) {
    if (primitive->kind == PRIMITIVE_PLANE || !feature->two_sided)
        return 1;
    Vec3 normal = feature_distance(feature, shot->ball.position).normal;
    real pull = vec3_dot_or_zero(normal, shot->world.gravity),
         drift = vec3_dot_or_zero(normal, shot->ball.velocity);
    if (pull != 0)
        return pull < 0 ? 1 : -1;
    if (drift != 0)
        return drift > 0 ? 1 : -1;
    return feature->shape == FEATURE_PLANE ? 1 : -1;
}

static Rotor rotor_of(const Ball *ball) {
    return ball_turns(ball) ? (Rotor){ball->radius, 1 / (ball->inertia * ball->radius * ball->radius)}
                            : (Rotor){0, 0};
}

static Front front_of(const Feature *plane, real radius, real restitution) {
    const Vec3 normal = plane->axis, across = vec3_abs(normal), keep = vec3_sub((Vec3){1, 1, 1}, across);
    const bool square = vec3_zeros(normal) == 2;
    return (Front){normal, vec3_dot(normal, plane->origin) + radius, restitution, square,
                   keep,   vec3_step(keep, across, -restitution)};
}

bool space_open(Space *space, const Geometry *geometry, const Shot *shot) {
    const Layer *solids = &geometry->solids;
    const real radius = larger(shot->ball.radius, ghost_radius(solids->size));
    *space = (Space){.geometry = geometry,
                     .world = &shot->world,
                     .planes = malloc((solids->planes.count + 1) * sizeof(Feature)),
                     .fronts = malloc((solids->planes.count + 1) * sizeof(Front)),
                     .true_radius = shot->ball.radius,
                     .radius = radius,
                     .padding = radius - shot->ball.radius,
                     .size = larger(solids->size, radius),
                     .rotor = rotor_of(&shot->ball),
                     .rough = geometry->rough || shot->world.material.friction > 0};
    if (!space->planes || !space->fronts)
        return false;
    const real margin = space_start_margin(space, shot->ball.position);
    for (size_t i = 0; i < solids->planes.count; i++) {
        Feature *plane = &space->planes[i];
        primitive_feature(&solids->planes.items[i], 0, plane);
        plane->two_sided = false;
        if (feature_distance(plane, shot->ball.position).height < -margin)
            plane->axis = vec3_scale(plane->axis, -1);
        space->fronts[i] =
            front_of(plane, space->true_radius, space_clean_restitution(space, &solids->planes.items[i]));
    }
    return true;
}

void space_close(Space *space) {
    free(space->planes);
    free(space->fronts);
}

typedef struct {
    Vec3 point;
    real reach;
    FeatureVisitor visit;
    void *context;
} NearQuery;

static void visit_features(void *context, const Primitive *primitive) {
    const NearQuery *query = context;
    Feature feature;
    primitive_feature(primitive, 0, &feature);
    // The other features lie on the fences of the main one, or on a rod behind it.
    real height = feature_distance(&feature, query->point).height;
    if (feature_side(&feature, height) * height > query->reach)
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

void space_near(const Space *space, Vec3 point, real reach, FeatureVisitor visit, void *context) {
    const Layer *solids = &space->geometry->solids;
    for (size_t i = 0; i < solids->planes.count; i++)
        visit(context, &solids->planes.items[i], &space->planes[i]);
    for (int i = 0; i < LAYER_BVHS; i++)
        bvh_query_point(&solids->bvhs[i], point, reach, visit_features,
                        &(NearQuery){point, reach, visit, context});
}

#include "run/balls/jam.h"

#include "engine/proxy.h"
#include "run/balls/pair_search.h"
#include "scene/period.h"

#include <stdlib.h>

// Normals that are further apart than the angle with this cosine, some 150 degrees, are opposite.
#define OPPOSITE_COSINE (-0.87)

bool jam_begin(Jam *jam, const ImpactGraph *cluster) {
    jam->graph.bodies.count = jam->graph.pairs.count = 0;
    jam->gaps = 0;
    return ARRAY_APPEND(jam->graph.bodies, cluster->bodies) &&
           ARRAY_APPEND(jam->graph.pairs, cluster->pairs) &&
           ARRAY_PUSH(jam->graph.bodies, (ImpactBody){.inverse_mass = 0});
}

typedef struct {
    Jam *jam;
    Vec3 centre;
    real radius, margin;
    ImpactPair pair; // but for its normal
    bool out_of_memory;
} SurfaceSearch;

static void add_feature(void *context, const Primitive *primitive, const Feature *feature) {
    SurfaceSearch *search = context;
    (void)primitive;
    const SignedDistance distance = feature_distance(feature, search->centre);
    const real side = feature_side(feature, distance.value), gap = side * distance.value - search->radius;
    if (gap > search->margin ||
        !feature_region_contains(feature, search->centre, ROUNDING * vec3_largest(search->centre)))
        return;
    search->pair.normal = vec3_scale(distance.normal, side);
    search->jam->gaps += gap;
    search->out_of_memory |= !ARRAY_PUSH(search->jam->graph.pairs, search->pair);
}

bool jam_add_surfaces(Jam *jam, const System *system, uint32_t ball, uint32_t body, real margin) {
    const Geometry *geometry = system->geometry;
    const Shot shot = shot_alone(system->shot, ball);
    const Kinematics state = system_state(system, ball, system->now);
    SurfaceSearch search = {jam, period_wrap(geometry->period, state.position), shot.ball.radius, margin,
                            .pair = {body, (uint32_t)jam->graph.bodies.count - 1,
                                     .tolerance = closing_tolerance(system, state.twist.linear, VEC3_ZERO)}};
    Collider collider;
    const bool ok = collider_open(&collider, geometry, &shot, proxy_shape(geometry, shot.ball.radius));
    if (ok)
        collider_query_point(&collider, search.centre, search.radius + margin, add_feature, &search);
    collider_close(&collider);
    return ok && !search.out_of_memory;
}

// Of the push that a fixed body gives; zero if both can move.
static Vec3 fixed_normal(const ImpactGraph *graph, const ImpactPair *pair) {
    const ImpactBody *bodies = graph->bodies.items;
    return vec3_scale(pair->normal,
                      (bodies[pair->second].inverse_mass == 0) - (bodies[pair->first].inverse_mass == 0));
}

// Balls that are joined by more pairs than a tree has form a ring.
bool jam_is_confined(const Jam *jam, const System *system) {
    const ImpactGraph *graph = &jam->graph;
    const ImpactPair *const pairs = graph->pairs.items, *const end = pairs + graph->pairs.count;
    size_t between_balls = 0;
    for (const ImpactPair *pair = pairs; pair < end; pair++) {
        const Vec3 normal = fixed_normal(graph, pair);
        between_balls += pair->second + 1 < graph->bodies.count;
        for (const ImpactPair *other = pairs; !vec3_is_zero(normal) && other < pair; other++)
            if (vec3_dot(normal, fixed_normal(graph, other)) < OPPOSITE_COSINE)
                return true;
    }
    return geometry_repeats(system->geometry) && between_balls + 1 >= graph->bodies.count;
}

void jam_free(Jam *jam) {
    free(jam->graph.bodies.items);
    free(jam->graph.pairs.items);
}

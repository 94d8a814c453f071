#include "run/balls/pile/jam.h"

#include "run/balls/tolerance.h"
#include "scene/period.h"

#include <stdlib.h>

// A normal lies along the axis if it is within the angle with this cosine, some 25 degrees.
#define ALONG_COSINE 0.9

// Of the fastest closing speed. The last digits are dear, and what they leave is one more hit.
#define JAM_ACCURACY 1e-9

// A jam that shoots a ball out so many times faster than anything moved in it is all but locked.
#define EJECTION_MAX 64

static real top_speed(const ImpactGraph *graph, size_t first_body) {
    real fastest = 0;
    for (size_t i = first_body; i < graph->bodies.count; i++)
        fastest = larger(fastest, vec3_length(graph->bodies.items[i].twist.linear));
    return fastest;
}

void jam_begin(Jam *jam, const ImpactGraph *cluster) {
    jam->graph.bodies.count = jam->graph.pairs.count = 0;
    jam->fixed = (uint32_t)cluster->bodies.count;

    ARRAY_APPEND(jam->graph.bodies, cluster->bodies);
    ARRAY_APPEND(jam->graph.pairs, cluster->pairs);
    ARRAY_PUSH(jam->graph.bodies, (ImpactBody){.inverse_mass = 0});
}

typedef struct {
    Jam *jam;
    const Collider *collider;
    Sum time;
    Vec3 centre;
    real radius, margin;
    ImpactPair pair; // but for what depends on the surface
} SurfaceSearch;

static void add_feature(void *context, const Primitive *primitive, const Feature *feature) {
    SurfaceSearch *search = context;

    const SignedDistance distance = feature_distance(feature, search->centre);
    const real side = feature_side(feature, distance.value), gap = side * distance.value - search->radius;
    if (gap > search->margin ||
        !feature_region_contains(feature, search->centre, ROUNDING * vec3_largest(search->centre)))
        return;
    search->pair.normal = vec3_scale(distance.normal, side);
    search->pair.gap = gap;
    search->pair.coefficient = collider_material(search->collider, primitive).friction;
    ImpactGraph *graph = &search->jam->graph;
    const Vec3 velocity = collider_velocity(search->collider, primitive, search->time,
                                            vec3_madd(search->centre, search->pair.normal, -search->radius));
    search->pair.second = vec3_is_zero(velocity) ? search->jam->fixed : (uint32_t)graph->bodies.count;
    ARRAY_PUSH(graph->pairs, search->pair);
    if (!vec3_is_zero(velocity))
        ARRAY_PUSH(graph->bodies, (ImpactBody){.twist.linear = velocity});
}

void jam_add_surfaces(Jam *jam, const System *system, uint32_t ball, uint32_t body, real margin) {
    const Kinematics state = system_state(system, ball, system->now);
    Collider collider;
    SurfaceSearch search = {
        jam,
        &collider,
        {system->now, 0},
        period_wrap(system->geometry->period, state.position),
        system_ball(system, ball)->radius,
        margin,
        .pair = {body, .tolerance = closing_tolerance(system, state.twist.linear, VEC3_ZERO)}};
    system_open_collider(system, ball, &collider);
    collider_query_point(&collider, search.time, search.centre, search.radius + margin, add_feature, &search);
    collider_close(&collider);
}

// Of the push that a fixed body gives; zero if both can move.
static Vec3 fixed_normal(const ImpactGraph *graph, const ImpactPair *pair) {
    const ImpactBody *bodies = graph->bodies.items;
    return vec3_scale(pair->normal,
                      (bodies[pair->second].inverse_mass == 0) - (bodies[pair->first].inverse_mass == 0));
}

// Round a period, the pairs along the axis span at least its length.
bool jam_is_confined(const Jam *jam, const System *system, Vec3 axis) {
    const ImpactGraph *graph = &jam->graph;
    real least = 0, most = 0, span = 0;
    for (const ImpactPair *pair = graph->pairs.items; pair < graph->pairs.items + graph->pairs.count;
         pair++) {
        const real along = vec3_dot(fixed_normal(graph, pair), axis);
        least = smaller(least, along), most = larger(most, along);
        span += fabs(vec3_dot(pair->normal, axis)) > ALONG_COSINE ? system->reach : 0;
    }
    for (int i = 0; i < 3; i++)
        if (vec3_get(system->period, i) > 0 && fabs(vec3_get(axis, i)) > ALONG_COSINE &&
            span >= vec3_get(system->period, i))
            return true;
    return least < -ALONG_COSINE && most > ALONG_COSINE;
}

real jam_room(const Jam *jam, Vec3 axis) {
    real gaps = 0, count = 0;
    for (const ImpactPair *pair = jam->graph.pairs.items;
         pair < jam->graph.pairs.items + jam->graph.pairs.count; pair++)
        if (fabs(vec3_dot(pair->normal, axis)) > ALONG_COSINE)
            gaps += pair->gap, count++;
    return gaps / count;
}

// Friction leaves some pairs closing again, so a round without it comes last.
void jam_solve(Jam *jam, Vec3 gain) {
    ImpactGraph *graph = &jam->graph;
    for (ImpactBody *body = graph->bodies.items; body < graph->bodies.items + graph->bodies.count; body++)
        body->twist.linear = vec3_madd(body->twist.linear, gain, body->inverse_mass > 0);
    real fastest = 0;
    for (size_t i = 0; i < graph->pairs.count; i++)
        fastest = larger(fastest, impact_closing_speed(graph, &graph->pairs.items[i]));
    for (size_t i = 0; i < graph->pairs.count; i++)
        graph->pairs.items[i].tolerance += JAM_ACCURACY * fastest;
    pair_impact_solve(graph, 0, 0);
    pair_impact_compress(graph);
}

bool jam_is_overrun(const Jam *jam, const ImpactGraph *cluster) {
    const ImpactGraph *graph = &jam->graph;
    const real walls = top_speed(graph, jam->fixed);
    return walls > 0 && (pair_impact_has_failed(graph, walls) ||
                         top_speed(graph, 0) > EJECTION_MAX * larger(walls, top_speed(cluster, 0)));
}

void jam_free(Jam *jam) {
    free(jam->graph.bodies.items);
    free(jam->graph.pairs.items);
}

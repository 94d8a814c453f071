#include "collide/first_hit.h"

#include "collide/time_of_impact.h"
#include "math/thick_line.h"

// A restart must make the terms of the trajectory, and so their rounding, this many times smaller.
#define RESTART_GAIN 4

typedef struct {
    const Collider *collider;
    real size, reach;
    const Contact *active;
    int active_count;
    const Trajectory *path;
    Vec3 bound;   // its quadratic bound
    real horizon; // see ToiQuery
    Hit hit;
} HitSearch;

static bool is_active(const HitSearch *search, const Feature *feature) {
    for (int i = 0; i < search->active_count; i++)
        if (feature_same_surface(&search->active[i].feature, feature))
            return true;
    return false;
}

// A rougher patch that lies flush on an active contact is never run into, yet the segment must end where it
// begins.
static void restart_on_rougher_patch(HitSearch *search, const Primitive *primitive, const Feature *feature) {
    const Vec3 start = search->path->c[0];
    Contact patch;
    contact_make(&patch, search->collider, primitive, feature, feature_side_of(feature, start), search->size,
                 start);
    bool overlays = false;
    for (int i = 0; i < search->active_count && fabs(patch.gap) <= TOUCH_TOLERANCES * patch.tolerance; i++)
        overlays |= contact_overlays(&patch, &search->active[i]);
    real entry = 0;
    for (int i = 0; overlays && i < feature->voronoi_count; i++) {
        const VoronoiPlane *plane = &feature->voronoi[i];
        Poly outside;
        trajectory_above_plane(search->path, plane->origin, vec3_scale(plane->normal, -1), &outside);
        if (outside.c[0] > patch.tolerance)
            entry = larger(entry, poly_first_dip(&outside, 0, search->hit.s).begin);
    }
    if (entry > 0 && entry < search->hit.s)
        search->hit = (Hit){HIT_RESTART, .s = entry};
}

static void try_feature(HitSearch *search, const Primitive *primitive, const Feature *feature) {
    const Collider *collider = search->collider;
    if (collider->has_friction && search->active_count > 0 && feature->voronoi_count > 0 &&
        feature->two_sided)
        restart_on_rougher_patch(search, primitive, feature);
    if (is_active(search, feature))
        return;
    const ToiQuery query = {.path = search->path,
                            .radius = collider->shape.radius,
                            .tolerance = feature_tolerance(feature, search->size, search->path->c[0]),
                            .until = search->hit.s,
                            .horizon = search->horizon,
                            .grazes = geometry_is_stop(collider->geometry, primitive)};
    TimeOfImpact impact;
    if (time_of_impact(feature, &query, &impact) &&
        (impact.s < search->hit.s || search->hit.kind == HIT_NOTHING))
        search->hit = (Hit){impact.penetrating ? HIT_PENETRATING : HIT_SURFACE,
                            impact.s,
                            {primitive, feature->index, (int)impact.side}};
}

// The part of the interval on which the ball may be within reach of a face. A curved path is clipped twice,
// since the second thick line is far thinner.
static Interval near_face(const HitSearch *search, const Feature *face, Interval interval) {
    for (int pass = search->path->degree > 1 ? 2 : 1; pass > 0 && !interval_is_empty(interval); pass--) {
        const ThickLine line = thick_line_along(search->path, search->bound, interval);
        for (int side = -1; face->shape == FEATURE_PLANE && side <= 1; side += 2)
            interval = thick_line_clip_to_side(&line, face->origin, vec3_scale(face->axis, side),
                                               search->reach, interval);
        for (const VoronoiPlane *plane = face->voronoi; plane < face->voronoi + face->voronoi_count; plane++)
            interval = thick_line_clip_to_side(&line, plane->origin, plane->normal, search->reach, interval);
    }
    return interval;
}

static bool may_near_border(const HitSearch *search, const Feature *face, Interval interval) {
    if (face->voronoi_count == 0 || interval_is_empty(interval))
        return false;
    const ThickLine line = thick_line_along(search->path, search->bound, interval);
    for (const VoronoiPlane *plane = face->voronoi; plane < face->voronoi + face->voronoi_count; plane++)
        if (!interval_is_empty(thick_line_clip_to_side(&line, plane->origin, vec3_scale(plane->normal, -1),
                                                       search->reach, interval)))
            return true;
    return false;
}

// Each edge and vertex costs a polynomial of twice the path's degree, so a face first tells if they are near.
static real try_primitive(void *context, const Primitive *primitive, Interval interval) {
    HitSearch *search = context;
    Feature feature;
    primitive_feature(primitive, 0, &feature);
    const bool is_face = feature.rank == RANK_FACE;
    interval.end = smaller(interval.end, search->hit.s);
    if (is_face && interval_is_empty(interval = near_face(search, &feature, interval)))
        return search->hit.s;
    try_feature(search, primitive, &feature);
    interval.end = smaller(interval.end, search->hit.s);
    if (is_face && !may_near_border(search, &feature, interval))
        return search->hit.s;
    for (int i = 1; i < primitive_feature_count(primitive); i++) {
        primitive_feature(primitive, i, &feature);
        try_feature(search, primitive, &feature);
    }
    return search->hit.s;
}

static real largest_term(const Trajectory *path, real s, const Bvh *bvh) {
    const Vec3 terms = trajectory_terms(path, s);
    return vec3_largest(isinf(bvh->box.max.z) ? vec3_with(terms, 2, 0) : terms);
}

static void search_bvh(HitSearch *search, const Bvh *bvh);

static bool hits_anything(HitSearch search, const Bvh *bvh, const Trajectory *path) {
    search.path = path;
    search.hit = (Hit){HIT_NOTHING, .s = path->end};
    search_bvh(&search, bvh);
    return search.hit.kind != HIT_NOTHING;
}

// From far away, rounding in the path could hide a small target. So the search looks ahead from nearer by,
// and if the ball would hit anything, the segment ends there. False if nearer by is no better.
static bool restart_nearer(HitSearch *search, const Bvh *bvh, Interval interval) {
    const Trajectory *path = search->path;
    const real terms = largest_term(path, interval.end, bvh);
    if (terms <= FAR_AWAY * search->size)
        return false;
    const real begin = larger(interval.begin - (interval.end - interval.begin), interval.begin / 2);
    Trajectory nearer;
    trajectory_parabola(&nearer, trajectory_position(path, begin), trajectory_derivative(path, begin),
                        vec3_scale(trajectory_acceleration(path, begin), path->unit * path->unit));
    nearer.end = interval.end - begin;
    if (!(largest_term(&nearer, nearer.end, bvh) < terms / RESTART_GAIN))
        return false;
    // A fitted path is not that parabola, so it always restarts.
    if (path->degree > 2 || (search->hit.kind != HIT_NOTHING && search->hit.s <= interval.end) ||
        hits_anything(*search, bvh, &nearer))
        search->hit = (Hit){HIT_RESTART, .s = begin};
    return true;
}

static void search_bvh(HitSearch *search, const Bvh *bvh) {
    const BvhIntervals near = bvh_intervals(bvh, search->path, search->reach);
    for (int i = 0; i < near.count && near.interval[i].begin <= search->hit.s; i++) {
        Interval interval = near.interval[i];
        if (restart_nearer(search, bvh, interval))
            continue;
        search->bound = trajectory_quadratic_bound(search->path);
        search->horizon = interval.end;
        interval.end = smaller(interval.end, search->hit.s);
        bvh_query_trajectory(bvh, search->path, interval, search->reach, try_primitive, search);
    }
}

Hit first_hit(const Collider *collider, real size, const Trajectory *path, const Contact *active,
              int active_count) {
    const Layer *solids = &collider->geometry->solids;
    const real reach = collider->shape.radius + HOP_TOLERANCES * ROUNDING * size;
    HitSearch search = {collider,
                        size,
                        reach,
                        active,
                        active_count,
                        path,
                        .horizon = path->end,
                        .hit = {HIT_NOTHING, .s = path->end}};
    if (path->degree == 0)
        return search.hit;
    for (size_t i = 0; i < solids->planes.count; i++)
        try_feature(&search, &solids->planes.items[i], &collider->planes[i]);
    for (int i = 0; i < LAYER_BVHS; i++)
        search_bvh(&search, &solids->bvhs[i]);
    return search.hit;
}

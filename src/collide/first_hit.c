#include "collide/first_hit.h"

#include "collide/separating_plane.h"
#include "collide/time_of_impact.h"
#include "math/thick_line.h"

// A restart must make the terms of the trajectory, and so their rounding, this many times smaller.
#define RESTART_GAIN 4

// The most thick lines that are made for one primitive.
enum { CLIPS = 4 };

typedef struct {
    const Collider *collider;
    real size, reach;
    const Contact *active;
    int active_count;
    const Primitive *likely; // see first_hit
    const Trajectory *path;
    Vec3 bound;   // its quadratic bound
    real horizon; // see ToiQuery
    Hit hit;
    int features;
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

// In a shallow crease, a point slides off the end of its face before it is measurably inside the next. So an
// approach to a face is followed on past the end of the slide, and the hit comes where both are touched.
static real horizon_for(const HitSearch *search, const Feature *feature) {
    const bool slides_as_point = search->active_count > 0 && search->collider->shape.hop_margin > 0;
    return slides_as_point && feature->shape == FEATURE_PLANE ? 2 * search->horizon : search->horizon;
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
                            .horizon = horizon_for(search, feature),
                            .grazes = geometry_is_stop(collider->geometry, primitive)};
    TimeOfImpact impact;
    search->features++;
    if (time_of_impact(feature, &query, &impact) &&
        (impact.s < search->hit.s || search->hit.kind == HIT_NOTHING))
        search->hit = (Hit){impact.penetrating ? HIT_PENETRATING : HIT_SURFACE, impact.s,
                            .contact = {primitive, feature->index, (int)impact.side}};
}

// The line's point at the middle of the interval.
static Vec3 middle_of(const ThickLine *line, Interval interval) {
    return vec3_madd(line->point, line->slope, (interval.begin + interval.end) / 2 - line->middle);
}

// The part of the interval on which the line is within reach of the primitive, or may be.
static Interval clip_to_primitive(const HitSearch *search, const Primitive *primitive, const ThickLine *line,
                                  Interval interval) {
    for (int side = -1; primitive_is_polygon(primitive) && side <= 1; side += 2)
        interval = thick_line_clip_to_side(line, primitive->flat.corner[0],
                                           vec3_scale(primitive->flat.normal, side), search->reach, interval);
    if (interval_is_empty(interval))
        return interval;
    const SeparatingPlane plane = separating_plane(primitive, middle_of(line, interval));
    return thick_line_clip_to_side(line, plane.origin, vec3_scale(plane.normal, -1), search->reach, interval);
}

// The same for the path itself, with the last of the lines. Each is far thinner than the one before.
static Interval near_primitive(const HitSearch *search, const Primitive *primitive, ThickLine *line,
                               Interval interval) {
    for (int pass = 0; pass < CLIPS; pass++) {
        *line = thick_line_along(search->path, search->bound, interval);
        const real before = interval.end - interval.begin;
        interval = clip_to_primitive(search, primitive, line, interval);
        if (interval_is_empty(interval) || interval.end - interval.begin > before / 2)
            break;
    }
    return interval;
}

static bool may_near_border(const HitSearch *search, const Feature *face, const ThickLine *line,
                            Interval interval) {
    for (const VoronoiPlane *plane = face->voronoi; plane < face->voronoi + face->voronoi_count; plane++)
        if (!interval_is_empty(thick_line_clip_to_side(line, plane->origin, vec3_scale(plane->normal, -1),
                                                       search->reach, interval)))
            return true;
    return false;
}

// For a convex feature, by its tangent plane.
static bool may_reach(const HitSearch *search, const Feature *feature, const ThickLine *line,
                      Interval interval) {
    const Vec3 normal = feature_distance(feature, middle_of(line, interval)).normal;
    return !interval_is_empty(thick_line_clip_to_side(line, feature->origin, vec3_scale(normal, -1),
                                                      search->reach + feature->radius, interval));
}

// Each edge and vertex costs a polynomial of twice the path's degree, so cheaper tests tell if they are near.
static void try_features(HitSearch *search, const Primitive *primitive, Interval interval) {
    ThickLine line;
    Feature feature;
    if (interval_is_empty(interval))
        return;
    interval = near_primitive(search, primitive, &line, interval);
    if (interval_is_empty(interval))
        return;
    primitive_feature(primitive, 0, &feature);
    try_feature(search, primitive, &feature);
    interval.end = smaller(interval.end, search->hit.s);
    if (feature.rank == RANK_FACE && !may_near_border(search, &feature, &line, interval))
        return;
    for (int i = 1; i < primitive_feature_count(primitive); i++) {
        primitive_feature(primitive, i, &feature);
        if (may_reach(search, &feature, &line, interval))
            try_feature(search, primitive, &feature);
    }
}

// A whole circle or sphere has nothing more to hit while the ball slides on it.
static bool is_all_active(const HitSearch *search, const Primitive *primitive) {
    for (int i = 0; i < search->active_count; i++)
        if (search->active[i].primitive == primitive && search->active[i].feature.rank == RANK_FACE &&
            search->active[i].feature.shape != FEATURE_PLANE && search->active[i].feature.voronoi_count == 0)
            return true;
    return false;
}

static real try_primitive(void *context, const Primitive *primitive, Interval interval,
                          const ThickLine *line) {
    HitSearch *search = context;
    search->features++;
    interval.end = smaller(interval.end, search->hit.s);
    if (primitive != search->likely && !is_all_active(search, primitive))
        try_features(search, primitive, clip_to_primitive(search, primitive, line, interval));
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
        if (search->likely && primitive_is_planar(search->likely) == (bvh->box.max.z == INFINITY))
            try_features(search, search->likely, interval);
        interval.end = smaller(interval.end, search->hit.s);
        if (!interval_is_empty(interval))
            bvh_query_trajectory(bvh, search->path, interval, search->reach, try_primitive, search);
    }
}

Hit first_hit(const Collider *collider, real size, const Trajectory *path, const Contact *active,
              int active_count, const Primitive *likely) {
    const Layer *solids = &collider->geometry->solids;
    const real reach = collider->shape.radius + HOP_TOLERANCES * ROUNDING * size;
    HitSearch search = {collider,
                        size,
                        reach,
                        active,
                        active_count,
                        likely && likely->kind != PRIMITIVE_PLANE ? likely : NULL,
                        path,
                        .horizon = path->end,
                        .hit = {HIT_NOTHING, .s = path->end}};
    if (path->degree == 0)
        return search.hit;
    for (size_t i = 0; i < solids->planes.count; i++)
        try_feature(&search, &solids->planes.items[i], &collider->planes[i]);
    for (int i = 0; i < LAYER_BVHS; i++)
        if (solids->bvhs[i].cells)
            search_bvh(&search, &solids->bvhs[i]);
    search.hit.features = search.features;
    return search.hit;
}

#include "collide/first_hit.h"

#include "collide/cull.h"
#include "collide/time_of_impact.h"

typedef struct {
    Hit *hit;
    const Space *space;
    const Support *support;
    const Trajectory *trajectory;
    real horizon;
} Search;

static bool is_held(const Support *support, const Feature *feature) {
    for (int i = 0; i < support->count; i++)
        if (feature_same_surface(&support->held[i].feature, feature))
            return true;
    return false;
}

// A rougher patch that lies flush on a held surface is never run into, yet the arc must end where it begins.
static void try_overlay(const Search *search, const Primitive *primitive, const Feature *feature) {
    const Vec3 start = search->trajectory->c[0];
    Contact patch = {primitive, *feature, .side = feature_side_of(feature, start)};
    contact_measure(&patch, search->space, start);
    bool overlays = false;
    for (int i = 0; i < search->support->count && fabs(patch.gap) <= TOUCH_TOLERANCES * patch.tolerance; i++)
        overlays |= contact_overlays(&patch, &search->support->held[i], search->space);
    real entry = 0;
    for (int i = 0; overlays && i < feature->voronoi_count; i++) {
        Poly outside;
        trajectory_above_plane(search->trajectory, feature->voronoi[i].origin,
                               vec3_scale(feature->voronoi[i].normal, -1), &outside);
        if (outside.c[0] > patch.tolerance)
            entry = larger(entry, poly_first_dip(&outside, 0, search->hit->s).begin);
    }
    if (entry > 0 && entry < search->hit->s) {
        search->hit->kind = HIT_SOON;
        search->hit->s = entry;
    }
}

static void try_feature(const Search *search, const Primitive *primitive, const Feature *feature) {
    if (search->space->rough && search->support->count > 0 && feature->voronoi_count > 0 &&
        feature->two_sided)
        try_overlay(search, primitive, feature);
    if (is_held(search->support, feature))
        return;
    const Space *space = search->space;
    Hit *hit = search->hit;
    const ImpactQuery query = {.trajectory = search->trajectory,
                               .radius = space->radius,
                               .tolerance = space_slack(space, feature, search->trajectory->c[0]),
                               .until = hit->s,
                               .horizon = search->horizon,
                               .grazes = space_is_stop(space, primitive)};
    TimeOfImpact touch;
    if (!time_of_impact(feature, &query, &touch) || (touch.s == hit->s && hit->kind != HIT_NOTHING))
        return;
    hit->kind = touch.penetrating ? HIT_PENETRATING : HIT_SURFACE;
    hit->s = touch.s;
    hit->contact.primitive = primitive;
    hit->contact.feature = *feature;
    hit->contact.side = touch.side;
}

static real reach_of(const Space *space) {
    return space->radius + HOP_TOLERANCES * ROUNDING * space->size;
}

static real try_piece(void *context, const Primitive *primitive, Interval interval) {
    const Search *search = context;
    const real reach = reach_of(search->space);
    Feature feature;
    primitive_feature(primitive, 0, &feature);
    const bool bordered = feature.two_sided; // the other features lie on its fences
    interval.end = smaller(interval.end, search->hit->s);
    if (bordered && !cull_to_face(search->trajectory, &feature, reach, &interval))
        return search->hit->s;
    try_feature(search, primitive, &feature);
    interval.end = smaller(interval.end, search->hit->s);
    if (bordered && !cull_nears_border(search->trajectory, &feature, reach, interval))
        return search->hit->s;
    for (int i = 1; i < primitive_feature_count(primitive); i++) {
        primitive_feature(primitive, i, &feature);
        try_feature(search, primitive, &feature);
    }
    return search->hit->s;
}

static real distance_of_terms(const Trajectory *trajectory, real s, const Bvh *bvh) {
    Vec3 terms = trajectory_terms(trajectory, s);
    return vec3_largest(isinf(bvh->box.max.z) ? vec3_with(terms, 2, 0) : terms);
}

static void search_tree(Search *search, const Bvh *bvh);

// Looks ahead from the start of the window, along the arc that the ball would have if it began there.
// False if that arc would be no better than this one.
static bool search_from_nearer(const Search *search, const Bvh *bvh, Interval window) {
    const Trajectory *trajectory = search->trajectory;
    const real terms = distance_of_terms(trajectory, window.end, bvh);
    if (terms <= FAR_AWAY * search->space->size)
        return false;
    const real begin = larger(window.begin - (window.end - window.begin), window.begin / 2);
    Trajectory nearer;
    trajectory_parabola(
        &nearer, trajectory_position(trajectory, begin), trajectory_derivative(trajectory, begin),
        vec3_scale(trajectory_acceleration(trajectory, begin), trajectory->unit * trajectory->unit));
    nearer.end = window.end - begin;
    if (!(distance_of_terms(&nearer, nearer.end, bvh) < terms / 4))
        return false;
    Hit ahead = {.s = nearer.end};
    // A fitted arc is not that parabola, and ends anyway.
    if (trajectory->degree <= 2)
        search_tree(&(Search){&ahead, search->space, search->support, &nearer, 0}, bvh);
    if (trajectory->degree > 2 || ahead.kind != HIT_NOTHING ||
        (search->hit->kind != HIT_NOTHING && search->hit->s <= window.end)) {
        search->hit->kind = HIT_SOON;
        search->hit->s = begin;
    }
    return true;
}

static void search_tree(Search *search, const Bvh *bvh) {
    const real reach = reach_of(search->space);
    const BvhIntervals windows = bvh_intervals(bvh, search->trajectory, reach);
    for (int i = 0; i < windows.count && windows.interval[i].begin <= search->hit->s; i++) {
        Interval window = windows.interval[i];
        if (search_from_nearer(search, bvh, window))
            continue;
        search->horizon = window.end;
        window.end = smaller(window.end, search->hit->s);
        bvh_query_trajectory(bvh, search->trajectory, window, reach, try_piece, search);
    }
}

void search_first_hit(Hit *hit, const Space *space, const Support *support, const Trajectory *trajectory) {
    const Layer *solids = &space->geometry->solids;
    Search search = {hit, space, support, trajectory, trajectory->end};
    hit->kind = HIT_NOTHING;
    hit->s = trajectory->end;
    if (trajectory->degree == 0)
        return;
    for (size_t i = 0; i < solids->planes.count; i++)
        try_feature(&search, &solids->planes.items[i], &space->planes[i]);
    for (int i = 0; i < LAYER_BVHS; i++)
        search_tree(&search, &solids->bvhs[i]);
}

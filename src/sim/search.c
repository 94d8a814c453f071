#include "sim/search.h"

#include "geom/cull.h"
#include "geom/touch.h"

typedef struct {
    Hit *hit;
    const Space *space;
    const Support *support;
    const Arc *arc;
    double horizon;
} Search;

static bool is_held(const Support *support, const Feature *feature) {
    for (int i = 0; i < support->count; i++)
        if (feature_same_surface(&support->held[i].feature, feature))
            return true;
    return false;
}

// A rougher patch that lies flush on a held surface is never run into, yet the arc must end where it begins.
static void try_overlay(const Search *search, const Piece *piece, const Feature *feature) {
    const Vec3 start = search->arc->c[0];
    Contact patch = {piece, *feature, .side = feature_side_of(feature, start)};
    contact_measure(&patch, search->space, start);
    bool overlays = false;
    for (int i = 0; i < search->support->count && fabs(patch.gap) <= TOUCH_SLACKS * patch.slack; i++)
        overlays |= contact_overlays(&patch, &search->support->held[i], search->space);
    double entry = 0;
    for (int i = 0; overlays && i < feature->fence_count; i++) {
        Poly outside;
        arc_above_plane(search->arc, feature->fences[i].origin, vec3_scale(feature->fences[i].normal, -1),
                        &outside);
        if (outside.c[0] > patch.slack)
            entry = larger(entry, poly_first_dip(&outside, 0, search->hit->s).begin);
    }
    if (entry > 0 && entry < search->hit->s) {
        search->hit->kind = HIT_SOON;
        search->hit->s = entry;
    }
}

static void try_feature(const Search *search, const Piece *piece, const Feature *feature) {
    if (search->space->rough && search->support->count > 0 && feature->fence_count > 0 && feature->two_sided)
        try_overlay(search, piece, feature);
    if (is_held(search->support, feature))
        return;
    const Space *space = search->space;
    Hit *hit = search->hit;
    const Probe probe = {.arc = search->arc,
                         .radius = space->radius,
                         .slack = space_slack(space, feature, search->arc->c[0]),
                         .until = hit->s,
                         .horizon = search->horizon,
                         .grazes = space_is_stop(space, piece)};
    Touch touch;
    if (!touch_first(feature, &probe, &touch) || (touch.s == hit->s && hit->kind != HIT_NOTHING))
        return;
    hit->kind = touch.sinking ? HIT_SINKING : HIT_SURFACE;
    hit->s = touch.s;
    hit->contact.piece = piece;
    hit->contact.feature = *feature;
    hit->contact.side = touch.side;
}

static double reach_of(const Space *space) {
    return space->radius + HOP_SLACKS * ROUNDING * space->size;
}

static double try_piece(void *context, const Piece *piece, Span span) {
    const Search *search = context;
    const double reach = reach_of(search->space);
    Feature feature;
    piece_feature(piece, 0, &feature);
    const bool bordered = feature.two_sided; // the other features lie on its fences
    span.end = smaller(span.end, search->hit->s);
    if (bordered && !cull_to_face(search->arc, &feature, reach, &span))
        return search->hit->s;
    try_feature(search, piece, &feature);
    span.end = smaller(span.end, search->hit->s);
    if (bordered && !cull_nears_border(search->arc, &feature, reach, span))
        return search->hit->s;
    for (int i = 1; i < piece_feature_count(piece); i++) {
        piece_feature(piece, i, &feature);
        try_feature(search, piece, &feature);
    }
    return search->hit->s;
}

static double distance_of_terms(const Arc *arc, double s, const Tree *tree) {
    Vec3 terms = arc_terms(arc, s);
    return vec3_largest(isinf(tree->box.max.z) ? vec3_with(terms, 2, 0) : terms);
}

static void search_tree(Search *search, const Tree *tree);

// Looks ahead from the start of the window, along the arc that the ball would have if it began there.
// False if that arc would be no better than this one.
static bool search_from_nearer(const Search *search, const Tree *tree, Span window) {
    const Arc *arc = search->arc;
    const double terms = distance_of_terms(arc, window.end, tree);
    if (terms <= FAR_AWAY * search->space->size)
        return false;
    const double begin = larger(window.begin - (window.end - window.begin), window.begin / 2);
    Arc nearer;
    arc_parabola(&nearer, arc_position(arc, begin), arc_slope(arc, begin),
                 vec3_scale(arc_acceleration(arc, begin), arc->unit * arc->unit));
    nearer.end = window.end - begin;
    if (!(distance_of_terms(&nearer, nearer.end, tree) < terms / 4))
        return false;
    Hit ahead = {.s = nearer.end};
    // A fitted arc is not that parabola, and ends anyway.
    if (arc->degree <= 2)
        search_tree(&(Search){&ahead, search->space, search->support, &nearer, 0}, tree);
    if (arc->degree > 2 || ahead.kind != HIT_NOTHING ||
        (search->hit->kind != HIT_NOTHING && search->hit->s <= window.end)) {
        search->hit->kind = HIT_SOON;
        search->hit->s = begin;
    }
    return true;
}

static void search_tree(Search *search, const Tree *tree) {
    const double reach = reach_of(search->space);
    const Windows windows = tree_windows(tree, search->arc, reach);
    for (int i = 0; i < windows.count && windows.span[i].begin <= search->hit->s; i++) {
        Span window = windows.span[i];
        if (search_from_nearer(search, tree, window))
            continue;
        search->horizon = window.end;
        window.end = smaller(window.end, search->hit->s);
        tree_along(tree, search->arc, window, reach, try_piece, search);
    }
}

void search_first_hit(Hit *hit, const Space *space, const Support *support, const Arc *arc) {
    const Layer *solids = &space->scene->solids;
    Search search = {hit, space, support, arc, arc->end};
    hit->kind = HIT_NOTHING;
    hit->s = arc->end;
    if (arc->degree == 0)
        return;
    for (size_t i = 0; i < solids->planes.count; i++)
        try_feature(&search, &solids->planes.items[i], &space->planes[i]);
    for (int i = 0; i < LAYER_TREES; i++)
        search_tree(&search, &solids->trees[i]);
}

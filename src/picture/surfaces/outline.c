// Everything is drawn with less and less detail until it fits. The detail is the most surfaces of one kind,
// and the most lines in one surface.
#include "picture/surfaces/outline.h"

#include "picture/surfaces/placement.h"
#include "picture/surfaces/sketch.h"

#include <stdlib.h>

enum { DETAIL_MAX = 1 << 14, POINTS_MAX = 80000, POINTS_PER_FIGURE = 2 };

typedef enum { RANK_OUT_OF_VIEW, RANK_IN_VIEW, RANK_TOUCHED, RANKS } Rank;

static bool is_in_view(const Geometry *geometry, uint32_t index, Aabb range) {
    Primitive primitive;
    const Surface *surface = &geometry->surfaces[index];
    const Pose pose = surface_pose(surface, 0);
    const size_t count = surface_primitive_count(surface);
    if (surface->movement)
        range = placement_box_back(range, &pose);
    for (uint32_t part = 0; part < count; part++)
        if (placement_primitive(surface, part, &primitive) &&
            (primitive.kind == PRIMITIVE_PLANE || geometry_repeats(geometry) ||
             aabb_overlaps(primitive_aabb(&primitive), range)))
            return true;
    return false;
}

static bool is_too_much(const Outline *outline) {
    return outline->points.count + POINTS_PER_FIGURE * outline->figures.count > POINTS_MAX;
}

// With more copies than the detail, a lattice is too fine to show.
static bool draw_copies(Sketch *sketch, const Geometry *geometry, uint32_t index) {
    const Surface *surface = &geometry->surfaces[index];
    const Pose pose = surface_pose(surface, 0);
    const Tiling tiling = sketch_tiling(surface, pose, geometry->period, sketch->pen.view->box);
    if (tiling_count(&tiling) > (real)sketch->detail)
        return false;
    for (size_t copy = 0; (real)copy < tiling_count(&tiling) && !is_too_much(sketch->pen.outline); copy++)
        sketch_copy(sketch, surface, pose, tiling_shift(&tiling, (real)copy));
    return true;
}

// Every so many of each kind and rank. False if that is too much.
static bool draw_some(Sketch *sketch, const Geometry *geometry, const Rank *ranks) {
    size_t total[SURFACE_KINDS][RANKS] = {{0}}, passed[SURFACE_KINDS][RANKS] = {{0}};
    const Surface *list = geometry->surfaces;
    Outline *outline = sketch->pen.outline;
    outline->points.count = outline->figures.count = outline->coarsened = outline->left_out = 0;
    for (size_t i = 0; i < geometry->surface_count; i++)
        total[list[i].kind][ranks[i]]++;
    for (uint32_t i = 0; i < geometry->surface_count; i++) {
        if (ranks[i] == RANK_OUT_OF_VIEW)
            continue;
        const size_t stride = 1 + (total[list[i].kind][ranks[i]] - 1) / sketch->detail;
        if (passed[list[i].kind][ranks[i]]++ % stride != 0 || !draw_copies(sketch, geometry, i))
            outline->left_out++;
        if (is_too_much(outline))
            return false;
    }
    return true;
}

// A backdrop is too large for its middle to give its depth.
static real depth_of(const Figure *figure) {
    return figure->backdrop ? -INFINITY : figure->depth;
}

// The painter's order; in a tie, that of the scene.
static int compare_figures(const void *first, const void *second) {
    const Figure *a = first, *b = second;
    if (depth_of(a) != depth_of(b))
        return depth_of(a) < depth_of(b) ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

void outline_sort(Outline *outline) {
    if (outline->figures.count > 0)
        qsort(outline->figures.items, outline->figures.count, sizeof(Figure), compare_figures);
}

void outline_build(Outline *outline, const Geometry *geometry, const bool *touched, const Shot *shot,
                   Aabb cell, const View *view) {
    *outline = (Outline){0};
    Rank *ranks = memory_resize(NULL, geometry->surface_count, sizeof *ranks);
    for (uint32_t i = 0; i < geometry->surface_count; i++)
        ranks[i] = !is_in_view(geometry, i, view_range(view, 1)) ? RANK_OUT_OF_VIEW
                   : touched && touched[i]                       ? RANK_TOUCHED
                                                                 : RANK_IN_VIEW;
    Sketch sketch = {{outline, .view = view}, shot->ball.position, .detail = DETAIL_MAX};
    while (!draw_some(&sketch, geometry, ranks))
        sketch.detail /= 2;
    sketch_bounds(&sketch, shot->world.bounds);
    sketch_bounds(&sketch, cell);
    sketch_free(&sketch);
    free(ranks);
    outline_sort(outline);
    outline->detail = sketch.detail;
}

void outline_free(Outline *outline) {
    free(outline->points.items);
    free(outline->figures.items);
}

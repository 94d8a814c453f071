#include "collide/overlap.h"

#include <stdlib.h>

typedef struct {
    Overlaps *overlaps;
    const Collider *collider;
    Vec3 centre;
    real radius;
} OverlapSearch;

Overlap *overlaps_of(const Overlaps *overlaps, uint32_t surface) {
    for (size_t i = 0; i < overlaps->count; i++)
        if (overlaps->items[i].primitive->surface == surface)
            return &overlaps->items[i];
    return NULL;
}

static void consider(void *context, const Primitive *primitive, const Feature *feature) {
    OverlapSearch *search = context;
    const SignedDistance distance = feature_distance(feature, search->centre);
    const real side = feature_side(feature, distance.value);
    const Overlap overlap = {primitive, side * distance.value, vec3_scale(distance.normal, side)};
    if (overlap.distance >= search->radius ||
        !feature_region_contains(feature, search->centre, ROUNDING * collider_size(search->collider)))
        return;
    Overlap *known = overlaps_of(search->overlaps, primitive->surface);
    if (!known)
        ARRAY_PUSH(*search->overlaps, overlap);
    else if (overlap.distance < known->distance)
        *known = overlap;
}

static int by_surface(const void *a, const void *b) {
    return primitive_compare(((const Overlap *)a)->primitive, ((const Overlap *)b)->primitive);
}

void overlaps_find(Overlaps *overlaps, const Collider *collider, Vec3 centre, real radius) {
    OverlapSearch search = {overlaps, collider, centre, radius};
    overlaps->count = 0;
    collider_query_point(collider, (Sum){0, 0}, centre, collider->shape.radius, consider, &search);
    ARRAY_SORT(*overlaps, by_surface);
}

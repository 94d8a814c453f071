#include "collide/overlap.h"

#include <stdlib.h>

typedef struct {
    Overlaps *overlaps;
    const Space *space;
    Vec3 centre;
    bool out_of_memory;
} Finding;

Overlap *overlaps_of(const Overlaps *overlaps, uint32_t surface) {
    for (size_t i = 0; i < overlaps->count; i++)
        if (overlaps->items[i].primitive->surface == surface)
            return &overlaps->items[i];
    return NULL;
}

static void consider(void *context, const Primitive *primitive, const Feature *feature) {
    Finding *finding = context;
    const SignedDistance distance = feature_distance(feature, finding->centre);
    const real side = feature_side(feature, distance.height);
    const Overlap overlap = {primitive, side * distance.height, vec3_scale(distance.normal, side)};
    if (overlap.distance >= finding->space->true_radius ||
        !feature_region_contains(feature, finding->centre, ROUNDING * finding->space->size))
        return;
    Overlap *known = overlaps_of(finding->overlaps, primitive->surface);
    if (!known)
        finding->out_of_memory |= !ARRAY_PUSH(*finding->overlaps, overlap);
    else if (overlap.distance < known->distance)
        *known = overlap;
}

static int by_surface(const void *a, const void *b) {
    return primitive_compare(((const Overlap *)a)->primitive, ((const Overlap *)b)->primitive);
}

bool overlaps_find(Overlaps *overlaps, const Space *space, Vec3 centre) {
    Finding finding = {overlaps, space, centre, false};
    overlaps->count = 0;
    space_near(space, centre, space->radius, consider, &finding);
    if (overlaps->count > 1)
        qsort(overlaps->items, overlaps->count, sizeof *overlaps->items, by_surface);
    return !finding.out_of_memory;
}

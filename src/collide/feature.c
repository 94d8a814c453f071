#include "collide/feature.h"

bool feature_region_contains(const Feature *feature, Vec3 point, real margin) {
    for (int i = 0; i < feature->voronoi_count; i++)
        if (voronoi_depth(&feature->voronoi[i], point) < -margin)
            return false;
    return true;
}

bool feature_same_surface(const Feature *a, const Feature *b) {
    return a->shape == b->shape && a->radius == b->radius && vec3_equal(a->origin, b->origin) &&
           vec3_equal(a->axis, b->axis);
}

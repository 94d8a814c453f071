// Everything is drawn with less and less detail until it fits. The detail is the most surfaces of one kind,
// and the most lines in one surface.
#include "picture/surfaces/outline.h"

#include "picture/surfaces/sketch.h"

#include <stdlib.h>

enum { DETAIL_MAX = 1 << 14, POINTS_MAX = 80000, POINTS_PER_SURFACE = 2 };

// Every so many of each kind, with those that were touched as a kind apart. False if that is too much.
static bool draw_some(Sketch *sketch, const Geometry *geometry, const bool *touched) {
    size_t total[SURFACE_KINDS][2] = {{0}}, passed[SURFACE_KINDS][2] = {{0}}, drawn = 0;
    const Surface *list = geometry->surfaces;
    for (size_t i = 0; i < geometry->surface_count; i++)
        total[list[i].kind][touched && touched[i]]++;
    for (uint32_t i = 0; i < geometry->surface_count; i++) {
        const size_t stride = 1 + (total[list[i].kind][touched && touched[i]] - 1) / sketch->detail;
        if (passed[list[i].kind][touched && touched[i]]++ % stride != 0)
            continue;
        sketch_surface(sketch, list, i);
        if (sketch->outline->points.count + POINTS_PER_SURFACE * ++drawn > POINTS_MAX)
            return false;
    }
    sketch->outline->left_out = geometry->surface_count - drawn;
    return true;
}

bool outline_build(Outline *outline, const Geometry *geometry, const bool *touched, Aabb bounds,
                   const View *view) {
    *outline = (Outline){0};
    Sketch sketch = {outline, view, .detail = DETAIL_MAX};
    for (; !draw_some(&sketch, geometry, touched); sketch.detail /= 2)
        outline->points.count = outline->figures.count = outline->coarsened = 0;
    sketch_bounds(&sketch, bounds);
    return !sketch.out_of_memory;
}

void outline_free(Outline *outline) {
    free(outline->points.items);
    free(outline->figures.items);
}

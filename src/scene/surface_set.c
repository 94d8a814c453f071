#include "scene/surface_set.h"

#include <string.h>

void surface_set_add(SurfaceSet *set, uint32_t index) {
    int place = 0;
    while (place < set->count && set->index[place] < index)
        place++;
    if (set->count == SURFACE_SET_MAX || (place < set->count && set->index[place] == index))
        return;
    for (int i = set->count++; i > place; i--)
        set->index[i] = set->index[i - 1];
    set->index[place] = index;
}

bool surface_set_equal(const SurfaceSet *a, const SurfaceSet *b) {
    return a->count == b->count && memcmp(a->index, b->index, (size_t)a->count * sizeof *a->index) == 0;
}

bool surface_set_has(const SurfaceSet *set, uint32_t index) {
    for (int i = 0; i < set->count; i++)
        if (set->index[i] == index)
            return true;
    return false;
}

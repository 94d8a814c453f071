#include "scene/surface.h"

const SurfaceForm surface_forms[SURFACE_KINDS] = {
    [SURFACE_PLANE] = {"plane", .points = 1},
    [SURFACE_BAR] = {"bar", .points = 1, .numbers = 2, .planar = true},
    [SURFACE_WALL] = {"wall", .points = 2, .more_points = true, .planar = true},
    [SURFACE_CIRCLE] = {"circle", .points = 1, .numbers = 1, .planar = true},
    [SURFACE_ARC] = {"arc", .points = 1, .numbers = 3, .planar = true},
    [SURFACE_ELLIPSE] = {"ellipse", .points = 1, .numbers = 2, .planar = true},
    [SURFACE_CURVE] = {"curve", .numbers = 2, .planar = true},
    [SURFACE_PATH] = {"path", .planar = true},
    [SURFACE_BOX] = {"box", .points = 2},
    [SURFACE_SPHERE] = {"sphere", .points = 1, .numbers = 1},
    [SURFACE_ROD] = {"rod", .points = 2, .numbers = 1},
    [SURFACE_POLYGON] = {"polygon", .points = 3, .more_points = true},
    [SURFACE_MESH] = {"mesh", .points = 0},
    [SURFACE_RANDOM_BARS] = {"random-bars", .numbers = 1},
};

bool restitution_fail(const Formula *formula, real speed, Problem *problem) {
    return FAIL(problem, "the restitution %.200s has no value for v = %.6g", formula->text, (double)speed);
}

Surface surface_new(SurfaceKind kind) {
    return (Surface){
        .kind = kind, .planar = surface_forms[kind].planar, .material = MATERIAL_UNSET, .scale = 1};
}

void surface_free(Surface *surface) {
    free(surface->name);
    free(surface->points);
    mesh_free(surface->borrows_mesh ? NULL : surface->mesh);
    curve_free(surface->curve);
    free(surface->movement);
    *surface = surface_new(surface->kind);
}

const char *default_name(const char *kind, uint32_t ordinal, NameBuffer *buffer) {
    // From the end backwards: snprintf would take longer than the bounce that this names.
    char *start = buffer->text + sizeof buffer->text - 1;
    *start = '\0';
    for (uint32_t rest = ordinal; rest > 0; rest /= 10)
        *--start = (char)('0' + rest % 10);
    for (const char *end = strchr(kind, '\0'); end > kind;)
        *--start = *--end;
    return start;
}

const char *surface_name(const Surface *surface, NameBuffer *buffer) {
    return surface->name ? surface->name
                         : default_name(surface_forms[surface->kind].name, surface->ordinal, buffer);
}

real surface_arc_extent(const Surface *arc) {
    real extent = arc->numbers[ARC_TO] - arc->numbers[ARC_FROM];
    return extent > 0 ? smaller(extent, 360) : 360 + fmod(extent, 360);
}

Interval surface_degrees(const Surface *surface) {
    const real from = surface->kind == SURFACE_ARC ? fmod(surface->numbers[ARC_FROM], 360) : 0;
    return (Interval){from, from + (surface->kind == SURFACE_ARC ? surface_arc_extent(surface) : 360)};
}

size_t surface_primitive_count(const Surface *surface) {
    if (surface->curve)
        return surface->curve->pieces.count;
    switch (surface->kind) {
    case SURFACE_WALL:
        return surface->point_count - !surface->closed;
    case SURFACE_ARC:
        return (size_t)ceil(surface_arc_extent(surface) / 90);
    case SURFACE_BOX:
        return surface->planar ? 4 : 12;
    case SURFACE_POLYGON:
    case SURFACE_MESH:
        return surface->mesh->triangles.count;
    case SURFACE_RANDOM_BARS:
        return (size_t)surface->numbers[BARS_COUNT];
    case SURFACE_PLANE:
    case SURFACE_BAR:
    case SURFACE_CIRCLE:
    case SURFACE_ELLIPSE:
    case SURFACE_CURVE:
    case SURFACE_PATH:
    case SURFACE_SPHERE:
    case SURFACE_ROD:
        break;
    }
    return 1;
}

bool surfaces_add(Surfaces *surfaces, Surface *surface, Problem *problem) {
    size_t total = surfaces->primitive_count + surface_primitive_count(surface);
    surface->ordinal = ++surfaces->of_kind[surface->kind];
    surface->clockwise = surface->closed && polygon_area(surface->points, surface->point_count).z < 0;
    if (!primitives_fit((double)total, problem)) {
        surface_free(surface);
        return false;
    }
    ARRAY_PUSH(surfaces->list, *surface);
    surfaces->primitive_count = total;
    *surface = surface_new(surface->kind);
    return true;
}

void surfaces_free(Surfaces *surfaces) {
    for (size_t i = 0; i < surfaces->list.count; i++)
        surface_free(&surfaces->list.items[i]);
    free(surfaces->list.items);
    *surfaces = (Surfaces){0};
}

void surface_set_add(SurfaceSet *set, uint32_t index) {
    if (set->count == SURFACE_SET_MAX || surface_set_has(set, index))
        return;
    int place = set->count++;
    for (; place > 0 && set->index[place - 1] > index; place--)
        set->index[place] = set->index[place - 1];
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

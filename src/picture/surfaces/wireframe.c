// Vertex clustering: the first vertex in each cell of a grid stands for them all. The grid begins finer than
// the picture, where it only joins the copies of one vertex, and grows coarser until few enough edges are
// left.
#include "picture/surfaces/wireframe.h"

#include "base/random.h"
#include "math/aabb.h"
#include "picture/tolerance.h"

#include <stdlib.h>

enum { AXIS_BITS = 16 };

#define COARSENING 1.25

// Along the longest side, once the finest grid has failed. More would not show.
#define COARSE_CELLS_MAX (0.5 / PICTURE_ERROR)

// A cell of the grid, or an edge between two.
typedef struct {
    uint64_t key; // 0 for a free place
    Vec3 value;   // a cell's vertex; or the sum of the ways in which an edge's triangles lead off it
    int triangles;
} Entry;

// A hash table that is never more than half full.
typedef struct {
    Entry *entries;
    size_t size, count;
} Map;

typedef struct {
    const Mesh *mesh;
    Aabb box;
    real cells_per_length;
    Map cells, edges;
} Sieve;

// NULL if it is full.
static Entry *map_find(Map *map, uint64_t key, Vec3 value) {
    size_t place = (size_t)(random_next(&(Random){key}) % map->size);
    while (map->entries[place].key != key && map->entries[place].key != 0)
        place = (place + 1) % map->size;
    if (map->entries[place].key == 0 && 2 * ++map->count > map->size)
        return NULL;
    if (map->entries[place].key == 0)
        map->entries[place] = (Entry){key, .value = value};
    return &map->entries[place];
}

static Entry *cell_of(Sieve *sieve, Vec3 vertex) {
    uint64_t key = 1;
    for (int axis = 0; axis < 3; axis++)
        key = key << AXIS_BITS |
              (uint64_t)(vec3_get(vec3_sub(vertex, sieve->box.min), axis) * sieve->cells_per_length);
    return map_find(&sieve->cells, key, vertex);
}

static bool add_triangle(Sieve *sieve, const Triangle *triangle) {
    uint64_t place[3];
    Vec3 corner[3];
    for (int k = 0; k < 3; k++) {
        const Entry *cell = cell_of(sieve, sieve->mesh->vertices.items[triangle->corner[k]]);
        if (!cell)
            return false;
        place[k] = (uint64_t)(cell - sieve->cells.entries);
        corner[k] = cell->value;
    }
    for (int k = 0; k < 3; k++) {
        const uint64_t a = place[k], b = place[(k + 1) % 3];
        if (a == b)
            continue;
        Entry *edge = map_find(&sieve->edges, a < b ? a << 32 | b : b << 32 | a, VEC3_ZERO);
        if (!edge)
            return false;
        const Vec3 off = vec3_across(vec3_sub(corner[(k + 2) % 3], corner[k]),
                                     vec3_unit(vec3_sub(corner[(k + 1) % 3], corner[k])));
        edge->value = vec3_add(edge->value, vec3_unit_or_zero(off));
        edge->triangles++;
    }
    return true;
}

static bool is_within_a_face(const Entry *edge) {
    return edge->triangles % 2 == 0 && vec3_length(edge->value) <= PICTURE_ERROR;
}

static bool add_triangles(Sieve *sieve) {
    memset(sieve->cells.entries, 0, (sieve->cells.size + sieve->edges.size) * sizeof(Entry));
    sieve->cells.count = sieve->edges.count = 0;
    for (size_t i = 0; i < sieve->mesh->triangles.count; i++)
        if (!add_triangle(sieve, &sieve->mesh->triangles.items[i]))
            return false;
    return true;
}

bool wireframe_build(Wireframe *frame, const Surface *mesh, size_t most) {
    *frame = (Wireframe){0};
    Sieve sieve = {mesh->mesh, .box = AABB_EMPTY};
    const size_t triangles = sieve.mesh->triangles.count,
                 size = 2 * (3 * triangles < most ? 3 * triangles : most) + 1;
    for (size_t i = 0; i < 3 * triangles; i++)
        sieve.box = aabb_including(
            sieve.box, sieve.mesh->vertices.items[sieve.mesh->triangles.items[i / 3].corner[i % 3]]);
    Entry *entries = malloc(2 * size * sizeof *entries);
    if (!entries)
        return false;
    sieve.cells = (Map){entries, size, 0};
    sieve.edges = (Map){entries + size, size, 0};
    sieve.cells_per_length = ((1 << AXIS_BITS) - 1) / larger(aabb_extent(sieve.box), 1 / RANGE_MAX);
    for (; !add_triangles(&sieve); frame->coarse = true)
        sieve.cells_per_length =
            smaller(sieve.cells_per_length / COARSENING, COARSE_CELLS_MAX / aabb_extent(sieve.box));
    bool ok = true;
    for (const Entry *edge = sieve.edges.entries; ok && edge < sieve.edges.entries + size; edge++)
        if (edge->key != 0 && (frame->coarse || !is_within_a_face(edge)))
            ok = ARRAY_PUSH(frame->wires,
                            ((Wire){vec3_madd(mesh->at, entries[edge->key >> 32].value, mesh->scale),
                                    vec3_madd(mesh->at, entries[(uint32_t)edge->key].value, mesh->scale)}));
    free(entries);
    return ok;
}

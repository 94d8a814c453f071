// Vertex clustering: the first vertex in each cell of a grid stands for them all. The grid begins finer than
// the picture, where it only joins the copies of one vertex, and grows coarser until few enough edges are
// left.
#include "picture/wireframe.h"

#include "base/random.h"

enum { AXIS_BITS = 16, PLACE_BITS = 21 };

// The length of an edge's `value` when its two triangles meet at 30 degrees from flat: 2 sin 15.
#define CREASE 0.5176

#define COARSENING 1.25

// Along the longest side, once the finest grid has failed. More would not show.
#define COARSE_CELLS_MAX (0.5 / PICTURE_ERROR)

// A cell of the grid, an edge between two, or a triangle between three.
typedef struct {
    uint64_t key; // 0 for a free place
    Vec3 value;   // a cell's vertex; or the sum of the ways in which an edge's triangles lead off it
    Vec3 off[2];  // the first two of those
    int triangles;
} Entry;

// A hash table that is never more than half full.
typedef struct {
    Entry *entries;
    size_t size, count;
} Map;

typedef struct {
    const Surface *mesh;
    Wireframe *frame;
    Aabb range, box; // the box is that of the triangles that reach into the range
    real cells_per_length;
    Map cells, edges, triangles;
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

// False if it is out of the range.
static bool place_triangle(const Sieve *sieve, size_t index, Facet *facet) {
    const Mesh *mesh = sieve->mesh->mesh;
    Aabb box = AABB_EMPTY;
    for (int k = 0; k < 3; k++) {
        facet->corner[k] =
            vec3_madd(sieve->mesh->at, mesh->vertices.items[mesh->triangles.items[index].corner[k]],
                      sieve->mesh->scale);
        box = aabb_including(box, facet->corner[k]);
    }
    return aabb_overlaps(box, sieve->range);
}

// From the first cell to the second, of a triangle whose last corner is in the third.
static bool add_edge(Sieve *sieve, uint64_t from, uint64_t to, uint64_t third) {
    if (from == to)
        return true;
    Entry *edge = map_find(&sieve->edges, from << PLACE_BITS | to, VEC3_ZERO);
    if (!edge || third == from || third == to)
        return edge;
    const Entry *cells = sieve->cells.entries;
    const Vec3 way = vec3_unit(vec3_sub(cells[to].value, cells[from].value));
    const Vec3 off = vec3_unit_or_zero(vec3_across(vec3_sub(cells[third].value, cells[from].value), way));
    edge->value = vec3_add(edge->value, off);
    if (edge->triangles < 2)
        edge->off[edge->triangles] = off;
    edge->triangles++;
    return true;
}

static bool add_triangle(Sieve *sieve, Facet facet) {
    uint64_t place[3]; // rising
    for (int k = 0; k < 3; k++) {
        const Entry *cell = cell_of(sieve, facet.corner[k]);
        if (!cell)
            return false;
        int at = k;
        for (; at > 0 && sieve->cells.entries + place[at - 1] > cell; at--)
            place[at] = place[at - 1];
        place[at] = (uint64_t)(cell - sieve->cells.entries);
        facet.corner[k] = cell->value;
    }
    const uint64_t a = place[0], b = place[1], c = place[2];
    if (a < b && b < c) {
        Entry *seen = map_find(&sieve->triangles, (a << PLACE_BITS | b) << PLACE_BITS | c, VEC3_ZERO);
        if (!seen || seen->triangles++ > 0)
            return seen;
        sieve->frame->facets.items[sieve->frame->facets.count++] = facet;
    }
    return add_edge(sieve, a, b, c) && add_edge(sieve, b, c, a) && add_edge(sieve, a, c, b);
}

// False if there are too many.
static bool add_triangles(Sieve *sieve) {
    memset(sieve->cells.entries, 0, 3 * sieve->cells.size * sizeof(Entry));
    sieve->cells.count = sieve->edges.count = sieve->triangles.count = sieve->frame->facets.count = 0;
    Facet facet;
    for (size_t i = 0; i < sieve->mesh->mesh->triangles.count; i++)
        if (place_triangle(sieve, i, &facet) && !add_triangle(sieve, facet))
            return false;
    return true;
}

// Merged vertices make creases and folds that the mesh does not have, so then only its border counts.
static void add_wire(const Sieve *sieve, const Entry *edge) {
    const real bend = vec3_length(edge->value);
    const Entry *cells = sieve->cells.entries;
    const Wire wire = {cells[edge->key >> PLACE_BITS].value,
                       cells[edge->key % (1 << PLACE_BITS)].value,
                       {edge->off[0], edge->off[1]},
                       edge->triangles < 2 || (!sieve->frame->is_coarse && bend > CREASE)};
    const bool within_a_face = edge->triangles > 0 && edge->triangles % 2 == 0 && bend <= PICTURE_ERROR;
    if (!within_a_face)
        ARRAY_PUSH(sieve->frame->wires, wire);
}

// Returns how many triangles reach into the range.
static size_t find_box(Sieve *sieve) {
    size_t count = 0;
    Facet facet;
    sieve->box = AABB_EMPTY;
    for (size_t i = 0; i < sieve->mesh->mesh->triangles.count; i++)
        if (place_triangle(sieve, i, &facet)) {
            count++;
            for (int k = 0; k < 3; k++)
                sieve->box = aabb_including(sieve->box, facet.corner[k]);
        }
    return count;
}

void wireframe_build(Wireframe *frame, const Surface *mesh, Aabb range, size_t most) {
    *frame = (Wireframe){0};
    Sieve sieve = {mesh, frame, .range = range};
    const size_t triangles = find_box(&sieve), size = 2 * (3 * triangles < most ? 3 * triangles : most) + 1;
    ARRAY_RESERVE(frame->facets, size);
    Entry *entries = memory_resize(NULL, 3 * size, sizeof *entries);
    sieve.cells = (Map){entries, size, 0};
    sieve.edges = (Map){entries + size, size, 0};
    sieve.triangles = (Map){entries + 2 * size, size, 0};
    sieve.cells_per_length = ((1 << AXIS_BITS) - 1) / larger(aabb_extent(sieve.box), 1 / RANGE_MAX);
    for (; !add_triangles(&sieve); frame->is_coarse = true)
        sieve.cells_per_length =
            smaller(sieve.cells_per_length / COARSENING, COARSE_CELLS_MAX / aabb_extent(sieve.box));
    for (const Entry *edge = sieve.edges.entries; edge < sieve.edges.entries + size; edge++)
        if (edge->key != 0)
            add_wire(&sieve, edge);
    free(entries);
}

void wireframe_free(Wireframe *frame) {
    free(frame->wires.items);
    free(frame->facets.items);
}

bool wire_is_on_silhouette(const Wire *wire, Vec3 near) {
    const Vec3 across = vec3_cross(near, vec3_unit(vec3_sub(wire->to, wire->from)));
    const real first = vec3_dot(across, wire->off[0]), second = vec3_dot(across, wire->off[1]);
    return smaller(first, second) >= -PICTURE_ERROR || larger(first, second) <= PICTURE_ERROR;
}

#include "picture/outline.h"

#include "base/random.h"
#include "collide/primitive.h"

// Vertex clustering: the first vertex in each cell of a grid stands for them all. The grid begins finer than
// the picture, where it only joins the copies of one vertex, and grows coarser until few enough edges are
// left.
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

static void wireframe_build(Wireframe *frame, const Surface *mesh, Aabb range, size_t most) {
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

static void wireframe_free(Wireframe *frame) {
    free(frame->wires.items);
    free(frame->facets.items);
}

// True unless its triangles lie on opposite sides of it, when it is seen from the direction `near`.
static bool wire_is_on_silhouette(const Wire *wire, Vec3 near) {
    const Vec3 across = vec3_cross(near, vec3_unit(vec3_sub(wire->to, wire->from)));
    const real first = vec3_dot(across, wire->off[0]), second = vec3_dot(across, wire->off[1]);
    return smaller(first, second) >= -PICTURE_ERROR || larger(first, second) <= PICTURE_ERROR;
}

// One surface.

static bool is_solid_box(const Surface *surface) {
    return surface->kind == SURFACE_BOX && !surface->planar && !surface->revolved;
}

// The far sides are shaded if the box holds the ball, and else the near ones.
static void draw_box(Pen *pen, Vec3 min, Vec3 max, bool holds_ball) {
    for (int side = 0; side < 6; side++) {
        const int axis = (side + 2) % 3, u = (axis + 1) % 3;
        const real level = vec3_get(side < 3 ? min : max, axis);
        const Vec3 low = vec3_with(min, axis, level), high = vec3_with(max, axis, level);
        pen_add(pen, low);
        pen_add(pen, vec3_with(low, u, vec3_get(max, u)));
        pen_add(pen, high);
        pen_add(pen, vec3_with(high, u, vec3_get(min, u)));
        const bool is_far = (vec3_get(pen->near, axis) > 0) == (side < 3);
        pen_polygon(pen, STROKE_SOLID, is_far == holds_ball);
    }
}

// The part that is within a box, all in the world's frame. In 2D that is the edge of its cut at the front. In
// 3D it has no edges of its own, so they are faint unless they are all that shows of it.
static void draw_plane(Pen *pen, Vec3 origin, Vec3 normal, Aabb within, Vec3 ball) {
    pen_place(pen, (Pose){0});
    const Vec3 centre = aabb_centre(within),
               foot = vec3_madd(centre, normal, vec3_dot(normal, vec3_sub(origin, centre)));
    Vec3 out = vec3_scale(vec3_any_across(normal), 2 * aabb_extent(within));
    for (int k = 0; k < 4; k++, out = vec3_cross(normal, out))
        pen_add(pen, vec3_add(foot, out));
    pen_add(pen, pen->draft.items->at);
    // A plane that lies in a side of the box must not be lost to rounding.
    const Vec3 margin =
        vec3_zeros(normal) == 2 ? vec3_times(vec3_abs(normal), view_error(pen->view)) : VEC3_ZERO;
    const Polyline cut =
        polygon_clipped(&pen->draft, (Aabb){vec3_sub(within.min, margin), vec3_add(within.max, margin)});
    pen->draft.count = 0;
    for (size_t i = 1; i < cut.count; i++)
        if (pen->view->spatial || cut.items[i].at.z > centre.z)
            pen_add(pen, vec3_times(cut.items[i].at, (Vec3){1, 1, pen->view->spatial}));
    free(cut.items);
    const real facing = vec3_dot(normal, pen->view->near);
    if (pen->view->spatial)
        pen_polygon(pen, fabs(facing) > PICTURE_ERROR ? STROKE_WIRE : STROKE_SOLID,
                    facing * vec3_dot(normal, vec3_sub(ball, origin)) >= 0);
    else
        pen_line(pen, STROKE_SOLID);
}

// The shading shows the shape of a fine mesh, but a sensor has none.
static void draw_mesh(Pen *pen, const Wireframe *frame) {
    ARRAY_EACH(const Facet, facet, frame->facets) {
        for (int k = 0; k < 3; k++)
            pen_add(pen, facet->corner[k]);
        pen_polygon(pen, STROKE_NONE, true);
    }
    const bool every_edge = frame->facets.count <= SIMPLE_MESH || pen->surface->sensor;
    ARRAY_EACH(const Wire, wire, frame->wires) {
        const bool is_bold = wire->is_sharp || (!frame->is_coarse && wire_is_on_silhouette(wire, pen->near));
        if (is_bold || every_edge)
            pen_segment(pen, wire->from, wire->to, is_bold && !frame->is_coarse ? STROKE_SOLID : STROKE_WIRE);
    }
}

// The ball is in the surface's own frame.
static void draw_copy(const Outline *outline, Pen *pen, Pose pose, Vec3 ball) {
    const Surface *surface = pen->surface = outline->surface;
    const Vec3 *points = surface->points;
    const bool holds_ball = surface->kind == SURFACE_BOX && !surface->revolved &&
                            aabb_contains((Aabb){points[0], points[1]}, ball);
    pen->is_backdrop = holds_ball || surface->kind == SURFACE_PLANE;
    pen_place(pen, pose);
    Primitive plane;
    if (surface->kind == SURFACE_PLANE && surface_primitive(surface, 0, &plane))
        draw_plane(pen, pose_point(&pose, plane.flat.corner[0]), pose_direction(&pose, plane.flat.normal),
                   pen->box, pose_point(&pose, ball));
    else if (surface->kind == SURFACE_MESH)
        draw_mesh(pen, &outline->wireframe);
    else if (is_solid_box(surface))
        draw_box(pen, points[0], points[1], holds_ball);
    else
        profile_draw(&outline->profile, pen, ball);
    // A circle that turns has a spoke, or it would seem to stand still.
    if (surface->kind == SURFACE_CIRCLE && surface->planar && turn_varies(surface)) {
        const Vec3 hub = vec3_with(points[0], 2, pen->view->spatial ? pen->own_box.max.z : 0);
        pen_segment(pen, hub, vec3_madd(hub, vec3_axis(0), surface->numbers[ROUND_RADIUS]), STROKE_WIRE);
    }
}

Outline outline_of(const Surface *surface, const View *view, Aabb range, size_t detail) {
    Outline outline = {.surface = surface};

    if (surface->kind == SURFACE_MESH)
        wireframe_build(&outline.wireframe, surface, range, detail);
    else if (surface->kind != SURFACE_PLANE && !is_solid_box(surface))
        outline.profile = profile_of(surface, view, range, detail);
    outline.is_coarse = outline.wireframe.is_coarse || outline.profile.is_coarse;
    return outline;
}

void outline_free(Outline *outline) {
    profile_free(&outline->profile);
    wireframe_free(&outline->wireframe);
}

// The same faces are shaded in every pose: those that face the ball at the start.
bool outline_draw(const Outline *outline, Pen *pen, const Scenery *scenery, Pose pose, Tiling copies,
                  size_t most) {
    Pose start = surface_pose(outline->surface, 0);
    if (runs_along_z(outline->surface))
        pose.shift.z = start.shift.z = 0;
    if (tiling_count(&copies) > (real)most)
        return false;
    for (size_t copy = 0; (real)copy < tiling_count(&copies) && pen->group->cost <= most; copy++) {
        const Vec3 offset = tiling_shift(&copies, (real)copy);
        Pose placed = pose;
        placed.shift = vec3_add(pose.shift, offset);
        draw_copy(outline, pen, placed, pose_point_back(&start, vec3_sub(scenery->ball, offset)));
    }
    return pen->group->cost <= most;
}

void outline_draw_sides(Pen *pen, Aabb bounds) {
    pen->surface = NULL;
    for (int side = 0; side < (pen->view->spatial ? 6 : 4) && aabb_overlaps(bounds, pen->box); side++) {
        const Vec3 normal = vec3_axis(side / 2);
        const real level = vec3_get(side % 2 ? bounds.max : bounds.min, side / 2);
        if (isfinite(level))
            draw_plane(pen, vec3_scale(normal, level), normal, aabb_intersection(bounds, pen->box),
                       VEC3_ZERO);
    }
}

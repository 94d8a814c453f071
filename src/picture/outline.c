#include "picture/outline.h"

#include "base/random.h"
#include "collide/primitive.h"

// The length of a wire's `off_sum` when its two triangles meet at 30 degrees from flat: 2 sin 15.
#define CREASE 0.5176

// A mesh is simplified by vertex clustering: the first vertex in each cell of a grid stands for them all. The
// grid begins finer than the picture, where it only joins the copies of one vertex, and grows coarser until
// few enough edges are left.

enum { AXIS_BITS = 16 };

#define COARSENING 1.25

// Along the longest side, once the finest grid has failed. More would not show.
#define COARSE_CELLS_MAX (0.5 / PICTURE_ERROR)

// Of a hash table. A cell's key is a hash of its place, and that of an edge or a triangle is the sum of the
// keys of its cells.
typedef struct {
    uint64_t key; // 0 if the slot is free
    size_t index; // of the cell's vertex, the edge's wire, or the triangle's first vertex
} Slot;

typedef struct {
    Outline *outline;
    ARRAY(Vec3) vertices; // three for each triangle that reaches into the range
    Aabb box;             // round those
    real cells_per_length;
    ARRAY(Slot) table; // its count is that of the slots in use
} Sieve;

// The index that a key has. A new key gets this one.
static size_t index_of(Sieve *sieve, uint64_t key, size_t index) {
    Slot *slots = sieve->table.items;
    size_t place = key % sieve->table.capacity;
    while (slots[place].key != key && slots[place].key != 0)
        place = (place + 1) % sieve->table.capacity;
    if (slots[place].key == 0) {
        slots[place] = (Slot){key, index};
        sieve->table.count++;
    }
    return slots[place].index;
}

static uint64_t cell_key(const Sieve *sieve, Vec3 vertex) {
    const Vec3 cell = vec3_scale(vec3_sub(vertex, sieve->box.min), sieve->cells_per_length);
    return random_next(
        &(Random){((uint64_t)cell.x << AXIS_BITS | (uint64_t)cell.y) << AXIS_BITS | (uint64_t)cell.z});
}

// Of a triangle with this third corner. One that has collapsed leaves only the wire.
static void add_edge(Sieve *sieve, uint64_t key, Vec3 from, Vec3 to, Vec3 third) {
    Outline *outline = sieve->outline;
    const size_t index = index_of(sieve, key, outline->wires.count);
    if (index == outline->wires.count)
        ARRAY_PUSH(outline->wires, ((Wire){from, .to = to}));
    if (vec3_equal(third, from) || vec3_equal(third, to))
        return;
    Wire *wire = &outline->wires.items[index];
    const Vec3 off = vec3_unit_or_zero(vec3_across(vec3_sub(third, from), vec3_unit(vec3_sub(to, from))));
    wire->off_sum = vec3_add(wire->off_sum, off);
    if (wire->triangles < 2)
        wire->off[wire->triangles] = off;
    wire->triangles++;
}

// From this vertex on. A triangle that the outline has already is left out.
static void add_triangle(Sieve *sieve, size_t first) {
    uint64_t keys[3];
    Vec3 corners[3];
    for (size_t k = 0; k < 3; k++) {
        keys[k] = cell_key(sieve, sieve->vertices.items[first + k]);
        corners[k] = sieve->vertices.items[index_of(sieve, keys[k], first + k)];
    }
    const bool has_area = keys[0] != keys[1] && keys[1] != keys[2] && keys[2] != keys[0];
    if (has_area && index_of(sieve, keys[0] + keys[1] + keys[2], first) != first)
        return;
    for (int k = 0; k < 3; k++) {
        const int next = (k + 1) % 3;
        if (has_area)
            ARRAY_PUSH(sieve->outline->corners, corners[k]);
        if (keys[k] != keys[next])
            add_edge(sieve, keys[k] + keys[next], corners[k], corners[next], corners[(k + 2) % 3]);
    }
}

// False if there are too many edges, or the table is half full.
static bool add_triangles(Sieve *sieve, size_t most) {
    memset(sieve->table.items, 0, sieve->table.capacity * sizeof(Slot));
    sieve->table.count = sieve->outline->wires.count = sieve->outline->corners.count = 0;
    for (size_t i = 0; i < sieve->vertices.count; i += 3) {
        add_triangle(sieve, i);
        if (sieve->outline->wires.count > most || 2 * sieve->table.count > sieve->table.capacity)
            return false;
    }
    return true;
}

static void simplify_mesh(Outline *outline, Aabb range, size_t most) {
    Sieve sieve = {outline, .box = AABB_EMPTY};
    Primitive triangle;
    for (size_t i = 0; i < surface_primitive_count(outline->surface); i++)
        if (surface_primitive(outline->surface, i, &triangle) &&
            aabb_overlaps(primitive_aabb(&triangle), range))
            for (int k = 0; k < 3; k++) {
                ARRAY_PUSH(sieve.vertices, triangle.flat.corner[k]);
                sieve.box = aabb_including(sieve.box, triangle.flat.corner[k]);
            }
    // There are seldom more cells or triangles than edges, and the last triangle may bring three of each.
    const size_t edges = sieve.vertices.count < most ? sieve.vertices.count : most;
    ARRAY_RESERVE(sieve.table, 2 * 3 * (edges + 3));
    sieve.cells_per_length = ((1 << AXIS_BITS) - 1) / larger(aabb_extent(sieve.box), 1 / RANGE_MAX);
    for (; !add_triangles(&sieve, most); outline->is_coarse = true)
        sieve.cells_per_length =
            smaller(sieve.cells_per_length / COARSENING, COARSE_CELLS_MAX / aabb_extent(sieve.box));
    free(sieve.vertices.items);
    free(sieve.table.items);
}

// True unless its triangles lie on opposite sides of it, when it is seen from the direction `near`.
static bool is_on_silhouette(const Wire *wire, Vec3 near) {
    const Vec3 across = vec3_cross(near, vec3_unit(vec3_sub(wire->to, wire->from)));
    const real first = vec3_dot(across, wire->off[0]), second = vec3_dot(across, wire->off[1]);
    return smaller(first, second) >= -PICTURE_ERROR || larger(first, second) <= PICTURE_ERROR;
}

// The shading shows the shape of a fine mesh, so its lines are its border, its creases and its silhouette. A
// sensor has no shading. Merged vertices make creases and folds that the mesh does not have.
static void draw_mesh(Pen *pen, const Outline *mesh) {
    for (size_t i = 0; i < mesh->corners.count; i++) {
        pen_add(pen, mesh->corners.items[i]);
        if (i % 3 == 2)
            pen_polygon(pen, STROKE_NONE, true);
    }
    const bool every_edge = mesh->corners.count / 3 <= SIMPLE_MESH || pen->surface->sensor;
    ARRAY_EACH(const Wire, wire, mesh->wires) {
        const real bend = vec3_length(wire->off_sum);
        if (wire->triangles > 0 && wire->triangles % 2 == 0 && bend <= PICTURE_ERROR) // within a flat face
            continue;
        if (!mesh->is_coarse && (wire->triangles < 2 || bend > CREASE || is_on_silhouette(wire, pen->near)))
            pen_segment(pen, wire->from, wire->to, STROKE_SOLID);
        else if (wire->triangles < 2 || every_edge)
            pen_segment(pen, wire->from, wire->to, STROKE_WIRE);
    }
}

// Boxes and planes.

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
    const Polyline cut = polygon_clipped(&pen->draft, box_padded(within, margin));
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

// Any surface.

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
        draw_mesh(pen, outline);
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
        simplify_mesh(&outline, range, detail);
    else if (surface->kind != SURFACE_PLANE && !is_solid_box(surface))
        outline.profile = profile_of(surface, view, range, detail);
    outline.is_coarse |= outline.profile.is_coarse;
    return outline;
}

void outline_free(Outline *outline) {
    free(outline->profile.fine.items);
    free(outline->profile.rough.items);
    free(outline->wires.items);
    free(outline->corners.items);
}

// The same faces are shaded in every pose: those that face the ball at the start.
bool outline_draw(const Outline *outline, Pen *pen, Pose pose, Tiling copies, size_t most) {
    Pose start = surface_pose(outline->surface, 0);
    if (runs_along_z(outline->surface))
        pose.shift.z = start.shift.z = 0;
    if (tiling_count(&copies) > (real)most)
        return false;
    for (size_t copy = 0; (real)copy < tiling_count(&copies) && pen->group->cost <= most; copy++) {
        const Vec3 offset = tiling_shift(&copies, (real)copy);
        Pose placed = pose;
        placed.shift = vec3_add(pose.shift, offset);
        draw_copy(outline, pen, placed, pose_point_back(&start, vec3_sub(pen->ball, offset)));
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

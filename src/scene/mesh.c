// A face is cut into triangles by ear clipping (Meisters 1975), on its shadow along one of the axes.
#include "scene/mesh.h"

// Corners looked at, beyond a few for each ear, before giving up: about a second's work.
#define EFFORT_MAX 3e8

// In radians: between one turn and two, with room for a slit, whose end may count as half a turn.
#define TURNING_MAX (3.5 * M_PI)

// A triangle flatter than this, height over length, is cut from a polygon only if nothing better is
// left: the rounding of its typed corners would tilt it out of the polygon's plane.
#define SLIVER 0x1p-7

enum { PAIRS_CHECKED_MAX = 256 }; // the most corners for which all pairs of sides are tried

// The corners that are left form a ring.
typedef struct Corner {
    real x, y;
    struct Corner *before, *after;
    uint32_t vertex; // its place in the mesh
    bool gone;
} Corner;

// A corner that is not convex. Only these can spoil an ear.
typedef struct {
    real x;
    const Corner *corner;
} ReflexCorner;

typedef struct {
    ARRAY(ReflexCorner) reflex; // by x
    real effort_left;
    real sliver;  // falls to 0 as the better ears run out
    bool tangled; // no ear was left, so the triangles are only a guess at what was meant
} EarClipper;

Vec3 polygon_area(const Vec3 *corners, size_t count) {
    Vec3 sum = VEC3_ZERO;
    for (size_t i = 2; i < count; i++)
        sum =
            vec3_add(sum, vec3_cross(vec3_sub(corners[i - 1], corners[0]), vec3_sub(corners[i], corners[0])));
    return sum;
}

// Positive for a left turn, and zero for a straight line to rounding.
static real turn(const Corner *a, const Corner *b, const Corner *c) {
    return vec3_dot_or_zero((Vec3){b->x - a->x, a->y - b->y, 0}, (Vec3){c->y - a->y, c->x - a->x, 0});
}

static real length_squared(const Corner *a, const Corner *b) {
    return (b->x - a->x) * (b->x - a->x) + (b->y - a->y) * (b->y - a->y);
}

static bool is_convex(const Corner *a, const Corner *b, const Corner *c, real sliver) {
    return turn(a, b, c) >
           sliver * larger(length_squared(a, c), larger(length_squared(a, b), length_squared(b, c)));
}

static int by_x(const void *a, const void *b) {
    return COMPARE(((const ReflexCorner *)a)->x, ((const ReflexCorner *)b)->x);
}

// Lays the polygon's shadow out counter-clockwise. Reflex corners are looked up by x, so x is the axis across
// which a line crosses fewer sides, on average: the sides' total travel along it, over their reach along it.
static void lay_out(const Mesh *mesh, const uint32_t *vertices, uint32_t count, Corner *corners) {
    Vec3 *points = memory_new(count, sizeof *points), travel = VEC3_ZERO, reach = VEC3_ZERO;
    for (uint32_t i = 0; i < count; i++) {
        points[i] = mesh->vertices.items[vertices[i]];
        travel = vec3_add(travel, vec3_abs(vec3_sub(points[i], points[i > 0 ? i - 1 : 0])));
        reach = vec3_larger(reach, vec3_abs(vec3_sub(points[i], points[0])));
    }
    const Vec3 area = polygon_area(points, count);
    const int axis = fabs(area.x) == vec3_largest(area) ? 0 : fabs(area.y) == vec3_largest(area) ? 1 : 2;
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    const real mirror = vec3_get(area, axis) < 0 ? -1 : 1;
    const bool turns = vec3_get(travel, v) * vec3_get(reach, u) < vec3_get(travel, u) * vec3_get(reach, v);
    for (uint32_t i = 0; i < count; i++) {
        const real x = vec3_get(points[i], u), y = mirror * vec3_get(points[i], v);
        corners[i] = (Corner){
            turns ? -y : x, turns ? x : y, &corners[(i + count - 1) % count], &corners[(i + 1) % count],
            vertices[i],    false};
    }
    free(points);
}

static size_t first_reflex_from(const EarClipper *clipper, real x) {
    size_t low = 0, high = clipper->reflex.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (clipper->reflex.items[middle].x < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool same_place(const Corner *a, const Corner *b) {
    return a->x == b->x && a->y == b->y;
}

static bool is_ear(EarClipper *clipper, const Corner *b) {
    const Corner *a = b->before, *c = b->after;
    clipper->effort_left--;
    if (!is_convex(a, b, c, clipper->sliver))
        return same_place(a, b) || same_place(b, c) || (clipper->sliver == 0 && turn(a, b, c) == 0);
    const real too_close = clipper->sliver * length_squared(c, a);
    real right = larger(a->x, larger(b->x, c->x));
    size_t i = first_reflex_from(clipper, smaller(a->x, smaller(b->x, c->x)));
    for (; i < clipper->reflex.count && clipper->reflex.items[i].x <= right; i++) {
        const Corner *p = clipper->reflex.items[i].corner;
        clipper->effort_left--;
        // The two sides of a slit that leads to a hole share their corners.
        if (p->gone || same_place(p, a) || same_place(p, b) || same_place(p, c))
            continue;
        if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= -too_close)
            return false;
    }
    return true;
}

static Triangle cut_off(Corner *corner) {
    corner->gone = true;
    corner->before->after = corner->after;
    corner->after->before = corner->before;
    return (Triangle){{corner->before->vertex, corner->vertex, corner->after->vertex}};
}

// Looks alternately ahead and behind, since in a narrow band the next ear is beside the last one.
static bool find_ear(EarClipper *clipper, Corner **ear, uint32_t left) {
    Corner *ahead = *ear, *behind = ahead->before;
    for (uint32_t tries = 0; tries < left && clipper->effort_left >= 0; tries++) {
        Corner **next = tries % 2 ? &behind : &ahead;
        if (is_ear(clipper, *next)) {
            *ear = *next;
            return true;
        }
        *next = tries % 2 ? behind->before : ahead->after;
    }
    return false;
}

// False if so many reflex corners hide each other that it would take minutes.
static bool clip_ears(EarClipper *clipper, Corner *corners, uint32_t count, Triangle *triangles) {
    for (const Corner *corner = corners; corner < corners + count; corner++)
        if (!is_convex(corner->before, corner, corner->after, SLIVER))
            ARRAY_PUSH(clipper->reflex, ((ReflexCorner){corner->x, corner}));
    ARRAY_SORT(clipper->reflex, by_x);
    Corner *ear = &corners[1];
    for (uint32_t left = count; left > 2; left--) {
        while (!clipper->tangled && !find_ear(clipper, &ear, left)) {
            if (clipper->effort_left < 0)
                return false;
            clipper->tangled = clipper->sliver == 0;
            clipper->sliver = clipper->sliver > FLATNESS ? clipper->sliver * SLIVER : 0;
        }
        *triangles++ = cut_off(ear);
        // Skipping a corner keeps the ears small, so that each spans few reflex corners.
        ear = clipper->reflex.count > 0 ? ear->after->after : ear->after;
    }
    return true;
}

// A star drawn in one stroke is convex at every corner, but goes round more than once.
static bool goes_round_once(const Corner *corners, uint32_t count) {
    real turning = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Corner *b = &corners[i], *a = b->before, *c = b->after;
        real ahead = (b->x - a->x) * (c->x - b->x) + (b->y - a->y) * (c->y - b->y), left = turn(a, b, c);
        turning += left == 0 ? 0 : atan2(left, ahead);
    }
    return turning < TURNING_MAX;
}

// Clipping notices most crossings by itself. Every pair of sides is tried where that is quick.
static bool sides_cross(const Corner *corners, uint32_t count) {
    if (count > PAIRS_CHECKED_MAX)
        return false;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = i + 2; j < count; j++) {
            const Corner *a = &corners[i], *b = a->after, *c = &corners[j], *d = c->after;
            if (turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0)
                return true;
        }
    return false;
}

// Writes count - 2 triangles, some perhaps without area. A convex polygon is fanned from its first corner.
// False if it is too hard to cut up.
static bool triangulate(Mesh *mesh, const uint32_t *vertices, uint32_t count, Triangle *triangles) {
    Corner *corners = memory_new(count, sizeof *corners);
    lay_out(mesh, vertices, count, corners);
    mesh->tangled |= !goes_round_once(corners, count) || sides_cross(corners, count);
    EarClipper clipper = {.effort_left = EFFORT_MAX + 16 * (real)count, .sliver = SLIVER};
    const bool is_cut = clip_ears(&clipper, corners, count, triangles);
    mesh->tangled |= clipper.tangled;
    free(corners);
    free(clipper.reflex.items);
    return is_cut;
}

enum { NAME_BYTES_MAX = 1 << 30 }; // of all the names of a mesh

bool primitives_fit(double total, Problem *problem) {
    return total <= PRIMITIVES_MAX ||
           REFUSE(problem, "past the limit of 20 million bars, segments and triangles in a scene");
}

bool mesh_add_vertex(Mesh *mesh, Vec3 vertex, Problem *problem) {
    if (mesh->vertices.count >= 3 * (size_t)PRIMITIVES_MAX)
        return REFUSE(problem, "past the limit of 60 million vertices, three each for 20 million triangles");
    ARRAY_PUSH(mesh->vertices, vertex);
    return true;
}

bool mesh_add_face(Mesh *mesh, const uint32_t *vertices, size_t count, Problem *problem) {
    size_t total = mesh->triangles.count + count - 2;
    if (!primitives_fit((double)(mesh->primitives_before + total), problem))
        return false;
    ARRAY_RESERVE(mesh->triangles, total);
    Triangle *added = mesh->triangles.items + mesh->triangles.count;
    if (count == 3)
        *added = (Triangle){{vertices[0], vertices[1], vertices[2]}};
    else if (!triangulate(mesh, vertices, (uint32_t)count, added))
        return REFUSE(
            problem, "a face of %zu corners has too many notches to cut up; give it as smaller faces", count);
    mesh->triangles.count = total;
    return true;
}

bool mesh_begin_new_part(Mesh *mesh, const char *name, size_t length, uint32_t *place, Problem *problem) {
    const size_t start = mesh->names.count, total = start + length + 1;
    *place = length > 0 ? (uint32_t)start : PART_UNNAMED;
    if (length > 0) {
        if (total > NAME_BYTES_MAX)
            return REFUSE(problem, "past the limit of 1 GiB for the names of a mesh's parts");
        ARRAY_RESERVE(mesh->names, total);
        memcpy(mesh->names.items + start, name, length);
        mesh->names.items[start + length] = '\0';
        mesh->names.count = total;
    }
    mesh_begin_part(mesh, *place);
    return true;
}

void mesh_begin_part(Mesh *mesh, uint32_t name) {
    const MeshPart part = {(uint32_t)mesh->triangles.count, name};
    if (mesh->parts.count > 0 && mesh->parts.items[mesh->parts.count - 1].first == part.first)
        mesh->parts.count--; // it has no faces
    ARRAY_PUSH(mesh->parts, part);
}

const char *mesh_part_name(const Mesh *mesh, uint32_t triangle) {
    size_t begun = 0; // how many parts begin at or before the triangle
    for (size_t most = mesh->parts.count; begun < most;) {
        const size_t middle = (begun + most) / 2;
        if (mesh->parts.items[middle].first <= triangle)
            begun = middle + 1;
        else
            most = middle;
    }
    const uint32_t name = begun > 0 ? mesh->parts.items[begun - 1].name : PART_UNNAMED;
    return name == PART_UNNAMED ? NULL : mesh->names.items + name;
}

void mesh_free(Mesh *mesh) {
    if (!mesh)
        return;
    free(mesh->vertices.items);
    free(mesh->triangles.items);
    free(mesh->parts.items);
    free(mesh->names.items);
    free(mesh->path);
    free(mesh);
}

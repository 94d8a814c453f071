#include "scene/shape.h"

#include "geom/angle.h"

double shape_arc_sweep(const Surface *arc) {
    double sweep = arc->numbers[ARC_TO] - arc->numbers[ARC_FROM];
    return sweep > 0 ? smaller(sweep, 360) : 360 + fmod(sweep, 360);
}

size_t shape_piece_count(const Surface *surface) {
    switch (surface->kind) {
    case SURFACE_WALL:
        return surface->point_count - !surface->closed;
    case SURFACE_ARC:
        return (size_t)ceil(shape_arc_sweep(surface) / 90);
    case SURFACE_BOX:
        return surface->planar ? 4 : 12;
    case SURFACE_POLYGON:
    case SURFACE_MESH:
        return surface->mesh->triangles.count;
    case SURFACE_RANDOM_BARS:
        return (size_t)surface->numbers[BARS_COUNT];
    default:
        return 1;
    }
}

static bool segment(Vec3 from, Vec3 to, Piece *piece) {
    if (vec3_equal(from, to))
        return false;
    *piece = piece_segment(from, to);
    return true;
}

// Kept by its point nearest the origin, so that a distant `at` costs no digits.
static Piece plane(const Surface *surface) {
    Vec3 normal = vec3_unit(surface->points[0]);
    double offset = vec3_dot_or_zero(normal, surface->at) +
                    surface->numbers[PLANE_OFFSET] / vec3_dot(normal, surface->points[0]);
    return (Piece){.kind = PIECE_PLANE, .flat = {{vec3_scale(normal, offset)}, normal}};
}

static bool bar(const Surface *surface, Piece *piece) {
    Vec3 centre = surface->points[0], along = angle_direction(surface->numbers[BAR_ANGLE]);
    double half = surface->numbers[BAR_LENGTH] / 2;
    if (!segment(vec3_step(centre, along, -half), vec3_step(centre, along, half), piece))
        return false;
    piece->flat.normal = (Vec3){-along.y, along.x, 0}; // the angle says it better than the rounded ends
    return true;
}

static bool wall_segment(const Surface *wall, size_t index, Piece *piece) {
    Vec3 from = wall->points[index], to = wall->points[(index + 1) % wall->point_count];
    return wall->clockwise ? segment(to, from, piece) : segment(from, to, piece);
}

static Piece bend(const Surface *arc, size_t index) {
    size_t count = shape_piece_count(arc);
    double first = fmod(arc->numbers[ARC_FROM], 360), step = shape_arc_sweep(arc) / (double)count;
    return (Piece){.kind = PIECE_BEND,
                   .round = {arc->numbers[ROUND_RADIUS], arc->points[0],
                             angle_direction(first + step * (double)index),
                             angle_direction(first + step * (double)(index + 1))}};
}

// Bits 0, 1 and 2 choose the greater x, y and z.
static Vec3 box_corner(const Surface *box, int bits) {
    return (Vec3){box->points[bits & 1].x, box->points[bits >> 1 & 1].y, box->points[bits >> 2].z};
}

// The sides go -x, +x, -y, +y, -z, +z, and their fronts face in.
static bool box_piece(const Surface *box, size_t index, Piece *piece) {
    static const int segments[4][2] = {{2, 0}, {1, 3}, {0, 1}, {3, 2}};
    static const int sides[6][4] = {{0, 2, 6, 4}, {1, 5, 7, 3}, {0, 4, 5, 1},
                                    {2, 3, 7, 6}, {0, 1, 3, 2}, {4, 6, 7, 5}};
    if (box->planar)
        return segment(box_corner(box, segments[index][0]), box_corner(box, segments[index][1]), piece);
    const int *side = sides[index / 2];
    return piece_triangle(box_corner(box, side[0]), box_corner(box, side[1 + index % 2]),
                          box_corner(box, side[2 + index % 2]), piece);
}

static bool mesh_triangle(const Surface *surface, size_t index, Piece *piece) {
    const Mesh *mesh = surface->mesh;
    Vec3 corner[3];
    for (int k = 0; k < 3; k++)
        corner[k] = vec3_step(surface->at, mesh->vertices.items[mesh->triangles.items[index].corner[k]],
                              surface->scale);
    return piece_triangle(corner[0], corner[1], corner[2], piece);
}

static bool build_piece(const Surface *surface, size_t index, Piece *piece) {
    const Vec3 *points = surface->points;
    switch (surface->kind) {
    case SURFACE_PLANE:
        *piece = plane(surface);
        return true;
    case SURFACE_BAR:
        return bar(surface, piece);
    case SURFACE_WALL:
        return wall_segment(surface, index, piece);
    case SURFACE_CIRCLE:
    case SURFACE_SPHERE:
        *piece = (Piece){.kind = surface->planar ? PIECE_CIRCLE : PIECE_SPHERE,
                         .round = {.radius = surface->numbers[ROUND_RADIUS], .centre = points[0]}};
        return true;
    case SURFACE_ARC:
        *piece = bend(surface, index);
        return true;
    case SURFACE_BOX:
        return box_piece(surface, index, piece);
    case SURFACE_ROD:
        *piece = (Piece){.kind = PIECE_ROD, .rod = {{points[0], points[1]}, surface->numbers[ROUND_RADIUS]}};
        return !vec3_equal(points[0], points[1]);
    case SURFACE_POLYGON:
    case SURFACE_MESH:
        return mesh_triangle(surface, index, piece);
    default:
        return false;
    }
}

static bool piece_of(const Surface *surface, size_t index, Piece *piece) {
    if (!build_piece(surface, index, piece))
        return false;
    if (surface->kind == SURFACE_BOX && !surface->planar)
        piece->face = (uint32_t)index / 2 + 1;
    else if (surface->kind == SURFACE_BOX || surface->kind == SURFACE_WALL || surface->kind == SURFACE_MESH)
        piece->face = (uint32_t)index + 1;
    return true;
}

bool shape_piece(const Surface *surfaces, uint32_t surface, uint32_t part, Piece *piece) {
    const bool exists = piece_of(&surfaces[surface], part, piece);
    piece->surface = surface;
    piece->part = part;
    return exists;
}

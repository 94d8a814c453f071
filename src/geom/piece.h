// The stored form of geometry: a surface is broken into pieces, which yield their features on demand.
#ifndef GEOM_PIECE_H
#define GEOM_PIECE_H

#include "geom/box.h"
#include "geom/feature.h"

#include <stdint.h>

typedef enum {
    PIECE_PLANE,
    PIECE_SEGMENT, // 2D
    PIECE_CIRCLE,  // 2D
    PIECE_BEND,    // 2D: up to a quarter of a circle
    PIECE_TRIANGLE,
    PIECE_SPHERE,
    PIECE_ROD,
} PieceKind;

typedef struct {
    PieceKind kind;
    uint32_t surface; // its place in the scene
    uint32_t part;    // which piece of that surface
    uint32_t face;    // which segment, side or triangle, from 1; 0 if the surface is all one
    union {
        struct {
            Vec3 corner[3], normal; // a plane has one corner, a segment two
        } flat;
        struct {
            double radius;
            Vec3 centre, from, to; // unit directions to the ends of a bend, counter-clockwise
        } round;
        struct {
            Vec3 end[2];
            double radius;
        } rod;
    };
} Piece;

// The front of a segment is on its left.
Piece piece_segment(Vec3 from, Vec3 to);

// False if the triangle has no area, to rounding.
bool piece_triangle(Vec3 a, Vec3 b, Vec3 c, Piece *piece);

// True of the 2D kinds, which run without end along z. A plane is not one of them.
static inline bool piece_is_planar(const Piece *piece) {
    return piece->kind >= PIECE_SEGMENT && piece->kind <= PIECE_BEND;
}

static inline Vec3 bend_end(const Piece *piece, Vec3 direction) {
    return vec3_step(piece->round.centre, direction, piece->round.radius);
}

// Negative if the first comes earlier in the scene, positive if later.
static inline int piece_compare(const Piece *a, const Piece *b) {
    if (a->surface != b->surface)
        return a->surface < b->surface ? -1 : 1;
    return (a->part > b->part) - (a->part < b->part);
}

int piece_feature_count(const Piece *piece);

// Feature 0 is the main one. Except on a rod, the others lie on its border.
void piece_feature(const Piece *piece, int index, Feature *feature);

Box piece_box(const Piece *piece);

#endif

// A tree of boxes round the pieces of a scene, so that a search looks at about log N of them.
#ifndef SCENE_TREE_H
#define SCENE_TREE_H

#include "geom/arc.h"
#include "geom/piece.h"

#include <stddef.h>

// Floats, rounded outwards, so that two nodes fit in a cache line.
typedef struct {
    float min[3], max[3];
    uint32_t index; // of the piece in a leaf; else of the first child, which the second follows
    bool leaf;
} Node;

typedef struct {
    const Piece *pieces;
    Node *nodes; // NULL without pieces
} Tree;

// Of the 2D pieces, or of the others: one tree of both would have no end along z to prune by.
// False when memory runs out. The tree refers to the pieces.
bool tree_build(Tree *tree, const Piece *pieces, size_t count, bool planar);
void tree_free(Tree *tree);

// Visits each piece that may be within reach of the point.
typedef void (*NearVisitor)(void *context, const Piece *piece);
void tree_near(const Tree *tree, Vec3 point, double reach, NearVisitor visit, void *context);

// The finite spans on which an arc may be within reach of the tree: one, or a parabola's two halves.
typedef struct {
    int count;
    Span span[2];
} Windows;
Windows tree_windows(const Tree *tree, const Arc *arc, double reach);

// Visits each piece that the arc may come within reach of in one of its windows, roughly soonest first,
// with the span on which it may. The visitor returns the s past which pieces no longer matter.
typedef double (*ArcVisitor)(void *context, const Piece *piece, Span span);
void tree_along(const Tree *tree, const Arc *arc, Span window, double reach, ArcVisitor visit, void *context);

#endif

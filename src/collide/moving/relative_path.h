// A ball's path as each moving surface sees it. A sphere is the same in any frame, so that path can be
// searched just as one among fixed surfaces is. It comes in pieces, and only where the two may be near.
#ifndef COLLIDE_MOVING_RELATIVE_PATH_H
#define COLLIDE_MOVING_RELATIVE_PATH_H

#include "collide/moving/mover.h"
#include "scene/breakage.h"

typedef struct {
    const Mover *mover;
    Frame frame;     // from the start of the piece
    Trajectory path; // in the coordinates in which the surface was given
    real begin;      // on the ball's own path
    real pace;       // the s of that path for each unit of this one's
    real terms;      // see frame_terms
} RelativePath;

static inline real relative_path_true_s(const RelativePath *piece, real s) {
    return piece->begin + s * piece->pace;
}

// Returns the s on the ball's path past which nothing matters. The pieces of one surface come in order.
typedef real (*RelativePathVisitor)(void *context, const RelativePath *piece);

typedef struct {
    const Trajectory *path;
    Sum time; // at its start
    real until, reach;
    int pieces_max; // for one surface; 0 for any number
    FrameCache *frames;
    const Breakage *breakage;
    RelativePathVisitor visit; // may be NULL
    void *context;
} RelativeQuery;

typedef struct {
    real s; // where it gave up, with too many pieces or at a failure; else infinite
    MoverFault fault;
    const Mover *fastest; // NULL, or the one that had the shortest frame
    real shortest;        // the duration of that
    int pieces;
} RelativeEnd;

RelativeEnd relative_paths_visit(const Movers *movers, const RelativeQuery *query);

// True if none can come within reach of a path that ends. It may be false even so.
bool movers_keep_clear(const Movers *movers, const Trajectory *path, Sum time, real reach);

#endif

// A crush of several balls: moving surfaces leave no room to a row of them, or to a packing.
//
// As for one ball, the surfaces are tried as they will stand a little later. To first order, the moves that
// would then clear all the gaps are the velocities of an impact with no rebound, so its solver finds them.
//
// Friction locks a packing that still has some room. That shows as hits which come so fast that time all but
// stands still, and it is a crush too.
#ifndef RUN_BALLS_PILE_SQUEEZE_H
#define RUN_BALLS_PILE_SQUEEZE_H

#include "run/balls/pair_impact.h"
#include "run/balls/pile/pile.h"

// A surface near a ball, and their pair.
typedef struct {
    Contact contact;
    Vec3 position; // of the ball
    uint32_t ball;
    size_t pair;
} SqueezeWall;

// It starts zeroed, and keeps its memory from one use to the next.
typedef struct {
    ARRAY(uint32_t) balls; // that are near one another; in the end, those that are crushed
    SurfaceSet surfaces;   // that crush them
    ARRAY(SqueezeWall) walls;
    ImpactGraph graph; // a fixed body, and then the balls
} Squeeze;

// Looks round the pile's suspect.
void squeeze_find(Squeeze *squeeze, Pile *pile);
void squeeze_free(Squeeze *squeeze);

#endif

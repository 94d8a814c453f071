// A jam: balls that pass a blow to and fro with next to no room between them. Ever more rounds that each lose
// a little would come to one round with no rebound, on the balls and the surfaces at once. rattle.h says
// when.
#ifndef RUN_BALLS_PILE_JAM_H
#define RUN_BALLS_PILE_JAM_H

#include "run/balls/pair_impact.h"
#include "run/balls/system.h"

// It starts zeroed, and keeps its memory from one use to the next.
typedef struct {
    ImpactGraph graph; // the cluster, then bodies that cannot be moved, and a pair for each surface
    uint32_t fixed;    // the body for the surfaces that are fixed; each of the others has its own, after it

} Jam;

// Begins with a copy of the cluster.
void jam_begin(Jam *jam, const ImpactGraph *cluster);

// Adds the surfaces that are within the margin of this ball, which is that one of the bodies.
void jam_add_surfaces(Jam *jam, const System *system, uint32_t ball, uint32_t body, real margin);

// True if what cannot move holds it from both ends of the axis, or it closes round a period. Else it can
// spread.
bool jam_is_confined(const Jam *jam, const System *system, Vec3 axis);

// The mean gap of the pairs along the axis.
real jam_room(const Jam *jam, Vec3 axis);

// Solves it, once each ball has gained this velocity. It can be solved again from there.
void jam_solve(Jam *jam, Vec3 gain);

// True if moving surfaces close on it, so that the solution has left some pair closing, or has shot a ball
// out far faster than any moved in the cluster before.
bool jam_is_overrun(const Jam *jam, const ImpactGraph *cluster);

void jam_free(Jam *jam);

#endif

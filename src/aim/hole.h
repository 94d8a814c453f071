// Holes: closed `stop` surfaces that hold the target. A search must pass through them to reach it.
#ifndef AIM_HOLE_H
#define AIM_HOLE_H

#include "aim/question.h"

// A copy of the scene in which the holes are only sensors, or with no aim all the stops. `*opened` is NULL if
// there are none. Free it whether or not this succeeds.
bool holes_open(Geometry **opened, const Surfaces *surfaces, const Aim *aim, Problem *problem);
void holes_free(Geometry *opened);

// Whether the launch, with every stop in force, takes the ball to the target at its time limit, or into a
// hole that holds the target then. Another ball may drop in first, and a hole may move.
bool holes_let_arrive(const Aim *aim, const Geometry *scene, const Shot *launch);

#endif

// Cheap, cautious tests that spare most pieces the search for a touch.
#ifndef COLLIDE_CULL_H
#define COLLIDE_CULL_H

#include "collide/feature.h"
#include "math/trajectory.h"

// Narrows a finite span to where the arc may be within reach of a face. False if that is nowhere.
bool cull_to_face(const Trajectory *trajectory, const Feature *face, real reach, Interval *interval);

// False if the arc is surely inside all of the face's fences by more than the reach.
bool cull_nears_border(const Trajectory *trajectory, const Feature *face, real reach, Interval interval);

#endif

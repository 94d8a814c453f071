// --random-balls, by random sequential addition: each ball is tried at random places until it is clear. A
// seed gives the same balls on every machine.
#ifndef RUN_BALLS_RANDOM_BALLS_H
#define RUN_BALLS_RANDOM_BALLS_H

#include "scene/shot.h"

// Gives each of them a position and a velocity. Their radii must be known.
bool random_balls_place(Balls *balls, const Surfaces *surfaces, const World *world, Problem *problem);

#endif

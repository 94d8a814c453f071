// The driver for several balls, and for one in a periodic scene: an event calendar in place of a plain loop.
#ifndef RUN_BALLS_MANY_BALLS_H
#define RUN_BALLS_MANY_BALLS_H

#include "base/problem.h"
#include "collide/geometry.h"
#include "observe/row.h"

bool many_balls_run(const Geometry *geometry, const Shot *shot, const Sink *sink, Problem *problem);

#endif

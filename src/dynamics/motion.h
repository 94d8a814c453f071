// The next arc of a ball on its support: an exact parabola where the forces are constant, else a fit.
#ifndef DYNAMICS_MOTION_H
#define DYNAMICS_MOTION_H

#include "dynamics/active_set.h"
#include "math/trajectory.h"

typedef struct {
    Trajectory trajectory; // of the centre. It ends where the support changes, or where the fit does.
    Trajectory spin;       // by the same s
    real stride;           // how long a fit may be expected to last after this one
    bool faded;            // air alone has slowed the ball to nothing, though it never quite stops
} Motion;

// A fit lasts `stride` at most. False if the held normals are not independent, or about to be so.
bool motion_plan(Motion *motion, const Space *space, const Support *support, const Body *body, real stride);

#endif

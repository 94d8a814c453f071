// The motion of a ball on its active set, for as long as that holds: an exact parabola, or a fit.
#ifndef DYNAMICS_MOTION_H
#define DYNAMICS_MOTION_H

#include "dynamics/force.h"

typedef struct {
    bool is_fitted;     // the forces change; else they are constant, and a parabola is exact
    Trajectory path;    // of the centre. It ends where a guard trips, or where the fit or a frame does.
    Trajectory spin;    // by the same s
    real next_fit_time; // how long a fit may be expected to last after this one
    bool is_steady;     // it would go on for ever, if the surfaces did
    bool faded;         // air alone has slowed the ball to nothing, though it never quite stops
    // These are for friction.
    real slop;         // that it was solved with
    real error;        // about how far the fit puts the velocity off, if it has any slop
    real time_scale;   // in which the motion changes by a good part, however slow its slips are
    real guarded_time; // until a guard on the forces trips, or the fit ends
    bool is_frozen;    // see FrictionState
    int force_samples; // that the fit took
} Motion;

// A fit lasts `longest_fit` at most. False if the active normals are not independent, or about to be so.
bool motion_solve(Motion *motion, const Model *model, Scale scale, const ActiveSet *active, Vec3 position,
                  Twist twist, real longest_fit);

static inline Twist motion_twist(const Motion *motion, real s) {
    return (Twist){trajectory_velocity(&motion->path, s), trajectory_position(&motion->spin, s)};
}

#endif

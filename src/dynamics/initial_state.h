// The initial values of one segment, and the forces there.
#ifndef DYNAMICS_INITIAL_STATE_H
#define DYNAMICS_INITIAL_STATE_H

#include "dynamics/force.h"

// The contacts are moved so that the ball is at the origin, where a tiny curve keeps its digits however far
// out it lies.
typedef struct {
    const Model *model;
    Scale scale;
    ActiveSet active;
    Twist twist;
    Forces forces;
} InitialState;

// False if the active normals are not independent.
bool initial_state_make(InitialState *initial, const Model *model, Scale scale, const ActiveSet *active,
                        Vec3 position, Twist twist);

// The rounding in the acceleration that the uncertainty of the normals makes.
static inline real initial_force_noise(const InitialState *initial) {
    return active_set_angle_tolerance(&initial->active) * initial->forces.size;
}

// The one resistance whose direction is followed exactly as it turns, or -1.
int initial_followed_resistance(const InitialState *initial);

#endif

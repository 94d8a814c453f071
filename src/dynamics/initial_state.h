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
    real surface_acceleration; // about the most that the surfaces have while their frames hold
    real frame_end;            // the soonest
    // For each contact that is not fixed: its frame, and its feature at the start.
    Frame frames[ACTIVE_MAX];
    Feature features[ACTIVE_MAX];
} InitialState;

// False if the active normals are not independent.
bool initial_state_make(InitialState *initial, const Model *model, Scale scale, const ActiveSet *active,
                        Vec3 position, Twist twist);

// Measures the contacts anew, for a ball that has got so far in so much time.
void initial_state_move_contacts(InitialState *initial, Vec3 displacement, real elapsed);

// The rounding in the acceleration that the uncertainty of the normals makes.
static inline real initial_force_noise(const InitialState *initial) {
    return active_set_angle_tolerance(&initial->active) * initial->forces.size;
}

// The one resistance whose direction is followed exactly as it turns, or -1.
int initial_followed_resistance(const InitialState *initial);

#endif

// The initial value problem of one segment, and its solution at the Chebyshev nodes of a span of time.
#ifndef DYNAMICS_FIT_H
#define DYNAMICS_FIT_H

#include "dynamics/force.h"

// The initial values of one segment, and the forces there.
// The contacts are moved so that the ball is at the origin, where a tiny curve keeps its digits however far
// out it lies.
typedef struct {
    const Model *model;
    Scale scale;
    ActiveSet active;
    Twist twist;
    Forces forces;
    real surface_acceleration; // about the most that the surfaces have while their frames hold
    real frame_end;            // the soonest end of those frames
    // For each contact that is not fixed: its frame, and its feature at the start.
    Frame frames[ACTIVE_MAX];
    Feature features[ACTIVE_MAX];
    real bend_noise; // at the start: see tight_bend_noise
} InitialState;

// False if the active normals are not independent.
bool initial_state_make(InitialState *initial, const Model *model, Scale scale, const ActiveSet *active,
                        Vec3 position, Twist twist);

// Measures the contacts anew, for a ball that has got so far in so much time.
void initial_state_move_contacts(InitialState *initial, Vec3 displacement, real elapsed);

typedef struct {
    Vec3 linear[FIT_NODES], angular[FIT_NODES]; // the acceleration
    Forces forces[FIT_NODES]; // none in flight; without friction, the normal forces at least
    real error;               // of the acceleration, at most
    real headroom;            // the tolerance over the error
    int samples;              // of the forces in contact; each solve adds its own
} Collocation;

// False if this much time is too long to be accurate. The initial state's contacts serve as working memory.
bool collocate(Collocation *nodes, InitialState *initial, real time);

#endif

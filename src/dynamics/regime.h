// The kind of motion on a segment. It is decided here, once, from the initial state.
#ifndef DYNAMICS_REGIME_H
#define DYNAMICS_REGIME_H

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

// A parabola is exact, for forces that are constant. A fit follows forces that change, to rounding.
typedef enum {
    REGIME_FLIGHT_PARABOLA,
    REGIME_FLIGHT_FITTED,
    REGIME_CONTACT_PARABOLA,
    REGIME_CONTACT_FITTED,
} Regime;

static inline bool regime_is_flight(Regime regime) {
    return regime == REGIME_FLIGHT_PARABOLA || regime == REGIME_FLIGHT_FITTED;
}

static inline bool regime_is_fitted(Regime regime) {
    return regime == REGIME_FLIGHT_FITTED || regime == REGIME_CONTACT_FITTED;
}

// How long a first fit should be, or infinite if the forces are constant, so that a parabola is exact.
real regime_fit_time(const InitialState *initial, Twist acceleration);

// The time in which the motion changes by a good part, however slow its slips are.
real regime_time_scale(const InitialState *initial, Twist acceleration);

// The initial acceleration, or zero where that is only rounding: at a terminal velocity, or at rest in a
// hollow. If the air has all but removed a component
// of the velocity, this zeroes that too, since it would carry the ball into a far wall in the end.
Twist significant_acceleration(InitialState *initial);

#endif

// The forces of the air: drag, damping and the Magnus force. For the velocity u through the air,
//     v' = g + magnus w x u - (damping + drag |u|) u
#ifndef DYNAMICS_AIR_H
#define DYNAMICS_AIR_H

#include "dynamics/twist.h"
#include "math/chebyshev.h"
#include "scene/shot.h"

static inline bool air_slows(const Air *air) {
    return !coefficient_is_zero(air->drag) || air->damping > 0;
}

static inline bool air_is_absent(const Air *air) {
    return !air_slows(air) && coefficient_is_zero(air->magnus);
}

static inline bool air_has_formula(const Air *air) {
    return coefficient_varies(air->drag) || coefficient_varies(air->magnus);
}

typedef struct {
    real drag, magnus;
} AirCoefficients;

// A formula counts as 0 where it has no usable value, since a fit may try states that the ball never has.
// air_check is for those that it does have.
AirCoefficients air_coefficients(const Shot *shot, Twist twist);

// Fails if a formula is negative or not finite.
bool air_check(const Shot *shot, Twist twist, Problem *problem);

// v' of the formula above.
Vec3 acceleration_in_air(const Shot *shot, Twist twist);

// The free acceleration: what the ball would do if it touched nothing.
static inline Vec3 free_acceleration(const Shot *shot, Twist twist) {
    return air_is_absent(&shot->world.air) ? shot->world.gravity : acceleration_in_air(shot, twist);
}

// The acceleration at all the nodes of a fit but the first. Most of the work of a flight is here.
void accelerations_in_air(const Shot *shot, const Vec3 velocities[FIT_NODES], Vec3 spin,
                          Vec3 accelerations[FIT_NODES]);

#endif

// What a scene gives by formulas: coefficients, and the move= and turn= of a surface.
#ifndef SCENE_MOVEMENT_H
#define SCENE_MOVEMENT_H

#include "base/problem.h"
#include "math/aabb.h"
#include "math/formula.h"
#include "math/poly.h"
#include "math/pose.h"

// A coefficient that may be a formula: the restitution, of the speed of an impact; drag and lift, of the
// motion through the air.

// The letters of the variables, in the order in which a formula takes them.
#define RESTITUTION_VARIABLES "v"
#define AIR_VARIABLES "uwr"

// The formula applies only while the value is NAN, so a sweep replaces it by setting the value. With
// neither, the coefficient was not given.
typedef struct {
    real value;
    const Formula *formula;
} Coefficient;

static inline bool coefficient_is_given(Coefficient coefficient) {
    return !isnan(coefficient.value) || coefficient.formula;
}

// The coefficient must have been given.
static inline bool coefficient_varies(Coefficient coefficient) {
    return isnan(coefficient.value);
}

static inline bool coefficient_is_zero(Coefficient coefficient) {
    return coefficient.value == 0;
}

bool coefficients_equal(Coefficient a, Coefficient b);

// Its value, or that of its formula, which has one variable.
real coefficient_at(Coefficient coefficient, real variable);

// Held to 0..1. NAN where the formula has no value.
real restitution_from_formula(const Formula *formula, real speed);

static inline real restitution_at(Coefficient restitution, real speed) {
    return coefficient_varies(restitution) ? restitution_from_formula(restitution.formula, speed)
                                           : restitution.value;
}

// Sets the problem for a speed at which the restitution is NAN, and returns false.
bool restitution_fail(const Formula *formula, real speed, Problem *problem);

#define MOVEMENT_VARIABLES "t"

typedef struct {
    Coefficient shift[3];
    Coefficient turn; // in degrees
    Vec3 pivot;
    Vec3 axis;      // as it was given: of any length
    bool has_pivot; // that was given
} Movement;

#define MOVEMENT_NONE ((Movement){.axis = {0, 0, 1}})

// False if the pose is constant, so that the movement only places its surface.
bool movement_varies(const Movement *movement);

bool movements_equal(const Movement *a, const Movement *b);

// True if it may turn the z axis aside.
bool movement_tilts(const Movement *movement);

// The result is not finite where a formula has no value.
Pose movement_pose(const Movement *movement, real time);
Vec3 movement_shift(const Movement *movement, real time);

// All the poses of a span of time.
typedef struct {
    bool is_known; // false if a formula may have no value
    Aabb shifts;
    Interval degrees;
} Envelope;

// The times may be endless.
Envelope movement_envelope(const Movement *movement, Interval times);

// The pose that has this shift, and this turn in degrees.
Pose movement_pose_with(const Movement *movement, Vec3 shift, real degrees);

// False if the surface stands still from some time on.
bool movement_is_endless(const Movement *movement);

#endif

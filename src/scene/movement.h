// The move= and turn= of a surface: its pose, by formulas of the time.
#ifndef SCENE_MOVEMENT_H
#define SCENE_MOVEMENT_H

#include "math/aabb.h"
#include "math/formula.h"
#include "math/pose.h"

#define MOVEMENT_ARGUMENTS "t"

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

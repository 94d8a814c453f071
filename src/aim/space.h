// The launches that one search looks among, which have two unknowns at most.
//
// A step between launches is a vector. Its part across the direction turns that, in radians, and its part
// along the direction changes the logarithm of the speed. So a small step is the change of the velocity,
// relative to the speed, and one tolerance serves every space.
#ifndef AIM_SPACE_H
#define AIM_SPACE_H

#include "math/vec3.h"

// The velocity of a launch.
typedef struct {
    Vec3 direction;
    real speed;
} Polar;

// The value is the number of unknowns.
typedef enum { TURNS_NEVER, TURNS_IN_RING, TURNS_FREELY } Turning;

typedef struct {
    Turning turning;
    Vec3 axis;   // of the ring
    bool scales; // the speed is an unknown; then the direction does not turn freely
} Space;

static inline int space_unknowns(const Space *space) {
    return (int)space->turning + space->scales;
}

// With two unknowns, the unit vector that all steps are at right angles to.
static inline Vec3 space_normal(const Space *space, Vec3 direction) {
    return space->scales ? space->axis : direction;
}

// One step of unit length; zero if there are no unknowns.
Vec3 space_tangent(const Space *space, Vec3 direction);

// The direction that comes out need not be of unit length.
Polar space_step(const Space *space, Polar from, Vec3 step);

// The size of the step between two that are close.
static inline real polar_distance(Polar a, Polar b) {
    return vec3_distance(a.direction, b.direction) + fabs(a.speed - b.speed) / larger(a.speed, b.speed);
}

static inline Vec3 polar_velocity(Polar launch) {
    return vec3_scale(launch.direction, launch.speed);
}

#endif

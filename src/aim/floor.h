// The surface that the ball starts on. A launch along it is level, and any other is a jump shot.
#ifndef AIM_FLOOR_H
#define AIM_FLOOR_H

#include "observe/row.h"

typedef struct {
    Vec3 normal;         // at the start; zero if the ball starts in the air
    SurfaceSet surfaces; // several if it starts in a groove
} Floor;

// A surface that gravity presses the ball on, or failing that any that it touches.
Floor floor_find(const Geometry *geometry, const Shot *shot);

static inline bool floor_exists(const Floor *floor) {
    return !vec3_is_zero(floor->normal);
}

// True if the direction, of unit length, is within this many radians of level.
static inline bool floor_is_along(const Floor *floor, Vec3 direction, real angle) {
    return floor_exists(floor) && fabs(vec3_dot(floor->normal, direction)) <= angle;
}

bool floor_has_surface(const Floor *floor, uint32_t surface);

// True if the bounce is mainly off the floor.
bool floor_is_landing(const Floor *floor, const Row *bounce);

// True if it is off nothing else.
bool floor_is_only_landing(const Floor *floor, const Row *bounce);

// Shifts a vector along `up`, which is of unit length, until it lies along the floor at the start. False if
// the floor is too steep to be under it.
bool floor_lift(const Floor *floor, Vec3 up, Vec3 *vector);

// Moves a ball by no more than `drop`, until it lands: on any surface, if there is no floor. False if it does
// not; it then stays where it was.
bool floor_lower_onto(const Floor *floor, const Geometry *geometry, real radius, Vec3 drop, Vec3 *centre);

#endif

// What --aim asks for.
#ifndef SCENE_GOAL_H
#define SCENE_GOAL_H

#include "math/vec3.h"

#include <stdint.h>

typedef struct {
    Vec3 target;
    uint32_t ball; // that must get there; the shot's own is 0
    bool has_z;    // the target was given with three numbers
    bool flat;     // only launches along the floor
    bool rest;     // the ball must come to rest on the target; such a launch is flat
    // The unknowns. The shot's velocity holds the speed or the direction that is not one.
    bool finds_direction, finds_speed;
    real heading;         // that a given direction and the spin have been turned to, in degrees
    bool speed_overrules; // a scene's speed makes the command line's --angle or --heading idle
} Goal;

#endif

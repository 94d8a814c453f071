// What --aim asks for.
#ifndef SCENE_GOAL_H
#define SCENE_GOAL_H

#include "math/vec3.h"

typedef struct {
    Vec3 target;
} Goal;

#endif

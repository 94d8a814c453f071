// Where the ball is and how it moves, as the solver has it.
#ifndef ENGINE_BODY_H
#define ENGINE_BODY_H

#include "dynamics/twist.h"

typedef struct {
    Vec3 position;
    Twist twist;
} Kinematics;

// Only the proxy's own code looks inside: see proxy.h. It is all zero for a ball that needs none.
typedef struct {
    Vec3 offset;       // from the true centre to the body's position
    Vec3 first_offset; // as it was when the proxy was last placed, which is what its energy agrees with
    bool just_placed;  // the offset is exact for what the body touches now
} Proxy;

typedef struct {
    Vec3 position;
    Twist twist;
    Proxy proxy;
} Body;

#endif

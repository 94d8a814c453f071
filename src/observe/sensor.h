// Where the ball's centre passes through sensors. They never change the path.
#ifndef OBSERVE_SENSOR_H
#define OBSERVE_SENSOR_H

#include "collide/collider.h"
#include "observe/report.h"

typedef struct {
    real s;
    const Primitive *primitive;
    Vec3 normal;  // towards where the ball came from
    bool certain; // false on a border that NUDGE, in sensor.c, gives to another face
} Crossing;

// A sensor that the centre is on, to rounding, and the side that it was last clearly on.
typedef struct {
    const Primitive *primitive;
    int feature;
    real side;
} Straddle;

typedef ARRAY(Straddle) Straddles;

// Starts zeroed, but for the space and the shot.
typedef struct {
    const Space *space;
    const Shot *shot;
    ARRAY(Crossing) crossings;
    Straddles straddles, next_straddles;
    bool under_way;
} Sensors;

// Lists the crossings of the next arc of the path, soonest first, one for each surface and instant.
// False when memory runs out.
bool sensors_follow(Sensors *sensors, const Trajectory *path);

// Writes a `cross` or a `stop` row, with the state at s on the report's path.
void crossing_report(const Crossing *crossing, const Space *space, Report *report, real s);

void sensors_free(Sensors *sensors);

#endif

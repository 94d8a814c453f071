// Where the ball's centre passes through sensors. They never change the path.
#ifndef OBSERVE_SENSOR_H
#define OBSERVE_SENSOR_H

#include "engine/event.h"

typedef struct {
    real s;
    const Primitive *primitive;
    Vec3 normal;   // towards where the ball came from
    Vec3 velocity; // of the sensor there
    real window;   // of s, in which another is at the same instant
    bool certain;  // false on a border that PERTURBATION, in sensor.c, gives to another face
} Crossing;

// A sensor that the centre is on, to rounding, and the side that it was last clearly on.
typedef struct {
    const Primitive *primitive;
    int feature;
    real side;
} Straddle;

typedef ARRAY(Straddle) Straddles;

// Starts zeroed, but for the model.
typedef struct {
    const Model *model;
    ARRAY(Crossing) crossings;
    Straddles straddles;      // at the end of the latest part of the path
    Straddles next_straddles; // being listed; and between two parts, those at the start of the latest
    uint64_t parts;           // that have been followed
} Sensors;

// Lists the crossings on the next part of the path, soonest first, one for each surface and instant. `size`
// is that of the scene, and `time` that of the start.
void sensors_follow(Sensors *sensors, const Trajectory *path, Sum time, real size);

// The same in place of the latest part, which has been cut short.
void sensors_follow_instead(Sensors *sensors, const Trajectory *path, Sum time, real size);

// True if the latest part of the path began on a sensor.
static inline bool sensors_began_astride(const Sensors *sensors) {
    return sensors->next_straddles.count > 0;
}

// Completes a `cross` that has the ball's state. It becomes a `stop` if the sensor is one.
void crossing_event(const Sensors *sensors, const Crossing *crossing, Event *event);

void sensors_free(Sensors *sensors);

#endif

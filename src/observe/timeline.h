// The timeline of one ball: the events that lie along a segment, as against those that end it. These are a
// change of contact, a crossing of a sensor, an apex, and the end of the run. They never change the path.
#ifndef OBSERVE_TIMELINE_H
#define OBSERVE_TIMELINE_H

#include "engine/predict.h"
#include "observe/report.h"

// Sensors: sensor.c.

typedef struct {
    real s;
    const Primitive *primitive;
    Vec3 normal;   // towards where the ball came from
    Vec3 velocity; // of the sensor there
    real window;   // of s, in which another is at the same instant
    bool certain;  // false on a border that PERTURBATION gives to another face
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

// The timeline.

// What the rows `slide`, `roll` and `leave` tell of, and a `rest` that a moving surface may yet end. Zeroed,
// it is flight.
typedef struct {
    SurfaceSet surfaces;
    bool rolling, resting;
} ContactState;

typedef struct {
    const Model *model;
    const Manifold *touched; // where `resolve` leaves the contacts at the start of a segment
    bool has_apexes;
    bool is_alone; // else the time limit is no event of this ball's
    Sensors sensors;
    ARRAY(TimedEvent) events; // on the latest segment, soonest first
    size_t taken;             // of those
    ContactState told;        // by the events that were taken
    ContactState coming;      // what the change of contact among the events will tell
} Timeline;

void timeline_open(Timeline *timeline, const Model *model, const Manifold *touched, bool wants_apexes,
                   bool is_alone);
void timeline_close(Timeline *timeline);

// Lists the events on a segment that has just been predicted.
void timeline_follow(Timeline *timeline, const Segment *segment);

// For a segment on which no event ends the run. True if nothing more will happen to the ball.
bool timeline_escapes(const Timeline *timeline, const Segment *segment);

// The soonest event that has not been taken, or NULL.
static inline TimedEvent *timeline_next(const Timeline *timeline) {
    return timeline->taken < timeline->events.count ? &timeline->events.items[timeline->taken] : NULL;
}

// Takes that event, for its row.
TimedEvent *timeline_take(Timeline *timeline);

// The segment has been cut short, so the events that were not taken do not happen.
static inline void timeline_drop_events(Timeline *timeline) {
    timeline->events.count = timeline->taken = 0;
}

// Lists an event that ends the ball's run, in place of any that are later.
void timeline_end_with(Timeline *timeline, const Event *event, real time);

// True if the rows have the ball in flight, and so owe no `leave`.
static inline bool timeline_is_in_flight(const Timeline *timeline) {
    return timeline->told.surfaces.count == 0 && !timeline->told.resting;
}

// Where a path first leaves a box, such as that of --bounds.
typedef struct {
    real s; // infinite if the path stays in
    int axis;
    real coordinate;
} BoundsExit;

// A path that goes out by no more than the margin, or by rounding, has only touched the side.
BoundsExit bounds_exit(Aabb bounds, const Trajectory *path, real margin);

#endif

// The observer that a driver feeds with events and segments. It finds what else happens on each segment, puts
// that in order for the report, and tells when the run is over. It never changes the path.
#ifndef OBSERVE_TIMELINE_H
#define OBSERVE_TIMELINE_H

#include "observe/report.h"
#include "observe/sensor.h"

// What the rows `slide`, `roll` and `leave` tell of, and a `rest` that a moving surface may yet end. Zeroed,
// it is flight.
typedef struct {
    SurfaceSet surfaces;
    bool rolling, resting;
} ContactState;

typedef struct {
    const Model *model;
    Report report;
    Sensors sensors;
    ContactState reported; // as the rows have it
} Timeline;

// Writes the start row.
void timeline_begin(Timeline *timeline, const Model *model, const Sink *sink);
void timeline_close(Timeline *timeline);

// For a driver that may throw a segment away: the run goes on, and its rows have told this state.
static inline void timeline_resume(Timeline *timeline, const ContactState *reported) {
    timeline->report.finished = false;
    timeline->reported = *reported;
}

static inline bool timeline_is_over(const Timeline *timeline) {
    return timeline->report.finished;
}

// True if the rows have the ball in flight, and so owe no `leave`.
static inline bool timeline_is_in_flight(const Timeline *timeline) {
    return timeline->reported.surfaces.count == 0 && !timeline->reported.resting;
}

// True if the bounces before the last need not be told one by one: see report_skipped.
static inline bool timeline_may_skip(const Timeline *timeline) {
    return report_wants_only_the_end(&timeline->report) &&
           layer_is_empty(&timeline->model->collider.geometry->sensors);
}

// Between two segments.
static inline void timeline_event(Timeline *timeline, const Event *event, Sum clock) {
    report_enter_line(&timeline->report, event->position, event->twist, clock);
    report_event(&timeline->report, event, 0);
}

// `rest` is the event that ends a segment at rest, and is not read for any other. The run is over after a
// segment that has no end, unless surfaces move for ever.
void timeline_segment(Timeline *timeline, const Segment *segment, const Event *rest);

// A flight under gravity alone, on which nothing can happen but an apex and crossings of sensors.
typedef struct {
    Vec3 start;
    Twist twist;
    real duration;
    real size; // of the scene
} Flight;

void timeline_flight(Timeline *timeline, const Flight *flight, Sum clock);

#endif

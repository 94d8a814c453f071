// The stepper and the timeline of one ball among several. A hit may cut a segment short at any time, so what
// the timeline finds on it waits in a queue until the clock gets there.
//
// It works near the unit cell of a periodic scene. All that it takes and gives is in true coordinates, but
// for the motion's path, to which `origin` must be added.
#ifndef RUN_BALLS_BALL_STEPPER_H
#define RUN_BALLS_BALL_STEPPER_H

#include "engine/resolve.h"
#include "observe/timeline.h"
#include "run/watchdog.h"

typedef struct {
    real time;
    Event event;
} TimedEvent;

// It points into itself, and so must stay where it is. It starts zeroed, and can be opened again once closed.
typedef struct BallStepper {
    Shot shot;
    Model model;
    BallState ball;
    Resolution resolution; // the latest, with the prediction that follows it
    Vec3 origin;
    real end; // the time at which the segment ends, or leaves the part of a periodic scene that is stored
    bool has_segment, is_first_segment;
    bool is_led; // its paths come from an island, and only its timeline is in use
    Timeline timeline;
    Sink sink;
    ARRAY(TimedEvent) waiting;
    size_t taken;      // of those
    ContactState told; // by the rows that were written
    Watchdog watchdog;
    uint32_t streak; // see chatter_is_caught
    real truncation; // see ErrorTally
} BallStepper;

// The ball keeps to the side of each plane on which it was at the start of the shot.
typedef struct {
    const Geometry *geometry;
    const Shot *shot;
    uint32_t ball;
    bool apex;
    real time;
    Vec3 position;
    Twist twist;
    real top_speed;
    Breakage breakage;
    bool is_perturbed;
} StepperStart;

void ball_stepper_open(BallStepper *stepper, const StepperStart *start, Scratch *scratch);
void ball_stepper_close(BallStepper *stepper);
void ball_stepper_free(BallStepper *stepper);

// Resolves the ball and predicts its next segment, unless surfaces stop it or crush it. `event` is set to
// that or a bounce, or else to NULL. `bounces` are those of the run so far.
bool ball_stepper_plan(BallStepper *stepper, Scratch *scratch, uint64_t bounces, const Event **event,
                       Problem *problem);

// Ends the segment at this time, and drops the events that still wait.
void ball_stepper_advance(BallStepper *stepper, real time);

// For one that has just been opened: takes over the state of another run's stepper, at a time on its segment.
void ball_stepper_copy(BallStepper *stepper, const BallStepper *other, real time);

// Between an advance and a plan: another ball has changed this one's twist.
void ball_stepper_strike(BallStepper *stepper, Twist twist);

// True if the segment lies on a surface that has since broken.
bool ball_stepper_has_lost_support(const BallStepper *stepper);

// In place of a plan: the ball follows this path from this time.
void ball_stepper_lead(BallStepper *stepper, const Trajectory *path, const Trajectory *spin, Vec3 start,
                       real time);

// An event that ends the run takes the place of any that wait for a later time.
void ball_stepper_end_with(BallStepper *stepper, TimedEvent last);

// NULL if none waits.
static inline TimedEvent *ball_stepper_next_event(const BallStepper *stepper) {
    return stepper->taken < stepper->waiting.count ? &stepper->waiting.items[stepper->taken] : NULL;
}

// The time of that event, or else the end of the segment.
static inline real ball_stepper_due(const BallStepper *stepper) {
    const TimedEvent *next = ball_stepper_next_event(stepper);
    return next ? smaller(next->time, stepper->end) : stepper->end;
}

// Notes that an event has been written as a row.
void ball_stepper_tell(BallStepper *stepper, const Event *event);

// True if a stepper that was opened afresh at the start of the segment would do just as this one.
bool ball_stepper_has_no_history(const BallStepper *stepper);

#endif

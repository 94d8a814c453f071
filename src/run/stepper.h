// One ball on its way: the engine's state, with its timeline, its watchdog and the fast path. The plain loop
// and the calendar only decide when to call it:
//
//     stepper_resolve -> stepper_predict_segment -> stepper_observe_segment -> stepper_advance -> again
//            |                    ^ in doubt
//            +---------> stepper_predict_flight -> stepper_observe_flight -> stepper_land -> again
//
// Only a ball that is alone takes the second line, the fast path. In a periodic scene the stepper works near
// the unit cell. All that it takes and gives is in true coordinates, but for the segment, to whose path the
// origin must be added.
#ifndef RUN_STEPPER_H
#define RUN_STEPPER_H

#include "engine/fast_path.h"
#include "observe/timeline.h"
#include "run/driver.h"

typedef enum {
    AT_INSTANT, // between two paths
    ON_SEGMENT, // that `resolution` predicts for `ball`
    ON_FLIGHT,  // of the fast path, from `last`. Of `ball`, only the clock is kept up.
} Stage;

// It points into itself, and so must stay where it is.
typedef struct {
    Driver *driver;
    Shot shot;   // of this ball alone, in the stepper's coordinates
    Vec3 origin; // of those coordinates
    Model model;
    BallState ball;
    Stage stage;
    Resolution resolution;  // the latest, with the prediction that follows it
    real end;               // the time at which the segment ends
    bool is_first_segment;  // since it was opened or struck
    bool is_cut;            // the segment ends only because it leaves the stored copies of a periodic scene
    bool is_led;            // its paths come from an island, and only its timeline is in use
    uint32_t close_bounces; // in a row: see is_caught in balls/many_balls.c
    real truncation;        // see ErrorTally
    Timeline timeline;
    Watchdog watchdog;
    FastPath fast_path;
    Bounce last, next;
    bool has_landed; // since it entered the fast path
} Stepper;

// The ball keeps to the side of each plane on which it was at the start of the shot.
void stepper_open(Stepper *stepper, Driver *driver, uint32_t ball, real time, Kinematics state);
void stepper_close(Stepper *stepper);

static inline const Segment *stepper_segment(const Stepper *stepper) {
    return &stepper->resolution.prediction.segment;
}

// Does what the surfaces do at this instant. The resolution then has any bounce, stop or crush.
bool stepper_resolve(Stepper *stepper, Problem *problem);

bool stepper_predict_segment(Stepper *stepper, Problem *problem);

// Lists the segment's events in the timeline. `bounces` are those of the run so far.
bool stepper_observe_segment(Stepper *stepper, uint64_t bounces, Problem *problem);

// Ends the segment at this time, or at its end if that is sooner.
void stepper_advance(Stepper *stepper, real time);

// True if the ball is on the fast path, and its next bounce is clear.
static inline bool stepper_predict_flight(Stepper *stepper) {
    return stepper->stage == ON_FLIGHT &&
           fast_path_next(&stepper->fast_path, &stepper->last, stepper->ball.clock.value, &stepper->next);
}

// Gives that flight as a path, and lists its events in the timeline.
void stepper_observe_flight(Stepper *stepper, SampledPath *part);

// Makes the bounce that ends the flight.
void stepper_land(Stepper *stepper, Event *bounce);

// Makes up to `most` such bounces before this time, unobserved. Returns how many there were, and sets the
// state after the last.
uint64_t stepper_skip(Stepper *stepper, uint64_t most, real until, Kinematics *after);

// Between an advance and a resolve: another ball has changed this one's twist.
void stepper_strike(Stepper *stepper, Twist twist);

// In place of a resolve and a prediction: the ball follows this step of its island.
void stepper_lead(Stepper *stepper, const Trajectory *path, const Trajectory *spin, Vec3 start, real time);

// True if a stepper that was opened afresh at the start of the segment would do just as this one.
bool stepper_has_no_history(const Stepper *stepper);

// For perturbed runs: see DriverKind. Beyond its segment, a ball is taken to go straight on. After a
// displacement or a copy it must be resolved.
Kinematics stepper_state(const Stepper *stepper, real time);
void stepper_displace(Stepper *stepper, const Kinematics *offset);
void stepper_copy(Stepper *stepper, const Stepper *other, real time);

#endif

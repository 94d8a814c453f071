// The course of each ball among several: where one path ends and the next begins. Every change of a ball goes
// through here, so that its stepper, its Particle, the rows and the calendar agree.
#ifndef RUN_BALLS_COURSE_H
#define RUN_BALLS_COURSE_H

#include "run/balls/ball_rows.h"
#include "run/balls/pile/pile.h"
#include "run/driver.h"
#include "run/pace.h"

// It points into itself, and so must stay where it is.
typedef struct {
    System system;
    BallRows rows;
    Pile pile;
    Pace pace;
    bool flies_freely;       // there is no air, and no apex to tell
    bool is_empty;           // there are no surfaces and no bounds
    bool is_stepwise;        // the segment that was planned last
    BallStepper *spare;      // or NULL
    ARRAY(uint32_t) changed; // balls whose next events are yet to be found
} Courses;

// Sets every ball on its way. Close them whether or not this succeeds.
bool courses_open(Courses *courses, const DriverSetup *setup, Problem *problem);
void courses_close(Courses *courses);

// Ends the ball's path now. It must then be launched, or put to sleep.
void course_halt(Courses *courses, uint32_t ball);

// `twist` is NULL if nothing but the surfaces has changed it.
bool course_launch(Courses *courses, uint32_t ball, const Twist *twist, Problem *problem);

void course_put_to_sleep(Courses *courses, uint32_t ball, Twist twist);

// Takes a ball out of the run, which these surfaces crush together with others.
void course_crush(Courses *courses, uint32_t ball, const SurfaceSet *surfaces);

// True if all that is due for the ball now is an event that waits in its stepper. A hit at the same instant
// comes first, and may undo it.
bool course_only_tells(const Courses *courses, uint32_t ball);

// Does what is due for the ball now, apart from hits and crossings.
bool course_follow(Courses *courses, uint32_t ball, Problem *problem);

// For a ball whose next events must be found again.
void course_note_change(Courses *courses, uint32_t ball);

// Finds the next events of the balls that have changed, now that all of them have their paths.
void courses_predict(Courses *courses);

// For twins: see DriverKind. They leave alone the balls that sleep.
bool courses_displace(Courses *courses, const Kinematics *offsets, Problem *problem);
bool courses_copy(Courses *courses, const Courses *other, real time, const Kinematics *offsets,
                  Problem *problem);

#endif

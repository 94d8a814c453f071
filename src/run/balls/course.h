// The course of each ball among several: where one path ends and the next begins. Every change of a ball goes
// through here, so that its stepper, its Particle, the rows and the calendar agree.
#ifndef RUN_BALLS_COURSE_H
#define RUN_BALLS_COURSE_H

#include "run/balls/ball_rows.h"
#include "run/driver.h"
#include "run/pace.h"

// It points into itself, and so must stay where it is.
typedef struct {
    System system;
    BallRows rows;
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

// Ends the ball's path now. It must then be launched, or led.
void course_halt(Courses *courses, uint32_t ball);

// `twist` is NULL if nothing but the surfaces has changed it.
bool course_launch(Courses *courses, uint32_t ball, const Twist *twist, Problem *problem);

// A ball joins an island. It is halted, and keeps a stepper for its view of the surfaces and the sensors.
void course_enlist(Courses *courses, uint32_t ball);

// It follows the step in its Member, from this state.
void course_lead(Courses *courses, uint32_t ball, Kinematics state);

// It leaves its island in this state.
bool course_release(Courses *courses, uint32_t ball, Kinematics state, Problem *problem);

// For a ball whose path has ended: a row that takes it out of the run.
void course_leave_run(Courses *courses, uint32_t ball, const Event *event);

// True if all that is due for the ball now is an event that waits in its stepper. A hit at the same instant
// comes first, and may undo it.
bool course_only_tells(const Courses *courses, uint32_t ball);

// Does what is due for the ball now, apart from hits and crossings.
bool course_follow(Courses *courses, uint32_t ball, Problem *problem);

// For a ball whose next events must be found again.
void course_note_change(Courses *courses, uint32_t ball);

// Finds the next events of the balls that have changed, now that all of them have their paths.
void courses_predict(Courses *courses);

// Makes a cell list that suits the balls as they are now, and finds all their events anew.
void courses_refile(Courses *courses);

// Counts the bounces on surfaces that break. The balls that lay on one that is then gone are made due now.
void courses_end_instant(Courses *courses);

// For twins: see DriverKind. They leave alone the balls of islands, which a copy leaves in free fall.
bool courses_displace(Courses *courses, const Kinematics *offsets, Problem *problem);
bool courses_copy(Courses *courses, const Courses *other, real time, const Kinematics *offsets,
                  Problem *problem);

#endif

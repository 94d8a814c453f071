// The event calendar of several balls. Each ball has one time in it: the soonest of its next hit on another
// ball, its exit from its cell, and what its stepper has due. Every change of a ball's path goes through
// here, so that its stepper, its Particle, its time and the rows agree.
#ifndef RUN_BALLS_CALENDAR_H
#define RUN_BALLS_CALENDAR_H

#include "run/balls/island.h"

typedef struct {
    real time;
    uint32_t ball;
} CalendarEntry;

// It points into itself, and so must stay where it is.
typedef struct Calendar {
    Driver *driver;
    // A tournament tree, whose winner is the soonest. The children of node k are 2k and 2k + 1, and the
    // leaves follow the inner nodes.
    CalendarEntry *nodes;
    System system;
    Report report;
    Island shown;             // for taking the overlaps out of rows
    bool flies_freely;        // there is no air, and no apex to tell
    bool is_empty;            // there are no surfaces and no bounds
    ARRAY(uint32_t) changed;  // balls whose next events are yet to be found
    ARRAY(uint32_t) breaking; // surfaces that are gone at the end of this instant
} Calendar;

// Sets every ball on its way. Close it whether or not this succeeds.
bool calendar_open(Calendar *calendar, Driver *driver, Problem *problem);
void calendar_close(Calendar *calendar);

static inline CalendarEntry calendar_next(const Calendar *calendar) {
    return calendar->nodes[1];
}

void calendar_set(Calendar *calendar, uint32_t ball, real time);

// Sets the ball's time to that of the soonest of its events.
void calendar_schedule(Calendar *calendar, uint32_t ball);

// Ends the ball's path now. It must then be launched, or led.
void calendar_halt(Calendar *calendar, uint32_t ball);

// Begins its next path. `twist` is that which another ball has given it, or NULL.
bool calendar_launch(Calendar *calendar, uint32_t ball, const Twist *twist, Problem *problem);

// A ball joins an island. It is halted, and keeps a stepper for its view of the surfaces and the sensors.
void calendar_enlist(Calendar *calendar, uint32_t ball);

// It follows the step in its Member, from this state.
void calendar_lead(Calendar *calendar, uint32_t ball, Kinematics state);

// It leaves its island in this state.
bool calendar_release(Calendar *calendar, uint32_t ball, Kinematics state, Problem *problem);

// For a ball whose path has ended: a row that takes it out of the run.
void calendar_leave_run(Calendar *calendar, uint32_t ball, const Event *event);

// A hit between two balls that are yet to be launched from it. The normal is towards the first.
void calendar_report_pair(Calendar *calendar, const RigidBody *first, const RigidBody *second, Vec3 normal);

// The same for a contact of an island. A surface that breaks counts the hit.
void calendar_report_contact(Calendar *calendar, const IslandContact *contact);

void calendar_report_rest(Calendar *calendar, uint32_t ball, const Event *rest);

// True if an event in the ball's timeline is due now.
bool calendar_has_event(const Calendar *calendar, uint32_t ball);

// True if nothing else of its stepper's is. A hit at the same instant then comes first, and may undo it.
bool calendar_only_reports(const Calendar *calendar, uint32_t ball);

// Does what is due for the ball now, apart from hits on other balls and changes of cell.
bool calendar_follow(Calendar *calendar, uint32_t ball, Problem *problem);

// For a ball whose next events must be found again.
void calendar_note_change(Calendar *calendar, uint32_t ball);

// Finds the next events of the balls that have changed, now that all of them have their paths.
void calendar_predict(Calendar *calendar);

// Makes a cell list that suits the balls as they are now, and finds all their events anew.
void calendar_refile(Calendar *calendar);

// Takes away the surfaces that have broken. The balls that lay on one are made due now.
void calendar_end_instant(Calendar *calendar);

// For perturbed runs: see DriverKind. The first is for a ball that is in no island. The second leaves the
// balls of islands in free fall, without their offsets.
bool calendar_displace(Calendar *calendar, uint32_t ball, const Kinematics *offset, Problem *problem);
bool calendar_copy(Calendar *calendar, const Calendar *other, real time, const Kinematics *offsets,
                   Problem *problem);

#endif

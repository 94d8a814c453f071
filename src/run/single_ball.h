// The state of an exact run, whether the ball is in the air or not, shared by the steps of its event loop.
// Each step is in the file of its name: respond.c, shortcut.c, plan.c, follow.c. The loop is in flight.c.
#ifndef RUN_SINGLE_BALL_H
#define RUN_SINGLE_BALL_H

#include "base/problem.h"
#include "collide/first_hit.h"
#include "dynamics/motion.h"
#include "observe/report.h"
#include "observe/sensor.h"

// After this many stalled legs the ball is rattling in a gap. Its bounces would never die out, so they are
// made dead. After twice as many, the run fails.
enum { RATTLE_STALLS = 1 << 16, STALLS_MAX = 2 * RATTLE_STALLS };

typedef struct {
    Space *space;
    Report *report;
    Sensors *sensors;
    const Shot *shot;
    Body body;
    Contacts contacts;
    Support support;
    real top_speed;
    real stride;          // the longest that the next fitted arc may last
    real settling;        // how long the bounces that were too small to follow would still go on
    real settling_force;  // that presses the ball on its support meanwhile
    SurfaceSet announced; // the support as the rows have told it
    bool announced_rolling;
    uint32_t stalls; // legs in a row that went next to nowhere
} Flight;

// The path from one instant at which something must be decided to the next.
typedef struct {
    Motion motion;
    Hit hit;
    Body after;
    bool landed; // `after` has an exact lift: see ghost_land
    real margin; // the rounding in `after`
} Leg;

// A slower rebound ends the bouncing.
static inline real flight_settle(const Flight *flight) {
    const real given = flight->shot->schedule.settle;
    return isnan(given) ? SETTLE_DEFAULT * flight->top_speed : given;
}

// A bound on how far any point of the ball gets on the leg, which is finite.
static inline real leg_reach(const Leg *leg, const Space *space) {
    const Motion *motion = &leg->motion;
    const real turned =
        vec3_largest(trajectory_terms(&motion->spin, leg->hit.s)) * leg->hit.s * motion->trajectory.unit;
    return vec3_largest(trajectory_displacement_bound(&motion->trajectory, leg->hit.s)) +
           (motion->spin.degree > 0 ? space->rotor.lever * turned : 0);
}

// Acts on what the ball touches: stops, bounces, settles. `arrival` is the leg that has just ended.
bool flight_respond(Flight *flight, const Leg *arrival, Problem *problem);

// Takes the ball through as many clean bounces as lie ahead: see clean.h.
bool flight_shortcut(Flight *flight, Problem *problem);

// Finds the next leg, and makes it the report's path.
bool flight_plan(Flight *flight, Leg *leg, Problem *problem);

// Writes the rows along the report's path, and the last row if the run ends on it.
bool flight_follow(Flight *flight, const Leg *leg, Problem *problem);

// The same, also in follow.c, for a path on which nothing happens but that it may cross sensors.
bool flight_pass(Flight *flight, Problem *problem);

// The caller sets the first four fields, and zeroes the rest.
bool flight_run(Flight *flight, Problem *problem);

#endif

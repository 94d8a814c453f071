// The state of an exact run, shared by its three steps: respond, plan a leg, follow it.
#ifndef SIM_FLIGHT_H
#define SIM_FLIGHT_H

#include "base/problem.h"
#include "sim/motion.h"
#include "sim/report.h"
#include "sim/search.h"
#include "sim/sensor.h"

typedef struct {
    Space *space;
    Report *report;
    Sensors *sensors;
    const Shot *shot;
    Body body;
    Contacts contacts;
    Support support;
    double top_speed;
    double stride;         // see Motion
    double settling;       // how long the bounces that were too small to follow would still go on
    double settling_force; // that presses them on
    SurfaceSet announced;  // the support as the rows have told it
    bool announced_rolling;
    uint32_t stalls; // legs in a row that went next to nowhere
} Flight;

// The path from one instant at which something must be decided to the next.
typedef struct {
    Motion motion;
    Hit hit;
    Body after;
    bool landed;   // `after` has an exact lift: see ghost_land
    double margin; // the rounding in `after`
} Leg;

// A slower rebound ends the bouncing.
static inline double flight_settle(const Flight *flight) {
    const double given = flight->shot->schedule.settle;
    return isnan(given) ? SETTLE_DEFAULT * flight->top_speed : given;
}

// A bound on how far any point of the ball gets on the leg, which is finite.
static inline double leg_reach(const Leg *leg, const Space *space) {
    const Motion *motion = &leg->motion;
    const double turned = vec3_largest(arc_terms(&motion->spin, leg->hit.s)) * leg->hit.s * motion->arc.unit;
    return vec3_largest(arc_reach(&motion->arc, leg->hit.s)) +
           (motion->spin.degree > 0 ? space->rotor.lever * turned : 0);
}

// Acts on what the ball touches: stops, bounces, settles. `arrival` is the leg that has just ended.
bool flight_respond(Flight *flight, const Leg *arrival, Problem *problem);

// Finds the next leg, and makes it the report's path.
bool flight_plan(Flight *flight, Leg *leg, Problem *problem);

// Writes the rows along the report's path, and the last row if the run ends on it.
bool flight_follow(Flight *flight, const Leg *leg, Problem *problem);

// The same for a path on which nothing happens, unless it crosses a sensor.
bool flight_pass(Flight *flight, Problem *problem);

// Between responding and planning: takes the ball through as many clean bounces as lie ahead.
bool flight_shortcut(Flight *flight, Problem *problem);

// Runs to the end.
bool flight_run(Flight *flight, Problem *problem);

#endif

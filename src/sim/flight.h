// The state of an exact run, shared by its three steps: respond, plan a leg, follow it.
#ifndef SIM_FLIGHT_H
#define SIM_FLIGHT_H

#include "base/problem.h"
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
    double settling;      // how long the bounces that were too small to follow would still go on
    SurfaceSet announced; // the support as the rows have told it
    uint32_t stalls;      // legs in a row that went next to nowhere
} Flight;

// The path from one instant at which something must be decided to the next.
typedef struct {
    Arc arc;
    Hit hit;
    Body after;
    bool landed;   // `after` has an exact lift: see ghost_land
    double margin; // the rounding in `after`
} Leg;

// Acts on what the ball touches: stops, bounces, settles. `arrival` is the leg that has just ended.
bool flight_respond(Flight *flight, const Leg *arrival, Problem *problem);

// Finds the next leg, and makes it the report's path.
bool flight_plan(Flight *flight, Leg *leg, Problem *problem);

// Writes the rows along the report's path, and the last row if the run ends on it.
bool flight_follow(Flight *flight, Problem *problem);

// Runs to the end.
bool flight_run(Flight *flight, Problem *problem);

#endif

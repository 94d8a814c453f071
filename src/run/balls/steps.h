// The three kinds of step, each of which gives the balls of an island their paths:
//
//     a ride          for an island in balance, which stands or moves with its surfaces. It is exact, and
//                     lasts as long as the surfaces' frame does.
//     a careful step  holds its error to a tolerance, by step doubling. Any hit ends it, and is then exact.
//     a long step     for a coarse island, is as long as the speeds allow. The hits that would come within it
//                     are all made at its start, by the law of pair impacts.
//
// Lengths are in the island's diameter d, speeds in its scale V, and times in d / V.
#ifndef RUN_BALLS_STEPS_H
#define RUN_BALLS_STEPS_H

#include "run/balls/pair_impact.h"
#include "run/balls/rattle.h"

// No ball or surface travels further in a step, so that the contacts of its start are all that it can meet.
#define TRAVEL_MAX 0.25

// A step lasts no longer than this share of the time in which air or a surface's motion changes by as much as
// it is.
#define CHANGE_SHARE 0.25

// However many balls an island has, it can resolve this.
#define RESOLUTION_MAX 1e-4

// Of the contact solver, where it is to be exact.
#define SOLVER_TOLERANCE 1e-12
enum { CAREFUL_SWEEPS = 20000 };

typedef enum {
    PLAN_STEP,    // the paths are in the Members
    PLAN_RELEASE, // the balls go on by themselves, from their bodies' states
    PLAN_COARSEN, // careful steps would cost too much
    PLAN_CRUSH,   // the contacts' forces tell which balls
} PlanKind;

// It starts zeroed but for the island's system and the calendar, and keeps its memory from one use to the
// next.
typedef struct {
    Island island;
    Calendar *calendar;
    real looseness; // 1; or more for a twin, whose other steps then show what these do to the path
    IslandBodies start, trial, halfway;
    IslandContacts start_contacts;
    ImpactGraph graph;
    // Of the step that was planned.
    real duration; // may be infinite
    bool rests;
    const Surface *forcing; // NULL, or the moving surface that has kept it shortest
} Planner;

void planner_back_to_start(Planner *planner);
void planner_free(Planner *planner);

real longest_step_for_balls(const Island *island);
real shortest_step(const Island *island);

// How well a coarse island knows its places and its normals at best, since the slops of its balls add up.
static inline real coarse_resolution(const Island *island) {
    return smaller(LEAST_SLOP * island_size(island), RESOLUTION_MAX);
}

static inline real unit_time(const Island *island) {
    return island->diameter / island->speed;
}

// Charges the balls for the hits that have cut their last step short, if there were any. True once they have
// cost too much for careful steps.
bool careful_steps_are_dear(const Island *island, bool has_hit);

// It tries this step first. A contact that slips faster than `slow` is not rolling.
PlanKind careful_step_plan(Planner *planner, real longest, real step, real slow);

typedef struct {
    real longest, step; // the bound on the step, and the length that the last one suggests
    real motion;        // the greatest speed of a ball over the surfaces that bear the island
    real slow;          // no slower hit has a rebound
} LongStepQuery;

// Of the longest step that the speeds allow.
real long_step_share(const Island *island);

// The most sweeps that one solution gets.
int long_step_sweeps(const Island *island);

// Fails if a restitution has no value.
bool long_step_plan(Planner *planner, LongStepQuery query, PlanKind *plan, Problem *problem);

// False if the island is not in balance in the frame of its carrier.
bool ride_plan(Planner *planner, const Frame *carrier, int sweeps_max);

#endif

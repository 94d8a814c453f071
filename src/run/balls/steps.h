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

// A step lasts at most this share of 1 / rate, for the relative rate at which air or a surface's motion
// changes.
#define CHANGE_SHARE 0.25

// In careful steps, a contact that closes faster is a hit, and one that slips faster is not rolling.
#define HIT_SPEED 1e-5

// The coarse_resolution of an island is never worse than this.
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

// In planner.c: plans the next step of an island that has been gathered, and whose balls are halted. The
// island is left as that step begins.
bool island_plan(Island *island, PlanKind *plan, Problem *problem);

// Takes back the step that has been tried.
void step_back(Island *island);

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
bool careful_steps_are_costly(const Island *island, bool has_hit);

PlanKind careful_step_plan(Island *island, real longest);

// Of the longest step that the speeds allow.
real long_step_share(const Island *island);

// `motion` is the greatest speed of a ball over the surfaces that bear the island. Fails if a restitution has
// no value.
bool long_step_plan(Island *island, real longest, real motion, PlanKind *plan, Problem *problem);

// False if the island is not in balance in the frame of its carrier.
bool ride_plan(Island *island, const Frame *carrier);

#endif

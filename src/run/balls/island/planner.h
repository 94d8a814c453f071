// What the three kinds of step share: the state at the start, the bounds on a step's length, and the curves
// that the balls are given. Lengths are in the island's diameter d, speeds in its scale V, and times in d /
// V.
#ifndef RUN_BALLS_ISLAND_PLANNER_H
#define RUN_BALLS_ISLAND_PLANNER_H

#include "run/balls/ball_rows.h"
#include "run/balls/island/rattle.h"
#include "run/balls/pair_impact.h"

// No ball or surface travels further in a step, so that the contacts of its start are all that it can meet.
#define TRAVEL_MAX 0.25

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

// It starts zeroed but for the island's system and the rows, and keeps its memory from one use to the next.
typedef struct {
    Island island;
    BallRows *rows;
    real looseness; // 1; or more for a twin, whose other steps then show what these do to the path
    IslandBodies start, trial, halfway;
    IslandContacts start_contacts;
    ImpactGraph graph;
    // Of the step that was planned.
    real duration; // may be infinite
    bool rests;
    const Surface *driver; // NULL, or the moving surface that has kept it shortest
} Planner;

void planner_save_start(Planner *planner);
void planner_back_to_start(Planner *planner);
void planner_free(Planner *planner);

// The longest step that the moving surfaces nearby allow. It sets the driver. Fails if a motion has no value.
bool longest_step_for_movers(Planner *planner, real *longest, Problem *problem);

real longest_step_for_balls(const Island *island);
real shortest_step(const Island *island);

// The parabola through these values at the start of a step, in its middle and at its end.
void interpolate_over_step(Trajectory *curve, Vec3 first, Vec3 middle, Vec3 last, real duration);

// Sums the surfaces' normal forces on each ball into this coefficient of its Member's force.
void note_surface_forces(const Island *island, int which);

// Shortens the step to where a ball's path would first run into a surface.
bool planner_cut_at_surfaces(Planner *planner, bool is_long, Problem *problem);

static inline Member *member_of(const Island *island, const IslandBody *body) {
    return island->system->members[body->ball];
}

// How well a coarse island knows its places and its normals at best, since the slops of its balls add up.
static inline real coarse_resolution(const Island *island) {
    return smaller(LEAST_SLOP * island_size(island), RESOLUTION_MAX);
}

static inline real unit_time(const Island *island) {
    return island->diameter / island->speed;
}

#endif

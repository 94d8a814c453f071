// All that changes as one ball runs. It is a plain value: a copy can go on by itself.
//
// The engine is three functions on it, which run/stepper.c calls in turn:
//     resolve   what the surfaces do to the ball now: the impact, and the choice of lasting contact
//     predict   the next segment and what ends it, without changing the ball
//     advance   moves the ball to any time on that segment
#ifndef ENGINE_STATE_H
#define ENGINE_STATE_H

#include "collide/time_of_impact.h"
#include "contact/crush.h"
#include "engine/event.h"

// The engine's working memory, which one thread owns. It starts zeroed and only grows, so an event allocates
// nothing unless it has more contacts than any before.
typedef struct {
    ContactSolver solver;
    PlacementScratch placement;
    Effort effort;
} Scratch;

static inline void scratch_free(Scratch *scratch) {
    contact_solver_free(&scratch->solver);
    free(scratch->placement.faces.items);
    free(scratch->placement.bounds.items);
}

// How the ball came to where it is. `advance` sets it and `resolve` uses it up.
typedef struct {
    HitKind kind;
    ContactId contact; // if there is a surface
    real margin;       // the rounding in the position, if that is more than the length tolerance
    MoverFault fault;  // that has ended the segment
} Arrival;

// A segment that takes the ball no further, relative to the size of the scene, is a stall.
#define STALL_TRAVEL START_TOUCH

// After so many stalls the ball is rattling in a gap, where its bounces would never die out.
enum { RATTLE_STALLS = 1 << 16 };

// The next three are explained in zeno.h. They start zeroed.
typedef struct {
    real time;  // that is left of the last bounces
    real force; // that presses the ball on meanwhile
} Settling;

typedef struct {
    int count;      // of tiny bounces, less a relief for the others
    bool lossless;  // it is chatter, in a run that has lost no energy
    bool is_seated; // the ball has been put in a tip
    real time;      // since the last bounce
    Vec3 anchor;    // where the count began
} Chatter;

typedef struct {
    float angle; // in radians, since the ball became slow in a funnel
    uint32_t segments;
    real time;      // of the last instant
    real speed;     // that the ball's energy would give it in the tip, at the latest mark
    real mark_time; // of that mark
} Whirl;

typedef struct {
    Sum clock;
    Body body;
    Arrival arrival;
    const Primitive *last_hit; // or NULL: a hint for the search
    Scale scale;
    real top_speed;    // of the centre so far
    real least_settle; // a lower bound on the default of --settle
    real fit_time;     // the longest that the next fit may last
    Settling settling;
    Chatter chatter;
    Whirl whirl;
    real neglected; // the greatest height of the hops, or width of the turns, that were cut off
    CrushWatch crush;
    uint32_t stalls; // segments in a row that went next to nowhere
    PackedActiveSet active;
} BallState;

// The shot's ball, which is yet to be resolved. Its start must have passed the check.
BallState ball_start(const Model *model, real time, Scratch *scratch);

static inline Place ball_place(const BallState *ball) {
    return (Place){ball->body.position, ball->clock, ball->scale.size};
}

// Begins an instant: gives the solver all that the ball touches.
void ball_find_contacts(BallState *ball, const Model *model, ContactSolver *solver);

// Puts it exactly on these contacts, of which there are 3 at most, and inside none of the solver's manifold.
void ball_seat(BallState *ball, ContactSolver *solver, const Contact *exact, int count);

// At the end of a segment: puts it back on its active contacts, and its velocity along them.
void ball_stabilize(BallState *ball, const Collider *collider, const ActiveSet *active);

// Something that the engine knows nothing of has changed the ball's twist. It must then be resolved.
void ball_strike(BallState *ball, Twist twist);

// Adds a small offset to a ball that has been resolved, which must then be resolved again. It moves only
// along the surfaces that it touches, and does not begin to slip.
void ball_displace(BallState *ball, const Model *model, Scratch *scratch, const Kinematics *offset);

// Moves it by whole periods of the scene.
void ball_translate(BallState *ball, Vec3 shift);

#endif

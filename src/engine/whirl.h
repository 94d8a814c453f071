// A ball that loses energy in a funnel circles ever faster, through infinitely many turns. One that spins in
// the tip of a mesh jiggles from face to face, by far less than a real ball would give. Either is seated: put
// in the tip, where it stays while friction wears down any spin.
#ifndef ENGINE_WHIRL_H
#define ENGINE_WHIRL_H

#include "contact/solver.h"
#include "engine/chatter.h"

// The turns in a funnel since the ball became slow. It starts zeroed.
typedef struct {
    float angle; // in radians
    uint32_t segments;
    real time;      // of the last instant
    real speed;     // that the ball's energy would give it in the tip, at the latest mark
    real mark_time; // of that mark
} Whirl;

// Counts an instant on one surface. True once the ball has had its turns in a funnel; `remaining` is then the
// time that the others would take, or 0 if they never end.
bool whirl_is_over(Whirl *whirl, const Model *model, const ChatterBounce *moment, real *remaining);

// True if the ball is in a funnel or a tube, and within this distance of its axis.
bool whirl_is_near_axis(const Contact *contact, real distance);

// For a ball on the solver's manifold, which is used up. True if there is a tip nearby, which it can get to;
// the place is then moved there.
bool whirl_find_seat(ContactSolver *solver, Place *place);

#endif

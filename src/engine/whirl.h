// A ball that loses energy in a funnel circles ever faster, and makes infinitely many turns before it gets to
// the tip. Once it is slow it gets so many more. Then it runs straight down and stops dead, and its `rest`
// row waits for as long as the turns would have gone on.
#ifndef ENGINE_WHIRL_H
#define ENGINE_WHIRL_H

#include "contact/solver.h"
#include "engine/chatter.h"

// It starts zeroed.
typedef struct {
    float angle;    // turned since the ball became slow, in radians
    bool is_over;   // it gets no more turns
    real time;      // when that was last brought up to date
    real speed;     // that the ball's energy would give it in the tip, at the latest mark
    real mark_time; // of that mark; once the turns are over, when the ball would come to rest
} Whirl;

// At each instant, with the only contact or one in the tip. Changes the body's twist once the turns are over,
// and then raises `neglected` to how far the ball would be from the tip. Returns the time that the turns
// would still take if the ball has now stopped, and else 0.
real whirl_note(Whirl *whirl, const Model *model, Body *body, const ChatterBounce *moment, real *neglected);

// Within this distance of the axis, rounding would decide the turns. A ball in a funnel is then put in the
// tip, and one in a tube loses its speed round the axis. True if it was moved.
bool whirl_end_at_axis(Body *body, const Contact *contact, real distance);

// A ball that spins in the tip of a mesh jiggles from face to face, by far less than a real one would give.
// So it is seated: put in the tip, where it stays while friction wears down its spin. True if there is a
// lowest point nearby; the place is then moved there. The solver's manifold is used up.
bool whirl_find_seat(ContactSolver *solver, Place *place);

#endif

// The rows `slide`, `roll` and `leave`, which tell of a change of the ball's contact state; and a `rest` that
// a moving surface may yet end.
#ifndef OBSERVE_TRANSITION_H
#define OBSERVE_TRANSITION_H

#include "engine/event.h"

// Zeroed, it is flight.
typedef struct {
    SurfaceSet surfaces;
    bool rolling, resting;
} ContactState;

// The s at which to tell that the segment's state is not the one reported so far; infinite if never. A ball
// that rested on nothing moves off with no row.
real find_transition(ContactState *reported, const Segment *segment);

// Makes the event for that, and notes that it has been reported.
void transition_event(ContactState *reported, const Model *model, const Segment *segment, real s,
                      Event *event);

#endif

// The rows `slide`, `roll` and `leave`, which tell of a change of the ball's contact state.
#ifndef OBSERVE_TRANSITION_H
#define OBSERVE_TRANSITION_H

#include "engine/event.h"

// Zeroed, it is flight.
typedef struct {
    SurfaceSet surfaces;
    bool rolling;
} ContactState;

// The s at which to tell that the segment's state is not the one reported so far; infinite if never.
real find_transition(const ContactState *reported, const Segment *segment);

// Makes the event for that, and notes that it has been reported.
void transition_event(ContactState *reported, const Model *model, const Segment *segment, real s,
                      Event *event);

#endif

// The rows `slide`, `roll` and `leave`, which tell of a change of the ball's contact state.
#ifndef OBSERVE_TRANSITION_H
#define OBSERVE_TRANSITION_H

#include "engine/event.h"

// Zeroed, it is flight.
typedef struct {
    SurfaceSet surfaces;
    bool rolling;
} ContactState;

// The s at which to tell that the segment's state is not the one told so far; infinite if never.
real transition_time(const ContactState *told, const Segment *segment);

// Makes the event for that, and notes that it has been told.
void transition_event(ContactState *told, const Model *model, const Segment *segment, real s, Event *event);

#endif

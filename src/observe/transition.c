#include "observe/transition.h"

static void state_of(const Segment *segment, ContactState *state) {
    const ActiveSet *active = &segment->active;
    state->surfaces.count = 0;
    for (int i = 0; i < active->count; i++)
        surface_set_add(&state->surfaces, active->contacts[i].primitive->surface);
    state->rolling = active_set_rolls(active);
    state->resting = segment->at_rest;
}

// It waits until the last bounces would be over. A state that lasts for no measurable way is not told.
real find_transition(ContactState *reported, const Segment *segment) {
    ContactState state;
    state_of(segment, &state);
    if (segment->at_rest ? reported->resting || segment_duration(segment) == 0
                         : segment->travel <= CORRECTION_TOLERANCES * ROUNDING * segment->size)
        return INFINITY;
    reported->resting &= reported->surfaces.count > 0;
    if (surface_set_equal(&state.surfaces, &reported->surfaces) && state.rolling == reported->rolling &&
        state.resting == reported->resting)
        return INFINITY;
    return segment->settling_time / segment->motion.path.unit;
}

void transition_event(ContactState *reported, const Model *model, const Segment *segment, real s,
                      Event *event) {
    event_begin_on(event, EVENT_LEAVE, &segment->motion, s);
    event->surfaces = reported->surfaces;
    state_of(segment, reported);
    if (segment->active.count == 0)
        return;
    event->kind = reported->rolling ? EVENT_ROLL : EVENT_SLIDE;
    event->surfaces = reported->surfaces;
    event_touch_active(event, model, segment, s, &segment->start);
}

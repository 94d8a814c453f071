// The last bounces. Infinitely many fit in a finite time (Zeno behaviour), so the ball is put in contact once
// they are small, and the row that tells of it waits for as long as they would have gone on.
#ifndef ENGINE_SETTLING_H
#define ENGINE_SETTLING_H

#include "contact/active_set_solver.h"
#include "contact/impact.h"

typedef struct {
    real time;  // that is left of them
    real force; // that presses the ball on meanwhile
} Settling;

// They end when the contact does, and sooner under a greater force.
void settling_follow_force(Settling *settling, const ContactOnset *onset, bool in_contact);

// Adds those that would follow the rebound that was dropped.
void settling_begin(Settling *settling, const ContactOnset *onset, const Impact *impact, real damping);

// About how far it puts the velocity off that the ball is in contact before its last bounces are over.
real settling_speed_error(const Settling *settling, const ContactOnset *onset, const ActiveSet *active);

// Of the hop that the dropped rebound would have made.
static inline real settling_height(const ContactOnset *onset) {
    const real force = vec3_length(onset->force);
    return force > 0 ? vec3_dot(onset->rebound, onset->rebound) / (2 * force) : 0;
}

static inline real settling_after(real settling_time, real time) {
    return larger(settling_time - time, 0);
}

#endif

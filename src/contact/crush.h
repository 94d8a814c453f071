// Whether moving surfaces leave the ball no room.
//
// An elastic ball would bounce infinitely often before that happens. So the surfaces that it rattles among,
// its cage, are also tried as they will stand a little later.
#ifndef CONTACT_CRUSH_H
#define CONTACT_CRUSH_H

#include "contact/solver.h"

// Wedging: surfaces close on the ball, and their friction cones leave no direction in which all of them push
// it. Coulomb's law may then allow no motion, and the forces have no bound. Here friction gives way instead,
// on the contacts that would wedge the ball, so that it is crushed only where it has no room.
void wedging_release(ContactSolver *solver);

// How far ahead a crush is told, relative to the time: just within the promised 1e-3.
#define CRUSH_FORESIGHT 0.9e-3

// A cage must be closing at so many looks in a row. A ball that is only passing through is gone by then.
enum { CRUSH_WARNINGS = 3 };

// What is kept from one look at the cage to the next. It starts zeroed.
typedef struct {
    uint32_t steps;    // since the last look
    uint32_t warnings; // looks in a row that found no room
    real flight;       // the longest since then
    Vec3 position;     // at that look
    real time;
} CrushWatch;

static inline void crush_note_flight(CrushWatch *watch, real travel) {
    watch->flight = larger(watch->flight, travel);
}

// For a ball with this velocity on the solver's manifold, at each step. Gives the surfaces that crush it.
bool crush_find(CrushWatch *watch, ContactSolver *solver, const Place *place, Vec3 velocity,
                SurfaceSet *surfaces);

#endif

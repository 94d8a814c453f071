// Whether moving surfaces leave the ball no room, or lock it by friction.
//
// An elastic ball would bounce infinitely often before that happens. So the surfaces that it rattles among,
// its cage, are also tried as they will stand a little later.
#ifndef CONTACT_CRUSH_H
#define CONTACT_CRUSH_H

#include "contact/solver.h"

// True if surfaces close on the ball at an angle that their friction can hold.
bool crush_may_lock(ContactSolver *solver);

// What is kept from one look at the cage to the next. It starts zeroed.
typedef struct {
    uint32_t steps;      // since the last look
    uint16_t warnings;   // looks in a row that found no room
    bool is_narrow;      // at the last look, the cage was far narrower than the ball's longest flight
    bool is_dead;        // the ball has no rebound until it is out of the cage
    real flight;         // the longest flight since that look
    real longest_flight; // of the run
    Vec3 position;       // at that look
    real time;
} CrushWatch;

// A cage is narrow if the flights in it are under this share of the longest.
#define NARROW_SHARE 0x1p-4

static inline void crush_note_flight(CrushWatch *watch, real travel) {
    watch->flight = larger(watch->flight, travel);
    watch->longest_flight = larger(watch->longest_flight, travel);
    watch->is_dead &= travel < NARROW_SHARE * watch->longest_flight;
}

// Surfaces that close like scissors drive an elastic ball before them, through more bounces than any run can
// take. If the ball is in such a cage, it loses its rebound. True if it loses it by this call.
static inline bool crush_end_rattle(CrushWatch *watch) {
    const bool ends = watch->is_narrow && !watch->is_dead;
    watch->is_dead |= ends;
    return ends;
}

// For a ball with this velocity on the solver's manifold, at each step. Gives the surfaces that crush it.
bool crush_find(CrushWatch *watch, ContactSolver *solver, const Place *place, Vec3 velocity,
                SurfaceSet *surfaces);

#endif

// The promise that kicks never raise the total energy by much.
#ifndef RUN_BALLS_PILE_BUDGET_H
#define RUN_BALLS_PILE_BUDGET_H

#include "run/balls/pile/pile.h"

Budget budget_of(const Shot *shot);

// What a pair with this sum of inverse masses may have of the kick that it wants.
real budget_allow_kick(Budget *budget, real wanted, real inverse_mass);

static inline bool budget_is_low(const Budget *budget) {
    return budget->excess > budget->most / 2;
}

// Before the ball's Particle is given a new state.
void budget_note_state(Budget *budget, const System *system, uint32_t ball, Kinematics state);

// After all the balls of a round or an event have theirs.
void budget_update(Budget *budget);

#endif

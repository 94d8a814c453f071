// What surfaces that move or break do to a pile. A sleeper is a fixed sphere, so it must be awake by the time
// that one of them matters.
#ifndef RUN_BALLS_PILE_DRIVE_H
#define RUN_BALLS_PILE_DRIVE_H

#include "run/balls/pile/pile.h"

// For a ball that has just been resolved on this manifold.
void pile_note_drive(Pile *pile, uint32_t ball, const Manifold *manifold);

// Asks for a look at once, when the round is over.
void pile_suspect_crush(Pile *pile, uint32_t ball);

// Until when no moving surface comes near a ball that stays where it is.
real pile_time_of_disturbance(Pile *pile, uint32_t ball);

// False if the ball is clear of this surface.
bool pile_may_lie_on(Pile *pile, uint32_t ball, uint32_t surface);

#endif

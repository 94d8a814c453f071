// When a chattering ball becomes a fixed sphere, and what wakes it: a hit that is no chatter, a drive, or a
// ball that it leans on moving off.
#ifndef RUN_BALLS_PILE_SLEEP_H
#define RUN_BALLS_PILE_SLEEP_H

#include "run/balls/pile/pile.h"

// The ball touches a surface, which may hold it up.
static inline void pile_note_surface(Pile *pile, uint32_t ball) {
    if (pile->balls)
        pile->balls[ball].is_supported = true;
}

// For a ball that a round has just left with this twist. If it falls asleep, the twist becomes the one that
// it keeps.
bool pile_falls_asleep(Pile *pile, uint32_t ball, Twist *twist);

// Lists in `nearby` the balls that the sleeper now leans on.
void pile_lean(Pile *pile, uint32_t sleeper);

// When the ball moves off from under a sleeper. Infinite if it does not on its path.
real pile_time_of_moving_off(const Pile *pile, uint32_t ball);

// Lists in `nearby` the sleepers to wake, if that time has come or the ball is `gone`.
void pile_find_unsupported(Pile *pile, uint32_t ball, bool gone);

// The same for a ball that is still in its place.
void pile_find_leaning(Pile *pile, uint32_t ball);

void pile_wake(Pile *pile, uint32_t ball);

// For two that meet. A sleeper wakes if the other is driven.
void pile_pass_on_drive(Pile *pile, uint32_t first, uint32_t second);

#endif

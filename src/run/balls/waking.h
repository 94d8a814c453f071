// Balls that lose their support: another ball moves off, a moving surface comes near, or a surface breaks.
// They are made due now, and their courses go on from there.
#ifndef RUN_BALLS_WAKING_H
#define RUN_BALLS_WAKING_H

#include "run/balls/pile/pile.h"

// Wakes the sleepers that leaned on the ball, if it has moved off.
void waking_note_move(Pile *pile, uint32_t ball, bool gone);

// All that lies on such a ball wakes in the same instant, so that a pile falls as one from a trapdoor.
void waking_let_go(Pile *pile, uint32_t sleeper);

// If the ball has just been let go, so are the sleepers that lean on it.
void waking_pass_on(Pile *pile, uint32_t ball);

// What this bounce has broken stays until the instant is over, for the other balls that hit it now.
void waking_put_off_breaking(Pile *pile, const SurfaceSet *struck);

// Takes away the surfaces that have broken, and lets go of the balls that lay on them.
void waking_end_instant(Pile *pile);

#endif

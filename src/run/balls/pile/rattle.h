// When a rattle is taken for a jam, and what that leaves of its balls. jam.h solves it.
#ifndef RUN_BALLS_PILE_RATTLE_H
#define RUN_BALLS_PILE_RATTLE_H

#include "run/balls/pile/pile.h"

// True if the ball has rattled for so long that its next round may be a jam.
bool pile_is_jammed(const Pile *pile, uint32_t ball);

// The widest gap that a jam takes for a contact.
real pile_jam_margin(const Pile *pile, uint32_t ball);

typedef struct {
    bool is_real; // else the hits are exact, however many they are
    Vec3 slot;    // the axis along which it is confined, or zero
    real room;    // for each pair
    Vec3 trial;   // what gravity would add to a velocity in the time that a ball is watched before it sleeps
} PileJam;

// For the jam that starts from this ball. The pile must have begun.
PileJam pile_judge_jam(const Pile *pile, uint32_t ball, Vec3 slot, real room);

// For each of its balls.
void pile_note_jam(Pile *pile, uint32_t ball, const PileJam *jam);

// What a real jam leaves a ball with, and its velocity after the trial too. One that is held in place
// sleeps at once.
void pile_note_trial(Pile *pile, uint32_t ball, const PileJam *jam, Twist before, Vec3 after);

// True if chatter has set the ball rattling among surfaces, with this travel from one bounce to the next.
bool pile_is_rattle(const Pile *pile, uint32_t ball, real travel);

#endif

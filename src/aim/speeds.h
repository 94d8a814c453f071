// Where to look for a speed that is unknown.
//
// Speeds are laid out on a ladder, whose rung 0 is the aim's own speed. The rungs near it are an octave
// apart, and those far from it several, so about twenty cover every speed that could matter.
#ifndef AIM_SPEEDS_H
#define AIM_SPEEDS_H

#include "aim/attempt.h"

// 2^-29 of the aim's speed moves the ball by little more than counts as a hit. 2^51 of it gets through 35
// lengths of quadratic drag.
enum { RUNG_MIN = -8, RUNG_MAX = 10 };

// Above this, gravity bends a path by under a millionth of its length.
#define RUNAWAY_OCTAVE 10

// Counted from the aim's speed.
static inline real octave_of_rung(real rung) {
    return rung * (1 + rung * rung / 24);
}

// It is linear within each octave, so it has the same bits with every C library.
real speed_at_octave(const Aim *aim, real octave);

// Leaves out those that are too slow or too fast in all of these directions.
Interval rungs_worth_trying(const Aim *aim, const Vec3 *directions, int count, Tally *tally);

#endif

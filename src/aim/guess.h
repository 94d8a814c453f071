// The order in which guesses are followed, for when there is not the work for all.
#ifndef AIM_GUESS_H
#define AIM_GUESS_H

#include "aim/patch.h"

// The mirror images first, and then the short and simple paths.
void guesses_sort(Guesses *guesses);

// Neighbouring patches, and a patch and its finer ones, each give a guess at the same hit. This moves all but
// the best of such guesses to the repeats, and sorts both.
void guesses_set_aside_repeats(Guesses *guesses, Guesses *repeats);

#endif

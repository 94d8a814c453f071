// The round numbers along a view's axes, and the digits that its numbers need.
#ifndef PICTURE_TICKS_H
#define PICTURE_TICKS_H

#include "picture/view.h"

typedef struct {
    real step;   // 1, 2 or 5 times a power of ten
    real first;  // in steps
    int count;   // none on an axis that is seen end on
    int digits;  // of a label, for %g
    int letters; // in the longest
} Ticks;

static inline real ticks_value(Ticks ticks, int index) {
    return (ticks.first + index) * ticks.step;
}

// False of a direction that is seen end on.
bool ticks_are_shown(const View *view, int direction);

// Along one of the view's directions: at least `gap` letters apart, and with room between their labels. A
// letter's width is so long in the world, across the page and down it.
Ticks ticks_along(const View *view, int direction, real across, real down, int gap);

// The significant digits, `least` or more, that tell numbers of this size apart when they differ by a step.
int digits_for(real size, real step, int least);

// The same for any two points of the view that a reader can tell apart.
int digits_in_view(const View *view, int least);

#endif

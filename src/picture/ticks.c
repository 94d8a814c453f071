#include "picture/ticks.h"

#include <stdio.h>

// An axis that the page shows at less than this share of its length is seen end on.
#define END_ON 0.08

// In widths of a letter: the room that a label needs down the page.
#define LABEL_HEIGHT 2.5

enum { LABEL_DIGITS_MIN = 6 }; // so that %g writes 100000 in full

static real round_step(real least) {
    real power = 1;
    while (power > least)
        power /= 10;
    while (10 * power < least)
        power *= 10;
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static real largest_along(const View *view, int axis) {
    return larger(fabs(vec3_get(view->box.min, axis)), fabs(vec3_get(view->box.max, axis)));
}

// An end of the axis that rounding has moved keeps its tick.
static Ticks ticks_from(const View *view, int direction, real least_step) {
    const int axis = view->axis[direction];
    Ticks ticks = {.step = round_step(least_step)};
    ticks.first = ceil(vec3_get(view->box.min, axis) / ticks.step - PICTURE_ERROR);
    ticks.count = (int)(floor(vec3_get(view->box.max, axis) / ticks.step + PICTURE_ERROR) - ticks.first) + 1;
    ticks.digits = digits_for(largest_along(view, axis), ticks.step, LABEL_DIGITS_MIN);
    for (int i = 0; i < ticks.count; i++) {
        const int letters = snprintf(NULL, 0, "%.*g", ticks.digits, (double)ticks_value(ticks, i));
        ticks.letters = letters > ticks.letters ? letters : ticks.letters;
    }
    return ticks;
}

// Two labels are clear of each other if they are so either across the page or down it.
static real least_step(const View *view, int direction, real across, real down, int gap) {
    const real wide = fabs(vec3_get(view->right, view->axis[direction])) / across,
               high = fabs(vec3_get(view->down, view->axis[direction])) / down;
    const real even = gap * (wide > high ? across : down);
    const int letters = ticks_from(view, direction, even).letters;
    return larger(even, 1 / larger(wide / (letters + 2), high / LABEL_HEIGHT));
}

bool ticks_are_shown(const View *view, int direction) {
    return vec3_length(vec3_across(vec3_axis(view->axis[direction]), view->near)) >= END_ON;
}

Ticks ticks_along(const View *view, int direction, real across, real down, int gap) {
    if (!ticks_are_shown(view, direction))
        return (Ticks){0};
    real step = least_step(view, direction, across, down, gap);
    if (!view->deep && !view->stretched) // the grid is of squares
        step = larger(step, least_step(view, !direction, across, down, gap));
    const Ticks ticks = ticks_from(view, direction, step);
    // One tick tells no scale, so then they are as close as their labels let them be.
    return ticks.count >= 2 ? ticks
                            : ticks_from(view, direction, least_step(view, direction, across, down, 1));
}

int digits_for(real size, real step, int least) {
    int digits = 1;
    for (; step <= size && digits < REAL_DIGITS; step *= 10)
        digits++;
    return digits > least ? digits : least;
}

int digits_in_view(const View *view, int least) {
    for (int axis = 0; axis < 3; axis++)
        least = digits_for(largest_along(view, axis), vec3_get(view_error(view), axis), least);
    return least;
}

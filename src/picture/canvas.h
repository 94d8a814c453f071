// The layout of a page of pixels: where the view lies, its axes, and the names of the surfaces.
#ifndef PICTURE_CANVAS_H
#define PICTURE_CANVAS_H

#include "picture/display.h"

// In pixels.
#define LETTER_WIDTH 7
#define LINE_HEIGHT 18
#define PAGE_MARGIN 14

enum { LABEL_DIGITS_MIN = 6 }; // so that %g writes 100000 in full

// The first of 1, 2 and 5 times a power of ten that is at least so large.
real round_step(real least);

// The round numbers along one of a view's axes.
typedef struct {
    real step;   // 1, 2 or 5 times a power of ten
    real first;  // in steps
    int count;   // none on an axis that is seen end on
    int digits;  // of a label, for %g
    int letters; // in the longest
} Ticks;

typedef struct {
    Ticks ticks[3]; // by the world's axes
    Labels labels;  // the numbers, and the names of the axes
    Polyline grid;
} Axes;

// The ticks are at least `gap` letters apart, with room between their labels. A letter's width is so long in
// the world, across the page and down it.
Axes axes_of(const View *view, real across, real down, int gap);
void axes_free(Axes *axes);

// The significant digits, `least` or more, that tell numbers of this size apart when they differ by a step.
int digits_for(real size, real step, int least);

// The same for any two points of the view that a reader can tell apart.
int digits_in_view(const View *view, int least);

typedef struct {
    const View *view;
    Spot scale;         // pixels per unit of the world
    Spot centre, frame; // of the view, and its size
    Spot size;
    Axes axes; // which the caller frees
} Canvas;

Canvas canvas_for(const View *view);

Spot canvas_spot(const Canvas *canvas, Vec3 point);

// A scene with more names gets no labels.
enum { LABELS_MAX = 16 };

// Gives the display a label for each name that the user gave to a surface in it, if there is room.
void labels_place(Display *display);

#endif

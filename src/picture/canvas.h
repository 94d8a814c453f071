// A page of pixels, and where the world lies on it. An SVG is such a page, and labels find their places on
// one.
#ifndef PICTURE_CANVAS_H
#define PICTURE_CANVAS_H

#include "picture/ticks.h"

#define LETTER_WIDTH 7
#define LINE_HEIGHT 18
#define PAGE_MARGIN 14

// The room for the view.
#define FRAME_WIDTH 760
#define FRAME_HEIGHT 540

// In pixels from the top left, for which a double will always do.
typedef struct {
    double x, y;
} Spot;

typedef struct {
    const View *view;
    Spot scale;         // pixels per unit of the world
    Spot centre, frame; // of the view, and its size
    Spot size;
    Ticks ticks[3]; // by the view's directions
} Canvas;

Canvas canvas_for(const View *view);

// Makes room above.
void canvas_lower(Canvas *canvas, double pixels);

Spot canvas_spot(const Canvas *canvas, Vec3 point);

#endif

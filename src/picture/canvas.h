// An SVG page: where the world lies on it, and the axes round that.
#ifndef PICTURE_CANVAS_H
#define PICTURE_CANVAS_H

#include "picture/view.h"

#include <stdio.h>

#define LETTER_WIDTH 7
#define LINE_HEIGHT 18
#define PAGE_MARGIN 14

// In pixels from the top left, for which a double will always do.
typedef struct {
    double x, y;
} Spot;

typedef struct {
    const View *view;
    double scale; // pixels per unit of the world
    Spot centre;  // of the view
    Spot size;
    Ticks ticks;
} Canvas;

Canvas canvas_for(const View *view);

// Makes room above.
void canvas_lower(Canvas *canvas, double pixels);

Spot canvas_spot(const Canvas *canvas, Vec3 point);

// The grid, the ticks' labels and the axes' names.
void canvas_write_axes(const Canvas *canvas, FILE *out);

#endif

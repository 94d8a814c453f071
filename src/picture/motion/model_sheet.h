// Draws one surface again and again, in different poses. It has few lines, so that many drawings fit in a
// picture, and a large mesh is thinned only once.
#ifndef PICTURE_MOTION_MODEL_SHEET_H
#define PICTURE_MOTION_MODEL_SHEET_H

#include "picture/motion/tour.h"
#include "picture/surfaces/sketch.h"

typedef struct {
    const Tour *tour;
    const View *view;
    Vec3 period;
    Sketch sketch;
    Wireframe wireframe;
} ModelSheet;

// What a drawing adds to a file, in points.
size_t drawing_cost(const Outline *drawing);

// `ball` is where it starts.
ModelSheet model_sheet_of(const Tour *tour, const View *view, Vec3 period, Vec3 ball);

void model_sheet_close(ModelSheet *sheet);

// Until this is called, it has `sketch.detail`.
void model_sheet_simplify(ModelSheet *sheet);

// The copies that may come into view with these shifts.
Tiling model_sheet_copies(const ModelSheet *sheet, Aabb shifts);

// Adds that part of a copy to the drawing which is in the view or in `range`.
void model_sheet_draw(ModelSheet *sheet, Outline *drawing, Pose pose, Vec3 offset, Aabb range);

// The same for each copy. False, and unfinished, if the drawing then costs more than `most`.
bool model_sheet_draw_all(ModelSheet *sheet, Outline *drawing, Pose pose, const Tiling *copies, Aabb range,
                          size_t most);

#endif

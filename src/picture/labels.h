// The names of the surfaces, each where it hides least.
#ifndef PICTURE_LABELS_H
#define PICTURE_LABELS_H

#include "picture/surfaces/pen.h"
#include "picture/track.h"
#include "picture/view.h"

// A scene with more names gets no labels.
enum { LABELS_MAX = 16 };

// In pixels, from a label's point to the middle of its text: past half its width, and down.
#define LABEL_ASIDE 6
#define LABEL_BELOW 11

typedef struct {
    Caption name;
    bool stop;
    Vec3 at;
    int right, down; // which way the text lies from there: -1, 0 or 1
} Label;

typedef struct {
    Label items[LABELS_MAX];
    int count;
} Labels;

// One for each name that the user gave to what is in the outline, if there is room for it.
void labels_place(Labels *labels, const View *view, const Outline *outline, const Track *tracks,
                  size_t count);

#endif

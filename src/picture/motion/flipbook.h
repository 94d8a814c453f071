// Drawings of a surface that are shown one at a time. Each is shown whenever the surface is near its pose, so
// a motion that repeats needs no more of them, and few of them make it jerky but never slow.
#ifndef PICTURE_MOTION_FLIPBOOK_H
#define PICTURE_MOTION_FLIPBOOK_H

#include "picture/motion/model_sheet.h"

typedef struct {
    Keyframe pose;
    Outline drawing;
} Cel;

// From this time until the next.
typedef struct {
    real time;
    size_t cel;
} Showing;

typedef struct {
    ARRAY(Cel) cels;
    ARRAY(Showing) showings;
} Flipbook;

typedef struct {
    const Keyframes *keyframes;
    bool slides; // the cels all have the first shift
    Tiling copies;
    Aabb range;
    size_t most; // cost
} FlipbookRequest;

// It is empty if one cel would do. False, and empty, if the cels that fit are too few to follow the motion.
bool flipbook_build(Flipbook *book, ModelSheet *sheet, const FlipbookRequest *request);
void flipbook_free(Flipbook *book);

#endif

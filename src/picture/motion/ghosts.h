// Where a surface goes, for a picture that stands still: its lines in a few poses that are far apart.
#ifndef PICTURE_MOTION_GHOSTS_H
#define PICTURE_MOTION_GHOSTS_H

#include "picture/motion/model_sheet.h"

// They add no more than `allowance` to the cost of the drawing.
void ghosts_add(Outline *ghosts, ModelSheet *sheet, size_t allowance);

#endif

// Thins a plot's line, in which only the shape matters and not the time.
#ifndef PICTURE_SIMPLIFY_H
#define PICTURE_SIMPLIFY_H

#include "picture/track.h"

// It strays by `error` along each axis, and keeps its ends and its furthest points along x and y.
void simplify(Track *track, Vec3 error, bool keep_corners);

#endif

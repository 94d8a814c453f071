// From where a 3D scene is seen, unless the user has said.
#ifndef PICTURE_VIEWPOINT_H
#define PICTURE_VIEWPOINT_H

#include "picture/track.h"
#include "picture/view.h"

// Turns the view so that no large face, and no plane that a path lies in, is seen edge on.
void viewpoint_choose(View *view, const Geometry *geometry, const Track *tracks, size_t count);

#endif

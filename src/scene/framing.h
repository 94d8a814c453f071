// How the user wants the scene drawn: --view and --window. A table ignores it.
#ifndef SCENE_FRAMING_H
#define SCENE_FRAMING_H

#include "math/aabb.h"

typedef enum { VIEW_CHOSEN, VIEW_TOP, VIEW_FRONT, VIEW_SIDE, VIEW_ANGLES } ViewKind;

typedef struct {
    ViewKind view;           // VIEW_CHOSEN leaves it to the picture
    real azimuth, elevation; // of VIEW_ANGLES, in degrees
    Aabb window;             // AABB_EVERYWHERE for none; endless along z if its corners had no z
    bool window_is_typed;    // on the command line, so it is a plot's too; a scene file's is only the scene's
} Framing;

// NULL for a view that has no name.
static inline const char *view_kind_name(ViewKind view) {
    return view == VIEW_TOP ? "top" : view == VIEW_FRONT ? "front" : view == VIEW_SIDE ? "side" : NULL;
}

#endif

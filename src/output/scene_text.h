// --print-scene: a scene file that gives the same run, bit for bit.
#ifndef OUTPUT_SCENE_TEXT_H
#define OUTPUT_SCENE_TEXT_H

#include "scene/framing.h"
#include "scene/shot.h"
#include "scene/surface.h"

#include <stdio.h>

// Writes nothing if a scene file could not hold the scene.
bool scene_text_write(FILE *out, const Shot *shot, const Surfaces *surfaces, const Framing *framing,
                      Problem *problem);

#endif

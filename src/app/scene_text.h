// --print-scene: a scene file that gives the same run, bit for bit.
#ifndef APP_SCENE_TEXT_H
#define APP_SCENE_TEXT_H

#include "input/options/request.h"

#include <stdio.h>

// Writes nothing if a scene file could not hold the scene.
bool scene_text_write(FILE *out, const Request *request, Problem *problem);

#endif

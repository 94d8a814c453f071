// Scene files: one option a line, without its dashes.
#ifndef INPUT_OPTIONS_SCENE_FILE_H
#define INPUT_OPTIONS_SCENE_FILE_H

#include "input/options/request.h"

#include <stdio.h>

// "-" is standard input.
bool scene_file_load(const char *path, Request *request, Problem *problem);

// The name is for messages.
bool scene_file_read(FILE *file, const char *name, Request *request, Problem *problem);

#endif

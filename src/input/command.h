// Where options come from: the command line, and scene files, which have one option a line without its
// dashes.
#ifndef INPUT_COMMAND_H
#define INPUT_COMMAND_H

#include "input/request.h"

#include <stdio.h>

// Reads the files in order, and then the options. The request refers to the arguments.
bool command_read(int argc, char **argv, Request *request, Problem *problem);

// These add to the script, which is still to be read. "-" is standard input.
bool scene_file_load(const char *path, Request *request, Problem *problem);

// The name is for messages.
bool scene_file_read(FILE *file, const char *name, Request *request, Problem *problem);

#endif

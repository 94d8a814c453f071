// The command line.
#ifndef INPUT_OPTIONS_COMMAND_H
#define INPUT_OPTIONS_COMMAND_H

#include "input/options/request.h"

// Reads the files in order, and then the options. The request refers to the arguments.
bool command_read(int argc, char **argv, Request *request, Problem *problem);

#endif

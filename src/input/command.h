// The command line.
#ifndef INPUT_COMMAND_H
#define INPUT_COMMAND_H

#include "input/request.h"

// Reads the files in order, and then the options. The request refers to the arguments.
bool command_read(int argc, char **argv, Request *request, Problem *problem);

#endif

// The command line, and its help.
#ifndef INPUT_OPTIONS_COMMAND_H
#define INPUT_OPTIONS_COMMAND_H

#include "input/options/request.h"

#include <stdio.h>

#define USAGE "Usage: bounce [OPTION]... [FILE]...\n"

// Reads the files in order, and then the options. The request refers to the arguments.
bool command_read(int argc, char **argv, Request *request, Problem *problem);

void help_print(FILE *out);

#endif

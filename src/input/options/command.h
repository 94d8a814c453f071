// The command line, and its help.
#ifndef INPUT_OPTIONS_COMMAND_H
#define INPUT_OPTIONS_COMMAND_H

#include "input/options/request.h"

#include <stdio.h>

// Reads the files in order, and then the options. The request refers to the arguments.
bool command_read(int argc, char **argv, Request *request, Problem *problem);

// What the command says about itself.
void help_print_usage(FILE *out);
void help_print(FILE *out);

#endif

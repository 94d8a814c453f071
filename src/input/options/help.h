// What the command says about itself.
#ifndef INPUT_OPTIONS_HELP_H
#define INPUT_OPTIONS_HELP_H

#include <stdio.h>

void help_print_usage(FILE *out);
void help_print(FILE *out);

#endif

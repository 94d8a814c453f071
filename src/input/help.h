// The texts of -h and --help.
#ifndef INPUT_HELP_H
#define INPUT_HELP_H

#include <stdio.h>

#define USAGE "Usage: bounce [OPTION]... [FILE]...\n"

// The commonest options, on one screen of 80 by 24.
void help_print_summary(FILE *out);

// Every option in the table of settings.
void help_print_all(FILE *out);

#endif

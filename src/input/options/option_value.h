// Reads an option's value into the request.
#ifndef INPUT_OPTIONS_OPTION_VALUE_H
#define INPUT_OPTIONS_OPTION_VALUE_H

#include "input/options/option.h"

bool option_apply(const Option *option, Slice value, Request *request, Problem *problem);

#endif

#include "scene/parameter.h"

#define AS_NAME(name) #name,

const char *const parameter_names[PARAMETERS] = {EACH_PARAMETER(AS_NAME)};

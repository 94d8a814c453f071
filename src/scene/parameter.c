#include "scene/parameter.h"

#define AS_NAME(constant, name, range, place) #name,

const char *const parameter_names[PARAMETERS] = {EACH_PARAMETER(AS_NAME)};

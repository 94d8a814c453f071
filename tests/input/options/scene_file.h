// Scene files are read in input/options/command.
#include "input/options/command.h"

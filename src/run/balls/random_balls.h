// Moved.
#include "run/run.h"

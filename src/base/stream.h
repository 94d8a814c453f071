// Moved.
#include "base/problem.h"

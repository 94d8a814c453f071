// Moved.
#include "math/real.h"

// Moved.
#include "math/poly.h"

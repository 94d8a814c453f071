// Moved.
#include "collide/primitive.h"

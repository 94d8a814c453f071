// Its contents are in this header.
#include "collide/geometry.h"

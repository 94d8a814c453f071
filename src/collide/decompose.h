// Its contents are in this header.
#include "collide/primitive.h"

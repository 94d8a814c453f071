// Its contents are in this header.
#include "collide/manifold.h"

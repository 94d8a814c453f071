// Its contents are in this header.
#include "collide/moving/mover.h"

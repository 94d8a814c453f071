// Its contents are in this header.
#include "scene/curve/curve.h"

// Moved.
#include "scene/shot.h"

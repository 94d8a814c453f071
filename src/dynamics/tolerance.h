// Moved.
#include "dynamics/model.h"

// Rolling at the very limit of friction.
//
// Rolling resistance can slow a ball until it needs more friction than there is, as on the wall of a bowl.
// But a ball that slips has no such resistance, and would stick again at once. In the limit of that chatter
// it rolls on, with just the share of the resistance that keeps it at the limit (Filippov 1960).
#ifndef CONTACT_FRICTION_LIMIT_H
#define CONTACT_FRICTION_LIMIT_H

#include "dynamics/active_set.h"

// For a ball that sticks to one surface, against rolling resistance. If it is at that limit, sets the
// relief for a step, and is true.
bool friction_limit_relieve(ActiveSet *active, const Model *model, Twist twist);

#endif

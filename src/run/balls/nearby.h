// Which balls touch one now.
#ifndef RUN_BALLS_NEARBY_H
#define RUN_BALLS_NEARBY_H

#include "run/balls/tolerance.h"

// Another ball, as one sees it now.
typedef struct {
    uint32_t ball;
    Vec3 offset;   // from the other's centre to the one's
    Vec3 velocity; // of the other
    real gap;
    real tolerance; // the rounding in that
} Nearby;

typedef ARRAY(Nearby) Nearbys;

// Lists the balls whose gap to this one, if it were at `position`, is no more than rounding,
// and `partner` whatever its gap.
void nearby_find(const System *system, uint32_t ball, Vec3 position, uint32_t partner, Nearbys *found);

// For a ball in this state whose hit is due, when no other is but its partner's. True if the two surely hit
// nothing else now, which saves a look at their neighbours.
bool nearby_is_lone_partner(const System *system, uint32_t ball, Kinematics state, Nearby *partner);

#endif

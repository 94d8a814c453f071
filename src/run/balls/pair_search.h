// When two balls meet, when a ball leaves its cell, and which balls touch.
#ifndef RUN_BALLS_PAIR_SEARCH_H
#define RUN_BALLS_PAIR_SEARCH_H

#include "run/balls/system.h"

// A pair closes only if it does so faster than this, which is what rounding can leave of their speeds.
static inline real closing_tolerance(const System *system, Vec3 velocity, Vec3 other) {
    return ROUNDING * (vec3_largest(velocity) + vec3_largest(other)) + RESIDUE * system->top_speed;
}

// Finds the ball's first hit and its next crossing.
void pair_search_predict(System *system, uint32_t ball);

// The same for a ball that has just crossed, whose hit so far still stands.
void pair_search_after_crossing(System *system, uint32_t ball);

// The time from now at which a ball leaves a box round this point. Infinite if it does not on its path.
real pair_search_time_to_stray(const System *system, uint32_t ball, Vec3 centre, real reach);

// Another ball, as one sees it now.
typedef struct {
    uint32_t ball;
    Vec3 offset;   // from the other's centre to the one's
    Vec3 velocity; // of the other
    real gap;
    real tolerance; // the rounding in that
} Nearby;

typedef ARRAY(Nearby) Nearbys;

// For a ball in this state whose hit is due, when no other is but its partner's. True if the two surely hit
// nothing else now, which saves a look at their neighbours.
bool pair_search_is_lone(const System *system, uint32_t ball, Kinematics state, Nearby *partner);

// Lists the balls whose gap to this one, if it were at `position`, is no more than the margin or rounding,
// and `partner` whatever its gap. False when memory runs out.
bool pair_search_nearby(const System *system, uint32_t ball, Vec3 position, real margin, uint32_t partner,
                        Nearbys *found);

#endif

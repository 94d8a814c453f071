// What the contact solver does for an island: a step in time, a balance of forces, and the corrections that
// take out an overlap or a slow impact.
#ifndef RUN_BALLS_RATTLE_H
#define RUN_BALLS_RATTLE_H

#include "run/balls/island.h"

enum { SEPARATION_SWEEPS = 4000, SEPARATION_PASSES = 12 }; // for a thorough rattle_separate

typedef struct {
    real tolerance; // of a velocity
    int sweeps_max;
    real slow; // a contact that closes faster makes a hit, and one that slips faster is not rolling
    bool is_careful;
} Accuracy;

// One step of RATTLE (Andersen 1983), with nonsmooth contact (Moreau 1988). False if moving surfaces leave
// the balls no way to go; the contacts' forces then tell which bear the load.
bool rattle_step(Island *island, real duration, const Accuracy *accuracy);

// If the friction between balls varies, gives each contact the friction of its present slip. It must come
// before rattle_hold, whose twists are not the true ones.
void rattle_follow_slips(Island *island);

// Adds the impulses with which the closed contacts, as they stand, keep the twists from changing over the
// query's duration. The twists are relative to the surfaces. Returns the solver's residual.
real rattle_hold(Island *island, JacobiQuery query);

// Moves the centres so that no overlap exceeds the tolerance, and bilateral contacts touch; or tries to.
void rattle_separate(Island *island, real tolerance, int sweeps_max, int passes);

// The same, to rounding.
void rattle_close_gaps(Island *island);

// Takes out overlaps until the places can start another run. False if there is no room for that; the
// contacts' forces then tell which are in the way.
bool rattle_separate_for_rows(Island *island);

// What a row adds to the position of a ball in a step. Between its ends the path may dip into what the ball
// touches, and a long step leaves small overlaps. They are taken out of the rows alone, so the run is the
// same whichever rows are asked for. The island is only working memory.
Vec3 rattle_row_offset(Island *island, uint32_t ball, real time, Gathering gathering);

// Whether some displacement opens all the contacts at once. It overwrites the bodies' twists and masses.
bool rattle_has_play(Island *island);

// An impact with no rebound, on the contacts that are not off. A bilateral one also loses a slow slip.
void rattle_absorb(Island *island, const Accuracy *accuracy);

// Gravity and air.
Vec3 body_free_acceleration(const Island *island, const RigidBody *body, Twist twist);

#endif

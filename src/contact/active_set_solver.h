// The one place that decides lasting contact: which of the touched surfaces bear the ball, and how.
// The result is a Support, which is in hold.h.
#ifndef CONTACT_ACTIVE_SET_SOLVER_H
#define CONTACT_ACTIVE_SET_SOLVER_H

#include "dynamics/active_set.h"

typedef struct {
    Twist twist;    // less any rebound too slow to count
    Vec3 rebound;   // that was dropped
    Vec3 force;     // along the held normals, per unit mass
    real least_hop; // a slower rebound off them is lost in rounding
} Settled;

// A rebound slower than `settle` is dropped if the ball is pressed on.
Settled support_choose(Support *support, const Contacts *contacts, const Space *space, Twist twist,
                       real settle);

// For when the arc shows that the choice was a close one. The new contact bears no load yet.
void support_add(Support *support, const Contact *contact, const Space *space, Twist *twist);
void support_drop_last(Support *support, const Space *space, Twist *twist);

// The fastest rebound whose hop could be lost in rounding, under the hardest pressing that could be.
real support_hop_bound(const Contacts *contacts, const World *world, Twist twist);

// Takes out the rounding by which an arc has strayed from its support.
void support_rejoin(const Support *support, const Space *space, Body *body);

// The angle by which the held normals are uncertain; 0 in flight.
real support_blur(const Support *support);

bool support_is_flush_with(const Support *support, const Contact *contact);

#endif

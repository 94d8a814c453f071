// Lasting contact: which of the touched surfaces bear the ball. This is the one place that decides it.
#ifndef SIM_SUPPORT_H
#define SIM_SUPPORT_H

#include "sim/contact.h"

// None in flight, one on a surface, two in a crease, three in a corner.
typedef struct {
    int count;
    Contact held[3];
} Support;

typedef struct {
    Vec3 velocity;    // less any rebound too slow to count
    Vec3 force;       // of all the held contacts, per unit mass
    double least_hop; // a slower rebound off them is lost in rounding
} Settled;

// A rebound slower than `settle` is dropped if the ball is pressed on.
Settled support_choose(Support *support, const Contacts *contacts, const World *world, Vec3 velocity,
                       double settle);

// The fastest rebound whose hop could be lost in rounding, under the hardest pressing that could be.
double support_hop_bound(const Contacts *contacts, const World *world, Vec3 velocity);

// Takes out the rounding by which an arc has strayed from its support.
void support_rejoin(Support *support, const Space *space, Body *body);

// The angle by which the held normals are uncertain; 0 in flight.
double support_blur(const Support *support);

bool support_is_flush_with(const Support *support, const Contact *contact);

#endif

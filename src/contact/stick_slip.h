// The second half of `support`: whether the ball slips or sticks on each contact that it holds.
#ifndef CONTACT_STICK_SLIP_H
#define CONTACT_STICK_SLIP_H

#include "dynamics/active_set.h"

// The pad of a contact, before it bears any load. With others about, it is `crowded`.
Pad grip_pad(const Contact *contact, const Space *space, Twist twist, bool crowded);

// Sets `rough` and the grip from the held contacts and their pads, and takes out what is too little to slip.
void grip_choose(Support *support, const Space *space, Twist *twist);

// True if the ball slips on any of the held contacts, with friction or without.
bool grip_slips(const Support *support, const Space *space, Twist twist);

// True if friction holds it on at least one of them, and brakes it on none.
bool grip_rolls(const Support *support);

#endif

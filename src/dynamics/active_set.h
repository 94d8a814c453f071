// How the surfaces hold a ball in lasting contact. `support` decides it, and `force` obeys it.
#ifndef DYNAMICS_ACTIVE_SET_H
#define DYNAMICS_ACTIVE_SET_H

#include "collide/contact.h"

// A force of given size against a motion along a surface: friction against the slip on a held contact,
// or rolling resistance against the travel of the centre.
typedef struct {
    bool on;
    Vec3 direction; // of that motion
    real force;     // on several surfaces, where it is held for a step
} Brake;

// Brakes 0 to 2 are those of the held contacts, and the last is rolling resistance.
enum { TRAVEL = 3, BRAKES };

// A contact without friction neither sticks nor brakes.
typedef struct {
    bool sticks[3];
    bool parked; // rolling resistance keeps the centre still
    Brake brakes[BRAKES];
    real relief;       // the share of the rolling resistance that is left out: see strain.h
    real relief_lasts; // for this long
} Grip;

// The contacts that bear the ball are *held*.
// There are none in flight, one on a surface, two in a crease, three in a corner.
typedef struct {
    int count;
    Contact held[3];
    bool rough; // one of them has friction; else the rest is not set
    Pad pads[3];
    Grip grip;
} Support;

// On one surface the normal force does not depend on friction, and the laws are followed exactly. On
// several it does, so the forces are settled anew in short steps.
static inline bool support_is_stepwise(const Support *support) {
    return support->rough && support->count > 1;
}

// The motion that a brake acts against; or its rate, given an acceleration on flat ground.
static inline Vec3 brake_motion(const Support *support, int brake, Twist twist, Rotor rotor) {
    return brake == TRAVEL ? twist.linear : twist_slip(twist, support->held[brake].normal, rotor);
}

// The change of that motion that a unit of the brake's impulse makes.
static inline real brake_give(int brake, Rotor rotor) {
    return brake == TRAVEL ? 1 : rotor_give(rotor);
}

#endif

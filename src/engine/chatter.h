// Chatter: tiny bounces that go on and on, as when air alone wears down an elastic ball's hops, or a ball
// swings across a crease or whirls round the tip of a mesh. After a few thousand the settling speed rises
// until they end. A run that has lost no energy is left exact.
#ifndef ENGINE_CHATTER_H
#define ENGINE_CHATTER_H

#include "collide/contact.h"
#include "dynamics/model.h"
#include "engine/body.h"

#include <limits.h>

// A bounce is tiny if it is this slow, relative to the greatest speed so far, and if the way that it would
// go at that speed in the time since the last one is this short, relative to the size of the scene.
#define TINY_SPEED 0x1p-5
#define TINY_WAY 0x1p-8

enum {
    CHATTER_ONSET = 2048, // the count from which it is chatter
    CHATTER_RELIEF = 32,  // what any other bounce takes off, so that a wall now and then does not hide it
};

// It starts zeroed.
typedef struct {
    int count;
    bool lossless; // it is chatter, in a run that has lost no energy
    real time;     // since the last bounce
    Vec3 anchor;   // where the count began
} Chatter;

static inline int chatter_count_hop(int count, bool tiny) {
    return tiny ? count + (count < INT_MAX - 1) : count > CHATTER_RELIEF ? count - CHATTER_RELIEF : 0;
}

// A ball that is about to bounce.
typedef struct {
    const Body *body;
    const Contact *contact; // that it meets most squarely
    real speed;             // into the surfaces
    real top_speed, size;
    bool in_contact; // it comes along a surface
} ChatterBounce;

void chatter_note(Chatter *chatter, const Model *model, const ChatterBounce *bounce);

// The default of --settle, relative to the greatest speed so far.
real chatter_settle_share(const Chatter *chatter);

// True if the chatter has outlasted the greatest settling speed. Only spin can keep it up so long.
bool chatter_is_driven_by_spin(const Chatter *chatter);

#endif

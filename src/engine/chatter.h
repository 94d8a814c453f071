// Chatter: tiny bounces that go on and on, as when air alone wears down an elastic ball's hops, or a ball
// swings across a crease or whirls round the tip of a mesh. After a few thousand the settling speed rises
// until they end. A run that has lost no energy is left exact.
#ifndef ENGINE_CHATTER_H
#define ENGINE_CHATTER_H

#include "collide/contact.h"
#include "dynamics/model.h"
#include "engine/body.h"

#include <limits.h>

// Of the greatest speed so far, the share below which a bounce is tiny; and that for a hop in air, which can
// only dwindle.
#define TINY_SHARE 0x1p-9
#define DWINDLING_SHARE 0x1p-5

// A way is short below this share of the size of the scene.
#define SHORT_WAY 0x1p-8

enum {
    CHATTER_ONSET = 2048, // the count from which it is chatter
    CHATTER_RELIEF = 32,  // what any other bounce takes off, so that a wall now and then does not hide it
    WHIRL_SEGMENTS = 512, // about 20 turns
};

// It starts zeroed.
typedef struct {
    int count;
    bool lossless;  // it is chatter, in a run that has lost no energy
    uint16_t whirl; // slow segments since the ball came close to the axis of a funnel
    real time;      // since the last bounce
    Vec3 anchor;    // where the count began
} Chatter;

// A hop at this speed is 1/2048 of the ball's radius high, and is tiny whatever came before.
static inline real chatter_least_speed(const Model *model) {
    return DWINDLING_SHARE * sqrt(vec3_largest(model->shot->world.gravity) * model->shot->ball.radius);
}

// A slow bounce is no hop if the ball has crossed the scene since the last one, and gravity did not turn it
// back. `weight` is the part of gravity against the normal.
static inline bool chatter_is_hop(real speed, real time, real weight, real size) {
    return speed * time < SHORT_WAY * size || speed < weight * time;
}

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

// Returns the speed of the bounce if it is lossless chatter that --settle could end, and else 0.
real chatter_note(Chatter *chatter, const Model *model, const ChatterBounce *bounce);

// A ball that loses energy in a funnel circles ever faster, and in air it would never get to the tip. Counts
// an instant on a revolved surface, and returns the twist. After WHIRL_SEGMENTS, that keeps to a meridian,
// and stops dead at the tip or when it only creeps.
Twist chatter_note_whirl(Chatter *chatter, const Model *model, const ChatterBounce *moment);

// The default of --settle.
real chatter_settle_speed(const Chatter *chatter, const Model *model, real top_speed);

// True if the chatter has outlasted the greatest settling speed. Only spin can keep it up so long.
bool chatter_is_driven_by_spin(const Chatter *chatter);

#endif

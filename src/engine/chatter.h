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

// A way is short below this share of the ball's radius.
#define SHORT_WAY 0x1p-2

enum {
    CHATTER_ONSET = 2048, // the count from which it is chatter
    CHATTER_RELIEF = 32,  // what any other bounce takes off, so that a wall now and then does not hide it
};

// It starts zeroed.
typedef struct {
    int count;
    bool lossless;  // it is chatter, in a run that has lost no energy
    bool is_seated; // see whirl_find_seat
    real time;      // since the last bounce
    Vec3 anchor;    // where the count began
} Chatter;

// A hop at this speed is 1/2048 of the ball's radius high, and is tiny whatever came before.
static inline real chatter_least_speed(const Model *model) {
    return DWINDLING_SHARE * sqrt(vec3_largest(model->shot->world.gravity) * model->shot->ball.radius);
}

// A slow bounce is a hop if the acceleration that presses the ball on has turned it back since the last one,
// or if it has come only a short way.
static inline bool chatter_is_hop(real speed, real time, real pressing, real radius) {
    return speed * time < SHORT_WAY * radius || speed < pressing * time;
}

static inline int chatter_count_hop(int count, bool tiny) {
    return tiny ? count + (count < INT_MAX - 1) : count > CHATTER_RELIEF ? count - CHATTER_RELIEF : 0;
}

// A ball that is about to bounce.
typedef struct {
    const Body *body;
    const Contact *contact; // that it meets most squarely
    real speed;             // into the surfaces
    real top_speed, size, time;
    bool in_contact; // it comes along a surface
} ChatterBounce;

// Returns the speed of the bounce if it is lossless chatter that --settle could end, and else 0.
real chatter_note(Chatter *chatter, const Model *model, const ChatterBounce *bounce);

// No tiny bounce is faster, and the settling speed rises no further.
real chatter_greatest_speed(const Model *model, real top_speed);

bool chatter_has_lost_energy(const Model *model, const ChatterBounce *bounce);

// The default of --settle.
real chatter_settle_speed(const Chatter *chatter, const Model *model, real top_speed);

// True if the chatter goes on at the greatest settling speed.
bool chatter_has_outlasted(const Chatter *chatter, const Model *model);

#endif

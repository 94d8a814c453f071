// Zeno behaviour: infinitely many events in a finite time, or so many that no run could follow them. Each
// kind is ended by putting the ball in lasting contact.
//
// Settling: the last bounces shrink geometrically. Once they are small the ball is put in contact, and the
// row that tells of it waits for as long as they would have gone on.
//
// Chatter: tiny bounces that go on and on, as when air alone wears down an elastic ball's hops, or a ball
// swings across a crease. After a few thousand the settling speed rises until they end. A run that has lost
// no energy is left exact.
//
// Whirl: a ball that loses energy in a funnel circles ever faster. One that spins in the tip of a mesh
// jiggles from face to face, by far less than a real ball would give. Either is seated: put in the tip, where
// it stays while friction wears down any spin.
#ifndef ENGINE_ZENO_H
#define ENGINE_ZENO_H

#include "contact/active_set_solver.h"
#include "contact/impact.h"
#include "engine/state.h"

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

// Counts a bounce that the ball is about to make. Returns its speed if it is chatter that loses no energy and
// that --settle could end, and else 0.
real chatter_note(BallState *ball, const ContactSolver *solver, const Impact *impact);

// True if the greatest settling speed has not ended the chatter, though the ball is slower. Only spin can
// keep it up so long.
bool chatter_is_driven_by_spin(const BallState *ball, const ContactSolver *solver);

// A slower rebound ends the bouncing: --settle, or its default.
real ball_settle_speed(const BallState *ball, const Model *model);

// The last bounces end when the contact does, and sooner under a greater force.
void settling_follow_force(Settling *settling, const ContactOnset *onset, bool in_contact);

// Adds the bounces that would follow the rebound that was dropped, unless --settle is given. Returns about
// how far the velocity is off because the ball slides through them on this active set.
real settling_begin(BallState *ball, const Model *model, const Impact *impact, const ContactOnset *onset,
                    const ActiveSet *active);

// Counts an instant in a funnel, and seats a ball whose whirl is over. In a tube, or over a hole, it only
// loses its speed round the axis. The solver's manifold is kept up. Returns the time that the turns would
// still take.
real whirl_end(BallState *ball, ContactSolver *solver);

#endif

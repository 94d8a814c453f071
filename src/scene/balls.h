// A ball, and the balls of a scene that has several, in the order in which they were given.
#ifndef SCENE_BALLS_H
#define SCENE_BALLS_H

#include "scene/surface.h"

// One ball, as it starts.
typedef struct {
    Vec3 position, velocity, spin;
    real radius;
    real inertia; // the K of I = K m R^2; may be infinite
    real mass;    // all forces are per unit mass, so it counts only where balls meet
} Ball;

// False for a puck and for a point, whose spin the surfaces neither feel nor change.
static inline bool ball_turns(const Ball *ball) {
    return isfinite(ball->inertia) && ball->radius > 1 / RANGE_MAX;
}

// Per unit mass: (v^2 + K R^2 w^2) / 2 - g . x. The ball gives only K and R.
static inline real ball_energy(const Ball *ball, Vec3 position, Vec3 velocity, Vec3 spin, Vec3 gravity) {
    const Vec3 rim = vec3_scale(spin, ball->radius);
    const real turning = ball_turns(ball) ? ball->inertia * vec3_dot(rim, rim) : 0;
    return (vec3_dot(velocity, velocity) + turning) / 2 - vec3_dot(gravity, position);
}

#define BALLS_MAX 20000000

typedef struct {
    uint32_t ball;
    char *name;
} BallName;

// A run of the list that is to be placed at random.
typedef struct {
    uint32_t first, count;
    Aabb box; // flat along z in 2D
    real speed;
    uint64_t seed;
} RandomBalls;

// A radius, a mass or an inertia is NAN until it is taken from the scene, and so is a random position until
// it is drawn.
typedef struct {
    ARRAY(Ball) list;
    ARRAY(BallName) names; // those that were given, in the order of the list
    ARRAY(RandomBalls) random;
} Balls;

static inline bool ball_is_placed(const Ball *ball) {
    return !isnan(ball->position.x);
}

// Adds so many copies. It takes over the name, which may be NULL, also when it fails.
bool balls_add(Balls *balls, const Ball *ball, real count, char *name, Problem *problem);

// Puts a ball before all the others.
bool balls_add_first(Balls *balls, const Ball *ball, Problem *problem);

// Gives each ball the radius, the mass and the inertia that it lacks.
void balls_complete(Balls *balls, const Ball *usual);

// NULL if it was given none. `balls` may be NULL.
const char *ball_given_name(const Balls *balls, uint32_t ball);

// The given name, or else the default one, which the buffer holds.
const char *ball_name(const Balls *balls, uint32_t ball, NameBuffer *buffer);

void balls_free(Balls *balls);

#endif

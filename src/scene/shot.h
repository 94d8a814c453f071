// All that the user gives but the surfaces: the balls, the world and the limits of one run, which make a
// shot; the goal of --aim; and the framing of a picture.
#ifndef SCENE_SHOT_H
#define SCENE_SHOT_H

#include "scene/surface.h"

// One ball, as it starts.
typedef struct {
    Vec3 position, velocity, spin;
    real radius;
    real inertia; // the K of I = K m R^2; may be infinite
    real mass;    // all forces are per unit mass, so it counts only where balls meet
    // The spin is that of a shot along +x. ball_turn_spin must settle it before a run.
    bool spin_is_relative;
} Ball;

// Turns a relative spin about the vertical, to the direction of the velocity. It is then relative no longer.
// The vertical is against gravity, or y if there is none or it is along x. A vertical shot turns nothing.
void ball_turn_spin(Ball *ball, Vec3 gravity);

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

// The balls of a scene that has several, in the order in which they were given. A radius, a mass or an
// inertia is NAN until it is taken from the scene, and so is a random position until it is drawn.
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

// The arguments of a formula for drag or lift, in order: the airspeed, the spin and the radius.
#define AIR_ARGUMENTS "uwr"

// That of a formula for the friction between balls: the speed of the slip.
#define FRICTION_ARGUMENTS "v"

typedef struct {
    Coefficient drag, magnus;
    real damping;
    Vec3 wind;
} Air;

typedef struct {
    Vec3 gravity;
    Air air;
    Material material;
    Aabb bounds; // AABB_EVERYWHERE for none
    // Between balls. Each is unset where it is the material's.
    Coefficient ball_restitution, ball_friction;
} World;

typedef struct {
    real time;        // may be infinite
    uint64_t bounces; // 0 for no limit
    real dt;
    real settle; // NAN for the default, which follows the speed
    bool stepped;
} Schedule;

typedef struct {
    Ball ball;
    World world;
    Schedule schedule;
    const Balls *balls; // NULL, or all of them, which the shots share; `ball` stands in for the first
} Shot;

static inline uint32_t shot_ball_count(const Shot *shot) {
    return shot->balls ? (uint32_t)shot->balls->list.count : 1;
}

static inline const Ball *shot_ball(const Shot *shot, uint32_t ball) {
    return ball == 0 ? &shot->ball : &shot->balls->list.items[ball];
}

// The shot of that ball with no others.
static inline Shot shot_alone(const Shot *shot, uint32_t ball) {
    return (Shot){*shot_ball(shot, ball), shot->world, shot->schedule, NULL};
}

static inline bool ball_friction_varies(const World *world) {
    return world->ball_friction.formula;
}

// For a friction that varies. Fails if it has no finite value at this speed of slip.
bool ball_friction_check(const World *world, real slip, Problem *problem);

// The material between two balls that slip at this speed. A friction that is negative, or that fails the
// check, is 0.
static inline Material material_between_balls(const World *world, real slip) {
    Material material = world->material;
    if (coefficient_is_given(world->ball_restitution))
        material.restitution = world->ball_restitution;
    if (ball_friction_varies(world)) {
        const real friction = coefficient_at(world->ball_friction, slip);
        material.friction = isfinite(friction) ? larger(friction, 0) : 0;
    } else if (coefficient_is_given(world->ball_friction)) {
        material.friction = world->ball_friction.value;
    }
    return material;
}

// What --aim asks for.
typedef struct {
    Vec3 target;
    uint32_t ball; // that must get there; the shot's own is 0
    bool has_z;    // the target was given with three numbers
    bool flat;     // only launches along the floor
    bool rest;     // the ball must come to rest on the target; such a launch is flat
    // The unknowns. The shot's velocity holds the speed or the direction that is not one.
    bool finds_direction, finds_speed;
    real heading; // in degrees: the given direction, and a spin that is not relative, are turned to it
    bool speed_overrules; // the scene gives the speed, so --angle or --heading has no effect
} Goal;

typedef enum { VIEW_CHOSEN, VIEW_TOP, VIEW_FRONT, VIEW_SIDE, VIEW_SCREEN, VIEW_ANGLES } ViewKind;

// How the user wants the scene drawn: --view and --window. A table ignores it.
typedef struct {
    ViewKind view;           // VIEW_CHOSEN leaves it to the picture
    real azimuth, elevation; // of VIEW_ANGLES, in degrees
    Aabb window;             // AABB_EVERYWHERE for none; endless along z if its corners had no z
    bool window_is_typed;    // on the command line, so the framing applies to a plot too
} Framing;

// NULL for a view that has no name.
static inline const char *view_kind_name(ViewKind view) {
    static const char *const names[VIEW_ANGLES + 1] = {
        [VIEW_TOP] = "top", [VIEW_FRONT] = "front", [VIEW_SIDE] = "side", [VIEW_SCREEN] = "screen"};
    return names[view];
}

#endif

// What a search is asked, in the form that it works with.
#ifndef AIM_QUESTION_H
#define AIM_QUESTION_H

#include "aim/tolerance.h"
#include "run/run.h"
#include "scene/goal.h"

// The surface that the ball starts on. A launch along it is level, and any other is a jump shot.
typedef struct {
    Vec3 normal;         // at the start; zero if the ball starts in the air
    SurfaceSet surfaces; // several if it starts in a groove
} Floor;

// A surface that gravity presses the ball on, or failing that any that it touches.
Floor floor_find(const Geometry *geometry, const Shot *shot);

static inline bool floor_exists(const Floor *floor) {
    return !vec3_is_zero(floor->normal);
}

// True if the direction, of unit length, is within this many radians of level.
static inline bool floor_is_along(const Floor *floor, Vec3 direction, real angle) {
    return floor_exists(floor) && fabs(vec3_dot(floor->normal, direction)) <= angle;
}

// True if the bounce is mainly off the floor.
bool floor_is_landing(const Floor *floor, const Row *bounce);

// True if it is off nothing else.
bool floor_is_only_landing(const Floor *floor, const Row *bounce);

// Shifts a vector along `up`, which is of unit length, until it lies along the floor at the start. False if
// the floor is too steep to be under it.
bool floor_lift(const Floor *floor, Vec3 up, Vec3 *vector);

// Moves a ball by no more than `drop`, until it lands: on any surface, if there is no floor. False if it does
// not; it then stays where it was.
bool floor_lower_onto(const Floor *floor, const Geometry *geometry, real radius, Vec3 drop, Vec3 *centre);

// The velocity of a launch.
typedef struct {
    Vec3 direction;
    real speed;
} Polar;

// The value is the number of unknowns.
typedef enum { TURNS_NEVER, TURNS_IN_RING, TURNS_FREELY } Turning;

// The launches that one search looks among, which have two unknowns at most.
//
// A step between launches is a vector. Its part across the direction turns that, in radians, and its part
// along the direction changes the logarithm of the speed. So a small step is the change of the velocity,
// relative to the speed, and one tolerance serves every space.
typedef struct {
    Turning turning;
    Vec3 axis;   // of the ring
    bool scales; // the speed is an unknown; then the direction does not turn freely
} Space;

static inline int space_unknowns(const Space *space) {
    return (int)space->turning + space->scales;
}

// With two unknowns, the unit vector that all steps are at right angles to.
static inline Vec3 space_normal(const Space *space, Vec3 direction) {
    return space->scales ? space->axis : direction;
}

// One step of unit length; zero if there are no unknowns.
Vec3 space_tangent(const Space *space, Vec3 direction);

// The direction that comes out need not be of unit length.
Polar space_step(const Space *space, Polar from, Vec3 step);

// The size of the step between two that are close.
static inline real polar_distance(Polar a, Polar b) {
    return vec3_distance(a.direction, b.direction) + fabs(a.speed - b.speed) / larger(a.speed, b.speed);
}

static inline Vec3 polar_velocity(Polar launch) {
    return vec3_scale(launch.direction, launch.speed);
}

typedef struct {
    const Geometry *geometry; // that is searched
    Shot shot;                // but for its velocity and its bounces
    Goal goal;
    Space space;      // of the search at hand
    real speed;       // the given one, or else one that suits the scene
    real deadline;    // for the arrival; the shot's time may be longer
    uint64_t bounces; // at most
    real size;        // what a miss is relative to
    Floor floor;
    bool planar;           // all is in a plane across z, which a ball that leaves it never comes back to
    uint64_t attempt_work; // at most; the rest of a longer path is not followed
    Geometry *opened;      // NULL, or the scene with its holes open, which `geometry` then is
} Aim;

// Along the floor, or with a hop too low to be told from sliding.
static inline bool aim_is_nearly_level(const Aim *aim, Vec3 direction) {
    return floor_is_along(&aim->floor, vec3_unit(direction), AIM_DELTA);
}

static inline bool aim_is_level(const Aim *aim, Vec3 direction) {
    return floor_is_along(&aim->floor, vec3_unit(direction), ROUNDING);
}

// The one that must get to the target, as it starts.
static inline const Ball *aim_ball(const Aim *aim) {
    return shot_ball(&aim->shot, aim->goal.ball);
}

// Where to throw at: the target, or else the ghost ball, from which a hit sends the other ball straight
// there.
static inline Vec3 aim_first_target(const Aim *aim) {
    const Ball *object = aim_ball(aim);
    if (aim->goal.ball == 0)
        return aim->goal.target;
    return vec3_madd(object->position, vec3_unit_or_zero(vec3_sub(object->position, aim->goal.target)),
                     object->radius + aim->shot.ball.radius);
}

static inline bool aim_starts_on_target(const Aim *aim) {
    return vec3_distance(aim_ball(aim)->position, aim->goal.target) <= AIM_HIT * aim->size;
}

// Such a search leaves out most directions, and is expected to answer at once.
static inline bool aim_is_narrow(const Aim *aim) {
    return aim->goal.flat || aim->goal.finds_speed;
}

static inline bool aim_is_on_a_bare_plane(const Aim *aim) {
    const Layer *solids = &aim->geometry->solids;
    return floor_exists(&aim->floor) && solids->planes.count == 1 && !layer_has_bvh(solids);
}

static inline bool row_is_hit_by_ball(const Row *row) {
    return row->event == EVENT_BOUNCE && row->surfaces->index[row->surfaces->count - 1] >= FIRST_BALL_INDEX;
}

// The bounces that count are off surfaces: those of the ball that must get there, and those of the thrown one
// until the other is `struck`, which starts false. Under :flat, a landing on the floor is no bounce.
static inline bool aim_counts_bounce(const Aim *aim, const Row *row, bool *struck) {
    const bool is_aimed = row->ball == aim->goal.ball;
    *struck |= is_aimed && row_is_hit_by_ball(row);
    return row->event == EVENT_BOUNCE && !row_is_hit_by_ball(row) &&
           (is_aimed || (row->ball == 0 && !*struck && vec3_is_zero(aim_ball(aim)->velocity))) &&
           !(aim->goal.flat && floor_is_only_landing(&aim->floor, row));
}

// Speeds are laid out on a ladder, whose rung 0 is the aim's own speed. The rungs near it are an octave
// apart, and those far from it several, so about twenty cover every speed that could matter.
// 2^-29 of the aim's speed moves the ball by little more than counts as a hit. 2^51 of it gets through 35
// lengths of quadratic drag.
enum { RUNG_MIN = -8, RUNG_MAX = 10 };

// Above this, gravity bends a path by under a millionth of its length.
#define RUNAWAY_OCTAVE 10

// Counted from the aim's speed.
static inline real octave_of_rung(real rung) {
    return rung * (1 + rung * rung / 24);
}

// It is linear within each octave, so it has the same bits with every C library.
real speed_at_octave(const Aim *aim, real octave);

#endif

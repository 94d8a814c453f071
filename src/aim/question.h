// What a search is asked, in the form that it works with.
#ifndef AIM_QUESTION_H
#define AIM_QUESTION_H

#include "aim/floor.h"
#include "aim/space.h"
#include "aim/tolerance.h"
#include "run/run.h"
#include "scene/goal.h"

typedef struct {
    const Geometry *geometry;
    Shot shot; // but for its velocity and its bounces
    Goal goal;
    Space space;      // of the search at hand
    real speed;       // the given one, or else one that suits the scene
    real deadline;    // for the arrival; the shot's time may be longer
    uint64_t bounces; // at most
    real size;        // what a miss is relative to
    Floor floor;
    bool planar;           // all is in a plane across z, which a ball that leaves it never comes back to
    uint64_t attempt_work; // at most; the rest of a longer path is not followed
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

#endif

// Where one surface goes in a run, as exactly as a view can show.
#ifndef PICTURE_MOTION_TOUR_H
#define PICTURE_MOTION_TOUR_H

#include "picture/view.h"

// A movement as poses between which it goes evenly, in bounded number. What a screen would alias into a slow
// motion is left out: a fast shake is held at its middle, and a fast spin where it began.
typedef struct {
    real time;
    Vec3 shift;
    real degrees;
} Keyframe;

// The first is at time 0, and two at one time are a jump. They end early where a formula has no value.
typedef struct {
    ARRAY(Keyframe) list;
    bool blurred; // some motion was left out
} Keyframes;

// For a time between theirs.
Keyframe keyframe_between(Keyframe from, Keyframe to, real time);

static inline Pose keyframe_pose(const Movement *movement, Keyframe key) {
    return movement_pose_with(movement, key.shift, key.degrees);
}

// A few balls that stand for a surface in any pose: those of its corners and round parts that reach furthest
// in 26 directions. Their convex hull falls short of a round mesh's by under a tenth of its radius.

enum { HULL_DIRECTIONS = 26 };

typedef struct {
    Vec3 centre;
    real radius;
} HullBall;

// In the surface's own frame. A plane has none, and a 2D surface has its own at z = 0.
typedef struct {
    HullBall balls[HULL_DIRECTIONS];
    int count;
} Hull;

Hull hull_of(const Surface *surface);

Aabb hull_box(const Hull *hull, const Pose *pose);

// The Hausdorff distance of its centres in one pose from those in the other: zero if it looks the same.
real hull_gap(const Hull *hull, const Pose *from, const Pose *to);

// Of a picture: only so many surfaces are followed.
enum { TOURS_MAX = 5000 };

// What the tours of a picture share.
typedef struct {
    const Geometry *geometry;
    Aabb box;      // in which they must be true
    real error;    // how far they may stray there
    size_t movers; // how many there are
} Stage;

typedef struct {
    const Stage *stage;
    const Surface *surface;
    const Movement *movement; // also of a surface that has none
    Hull hull;
    real radius; // of a sphere round the pivot that holds the surface, or what the stage shows of it
    real until;
    Keyframes keyframes;
    size_t samples; // for tour_sample
} Tour;

Stage stage_of(const Geometry *geometry, Aabb box, real error);

// The caller frees the keyframes.
void tour_build(Tour *tour, const Stage *stage, const Surface *surface, real until);

// True poses, also of a motion that the keyframes leave out. The first is the start. False if there is none.
bool tour_sample(const Tour *tour, size_t index, Pose *pose);

// True of a surface whose shape in 3D is cut by the view, whichever way it moves.
static inline bool tour_is_endless(const Surface *surface) {
    return surface->kind == SURFACE_PLANE ||
           (surface->planar && surface->movement && movement_tilts(surface->movement));
}

// To the accuracy of a picture.
static inline bool tour_is_parallel(Vec3 a, Vec3 b) {
    return vec3_length(vec3_cross(vec3_unit(a), vec3_unit(b))) <= PICTURE_ERROR;
}

// Zero unless it is a plane that keeps its normal.
Vec3 tour_fixed_normal(const Surface *surface);

// Holds the surface at any turn, with this shift.
Aabb tour_reach(const Tour *tour, Vec3 shift);

static inline Aabb tour_swept(const Tour *tour, Aabb shifts) {
    return aabb_union(tour_reach(tour, shifts.min), tour_reach(tour, shifts.max));
}

// Of a plane in that pose: how far the point is in front of it, and its normal.
real tour_height(const Tour *tour, const Pose *pose, Vec3 point, Vec3 *normal);

// The room that a view gives to the surfaces that are not among the fixed ones.
// Widens the box of the paths to hold where each starts, and where it goes unless that is far away.
void room_for_movers(Aabb *box, const Geometry *geometry, real duration);

#endif

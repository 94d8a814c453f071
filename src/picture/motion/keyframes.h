// A movement as poses between which it goes evenly, in bounded number. What a screen would alias into a slow
// motion is left out: a fast shake is held at its middle, and a fast spin where it began.
#ifndef PICTURE_MOTION_KEYFRAMES_H
#define PICTURE_MOTION_KEYFRAMES_H

#include "base/array.h"
#include "scene/movement.h"

// Its multiples, modulo 1, are evenly spread and keep step with no period.
#define GOLDEN_SHARE 0.6180339887498949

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

typedef struct {
    const Movement *movement;
    real until;
    real arm;    // the length that a turn of one radian counts as
    real error;  // how far a point may stray
    size_t most; // to keep to so many, the error grows, and then slower and slower shakes are left out
    // False if the surface is out of view at all these shifts, however it is turned.
    bool (*is_seen)(const void *context, Aabb shifts);
    const void *context;
} KeyframeRequest;

// The caller frees the list.
void keyframes_build(Keyframes *keyframes, KeyframeRequest request);

// False if it has no value then, or one too large to draw.
bool keyframe_at(const Movement *movement, real time, Keyframe *key);

// For a time between theirs.
Keyframe keyframe_between(Keyframe from, Keyframe to, real time);

static inline Pose keyframe_pose(const Movement *movement, Keyframe key) {
    return movement_pose_with(movement, key.shift, key.degrees);
}

#endif

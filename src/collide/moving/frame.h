// The frame of reference of a moving surface, as polynomials in the time since an instant. A steady or evenly
// accelerated shift is one exact piece; anything else holds for about a third of a radian, or up to a corner.
#ifndef COLLIDE_MOVING_FRAME_H
#define COLLIDE_MOVING_FRAME_H

#include "math/sum.h"
#include "math/trajectory.h"
#include "scene/movement.h"

typedef enum {
    FRAME_HOLDS,
    FRAME_NOT_FINITE, // the pose or its speed
    FRAME_TOO_FAST,   // it changes in less time than the clock can tell
} FrameStatus;

typedef struct {
    FrameStatus status;
    Pose pose;        // at its start
    Trajectory shift; // since then
    Trajectory turn;  // likewise: x is the sine, y the versine and z the angle, in radians
    real end;
    real rate; // at which its acceleration changes, in radians per unit of time; 0 if it is uniform
    real shift_terms, turn_terms; // what their rounding is relative to
} Frame;

void frame_make(Frame *frame, const Movement *movement, Sum time);

static inline bool frame_turns(const Frame *frame) {
    return frame->turn.degree > 0;
}

static inline bool frame_is_still(const Frame *frame) {
    return !frame_turns(frame) && frame->shift.degree == 0;
}

// True if all its points have one acceleration, which is constant.
static inline bool frame_is_uniform(const Frame *frame) {
    return !frame_turns(frame) && frame->shift.degree <= 2;
}

// Each is for this much time after its start. The change takes the surface there from where it then was.
Pose frame_change(const Frame *frame, real elapsed);
Pose frame_pose(const Frame *frame, real elapsed);
RigidMotion frame_motion(const Frame *frame, real elapsed);

// Makes it the frame of the surface as it stands at the start, in coordinates that have this origin.
void frame_rebase(Frame *frame, Vec3 origin);

// What the rounding of the surface's place near this point is relative to, beside its own coordinates.
real frame_terms(const Frame *frame, Vec3 point);

// A path that begins when the frame does, as the surface sees it. It ends no later than either, and may have
// another unit.
void frame_carry(const Frame *frame, const Trajectory *path, Trajectory *relative);

#endif

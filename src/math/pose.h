// Where a rigid thing is, and how it moves.
#ifndef MATH_POSE_H
#define MATH_POSE_H

#include "math/vec3.h"

// A turn about an axis through the pivot, and then a shift. Zeroed, it moves nothing. With the versine,
// 1 - cos, a small turn about a far pivot costs no digits.
typedef struct {
    Vec3 pivot, axis; // the axis has length 1
    real sine, versine;
    Vec3 shift;
} Pose;

static inline bool pose_turns(const Pose *pose) {
    return pose->sine != 0 || pose->versine != 0;
}

// What the turn adds to a vector, by Rodrigues' formula: sine (axis x v) - versine (v across the axis).
// `sense` is +1, or -1 to turn back.
static inline Vec3 pose_change(const Pose *pose, Vec3 v, real sense) {
    return vec3_madd(vec3_scale(vec3_cross(pose->axis, v), sense * pose->sine), vec3_across(v, pose->axis),
                     -pose->versine);
}

static inline Vec3 pose_direction(const Pose *pose, Vec3 v) {
    return pose_turns(pose) ? vec3_madd_or_zero(v, pose_change(pose, v, 1), 1) : v;
}

static inline Vec3 pose_direction_back(const Pose *pose, Vec3 v) {
    return pose_turns(pose) ? vec3_madd_or_zero(v, pose_change(pose, v, -1), 1) : v;
}

static inline Vec3 pose_point(const Pose *pose, Vec3 point) {
    if (pose_turns(pose))
        point = vec3_madd_or_zero(point, pose_change(pose, vec3_sub(point, pose->pivot), 1), 1);
    return vec3_add(point, pose->shift);
}

// The point that the pose takes here.
static inline Vec3 pose_point_back(const Pose *pose, Vec3 point) {
    point = vec3_sub(point, pose->shift);
    return pose_turns(pose) ? vec3_add(point, pose_change(pose, vec3_sub(point, pose->pivot), -1)) : point;
}

typedef struct {
    Vec3 centre; // a point of the thing, which has this velocity and acceleration
    Vec3 velocity, acceleration;
    Vec3 spin, spin_rate;
} RigidMotion;

// velocity + spin x arm, where arm = point - centre.
static inline Vec3 rigid_velocity(const RigidMotion *motion, Vec3 point) {
    return vec3_add(motion->velocity, vec3_cross(motion->spin, vec3_sub(point, motion->centre)));
}

// acceleration + spin_rate x arm + spin x (spin x arm).
static inline Vec3 rigid_acceleration(const RigidMotion *motion, Vec3 point) {
    const Vec3 arm = vec3_sub(point, motion->centre);
    return vec3_add(vec3_add(motion->acceleration, vec3_cross(motion->spin_rate, arm)),
                    vec3_cross(motion->spin, vec3_cross(motion->spin, arm)));
}

// The same motion, with this point for its centre.
static inline RigidMotion rigid_motion_at(const RigidMotion *motion, Vec3 point) {
    return (RigidMotion){point, rigid_velocity(motion, point), rigid_acceleration(motion, point),
                         motion->spin, motion->spin_rate};
}

#endif

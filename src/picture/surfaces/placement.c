#include "picture/surfaces/placement.h"

static Aabb round_corners(Aabb box, const Pose *pose, Vec3 (*map)(const Pose *, Vec3)) {
    Aabb all = AABB_EMPTY;
    for (int bits = 0; bits < AABB_CORNERS; bits++)
        all = aabb_including(all, map(pose, aabb_corner(box, bits)));
    return all;
}

Aabb placement_box(Aabb box, const Pose *pose) {
    if (aabb_extent(box) < 0)
        return box;
    if (isfinite(box.max.z))
        return round_corners(box, pose, pose_point);
    if (pose_turns(pose) && (pose->axis.x != 0 || pose->axis.y != 0))
        return AABB_EVERYWHERE;
    box.min.z = box.max.z = 0;
    return aabb_along_z(round_corners(box, pose, pose_point));
}

Aabb placement_box_back(Aabb box, const Pose *pose) {
    return round_corners(box, pose, pose_point_back);
}

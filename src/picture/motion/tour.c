#include "picture/motion/tour.h"

#include "picture/surfaces/placement.h"
#include "scene/period.h"

#include <stdlib.h>

enum {
    KEYFRAMES_MAX = 80000,      // in all: two megabytes of animation
    KEYFRAMES_EACH_MAX = 20000, // enough for a few minutes of a small shake at 10 Hz
    SPREAD_SAMPLES_MAX = 256,   // beside those at the keyframes
};

static const Movement no_movement = {.axis = {0, 0, 1}};

Stage stage_of(const Geometry *geometry, Aabb box, real error) {
    Stage stage = {geometry, box, error, 0};
    for (size_t i = 0; i < geometry->surface_count && stage.movers < TOURS_MAX; i++)
        stage.movers += surface_moves(&geometry->surfaces[i]);
    return stage;
}

static real radius_of(const Stage *stage, const Surface *surface, Vec3 pivot) {
    const Pose start = surface_pose(surface, 0);
    Aabb box = tour_is_endless(surface) ? placement_box_back(stage->box, &start) : placement_own_box(surface);
    if (placement_runs_along_z(surface))
        box.min.z = box.max.z = pivot.z;
    const Vec3 furthest = vec3_larger(vec3_abs(vec3_sub(box.min, pivot)), vec3_abs(vec3_sub(box.max, pivot)));
    return aabb_extent(box) < 0 ? 0 : vec3_length(furthest);
}

Aabb tour_reach(const Tour *tour, Vec3 shift) {
    const Vec3 pivot = vec3_add(tour->movement->pivot, shift);
    const Aabb reach = aabb_grown((Aabb){pivot, pivot}, tour->radius);
    return tour_is_endless(tour->surface) ? AABB_EVERYWHERE
           : tour->surface->planar        ? aabb_along_z(reach)
                                          : reach;
}

Vec3 tour_fixed_normal(const Surface *surface) {
    const Pose start = surface_pose(surface, 0);
    const bool keeps = surface->kind == SURFACE_PLANE &&
                       (!surface->movement || !coefficient_varies(surface->movement->turn) ||
                        tour_is_parallel(start.axis, surface->points[0]));
    return keeps ? pose_direction(&start, vec3_unit(surface->points[0])) : VEC3_ZERO;
}

static bool is_seen(const void *context, Aabb shifts) {
    const Tour *tour = context;
    const Aabb box = tour->stage->box;
    Vec3 normal = tour_fixed_normal(tour->surface);
    if (vec3_is_zero(normal))
        return geometry_repeats(tour->stage->geometry) || !isfinite(aabb_extent(shifts)) ||
               aabb_overlaps(tour_swept(tour, shifts), box);
    Pose middle = surface_pose(tour->surface, 0);
    middle.shift = aabb_centre(shifts);
    const real height = tour_height(tour, &middle, aabb_centre(box), &normal);
    const Vec3 sides = vec3_add(vec3_sub(box.max, box.min), vec3_sub(shifts.max, shifts.min));
    return !(fabs(height) > vec3_dot_terms(normal, sides) / 2 + tour->stage->error);
}

// Each copy of a surface that turns needs the keyframes again.
static size_t keyframes_allowed(const Tour *tour) {
    const Stage *stage = tour->stage;
    const Tiling copies = tiling_of(tour_is_endless(tour->surface) ? VEC3_ZERO : stage->geometry->period,
                                    tour_reach(tour, VEC3_ZERO), stage->box);
    const real shares =
        (real)stage->movers * (coefficient_varies(tour->movement->turn) ? tiling_count(&copies) : 1);
    return (size_t)smaller((real)KEYFRAMES_MAX / larger(1, smaller(shares, TOURS_MAX)), KEYFRAMES_EACH_MAX);
}

void tour_build(Tour *tour, const Stage *stage, const Surface *surface, real until) {
    const Movement *movement = surface->movement ? surface->movement : &no_movement;
    *tour = (Tour){stage,
                   surface,
                   movement,
                   hull_of(surface),
                   radius_of(stage, surface, movement->pivot),
                   .until = surface_moves(surface) ? until : 0};
    const size_t most = keyframes_allowed(tour);
    const KeyframeRequest request = {movement, tour->until, tour->radius, stage->error, most, is_seen, tour};
    keyframes_build(&tour->keyframes, request);
    tour->samples = tour->keyframes.list.count;
    if (tour->until > 0)
        tour->samples += most < SPREAD_SAMPLES_MAX ? most : SPREAD_SAMPLES_MAX;
}

void tour_free(Tour *tour) {
    free(tour->keyframes.list.items);
}

bool tour_sample(const Tour *tour, size_t index, Pose *pose) {
    const size_t keys = tour->keyframes.list.count;
    const real time = index < keys ? tour->keyframes.list.items[index].time
                                   : tour->until * fmod((real)(index - keys + 1) * GOLDEN_SHARE, 1);
    Keyframe key;
    if (!keyframe_at(tour->movement, time, &key))
        return false;
    *pose = keyframe_pose(tour->movement, key);
    return true;
}

real tour_height(const Tour *tour, const Pose *pose, Vec3 point, Vec3 *normal) {
    Primitive plane;
    placement_primitive(tour->surface, 0, &plane);
    *normal = pose_direction(pose, plane.flat.normal);
    return vec3_dot(*normal, vec3_sub(point, pose_point(pose, plane.flat.corner[0])));
}

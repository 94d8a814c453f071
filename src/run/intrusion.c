#include "run/intrusion.h"

#include "collide/overlap.h"
#include "engine/proxy.h"
#include "scene/period.h"

#include <stdlib.h>

// A ball in a wedge is pushed off each side in turn, and gets only part of the way out each time.
enum { PUSHES_MAX = 256 };

// Of the margin within which a ball touches: pushes go on until they would not show in 12 digits.
#define PUSH_MARGIN_SHARE 0x1p-16

// Of the way to the start: too little to show in those digits, but more than rounding.
#define NUDGE_SHARE 1e-13

static Intrusion find_deeper_than(const Geometry *geometry, const Shot *shot, Vec3 centre, real margins) {
    const real radius = shot->ball.radius;
    Collider collider;
    Overlaps overlaps = {0};
    collider_open(&collider, geometry, shot, proxy_shape(geometry, &shot->ball));
    overlaps_find(&overlaps, &collider, period_wrap(geometry->period, centre), radius);
    const real size = collider_size(&collider), margin = collider_start_margin(&collider, size, centre);
    Intrusion found = {0};
    for (size_t i = 0; !found.surface && i < overlaps.count; i++) {
        const Overlap *overlap = &overlaps.items[i];
        const real depth = radius - overlap->distance;
        if (depth > margins * margin_for(overlap->primitive, size, margin))
            found = (Intrusion){geometry_surface(geometry, overlap->primitive), depth, overlap->normal,
                                fabs(overlap->distance) <= FLATNESS * size};
    }
    free(overlaps.items);
    collider_close(&collider);
    return found;
}

Intrusion intrusion_find(const Geometry *geometry, const Shot *shot, Vec3 centre) {
    return find_deeper_than(geometry, shot, centre, 1);
}

// For a box, a circle or a sphere.
static bool encloses(const Surface *surface, Vec3 point) {
    const Vec3 first = surface->points[0];
    const Pose pose = surface_pose(surface, 0);
    point = pose_point_back(&pose, point);
    if (surface->planar || surface->kind == SURFACE_CIRCLE)
        point.z = first.z;
    return surface->kind == SURFACE_BOX ? aabb_contains((Aabb){first, surface->points[1]}, point)
                                        : vec3_distance(point, first) < surface->numbers[ROUND_RADIUS];
}

// The ball stays on the start's side of a closed surface. Of an open one that the centre is on, that side is
// meant too, or the top of hilly ground, whose faces may turn their backs on the start.
static bool is_wrong_side(const Intrusion *intrusion, const Shot *shot, Vec3 centre) {
    const Surface *surface = intrusion->surface;
    const SurfaceKind kind = surface->kind;
    if (!surface->revolved && (kind == SURFACE_BOX || kind == SURFACE_CIRCLE || kind == SURFACE_SPHERE))
        return encloses(surface, shot->ball.position) !=
               encloses(surface, vec3_madd(centre, intrusion->way_out, intrusion->depth));
    if (!intrusion->either_way || kind == SURFACE_ROD)
        return false;
    const real fall = vec3_dot(intrusion->way_out, vec3_unit_or_zero(shot->world.gravity));
    if ((kind == SURFACE_MESH || kind == SURFACE_WALL || (surface->curve && kind != SURFACE_ELLIPSE)) &&
        fabs(fall) >= FLOOR_COSINE_MIN)
        return fall > 0;
    return vec3_dot(intrusion->way_out, vec3_sub(shot->ball.position, centre)) < 0;
}

static bool push_clear(const Geometry *geometry, const Shot *shot, Vec3 *centre) {
    for (int i = 0; i < PUSHES_MAX; i++) {
        const Intrusion intrusion = find_deeper_than(geometry, shot, *centre, PUSH_MARGIN_SHARE);
        if (!intrusion.surface)
            return true;
        const bool through = is_wrong_side(&intrusion, shot, *centre);
        *centre = vec3_madd_or_zero(*centre, intrusion.way_out,
                                    intrusion.depth - (through ? 2 * shot->ball.radius : 0));
    }
    return !intrusion_find(geometry, shot, *centre).surface;
}

// Right under a cushion's nose, that and the cloth only push the ball to and fro, until it is nudged.
bool intrusion_undo(const Geometry *geometry, const Shot *shot, Vec3 *centre) {
    const Vec3 nudged = vec3_madd(*centre, vec3_sub(shot->ball.position, *centre), NUDGE_SHARE);
    if (push_clear(geometry, shot, centre))
        return true;
    *centre = nudged;
    return push_clear(geometry, shot, centre);
}

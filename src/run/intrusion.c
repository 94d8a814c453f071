#include "run/intrusion.h"

#include "collide/overlap.h"
#include "engine/proxy.h"

#include <stdlib.h>

// A ball in a wedge is pushed off each side in turn, and gets only part of the way out each time.
enum { PUSHES_MAX = 256 };

// Of the margin within which a ball touches: pushes go on until they would not show in 12 digits.
#define PUSH_MARGIN_SHARE 0x1p-16

// Of the way to the start: too little to show in those digits, but more than rounding.
#define NUDGE_SHARE 1e-13

static bool find_deeper_than(const Geometry *geometry, const Shot *shot, Vec3 centre, real margins,
                             Intrusion *found) {
    const real radius = shot->ball.radius;
    Collider collider;
    Overlaps overlaps = {0};
    const bool ok = collider_open(&collider, geometry, shot, proxy_shape(geometry, radius)) &&
                    overlaps_find(&overlaps, &collider, centre, radius);
    const real size = collider_size(&collider), margin = collider_start_margin(&collider, size, centre);
    *found = (Intrusion){0};
    for (size_t i = 0; ok && !found->surface && i < overlaps.count; i++) {
        const Overlap *overlap = &overlaps.items[i];
        const real depth = radius - overlap->distance;
        if (depth > margins * margin_for(overlap->primitive, size, margin))
            *found = (Intrusion){geometry_surface(geometry, overlap->primitive), depth, overlap->normal,
                                 fabs(overlap->distance) <= FLATNESS * size};
    }
    free(overlaps.items);
    collider_close(&collider);
    return ok;
}

bool intrusion_find(const Geometry *geometry, const Shot *shot, Vec3 centre, Intrusion *found) {
    return find_deeper_than(geometry, shot, centre, 1, found);
}

// Of a surface that the centre is on: the side of the start, or the top of hilly ground, whose faces may turn
// their backs on the start.
static bool is_wrong_side(const Intrusion *intrusion, const Shot *shot, Vec3 centre) {
    const real fall = vec3_dot(intrusion->way_out, vec3_unit_or_zero(shot->world.gravity));
    const SurfaceKind kind = intrusion->surface->kind;
    if ((kind == SURFACE_MESH || kind == SURFACE_WALL) && fabs(fall) >= FLOOR_COSINE_MIN)
        return fall > 0;
    if (kind == SURFACE_CIRCLE || kind == SURFACE_SPHERE) {
        const Vec3 middle = intrusion->surface->points[0], start = shot->ball.position;
        const Vec3 from = vec3_sub(start, kind == SURFACE_CIRCLE ? vec3_with(middle, 2, start.z) : middle);
        return (vec3_length(from) < intrusion->surface->numbers[ROUND_RADIUS]) ==
               (vec3_dot(intrusion->way_out, vec3_sub(centre, middle)) > 0);
    }
    return kind != SURFACE_ROD && vec3_dot(intrusion->way_out, vec3_sub(shot->ball.position, centre)) < 0;
}

static bool push_clear(const Geometry *geometry, const Shot *shot, Vec3 *centre) {
    Intrusion intrusion;
    for (int i = 0;
         i < PUSHES_MAX && find_deeper_than(geometry, shot, *centre, PUSH_MARGIN_SHARE, &intrusion); i++) {
        if (!intrusion.surface)
            return true;
        const bool through = intrusion.either_way && is_wrong_side(&intrusion, shot, *centre);
        *centre = vec3_madd_or_zero(*centre, intrusion.way_out,
                                    intrusion.depth - (through ? 2 * shot->ball.radius : 0));
    }
    return intrusion_find(geometry, shot, *centre, &intrusion) && !intrusion.surface;
}

// Right under a cushion's nose, that and the cloth only push the ball to and fro, until it is nudged.
bool intrusion_undo(const Geometry *geometry, const Shot *shot, Vec3 *centre) {
    const Vec3 nudged = vec3_madd(*centre, vec3_sub(shot->ball.position, *centre), NUDGE_SHARE);
    if (push_clear(geometry, shot, centre))
        return true;
    *centre = nudged;
    return push_clear(geometry, shot, centre);
}

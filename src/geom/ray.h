// A quick look at where a ball in straight flight meets a piece. It only has to recognise a *clean* hit,
// squarely on one face; anything else that comes within the margin is a *doubt*, and is left to `touch`.
#ifndef GEOM_RAY_H
#define GEOM_RAY_H

#include "geom/piece.h"

#include <stddef.h>

// A hit on a face.
typedef struct {
    double time;
    double early; // when it comes within the margin
    const Piece *piece;
    Vec3 anchor;   // a point of a flat face, or the centre of a round one
    double side;   // +1 in front or outside, -1 behind or inside
    double radius; // of a round face; negative for a flat one
} Sighting;

typedef struct {
    Vec3 origin, velocity;
    double slowness[2]; // 1 over the square of the speed, in space and in the xy plane
    double radius, margin;
    double last_flight; // how long the one before this took: a hint for the search
    const Piece *left;  // that the ball has just bounced off, or NULL
    bool left_for_good; // it cannot come back to that one
    Sighting hit;       // the first; while it has no piece, its time is the limit
    double doubt;       // the first time at which anything else may be within the margin
} Ray;

// The limit is finite. The caller sets the radius, the margin, the hint and what was left.
static inline void ray_aim(Ray *ray, Vec3 origin, Vec3 velocity, double limit) {
    const double level = velocity.x * velocity.x + velocity.y * velocity.y;
    ray->origin = origin;
    ray->velocity = velocity;
    ray->slowness[0] = 1 / (level + velocity.z * velocity.z);
    ray->slowness[1] = 1 / level;
    ray->hit.piece = NULL;
    ray->hit.time = limit;
    ray->hit.early = ray->doubt = INFINITY;
}

// Nothing later matters.
static inline double ray_horizon(const Ray *ray) {
    return smaller(ray->hit.time, ray->doubt);
}

// Notes a hit or a doubt on any piece but a plane, if it comes before those that the ray has.
void ray_meet(Ray *ray, const Piece *piece);

// For a ball that has come to this point: the normal towards it, and its gap.
static inline Vec3 sighting_normal(const Sighting *hit, Vec3 point, double radius, double *gap) {
    Vec3 offset = vec3_sub(point, hit->anchor);
    if (hit->radius < 0) {
        const Vec3 normal = vec3_scale(hit->piece->flat.normal, hit->side);
        *gap = vec3_dot(normal, offset) - radius;
        return normal;
    }
    offset.z = piece_is_planar(hit->piece) ? 0 : offset.z;
    const double distance = vec3_length(offset);
    *gap = hit->side * (distance - hit->radius) - radius;
    return vec3_divide(offset, hit->side * distance);
}

#endif

#include "engine/fast_path.h"

#include "base/cpu.h"
#include "dynamics/force.h"
#include "engine/proxy.h"

#include <stdlib.h>

// A rebound must be this many times --settle, whose default may have grown by the time of the next `resolve`.
#define SETTLE_CLEARANCE 2

// 0, which rules the bounce out, where there is more to it than a rebound: at a stop, or with friction.
static real restitution_of(const Collider *collider, const Primitive *primitive) {
    const Material material = collider_material(collider, primitive);
    return geometry_is_stop(collider->geometry, primitive) || material.friction > 0 ? 0
                                                                                    : material.restitution;
}

static FastPlane fast_plane(const Feature *plane, real radius, real restitution) {
    const Vec3 normal = plane->axis, across = vec3_abs(normal), keep = vec3_sub((Vec3){1, 1, 1}, across);
    return (FastPlane){normal, vec3_dot(normal, plane->origin) + radius, restitution, vec3_zeros(normal) == 2,
                       keep,   vec3_madd(keep, across, -restitution)};
}

bool fast_path_open(FastPath *path, const Model *model) {
    const Shot *shot = model->shot;
    const Layer *solids = &model->collider.geometry->solids;
    *path = (FastPath){model, solids, .bounded = !aabb_is_everywhere(shot->world.bounds),
                       .deadline = smaller(shot->schedule.time * (1 - CAST_MARGIN), RANGE_MAX)};
    if (!vec3_is_zero(shot->world.gravity) || !air_is_absent(&shot->world.air))
        return true;
    path->planes = malloc((solids->planes.count + 1) * sizeof *path->planes);
    for (size_t i = 0; path->planes && i < solids->planes.count; i++)
        path->planes[i] = fast_plane(&model->collider.planes[i], shot->ball.radius,
                                     restitution_of(&model->collider, &solids->planes.items[i]));
    return path->planes;
}

void fast_path_close(FastPath *path) {
    free(path->planes);
}

IN_LINE static inline PlanesAhead planes_ahead(const FastPath *path, Vec3 position, Vec3 velocity,
                                               real margin) {
    const FastPlane *const end = path->planes + path->solids->planes.count;
    const Vec3 back = vec3_scale(velocity, -1);
    PlanesAhead ahead = {NULL, INFINITY, 0};
    for (const FastPlane *plane = path->planes; plane < end; plane++) {
        const real gap = vec3_dot(plane->normal, position) - plane->level,
                   closing = vec3_dot(plane->normal, back);
        ahead.touched += gap <= margin;
        if (closing > 0 && gap < closing * ahead.time) {
            ahead.first = plane;
            ahead.time = gap / closing;
        }
    }
    return ahead;
}

bool fast_path_enter(FastPath *path, const BallState *ball, Separation separation, Bounce *start) {
    const Body *body = &ball->body;
    const real size = ball->scale.size;
    if (!path->planes || !separation.clear || !proxy_is_close(body, path->model) ||
        (layer_has_bvh(path->solids) && !(size > 1 / FLOAT_RANGE && size < FLOAT_RANGE)))
        return false;
    path->size = size;
    path->speed = vec3_length(body->twist.linear);
    path->slowest =
        larger(SETTLE_CLEARANCE * ball_settle_speed(ball, path->model), GRAZING_ANGLE * path->speed);
    for (int i = 0; i < LAYER_BVHS; i++)
        path->near[i] = 0;
    *start = (Bounce){proxy_centre(body), body->twist.linear, separation.from, .rebound = separation.speed};
    start->planes = planes_ahead(path, start->position, start->velocity, 0);
    return path->speed > 1 / FLOAT_RANGE;
}

void fast_path_leave(const FastPath *path, const Bounce *last, BallState *ball) {
    proxy_place_beside(&ball->body, path->model, last->position, last->normal);
    ball->body.twist.linear = last->velocity;
    ball->stalls = 0;
    ball->scale.size =
        collider_grown_size(&path->model->collider, path->size, vec3_dot_terms(last->normal, last->position));
}

// Completes a bounce that has all but its rebound and its planes. Those are seen from where the ball arrives,
// which is the same to rounding and is known sooner. False if it is not clear after all.
IN_LINE static inline bool complete(const FastPath *path, const Bounce *from, Vec3 hit_position,
                                    real restitution, bool off_plane, Bounce *next) {
    const real closing = -vec3_dot(next->normal, from->velocity);
    const real margin = CAST_MARGIN * (path->size + vec3_largest(hit_position) + path->speed * next->time);
    next->rebound = restitution * closing;
    next->planes = planes_ahead(path, hit_position, next->velocity, margin);
    return next->rebound > path->slowest && next->time * smaller(closing, from->rebound) > margin &&
           next->planes.touched == off_plane &&
           (!path->bounded ||
            aabb_contains(aabb_grown(path->model->shot->world.bounds, -margin), hit_position));
}

IN_LINE static inline bool bounce_off_plane(const FastPath *path, const Bounce *from, Bounce *next) {
    const FastPlane *plane = from->planes.first;
    if (!plane)
        return false;
    const Vec3 hit_position = vec3_madd(from->position, from->velocity, from->planes.time);
    if (plane->axis_aligned) {
        next->position = vec3_madd(vec3_times(hit_position, plane->keep), plane->normal, plane->level);
        next->velocity = vec3_times(from->velocity, plane->mirror);
    } else {
        next->position = vec3_madd_or_zero(hit_position, plane->normal,
                                           plane->level - vec3_dot(plane->normal, hit_position));
        next->velocity = impact_on_one(from->velocity, plane->normal, plane->restitution);
    }
    next->primitive = &path->solids->planes.items[plane - path->planes];
    next->normal = plane->normal;
    next->convex = true;
    next->time = from->planes.time;
    return complete(path, from, hit_position, plane->restitution, true, next);
}

static bool bounce_off_primitive(const FastPath *path, const Bounce *from, const CastHit *hit, Bounce *next) {
    const Vec3 hit_position = vec3_madd(from->position, from->velocity, hit->time);
    const real restitution = restitution_of(&path->model->collider, hit->primitive);
    real gap;
    next->primitive = hit->primitive;
    next->normal = cast_hit_normal(hit, hit_position, path->model->shot->ball.radius, &gap);
    next->convex = hit->primitive->kind != PRIMITIVE_ARC && (hit->side > 0 || hit->radius < 0);
    next->time = hit->time;
    next->position = vec3_madd_or_zero(hit_position, next->normal, -gap);
    next->velocity = impact_on_one(from->velocity, next->normal, restitution);
    return complete(path, from, hit_position, restitution, false, next);
}

// Sets the hit to the first primitive that comes before the planes, if there is one. False if in doubt.
static bool cast_through_bvhs(FastPath *path, const Bounce *from, SphereCast *cast) {
    const Bvh *bvhs = path->solids->bvhs;
    const real size = path->size, start = vec3_largest(from->position),
               fastest = vec3_largest(from->velocity);
    const real across = bvhs[BVH_2D].cells ? larger(fabs(from->velocity.x), fabs(from->velocity.y)) : fastest;
    if (start > FAR_AWAY * size || !(across > GRAZING_ANGLE * fastest))
        return false;
    const real time_to_leave = 2 * (start + 2 * size) / across; // twice that to the far side of the scene
    sphere_cast_begin(cast, from->position, from->velocity, smaller(from->planes.time, time_to_leave));
    cast->radius = path->model->shot->ball.radius;
    cast->margin = CAST_MARGIN * (size + start);
    cast->last_flight = from->time;
    cast->last_hit = from->primitive;
    cast->last_hit_is_convex = from->convex;
    for (int i = 0; i < LAYER_BVHS; i++)
        if (bvhs[i].cells)
            bvh_cast(&bvhs[i], cast, size + start, &path->near[i]);
    return cast->doubt > (cast->hit.primitive ? cast->hit.time : from->planes.time);
}

bool fast_path_next(FastPath *path, const Bounce *from, real clock, Bounce *next) {
    SphereCast cast;
    cast.hit.primitive = NULL;
    if (layer_has_bvh(path->solids) && !cast_through_bvhs(path, from, &cast))
        return false;
    return (cast.hit.primitive ? bounce_off_primitive(path, from, &cast.hit, next)
                               : bounce_off_plane(path, from, next)) &&
           clock + next->time < path->deadline;
}

// Here the whole state fits in registers.
static uint64_t skip_among_planes(const FastPath *path, Bounce *last, Sum *clock, uint64_t most) {
    Bounce now = *last, next;
    Sum time = *clock;
    const FastPlane *met = NULL;
    uint64_t count = 0;
    for (; count < most && bounce_off_plane(path, &now, &next) && time.value + next.time < path->deadline;
         count++) {
        sum_add(&time, next.time);
        met = now.planes.first;
        now = (Bounce){next.position, next.velocity, .rebound = next.rebound, .planes = next.planes};
    }
    if (met) {
        *last = now;
        last->normal = met->normal;
    }
    *clock = time;
    return count;
}

uint64_t fast_path_skip(FastPath *path, Bounce *last, Sum *clock, uint64_t most) {
    if (!layer_has_bvh(path->solids))
        return skip_among_planes(path, last, clock, most);
    uint64_t count = 0;
    Bounce both[2] = {*last}; // by turns, since copying one that has just been written stalls the processor
    for (; count < most && fast_path_next(path, &both[count % 2], clock->value, &both[1 - count % 2]);
         count++)
        sum_add(clock, both[1 - count % 2].time);
    *last = both[count % 2];
    return count;
}

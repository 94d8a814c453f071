#include "engine/fast_path.h"

#include "base/cpu.h"
#include "contact/impact.h"

IN_LINE static inline Survey survey_planes(const Course *course, Vec3 position, Vec3 velocity, real margin) {
    const Front *const end = course->space->fronts + course->solids->planes.count;
    const Vec3 back = vec3_scale(velocity, -1);
    Survey survey = {NULL, INFINITY, 0};
    for (const Front *front = course->space->fronts; front < end; front++) {
        const real gap = vec3_dot(front->normal, position) - front->level,
                   closing = vec3_dot(front->normal, back);
        survey.touched += gap <= margin;
        if (closing > 0 && gap < closing * survey.time) {
            survey.first = front;
            survey.time = gap / closing;
        }
    }
    return survey;
}

Survey clean_survey(const Course *course, Vec3 position, Vec3 velocity) {
    return survey_planes(course, position, velocity, 0);
}

// Completes a bounce that has all but its rebound and its survey. The survey is made from where the ball
// arrives, which is the same to rounding and is known sooner. False if it is not clean after all.
IN_LINE static inline bool complete(const Course *course, const Bounce *from, Vec3 arrival, real restitution,
                                    bool off_plane, Bounce *next) {
    const Space *space = course->space;
    const real closing = -vec3_dot(next->normal, from->velocity);
    const real margin = CAST_MARGIN * (space->size + vec3_largest(arrival) + course->speed * next->time);
    next->rebound = restitution * closing;
    next->planes = survey_planes(course, arrival, next->velocity, margin);
    return next->rebound > course->slowest && next->time * smaller(closing, from->rebound) > margin &&
           next->planes.touched == off_plane &&
           (!course->bounded || aabb_contains(aabb_grown(space->world->bounds, -margin), arrival));
}

IN_LINE static inline bool bounce_off_plane(const Course *course, const Bounce *from, Bounce *next) {
    const Front *front = from->planes.first;
    if (!front)
        return false;
    const Vec3 arrival = vec3_step(from->position, from->velocity, from->planes.time);
    if (front->square) {
        next->position = vec3_step(vec3_times(arrival, front->keep), front->normal, front->level);
        next->velocity = vec3_times(from->velocity, front->mirror);
    } else {
        next->position =
            vec3_step_or_zero(arrival, front->normal, front->level - vec3_dot(front->normal, arrival));
        next->velocity = impact_on_one(from->velocity, front->normal, front->restitution);
    }
    next->primitive = &course->solids->planes.items[front - course->space->fronts];
    next->normal = front->normal;
    next->convex = true;
    next->time = from->planes.time;
    return complete(course, from, arrival, front->restitution, true, next);
}

static bool bounce_off_piece(const Course *course, const Bounce *from, const CastHit *hit, Bounce *next) {
    const Vec3 arrival = vec3_step(from->position, from->velocity, hit->time);
    const real restitution = space_clean_restitution(course->space, hit->primitive);
    real gap;
    next->primitive = hit->primitive;
    next->normal = cast_hit_normal(hit, arrival, course->space->true_radius, &gap);
    next->convex = hit->primitive->kind != PRIMITIVE_ARC && (hit->side > 0 || hit->radius < 0);
    next->time = hit->time;
    next->position = vec3_step_or_zero(arrival, next->normal, -gap);
    next->velocity = impact_on_one(from->velocity, next->normal, restitution);
    return complete(course, from, arrival, restitution, false, next);
}

// Sets the hit to the first piece that comes before the planes, if there is one. False if in doubt.
static bool sight_pieces(Course *course, const Bounce *from, SphereCast *ray) {
    const Bvh *bvhs = course->solids->bvhs;
    const real size = course->space->size, start = vec3_largest(from->position),
               fastest = vec3_largest(from->velocity);
    const real across = bvhs[BVH_2D].cells ? larger(fabs(from->velocity.x), fabs(from->velocity.y)) : fastest;
    if (start > FAR_AWAY * size || !(across > GRAZING_ANGLE * fastest))
        return false;
    sphere_cast_begin(ray, from->position, from->velocity,
                      smaller(from->planes.time, 2 * (start + 2 * size) / across));
    ray->radius = course->space->true_radius;
    ray->margin = CAST_MARGIN * (size + start);
    ray->last_flight = from->time;
    ray->left = from->primitive;
    ray->left_for_good = from->convex;
    for (int i = 0; i < LAYER_BVHS; i++)
        if (bvhs[i].cells)
            bvh_cast(&bvhs[i], ray, size + start, &course->near[i]);
    return ray->doubt > (ray->hit.primitive ? ray->hit.time : from->planes.time);
}

bool clean_next(Course *course, const Bounce *from, real clock, Bounce *next) {
    SphereCast ray;
    ray.hit.primitive = NULL;
    if (layer_has_bvh(course->solids) && !sight_pieces(course, from, &ray))
        return false;
    return (ray.hit.primitive ? bounce_off_piece(course, from, &ray.hit, next)
                              : bounce_off_plane(course, from, next)) &&
           clock + next->time < course->deadline;
}

// Here the whole state fits in registers.
static uint64_t skip_among_planes(const Course *course, Bounce *last, Sum *clock, uint64_t most) {
    Bounce now = *last, next;
    Sum time = *clock;
    const Front *met = NULL;
    uint64_t count = 0;
    for (; count < most && bounce_off_plane(course, &now, &next) && time.value + next.time < course->deadline;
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

uint64_t clean_skip(Course *course, Bounce *last, Sum *clock, uint64_t most) {
    if (!layer_has_bvh(course->solids))
        return skip_among_planes(course, last, clock, most);
    uint64_t count = 0;
    Bounce both[2] = {*last}; // by turns, since copying one that has just been written stalls the processor
    for (; count < most && clean_next(course, &both[count % 2], clock->value, &both[1 - count % 2]); count++)
        sum_add(clock, both[1 - count % 2].time);
    *last = both[count % 2];
    return count;
}

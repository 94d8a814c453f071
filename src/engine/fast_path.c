// A parameter `plain` is FastPath.plain. As a constant argument it leaves gravity, friction and formulas out
// of the hot loop.
#include "engine/fast_path.h"

#include "collide/sphere_cast.h"
#include "scene/period.h"

// A sphere cast is clear if nothing else is this near, relative to the coordinates. The cast of a point must
// be clear of all that its proxy might touch.
#define CAST_MARGIN (RESOLUTION / 2)
#define POINT_CAST_MARGIN (64 * RESOLUTION)

// Round more primitives than this the enclosure is seldom hit, and the BVH rules it out for less.
enum { ENCLOSED_MAX = 64 };

// A flight through more copies of a periodic scene is left to `predict`, where the watchdog ends an
// endless one.
enum { COPIES_MAX = 4096 };

// A rebound must be this many times --settle, to be sure that `resolve` would not drop it.
#define SETTLE_CLEARANCE 1.125

// A restitution of 0 rules the bounce out, as it does at a stop, a bumper or a brick. So does a formula
// without a value.
static inline Material fast_material(const Collider *collider, const Primitive *primitive) {
    Material material = collider_material(collider, primitive);
    const Surface *surface = geometry_surface(collider->geometry, primitive);
    if (surface->stop || surface->kick > 0 || surface->breaks > 0)
        material.restitution.value = 0;
    return material;
}

// The first root of gap + speed t + gravity t^2 / 2. A hop ends at the distance where it began, and a pass
// within the margin counts, as a hit at no speed.
static inline real time_to_plane(real gap, real speed, real gravity, real margin) {
    gap = gap > margin ? gap : 0;
    const real square = parabola_impact_squared(gap, speed, gravity);
    if (gravity > 0 && (speed >= 0 || square < -2 * gravity * margin))
        return INFINITY;
    return parabola_fall_time(gap, speed, gravity, sqrt(larger(square, 0)));
}

IN_LINE static inline PlanesAhead planes_ahead(const FastPath *path, Vec3 position, Vec3 velocity,
                                               real margin, bool plain) {
    const Vec3 back = vec3_scale(velocity, -1);
    PlanesAhead ahead = {NULL, INFINITY, 0};
    for (const FastPlane *plane = path->planes; plane < path->planes_end; plane++) {
        const real gap = vec3_dot(plane->normal, position) - plane->level,
                   closing = vec3_dot(plane->normal, back);
        ahead.touched += gap <= margin;
        if (!plain && plane->gravity != 0) {
            const real time = time_to_plane(gap, -closing, plane->gravity, margin);
            ahead.first = time < ahead.time ? plane : ahead.first;
            ahead.time = smaller(time, ahead.time);
        } else if (closing > 0 && gap < closing * ahead.time) {
            ahead.first = plane;
            ahead.time = gap / closing;
        }
    }
    return ahead;
}

static void add_plane(FastPath *path, const Primitive *primitive, Vec3 normal) {
    const Material material = fast_material(&path->model->collider, primitive);
    const bool varies = coefficient_varies(material.restitution);
    const Vec3 across = vec3_abs(normal), keep = vec3_sub((Vec3){1, 1, 1}, across);
    *path->planes_end++ =
        (FastPlane){normal,
                    vec3_dot(normal, primitive->flat.corner[0]) + path->model->shot->ball.radius,
                    vec3_dot_or_zero(normal, path->gravity),
                    material,
                    vec3_zeros(normal) == 2 && !varies,
                    keep,
                    vec3_madd(keep, across, -material.restitution.value),
                    primitive};
    path->plain &= !varies;
}

// A ball that starts in the enclosure never gets out.
static void add_enclosure(FastPath *path, const Enclosure *enclosure, Vec3 start) {
    const size_t *counts = path->solids->primitive_counts;
    const size_t others = counts[BVH_3D] + counts[BVH_2D] - enclosure->primitive_count;
    if (others > ENCLOSED_MAX ||
        !enclosure_contains(enclosure, start, path->model->collider.shape.radius / 2))
        return;
    for (int i = 0; i < enclosure->side_count; i++)
        add_plane(path, &enclosure->sides[i], enclosure->sides[i].flat.normal);
    path->enclosure = enclosure->sides->surface;
    path->only_planes = others == 0;
}

// Sensors and movers are searched along a whole flight at once, so with those the flight must keep to the
// stored copies. More than a period off the lattice, `predict` sees in one segment if the ball comes back.
static void open_lattice(FastPath *path, const Geometry *geometry) {
    const bool keeps_to_stored = layer_has_bvh(&geometry->sensors) || path->has_movers;
    const real near = vec3_largest(geometry->period) + path->model->shot->ball.radius;
    path->repeats = keeps_to_stored || !path->only_planes;
    path->lattice = AABB_EMPTY;
    for (int i = 0; !keeps_to_stored && i < LAYER_BVHS; i++)
        if (path->solids->bvhs[i].cells)
            path->lattice = aabb_union(path->lattice, aabb_grown(path->solids->bvhs[i].box, near));
}

void fast_path_open(FastPath *path, const Model *model, const BallState *ball) {
    const World *world = &model->shot->world;
    const Geometry *geometry = model->collider.geometry;
    const Layer *solids = &geometry->solids;
    *path = (FastPath){model,
                       solids,
                       .enclosure = UINT32_MAX,
                       .only_planes = !layer_has_bvh(solids),
                       .gravity = world->gravity,
                       .weight = vec3_largest(world->gravity),
                       .curved = !vec3_is_zero(world->gravity),
                       .plain = vec3_is_zero(world->gravity) && !model->collider.has_friction,
                       .has_movers = geometry_has_movers(geometry),
                       .bounded = !aabb_is_everywhere(world->bounds),
                       .margin = proxy_jump(model) > 0 ? POINT_CAST_MARGIN : CAST_MARGIN,
                       .least_speed = chatter_least_speed(model),
                       .deadline = smaller(model->shot->schedule.time * (1 - POINT_CAST_MARGIN), RANGE_MAX)};
    if (!air_is_absent(&world->air))
        return;
    path->planes = path->planes_end =
        memory_resize(NULL, solids->planes.count + (size_t)geometry->enclosure.side_count, sizeof(FastPlane));
    for (size_t i = 0; i < solids->planes.count; i++)
        add_plane(path, &solids->planes.items[i], model->collider.planes[i].axis);
    if (geometry_repeats(geometry))
        open_lattice(path, geometry);
    else
        add_enclosure(path, &geometry->enclosure, ball->body.position);
}

void fast_path_close(FastPath *path) {
    free(path->planes);
}

bool fast_path_enter(FastPath *path, const BallState *ball, const Manifold *manifold, Bounce *start) {
    const Body *body = &ball->body;
    const Contact *contact = manifold->count > 0 ? manifold->contacts : NULL;
    const real size = ball->scale.size;
    if (!path->planes || (contact && contact->primitive->mover) || !proxy_is_close(body, path->model) ||
        (!path->only_planes && !(size > 1 / FLOAT_RANGE && size < FLOAT_RANGE)))
        return false;
    path->speed = vec3_length(body->twist.linear);
    path->settle = SETTLE_CLEARANCE * ball_settle_speed(ball, path->model);
    path->settle_share = isnan(path->model->shot->schedule.settle) ? SETTLE_CLEARANCE * SETTLE_DEFAULT : 0;
    path->chatter_max = ball->chatter.lossless ? INT_MAX : CHATTER_ONSET;
    memset(path->near, 0, sizeof path->near);
    *start = (Bounce){proxy_centre(body),
                      body->twist,
                      contact ? contact->primitive : NULL,
                      .convex = contact && primitive_is_convex_from(contact->primitive, contact->side),
                      .rebound = contact ? contact_separating_speed(contact, body->twist.linear) : INFINITY,
                      .memory = {size, ball->top_speed, ball->chatter.count}};
    const real touch = TOUCH_TOLERANCES * ROUNDING * (size + vec3_largest(start->position));
    start->planes = planes_ahead(path, start->position, start->twist.linear, touch, false);
    return path->speed + path->weight > 1 / FLOAT_RANGE;
}

void fast_path_leave(const FastPath *path, const Bounce *last, BallState *ball) {
    proxy_place_beside(&ball->body, path->model, last->position, last->normal);
    ball->body.twist = last->twist;
    ball->last_hit = last->primitive;
    ball->stalls = 0;
    ball->top_speed = last->memory.top_speed;
    ball->scale.speed = larger(ball->scale.speed, ball->top_speed);
    ball->scale.size = collider_grown_size(&path->model->collider, last->memory.size,
                                           vec3_dot_terms(last->normal, last->position));
    ball->chatter.count = last->memory.chatter < CHATTER_ONSET ? last->memory.chatter : CHATTER_ONSET;
    ball->chatter.lossless &= last->memory.chatter >= CHATTER_ONSET;
    ball->chatter.time = 0;
}

// The ball at the end of a flight.
typedef struct {
    Vec3 position, velocity;
} Landing;

IN_LINE static inline Landing fly(const FastPath *path, const Bounce *from, real time, bool plain) {
    const Vec3 velocity = from->twist.linear;
    if (plain)
        return (Landing){vec3_madd(from->position, velocity, time), velocity};
    return (Landing){parabola_position(from->position, velocity, path->gravity, time),
                     vec3_madd(velocity, path->gravity, time)};
}

IN_LINE static inline real restitution_for(const Material *material, Landing landing, Vec3 normal) {
    return restitution_at(material->restitution, -vec3_dot(normal, landing.velocity));
}

// The bounds do not repeat, so the flight's shift is taken off them.
IN_LINE static inline bool stays_in_bounds(const FastPath *path, const Bounce *from, Vec3 end, real time,
                                           real margin, bool plain) {
    Aabb inner = aabb_grown(path->model->shot->world.bounds, -margin);
    if (path->repeats)
        inner = (Aabb){vec3_sub(inner.min, from->shift), vec3_sub(inner.max, from->shift)};
    return aabb_contains(inner, end) &&
           (plain || parabola_turns_within(inner, from->position, from->twist.linear, path->gravity, time));
}

// Among planes alone, the size keeps up with the terms of the position, as it does in `predict`.
IN_LINE static inline real size_after(const FastPath *path, const Bounce *from, const Bounce *next) {
    if (!collider_size_grows(&path->model->collider))
        return from->memory.size;
    const Vec3 terms = parabola_position(vec3_abs(from->position), vec3_abs(from->twist.linear),
                                         vec3_abs(path->gravity), next->time);
    return larger(from->memory.size, vec3_dot_terms(next->normal, terms));
}

// `speed` is that of the landing, and `closing` its part along the normal. With no force, only a concave
// surface makes hops.
IN_LINE static inline void remember(const FastPath *path, const Bounce *from, Bounce *next, real closing,
                                    real speed, bool plain) {
    FastMemory *memory = &next->memory;
    *memory = from->memory;
    if (!plain) {
        memory->top_speed = larger(memory->top_speed, speed);
        memory->size = size_after(path, from, next);
    }
    if (plain && next->convex)
        return;
    const bool tiny = closing < larger(TINY_SHARE * memory->top_speed, path->least_speed) &&
                      chatter_is_hop(closing, next->time, -vec3_dot(path->gravity, next->normal),
                                     path->model->shot->ball.radius);
    memory->chatter = chatter_count_hop(memory->chatter, tiny);
}

// True if `resolve` would take the rebound neither for a graze, nor for the last, nor for a hop too low to
// resolve.
IN_LINE static inline bool is_sure_rebound(const FastPath *path, const Bounce *next, real speed, real margin,
                                           bool plain) {
    return next->rebound > larger(path->settle, GRAZING_ANGLE * speed) &&
           (plain || (next->rebound > path->settle_share * next->memory.top_speed &&
                      2 * next->rebound * next->rebound > path->weight * margin));
}

// Completes a bounce that has its place, its time and its rebound without friction. The planes are seen from
// where the ball arrives, which is the same to rounding and is known sooner. False if it is not clear after
// all.
IN_LINE static inline bool complete(const FastPath *path, const Bounce *from, Landing landing,
                                    const Material *material, real restitution, bool off_plane, Bounce *next,
                                    bool plain) {
    const real closing = -vec3_dot(next->normal, landing.velocity);
    const real speed = plain ? path->speed : vec3_length(landing.velocity);
    const FastMemory *memory = &next->memory;
    remember(path, from, next, closing, speed, plain);
    next->rebound = restitution * closing;
    next->twist.angular = from->twist.angular;
    if (!plain && material->friction > 0)
        next->twist =
            impact_friction_on_one(next->twist, next->normal, material->friction * (closing + next->rebound),
                                   material->tangential, path->model->inertia);
    const real margin = path->margin * (memory->size + vec3_largest(landing.position) + speed * next->time);
    next->planes = planes_ahead(path, landing.position, next->twist.linear, margin, plain);
    return is_sure_rebound(path, next, speed, margin, plain) &&
           next->time * smaller(closing, from->rebound) > margin &&
           speed * next->time > STALL_TRAVEL * memory->size && next->planes.touched == off_plane &&
           ((plain && next->convex) || memory->chatter < path->chatter_max) &&
           (!path->bounded || stays_in_bounds(path, from, landing.position, next->time, margin, plain));
}

IN_LINE static inline bool bounce_off_plane(const FastPath *path, const Bounce *from, Bounce *next,
                                            bool plain) {
    const FastPlane *plane = from->planes.first;
    if (!plane)
        return false;
    const Landing landing = fly(path, from, from->planes.time, plain);
    real restitution = plane->material.restitution.value;
    if (plane->mirrors) {
        next->position = vec3_madd(vec3_times(landing.position, plane->keep), plane->normal, plane->level);
        next->twist.linear = vec3_times(landing.velocity, plane->mirror);
    } else {
        next->position = vec3_madd_or_zero(landing.position, plane->normal,
                                           plane->level - vec3_dot(plane->normal, landing.position));
        restitution = plain ? restitution : restitution_for(&plane->material, landing, plane->normal);
        next->twist.linear = impact_on_one(landing.velocity, plane->normal, restitution);
    }
    next->primitive = plane->primitive;
    next->normal = plane->normal;
    next->convex = true;
    next->time = from->planes.time;
    return complete(path, from, landing, &plane->material, restitution, true, next, plain);
}

IN_LINE static inline bool bounce_off_primitive(const FastPath *path, const Bounce *from,
                                                const SphereCast *cast, Bounce *next, bool plain) {
    const CastHit *hit = &cast->hit;
    const Landing landing = fly(path, from, hit->time, plain);
    const Material material = fast_material(&path->model->collider, hit->primitive);
    real gap;
    next->primitive = hit->primitive;
    next->normal = cast_hit_normal(cast, landing.position, path->model->shot->ball.radius, &gap);
    next->convex = primitive_is_convex_from(hit->primitive, hit->side);
    next->time = hit->time;
    next->position = vec3_madd_or_zero(landing.position, next->normal, -gap);
    const real restitution = restitution_for(&material, landing, next->normal);
    next->twist.linear = impact_on_one(landing.velocity, next->normal, restitution);
    return complete(path, from, landing, &material, restitution, false, next, plain);
}

// The longest time for which a flight may be cast, or 0 if it may not. By then a line has left the scene, and
// a parabola has terms that are still far too small for their rounding to reach the margin.
static inline real cast_limit(const FastPath *path, const Bounce *from) {
    const Vec3 velocity = from->twist.linear;
    const real size = from->memory.size, start = vec3_largest(from->position),
               fastest = vec3_largest(velocity);
    if (start > FAR_AWAY * size)
        return 0;
    if (path->curved)
        return FAR_AWAY * size / (fastest + sqrt(FAR_AWAY * size * path->weight));
    const real across =
        path->solids->primitive_counts[BVH_2D] > 0 ? larger(fabs(velocity.x), fabs(velocity.y)) : fastest;
    const real far_side = start + 2 * size;
    return across > GRAZING_ANGLE * fastest ? 2 * far_side / across : 0;
}

// Sets the hit, which has no primitive yet, to the first that comes before this time. False if in doubt.
IN_LINE static inline bool cast_through_bvhs(FastPath *path, const Bounce *from, real until,
                                             SphereCast *cast) {
    const Bvh *bvhs = path->solids->bvhs;
    const real limit = cast_limit(path, from), size = from->memory.size + vec3_largest(from->position);
    if (limit == 0)
        return false;
    cast->origin = from->position;
    cast->velocity = from->twist.linear;
    cast->acceleration = path->gravity;
    cast->curved = path->curved;
    cast->radius = path->model->shot->ball.radius;
    cast->margin = path->margin * size;
    cast->last_flight = from->time;
    cast->last_hit = from->primitive;
    cast->last_hit_is_done = from->convex && !path->curved;
    cast->passed_over = path->enclosure;
    cast->hit.time = smaller(until, limit);
    cast->hit.early = cast->doubt = INFINITY;
    if (path->curved && from->primitive) {
        sphere_cast_test(cast, from->primitive); // a hop mostly ends there, which shortens the search
        cast->last_hit_is_done = true;
    }
    for (int i = 0; i < BVH_KINDS; i++) // a loop of constant length is unrolled
        if (bvhs[i].cells)
            bvh_cast(&bvhs[i], cast, size, &path->near[i]);
    for (int i = BVH_KINDS; i < path->solids->bvh_count; i++)
        if (bvhs[i].cells)
            bvh_cast(&bvhs[i], cast, size, &path->near[i]);
    const real time = cast->hit.primitive ? cast->hit.time : until;
    return cast->doubt > time && (time <= limit || !path->curved);
}

IN_LINE static inline bool next_bounce(FastPath *path, const Bounce *from, Bounce *next, bool plain) {
    SphereCast cast;
    cast.hit.primitive = NULL;
    if (!path->only_planes && !cast_through_bvhs(path, from, from->planes.time, &cast))
        return false;
    return cast.hit.primitive ? bounce_off_primitive(path, from, &cast, next, plain)
                              : bounce_off_plane(path, from, next, plain);
}

static bool keeps_clear_of_movers(const FastPath *path, const Bounce *from, real clock, real duration) {
    const Collider *collider = &path->model->collider;
    const real reach =
        collider->shape.radius + path->margin * (from->memory.size + vec3_largest(from->position));
    Trajectory flight;
    trajectory_parabola(&flight, from->position, from->twist.linear, path->gravity);
    flight.end = duration;
    return geometry_movers_keep_clear(collider->geometry, &flight, (Sum){clock, 0}, reach);
}

// The time at which a flight leaves the box of ROAMING_PERIODS.
static inline real roaming_time(const FastPath *path, const Bounce *from, Vec3 period) {
    real time = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const real reach = ROAMING_PERIODS * vec3_get(period, axis), x = vec3_get(from->position, axis),
                   v = vec3_get(from->twist.linear, axis), g = vec3_get(path->gravity, axis);
        if (reach > 0)
            time = smaller(time,
                           smaller(time_to_plane(reach + x, v, g, 0), time_to_plane(reach - x, -v, -g, 0)));
    }
    return time;
}

// In a periodic scene a flight is cast in legs. Each ends where the centre leaves the roaming box, and the
// next begins from its image in the unit cell.
OUT_OF_LINE static bool next_bounce_in_lattice(FastPath *path, const Bounce *from, Bounce *next) {
    const Vec3 period = path->model->collider.geometry->period;
    Bounce leg = *from;
    SphereCast cast;
    cast.hit.primitive = NULL;
    real flown = 0;
    for (int copies = 0;; copies++) {
        const real exit = roaming_time(path, &leg, period);
        if (!path->only_planes && !cast_through_bvhs(path, &leg, smaller(leg.planes.time, exit), &cast))
            return false;
        if (cast.hit.primitive || leg.planes.time <= exit)
            break;
        const Landing landing = fly(path, &leg, exit, false);
        const Vec3 shift = period_shift(period, landing.position), image = vec3_sub(landing.position, shift);
        const real margin = path->margin * (leg.memory.size + vec3_largest(landing.position));
        if (copies == COPIES_MAX || !aabb_contains(path->lattice, image) ||
            (path->bounded && !stays_in_bounds(path, &leg, landing.position, exit, margin, false)))
            return false;
        leg.position = image;
        leg.twist.linear = landing.velocity;
        leg.shift = vec3_add(leg.shift, shift);
        leg.primitive = NULL;
        leg.planes.time -= exit;
        flown += exit;
    }
    if (!(cast.hit.primitive ? bounce_off_primitive(path, &leg, &cast, next, false)
                             : bounce_off_plane(path, &leg, next, false)))
        return false;
    next->time += flown;
    next->shift = period_shift(period, leg.shift); // so that the rounding of the sum does not add up
    return true;
}

bool fast_path_next(FastPath *path, const Bounce *from, real clock, Bounce *next) {
    const bool is_clear = path->repeats ? next_bounce_in_lattice(path, from, next)
                          : path->plain ? next_bounce(path, from, next, true)
                                        : next_bounce(path, from, next, false);
    return is_clear && clock + next->time < path->deadline &&
           (!path->has_movers || keeps_clear_of_movers(path, from, clock, next->time));
}

// All that the next bounce off a plane depends on. Copied so, by its parts, it stays in registers.
IN_LINE static inline void carry_over(Bounce *to, const Bounce *from, bool plain) {
    to->position = from->position;
    to->twist.linear = from->twist.linear;
    to->rebound = from->rebound;
    to->planes = from->planes;
    if (!plain) {
        to->twist.angular = from->twist.angular;
        to->memory = from->memory;
    }
}

IN_LINE static inline uint64_t skip_among_planes(const FastPath *path, Bounce *last, Sum *clock,
                                                 uint64_t most, real until, bool plain) {
    Bounce now, next;
    Sum time = *clock;
    const FastPlane *met = NULL;
    uint64_t count = 0;
    carry_over(&now, last, false);
    for (; count < most && bounce_off_plane(path, &now, &next, plain) && time.value + next.time < until;
         count++) {
        sum_add(&time, next.time);
        met = now.planes.first;
        carry_over(&now, &next, plain);
    }
    if (met) {
        carry_over(last, &now, plain);
        last->primitive = met->primitive;
        last->normal = met->normal;
    }
    *clock = time;
    return count;
}

uint64_t fast_path_skip(FastPath *path, Bounce *last, Sum *clock, uint64_t most, real until) {
    until = smaller(until, path->deadline);
    if (path->only_planes && !path->has_movers)
        return path->plain ? skip_among_planes(path, last, clock, most, until, true)
                           : skip_among_planes(path, last, clock, most, until, false);
    uint64_t count = 0;
    Bounce both[2] = {*last}; // by turns, since copying one that has just been written stalls the processor
    for (; count < most && fast_path_next(path, &both[count % 2], clock->value, &both[1 - count % 2]) &&
           clock->value + both[1 - count % 2].time < until;
         count++)
        sum_add(clock, both[1 - count % 2].time);
    *last = both[count % 2];
    return count;
}

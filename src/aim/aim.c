#include "aim/aim.h"

#include "collide/primitive.h"

// Holes: closed `stop` surfaces that hold the target. A search must pass through them to reach it.

// The rays are about 0.1 degrees apart in a plane and 3 in space, much as the launches of a search. A
// surface with a narrower gap may count as closed.
enum { RAYS = 4096 };

#define GOLDEN_ANGLE 137.50776405

// A surface that moves is looked at so many times, up to the deadline or else for the usual length of a run.
enum { POSES = 4096, USUAL_TIME = 10 };

// Of the scene: more than counts as touching. A point on the floor is in a box that stands on it, and a start
// on an arena's wall is in the arena.
#define NUDGE 1e-8

// Where a point is as the surface was given, and by which of its periodic copies.
typedef struct {
    Vec3 point, copy;
} LocalPoint;

static LocalPoint local_point(const Aim *aim, const Surface *surface, Vec3 middle, Vec3 point, real time) {
    const Pose pose = surface_pose(surface, time);
    const Vec3 copy = period_shift(aim->geometry->period, vec3_sub(point, pose_point(&pose, middle)));
    const Vec3 lifted = vec3_madd(vec3_sub(point, copy), aim->floor.normal, NUDGE * aim->size);
    return (LocalPoint){pose_point_back(&pose, lifted), copy};
}

static bool count_crossing(void *count, const Row *row) {
    *(uint64_t *)count += row->event == EVENT_CROSS;
    return true;
}

// Every ray from inside a closed surface crosses it an odd number of times, and some ray from any other point
// does not. This holds for every kind, and for a mesh whatever its winding and its seams.
static bool rays_cross_oddly(const Geometry *alone, Vec3 point) {
    Shot ray = {.ball = {point, .inertia = INFINITY, .mass = 1},
                .world = {.bounds = AABB_EVERYWHERE},
                .schedule = {.time = INFINITY, .dt = 1, .settle = NAN}};
    for (int i = 1; i <= RAYS; i++) {
        const real z = alone->surfaces->planar ? 0 : 1 - (2 * (real)i - 1) / (real)RAYS;
        ray.ball.velocity =
            vec3_with(vec3_scale(angle_direction(GOLDEN_ANGLE * (real)i), sqrt(1 - z * z)), 2, z);
        uint64_t count = 0;
        if (!run_shot(alone, &ray, &(Sink){ROWS_EVENTS, .write = count_crossing, &count}, NULL) ||
            count % 2 == 0)
            return false;
    }
    return true;
}

static bool encloses(const Surface *surface, Vec3 point) {
    Surface sensor = *surface;
    sensor.stop = false, sensor.sensor = true, sensor.movement = NULL;
    const Surfaces one = {.list = {&sensor, 1, 1}, surface_primitive_count(surface)};
    Geometry alone;
    Problem ignored;
    const bool inside = geometry_build(&alone, &one, &ignored) && rays_cross_oddly(&alone, point);
    geometry_free(&alone);
    return inside;
}

// A stop that also holds the ball's start is an arena, whose walls must still end an attempt.
static bool is_hole(const Aim *aim, const Surface *surface) {
    if (surface->kind == SURFACE_PLANE || surface->kind == SURFACE_BAR || surface->kind == SURFACE_POLYGON)
        return false;
    const Aabb box = surface_own_box(surface);
    const Vec3 middle = default_pivot(surface);
    const real span = isfinite(aim->deadline) ? aim->deadline : (real)USUAL_TIME;
    const Vec3 from = aim_ball(aim)->position, way = vec3_unit_or_zero(vec3_sub(aim->goal.target, from));
    const LocalPoint start = local_point(aim, surface, middle, vec3_madd(from, way, NUDGE * aim->size), 0);
    for (int i = 0; i <= (surface_moves(surface) ? POSES : 0); i++) {
        const LocalPoint target =
            local_point(aim, surface, middle, aim->goal.target, span * (real)i / (real)POSES);
        if (aabb_contains(box, target.point) && encloses(surface, target.point))
            return !vec3_equal(start.copy, target.copy) || !encloses(surface, start.point);
    }
    return false;
}

// A copy of the scene in which the holes are only sensors, or with no aim all the stops. `*opened` is NULL if
// there are none. Free it whether or not this succeeds.
static bool holes_open(Geometry **opened, const Surfaces *surfaces, const Aim *aim, Problem *problem) {
    Surfaces copy = *surfaces;
    copy.list.items = NULL;
    for (size_t i = 0; i < copy.list.count; i++) {
        if (!surfaces->list.items[i].stop || (aim && !is_hole(aim, &surfaces->list.items[i])))
            continue;
        if (!copy.list.items)
            copy.list.items = memcpy(memory_new(copy.list.count, sizeof(Surface)), surfaces->list.items,
                                     copy.list.count * sizeof(Surface));
        copy.list.items[i].stop = false, copy.list.items[i].sensor = true;
    }
    *opened = copy.list.items ? memory_new(1, sizeof **opened) : NULL;
    return !*opened || geometry_build(*opened, &copy, problem);
}

static void holes_free(Geometry *opened) {
    if (!opened)
        return;
    Surface *copies = (Surface *)opened->surfaces;
    geometry_free(opened);
    free(copies);
    free(opened);
}

typedef struct {
    const Aim *aim;
    real arrival;
    bool arrives;
} Drop;

static bool note_drop(void *context, const Row *row) {
    Drop *drop = context;
    const Aim *aim = drop->aim;
    if (row->ball != aim->goal.ball)
        return true;
    drop->arrives = vec3_distance(row->position, aim->goal.target) <= NUDGE * aim->size;
    for (int i = 0; row->event == EVENT_STOP && i < row->surfaces->count; i++) {
        const Surface *hole = &aim->geometry->surfaces[row->surfaces->index[i]];
        if (hole->stop || !hole->sensor)
            continue;
        const Vec3 middle = default_pivot(hole);
        const LocalPoint target = local_point(aim, hole, middle, aim->goal.target, drop->arrival);
        drop->arrives |=
            vec3_equal(target.copy, local_point(aim, hole, middle, row->position, row->time).copy) &&
            (!surface_moves(hole) || encloses(hole, target.point));
    }
    return true;
}

bool aim_arrives(const Aim *aim, const Geometry *scene, const Shot *launch) {
    Drop drop = {aim, launch->schedule.time, false};
    run_shot(scene, launch, &(Sink){ROWS_LAST, .write = note_drop, &drop}, NULL);
    return drop.arrives;
}

// The scale, the floor and the checks.

enum {
    ATTEMPT_WORK = 50000, // of the run that checks a place of rest, in a Tally's units
    RELIEF_HALVINGS = 10, // the ground at the target is first looked for from 2^-10 of its distance above it
    DROP_SIZES = 4,       // of the scene: no two of its points are further apart
};

#define TOUCHES_NONE                                                                                         \
    "a flat launch runs along the solid surface that the ball starts on, and it touches none; put it on one with --pos"

static real size_of(const Geometry *geometry, const Shot *shot, Vec3 target) {
    real size = larger(geometry->solids.size, vec3_largest(target));
    for (uint32_t i = 0; i < shot_ball_count(shot); i++)
        size = larger(size, vec3_largest(shot_ball(shot, i)->position));
    for (size_t i = 0; i < geometry->solids.planes.count; i++)
        size = larger(size, vec3_largest(geometry->solids.planes.items[i].flat.corner[0]));
    ARRAY_EACH(const Mover, mover, geometry->solids.movers.list)
        size = larger(size, mover_is_plane(mover) ? vec3_largest(mover->plane.flat.corner[0]) : 0);
    return size;
}

// A speed that carries the ball about the distance L to the target: the most of sqrt(g L), damping L, L /
// time and the wind.
static real natural_speed(const Aim *aim) {
    const World *world = &aim->shot.world;
    const real way = vec3_distance(aim->goal.target, aim->shot.ball.position);
    const real length = way > 0 ? way : aim->size;
    const real rate = larger(world->air.damping, aim->deadline > 0 ? 1 / aim->deadline : 0);
    const real speed = larger(larger(sqrt(vec3_length(world->gravity) * length), rate * length),
                              vec3_length(world->air.wind));
    return speed > 0 ? speed : 1;
}

// A relative spin leaves the plane with the launch, and may draw the ball back to it. A target that was given
// in 2D does not ask for such shots.
static bool is_planar(const Aim *aim) {
    const Shot *shot = &aim->shot;
    if (shot->ball.spin_is_relative && aim->goal.has_z)
        return false;
    for (uint32_t i = 0; i < shot_ball_count(shot); i++) {
        const Ball *ball = shot_ball(shot, i);
        if (ball->position.z != aim->goal.target.z || ball->spin.x != 0 || ball->spin.y != 0 ||
            (i > 0 && ball->velocity.z != 0))
            return false;
    }
    return !layer_is_deep(&aim->geometry->solids) && shot->world.gravity.z == 0 &&
           shot->world.air.wind.z == 0;
}

// Sets what follows from the target.
static void measure(Aim *aim) {
    aim->size = size_of(aim->geometry, &aim->shot, aim->goal.target);
    if (aim->size == 0 && aim->goal.finds_speed) // all is at the origin, and any length will do
        aim->size = 1;
    aim->speed = aim->goal.finds_speed ? natural_speed(aim) : vec3_length(aim->shot.ball.velocity);
    aim->planar = is_planar(aim);
}

// The first bounce of a probe.
typedef struct {
    const Floor *floor; // if it exists, a bounce off anything else does not count
    Floor surface;      // what the probe hit; it does not exist if there was no bounce
    Vec3 position;
    real time;
} Landing;

static bool note_landing(void *context, const Row *row) {
    Landing *landing = context;
    if (row->event == EVENT_BOUNCE &&
        (!floor_exists(landing->floor) || floor_is_landing(landing->floor, row)))
        *landing =
            (Landing){landing->floor, {row->contact->normal, *row->surfaces}, row->position, row->time};
    return true;
}

// The floor is a surface that gravity presses the ball on, or failing that any that it touches. The ball is
// thrown down, and then along each axis, to see if it bounces at once.
static void find_floor(Aim *aim) {
    Shot probe = shot_alone(&aim->shot, 0);
    probe.schedule.bounces = 1;
    probe.schedule.time = ROUNDING;
    for (int i = 0; i <= 6 && !floor_exists(&aim->floor); i++) {
        const Vec3 direction = i == 0 ? probe.world.gravity : vec3_scale(vec3_axis(i % 3), i % 2 ? 1 : -1);
        probe.ball.velocity = vec3_scale(vec3_unit_or_zero(direction), aim->speed);
        Landing landing = {.floor = &aim->floor};
        if (!vec3_is_zero(direction))
            run_shot(aim->geometry, &probe, &(Sink){ROWS_EVENTS, .write = note_landing, &landing}, NULL);
        if (landing.time == 0)
            aim->floor = landing.surface;
    }
}

// Shifts a vector along `up`, which is of unit length, until it lies along the floor at the start. False if
// the floor is too steep to be under it.
static bool floor_lift(const Floor *floor, Vec3 up, Vec3 *vector) {
    const real cosine = vec3_dot(floor->normal, up);
    if (fabs(cosine) < FLOOR_COSINE_MIN)
        return false;
    *vector = vec3_madd(*vector, up, -vec3_dot(floor->normal, *vector) / cosine);
    return true;
}

// Moves a ball by no more than `drop`, until it lands: on any surface, if there is no floor. False if it does
// not; it then stays where it was.
static bool floor_lower_onto(const Floor *floor, const Geometry *geometry, real radius, Vec3 drop,
                             Vec3 *centre) {
    const Shot probe = {.ball = {*centre, drop, .radius = radius, .inertia = INFINITY, .mass = 1},
                        .world = {.material.restitution.value = 1, .bounds = AABB_EVERYWHERE},
                        .schedule = {.time = 1, .bounces = 1, .dt = 1, .settle = NAN}};
    Landing landing = {floor, .position = *centre};
    Problem ignored;
    if (run_check_start(geometry, &probe, &ignored))
        run_shot(geometry, &probe, &(Sink){ROWS_EVENTS, .write = note_landing, &landing}, NULL);
    *centre = landing.position;
    return floor_exists(&landing.surface);
}

// Drops a ball on the target from ever higher, so that a roof is not taken for the ground. No floor rises by
// more than the distance to the target.
static void follow_relief(Aim *aim, const Geometry *geometry) {
    const Vec3 up = {0, 0, copysign(1, aim->floor.normal.z)};
    const real way = vec3_distance(aim->goal.target, aim->shot.ball.position);
    for (int halvings = RELIEF_HALVINGS; way > 0 && halvings >= 0; halvings--) {
        const real height = ldexp(way, -halvings);
        Vec3 centre = vec3_madd(aim->goal.target, up, height);
        if (floor_lower_onto(&aim->floor, geometry, aim_ball(aim)->radius, vec3_scale(up, -height - way),
                             &centre)) {
            aim->goal.target.z = centre.z;
            return;
        }
    }
}

// On a floor across z, the two numbers of a target are a place on the floor, which may be under a stop.
static bool put_target_on_floor(Aim *aim, const Surfaces *surfaces, Problem *problem) {
    const Vec3 start = aim_ball(aim)->position;
    Vec3 way = vec3_with(vec3_sub(aim->goal.target, start), 2, 0);
    if (aim->goal.has_z || !floor_lift(&aim->floor, vec3_axis(2), &way))
        return true;
    aim->goal.target.z = start.z + way.z;
    const bool is_plane = aim->geometry->surfaces[aim->floor.surfaces.index[0]].kind == SURFACE_PLANE;
    Geometry *opened = NULL;
    const bool ok = is_plane || holes_open(&opened, surfaces, NULL, problem);
    if (ok && !is_plane)
        follow_relief(aim, opened ? opened : aim->geometry);
    holes_free(opened);
    measure(aim);
    return ok;
}

// A horizontal direction is a bearing, and tilts with the floor.
static bool put_direction_on_floor(Aim *aim, Problem *problem) {
    Vec3 *direction = &aim->shot.ball.velocity;
    const Vec3 down = vec3_unit_or_zero(aim->shot.world.gravity), normal = aim->floor.normal;
    if (floor_is_along(&aim->floor, *direction, AIM_DELTA))
        *direction = vec3_across(*direction, normal);
    else if (fabs(vec3_dot(*direction, down)) > ROUNDING || !floor_lift(&aim->floor, down, direction))
        return REFUSE(
            problem,
            "a flat launch runs along the surface that the ball starts on, whose normal is %g,%g,%g; "
            "give an --angle or --vel at right angles to that",
            (double)normal.x + 0.0, (double)normal.y + 0.0, (double)normal.z + 0.0);
    return true;
}

// On a slope, the height at which the ball touches is hard to type.
static bool refuse_start_in_the_air(const Aim *aim, Problem *problem) {
    const Vec3 drop = vec3_scale(vec3_unit_or_zero(aim->shot.world.gravity), (real)DROP_SIZES * aim->size);
    Vec3 below = aim->shot.ball.position;
    if (floor_lower_onto(&aim->floor, aim->geometry, aim->shot.ball.radius, drop, &below))
        return REFUSE(problem, TOUCHES_NONE " " PLACE_FORMAT, PLACE(below));
    return REFUSE(problem, TOUCHES_NONE);
}

static bool make_flat(Aim *aim, const Surfaces *surfaces, Problem *problem) {
    if (!floor_exists(&aim->floor))
        return refuse_start_in_the_air(aim, problem);
    return put_target_on_floor(aim, surfaces, problem) &&
           (aim->goal.finds_direction || put_direction_on_floor(aim, problem));
}

// Friction alone only makes a ball roll, unless it has backspin to lose. Bounces that may lose speed
// stop it in a corner.
static bool can_stop_the_ball(const Aim *aim, Material material) {
    const Ball *ball = &aim->shot.ball;
    return (aim->bounces > 0 && material.restitution.value != 1) ||
           (material.friction > 0 &&
            (material.rolling > 0 || !ball_turns(ball) || !vec3_is_zero(ball->spin)));
}

static bool can_come_to_rest(const Aim *aim) {
    const World *world = &aim->shot.world;
    bool stops = world->air.damping > 0 || shot_ball_count(&aim->shot) > 1;
    for (size_t i = 0; i < aim->geometry->surface_count; i++)
        stops |= can_stop_the_ball(aim, surface_material(&aim->geometry->surfaces[i], &world->material));
    return stops;
}

static bool check_rest(const Aim *aim, Problem *problem) {
    Aim there = *aim;
    there.shot = shot_alone(&aim->shot, aim->goal.ball);
    there.goal.ball = 0;
    there.shot.ball.position = aim->goal.target;
    there.shot.ball.spin = VEC3_ZERO;
    there.bounces = UINT64_MAX;
    const Ending ending = attempt_ending(&there, (Polar){vec3_axis(0), 0}, &TALLY_EMPTY, NULL);
    if (!ending.at_rest)
        return MISS(problem,
                    "the ball cannot rest at the target: it does not stay there when it is let go, since the "
                    "place is in the air, under the ground, or too steep for the --friction and --rolling");
    if (vec3_distance(ending.position, aim->goal.target) > AIM_HIT * aim->size)
        return MISS(problem,
                    "the ball cannot rest at the target: let go there, it comes to rest at " PLACE_FORMAT,
                    PLACE(ending.position));
    return can_come_to_rest(aim) || MISS(problem, NEVER_RESTS);
}

static bool check_bounds(const Aim *aim, Problem *problem) {
    return aabb_contains(aabb_grown(aim->shot.world.bounds, AIM_HIT * aim->size), aim->goal.target) ||
           MISS(problem, "no shot reaches the target, since it is outside --bounds");
}

static bool open_holes(Aim *aim, const Surfaces *surfaces, Problem *problem) {
    if (!holes_open(&aim->opened, surfaces, aim, problem))
        return false;
    if (aim->opened)
        aim->geometry = aim->opened;
    aim->planar = is_planar(aim);
    return true;
}

bool aim_set_up(Aim *aim, const Surfaces *surfaces, const Geometry *geometry, const Shot *shot,
                const Goal *goal, Problem *problem) {
    *aim = (Aim){geometry,
                 *shot,
                 *goal,
                 .deadline = shot->schedule.time,
                 .bounces = shot->schedule.bounces,
                 .attempt_work = ATTEMPT_WORK};
    // A ball that is still on its way at the deadline would give no miss to follow.
    if (goal->rest)
        aim->shot.schedule.time = INFINITY;
    measure(aim);
    find_floor(aim);
    const Shot alone = shot_alone(shot, goal->ball);
    return (!goal->flat || make_flat(aim, surfaces, problem)) && open_holes(aim, surfaces, problem) &&
           run_check_target(aim->geometry, &alone, aim->goal.target, problem) && check_bounds(aim, problem) &&
           (!goal->rest || geometry->moves || check_rest(aim, problem));
}

void aim_free(Aim *aim) {
    holes_free(aim->opened);
}

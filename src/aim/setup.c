#include "aim/setup.h"

enum { ATTEMPT_WORK = 50000 }; // of one attempt that is no part of a grid, in a Tally's units

// The ground at the target is first looked for from a thousandth of the way there above it.
enum { RELIEF_HALVINGS = 10 };

// Of the scene: no two of its points are further apart.
#define DROP_SIZES 4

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

// One at which the ball gets about as far as the target, before gravity, the air or the time limit stops it.
static real natural_speed(const Aim *aim) {
    const World *world = &aim->shot.world;
    const real way = vec3_distance(aim->goal.target, aim->shot.ball.position);
    const real length = way > 0 ? way : aim->size;
    const real rate = larger(world->air.damping, aim->deadline > 0 ? 1 / aim->deadline : 0);
    const real speed = larger(larger(sqrt(vec3_length(world->gravity) * length), rate * length),
                              vec3_length(world->air.wind));
    return speed > 0 ? speed : 1;
}

static bool is_planar(const Aim *aim) {
    const Shot *shot = &aim->shot;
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

static Floor floor_of(const Aim *aim) {
    Shot shot = aim->shot;
    shot.ball.velocity = (Vec3){aim->speed, 0, 0};
    return floor_find(aim->geometry, &shot);
}

// From ever higher, so that a roof is not taken for the ground. No floor rises by as much as the way there.
static void follow_relief(Aim *aim) {
    const Vec3 up = {0, 0, copysign(1, aim->floor.normal.z)};
    const real way = vec3_distance(aim->goal.target, aim->shot.ball.position);
    for (int halvings = RELIEF_HALVINGS; way > 0 && halvings >= 0; halvings--) {
        const real height = ldexp(way, -halvings);
        Vec3 centre = vec3_madd(aim->goal.target, up, height);
        if (floor_lower_onto(&aim->floor, aim->geometry, aim_ball(aim)->radius, vec3_scale(up, -height - way),
                             &centre)) {
            aim->goal.target.z = centre.z;
            return;
        }
    }
}

// On a floor across z, the two numbers of a target are a place on the floor.
static void put_target_on_floor(Aim *aim) {
    const Vec3 start = aim_ball(aim)->position;
    Vec3 way = vec3_with(vec3_sub(aim->goal.target, start), 2, 0);
    if (aim->goal.has_z || !floor_lift(&aim->floor, vec3_axis(2), &way))
        return;
    aim->goal.target.z = start.z + way.z;
    if (aim->geometry->surfaces[aim->floor.surfaces.index[0]].kind != SURFACE_PLANE)
        follow_relief(aim);
    measure(aim);
}

// A horizontal direction is a bearing, and tilts with the floor.
static bool put_direction_on_floor(Aim *aim, Problem *problem) {
    Vec3 *direction = &aim->shot.ball.velocity;
    const Vec3 down = vec3_unit_or_zero(aim->shot.world.gravity), normal = aim->floor.normal;
    if (aim_is_nearly_level(aim, *direction))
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
    const Vec3 drop = vec3_scale(vec3_unit_or_zero(aim->shot.world.gravity), DROP_SIZES * aim->size);
    Vec3 below = aim->shot.ball.position;
    if (floor_lower_onto(&aim->floor, aim->geometry, aim->shot.ball.radius, drop, &below))
        return REFUSE(problem, TOUCHES_NONE " " PLACE_FORMAT, PLACE(below));
    return REFUSE(problem, TOUCHES_NONE);
}

static bool make_flat(Aim *aim, Problem *problem) {
    if (!floor_exists(&aim->floor))
        return refuse_start_in_the_air(aim, problem);
    put_target_on_floor(aim);
    return aim->goal.finds_direction || put_direction_on_floor(aim, problem);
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

static Ending let_go_at_target(const Aim *aim) {
    Aim there = *aim;
    there.shot = shot_alone(&aim->shot, aim->goal.ball);
    there.goal.ball = 0;
    there.shot.ball.position = aim->goal.target;
    there.shot.ball.spin = VEC3_ZERO;
    there.bounces = UINT64_MAX;
    return attempt_ending(&there, (Polar){vec3_axis(0), 0}, &TALLY_EMPTY);
}

static bool check_rest(const Aim *aim, Problem *problem) {
    const Ending ending = let_go_at_target(aim);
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

bool aim_set_up(Aim *aim, const Geometry *geometry, const Shot *shot, const Goal *goal, Problem *problem) {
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
    aim->floor = floor_of(aim);
    const Shot alone = shot_alone(shot, goal->ball);
    return (!goal->flat || make_flat(aim, problem)) &&
           run_check_target(geometry, &alone, aim->goal.target, problem) && check_bounds(aim, problem) &&
           (!goal->rest || geometry->moves || check_rest(aim, problem));
}

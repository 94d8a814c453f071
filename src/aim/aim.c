// Chooses the searches that a question needs, and shares the work between them.
#include "aim/aim.h"

#include "aim/hole.h"
#include "aim/search.h"

enum { ATTEMPT_WORK = 50000 }; // of one attempt that is no part of a grid, in a Tally's units

// The ground at the target is first looked for from a thousandth of the way there above it.
enum { RELIEF_HALVINGS = 10 };

// Of the scene: no two of its points are further apart.
#define DROP_SIZES 4

#define TOUCHES_NONE                                                                                         \
    "a flat launch runs along the solid surface that the ball starts on, and it touches none; put it on one with --pos"

// At half the speed, a force bends the path 2 to 16 times as much. A family that truly ends there misses by
// far more than this many tolerances.
#define FADING_TOLERANCES 256

// In a Tally's units.
enum {
    WORK = 9000000,         // of a whole search
    LEVEL_WORK = 8000000,   // the most of it for the level launches
    AHEAD_WORK = 30000000,  // besides, for the putt straight at the target: on a mesh, one attempt is long
    NEAREST_WORK = 400000,  // besides, for each of the two steps from the nearest miss
    SLOWEST_WORK = 2000000, // besides, for the ends of families
};

enum { FEW_BOUNCES = 2 }; // as in the bank shots that people play

#define LINK_CELLS (3 * PATCH_CELLS) // each patch that a family crosses gives a member

// From what the user asked for to the question that is searched.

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
    aim->floor = floor_of(aim);
    const Shot alone = shot_alone(shot, goal->ball);
    return (!goal->flat || make_flat(aim, surfaces, problem)) && open_holes(aim, surfaces, problem) &&
           run_check_target(aim->geometry, &alone, aim->goal.target, problem) && check_bounds(aim, problem) &&
           (!goal->rest || geometry->moves || check_rest(aim, problem));
}

void aim_free(Aim *aim) {
    holes_free(aim->opened);
}

// Where the speed is unknown, a whole range of speeds may hit, as on a straight path.

typedef struct {
    const Aim *aim;
    Passes passes;
    Tally tally;
} Descent;

static bool go_the_same_way(const Pass *a, const Pass *b) {
    return a->bounces == b->bounces && a->route == b->route;
}

// Of the passes that go the same way at another speed, the first that hits, or else the nearest. Its miss is
// infinite if there is none.
static Pass at_speed(Descent *descent, const Pass *pass, real speed) {
    Aim aim = *descent->aim;
    aim.bounces = pass->bounces;
    attempt_run(&descent->passes, &aim, (Polar){pass->launch.direction, speed}, &descent->tally);
    Pass nearest = {pass->launch, .miss = INFINITY};
    for (size_t i = 0; i < descent->passes.count && !pass_hits(&nearest, &aim); i++) {
        const Pass *other = &descent->passes.items[i];
        if (go_the_same_way(other, pass) && other->time <= aim.deadline && other->miss < nearest.miss)
            nearest = *other;
    }
    return nearest;
}

// Stricter than a hit, so that the slowest speed is right to its last digits.
static bool is_as_near(const Pass *pass, const Pass *member, const Aim *aim) {
    return pass->miss <= smaller(member->miss + pass_noise(pass, aim), pass_tolerance(pass, aim));
}

static void bisect(Descent *descent, Pass *pass, real too_slow) {
    const Pass member = *pass;
    while (pass->launch.speed - too_slow > RESIDUE * too_slow) {
        const real middle = (pass->launch.speed + too_slow) / 2;
        const Pass seen = at_speed(descent, pass, middle);
        if (is_as_near(&seen, &member, descent->aim))
            *pass = seen;
        else
            too_slow = middle;
    }
}

// Where no speed is too slow, the nearest to the aim's own is as good as any.
static void speed_up(Descent *descent, Pass *pass) {
    for (int octave = 0; speed_at_octave(descent->aim, octave) > pass->launch.speed; octave--) {
        const Pass faster = at_speed(descent, pass, speed_at_octave(descent->aim, octave));
        if (pass_hits(&faster, descent->aim))
            *pass = faster;
    }
}

// False if the hits only fade out.
static bool slow_down(Descent *descent, Pass *pass, bool faster_hits) {
    const Aim *aim = descent->aim;
    while (pass->launch.speed > speed_at_octave(aim, octave_of_rung(RUNG_MIN))) {
        const Pass slower = at_speed(descent, pass, pass->launch.speed / 2);
        if (!pass_hits(&slower, aim)) {
            if (faster_hits && slower.miss < FADING_TOLERANCES * pass_tolerance(&slower, aim))
                return false;
            bisect(descent, pass, pass->launch.speed / 2);
            return true;
        }
        *pass = slower;
    }
    speed_up(descent, pass);
    return true;
}

static int by_speed(const void *first, const void *second) {
    const Pass *a = &((const Solution *)first)->pass, *b = &((const Solution *)second)->pass;
    return COMPARE_OR(a->launch.speed, b->launch.speed, pass_compare(a, b));
}

static bool has_the_way_of(const Passes *families, const Pass *pass) {
    for (size_t i = 0; i < families->count; i++)
        if (go_the_same_way(&families->items[i], pass))
            return true;
    return false;
}

static bool hits_at(Descent *descent, const Pass *pass, real speed) {
    const Pass other = at_speed(descent, pass, speed);
    return pass_hits(&other, descent->aim);
}

// False if it is not to be kept. The first member of each family speaks for the others.
static bool settle(Descent *descent, Passes *families, Solution *solution) {
    Pass *pass = &solution->pass;
    const bool known = has_the_way_of(families, pass);
    if (known && solution->in_family)
        return false;
    const bool faster_hits = hits_at(descent, pass, 2 * pass->launch.speed);
    if (!solution->in_family && !faster_hits && !hits_at(descent, pass, pass->launch.speed / 2))
        return true;
    if (known)
        return false;
    ARRAY_PUSH(*families, *pass);
    solution->in_family = false;
    solution->step_tolerance = AIM_DELTA;
    return slow_down(descent, pass, faster_hits);
}

// Replaces each such family by its slowest launch. Drops those that hit only because they are too fast for
// any force to bend their path: the true root is an infinite speed. Past this much work, the rest are
// dropped.
static void keep_slowest(const Aim *aim, uint64_t work, Solutions *solutions, Tally *tally) {
    Descent descent = {aim, .tally = TALLY_EMPTY};
    Passes families = {0};
    const size_t count = solutions->count;
    ARRAY_SORT(*solutions, by_speed);
    solutions->count = 0;
    size_t next = 0;
    for (; next < count && descent.tally.work <= work; next++)
        if (settle(&descent, &families, &solutions->items[next]))
            solutions->items[solutions->count++] = solutions->items[next];
    tally->cut_short |= next < count;
    free(families.items);
    free(descent.passes.items);
}

// The searches.

static void keep_distinct_findings(Findings *findings) {
    keep_distinct(&findings->solutions, LINK_CELLS * findings->spacing);
}

static void follow_nearest_miss(Aim aim, Findings *findings) {
    Tally *tally = &findings->tally;
    aim.space = findings->space;
    compass_search(&aim, findings->spacing, NEAREST_WORK, tally);
    newton_refine(&aim, &(Guess){tally->nearest, findings->spacing}, NEAREST_WORK, &(Solutions){0},
                  &findings->solutions, tally);
}

// The level launches, and then the others unless only those are wanted.
static void search_all_round(const Aim *aim, size_t threads, Findings *all) {
    Findings level = {.tally = all->tally};
    level.tally.work = 0;
    const Directions images = images_find(aim, &level.tally);
    if (floor_exists(&aim->floor))
        search_launches(&(SearchContext){aim, threads, &images, &(Solutions){0}}, LAUNCHES_LEVEL,
                        work_left(level.tally.work, LEVEL_WORK), &level);
    *all = (Findings){all->solutions, level.tally, level.space, level.spacing};
    if (!aim->goal.flat) {
        keep_distinct_findings(&level);
        const uint64_t work = work_left(all->tally.work, WORK), least = WORK - LEVEL_WORK;
        search_launches(&(SearchContext){aim, threads, &images, &level.solutions}, LAUNCHES_OTHER,
                        work > least ? work : least, all);
    }
    ARRAY_APPEND(all->solutions, level.solutions);
    free(images.items);
    free(level.solutions.items);
}

// Where each attempt is long, the grid all round is too coarse to be sure of the plainest putt.
static void search_ahead(const Aim *aim, size_t threads, Findings *all) {
    Aim direct = *aim;
    direct.bounces = 0;
    search_launches(&(SearchContext){&direct, threads, &(Directions){0}, &(Solutions){0}}, LAUNCHES_AHEAD,
                    AHEAD_WORK, all);
}

// Each bounce that is allowed makes the grid of directions and speeds coarser, which must not cost the shots
// of few.
static void search_few_bounces(const Aim *aim, size_t threads, Findings *all) {
    Aim plain = *aim;
    plain.bounces = FEW_BOUNCES;
    search_all_round(&plain, threads, all);
}

// On a bare plane there is one putt to each place, unless the spin outdoes the launch.
static bool has_the_only_putt(const Aim *aim, const Solutions *found) {
    const Ball *ball = &aim->shot.ball;
    return found->count > 0 && shot_ball_count(&aim->shot) == 1 && aim_is_on_a_bare_plane(aim) &&
           ball->radius * vec3_length(vec3_across(ball->spin, aim->floor.normal)) <
               found->items[0].pass.launch.speed;
}

static Findings search(const Aim *aim, size_t threads) {
    Findings all = {.tally = TALLY_EMPTY};
    const Space level = grid_space(aim, LAUNCHES_LEVEL);
    if (space_unknowns(&level) == 2)
        search_ahead(aim, threads, &all);
    if (!aim->goal.finds_direction)
        search_launches(&(SearchContext){aim, threads, &(Directions){0}, &(Solutions){0}}, LAUNCHES_OTHER,
                        WORK, &all);
    else if (!has_the_only_putt(aim, &all.solutions)) {
        if (space_unknowns(&level) == 2 && aim->bounces > FEW_BOUNCES)
            search_few_bounces(aim, threads, &all);
        search_all_round(aim, threads, &all);
    }
    if (all.solutions.count == 0 && isfinite(all.tally.nearest.miss))
        follow_nearest_miss(*aim, &all);
    if (aim->goal.finds_speed)
        keep_slowest(aim, SLOWEST_WORK, &all.solutions, &all.tally);
    keep_distinct_findings(&all);
    return all;
}

// They are soonest first.
static void drop_the_late(const Aim *aim, Answer *answer) {
    Solutions *solutions = &answer->solutions;
    while (solutions->count > 0 && solutions->items[solutions->count - 1].pass.time > aim->deadline)
        answer->nearest = solutions->items[--solutions->count].pass;
}

// A throw that is cut off by the time limit gives no hint of how near it would have come.
static void look_past_the_deadline(const Aim *aim, size_t threads, Answer *answer) {
    Aim patient = *aim;
    patient.deadline = patient.shot.schedule.time = INFINITY;
    const Findings late = search(&patient, threads);
    if (late.solutions.count > 0 && late.solutions.items[0].pass.time > aim->deadline)
        answer->nearest = late.solutions.items[0].pass;
    free(late.solutions.items);
}

Answer aim_search(const Aim *aim, size_t threads) {
    const Findings all = search(aim, threads);
    Answer answer = {all.solutions, all.tally.cut_short, .nearest = all.tally.nearest,
                     .failure = all.tally.failure};
    drop_the_late(aim, &answer);
    if (answer.solutions.count == 0 && aim->goal.finds_speed && isfinite(aim->shot.schedule.time) &&
        !answer.cut_short)
        look_past_the_deadline(aim, threads, &answer);
    answer.runs_away = !aim->goal.rest && answer.nearest.launch.speed > speed_at_octave(aim, RUNAWAY_OCTAVE);
    return answer;
}

#include "aim/attempt.h"

#include "base/random.h"
#include "math/root.h"

#include <stdlib.h>

enum { PASSES_MAX = 500 }; // in one attempt

#define WHIRL_SPEEDS 2 // times the aim's own: fast enough to loop the loop

// The work of each thing, in proportion to the time that it was measured to take.
enum {
    RUN_WORK = 5,
    BALL_WORK = 20, // for each ball of several
    PATH_WORK = 6,  // more for each of their paths
    LINE_WORK = 2,
    CURVE_WORK = 6, // and one for each degree
    FORCE_SAMPLE_WORK = 18,
    FEATURE_WORK = 1,
    CONTACT_PAIR_WORK = 1,
    FRICTION_ITERATIONS_PER_WORK = 3,
};

typedef struct {
    Passes *passes;
    const Aim *aim;
    Tally *tally;
    uint64_t bounces;   // at most
    const Pass *wanted; // or NULL for all
    uint64_t work;      // but for the effort
    Effort effort;
    Pass latest;   // the ball where the last trajectory ended, and its leg
    bool in_leg;   // there has been a trajectory since the last bounce
    bool struck;   // see aim_counts_bounce
    bool receding; // from the target
    bool measures; // the length of the path
    Vec3 position; // at the last event
    real length;   // of the path so far
    bool at_rest, cut_short, failed;
    Problem *problem; // NULL, or takes the reason
} PassFinder;

static uint64_t work_so_far(const PassFinder *finder) {
    const Effort *effort = &finder->effort;
    return finder->work + FORCE_SAMPLE_WORK * effort->force_samples + FEATURE_WORK * effort->features +
           CONTACT_PAIR_WORK * effort->contact_pairs +
           effort->friction_iterations / FRICTION_ITERATIONS_PER_WORK;
}

// No later pass could be nearer in time to the wanted one.
static bool has_found_match(const PassFinder *finder) {
    if (!finder->wanted || finder->passes->count == 0)
        return false;
    const Pass *last = &finder->passes->items[finder->passes->count - 1];
    return last->bounces == finder->wanted->bounces &&
           fabs(last->time - finder->wanted->time) <= finder->latest.time - finder->wanted->time;
}

static bool goes_on(PassFinder *finder) {
    if (has_found_match(finder))
        return false;
    const bool enough =
        work_so_far(finder) >= finder->aim->attempt_work || finder->passes->count >= PASSES_MAX;
    finder->cut_short |= enough;
    return !enough;
}

// The trajectory is seen from the target.
static void move_to(PassFinder *finder, const Trajectory *trajectory, real s, real time) {
    finder->latest.time = time + s * trajectory->unit;
    finder->latest.offset = trajectory_position(trajectory, s);
    finder->latest.along = trajectory_derivative(trajectory, s);
}

// Where the ball is slow, the turning point of its distance is nearly a multiple root, and is found only
// roughly. The parabola of the path there tells better where it goes through the target.
static void polish(PassFinder *finder, const Trajectory *trajectory, real s, real time) {
    const Pass *pass = &finder->latest;
    const real miss = vec3_length(pass->offset), size = finder->aim->size;
    if (miss > AIM_DELTA * size || miss <= ROUNDING * size)
        return;
    const Vec3 away = vec3_divide(pass->offset, miss);
    const real bend =
        vec3_dot(trajectory_acceleration(trajectory, s), away) * trajectory->unit * trajectory->unit;
    s += nearer_root(miss, vec3_dot(pass->along, away), bend / 2, 0);
    if (s > 0 && s < trajectory->end && vec3_length(trajectory_position(trajectory, s)) < miss / 2)
        move_to(finder, trajectory, s, time);
}

// It starts on the target, and has not left it.
static bool has_yet_to_arrive(const Aim *aim, const Pass *pass) {
    return pass->launch.speed * pass->time <= AIM_DELTA * aim->size && aim_starts_on_target(aim);
}

static void note_pass(PassFinder *finder) {
    Pass pass = finder->latest;
    pass.miss = vec3_length(pass.offset);
    pass.along = vec3_unit_or_zero(pass.along);
    if (has_yet_to_arrive(finder->aim, &pass))
        return;
    ARRAY_PUSH(*finder->passes, pass);
    if (pass.miss < finder->tally->nearest.miss)
        finder->tally->nearest = pass;
}

static void end_leg(PassFinder *finder) {
    if (finder->in_leg && !finder->receding)
        note_pass(finder);
    finder->in_leg = finder->receding = false;
}

// An s after which a line or a parabola only moves away from the origin.
static real time_to_recede(const Trajectory *trajectory) {
    if (trajectory->degree == 0)
        return 1;
    const real distance = vec3_length(trajectory->c[0]), speed = vec3_length(trajectory->c[1]);
    if (trajectory->degree == 1)
        return 2 * distance / speed;
    const real quadratic = vec3_length(trajectory->c[2]);
    return 2 * (speed / quadratic + sqrt(distance / quadratic));
}

static void find_passes(PassFinder *finder, const Trajectory *path, real time) {
    Trajectory trajectory;
    trajectory_copy(&trajectory, path);
    trajectory.c[0] = vec3_sub(trajectory.c[0], finder->aim->goal.target);
    Partition partition;
    trajectory_partition_by_distance(
        &trajectory,
        trajectory.degree <= 2 ? smaller(trajectory.end, time_to_recede(&trajectory)) : trajectory.end,
        &partition);
    for (int i = 0; i < partition.count; i++) {
        const Interval interval = partition_interval(&partition, i);
        const real middle = (interval.begin + interval.end) / 2;
        const bool receding = vec3_dot(trajectory_position(&trajectory, middle),
                                       trajectory_derivative(&trajectory, middle)) >= 0;
        move_to(finder, &trajectory, interval.begin, time);
        if (receding && !finder->receding) {
            polish(finder, &trajectory, interval.begin, time);
            note_pass(finder);
        }
        finder->receding = receding;
    }
    move_to(finder, &trajectory, partition.end[partition.count - 1], time);
    finder->in_leg = true;
}

// A ball that is yet to be hit tells nothing of the launch.
static bool is_under_way(const PassFinder *finder, uint32_t ball) {
    return ball == finder->aim->goal.ball && (ball == 0 || finder->struck);
}

static bool follow_trajectory(void *context, uint32_t ball, const Trajectory *path, real time) {
    PassFinder *finder = context;
    if (!finder->aim->goal.rest && is_under_way(finder, ball))
        find_passes(finder, path, time);
    finder->work += (uint64_t)(path->degree < 2 ? LINE_WORK : CURVE_WORK + path->degree) +
                    (finder->aim->shot.balls ? PATH_WORK : 0);
    return goes_on(finder) &&
           (isfinite(path->end) || finder->aim->shot.balls || !finder->aim->geometry->moves);
}

static uint64_t hash_in(uint64_t hash, uint64_t value) {
    return random_next(&(Random){hash ^ value});
}

static void begin_leg(Pass *leg, const Aim *aim, const Row *bounce) {
    const SurfaceSet *surfaces = bounce->surfaces;
    const bool landing = floor_is_landing(&aim->floor, bounce);
    bool mesh = false, bank = !landing;
    for (int i = 0; i < surfaces->count; i++) {
        const uint32_t surface = surfaces->index[i];
        mesh |= aim->geometry->surfaces[surface].mesh != NULL;
        leg->route = hash_in(leg->route, surface);
        if (!surface_set_has(&aim->floor.surfaces, surface)) {
            leg->banks = hash_in(leg->banks, surface);
            bank = true;
        }
    }
    const uint32_t face = mesh ? 0 : bounce->contact->face;
    leg->route = hash_in(leg->route, face);
    if (bank)
        leg->banks = hash_in(leg->banks, landing ? 0 : face);
    leg->faces = hash_in(hash_in(leg->faces, leg->route), bounce->contact->face);
    leg->bounces++;
    leg->heading = vec3_unit_or_zero(bounce->velocity);
}

// It is no bounce, but it too makes another kind of path. A rest before it was not the last.
static void note_hit_by_ball(PassFinder *finder, const Row *hit) {
    Pass *leg = &finder->latest;
    end_leg(finder);
    if (finder->aim->goal.rest)
        finder->passes->count = 0;
    finder->at_rest = false;
    for (int i = 0; i < hit->surfaces->count; i++) {
        leg->route = hash_in(leg->route, hit->surfaces->index[i]);
        leg->banks = hash_in(leg->banks, hit->surfaces->index[i]);
    }
    leg->faces = hash_in(leg->faces, leg->route);
    leg->heading = vec3_unit_or_zero(hit->velocity);
}

static void come_to_rest(PassFinder *finder, const Row *rest) {
    finder->at_rest = true;
    finder->latest.along = VEC3_ZERO;
    if (!finder->aim->goal.rest)
        return;
    finder->latest.time = rest->time;
    finder->latest.offset = vec3_sub(rest->position, finder->aim->goal.target);
    note_pass(finder);
}

static void follow_aimed_ball(PassFinder *finder, const Row *row) {
    finder->position = row->position;
    finder->length = row->event == EVENT_ESCAPE ? INFINITY : row->distance;
    if (row->event == EVENT_SLIDE || row->event == EVENT_ROLL || row->event == EVENT_LEAVE)
        finder->latest.in_contact = row->event != EVENT_LEAVE;
    if (row->event == EVENT_REST && is_under_way(finder, row->ball))
        come_to_rest(finder, row);
    else if (row->event == EVENT_REST)
        finder->at_rest = true;
    if (row_is_hit_by_ball(row))
        note_hit_by_ball(finder, row);
}

static bool follow_row(void *context, const Row *row) {
    PassFinder *finder = context;
    if (row->ball == finder->aim->goal.ball)
        follow_aimed_ball(finder, row);
    if (aim_counts_bounce(finder->aim, row, &finder->struck)) {
        end_leg(finder);
        begin_leg(&finder->latest, finder->aim, row);
    }
    // Among moving surfaces the run would go on, but a shot that must rest is judged where it first does.
    const bool has_arrived =
        finder->aim->goal.rest && finder->aim->geometry->moves && finder->passes->count > 0;
    return finder->latest.bounces <= finder->bounces && !has_arrived;
}

// So that a level shot has a vy of 0, and not of 1e-17.
static Vec3 without_rounding(Vec3 direction) {
    for (int axis = 0; axis < 3; axis++)
        if (fabs(vec3_get(direction, axis)) <= RESIDUE)
            direction = vec3_with(direction, axis, 0);
    return direction;
}

// In a bowl, a search for the speed always comes to some that go round too often to follow. That is no news.
static bool only_whirls(const PassFinder *finder) {
    return finder->latest.bounces == 0 && finder->latest.launch.speed > WHIRL_SPEEDS * finder->aim->speed;
}

static void follow(PassFinder *finder, Polar launch) {
    const Aim *aim = finder->aim;
    launch.direction = without_rounding(vec3_unit(launch.direction));
    Shot shot = aim->shot;
    shot.ball.velocity = polar_velocity(launch);
    shot.schedule.bounces = 0; // follow_row counts them
    finder->passes->count = 0;
    finder->latest = (Pass){launch, .heading = launch.direction};
    const Sink sink = {ROWS_EVENTS,    .distance = finder->measures, follow_row, finder, follow_trajectory,
                       &finder->effort};
    Problem ignored;
    finder->failed = !run_shot(aim->geometry, &shot, &sink, finder->problem ? finder->problem : &ignored);
    if (finder->failed && launch.speed <= WHIRL_SPEEDS * aim->speed)
        finder->tally->failure = launch;
    end_leg(finder);
    finder->tally->work +=
        RUN_WORK + (shot.balls ? BALL_WORK * (uint64_t)shot_ball_count(&shot) : 0) + work_so_far(finder);
    finder->tally->cut_short |= finder->cut_short && !only_whirls(finder);
}

void attempt_run(Passes *passes, const Aim *aim, Polar launch, Tally *tally) {
    follow(&(PassFinder){passes, aim, tally, .bounces = aim->bounces}, launch);
}

void attempt_repeat(Passes *passes, const Aim *aim, Polar launch, const Pass *pass, Tally *tally) {
    follow(&(PassFinder){passes, aim, tally, pass->bounces, .wanted = pass}, launch);
}

Ending attempt_ending(const Aim *aim, Polar launch, Tally *tally) {
    Passes passes = {0};
    PassFinder finder = {&passes, aim, tally, .bounces = aim->bounces, .measures = true};
    follow(&finder, launch);
    free(passes.items);
    return (Ending){finder.position, finder.cut_short || finder.failed ? INFINITY : finder.length,
                    finder.at_rest, finder.cut_short};
}

bool attempt_check(const Aim *aim, Polar launch, Problem *problem) {
    Passes passes = {0};
    PassFinder finder = {&passes, aim, &TALLY_EMPTY, .bounces = aim->bounces, .problem = problem};
    follow(&finder, launch);
    free(passes.items);
    return !finder.failed;
}

const Pass *passes_match(const Passes *passes, const Pass *pass) {
    const Pass *all = passes->items, *best = NULL;
    size_t first = 0;
    for (size_t end = passes->count; first < end;) {
        const size_t middle = (first + end) / 2;
        if (all[middle].bounces < pass->bounces)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < passes->count && all[i].bounces == pass->bounces; i++)
        if (!best || fabs(all[i].time - pass->time) < fabs(best->time - pass->time))
            best = &all[i];
    return best;
}

int pass_compare(const Pass *a, const Pass *b) {
    const Vec3 u = a->launch.direction, v = b->launch.direction;
    const int later = COMPARE_OR(a->launch.speed, b->launch.speed,
                                 COMPARE_OR(a->time, b->time, COMPARE(a->bounces, b->bounces)));
    return COMPARE_OR(u.x, v.x, COMPARE_OR(u.y, v.y, COMPARE_OR(u.z, v.z, later)));
}

void tally_add(Tally *sum, const Tally *part) {
    sum->work += part->work;
    if (part->nearest.miss < sum->nearest.miss)
        sum->nearest = part->nearest;
    if (part->failure.speed > 0)
        sum->failure = part->failure;
    sum->cut_short |= part->cut_short;
}

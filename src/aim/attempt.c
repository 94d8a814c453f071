#include "aim/attempt.h"

#include "base/random.h"

// In one attempt. The first is some 1,800 fitted trajectories.
enum { WORK_MAX = 1 << 15, PASSES_MAX = 500 };

typedef struct {
    Attempt *attempt;
    const Aim *aim;
    Tally *tally;
    uint64_t work;
    Pass latest;   // the ball where the last trajectory ended, and its leg
    bool in_leg;   // there has been a trajectory since the last bounce
    bool receding; // from the target
} PassFinder;

// The trajectory is seen from the target.
static void move_to(PassFinder *finder, const Trajectory *trajectory, real s, real time) {
    finder->latest.time = time + s * trajectory->unit;
    finder->latest.offset = trajectory_position(trajectory, s);
    finder->latest.along = trajectory_derivative(trajectory, s);
}

static void note_pass(PassFinder *finder) {
    Pass pass = finder->latest;
    pass.miss = vec3_length(pass.offset);
    pass.along = vec3_unit_or_zero(pass.along);
    if (pass.time == 0 && pass_hits(&pass, finder->aim))
        return; // a ball that starts on the target has yet to arrive
    finder->tally->out_of_memory |= !ARRAY_PUSH(finder->attempt->passes, pass);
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

static bool follow_trajectory(void *context, const Trajectory *path, real time) {
    PassFinder *finder = context;
    Trajectory trajectory;
    trajectory_copy(&trajectory, path);
    trajectory.c[0] = vec3_sub(trajectory.c[0], finder->aim->target);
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
        if (receding && !finder->receding)
            note_pass(finder);
        finder->receding = receding;
    }
    move_to(finder, &trajectory, partition.end[partition.count - 1], time);
    finder->in_leg = true;
    finder->work += (uint64_t)(trajectory.degree < 2 ? 2 : 6 + trajectory.degree);
    const bool enough = finder->work >= WORK_MAX || finder->attempt->passes.count >= PASSES_MAX;
    finder->tally->cut_short |= enough;
    return !enough;
}

static uint64_t hash_in(uint64_t hash, uint64_t value) {
    return random_next(&(Random){hash ^ value});
}

static bool follow_row(void *context, const Row *row) {
    PassFinder *finder = context;
    if (row->event != EVENT_BOUNCE)
        return true;
    end_leg(finder);
    Pass *leg = &finder->latest;
    for (int i = 0; i < row->surfaces->count; i++)
        leg->route = hash_in(leg->route, row->surfaces->index[i]);
    if (!finder->aim->geometry->surfaces[row->surfaces->index[0]].mesh)
        leg->route = hash_in(leg->route, row->contact->face);
    leg->faces = hash_in(hash_in(leg->faces, leg->route), row->contact->face);
    leg->bounces = row->bounces;
    leg->heading = vec3_unit_or_zero(row->velocity);
    if (row->time == 0 && row->bounces == 1)
        finder->attempt->floor = row->contact->normal;
    return true;
}

// So that a level shot has a vy of 0, and not of 1e-17.
static Vec3 without_rounding(Vec3 direction) {
    for (int axis = 0; axis < 3; axis++)
        if (fabs(vec3_get(direction, axis)) <= RESIDUE)
            direction = vec3_with(direction, axis, 0);
    return direction;
}

void attempt_run(Attempt *attempt, const Aim *aim, Vec3 direction, uint64_t bounces, Tally *tally) {
    direction = without_rounding(vec3_unit(direction));
    Shot shot = aim->shot;
    shot.ball.velocity = vec3_scale(direction, aim->speed);
    shot.schedule.bounces = bounces + 1;
    attempt->passes.count = 0;
    attempt->floor = VEC3_ZERO;
    PassFinder finder = {attempt, aim, tally, .latest = {direction, .heading = direction}};
    Problem ignored;
    run_shot(aim->geometry, &shot, &(Sink){ROWS_EVENTS, .write = follow_row, &finder, follow_trajectory},
             &ignored);
    end_leg(&finder);
    tally->work += finder.work;
}

const Pass *attempt_match(const Attempt *attempt, const Pass *pass) {
    const Pass *all = attempt->passes.items, *best = NULL;
    size_t first = 0;
    for (size_t end = attempt->passes.count; first < end;) {
        const size_t middle = (first + end) / 2;
        if (all[middle].bounces < pass->bounces)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < attempt->passes.count && all[i].bounces == pass->bounces; i++)
        if (!best || fabs(all[i].time - pass->time) < fabs(best->time - pass->time))
            best = &all[i];
    return best;
}

void tally_add(Tally *sum, const Tally *part) {
    sum->work += part->work;
    if (part->nearest.miss < sum->nearest.miss)
        sum->nearest = part->nearest;
    sum->cut_short |= part->cut_short;
    sum->out_of_memory |= part->out_of_memory;
}

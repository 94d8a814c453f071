#include "aim/attempt.h"

#include "base/random.h"
#include "math/poly.h"

enum { APPROACHES_MAX = 500 }; // in one attempt

// In a bowl, a search for the speed always comes to launches that loop too often to follow. So beyond this
// many times the aim's speed, a run that fails, or is cut short before its first bounce, is not reported.
#define ORDINARY_SPEEDS 2

// The work of each thing, in proportion to the time that it was measured to take. The unit is the work of
// testing one feature, or one pair of contacts.
enum {
    RUN_WORK = 5,
    BALL_WORK = 20, // for each ball of several
    PATH_WORK = 6,  // more for each of their paths
    LINE_WORK = 2,
    CURVE_WORK = 6, // and one for each degree
    FORCE_SAMPLE_WORK = 18,
    FRICTION_ITERATIONS_PER_WORK = 3,
};

typedef struct {
    const Aim *aim;
    Tally *tally;
    const Approach *wanted; // or NULL for all
    bool measures;          // the length of the path
    Approaches approaches;
    uint64_t work; // but for the effort
    Effort effort;
    Approach latest; // the ball where the last trajectory ended, and its leg
    bool in_leg;     // there has been a trajectory since the last bounce
    bool struck;     // see aim_counts_bounce
    bool receding;   // from the target
    Ending ending;   // so far
} Attempt;

bool floor_is_landing(const Floor *floor, const Row *bounce) {
    for (int i = 0; i < bounce->surfaces->count; i++)
        if (surface_set_has(&floor->surfaces, bounce->surfaces->index[i]))
            return vec3_dot(bounce->contact->normal, floor->normal) >= FLOOR_COSINE_MIN;
    return false;
}

static bool is_only_landing(const Floor *floor, const Row *bounce) {
    for (int i = 0; i < bounce->surfaces->count; i++)
        if (!surface_set_has(&floor->surfaces, bounce->surfaces->index[i]))
            return false;
    return floor_is_landing(floor, bounce);
}

static bool is_hit_by_ball(const Row *row) {
    return row->event == EVENT_BOUNCE && row->surfaces->index[row->surfaces->count - 1] >= FIRST_BALL_INDEX;
}

bool aim_counts_bounce(const Aim *aim, const Row *row, bool *struck) {
    const bool is_aimed = row->ball == aim->goal.ball;
    *struck |= is_aimed && is_hit_by_ball(row);
    return row->event == EVENT_BOUNCE && !is_hit_by_ball(row) &&
           (is_aimed || (row->ball == 0 && !*struck && vec3_is_zero(aim_ball(aim)->velocity))) &&
           !(aim->goal.flat && is_only_landing(&aim->floor, row));
}

static uint64_t work_so_far(const Attempt *attempt) {
    const Effort *effort = &attempt->effort;
    return attempt->work + FORCE_SAMPLE_WORK * effort->force_samples + effort->features +
           effort->contact_pairs + effort->friction_iterations / FRICTION_ITERATIONS_PER_WORK;
}

// No later approach could be nearer in time to the wanted one.
static bool has_found_match(const Attempt *attempt) {
    if (!attempt->wanted || attempt->approaches.count == 0)
        return false;
    const Approach *last = &attempt->approaches.items[attempt->approaches.count - 1];
    return last->bounces == attempt->wanted->bounces &&
           fabs(last->time - attempt->wanted->time) <= attempt->latest.time - attempt->wanted->time;
}

static bool goes_on(Attempt *attempt) {
    if (has_found_match(attempt))
        return false;
    const bool enough =
        work_so_far(attempt) >= attempt->aim->attempt_work || attempt->approaches.count >= APPROACHES_MAX;
    attempt->ending.cut_short |= enough;
    return !enough;
}

// The trajectory is seen from the target.
static void move_to(Attempt *attempt, const Trajectory *trajectory, real s, real time) {
    attempt->latest.time = time + s * trajectory->unit;
    attempt->latest.offset = trajectory_position(trajectory, s);
    attempt->latest.along = trajectory_derivative(trajectory, s);
}

// Where the ball is slow, the turning point of its distance is nearly a multiple root, and is found only
// roughly. The parabola of the path there tells better where it goes through the target.
static void polish(Attempt *attempt, const Trajectory *trajectory, real s, real time) {
    const Approach *approach = &attempt->latest;
    const real miss = vec3_length(approach->offset), size = attempt->aim->size;
    if (miss > AIM_DELTA * size || miss <= ROUNDING * size)
        return;
    const Vec3 away = vec3_divide(approach->offset, miss);
    const real bend =
        vec3_dot(trajectory_acceleration(trajectory, s), away) * trajectory->unit * trajectory->unit;
    s += nearer_root(miss, vec3_dot(approach->along, away), bend / 2, 0);
    if (s > 0 && s < trajectory->end && vec3_length(trajectory_position(trajectory, s)) < miss / 2)
        move_to(attempt, trajectory, s, time);
}

static void note_approach(Attempt *attempt) {
    const Aim *aim = attempt->aim;
    Approach approach = attempt->latest;
    approach.miss = vec3_length(approach.offset);
    approach.along = vec3_unit_or_zero(approach.along);
    if (approach.launch.speed * approach.time <= AIM_DELTA * aim->size &&
        aim_distance(aim) <= AIM_HIT * aim->size)
        return; // the ball starts on the target, and has not left it
    ARRAY_PUSH(attempt->approaches, approach);
    if (approach.miss < attempt->tally->nearest.miss)
        attempt->tally->nearest = approach;
}

static void end_leg(Attempt *attempt) {
    if (attempt->in_leg && !attempt->receding)
        note_approach(attempt);
    attempt->in_leg = attempt->receding = false;
}

// An s after which a line or a parabola c0 + c1 s + c2 s^2 only moves away from the origin.
static real time_to_recede(const Trajectory *trajectory) {
    if (trajectory->degree == 0)
        return 1;
    const real distance = vec3_length(trajectory->c[0]), speed = vec3_length(trajectory->c[1]);
    if (trajectory->degree == 1)
        return 2 * distance / speed;
    const real quadratic = vec3_length(trajectory->c[2]);
    return 2 * (speed / quadratic + sqrt(distance / quadratic));
}

static void find_approaches(Attempt *attempt, const Trajectory *path, real time) {
    Trajectory trajectory;
    trajectory_copy(&trajectory, path);
    trajectory.c[0] = vec3_sub(trajectory.c[0], attempt->aim->goal.target);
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
        move_to(attempt, &trajectory, interval.begin, time);
        if (receding && !attempt->receding) {
            polish(attempt, &trajectory, interval.begin, time);
            note_approach(attempt);
        }
        attempt->receding = receding;
    }
    move_to(attempt, &trajectory, partition.end[partition.count - 1], time);
    attempt->in_leg = true;
}

// True for the aimed ball, once the launch has had an effect on it.
static bool is_under_way(const Attempt *attempt, uint32_t ball) {
    return ball == attempt->aim->goal.ball && (ball == 0 || attempt->struck);
}

static bool follow_trajectory(void *context, uint32_t ball, const Trajectory *path, real time) {
    Attempt *attempt = context;
    if (!attempt->aim->goal.rest && is_under_way(attempt, ball))
        find_approaches(attempt, path, time);
    attempt->work += (uint64_t)(path->degree < 2 ? LINE_WORK : CURVE_WORK + path->degree) +
                     (attempt->aim->shot.balls ? PATH_WORK : 0);
    return goes_on(attempt) &&
           (isfinite(path->end) || attempt->aim->shot.balls || !attempt->aim->geometry->moves);
}

static uint64_t hash_in(uint64_t hash, uint64_t value) {
    return random_next(&(Random){hash ^ value});
}

static void begin_leg(Approach *leg, const Aim *aim, const Row *bounce) {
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
    leg->departure = vec3_unit_or_zero(bounce->velocity);
}

// A hit by a ball is no bounce, but it changes the route. A rest before it was not the last.
static void note_hit_by_ball(Attempt *attempt, const Row *hit) {
    Approach *leg = &attempt->latest;
    end_leg(attempt);
    if (attempt->aim->goal.rest)
        attempt->approaches.count = 0;
    attempt->ending.at_rest = false;
    for (int i = 0; i < hit->surfaces->count; i++) {
        leg->route = hash_in(leg->route, hit->surfaces->index[i]);
        leg->banks = hash_in(leg->banks, hit->surfaces->index[i]);
    }
    leg->faces = hash_in(leg->faces, leg->route);
    leg->departure = vec3_unit_or_zero(hit->velocity);
}

static void come_to_rest(Attempt *attempt, const Row *rest) {
    attempt->latest.along = VEC3_ZERO;
    if (!attempt->aim->goal.rest)
        return;
    attempt->latest.time = rest->time;
    attempt->latest.offset = vec3_sub(rest->position, attempt->aim->goal.target);
    note_approach(attempt);
}

static void follow_aimed_ball(Attempt *attempt, const Row *row) {
    attempt->ending.position = row->position;
    attempt->ending.length = row->event == EVENT_ESCAPE ? INFINITY : row->distance;
    if (row->event == EVENT_SLIDE || row->event == EVENT_ROLL || row->event == EVENT_LEAVE)
        attempt->latest.in_contact = row->event != EVENT_LEAVE;
    attempt->ending.at_rest |= row->event == EVENT_REST;
    if (row->event == EVENT_REST && is_under_way(attempt, row->ball))
        come_to_rest(attempt, row);
    if (is_hit_by_ball(row))
        note_hit_by_ball(attempt, row);
}

static bool follow_row(void *context, const Row *row) {
    Attempt *attempt = context;
    if (row->ball == attempt->aim->goal.ball)
        follow_aimed_ball(attempt, row);
    if (aim_counts_bounce(attempt->aim, row, &attempt->struck)) {
        end_leg(attempt);
        begin_leg(&attempt->latest, attempt->aim, row);
    }
    // Among moving surfaces the run would go on, but a shot that must rest is judged where it first does.
    const bool has_arrived =
        attempt->aim->goal.rest && attempt->aim->geometry->moves && attempt->approaches.count > 0;
    return attempt->latest.bounces <= (attempt->wanted ? attempt->wanted->bounces : attempt->aim->bounces) &&
           !has_arrived;
}

// So that a level shot has a vy of 0, and not of 1e-17.
static Vec3 without_rounding(Vec3 direction) {
    for (int axis = 0; axis < 3; axis++)
        if (fabs(vec3_get(direction, axis)) <= RESIDUE)
            direction = vec3_with(direction, axis, 0);
    return direction;
}

static void follow(Attempt *attempt, Polar launch, Problem *problem) {
    const Aim *aim = attempt->aim;
    Tally *tally = attempt->tally;
    launch.direction = without_rounding(vec3_unit(launch.direction));
    Shot shot = aim->shot;
    shot.ball.velocity = polar_velocity(launch);
    ball_turn_spin(&shot.ball, shot.world.gravity);
    shot.schedule.bounces = 0; // follow_row counts them
    attempt->latest = (Approach){launch, .departure = launch.direction};
    const Sink sink = {ROWS_EVENTS,     .distance = attempt->measures, follow_row, attempt, follow_trajectory,
                       &attempt->effort};
    attempt->ending.failed = !run_shot(aim->geometry, &shot, &sink, problem);
    end_leg(attempt);
    const bool is_ordinary = launch.speed <= ORDINARY_SPEEDS * aim->speed;
    if (attempt->ending.failed && is_ordinary)
        tally->failure = launch;
    tally->cut_short |= attempt->ending.cut_short && (is_ordinary || attempt->latest.bounces > 0);
    tally->work +=
        RUN_WORK + (shot.balls ? BALL_WORK * (uint64_t)shot_ball_count(&shot) : 0) + work_so_far(attempt);
}

Approaches attempt_run(const Aim *aim, Polar launch, Tally *tally) {
    Attempt attempt = {aim, .tally = tally};
    follow(&attempt, launch, NULL);
    return attempt.approaches;
}

bool attempt_match(const Aim *aim, Polar launch, const Approach *wanted, Approach *match, Tally *tally) {
    Attempt attempt = {aim, tally, .wanted = wanted};
    follow(&attempt, launch, NULL);
    const Approach *found = approaches_match(&attempt.approaches, wanted);
    const bool exists = found != NULL;
    if (exists)
        *match = *found;
    free(attempt.approaches.items);
    return exists;
}

Ending attempt_ending(const Aim *aim, Polar launch, Tally *tally, Problem *problem) {
    Attempt attempt = {aim, tally, .measures = true};
    follow(&attempt, launch, problem);
    free(attempt.approaches.items);
    if (attempt.ending.cut_short || attempt.ending.failed)
        attempt.ending.length = INFINITY;
    return attempt.ending;
}

const Approach *approaches_match(const Approaches *approaches, const Approach *wanted) {
    const Approach *all = approaches->items, *best = NULL;
    size_t first = 0;
    for (size_t end = approaches->count; first < end;) {
        const size_t middle = (first + end) / 2;
        if (all[middle].bounces < wanted->bounces)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < approaches->count && all[i].bounces == wanted->bounces; i++)
        if (!best || fabs(all[i].time - wanted->time) < fabs(best->time - wanted->time))
            best = &all[i];
    return best;
}

int approach_compare(const Approach *a, const Approach *b) {
    const Vec3 u = a->launch.direction, v = b->launch.direction;
    const int later = COMPARE_OR(a->launch.speed, b->launch.speed,
                                 COMPARE_OR(a->time, b->time, COMPARE(a->bounces, b->bounces)));
    return COMPARE_OR(u.x, v.x, COMPARE_OR(u.y, v.y, COMPARE_OR(u.z, v.z, later)));
}

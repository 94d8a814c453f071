#include "run/twins/lyapunov.h"

#include "scene/period.h"

// Separations, relative to the PhaseScale. The twin is set this far off, and further where that is not so
// many times the rounding of the clock and the positions.
#define SEPARATION_MIN 0x1p-32
#define SEPARATION_MAX 0x1p-20
#define SEPARATION_ROUNDINGS 64

// Beyond this, growth is no longer linear: the twin has taken another branch.
#define LINEAR_RANGE 0x1p-6

// It is scaled back once it has grown or shrunk by these factors.
#define GROWTH_MAX 256
#define SHRINKAGE_MAX 8

// The interval is chosen for about this logarithm of growth. The estimate may lag by it, so it is also under
// a share of the run so far; but in a short run that would cost more than the steps do.
#define GROWTH_PER_INTERVAL 3
enum { INTERVALS_MIN = 16, SHORT_RUN_STEPS = 64 };

// A twin that seems far off may only be on the other side of a bounce, so it gets more tries.
enum { MISSES_MAX = 2 };

enum { FEW_STEPS = 4 }; // for each ball: see catch_up

enum { SEED = 1 };

bool lyapunov_open(Lyapunov *lyapunov, const DriverKind *kind, const DriverSetup *setup, Problem *problem) {
    lyapunov->scale.length = twin_scene_size(setup);
    return twin_open(&lyapunov->twin, kind, setup, SEED, problem);
}

void lyapunov_close(Lyapunov *lyapunov) {
    twin_close(&lyapunov->twin);
}

static uint32_t ball_count(const Driver *run) {
    return shot_ball_count(run->setup.shot);
}

// The length of the arm that makes a speed of its spin.
static real arm_of(const Driver *run, uint32_t ball) {
    const Ball *own = shot_ball(run->setup.shot, ball);
    return ball_turns(own) ? own->radius : 0;
}

// The speed follows the run, which may slow down or speed up without bound. Returns the largest coordinate.
static real update_scale(PhaseScale *scale, const Driver *run, real time) {
    real speed = 0, extent = 0;
    for (uint32_t ball = 0; ball < ball_count(run); ball++) {
        const BallView view = run->kind->view(run, ball, time);
        const Kinematics *state = &view.state;
        if (view.has_left)
            continue;
        extent = larger(extent, vec3_largest(state->position));
        scale->length =
            larger(scale->length, vec3_largest(period_wrap(run->setup.geometry->period, state->position)));
        speed = larger(speed, larger(vec3_length(state->twist.linear),
                                     arm_of(run, ball) * vec3_largest(state->twist.angular)));
    }
    speed = larger(speed, sqrt(vec3_largest(run->setup.shot->world.gravity) * scale->length));
    scale->speed = speed > 0 ? speed : scale->speed;
    return extent;
}

static real length_of_offsets(const Lyapunov *lyapunov, const Driver *run, const PhaseScale *scale) {
    real sum = 0;
    for (uint32_t ball = 0; ball < ball_count(run); ball++) {
        const Kinematics *offset = &lyapunov->twin.offsets[ball];
        const Vec3 parts[] = {vec3_scale(offset->position, 1 / scale->length),
                              vec3_scale(offset->twist.linear, 1 / scale->speed),
                              vec3_scale(offset->twist.angular, arm_of(run, ball) / scale->speed)};
        sum += vec3_dot(parts[0], parts[0]) + vec3_dot(parts[1], parts[1]) + vec3_dot(parts[2], parts[2]);
    }
    return sqrt(sum);
}

// Sets the twin's offsets to those from the run. False if a ball has left only one of the two.
static bool find_offsets(Lyapunov *lyapunov, const Driver *run, real time) {
    bool are_alike = true;
    for (uint32_t ball = 0; ball < ball_count(run); ball++) {
        const BallView own = run->kind->view(run, ball, time), twin = twin_view(&lyapunov->twin, ball, time);
        are_alike &= own.has_left == twin.has_left;
        lyapunov->twin.offsets[ball] = own.has_left
                                           ? (Kinematics){0}
                                           : (Kinematics){vec3_sub(twin.state.position, own.state.position),
                                                          twist_madd(twin.state.twist, own.state.twist, -1)};
    }
    return are_alike;
}

// True if all keeps to one plane across z, as it does in 2D. The twin must then keep to it too.
static bool is_flat(const Driver *run) {
    const Shot *shot = run->setup.shot;
    bool flat = !layer_is_deep(&run->setup.geometry->solids) && shot->world.gravity.z == 0;
    for (uint32_t ball = 0; flat && ball < ball_count(run); ball++)
        flat = shot_ball(shot, ball)->position.z == shot->ball.position.z &&
               shot_ball(shot, ball)->velocity.z == 0;
    return flat;
}

// At random, and in the velocity alone, which cannot put a ball inside anything. One at rest stays so.
static void draw_offsets(Lyapunov *lyapunov, const Driver *run, real time) {
    Random *random = &lyapunov->twin.random;
    const bool flat = is_flat(run);
    for (uint32_t ball = 0; ball < ball_count(run); ball++) {
        const BallView view = run->kind->view(run, ball, time);
        Vec3 change = VEC3_ZERO;
        for (int axis = 0; axis < (flat ? 2 : 3); axis++)
            change = vec3_with(change, axis, (real)random_between(random, -1, 1) * lyapunov->scale.speed);
        const bool moves = !view.has_left && !vec3_is_zero(view.state.twist.linear);
        lyapunov->twin.offsets[ball] = (Kinematics){.twist.linear = moves ? change : VEC3_ZERO};
    }
}

// Scales the offsets, and sets the twin that far from the run. `rounding` is relative to the scale.
static void set_beside(Lyapunov *lyapunov, const Driver *run, real time, real rounding) {
    const real length = length_of_offsets(lyapunov, run, &lyapunov->scale);
    const real wanted = smaller(larger(SEPARATION_MIN, SEPARATION_ROUNDINGS * rounding), SEPARATION_MAX);
    lyapunov->is_beside = length > 0;
    if (!lyapunov->is_beside)
        return;
    for (uint32_t ball = 0; ball < ball_count(run); ball++) {
        Kinematics *offset = &lyapunov->twin.offsets[ball];
        offset->position = vec3_scale(offset->position, wanted / length);
        offset->twist = twist_madd((Twist){0}, offset->twist, wanted / length);
    }
    lyapunov->is_beside = twin_copy(&lyapunov->twin, run, time);
    lyapunov->first_separation = wanted;
    lyapunov->latest = (Measurement){time, run->steps, wanted, lyapunov->scale.length};
}

// A measurement costs about a step for each ball.
static void choose_interval(Lyapunov *lyapunov, const Driver *run, real growth) {
    const real steps = (real)(run->steps - lyapunov->latest.steps), so_far = (real)run->steps;
    const real by_latest =
                   GROWTH_PER_INTERVAL * steps / larger(fabs(growth), GROWTH_PER_INTERVAL / REAL(4.0)),
               by_mean = GROWTH_PER_INTERVAL * so_far / larger(lyapunov->growth, GROWTH_PER_INTERVAL);
    lyapunov->interval =
        (uint64_t)smaller(smaller(by_latest, by_mean), larger(so_far / (real)INTERVALS_MIN, SHORT_RUN_STEPS));
}

static void count_growth(Lyapunov *lyapunov, const Driver *run, const Measurement *now, real growth) {
    lyapunov->growth += growth;
    lyapunov->duration += now->time - lyapunov->latest.time;
    choose_interval(lyapunov, run, growth);
    lyapunov->latest = *now;
    lyapunov->misses = 0;
}

// By the length of the latest measurement: a ball that flies far away does not draw its twin any nearer.
static real growth_since_latest(const Lyapunov *lyapunov, const Driver *run) {
    const PhaseScale scale = {lyapunov->latest.length, lyapunov->scale.speed};
    return log(length_of_offsets(lyapunov, run, &scale) / lyapunov->latest.separation);
}

// A twin that has left the linear range counts as having grown to its end, and one that has merged with the
// run as having shrunk to rounding. Either begins again in a new direction. To begin in the midst of a step
// of a stepwise stretch would itself part the two.
static void compare(Lyapunov *lyapunov, const Driver *run, real time, real rounding) {
    const bool are_alike = find_offsets(lyapunov, run, time);
    const real separation = length_of_offsets(lyapunov, run, &lyapunov->scale),
               first = lyapunov->first_separation;
    const Measurement now = {time, run->steps, separation, lyapunov->scale.length};
    const bool is_far = !are_alike || !(separation < LINEAR_RANGE);
    if (is_far && lyapunov->misses++ < MISSES_MAX) {
        lyapunov->interval = 0;
    } else if (is_far || separation < smaller(rounding, first / SHRINKAGE_MAX)) {
        const real bound = is_far ? LINEAR_RANGE : smaller(rounding, lyapunov->latest.separation);
        count_growth(lyapunov, run, &now, log(bound / lyapunov->latest.separation));
        lyapunov->is_beside = false;
    } else {
        count_growth(lyapunov, run, &now, growth_since_latest(lyapunov, run));
        if (!run->is_stepwise && (separation > GROWTH_MAX * first || separation < first / SHRINKAGE_MAX))
            set_beside(lyapunov, run, time, rounding);
    }
}

// Brings the twin to this time on the run's stretch. A ball that balances, as on top of a rod, has one long
// stretch where its twin has many. So the two are also compared on the way, every few steps of the twin.
static void catch_up(Lyapunov *lyapunov, const Driver *run, real time, real rounding) {
    Twin *twin = &lyapunov->twin;
    const Driver *own = twin->driver;
    const uint64_t most = own->steps + twin_allowance(twin, run->steps - lyapunov->latest.steps);
    bool ok = twin_run(twin, (Pause){run->from, most, most});
    for (real now = run->from; ok && now < time && lyapunov->is_beside;) {
        const uint64_t few = own->steps + FEW_STEPS * (uint64_t)ball_count(run);
        ok = own->steps < most && twin_run(twin, (Pause){time, few, few});
        now = twin_has_reached(twin, time) ? time : own->from + (own->to - own->from) / 2;
        if (ok)
            compare(lyapunov, run, now, rounding);
    }
    lyapunov->is_beside &= ok;
}

// In the middle of the stretch, the twin is most likely to have had the same bounces as the run. A stretch
// that doubles the time so far is never passed over.
void lyapunov_measure(Lyapunov *lyapunov, const Driver *run) {
    const real end = smaller(run->to, run->setup.shot->schedule.time),
               time = run->from + (end - run->from) / 2;
    if (isfinite(end) && end > run->from) {
        const real extent = update_scale(&lyapunov->scale, run, time);
        const PhaseScale *scale = &lyapunov->scale;
        const real rounding =
            REAL_EPSILON * (extent + time * scale->speed) / scale->length * sqrt((real)ball_count(run));
        if (!lyapunov->is_beside && scale->length > 0 && scale->speed > 0) {
            draw_offsets(lyapunov, run, time);
            set_beside(lyapunov, run, run->from, rounding);
        }
        if (lyapunov->is_beside)
            catch_up(lyapunov, run, time, rounding);
    }
    const uint64_t due =
        run->steps + (lyapunov->interval > ball_count(run) ? lyapunov->interval : ball_count(run));
    lyapunov->due = (Pause){run->to > 0 ? 2 * run->to : INFINITY, due, due};
}

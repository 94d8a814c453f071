// A perturbed run is a silent second run of a shot, a little way off the first. Whatever befalls it, the
// first run goes on, the same to the bit. This file has what such runs share, the estimates `lyapunov` and
// `uncertainty`, and the loop that puts those in the rows.
#include "base/random.h"
#include "run/driver.h"
#include "scene/period.h"

// A perturbed run may take each tie of the run as two steps, and a few thousand more to end a chatter.
enum { ALLOWED_FACTOR = 2, SPARE_STEPS = 4096, SPARE_STEPS_PER_BALL = 16 };

enum { LYAPUNOV_SEED = 1, NOISE_SEED = 2 };

// It points into itself, and so must stay where it is. It starts zeroed.
typedef struct {
    Shot shot;
    Driver *driver;
    Kinematics *offsets; // one for each ball
    Random random;
    Problem problem; // why the solver could not go on with it, which is not reported
} PerturbedRun;

// It may count its bounces otherwise than the run, so it has no limit on them. It fails only if the run
// itself could not start. Close it whether or not this succeeds.
static bool perturbed_open(PerturbedRun *perturbed, DriverSetup setup, uint64_t seed, Problem *problem) {
    static const Sink silence = {ROWS_LAST, .write = sink_ignore_row};
    *perturbed = (PerturbedRun){
        *setup.shot, .offsets = memory_new(shot_ball_count(setup.shot), sizeof(Kinematics)), {seed}};
    perturbed->shot.schedule.bounces = 0;
    setup.shot = &perturbed->shot, setup.sink = &silence, setup.is_perturbed = true;
    perturbed->driver = driver_open(&setup, problem);
    return perturbed->driver;
}

static void perturbed_close(PerturbedRun *perturbed) {
    driver_close(perturbed->driver);
    free(perturbed->offsets);
}

// False if the solver cannot go on.
static bool perturbed_run(PerturbedRun *perturbed, Pause pause) {
    return perturbed->driver->kind->run(perturbed->driver, pause, &perturbed->problem);
}

static uint32_t ball_count(const Driver *run) {
    return shot_ball_count(run->setup.shot);
}

// The most steps that a perturbed run may take over a part of the run that takes so many. One that needs more
// has gone another way.
static uint64_t allowance(const Driver *run, uint64_t steps) {
    return ALLOWED_FACTOR * steps + SPARE_STEPS + SPARE_STEPS_PER_BALL * (uint64_t)ball_count(run);
}

// True if its state at this time is known.
static bool has_reached(const Driver *run, real time) {
    return run->is_over || run->to >= time;
}

static BallView view_of(const Driver *run, uint32_t ball, real time) {
    return run->kind->view(run, ball, time);
}

// The size of the scene, or the largest coordinate of a position within its periodic cell if that is more.
static real size_around(const Driver *run, Vec3 position) {
    const Geometry *geometry = run->setup.geometry;
    return larger(
        larger(larger(geometry->solids.size, vec3_largest(geometry->period)), run->setup.shot->ball.radius),
        vec3_largest(period_wrap(geometry->period, position)));
}

// The largest Lyapunov exponent, by the method of Benettin, Galgani and Strelcyn (1976). Before the
// separation d of a perturbed run outgrows the linear range it is scaled back, in the direction that it has
// taken. The exponent is the sum of log(d after / d before), over the time. In chaos its scatter falls as
// 1 / sqrt(t). In regular motion d grows as t, which gives log(t) / t.

// Separations, relative to the PhaseScale. The perturbed run is set this far off, and further where that is
// not so many times the rounding of the clock and the positions.
#define SEPARATION_MIN 0x1p-32
#define SEPARATION_MAX 0x1p-20
#define SEPARATION_ROUNDINGS 64

// Beyond this, growth is no longer linear: the perturbed run has taken another branch. That counts as growth
// up to this separation, so a path that hits convex corners exactly has a large exponent.
#define LINEAR_RANGE 0x1p-6

// It is scaled back once it has grown or shrunk by these factors.
#define GROWTH_MAX 256
#define SHRINKAGE_MAX 8

// The steps between measurements are chosen for about this logarithm of growth. The estimate may lag by them,
// so a run has some measurements at least; but in a short run that would cost more than the steps do.
#define GROWTH_PER_MEASUREMENT 3
enum { MEASUREMENTS_MIN = 16, SHORT_RUN_STEPS = 64 };

// A perturbed run that seems far off may only be on the other side of a bounce, so it gets more tries.
enum { MISSES_MAX = 2 };

enum { FEW_STEPS = 4 }; // for each ball: see catch_up

// What a separation in phase space is relative to.
typedef struct {
    real length, speed;
} PhaseScale;

typedef struct {
    real time;
    uint64_t steps; // of the run, by then
    real separation;
    real length; // of the scale
} Measurement;

typedef struct {
    PerturbedRun perturbed;
    bool is_beside; // the perturbed run has been set beside the run, and has not failed since
    PhaseScale scale;
    Measurement latest;
    real first_separation;  // when it was last scaled back
    uint64_t steps_between; // measurements
    Pause due;              // of the run, for the next
    int misses;             // measurements in a row that found the perturbed run far off
    real growth, duration;  // the sums so far
} Lyapunov;

// A ball's spin w counts as a speed of w times this length.
static real arm_of(const Driver *run, uint32_t ball) {
    const Ball *own = shot_ball(run->setup.shot, ball);
    return ball_turns(own) ? own->radius : 0;
}

// The speed follows the run, which may slow down or speed up without bound. Returns the largest coordinate.
static real update_scale(PhaseScale *scale, const Driver *run, real time) {
    real speed = 0, extent = 0;
    for (uint32_t ball = 0; ball < ball_count(run); ball++) {
        const BallView view = view_of(run, ball, time);
        const Kinematics *state = &view.state;
        if (view.has_left)
            continue;
        extent = larger(extent, vec3_largest(state->position));
        scale->length = larger(scale->length, size_around(run, state->position));
        speed = larger(speed, larger(vec3_length(state->twist.linear),
                                     arm_of(run, ball) * vec3_largest(state->twist.angular)));
    }
    speed = larger(speed, sqrt(vec3_largest(run->setup.shot->world.gravity) * scale->length));
    scale->speed = speed > 0 ? speed : scale->speed;
    return extent;
}

// sqrt(sum of |dx / length|^2 + |dv / speed|^2 + |arm dw / speed|^2), over the balls.
static real length_of_offsets(const Lyapunov *lyapunov, const Driver *run, const PhaseScale *scale) {
    real sum = 0;
    for (uint32_t ball = 0; ball < ball_count(run); ball++) {
        const Kinematics *offset = &lyapunov->perturbed.offsets[ball];
        const Vec3 parts[] = {vec3_scale(offset->position, 1 / scale->length),
                              vec3_scale(offset->twist.linear, 1 / scale->speed),
                              vec3_scale(offset->twist.angular, arm_of(run, ball) / scale->speed)};
        sum += vec3_dot(parts[0], parts[0]) + vec3_dot(parts[1], parts[1]) + vec3_dot(parts[2], parts[2]);
    }
    return sqrt(sum);
}

// Sets the perturbed run's offsets to those from the run. False if a ball has left only one of the two.
static bool find_offsets(Lyapunov *lyapunov, const Driver *run, real time) {
    bool are_alike = true;
    for (uint32_t ball = 0; ball < ball_count(run); ball++) {
        const BallView own = view_of(run, ball, time),
                       other = view_of(lyapunov->perturbed.driver, ball, time);
        are_alike &= own.has_left == other.has_left;
        lyapunov->perturbed.offsets[ball] =
            own.has_left ? (Kinematics){0}
                         : (Kinematics){vec3_sub(other.state.position, own.state.position),
                                        twist_madd(other.state.twist, own.state.twist, -1)};
    }
    return are_alike;
}

// True if all keeps to one plane across z, as it does in 2D. The perturbed run must then keep to it too.
static bool is_flat(const Driver *run) {
    const Shot *shot = run->setup.shot;
    bool flat = !layer_is_deep(&run->setup.geometry->solids) && shot->world.gravity.z == 0;
    for (uint32_t ball = 0; flat && ball < ball_count(run); ball++)
        flat = shot_ball(shot, ball)->position.z == shot->ball.position.z &&
               shot_ball(shot, ball)->velocity.z == 0;
    return flat;
}

// At random, and in the velocity alone, which cannot put a ball inside anything. A ball at rest gets none.
static void draw_offsets(Lyapunov *lyapunov, const Driver *run, real time) {
    Random *random = &lyapunov->perturbed.random;
    const bool flat = is_flat(run);
    for (uint32_t ball = 0; ball < ball_count(run); ball++) {
        const BallView view = view_of(run, ball, time);
        Vec3 change = VEC3_ZERO;
        for (int axis = 0; axis < (flat ? 2 : 3); axis++)
            change = vec3_with(change, axis, (real)random_between(random, -1, 1) * lyapunov->scale.speed);
        const bool moves = !view.has_left && !vec3_is_zero(view.state.twist.linear);
        lyapunov->perturbed.offsets[ball] = (Kinematics){.twist.linear = moves ? change : VEC3_ZERO};
    }
}

// Scales the offsets, and sets the perturbed run that far from the run. `rounding` is relative to the scale.
static void set_beside(Lyapunov *lyapunov, const Driver *run, real time, real rounding) {
    const real length = length_of_offsets(lyapunov, run, &lyapunov->scale);
    const real wanted = smaller(larger(SEPARATION_MIN, SEPARATION_ROUNDINGS * rounding), SEPARATION_MAX);
    lyapunov->is_beside = length > 0;
    if (!lyapunov->is_beside)
        return;
    PerturbedRun *perturbed = &lyapunov->perturbed;
    for (uint32_t ball = 0; ball < ball_count(run); ball++) {
        Kinematics *offset = &perturbed->offsets[ball];
        offset->position = vec3_scale(offset->position, wanted / length);
        offset->twist = twist_madd((Twist){0}, offset->twist, wanted / length);
    }
    if (run->breakage.wear)
        memcpy(perturbed->driver->breakage.wear, run->breakage.wear,
               run->setup.geometry->surface_count * sizeof *run->breakage.wear);
    lyapunov->is_beside =
        run->kind->copy(perturbed->driver, run, time, perturbed->offsets, &perturbed->problem);
    lyapunov->first_separation = wanted;
    lyapunov->latest = (Measurement){time, run->steps, wanted, lyapunov->scale.length};
}

// A measurement costs about a step for each ball.
static void choose_steps_between(Lyapunov *lyapunov, const Driver *run, real growth) {
    const real steps = (real)(run->steps - lyapunov->latest.steps), so_far = (real)run->steps;
    const real by_latest =
                   GROWTH_PER_MEASUREMENT * steps / larger(fabs(growth), GROWTH_PER_MEASUREMENT / REAL(4.0)),
               by_mean = GROWTH_PER_MEASUREMENT * so_far / larger(lyapunov->growth, GROWTH_PER_MEASUREMENT);
    lyapunov->steps_between = (uint64_t)smaller(smaller(by_latest, by_mean),
                                                larger(so_far / (real)MEASUREMENTS_MIN, SHORT_RUN_STEPS));
}

static void count_growth(Lyapunov *lyapunov, const Driver *run, const Measurement *now, real growth) {
    lyapunov->growth += growth;
    lyapunov->duration += now->time - lyapunov->latest.time;
    choose_steps_between(lyapunov, run, growth);
    lyapunov->latest = *now;
    lyapunov->misses = 0;
}

// A perturbed run that has left the linear range counts as having grown to its end, and one that has merged
// with the run as having shrunk to rounding. Either begins again in a new direction. To begin in the midst of
// a step of an approximate interval would itself part the two.
static void compare(Lyapunov *lyapunov, const Driver *run, real time, real rounding) {
    const bool are_alike = find_offsets(lyapunov, run, time);
    const real separation = length_of_offsets(lyapunov, run, &lyapunov->scale),
               first = lyapunov->first_separation;
    const Measurement now = {time, run->steps, separation, lyapunov->scale.length};
    const bool is_far = !are_alike || !(separation < LINEAR_RANGE);
    if (is_far && lyapunov->misses++ < MISSES_MAX) {
        lyapunov->steps_between = 0;
    } else if (is_far || separation < smaller(rounding, first / SHRINKAGE_MAX)) {
        const real bound = is_far ? LINEAR_RANGE : smaller(rounding, lyapunov->latest.separation);
        count_growth(lyapunov, run, &now, log(bound / lyapunov->latest.separation));
        lyapunov->is_beside = false;
    } else {
        // By the latest length: the scale grows as a ball flies far away, which brings the two no nearer.
        const PhaseScale scale = {lyapunov->latest.length, lyapunov->scale.speed};
        count_growth(lyapunov, run, &now,
                     log(length_of_offsets(lyapunov, run, &scale) / lyapunov->latest.separation));
        if (!run->is_approximate && (separation > GROWTH_MAX * first || separation < first / SHRINKAGE_MAX))
            set_beside(lyapunov, run, time, rounding);
    }
}

// Brings the perturbed run to this time on the run's interval. A ball that balances, as on top of a rod, has
// one long interval where its perturbed run has many. So the two are also compared on the way, every few
// steps of the perturbed run.
static void catch_up(Lyapunov *lyapunov, const Driver *run, real time, real rounding) {
    PerturbedRun *perturbed = &lyapunov->perturbed;
    const Driver *own = perturbed->driver;
    const uint64_t most = own->steps + allowance(run, run->steps - lyapunov->latest.steps);
    bool ok = perturbed_run(perturbed, (Pause){run->from, most, most});
    for (real now = run->from; ok && now < time && lyapunov->is_beside;) {
        const uint64_t few = own->steps + FEW_STEPS * (uint64_t)ball_count(run);
        ok = own->steps < most && perturbed_run(perturbed, (Pause){time, few, few});
        now = has_reached(own, time) ? time : own->from + (own->to - own->from) / 2;
        if (ok)
            compare(lyapunov, run, now, rounding);
    }
    lyapunov->is_beside &= ok;
}

// In the middle of the interval, the perturbed run is most likely to have had the same bounces as the run. An
// interval that doubles the time so far is never passed over.
static void lyapunov_measure(Lyapunov *lyapunov, const Driver *run) {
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
        run->steps + (lyapunov->steps_between > ball_count(run) ? lyapunov->steps_between : ball_count(run));
    lyapunov->due = (Pause){run->to > 0 ? 2 * run->to : INFINITY, due, due};
}

// The uncertainty: how far a row's position may be from that of exact arithmetic. Two perturbed runs are
// given noise of the size of rounding all along their way, since one alone lies close to the run by chance
// too often. Their distance from the row, with a margin, is the estimate. It is the idea of stochastic
// arithmetic (Vignes's CESTAC), for whole segments in place of single operations. It can be too low where
// an exact tangent or a hop at the limit of resolution decides the path, since all three runs decide alike.

// The estimate is MARGIN times their distance. Their noise for n paths is RANDOM_NOISE sqrt(n) +
// SYSTEMATIC_NOISE n epsilons. That of a position x is relative to |x| + PATH_SHARE size_of_path. `make
// soak-trust` judges all four.
#define MARGIN 20
#define RANDOM_NOISE 1
#define SYSTEMATIC_NOISE 0.25
#define PATH_SHARE 0.5

// The perturbed runs cut off less of the last bounces and turns than the run does.
#define NEGLECTED_MARGIN 8

// Less than this many epsilons could be rounded away, and the perturbed run would become the run again.
#define LEAST_NOISE 2

// To give noise costs a step of the stepper, or dozens on the fast path. So it is given for many at once: see
// next_noise.
enum { FIRST_STEPS = 4, USUAL_STEPS = 16, FAST_STEPS = 64, APPROXIMATE_STEPS = 8, NOISES_MIN = 4 };

// Once the estimate is this share of the scene, the perturbed runs are too far off for it to be linear.
#define LOST_SHARE 0.25

// A lost ball may be anywhere in the scene. This many times its largest coordinate is more than its diagonal.
#define LOST_SIZES 4

// The rough time of a contact may be out by this factor, as after a rebound that is slower than the impact.
#define DELAY_SLACK 16

// How many times the FORCE_ERROR of the scene a ball may go meanwhile: see least_uncertainty.
#define LATE_FORCE_ERRORS 24

// A perturbed run may iterate on friction twice as much as the run, and for a millisecond or so more. Its
// noise also gives it problems to solve where the run has none.
enum { SPARE_ITERATIONS = 1 << 15, ITERATIONS_PER_STEP = 1 << 10 };

// A ball when it was last given noise.
typedef struct {
    real time;
    Kinematics state;
    ErrorTally tally;
} NoiseMark;

typedef struct {
    PerturbedRun perturbed;
    NoiseMark *marks; // one for each ball
    Random bias;      // for the noise of truncation
    Pause due;        // for more noise
} NoisyRun;

typedef struct {
    NoisyRun noisy[2];
    real *lost_at; // for each ball, the time from which its path is lost; infinite until then
    uint64_t steps, friction_iterations; // of the run so far, which bound those of the other two
    bool is_done;                        // they have nothing more to tell, and have stopped
} Uncertainty;

static bool uncertainty_open(Uncertainty *uncertainty, DriverSetup setup, Problem *problem) {
    const uint32_t count = shot_ball_count(setup.shot);
    setup.varies_approximations = true;
    uncertainty->lost_at = memory_new(count, sizeof *uncertainty->lost_at);
    for (uint32_t ball = 0; ball < count; ball++)
        uncertainty->lost_at[ball] = INFINITY;
    for (unsigned i = 0; i < 2; i++) {
        NoisyRun *noisy = &uncertainty->noisy[i];
        noisy->marks = memory_new(count, sizeof *noisy->marks);
        if (!perturbed_open(&noisy->perturbed, setup, NOISE_SEED + i, problem))
            return false;
        noisy->bias = random_split(noisy->perturbed.random, 0);
    }
    return true;
}

static void uncertainty_close(Uncertainty *uncertainty) {
    for (int i = 0; i < 2; i++) {
        perturbed_close(&uncertainty->noisy[i].perturbed);
        free(uncertainty->noisy[i].marks);
    }
    free(uncertainty->lost_at);
}

// Of about `share` times each component, plus `extra`. A component that has only changed its sign, as at a
// mirror along an axis, was not rounded at all. The noise is never near zero, or the perturbed run might show
// nothing.
static Vec3 noise_for(Vec3 now, Vec3 before, real share, real extra, Random *random) {
    Vec3 noise = VEC3_ZERO;
    for (int axis = 0; axis < 3; axis++) {
        const real size = fabs(vec3_get(now, axis)), draw = (real)random_between(random, -1, 1);
        if (size != fabs(vec3_get(before, axis)))
            noise = vec3_with(noise, axis, (draw + copysign(REAL(0.5), draw)) * (share * size + extra));
    }
    return noise;
}

// At the start of the interval.
static BallView view_in_unit_cell(const Driver *run, uint32_t ball) {
    BallView view = view_of(run, ball, run->from);
    view.state.position = period_wrap(run->setup.geometry->period, view.state.position);
    return view;
}

// Truncation errors keep their sign, so the draws are the same each time. An error far above rounding
// scales the whole twist, or a ball that rolls in an island would be made to slip.
static Twist noise_of_truncation(Twist now, Twist before, real truncation, Random bias) {
    const real speed = vec3_length(now.linear);
    if (truncation <= REAL_SQRT_EPSILON * speed || speed == 0)
        return (Twist){noise_for(now.linear, before.linear, 0, truncation, &bias), VEC3_ZERO};
    return twist_madd((Twist){0}, now, -truncation / (speed + truncation));
}

// For all the paths between two marks. Their rounding adds up like a random walk; but that of the numbers as
// typed, and any bias, is the same each time and adds up in step.
static Kinematics noise_between(const NoiseMark *before, const BallView *now, real size, NoisyRun *noisy) {
    Random *random = &noisy->perturbed.random;
    const real paths = (real)(now->tally.paths - before->tally.paths),
               share = paths > 0
                           ? REAL_EPSILON *
                                 larger(RANDOM_NOISE * sqrt(paths) + SYSTEMATIC_NOISE * paths, LEAST_NOISE)
                           : 0,
               truncation = larger(now->tally.truncation - before->tally.truncation, 0);
    const Kinematics *from = &before->state, *to = &now->state;
    Kinematics noise;
    noise.position = noise_for(to->position, from->position, share, PATH_SHARE * share * size, random);
    noise.twist.linear = noise_for(to->twist.linear, from->twist.linear, share, 0, random);
    noise.twist.angular = noise_for(to->twist.angular, from->twist.angular, share, 0, random);
    noise.twist =
        twist_madd(noise.twist, noise_of_truncation(to->twist, from->twist, truncation, noisy->bias), 1);
    return noise;
}

// After a few steps of each ball, or a share of the run so far. The far greater errors of an approximate
// interval must not wait for that.
static Pause next_noise(const Driver *driver, uint64_t balls) {
    const uint64_t few = balls * (driver->is_on_fast_path ? FAST_STEPS
                                  : driver->steps < balls ? FIRST_STEPS
                                                          : USUAL_STEPS),
                   share = driver->steps / NOISES_MIN, usual = share > few ? share : few,
                   approximate = balls * APPROXIMATE_STEPS;
    return (Pause){INFINITY, driver->steps + usual,
                   driver->steps + (approximate < usual ? approximate : usual)};
}

// What the rounding of the ball's present path is relative to, besides its start: the surfaces, and its end.
// A surface that moves is also ahead or behind by the rounding of the clock.
static real size_of_path(const Driver *run, uint32_t ball, const BallView *view) {
    const real end = smaller(view->to, run->setup.shot->schedule.time);
    if (isinf(end))
        return size_around(run, VEC3_ZERO);
    const Kinematics state = view_of(run, ball, end).state;
    return size_around(run, state.position) +
           (run->setup.geometry->moves ? end * vec3_largest(state.twist.linear) : 0);
}

static bool add_noise(NoisyRun *noisy) {
    PerturbedRun *perturbed = &noisy->perturbed;
    Driver *run = perturbed->driver;
    for (uint32_t ball = 0; ball < ball_count(run); ball++) {
        const BallView now = view_in_unit_cell(run, ball);
        perturbed->offsets[ball] =
            noise_between(&noisy->marks[ball], &now, size_of_path(run, ball, &now), noisy);
    }
    noisy->due = next_noise(run, ball_count(run));
    if (!run->kind->displace(run, perturbed->offsets, &perturbed->problem) ||
        !perturbed_run(perturbed, (Pause){0}))
        return false;
    for (uint32_t ball = 0; ball < ball_count(run); ball++) {
        const BallView now = view_in_unit_cell(run, ball);
        noisy->marks[ball] = (NoiseMark){run->from, now.state, now.tally};
    }
    return true;
}

// To this time, or until it has had noise. False if it has failed, or has done far more work than the run.
static bool go_towards(NoisyRun *noisy, const Uncertainty *uncertainty, real time) {
    const Driver *run = noisy->perturbed.driver;
    const uint64_t iterations = ALLOWED_FACTOR * uncertainty->friction_iterations +
                                ITERATIONS_PER_STEP * uncertainty->steps + SPARE_ITERATIONS;
    noisy->due.time = time;
    if (run->steps > allowance(run, uncertainty->steps) ||
        run->scratch.effort.friction_iterations > iterations || !perturbed_run(&noisy->perturbed, noisy->due))
        return false;
    const uint64_t due = run->is_approximate ? noisy->due.approximate_steps : noisy->due.steps;
    return run->is_over || run->steps < due || add_noise(noisy);
}

static bool go_to(NoisyRun *noisy, const Uncertainty *uncertainty, real time) {
    do {
        if (!go_towards(noisy, uncertainty, time))
            return false;
    } while (!has_reached(noisy->perturbed.driver, time));
    return true;
}

static void lose(Uncertainty *uncertainty, uint32_t ball, real time) {
    uncertainty->lost_at[ball] = smaller(uncertainty->lost_at[ball], time);
}

// Two perturbed runs that have parted from each other have lost the run too. That is known without a row.
static void compare_noisy(Uncertainty *uncertainty, const Driver *first, const Driver *second, real time) {
    uncertainty->is_done = true;
    for (uint32_t ball = 0; ball < ball_count(first); ball++) {
        const BallView one = view_of(first, ball, time), other = view_of(second, ball, time);
        if (!(MARGIN * vec3_distance(one.state.position, other.state.position) / 2 <=
              LOST_SHARE * size_around(first, one.state.position)))
            lose(uncertainty, ball, time);
        uncertainty->is_done &= isfinite(uncertainty->lost_at[ball]) || (one.has_left && other.has_left);
    }
}

// The first perturbed run leads, and wherever it gets noise the second catches up. If either cannot, every
// ball is lost.
static void follow(Uncertainty *uncertainty, real time) {
    NoisyRun *noisy = uncertainty->noisy;
    const Driver *first = noisy[0].perturbed.driver, *second = noisy[1].perturbed.driver;
    for (bool is_there = false; !is_there && !uncertainty->is_done;) {
        const bool ok = go_towards(&noisy[0], uncertainty, time);
        is_there = has_reached(first, time);
        const real now = is_there ? time : first->from;
        if (!ok || !go_to(&noisy[1], uncertainty, now)) {
            for (uint32_t ball = 0; ball < ball_count(first); ball++)
                lose(uncertainty, ball, smaller(smaller(first->from, second->from), time));
            uncertainty->is_done = true;
        } else if (!is_there) {
            compare_noisy(uncertainty, first, second, now);
        }
    }
}

static bool is_on_fixed_surface(const Row *row, const Geometry *geometry) {
    const ContactPoint *contact = row->contact;
    return contact && contact->has_incoming && contact->surface < geometry->surface_count &&
           !surface_moves(&geometry->surfaces[contact->surface]);
}

static real delay_of_nearest_end(const BallView *view, const Row *row) {
    const real earlier = view->from - row->time, later = view->to - row->time;
    return fabs(earlier) < fabs(later) ? earlier : later;
}

// How long after the row the perturbed run has the row's contact. Its height above the surface tells that
// roughly. If its path begins or ends about then, that is the time.
static real delay_of_contact(const BallView *view, const Row *row) {
    const ContactPoint *contact = row->contact;
    const real height = vec3_dot(contact->normal, vec3_sub(view->state.position, row->position)),
               rising = vec3_dot(contact->normal, view->state.twist.linear),
               speed = contact_point_impact_speed(contact);
    const real nearest = delay_of_nearest_end(view, row);
    if (fabs(nearest) * speed < DELAY_SLACK * (fabs(height) + RESIDUE * vec3_largest(row->position)))
        return nearest;
    return speed > 0 ? -height / copysign(larger(fabs(rising), speed), rising) : 0;
}

static real distance_from(const BallView *view, const Row *row) {
    const real delay = row->contact && row->contact->has_incoming ? delay_of_contact(view, row) : 0;
    return vec3_length(
        vec3_madd(vec3_sub(view->state.position, row->position), view->state.twist.linear, delay));
}

static bool is_transition(const Row *row) {
    return row->event == EVENT_SLIDE || row->event == EVENT_ROLL || row->event == EVENT_LEAVE;
}

// A transition comes at the end of a path, or when the last bounces have died out after that. So it is as
// uncertain as that end, unless the perturbed runs' are so far apart that they must be different ones.
static real spread_of_transition(const BallView *one, const BallView *other, const Row *row, real size) {
    const real way =
        fabs(delay_of_nearest_end(one, row) - delay_of_nearest_end(other, row)) * vec3_length(row->velocity);
    return is_transition(row) && way < REAL_SQRT_EPSILON * size ? way : 0;
}

static real largest_coordinate(const Driver *run, const Row *row) {
    return larger(larger(size_around(run, VEC3_ZERO), vec3_largest(row->position)),
                  vec3_largest(shot_ball(row->shot, row->ball)->position));
}

// What the perturbed runs need not show. There is the rounding of the row itself. Between surfaces, that of
// the clock and of their places also puts the ball ahead or behind. And on a fit, a ball slips or leaves only
// once a force is past its limit by more than the FORCE_ERROR.
static real least_uncertainty(const Driver *run, const Row *row) {
    const real size = largest_coordinate(run, row), around = size_around(run, row->position);
    if (is_on_fixed_surface(row, run->setup.geometry) || vec3_is_zero(row->velocity))
        return ROUNDING * size;
    const bool is_late = (row->event == EVENT_SLIDE || row->event == EVENT_LEAVE) && row->time > 0 &&
                         view_of(run, row->ball, row->time).tally.truncation > 0;
    return ROUNDING * (size + row->time * vec3_largest(row->velocity)) +
           (RESIDUE * (real)row->bounces + (is_late ? LATE_FORCE_ERRORS * FORCE_ERROR : 0)) * around;
}

// That of the paths for which the perturbed runs have had no noise yet.
static real truncation_pending(const NoisyRun *noisy, const BallView *view, const Row *row) {
    const Driver *driver = noisy->perturbed.driver;
    const NoiseMark *mark = &noisy->marks[row->ball];
    const real since = smaller(row->time, vec3_is_zero(row->velocity) ? driver->from : INFINITY) - mark->time;
    return larger(view->tally.truncation - mark->tally.truncation, 0) * larger(since, 0) / 2;
}

// In a scene that repeats, the ball may have gone any way since it was lost.
static real uncertainty_when_lost(const Driver *run, const Row *row, real lost_at) {
    const real way =
        geometry_repeats(run->setup.geometry) ? (row->time - lost_at) * vec3_length(row->velocity) : 0;
    return LOST_SIZES * largest_coordinate(run, row) + way;
}

// The run is NULL before its first step and after its last. Rows come in the order of time, but for those of
// balls that move no more.
static real uncertainty_of(Uncertainty *uncertainty, const Row *row, const Driver *run) {
    const Driver *first = uncertainty->noisy[0].perturbed.driver,
                 *second = uncertainty->noisy[1].perturbed.driver;
    if (run) {
        uncertainty->steps = run->steps;
        uncertainty->friction_iterations = run->scratch.effort.friction_iterations;
    }
    if (row->event == EVENT_START)
        return least_uncertainty(first, row);
    follow(uncertainty, row->time);
    if (row->time < uncertainty->lost_at[row->ball]) {
        const BallView one = view_of(first, row->ball, row->time),
                       other = view_of(second, row->ball, row->time);
        const real size = size_around(first, row->position);
        const real distance = hypot(distance_from(&one, row), distance_from(&other, row)) / sqrt(REAL(2.0)) +
                              spread_of_transition(&one, &other, row, size) +
                              truncation_pending(uncertainty->noisy, &one, row);
        const real estimate = MARGIN * distance + one.tally.neglected * NEGLECTED_MARGIN;
        if (estimate <= LOST_SHARE * size)
            return estimate + least_uncertainty(first, row);
        lose(uncertainty, row->ball, row->time);
    }
    return uncertainty_when_lost(first, row, uncertainty->lost_at[row->ball]);
}

// The run itself.

typedef struct {
    const Sink *sink; // that was given
    Driver *run;      // NULL while it is being opened or closed
    Lyapunov lyapunov;
    Uncertainty uncertainty;
} Estimator;

static bool write_row(void *context, const Row *row) {
    Estimator *estimator = context;
    const Lyapunov *lyapunov = &estimator->lyapunov;
    Row full = *row;
    full.lyapunov = row->time > 0 && lyapunov->duration > 0 ? lyapunov->growth / lyapunov->duration : 0;
    if (estimator->sink->estimates.uncertainty)
        full.uncertainty = uncertainty_of(&estimator->uncertainty, row, estimator->run);
    return estimator->sink->write(estimator->sink->context, &full);
}

static bool trace(void *context, uint32_t ball, const Trajectory *path, real time) {
    const Sink *sink = ((const Estimator *)context)->sink;
    return sink->trace(sink->context, ball, path, time);
}

static bool run_to_the_end(Estimator *estimator, DriverSetup setup, Problem *problem) {
    const bool measures = setup.sink->estimates.lyapunov;
    Sink sink = *setup.sink;
    sink.write = write_row;
    sink.trace = sink.trace ? trace : NULL;
    sink.context = estimator;
    setup.sink = &sink;
    Driver *run = estimator->run = driver_open(&setup, problem);
    if (!run)
        return false;
    bool ok;
    while ((ok = run->kind->run(run, measures ? estimator->lyapunov.due : PAUSE_NEVER, problem)) &&
           !run->is_over)
        lyapunov_measure(&estimator->lyapunov, run);
    estimator->run = NULL;
    driver_close(run);
    return ok;
}

bool run_with_estimates(const DriverSetup *setup, Problem *problem) {
    Estimator estimator = {.sink = setup->sink};
    const Estimates wanted = setup->sink->estimates;
    const bool ok =
        (!wanted.lyapunov || perturbed_open(&estimator.lyapunov.perturbed, *setup, LYAPUNOV_SEED, problem)) &&
        (!wanted.uncertainty || uncertainty_open(&estimator.uncertainty, *setup, problem)) &&
        run_to_the_end(&estimator, *setup, problem);
    perturbed_close(&estimator.lyapunov.perturbed);
    uncertainty_close(&estimator.uncertainty);
    return ok;
}

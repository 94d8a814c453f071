#include "run/twins/uncertainty.h"

#include "dynamics/tolerance.h"
#include "scene/period.h"

#include <stdlib.h>

// The estimate is this many times the twins' distance. In epsilons, their noise for n paths is so many times
// the root of n, plus so many times n. That of a position is relative to itself and to a share of
// size_of_path. `make soak-trust` judges all four.
#define MARGIN 20
#define RANDOM_NOISE 1
#define SYSTEMATIC_NOISE 0.25
#define PATH_SHARE 0.5

// The twins cut off less of the last bounces and turns than the run does.
#define NEGLECTED_MARGIN 8

// Less than this many epsilons could be rounded away, and the twin would become the run again.
#define LEAST_NOISE 2

// To give noise costs a step of the stepper, or dozens on the fast path. So it is given for many at once: see
// next_noise.
enum { FIRST_INTERVAL = 4, INTERVAL = 16, FAST_INTERVAL = 64, STEPWISE_INTERVAL = 8, NOISE_INTERVALS = 4 };

// Once the estimate is this share of the scene, the twins are too far off for it to be linear.
#define LOST_SHARE 0.25

// A lost ball may be anywhere in the scene. This many times its largest coordinate is more than its diagonal.
#define LOST_SIZES 4

// The rough time of a contact may be out by this factor, as after a rebound that is slower than the impact.
#define DELAY_SLACK 16

// How many times the FORCE_ERROR of the scene a ball may go meanwhile: see least_uncertainty.
#define LATE_FORCE_ERRORS 24

// A twin may iterate on friction twice as much as the run, and for a millisecond or so more. Its noise also
// gives it problems to solve where the run has none.
enum { SPARE_ITERATIONS = 1 << 15, ITERATIONS_PER_STEP = 1 << 10 };

enum { FIRST_SEED = 2 };

static TwinBudget budget_for(const Twin *twin, uint64_t steps, uint64_t friction_iterations) {
    return (TwinBudget){twin_allowance(twin, steps),
                        2 * friction_iterations + ITERATIONS_PER_STEP * steps + SPARE_ITERATIONS};
}

bool uncertainty_open(Uncertainty *uncertainty, const DriverKind *kind, const DriverSetup *setup,
                      Problem *problem) {
    const uint32_t count = shot_ball_count(setup->shot);
    DriverSetup own = *setup;
    own.is_perturbed = true;
    uncertainty->geometry = setup->geometry;
    uncertainty->size = twin_scene_size(setup);
    uncertainty->lost_at = memory_resize(NULL, count, sizeof *uncertainty->lost_at);
    for (uint32_t ball = 0; ball < count; ball++)
        uncertainty->lost_at[ball] = INFINITY;
    for (unsigned i = 0; i < NOISY_TWINS; i++) {
        NoisyTwin *noisy = &uncertainty->twins[i];
        noisy->marks = memory_new(count, sizeof *noisy->marks);
        if (!twin_open(&noisy->twin, kind, &own, FIRST_SEED + i, problem))
            return false;
        noisy->bias = random_split(noisy->twin.random, 0);
    }
    uncertainty->budget = budget_for(&uncertainty->twins->twin, 0, 0);
    return true;
}

void uncertainty_close(Uncertainty *uncertainty) {
    for (NoisyTwin *noisy = uncertainty->twins; noisy < uncertainty->twins + NOISY_TWINS; noisy++) {
        twin_close(&noisy->twin);
        free(noisy->marks);
    }
    free(uncertainty->lost_at);
}

// Of about `share` times each component, plus `extra`. One that has only changed its sign, as at a mirror
// along an axis, was not rounded at all. The noise is never near zero, or the twin might show nothing.
static Vec3 noise_for(Vec3 now, Vec3 before, real share, real extra, Random *random) {
    Vec3 noise = VEC3_ZERO;
    for (int axis = 0; axis < 3; axis++) {
        const real size = fabs(vec3_get(now, axis)), draw = (real)random_between(random, -1, 1);
        if (size != fabs(vec3_get(before, axis)))
            noise = vec3_with(noise, axis, (draw + copysign(REAL(0.5), draw)) * (share * size + extra));
    }
    return noise;
}

static NoiseMark mark_of(const Twin *twin, uint32_t ball) {
    const Driver *driver = twin->driver;
    Kinematics state = twin_view(twin, ball, driver->from).state;
    state.position = period_wrap(driver->setup.geometry->period, state.position);
    return (NoiseMark){driver->from, state, driver->kind->tally(driver, ball)};
}

// Truncation errors keep their sign, so the draws are the same each time. One that is far above rounding
// scales the whole twist, or a ball that rolls in an island would be made to slip.
static Twist noise_of_truncation(Twist now, Twist before, real truncation, Random bias) {
    const real speed = vec3_length(now.linear);
    if (truncation <= REAL_SQRT_EPSILON * speed || speed == 0)
        return (Twist){noise_for(now.linear, before.linear, 0, truncation, &bias), VEC3_ZERO};
    return twist_madd((Twist){0}, now, -truncation / (speed + truncation));
}

// For all the paths between two marks. Their rounding adds up like a random walk; but that of the numbers as
// typed, and any bias, is the same each time and adds up in step.
static Kinematics noise_between(const NoiseMark *before, const NoiseMark *now, real size, NoisyTwin *noisy) {
    Random *random = &noisy->twin.random;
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

// After a few steps of each ball, or a share of the run so far. The far greater errors of a stepwise stretch
// must not wait for that.
static Pause next_noise(const Driver *driver, uint64_t balls) {
    const uint64_t few = balls * (driver->is_on_fast_path ? FAST_INTERVAL
                                  : driver->steps < balls ? FIRST_INTERVAL
                                                          : INTERVAL),
                   share = driver->steps / NOISE_INTERVALS, usual = share > few ? share : few,
                   stepwise = balls * STEPWISE_INTERVAL;
    return (Pause){INFINITY, driver->steps + usual, driver->steps + (stepwise < usual ? stepwise : usual)};
}

// What the rounding of the ball's present path is relative to, besides its start: the surfaces, and its end.
// A surface that moves is also ahead or behind by the rounding of the clock.
static real size_of_path(const Twin *twin, uint32_t ball, real scene_size) {
    const Geometry *geometry = twin->driver->setup.geometry;
    const real end = smaller(twin_view(twin, ball, twin->driver->from).to, twin->shot.schedule.time);
    if (isinf(end))
        return scene_size;
    const Kinematics state = twin_view(twin, ball, end).state;
    return larger(scene_size, vec3_largest(period_wrap(geometry->period, state.position))) +
           (geometry->moves ? end * vec3_largest(state.twist.linear) : 0);
}

static bool add_noise(NoisyTwin *noisy, real size) {
    Twin *twin = &noisy->twin;
    const Driver *driver = twin->driver;
    const uint32_t count = shot_ball_count(&twin->shot);
    for (uint32_t ball = 0; ball < count; ball++) {
        const NoiseMark now = mark_of(twin, ball);
        twin->offsets[ball] = noise_between(&noisy->marks[ball], &now, size_of_path(twin, ball, size), noisy);
    }
    noisy->due = next_noise(driver, count);
    if (!twin_displace(twin) || !twin_run(twin, (Pause){0}))
        return false;
    for (uint32_t ball = 0; ball < count; ball++)
        noisy->marks[ball] = mark_of(twin, ball);
    return true;
}

static bool is_noise_due(const NoisyTwin *noisy) {
    const Driver *driver = noisy->twin.driver;
    return !driver->is_over &&
           driver->steps >= (driver->is_stepwise ? noisy->due.stepwise_steps : noisy->due.steps);
}

// To this time, or until it has had noise. False if it has failed, or has spent its budget.
static bool go_towards(NoisyTwin *noisy, real size, real time, TwinBudget most) {
    Twin *twin = &noisy->twin;
    noisy->due.time = time;
    return twin->driver->steps <= most.steps &&
           twin->driver->effort->friction_iterations <= most.friction_iterations &&
           twin_run(twin, noisy->due) && (!is_noise_due(noisy) || add_noise(noisy, size));
}

static bool go_to(NoisyTwin *noisy, real size, real time, TwinBudget most) {
    do {
        if (!go_towards(noisy, size, time, most))
            return false;
    } while (!twin_has_reached(&noisy->twin, time));
    return true;
}

static real size_around(const Uncertainty *uncertainty, Vec3 position) {
    return larger(uncertainty->size, vec3_largest(period_wrap(uncertainty->geometry->period, position)));
}

static void lose(Uncertainty *uncertainty, uint32_t ball, real time) {
    uncertainty->lost_at[ball] = smaller(uncertainty->lost_at[ball], time);
}

// Twins that have parted from each other have lost the run too. That is known without a row.
static void compare_twins(Uncertainty *uncertainty, real time) {
    const Twin *first = &uncertainty->twins[0].twin, *second = &uncertainty->twins[1].twin;
    uncertainty->is_done = true;
    for (uint32_t ball = 0; ball < shot_ball_count(&first->shot); ball++) {
        const BallView one = twin_view(first, ball, time), other = twin_view(second, ball, time);
        if (!(MARGIN * vec3_distance(one.state.position, other.state.position) / 2 <=
              LOST_SHARE * size_around(uncertainty, one.state.position)))
            lose(uncertainty, ball, time);
        uncertainty->is_done &= isfinite(uncertainty->lost_at[ball]) || (one.has_left && other.has_left);
    }
}

static void give_up(Uncertainty *uncertainty, real time) {
    for (uint32_t ball = 0; ball < shot_ball_count(&uncertainty->twins->twin.shot); ball++)
        lose(uncertainty, ball, time);
    uncertainty->is_done = true;
}

// The first twin leads, and wherever it gets noise the second catches up.
static void follow(Uncertainty *uncertainty, real time) {
    NoisyTwin *first = &uncertainty->twins[0], *second = &uncertainty->twins[1];
    const TwinBudget most = uncertainty->budget;
    for (bool is_there = false; !is_there && !uncertainty->is_done;) {
        const bool ok = go_towards(first, uncertainty->size, time, most);
        is_there = twin_has_reached(&first->twin, time);
        const real now = is_there ? time : first->twin.driver->from;
        if (!ok || !go_to(second, uncertainty->size, now, most))
            give_up(uncertainty, smaller(smaller(first->twin.driver->from, second->twin.driver->from), time));
        else if (!is_there)
            compare_twins(uncertainty, now);
    }
}

static bool is_on_fixed_surface(const Row *row, const Geometry *geometry) {
    const ContactPoint *contact = row->contact;
    return contact && contact->has_incoming && contact->surface < geometry->surface_count &&
           !surface_moves(&geometry->surfaces[contact->surface]);
}

static real delay_of_nearest_end(const BallView *twin, const Row *row) {
    const real earlier = twin->from - row->time, later = twin->to - row->time;
    return fabs(earlier) < fabs(later) ? earlier : later;
}

// How long after the row the twin has the row's contact. Its height above the surface tells that roughly. If
// its path begins or ends about then, that is the time.
static real delay_of_contact(const BallView *twin, const Row *row) {
    const ContactPoint *contact = row->contact;
    const real height = vec3_dot(contact->normal, vec3_sub(twin->state.position, row->position)),
               rising = vec3_dot(contact->normal, twin->state.twist.linear),
               speed = contact_point_impact_speed(contact);
    const real nearest = delay_of_nearest_end(twin, row);
    if (fabs(nearest) * speed < DELAY_SLACK * (fabs(height) + RESIDUE * vec3_largest(row->position)))
        return nearest;
    return speed > 0 ? -height / copysign(larger(fabs(rising), speed), rising) : 0;
}

static real distance_from(const BallView *twin, const Row *row) {
    const real delay = row->contact && row->contact->has_incoming ? delay_of_contact(twin, row) : 0;
    return vec3_length(
        vec3_madd(vec3_sub(twin->state.position, row->position), twin->state.twist.linear, delay));
}

static bool is_transition(const Row *row) {
    return row->event == EVENT_SLIDE || row->event == EVENT_ROLL || row->event == EVENT_LEAVE;
}

// A transition comes at the end of a path, or when the last bounces have died out after that. So it is as
// uncertain as that end, unless the twins' are so far apart that they must be different ones.
static real spread_of_transition(const BallView *one, const BallView *other, const Row *row, real size) {
    const real way =
        fabs(delay_of_nearest_end(one, row) - delay_of_nearest_end(other, row)) * vec3_length(row->velocity);
    return is_transition(row) && way < REAL_SQRT_EPSILON * size ? way : 0;
}

static real largest_coordinate(const Uncertainty *uncertainty, const Row *row) {
    return larger(larger(uncertainty->size, vec3_largest(row->position)),
                  vec3_largest(shot_ball(row->shot, row->ball)->position));
}

// What the twins need not show. There is the rounding of the row itself. Between surfaces, that of the clock
// and of their places also puts the ball ahead or behind. And on a fit, a ball slips or leaves only once a
// force is past its limit by more than the FORCE_ERROR.
static real least_uncertainty(const Uncertainty *uncertainty, const Row *row) {
    const Driver *twin = uncertainty->twins->twin.driver;
    const real size = largest_coordinate(uncertainty, row), around = size_around(uncertainty, row->position);
    if (is_on_fixed_surface(row, uncertainty->geometry) || vec3_is_zero(row->velocity))
        return ROUNDING * size;
    const bool is_late = (row->event == EVENT_SLIDE || row->event == EVENT_LEAVE) && row->time > 0 &&
                         twin->kind->tally(twin, row->ball).truncation > 0;
    return ROUNDING * (size + row->time * vec3_largest(row->velocity)) +
           (RESIDUE * (real)row->bounces + (is_late ? LATE_FORCE_ERRORS * FORCE_ERROR : 0)) * around;
}

// That of the paths for which the twins have had no noise yet.
static real truncation_pending(const NoisyTwin *noisy, const Row *row) {
    const Driver *driver = noisy->twin.driver;
    const NoiseMark *mark = &noisy->marks[row->ball];
    const real since = smaller(row->time, vec3_is_zero(row->velocity) ? driver->from : INFINITY) - mark->time;
    return larger(driver->kind->tally(driver, row->ball).truncation - mark->tally.truncation, 0) *
           larger(since, 0) / 2;
}

// In a scene that repeats, the ball may have gone any way since.
static real uncertainty_when_lost(const Uncertainty *uncertainty, const Row *row) {
    const real way = geometry_repeats(uncertainty->geometry)
                         ? (row->time - uncertainty->lost_at[row->ball]) * vec3_length(row->velocity)
                         : 0;
    return LOST_SIZES * largest_coordinate(uncertainty, row) + way;
}

real uncertainty_of(Uncertainty *uncertainty, const Row *row, const Driver *run) {
    if (run)
        uncertainty->budget =
            budget_for(&uncertainty->twins->twin, run->steps, run->effort->friction_iterations);
    if (row->event == EVENT_START)
        return least_uncertainty(uncertainty, row);
    follow(uncertainty, row->time);
    if (row->time >= uncertainty->lost_at[row->ball])
        return uncertainty_when_lost(uncertainty, row);
    const Twin *first = &uncertainty->twins[0].twin, *second = &uncertainty->twins[1].twin;
    const BallView one = twin_view(first, row->ball, row->time),
                   other = twin_view(second, row->ball, row->time);
    const real size = size_around(uncertainty, row->position);
    const real estimate =
        MARGIN *
            (hypot(distance_from(&one, row), distance_from(&other, row)) / sqrt(REAL(2.0)) +
             spread_of_transition(&one, &other, row, size) + truncation_pending(uncertainty->twins, row)) +
        first->driver->kind->tally(first->driver, row->ball).neglected * NEGLECTED_MARGIN;
    if (estimate <= LOST_SHARE * size)
        return estimate + least_uncertainty(uncertainty, row);
    lose(uncertainty, row->ball, row->time);
    return uncertainty_when_lost(uncertainty, row);
}

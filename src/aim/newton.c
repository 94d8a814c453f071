// Newton's method on the miss across the path, with one change: along the step that the miss answers least,
// it is taken as a parabola. Near the longest range that has two roots, one or none, and all three cases are
// then as easy as any other.
//
// A step between launches is a vector. Its part across the direction turns that, in radians, and its part
// along the direction changes the logarithm of the speed. So a small step is dv / |v|, and one tolerance
// serves all unknowns.
#include "aim/solutions.h"
#include "math/poly.h"

enum {
    ITERATIONS_MAX = 12,
    HALVINGS_MAX = 5,   // of a step
    DELTA_DIVISOR = 16, // when the delta is too large
    ROOTS_MAX = 3,      // from one guess: a cusp has three
    REACH_CELLS = 8,    // a hit that is further from its guess has a nearer guess
    NOISE_MARGIN = 16,  // how far the rounding in a simple path stays below approach_noise
    CHORD_MARGIN = 100, // a root is simple if the next is so many steps off, and its slopes differ less
    COMPASS_STEPS_MAX = 200,
};

// A delta that turns the last leg by more, in radians, is too large to give a slope.
#define DELTA_SPREAD 0.01

// What the higher terms of a finite difference leave of a miss that does not change, relative to the scene.
#define FLAT_CHANGE 0x1p-40

// A miss grows as a power of the speed, and the parabola that fits that has a false second root, further off
// than this step.
#define SPEED_ROOT_MAX 0.4

// A step that leaves more than this share of the miss has found its least value, which is no hit.
#define STALL_SHARE 0.99

typedef struct {
    const Aim *aim;
    real reach, delta; // sizes of steps
    Tally *tally;
    uint64_t limit; // on its work
} Newton;

// How the miss answers a small step of the launch.
typedef struct {
    Vec3 strong, weak; // the steps, at right angles; one unknown gives only the weak one
    Vec3 response;     // to the strong one
    // The miss along the `way` that is left to the weak one changes by slope s + quadratic s^2 in a step s.
    Vec3 way;
    real slope, quadratic;
    real drift; // the most that the weak one changes the time, for a step of 1
    real delta; // the step of the finite differences
} MissModel;

static int count_unknowns(const Aim *aim) {
    return aim->unknowns.angles + aim->unknowns.speed;
}

// With two unknowns, the unit vector that all steps are at right angles to.
static Vec3 normal_of_steps(const Aim *aim, Vec3 direction) {
    return aim->unknowns.speed ? aim->unknowns.axis : direction;
}

// Of unit length; zero if there are no unknowns.
static Vec3 any_step(const Aim *aim, Vec3 direction) {
    if (count_unknowns(aim) == 2)
        return vec3_any_across(normal_of_steps(aim, direction));
    return aim->unknowns.speed ? direction : vec3_cross(aim->unknowns.axis, direction);
}

// The speed grows by exp(asinh(x)): that is exp(x) to second order, and has the same bits with every C
// library.
static Polar take_step(const Aim *aim, Polar from, Vec3 step) {
    const real x = aim->unknowns.speed ? vec3_dot(step, from.direction) : 0,
               factor = fabs(x) + sqrt(1 + x * x);
    const Vec3 turn = aim->unknowns.angles > 0 ? vec3_madd(step, from.direction, -x) : VEC3_ZERO;
    return (Polar){vec3_add(from.direction, turn), from.speed * (x < 0 ? 1 / factor : factor)};
}

// The offset across the path. Unlike the whole offset, this is smooth where the leg ends at the target, as it
// does for a target on the floor.
static Vec3 aside(const Approach *approach) {
    return vec3_across(approach->offset, approach->along);
}

static bool try_step(Newton *newton, const Approach *from, Vec3 step, Approach *seen) {
    return newton->tally->work <= newton->limit &&
           attempt_match(newton->aim, take_step(newton->aim, from->launch, step), from, seen, newton->tally);
}

// False if the step leads to another kind of path.
static bool difference(Newton *newton, const Approach *at, Vec3 step, Vec3 *change, real *delay) {
    Approach seen;
    if (!try_step(newton, at, step, &seen) || !approaches_agree(at, &seen, DELTA_SPREAD))
        return false;
    *change = vec3_across(vec3_sub(aside(&seen), aside(at)), at->along);
    *delay = larger(*delay, fabs(seen.time - at->time));
    return true;
}

// The strong and the weak step are the eigenvectors of J^T J, where the columns a and b of the Jacobian J are
// the responses to any two steps at right angles.
static bool find_steps(Newton *newton, const Approach *at, real delta, MissModel *model) {
    const Vec3 normal = normal_of_steps(newton->aim, at->launch.direction);
    const Vec3 first = model->weak, second = vec3_cross(normal, first);
    Vec3 a, b;
    real delay = 0;
    if (!difference(newton, at, vec3_scale(first, delta), &a, &delay) ||
        !difference(newton, at, vec3_scale(second, delta), &b, &delay))
        return false;
    const real excess = (vec3_dot(a, a) - vec3_dot(b, b)) / 2, shared = vec3_dot(a, b);
    const real root = sqrt(excess * excess + shared * shared);
    Vec3 mix = excess >= 0 ? (Vec3){root + excess, shared, 0} : (Vec3){shared, root - excess, 0};
    mix = vec3_is_zero(mix) ? vec3_axis(0) : vec3_unit(mix);
    model->strong = vec3_madd(vec3_scale(first, mix.x), second, mix.y);
    model->weak = vec3_cross(normal, model->strong);
    const Vec3 change = vec3_madd(vec3_scale(a, mix.x), b, mix.y);
    if (vec3_length(change) > approach_noise(at, newton->aim))
        model->response = vec3_divide(change, delta);
    return true;
}

static bool fit_with(Newton *newton, const Approach *at, real delta, MissModel *model) {
    *model = (MissModel){.weak = any_step(newton->aim, at->launch.direction), .delta = delta};
    Vec3 change[2];
    real delay = 0;
    if ((count_unknowns(newton->aim) == 2 && !find_steps(newton, at, delta, model)) ||
        !difference(newton, at, vec3_scale(model->weak, delta), &change[0], &delay) ||
        !difference(newton, at, vec3_scale(model->weak, -delta), &change[1], &delay))
        return false;
    model->drift = vec3_is_zero(model->response) ? INFINITY : delay / delta;
    for (int i = 0; i < 2 && !vec3_is_zero(model->response); i++)
        change[i] = vec3_across(change[i], vec3_unit(model->response));
    const Vec3 greater = change[vec3_length(change[1]) > vec3_length(change[0])];
    const real noise = approach_noise(at, newton->aim);
    if (vec3_length(greater) <= noise + FLAT_CHANGE * newton->aim->geometry->solids.size * delta / AIM_DELTA)
        return true;
    model->way = vec3_unit(greater);
    const real ahead = vec3_dot(change[0], model->way), behind = vec3_dot(change[1], model->way);
    model->slope = (ahead - behind) / (2 * delta);
    model->quadratic = fabs(ahead + behind) > noise ? (ahead + behind) / (2 * delta * delta) : 0;
    return true;
}

static bool fit(Newton *newton, const Approach *at, MissModel *model) {
    real delta = newton->delta;
    while (delta >= AIM_DELTA_MIN && !fit_with(newton, at, delta, model))
        delta /= (real)DELTA_DIVISOR;
    return delta >= AIM_DELTA_MIN;
}

static bool is_flat(const MissModel *model) {
    return model->slope == 0 && model->quadratic == 0;
}

static Vec3 newton_step(const MissModel *model, const Approach *at, real noise) {
    const real strength = vec3_dot(model->response, model->response);
    return vec3_madd(vec3_scale(model->weak, nearer_root(vec3_dot(aside(at), model->way), model->slope,
                                                         model->quadratic, noise)),
                     model->strong, strength > 0 ? -vec3_dot(aside(at), model->response) / strength : 0);
}

// Takes the step, or a part of it, and moves the model along. False if none gets nearer. A step from the tip
// between two close roots may miss by more at first, to second order, so a hit is always good enough.
static bool line_search(Newton *newton, Approach *at, MissModel *model, Vec3 step, real noise) {
    const real before = vec3_length(aside(at));
    Approach seen;
    for (int i = 0; i < (before > noise ? HALVINGS_MAX : 1); i++, step = vec3_scale(step, 0.5))
        if (try_step(newton, at, step, &seen) &&
            (vec3_length(aside(&seen)) < larger(before, noise) ||
             (approach_hits(&seen, newton->aim) && vec3_length(step) > AIM_DELTA_MIN))) {
            *at = seen;
            model->slope += 2 * model->quadratic * vec3_dot(step, model->weak);
            return true;
        }
    return false;
}

// Moves the approach towards the hit. False if no slope can be taken where it ends. Close to a simple root
// the model still holds after a step, and is not fitted again (the chord method).
static bool converge(Newton *newton, Approach *at, MissModel *model) {
    bool holds = false;
    for (int i = 0; holds || fit(newton, at, model); i++) {
        const real noise = approach_noise(at, newton->aim) / (real)NOISE_MARGIN,
                   before = vec3_length(aside(at));
        const Vec3 step = newton_step(model, at, noise);
        const real size = vec3_length(step);
        if (i == ITERATIONS_MAX || size <= RESIDUE / 4 || size > newton->reach ||
            !line_search(newton, at, model, step, noise))
            return true;
        const real after = vec3_length(aside(at));
        if ((!approach_hits(at, newton->aim) && after > STALL_SHARE * before) ||
            (size < AIM_DELTA_MIN && after < (real)NOISE_MARGIN * noise))
            return true;
        holds = size < model->delta &&
                fabs(model->slope) > larger((real)CHORD_MARGIN * fabs(model->quadratic) * size,
                                            vec3_length(model->response) / (real)CHORD_MARGIN);
    }
    return false;
}

// The step s at which |slope| s + |quadratic| s^2 = miss.
static real step_to_miss_by(const MissModel *model, real miss) {
    return nearer_root(-miss, fabs(model->slope), fabs(model->quadratic), 0);
}

// Adds the hit near `at`, if there is one. Returns the step from it to the parabola's other root, or zero.
static Vec3 find_hit(Newton *newton, Approach *at, Solutions *solutions) {
    const Aim *aim = newton->aim;
    MissModel model = {0};
    if (!converge(newton, at, &model))
        model = (MissModel){0};
    if (!approach_hits(at, aim))
        return VEC3_ZERO;
    const real other = model.quadratic != 0 ? -model.slope / model.quadratic : INFINITY;
    Solution solution = {
        *at,         AIM_DELTA,     is_flat(&model) && model.delta == AIM_DELTA,
        model.drift, newton->reach, floor_is_along(&aim->floor, at->launch.direction, ROUNDING)};
    // The same hit is any launch that hits, up to a quarter of the way to the other root. But two solutions
    // for one hit may each be off by the same error, to opposite sides.
    if (!is_flat(&model) && !floor_is_along(&aim->floor, at->launch.direction, AIM_DELTA))
        solution.step_tolerance =
            larger(smaller(step_to_miss_by(&model, approach_tolerance(at, aim)), fabs(other) / 4),
                   2 * step_to_miss_by(&model, at->miss + approach_noise(at, aim) / (real)NOISE_MARGIN)) +
            ROUNDING;
    ARRAY_PUSH(*solutions, solution);
    const real reach = aim->unknowns.speed ? smaller(newton->reach, SPEED_ROOT_MAX) : newton->reach;
    return fabs(other) > solution.step_tolerance && fabs(other) < reach ? vec3_scale(model.weak, other)
                                                                        : VEC3_ZERO;
}

void newton_solve(const Aim *aim, Approach at, real spacing, uint64_t work, Solutions *solutions,
                  Tally *tally) {
    spacing = spacing > 0 ? spacing : (real)DELTA_DIVISOR * AIM_DELTA;
    Newton newton = {aim, (real)REACH_CELLS * spacing, smaller(larger(spacing / 4, AIM_DELTA_MIN), AIM_DELTA),
                     tally, tally->work + work};
    for (int roots = 1;; roots++) {
        const Vec3 step = find_hit(&newton, &at, solutions);
        if (roots == ROOTS_MAX || vec3_is_zero(step) || !try_step(&newton, &at, step, &at))
            break;
    }
}

void compass_search(const Aim *aim, real spacing, uint64_t work, Tally *tally) {
    const uint64_t limit = tally->work + work;
    for (int i = 0; i < COMPASS_STEPS_MAX && spacing > AIM_DELTA_MIN && tally->work <= limit; i++) {
        const Approach best = tally->nearest;
        const Vec3 normal = normal_of_steps(aim, best.launch.direction);
        Vec3 step = any_step(aim, best.launch.direction);
        for (int k = 0; k < 2 * count_unknowns(aim); k++) {
            free(attempt_run(aim, take_step(aim, best.launch, vec3_scale(step, spacing)), tally).items);
            step = count_unknowns(aim) == 2 ? vec3_cross(normal, step) : vec3_scale(step, -1);
        }
        if (tally->nearest.miss == best.miss)
            spacing /= 2;
    }
}

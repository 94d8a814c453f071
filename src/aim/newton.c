// Newton's method on the miss across the path, with one change: along the step that it answers least, the
// miss is taken as a parabola. Near the longest range that has two roots, one or none, and all three cases
// are then as easy as any other.
#include "aim/newton.h"

#include "math/root.h"

#include <stdlib.h>

#define ITERATIONS_MAX 12
#define HALVINGS_MAX 5
#define DELTA_DIVISOR 16
#define TWINS_MAX 2   // a cusp has three roots
#define REACH_CELLS 8 // a hit that is further from its guess has a nearer one
#define REACH_TIMES 4 // and so has one that is so many times as late
#define DESCENTS_MAX 200
#define NOISE_MARGIN 16 // how far the rounding in a simple path stays below pass_noise

// A delta that turns the last leg by more, in radians, is too large to give a slope.
#define DELTA_SPREAD 0.01

// What the higher terms of a finite difference leave of a miss that does not change, relative to the scene.
#define FLAT_CHANGE 0x1p-40

// A smaller step leaves a launch as it is.
#define STEP_MIN (RESIDUE / 4)

// Launches within this share of the way to a hit's twin may be taken for the hit itself.
#define TWIN_SHARE 0.25

// A miss grows as a power of the speed, and the parabola that fits that has a false twin further off than
// this.
#define SPEED_TWIN_MAX 0.4

// A step that leaves more than this share of the miss has found its least value, which is no hit.
#define STALL_SHARE 0.99

// A step that ends within this share of its length from a known hit is on its way there.
#define HOMING_SHARE 0.25

// Two solutions for one hit may each be off by the same error, to opposite sides.
#define ERROR_SUM 2

typedef struct {
    const Aim *aim;
    real reach, delta; // sizes of steps
    Passes passes;
    const Solutions *known; // from earlier guesses
    Solutions *solutions;   // from this one
    Tally *tally;
    uint64_t limit; // on its work
} Newton;

// How the miss answers a small step of the launch.
typedef struct {
    Vec3 strong, weak; // the steps, at right angles; one unknown gives only the weak one
    Vec3 response;     // to the strong one
    // What the weak one must make zero, after a step s: value + slope s + quadratic s^2.
    real value, slope, quadratic;
    real drift; // the most that the weak one changes the time, for a step of 1
    real delta; // the step of the finite differences
} MissModel;

// Unlike the offset, this is smooth where the leg ends at the target, as it does for a target on the floor.
static Vec3 aside(const Pass *pass) {
    return vec3_across(pass->offset, pass->along);
}

static bool try_step(Newton *newton, const Pass *from, Vec3 step, Pass *seen) {
    if (newton->tally->work > newton->limit)
        return false;
    attempt_repeat(&newton->passes, newton->aim, space_step(&newton->aim->space, from->launch, step), from,
                   newton->tally);
    const Pass *match = passes_match(&newton->passes, from);
    if (match)
        *seen = *match;
    return match;
}

// False if the step leads to another kind of path.
static bool difference(Newton *newton, const Pass *at, Vec3 step, Vec3 *change, real *delay) {
    Pass seen;
    if (!try_step(newton, at, step, &seen) || !passes_agree(at, &seen, DELTA_SPREAD))
        return false;
    *change = vec3_across(vec3_sub(aside(&seen), aside(at)), at->along);
    *delay = larger(*delay, fabs(seen.time - at->time));
    return true;
}

// The principal axes of the responses to any two steps.
static bool find_steps(Newton *newton, const Pass *at, real delta, MissModel *model) {
    const Vec3 normal = space_normal(&newton->aim->space, at->launch.direction);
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
    if (vec3_length(change) > pass_noise(at, newton->aim))
        model->response = vec3_divide(change, delta);
    return true;
}

static bool fit_with(Newton *newton, const Pass *at, real delta, MissModel *model) {
    const Space *space = &newton->aim->space;
    *model = (MissModel){.weak = space_tangent(space, at->launch.direction), .delta = delta};
    Vec3 change[2];
    real delay = 0;
    if ((space_unknowns(space) == 2 && !find_steps(newton, at, delta, model)) ||
        !difference(newton, at, vec3_scale(model->weak, delta), &change[0], &delay) ||
        !difference(newton, at, vec3_scale(model->weak, -delta), &change[1], &delay))
        return false;
    model->drift = vec3_is_zero(model->response) ? INFINITY : delay / delta;
    for (int i = 0; i < 2 && !vec3_is_zero(model->response); i++)
        change[i] = vec3_across(change[i], vec3_unit(model->response));
    const Vec3 greater = change[vec3_length(change[1]) > vec3_length(change[0])];
    const real noise = pass_noise(at, newton->aim);
    if (vec3_length(greater) <= noise + FLAT_CHANGE * newton->aim->geometry->solids.size * delta / AIM_DELTA)
        return true;
    const Vec3 way = vec3_unit(greater);
    const real ahead = vec3_dot(change[0], way), behind = vec3_dot(change[1], way);
    model->value = vec3_dot(aside(at), way);
    model->slope = (ahead - behind) / (2 * delta);
    model->quadratic = fabs(ahead + behind) > noise ? (ahead + behind) / (2 * delta * delta) : 0;
    return true;
}

static bool fit(Newton *newton, const Pass *at, MissModel *model) {
    real delta = newton->delta;
    while (delta >= AIM_DELTA_MIN && !fit_with(newton, at, delta, model))
        delta /= DELTA_DIVISOR;
    return delta >= AIM_DELTA_MIN;
}

static bool is_flat(const MissModel *model) {
    return model->slope == 0 && model->quadratic == 0;
}

static Vec3 newton_step(const MissModel *model, const Pass *at, real noise) {
    const real strength = vec3_dot(model->response, model->response);
    return vec3_madd(
        vec3_scale(model->weak, nearer_root(model->value, model->slope, model->quadratic, noise)),
        model->strong, strength > 0 ? -vec3_dot(aside(at), model->response) / strength : 0);
}

// False if neither the step nor a part of it gets nearer.
static bool line_search(Newton *newton, Pass *at, Vec3 step, real noise) {
    const real before = vec3_length(aside(at));
    Pass seen;
    for (int i = 0; i < (before > noise ? HALVINGS_MAX : 1); i++, step = vec3_scale(step, 0.5))
        if (try_step(newton, at, step, &seen) && vec3_length(aside(&seen)) < larger(before, noise)) {
            *at = seen;
            return true;
        }
    return false;
}

static bool homes_in_on(const Solutions *hits, const Pass *from, const Pass *to) {
    const real near = HOMING_SHARE * polar_distance(from->launch, to->launch), soon = HOMING_SHARE * to->time;
    ARRAY_EACH(const Solution, hit, *hits)
        if (hit->pass.faces == to->faces && !hit->in_family && fabs(hit->pass.time - to->time) < soon &&
            polar_distance(hit->pass.launch, to->launch) < near)
            return true;
    return false;
}

// After this step, more would find no hit, or none that is new.
static bool is_in_vain(const Newton *newton, const Pass *from, const Pass *to) {
    return !pass_hits(to, newton->aim) &&
           (vec3_length(aside(to)) > STALL_SHARE * vec3_length(aside(from)) ||
            homes_in_on(newton->known, from, to) || homes_in_on(newton->solutions, from, to));
}

// Moves the pass towards the hit. False if no slope can be taken where it ends.
static bool converge(Newton *newton, Pass *at, MissModel *model) {
    for (int i = 0; fit(newton, at, model); i++) {
        const Pass from = *at;
        const real noise = pass_noise(at, newton->aim) / NOISE_MARGIN;
        const Vec3 step = newton_step(model, at, noise);
        const real size = vec3_length(step);
        if (i == ITERATIONS_MAX || size <= STEP_MIN || size > newton->reach ||
            !line_search(newton, at, step, noise) || is_in_vain(newton, &from, at) ||
            (size < AIM_DELTA_MIN && vec3_length(aside(at)) < NOISE_MARGIN * noise))
            return true;
    }
    return false;
}

// How far the launch can change before the miss has grown by this much.
static real leeway(const MissModel *model, real miss) {
    return nearer_root(-miss, fabs(model->slope), fabs(model->quadratic), 0);
}

// Then all within a delta is one hit.
static bool is_vague(const MissModel *model, const Pass *at, const Aim *aim) {
    return is_flat(model) || aim_is_nearly_level(aim, at->launch.direction);
}

// Returns the step from the hit to a twin, or zero.
static Vec3 find_hit(Newton *newton, Pass *at) {
    MissModel model = {0};
    if (!converge(newton, at, &model))
        model = (MissModel){0};
    if (!pass_hits(at, newton->aim))
        return VEC3_ZERO;
    const real twin = model.quadratic != 0 ? -model.slope / model.quadratic : INFINITY;
    Solution solution = {*at,         AIM_DELTA,     is_flat(&model) && model.delta == AIM_DELTA,
                         model.drift, newton->reach, aim_is_level(newton->aim, at->launch.direction)};
    if (!is_vague(&model, at, newton->aim))
        solution.step_tolerance =
            larger(smaller(leeway(&model, pass_tolerance(at, newton->aim)), TWIN_SHARE * fabs(twin)),
                   ERROR_SUM * leeway(&model, at->miss + pass_noise(at, newton->aim) / NOISE_MARGIN)) +
            ROUNDING;
    ARRAY_PUSH(*newton->solutions, solution);
    const real reach = newton->aim->space.scales ? smaller(newton->reach, SPEED_TWIN_MAX) : newton->reach;
    return fabs(twin) > solution.step_tolerance && fabs(twin) < reach ? vec3_scale(model.weak, twin)
                                                                      : VEC3_ZERO;
}

void newton_refine(const Aim *aim, const Guess *guess, uint64_t work, const Solutions *known,
                   Solutions *solutions, Tally *tally) {
    Aim sooner = *aim; // since the ball may slide on for long after it has passed
    if (guess->pass.time > 0 && !aim->goal.rest)
        sooner.shot.schedule.time = smaller(aim->shot.schedule.time, REACH_TIMES * guess->pass.time);
    const real spacing = guess->spacing > 0 ? guess->spacing : DELTA_DIVISOR * AIM_DELTA;
    Newton newton = {&sooner,
                     REACH_CELLS * spacing,
                     smaller(larger(spacing / PATCH_CELLS, AIM_DELTA_MIN), AIM_DELTA),
                     .known = known,
                     solutions,
                     tally,
                     tally->work + work};
    Pass at = guess->pass;
    for (int twins = 0;; twins++) {
        const Vec3 twin = find_hit(&newton, &at);
        if (twins == TWINS_MAX || vec3_is_zero(twin) || !try_step(&newton, &at, twin, &at))
            break;
    }
    free(newton.passes.items);
}

// A compass search, since the least miss may lie on an edge, or where the time runs out.
void compass_search(const Aim *aim, real spacing, uint64_t work, Tally *tally) {
    const Space *space = &aim->space;
    const int unknowns = space_unknowns(space);
    const uint64_t limit = tally->work + work;
    Passes passes = {0};
    for (int i = 0; i < DESCENTS_MAX && spacing > AIM_DELTA_MIN && tally->work <= limit; i++) {
        const Pass best = tally->nearest;
        const Vec3 normal = space_normal(space, best.launch.direction);
        Vec3 step = space_tangent(space, best.launch.direction);
        for (int k = 0; k < 2 * unknowns; k++) {
            attempt_run(&passes, aim, space_step(space, best.launch, vec3_scale(step, spacing)), tally);
            step = unknowns == 2 ? vec3_cross(normal, step) : vec3_scale(step, -1);
        }
        if (tally->nearest.miss == best.miss)
            spacing /= 2;
    }
    free(passes.items);
}

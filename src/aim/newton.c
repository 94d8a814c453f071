// Newton's method on the miss across the path, with one change: along the turn that it answers least, the
// miss is taken as a parabola. Near the longest range that has two roots, one or none, and all three cases
// are then as easy as any other.
#include "aim/newton.h"

#include <stdlib.h>

#define STEPS_MAX 12
#define HALVINGS_MAX 5
#define DELTA_DIVISOR 16
#define TWINS_MAX 2   // a cusp has three roots
#define REACH_CELLS 8 // a hit that is further from its guess has a nearer one
#define REACH_TIMES 4 // and so has one that is so many times as late
#define DESCENTS_MAX 200
#define NOISE_MARGIN 16 // how far the rounding in a simple path stays below pass_noise

// A delta that turns the last leg by more, in radians, is too large to give a slope.
#define DELTA_SPREAD 0.01

// A smaller turn, in radians, leaves a direction as it is.
#define TURN_MIN (RESIDUE / 4)

// Directions within this share of the way to a hit's twin may be taken for the hit itself.
#define TWIN_SHARE 0.25

// Two solutions for one hit may each be off by the same error, to opposite sides.
#define ERROR_SUM 2

typedef struct {
    const Aim *aim;
    Vec3 axis;
    real reach, delta; // in radians
    Passes passes;
    Solutions *solutions;
    Tally *tally;
    uint64_t limit; // on its work
} Newton;

// How the miss answers a small turn of the launch.
typedef struct {
    Vec3 strong, weak; // the turns, at right angles; a ring has only the weak one
    Vec3 response;     // to the strong one
    // What the weak one must make zero, after a turn s: value + slope s + quadratic s^2.
    real value, slope, quadratic;
    real drift; // the most that the weak one changes the time, for each radian
    real delta; // the step of the finite differences
} MissModel;

// Unlike the offset, this is smooth where the leg ends at the target, as it does for a target on the floor.
static Vec3 aside(const Pass *pass) {
    return vec3_across(pass->offset, pass->along);
}

static bool try_turn(Newton *newton, const Pass *from, Vec3 turn, Pass *seen) {
    if (newton->tally->work > newton->limit)
        return false;
    attempt_repeat(&newton->passes, newton->aim, vec3_add(from->direction, turn), from, newton->tally);
    const Pass *match = passes_match(&newton->passes, from);
    if (match)
        *seen = *match;
    return match;
}

// False if the turn leads to another kind of path.
static bool difference(Newton *newton, const Pass *at, Vec3 turn, Vec3 *change, real *delay) {
    Pass seen;
    if (!try_turn(newton, at, turn, &seen) || !passes_agree(at, &seen, DELTA_SPREAD))
        return false;
    *change = vec3_across(vec3_sub(aside(&seen), aside(at)), at->along);
    *delay = larger(*delay, fabs(seen.time - at->time));
    return true;
}

// The principal axes of the responses to any two turns.
static bool find_turns(Newton *newton, const Pass *at, real delta, MissModel *model) {
    const Vec3 first = vec3_any_across(at->direction), second = vec3_cross(at->direction, first);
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
    model->weak = vec3_cross(at->direction, model->strong);
    const Vec3 change = vec3_madd(vec3_scale(a, mix.x), b, mix.y);
    if (vec3_length(change) > pass_noise(at, newton->aim))
        model->response = vec3_divide(change, delta);
    return true;
}

static bool fit_with(Newton *newton, const Pass *at, real delta, MissModel *model) {
    *model = (MissModel){.weak = vec3_cross(newton->axis, at->direction), .delta = delta};
    Vec3 change[2];
    real delay = 0;
    if ((vec3_is_zero(newton->axis) && !find_turns(newton, at, delta, model)) ||
        !difference(newton, at, vec3_scale(model->weak, delta), &change[0], &delay) ||
        !difference(newton, at, vec3_scale(model->weak, -delta), &change[1], &delay))
        return false;
    model->drift = vec3_is_zero(model->response) ? INFINITY : delay / delta;
    for (int i = 0; i < 2 && !vec3_is_zero(model->response); i++)
        change[i] = vec3_across(change[i], vec3_unit(model->response));
    const Vec3 greater = change[vec3_length(change[1]) > vec3_length(change[0])];
    const real noise = pass_noise(at, newton->aim);
    if (vec3_length(greater) <= noise + RESOLUTION * newton->aim->geometry->solids.size * delta / AIM_DELTA)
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

// The root nearer to zero. If there is none, or rounding cannot tell two apart, the parabola's tip.
static real solve(real value, real slope, real quadratic, real noise) {
    const real square = slope * slope - 4 * quadratic * value;
    if (square <= 4 * fabs(quadratic) * noise)
        return quadratic != 0 ? -slope / (2 * quadratic) : 0;
    return -2 * value / (slope + copysign(sqrt(square), slope));
}

static Vec3 newton_turn(const MissModel *model, const Pass *at, real noise) {
    const real strength = vec3_dot(model->response, model->response);
    return vec3_madd(vec3_scale(model->weak, solve(model->value, model->slope, model->quadratic, noise)),
                     model->strong, strength > 0 ? -vec3_dot(aside(at), model->response) / strength : 0);
}

// False if neither the turn nor a part of it gets nearer.
static bool line_search(Newton *newton, Pass *at, Vec3 turn, real noise) {
    const real before = vec3_length(aside(at));
    Pass seen;
    for (int i = 0; i < (before > noise ? HALVINGS_MAX : 1); i++, turn = vec3_scale(turn, 0.5))
        if (try_turn(newton, at, turn, &seen) && vec3_length(aside(&seen)) < larger(before, noise)) {
            *at = seen;
            return true;
        }
    return false;
}

// Moves the pass towards the hit. False if no slope can be taken where it ends.
static bool converge(Newton *newton, Pass *at, MissModel *model) {
    for (int i = 0; fit(newton, at, model); i++) {
        const real noise = pass_noise(at, newton->aim) / NOISE_MARGIN;
        const Vec3 turn = newton_turn(model, at, noise);
        const real size = vec3_length(turn);
        if (i == STEPS_MAX || size <= TURN_MIN || size > newton->reach ||
            !line_search(newton, at, turn, noise) ||
            (size < AIM_DELTA_MIN && vec3_length(aside(at)) < NOISE_MARGIN * noise))
            return true;
    }
    return false;
}

// How far the launch can turn before the miss has grown by this much.
static real leeway(const MissModel *model, real miss) {
    return solve(-miss, fabs(model->slope), fabs(model->quadratic), 0);
}

// Then all within a delta is one hit.
static bool is_vague(const MissModel *model, const Pass *at, const Aim *aim) {
    return is_flat(model) || aim_is_nearly_level(aim, at->direction);
}

// Returns the turn from the hit to a twin, or zero.
static Vec3 find_hit(Newton *newton, Pass *at) {
    MissModel model = {0};
    if (!converge(newton, at, &model))
        model = (MissModel){0};
    if (!pass_hits(at, newton->aim))
        return VEC3_ZERO;
    const real twin = model.quadratic != 0 ? -model.slope / model.quadratic : INFINITY;
    Solution solution = {*at,         AIM_DELTA,     is_flat(&model) && model.delta == AIM_DELTA,
                         model.drift, newton->reach, aim_is_level(newton->aim, at->direction)};
    if (!is_vague(&model, at, newton->aim))
        solution.angle_tolerance =
            larger(smaller(leeway(&model, pass_tolerance(at, newton->aim)), TWIN_SHARE * fabs(twin)),
                   ERROR_SUM * leeway(&model, at->miss + pass_noise(at, newton->aim) / NOISE_MARGIN)) +
            ROUNDING;
    newton->tally->out_of_memory |= !ARRAY_PUSH(*newton->solutions, solution);
    return fabs(twin) > solution.angle_tolerance && fabs(twin) < newton->reach ? vec3_scale(model.weak, twin)
                                                                               : VEC3_ZERO;
}

void newton_refine(const Aim *aim, const Guess *guess, uint64_t work, Solutions *solutions, Tally *tally) {
    Aim sooner = *aim; // since the ball may slide on for long after it has passed
    if (guess->pass.time > 0)
        sooner.shot.schedule.time = smaller(aim->shot.schedule.time, REACH_TIMES * guess->pass.time);
    const real spacing = guess->spacing > 0 ? guess->spacing : DELTA_DIVISOR * AIM_DELTA;
    Newton newton = {&sooner,
                     guess->axis,
                     REACH_CELLS * spacing,
                     smaller(larger(spacing / PATCH_CELLS, AIM_DELTA_MIN), AIM_DELTA),
                     .solutions = solutions,
                     tally,
                     tally->work + work};
    Pass at = guess->pass;
    for (int twins = 0;; twins++) {
        const Vec3 twin = find_hit(&newton, &at);
        if (twins == TWINS_MAX || vec3_is_zero(twin) || !try_turn(&newton, &at, twin, &at))
            break;
    }
    free(newton.passes.items);
}

// A compass search, since the least miss may lie on an edge, or where the time runs out.
void compass_search(const Aim *aim, Vec3 axis, real spacing, uint64_t work, Tally *tally) {
    const uint64_t limit = tally->work + work;
    Passes passes = {0};
    for (int i = 0; i < DESCENTS_MAX && spacing > AIM_DELTA_MIN && tally->work <= limit; i++) {
        const Pass best = tally->nearest;
        Vec3 turn = vec3_is_zero(axis) ? vec3_any_across(best.direction) : vec3_cross(axis, best.direction);
        for (int k = 0; k < 4; k++, turn = vec3_cross(best.direction, turn))
            if (k % 2 == 0 || vec3_is_zero(axis))
                attempt_run(&passes, aim, vec3_madd(best.direction, turn, spacing), tally);
        if (tally->nearest.miss == best.miss)
            spacing /= 2;
    }
    free(passes.items);
}

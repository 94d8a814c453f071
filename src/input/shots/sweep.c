#include "input/shots/sweep.h"

#include "input/text/number.h"

#include <stdlib.h>

enum { USUAL_REPEATS = 1000, USUAL_SEED = 1 };

static bool is_random(const Sweep *sweep) {
    return sweep->kind == SWEEP_UNIFORM || sweep->kind == SWEEP_NORMAL;
}

static uint64_t grid_size(const Sweeps *sweeps) {
    uint64_t size = 1;
    for (int i = 0; i < sweeps->count; i++)
        size *= is_random(&sweeps->at[i]) ? 1 : sweeps->at[i].count;
    return size;
}

static uint64_t repeats_of(const Sweeps *sweeps) {
    return !sweeps->random ? 1 : isnan(sweeps->repeats) ? USUAL_REPEATS : (uint64_t)sweeps->repeats;
}

static bool check_fits(const Sweeps *sweeps, const Sweep *sweep, Problem *problem) {
    const bool was_random = sweeps->random >> sweep->parameter & 1;
    if (sweeps_parameters(sweeps) >> sweep->parameter & 1)
        return REFUSE(problem, "%s is %s; leave one out", parameter_names[sweep->parameter],
                      was_random != is_random(sweep) ? "both swept and varied"
                      : was_random                   ? "varied twice"
                                                     : "swept twice");
    return sweep->count <= (uint64_t)WHOLE_MAX / grid_size(sweeps) ||
           REFUSE(problem, "the grid has more than the limit of 9e15 shots; use fewer steps");
}

bool sweeps_add(Sweeps *sweeps, Slice text, bool random, Problem *problem) {
    Sweep sweep;
    if (!sweep_read(text, random, &sweep, problem) || !check_fits(sweeps, &sweep, problem)) {
        free(sweep.list);
        return false;
    }
    sweeps->random |= (unsigned)random << sweep.parameter;
    sweeps->at[sweeps->count++] = sweep;
    return true;
}

// By its name, so that the draws depend neither on the order of the options nor on that of the parameters.
static Random stream_of(Parameter parameter, real seed) {
    Random random = {isnan(seed) ? USUAL_SEED : (uint64_t)seed};
    for (const char *letter = parameter_names[parameter]; *letter; letter++)
        random = random_split(random, (unsigned char)*letter);
    return random_split(random, 0);
}

bool sweeps_finish(Sweeps *sweeps, Problem *problem) {
    if (!sweeps->random && !(isnan(sweeps->repeats) && isnan(sweeps->seed)))
        return REFUSE(problem, "%s is for random shots; add --vary, or leave it out",
                      isnan(sweeps->repeats) ? "--seed" : "--count");
    for (Sweep *sweep = sweeps->at; sweep < sweeps->at + sweeps->count; sweep++)
        if (is_random(sweep)) {
            sweep->count = repeats_of(sweeps);
            sweep->random = stream_of(sweep->parameter, sweeps->seed);
        }
    return repeats_of(sweeps) <= (uint64_t)WHOLE_MAX / grid_size(sweeps) ||
           REFUSE(problem, "--count: with the sweeps, that is more than the limit of 9e15 shots; use fewer");
}

void sweeps_free(Sweeps *sweeps) {
    while (sweeps->count > 0)
        free(sweeps->at[--sweeps->count].list);
}

unsigned sweeps_parameters(const Sweeps *sweeps) {
    unsigned swept = 0;
    for (int i = 0; i < sweeps->count; i++)
        swept |= 1U << sweeps->at[i].parameter;
    return swept;
}

uint64_t sweeps_size(const Sweeps *sweeps) {
    return grid_size(sweeps) * repeats_of(sweeps);
}

// One division, so that a step between whole numbers is the nearest double to what it should be.
static real step_of(const Sweep *sweep, uint64_t step) {
    if (step == 0 || step + 1 == sweep->count)
        return step == 0 ? sweep->from : sweep->to;
    const real steps = (real)(sweep->count - 1), done = (real)step;
    const real value = sum_or_zero(sweep->from * (steps - done), sweep->to * done) / steps;
    return smaller(larger(value, smaller(sweep->from, sweep->to)), larger(sweep->from, sweep->to));
}

void sweeps_point(const Sweeps *sweeps, uint64_t index, Variation *point) {
    point->given = 0;
    index /= repeats_of(sweeps);
    for (int i = sweeps->count - 1; i >= 0; i--) {
        const Sweep *sweep = &sweeps->at[i];
        if (is_random(sweep))
            continue;
        const uint64_t step = index % sweep->count;
        variation_set(point, sweep->parameter, sweep->list ? sweep->list[step] : step_of(sweep, step));
        index /= sweep->count;
    }
}

static real draw(const Sweep *sweep, Random random) {
    if (sweep->kind == SWEEP_NORMAL)
        return sweep->mean + sweep->deviation * random_normal(&random);
    return smaller(sweep->from + (sweep->to - sweep->from) * random_between(&random, 0, 1), sweep->to);
}

bool sweeps_draw(const Sweeps *sweeps, uint64_t shot, unsigned attempt, Variation *point, Problem *problem) {
    bool ok = true;
    for (const Sweep *sweep = sweeps->at; sweep < sweeps->at + sweeps->count; sweep++) {
        if (!is_random(sweep))
            continue;
        const real value = draw(sweep, random_split(random_split(sweep->random, shot), attempt));
        variation_set(point, sweep->parameter, value);
        ok = ok && ((number_check_size(value, problem) &&
                     value_check(value, parameter_range(sweep->parameter), problem)) ||
                    LOCATE(problem, "%s", parameter_names[sweep->parameter]));
    }
    return ok;
}

#include "input/shots/sweep.h"

#define SYNTAX "NAME:FROM:TO:COUNT with colons, such as angle:0:90:10"

static bool read_steps(Slice text, Sweep *sweep, Problem *problem) {
    real value[3];
    Numbers numbers;
    const bool ok = numbers_parse(text, &numbers, problem) &&
                    numbers_match(&numbers, &(FieldForm){.scalars = 3, .syntax = SYNTAX}, problem);
    if (ok)
        numbers_unpack(&numbers, 0, NULL, value);
    numbers_free(&numbers);
    const Range range = parameter_range(sweep->parameter);
    if (!ok || !value_check(value[0], range, problem) || !value_check(value[1], range, problem))
        return false;
    if (!value_check(value[2], RANGE_COUNT, problem))
        return LOCATE(problem, "COUNT");
    *sweep = (Sweep){sweep->parameter, value[0], value[1], (uint64_t)value[2]};
    return true;
}

bool sweeps_add(Sweeps *sweeps, Slice text, bool random, Problem *problem) {
    if (random)
        return REFUSE(problem, "no distribution is known");
    const Slice name = scan_until(&text, " :=,");
    Sweep sweep = {.parameter = parameter_by_name(name)};
    if (sweep.parameter == PARAMETERS) {
        parameter_refuse_unknown(name, problem);
        return false;
    }
    if (sweeps_parameters(sweeps) >> sweep.parameter & 1)
        return REFUSE(problem, "%s is swept twice; leave one out", parameter_names[sweep.parameter]);
    if (!scan_next(&text))
        return REFUSE(problem, "expected " SYNTAX);
    if (!read_steps(text, &sweep, problem))
        return LOCATE(problem, "%s", parameter_names[sweep.parameter]);
    if (sweep.count > (uint64_t)WHOLE_MAX / sweeps_size(sweeps))
        return REFUSE(problem, "the grid has more than the limit of 9e15 shots; use fewer steps");
    sweeps->at[sweeps->count++] = sweep;
    return true;
}

bool sweeps_finish(Sweeps *sweeps, Problem *problem) {
    return (isnan(sweeps->repeats) && isnan(sweeps->seed)) ||
           REFUSE(problem, "--count and --seed need --vary");
}

unsigned sweeps_parameters(const Sweeps *sweeps) {
    unsigned swept = 0;
    for (int i = 0; i < sweeps->count; i++)
        swept |= 1U << sweeps->at[i].parameter;
    return swept;
}

uint64_t sweeps_size(const Sweeps *sweeps) {
    uint64_t size = 1;
    for (int i = 0; i < sweeps->count; i++)
        size *= sweeps->at[i].count;
    return size;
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
    for (int i = sweeps->count - 1; i >= 0; i--) {
        const Sweep *sweep = &sweeps->at[i];
        variation_set(point, sweep->parameter, step_of(sweep, index % sweep->count));
        index /= sweep->count;
    }
}

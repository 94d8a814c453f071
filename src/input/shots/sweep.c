#include "input/shots/sweep.h"

#define STEPS_SYNTAX "NAME:FROM:TO:COUNT with colons, such as angle:0:90:10"
#define LIST_SYNTAX "NAME:list:V1,V2,..."
#define UNIFORM_SYNTAX "NAME:uniform:FROM:TO"
#define NORMAL_SYNTAX "NAME:normal:MEAN:SD"

// So many standard deviations on each side of the mean hold all but 0.3% of the draws.
#define USUAL_DEVIATIONS 3.0

enum { USUAL_REPEATS = 1000, USUAL_SEED = 1 };

// Steps past a word and its divider.
static Slice next_field(Slice *text) {
    const Slice word = scan_until(text, " :=,");
    scan_blanks(text);
    if (!scan_take(text, ':') && !scan_take(text, '='))
        scan_take(text, ',');
    scan_blanks(text);
    return word;
}

static bool read_scalars(Slice text, size_t count, const char *syntax, real *values, Problem *problem) {
    if (slice_is_empty(text))
        return REFUSE(problem, "expected %s", syntax);
    return value_fields(text, &(FieldForm){.scalars = count, .syntax = syntax}, NULL, values, &(size_t){0},
                        problem);
}

static bool read_steps(Slice text, Sweep *sweep, Problem *problem) {
    real value[3];
    const Range range = parameter_range(sweep->parameter);
    if (!read_scalars(text, 3, STEPS_SYNTAX ", or " LIST_SYNTAX, value, problem) ||
        !value_check(value[0], range, problem) || !value_check(value[1], range, problem))
        return false;
    if (!value_check(value[2], RANGE_COUNT, problem))
        return LOCATE(problem, "COUNT");
    *sweep = (Sweep){sweep->parameter, SWEEP_STEPS, value[0], value[1], .count = (uint64_t)value[2]};
    return true;
}

// Steps up to the next comma that is outside all brackets.
static Slice next_item(Slice *text) {
    const char *start = text->start;
    for (int depth = 0;; scan_next(text)) {
        scan_until(text, ",()[]{}");
        const uint32_t code = scan_peek(*text);
        if (slice_is_empty(*text) || (code == ',' && depth <= 0))
            return slice_trimmed((Slice){start, text->start});
        depth += code == ',' ? 0 : strchr("([{", (int)code) ? 1 : -1;
    }
}

// Item by item, since one may be a word for infinity. Where commas divide them, each is one number, so that a
// decimal comma is not misread.
static bool read_items(Slice text, Parameter parameter, Numbers *list, Problem *problem) {
    do {
        const Slice item = next_item(&text);
        if (list->values.count == 0 && slice_is_empty(text) && !parameter_is_infinite(parameter, item))
            return numbers_parse(item, list, problem);
        real value = INFINITY;
        if (!parameter_is_infinite(parameter, item) && !value_scalar(item, RANGE_ANY, &value, problem))
            return LOCATE(problem, "value %zu", list->values.count + 1);
        ARRAY_PUSH(list->values, value);
    } while (scan_take(&text, ','));
    return true;
}

static void widen_range(Sweep *sweep, real value) {
    if (isinf(value))
        return;
    sweep->to = isinf(sweep->to) ? value : larger(sweep->to, value);
    sweep->from = smaller(sweep->from, value);
}

static bool read_list(Slice text, Sweep *sweep, Problem *problem) {
    if (slice_is_empty(text))
        return REFUSE(problem, "the list is empty; write " LIST_SYNTAX);
    Numbers list = {0};
    bool ok = read_items(text, sweep->parameter, &list, problem);
    *sweep = (Sweep){sweep->parameter, SWEEP_LIST,        INFINITY,
                     INFINITY,         list.values.count, .list = list.values.items};
    list.values.items = NULL;
    numbers_free(&list);
    for (size_t i = 0; ok && i < sweep->count; i++) {
        ok = value_check(sweep->list[i], parameter_range(sweep->parameter), problem);
        widen_range(sweep, sweep->list[i]);
    }
    return ok;
}

// A distribution may reach beyond the parameter's range, since such a draw is drawn again.
static bool read_uniform(Slice text, Sweep *sweep, Problem *problem) {
    real value[2];
    if (!read_scalars(text, 2, UNIFORM_SYNTAX, value, problem))
        return false;
    *sweep = (Sweep){sweep->parameter, SWEEP_UNIFORM, value[0], .to = value[1]};
    return sweep->from <= sweep->to ||
           REFUSE(problem, "FROM is more than TO; write " UNIFORM_SYNTAX " with the smaller first");
}

static bool read_normal(Slice text, Sweep *sweep, Problem *problem) {
    real value[2];
    if (!read_scalars(text, 2, NORMAL_SYNTAX, value, problem))
        return false;
    const real mean = value[0], deviation = value[1], reach = USUAL_DEVIATIONS * deviation;
    *sweep = (Sweep){sweep->parameter, SWEEP_NORMAL, mean - reach,
                     mean + reach,     .mean = mean, .deviation = deviation};
    return value_check(deviation, RANGE_NOT_NEGATIVE, problem) || LOCATE(problem, "SD");
}

static bool read_values(Slice text, bool random, Sweep *sweep, Problem *problem) {
    Slice rest = text;
    const Slice word = next_field(&rest);
    const bool uniform = slice_is(word, "uniform");
    if (uniform || slice_is(word, "normal"))
        return random ? (uniform ? read_uniform : read_normal)(rest, sweep, problem)
                      : REFUSE(problem, "a distribution needs --vary in place of --sweep");
    if (!random)
        return slice_is(word, "list") ? read_list(rest, sweep, problem) : read_steps(text, sweep, problem);
    if (slice_is_empty(word))
        return REFUSE(problem, "expected " UNIFORM_SYNTAX " or " NORMAL_SYNTAX);
    return REFUSE(problem, "'%.*s' is not a distribution; write " UNIFORM_SYNTAX " or " NORMAL_SYNTAX,
                  SHOWN(word));
}

// Of --vary if it is `random`. Free its list whether or not this succeeds.
static bool sweep_read(Slice text, bool random, Sweep *sweep, Problem *problem) {
    const Slice name = next_field(&text);
    *sweep = (Sweep){.parameter = parameter_by_name(name)};
    if (sweep->parameter == PARAMETERS)
        return parameter_refuse_unknown(name, problem);
    return read_values(text, random, sweep, problem) ||
           LOCATE(problem, "%s", parameter_names[sweep->parameter]);
}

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

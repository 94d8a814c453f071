// --sweep and --vary: a grid of values, and random shots at each of its points.
#include "input/request.h"

#define STEPS_SYNTAX "NAME:FROM:TO:COUNT with colons, such as angle:0:90:10"
#define LIST_SYNTAX "NAME:list:V1,V2,..."
#define UNIFORM_SYNTAX "NAME:uniform:FROM:TO"
#define NORMAL_SYNTAX "NAME:normal:MEAN:SD"

// So many standard deviations on each side of the mean hold all but 0.3% of the draws.
#define USUAL_DEVIATIONS 3.0

// Steps past a word and its divider.
static Slice next_field(Slice *text) {
    const Slice word = scan_until(text, " :=,");
    scan_blanks(text);
    scan_take_any(text, ":=,");
    scan_blanks(text);
    return word;
}

static bool read_scalars(Slice text, const Scope *scope, size_t count, const char *syntax, real *values,
                         Problem *problem) {
    if (slice_is_empty(text))
        return REFUSE(problem, "expected %s", syntax);
    Numbers numbers;
    const bool ok =
        numbers_parse_few(text, scope, &(FieldForm){.scalars = count, .syntax = syntax}, &numbers, problem);
    for (size_t i = 0; i < count; i++)
        values[i] = numbers.first[i].value;
    return ok;
}

static bool check_value(const Sweep *sweep, real value, Problem *problem) {
    return value_check(value, parameter_setting(sweep->parameter)->range, problem);
}

static bool read_steps(Slice text, const Scope *scope, Sweep *sweep, Problem *problem) {
    real value[3];
    if (!read_scalars(text, scope, 3, STEPS_SYNTAX ", or " LIST_SYNTAX, value, problem) ||
        !check_value(sweep, value[0], problem) || !check_value(sweep, value[1], problem))
        return false;
    if (!value_check(value[2], RANGE_COUNT, problem))
        return LOCATE(problem, "COUNT");
    sweep->from = value[0];
    sweep->to = value[1];
    sweep->count = (uint64_t)value[2];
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
static bool read_items(Slice text, const Scope *scope, const Setting *setting, Numbers *list,
                       Problem *problem) {
    do {
        const Slice item = next_item(&text);
        if (list->values.count == 0 && slice_is_empty(text) && !setting_is_infinite(setting, item))
            return numbers_parse(item, scope, list, problem);
        real value = INFINITY;
        if (!setting_is_infinite(setting, item) && !value_scalar(item, RANGE_ANY, scope, &value, problem))
            return LOCATE(problem, "value %zu", list->values.count + 1);
        ARRAY_PUSH(list->values, value);
    } while (scan_take(&text, ','));
    return true;
}

static bool read_list(Slice text, const Scope *scope, Sweep *sweep, Problem *problem) {
    if (slice_is_empty(text))
        return REFUSE(problem, "the list is empty; write " LIST_SYNTAX);
    Numbers list = {0};
    bool ok = read_items(text, scope, parameter_setting(sweep->parameter), &list, problem);
    sweep->list = list.values.items;
    sweep->count = list.values.count;
    free(list.group_sizes.items);
    sweep->from = sweep->to = INFINITY;
    for (size_t i = 0; ok && i < sweep->count; i++) {
        const real value = sweep->list[i];
        ok = check_value(sweep, value, problem);
        sweep->from = smaller(sweep->from, value);
        if (isfinite(value))
            sweep->to = isinf(sweep->to) ? value : larger(sweep->to, value);
    }
    return ok;
}

// It may reach beyond the parameter's range, since such a draw is drawn again.
static bool read_distribution(Slice text, const Scope *scope, Sweep *sweep, Problem *problem) {
    real *value = sweep->law;
    if (!read_scalars(text, scope, 2, sweep->kind == SWEEP_UNIFORM ? UNIFORM_SYNTAX : NORMAL_SYNTAX, value,
                      problem))
        return false;
    if (sweep->kind == SWEEP_UNIFORM) {
        sweep->from = value[0];
        sweep->to = value[1];
        return value[0] <= value[1] ||
               REFUSE(problem, "FROM is more than TO; write " UNIFORM_SYNTAX " with the smaller first");
    }
    sweep->from = value[0] - USUAL_DEVIATIONS * value[1];
    sweep->to = value[0] + USUAL_DEVIATIONS * value[1];
    return value_check(value[1], RANGE_NOT_NEGATIVE, problem) || LOCATE(problem, "SD");
}

static bool is_random(const Sweep *sweep) {
    return sweep->kind == SWEEP_UNIFORM || sweep->kind == SWEEP_NORMAL;
}

static bool read_values(Slice text, const Scope *scope, bool random, Sweep *sweep, Problem *problem) {
    Slice rest = text;
    const Slice word = next_field(&rest);
    sweep->kind = slice_is(word, "uniform")  ? SWEEP_UNIFORM
                  : slice_is(word, "normal") ? SWEEP_NORMAL
                                             : SWEEP_GRID;
    if (is_random(sweep))
        return random ? read_distribution(rest, scope, sweep, problem)
                      : REFUSE(problem, "a distribution needs --vary in place of --sweep");
    if (!random)
        return slice_is(word, "list") ? read_list(rest, scope, sweep, problem)
                                      : read_steps(text, scope, sweep, problem);
    if (slice_is_empty(word))
        return REFUSE(problem, "expected " UNIFORM_SYNTAX " or " NORMAL_SYNTAX);
    return REFUSE(problem, "'%.*s' is not a distribution; write " UNIFORM_SYNTAX " or " NORMAL_SYNTAX,
                  SHOWN(word));
}

static bool check_fits(const Sweeps *sweeps, const Sweep *sweep, Problem *problem) {
    const bool was_random = sweeps->random >> sweep->parameter & 1;
    if (sweeps->varied >> sweep->parameter & 1)
        return REFUSE(problem, "%s is %s; leave one out", sweep->name,
                      was_random != is_random(sweep) ? "both swept and varied"
                      : was_random                   ? "varied twice"
                                                     : "swept twice");
    return sweep->count <= (uint64_t)WHOLE_MAX / sweeps->points ||
           REFUSE(problem, "the grid has more than the limit of 9e15 shots; use fewer steps");
}

bool sweeps_add(Request *request, Slice text, bool random, Problem *problem) {
    Sweeps *sweeps = &request->sweeps;
    Sweep sweep = {.parameter = parameter_by_name(&request->parameters, next_field(&text)), .count = 1};
    sweep.name = request->parameters.names[sweep.parameter];
    if (!(read_values(text, &request->scope, random, &sweep, problem) || LOCATE(problem, "%s", sweep.name)) ||
        !check_fits(sweeps, &sweep, problem)) {
        free(sweep.list);
        return false;
    }
    sweeps->varied |= parameter_bit(sweep.parameter);
    sweeps->random |= random ? parameter_bit(sweep.parameter) : 0;
    sweeps->draws_place |= random && parameter_setting(sweep.parameter)->flags & PLACES_BALL;
    sweeps->points *= sweep.count;
    sweeps->at[sweeps->count++] = sweep;
    return true;
}

// By its name, so that the draws depend neither on the order of the options nor on that of the parameters.
static Random stream_of(const char *name, real seed) {
    Random random = {(uint64_t)seed};
    for (const char *letter = name; *letter; letter++)
        random = random_split(random, (unsigned char)*letter);
    return random_split(random, 0);
}

bool sweeps_finish(Sweeps *sweeps, Problem *problem) {
    if (!sweeps->random)
        sweeps->repeats = 1;
    for (Sweep *sweep = sweeps->at; sweep < sweeps->at + sweeps->count; sweep++)
        if (is_random(sweep)) {
            sweep->count = (uint64_t)sweeps->repeats;
            sweep->random = stream_of(sweep->name, sweeps->seed);
        }
    return (uint64_t)sweeps->repeats <= (uint64_t)WHOLE_MAX / sweeps->points ||
           REFUSE(problem, "--count: with the sweeps, that is more than the limit of 9e15 shots; use fewer");
}

void sweeps_free(Sweeps *sweeps) {
    while (sweeps->count > 0)
        free(sweeps->at[--sweeps->count].list);
}

// One division, so that a step between whole numbers is the nearest double to what it should be.
static real step_of(const Sweep *sweep, uint64_t step) {
    if (step == 0 || step + 1 == sweep->count)
        return step == 0 ? sweep->from : sweep->to;
    const real steps = (real)(sweep->count - 1), done = (real)step;
    const real value = sum_or_zero(sweep->from * (steps - done), sweep->to * done) / steps;
    return smaller(larger(value, smaller(sweep->from, sweep->to)), larger(sweep->from, sweep->to));
}

static real draw(const Sweep *sweep, Random random) {
    if (sweep->kind == SWEEP_NORMAL)
        return sweep->law[0] + sweep->law[1] * random_normal(&random);
    return smaller(sweep->from + (sweep->to - sweep->from) * random_between(&random, 0, 1), sweep->to);
}

bool sweeps_values(const Sweeps *sweeps, uint64_t shot, unsigned attempt, Variation *values,
                   Problem *problem) {
    bool ok = true;
    uint64_t period = sweeps_size(sweeps); // the shots from one step of this sweep to its next
    values->given = 0;
    for (const Sweep *sweep = sweeps->at; sweep < sweeps->at + sweeps->count; sweep++) {
        if (!is_random(sweep)) {
            period /= sweep->count;
            const uint64_t step = (shot - 1) / period % sweep->count;
            variation_set(values, sweep->parameter, sweep->list ? sweep->list[step] : step_of(sweep, step));
            continue;
        }
        const real value = draw(sweep, random_split(random_split(sweep->random, shot), attempt));
        variation_set(values, sweep->parameter, value);
        if (ok && !(number_check_size(value, problem) && check_value(sweep, value, problem)))
            ok = LOCATE(problem, "%s", sweep->name);
    }
    return ok;
}

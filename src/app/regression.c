// A bouncing path has many false minima, since a wrong restitution puts the later bounces out of step. So the
// fit begins with the first few measurements, and takes in the others by degrees. Unless that leaves nothing
// but noise, it is done again from other first guesses.
#include "app/regression.h"

// Each stage has so many times the measurements of the one before.
#define GROWTH 1.25

// Limits on the rms residual, as shares of the spread of the measurements. Below RMS_EXACT, the fit is exact.
// Above RMS_MAX, it explains little, and is refused if the residuals are smooth.
#define RMS_EXACT 1e-6
#define RMS_MAX 0.5

// RMS_MAX holds for each column by itself too, unless its spread is under this share of that of all. The x of
// a drop is such a column: it has nothing to explain but the camera's drift.
#define COLUMN_SPREAD_MIN 0.1

// A later start must lower the cost by this share. So of equal minima, that nearest the guess is kept.
#define COST_GAIN_MIN 1e-6

// A share of the last measured time. A velocity measured so near a bounce may be from either side of it.
#define TIME_SLACK 1e-4

// Bounces are looked for up to the scene's time, and so many times the span of the measured ones beyond it.
#define SPANS_MAX 100

enum {
    STARTS_MAX = 32,
    NOISE_COUNT_MIN = 50, // fewer residuals cannot show that they are noise
    REWEIGHTINGS = 3,
    // Work is counted in segments and rows.
    WORK_MAX = 500000,    // of all runs, after which there is no new start
    RUN_WORK_MIN = 20000, // that any one run is allowed
};

typedef struct {
    Regression *regression;
    const Measurement *measured;
    size_t count;
    LeastSquares squares;
    real lapse; // the residual of a velocity is multiplied by this time, which makes it a length
    uint64_t work, run_work_max;
    // Of the latest run.
    size_t wanted, reached;
    real *misses; // of each state so far: see `offer`
    uint64_t work_limit;
    Row last;
    Problem problem;
} Search;

// The model.

// A free component of the velocity cancels the scene's speed and angles. So the other components, and the
// spin that the heading has turned, are given the values of the scene's own launch.
static Variation kept_launch(const Request *request, ParameterSet freed) {
    const Parameter last = request->shot.ball.spin_is_relative ? PARAMETER_vz : PARAMETER_wz;
    Variation kept = {0};
    Shot shot;
    if (freed & VELOCITY_PARAMETERS && request_vary(request, &kept, &kept, &shot, &(Problem){0}))
        for (Parameter parameter = PARAMETER_vx; parameter <= last; parameter++)
            variation_set(&kept, parameter, request_parameter(request, &shot, parameter));
    return kept;
}

const App *regression_shot(Regression *regression, const real *values, Shot *shot, Problem *problem) {
    Variation given = {0};
    for (int i = 0; i < regression->count; i++)
        variation_set(&given, regression->unknowns[i], values[i]);
    const App *app = variant_for(&regression->variant, &given, &given, problem);
    if (!app)
        return NULL;
    const Variation kept = kept_launch(app->request, regression->freed);
    return request_vary(app->request, &kept, &given, shot, problem) &&
                   effect_check_stepped(shot, &(Surfaces){0}, problem) &&
                   run_check_start(&app->geometry, shot, problem)
               ? app
               : NULL;
}

static real time_slack(const Search *search) {
    return TIME_SLACK * search->measured[search->count - 1].time;
}

// Keeps the state for a measurement if it is the best so far: for a position the nearest in time, and for a
// velocity the nearest in value. A state beyond the slack is the end of the run, and the ball stays there.
static void offer(Search *search, size_t index, Row state) {
    const Measurement *measured = &search->measured[index];
    real miss = fabs(state.time - measured->time);
    if (miss > time_slack(search))
        state.velocity = VEC3_ZERO;
    if (measured->column >= MEASURED_VX)
        miss = fabs(*measured_field(&state, measured->column) - measured->value);
    if (miss < search->misses[index]) {
        search->misses[index] = miss;
        search->regression->states[index] = state;
        search->regression->states[index].time = measured->time;
    }
}

// `reached` is the first measurement that a later path may yet be near.
static bool follow_path(void *context, uint32_t ball, const Trajectory *path, real time) {
    Search *search = context;
    const real end = time + path->end * path->unit, slack = time_slack(search);
    for (size_t i = search->reached;
         ball == 0 && i < search->wanted && search->measured[i].time <= end + slack; i++) {
        const real s = trajectory_s_at(path, search->measured[i].time - time);
        offer(
            search, i,
            (Row){.time = time + s * path->unit, trajectory_position(path, s), trajectory_velocity(path, s)});
        search->reached += search->measured[i].time < end - slack;
    }
    return ++search->work < search->work_limit;
}

static bool note_row(void *context, const Row *row) {
    Search *search = context;
    if (row->ball == 0)
        search->last = (Row){.time = row->time, row->position, row->velocity};
    if (!regression_is_of_bounces(search->regression))
        return true;
    if (row->ball == 0 && row->event == EVENT_BOUNCE && search->reached < search->wanted)
        search->regression->states[search->reached++] = search->last;
    return ++search->work < search->work_limit && search->reached < search->wanted;
}

// A run that ends early leaves the ball where it is, and the bounces that it lacks come at its end. So the
// residuals are continuous.
static bool run(Search *search, const real *values, size_t count) {
    Regression *regression = search->regression;
    const bool of_bounces = regression_is_of_bounces(regression);
    const real end = search->measured[count - 1].time;
    Shot shot;
    const App *app = regression_shot(regression, values, &shot, &search->problem);
    if (!app)
        return false;
    shot.schedule.time = !of_bounces ? end + time_slack(search)
                                     : (isfinite(shot.schedule.time) ? shot.schedule.time : 0) +
                                           SPANS_MAX * (end - search->measured->time);
    shot.schedule.bounces = 0;
    search->wanted = count;
    search->reached = 0;
    for (size_t i = 0; i < count; i++)
        search->misses[i] = INFINITY;
    search->work_limit = search->work + search->run_work_max;
    const Sink sink = {of_bounces ? ROWS_EVENTS : ROWS_LAST, .write = note_row, search,
                       of_bounces ? NULL : follow_path};
    if (!run_shot(&app->geometry, &shot, &sink, &search->problem) || search->work >= search->work_limit)
        return false;
    for (size_t i = search->reached; i < count; i++)
        if (of_bounces)
            regression->states[i] = search->last;
        else
            offer(search, i, search->last);
    return true;
}

static real weight_of(const Search *search, Parameter column) {
    return column >= MEASURED_VX && column < MEASURED_TIME ? search->lapse : 1;
}

// The clock of the bounces may have begun at any time, so their residuals lose their mean.
static bool find_residuals(void *context, const real *values, size_t count, real *residuals) {
    Search *search = context;
    if (!run(search, values, count))
        return false;
    real mean = 0;
    for (size_t i = 0; i < count; i++) {
        const Measurement *measured = &search->measured[i];
        Row *state = &search->regression->states[i];
        residuals[i] = weight_of(search, measured->column) *
                       (*measured_field(state, measured->column) - measured->value);
        mean += measured->column == MEASURED_TIME ? residuals[i] / (real)count : 0;
    }
    for (size_t i = 0; i < count; i++)
        residuals[i] -= mean;
    return true;
}

// Statistics.

#define ALL_COLUMNS (~(ParameterSet)0)

// The rms distance of these columns' values from the mean of their own column, weighted as residuals are.
static real deviation_of(const Search *search, ParameterSet columns) {
    real means[MEASURED_TIME + 1] = {0}, counts[MEASURED_TIME + 1] = {0}, squares = 0, count = 0;
    for (size_t i = 0; i < search->count; i++) { // Welford's update
        const Parameter column = search->measured[i].column;
        if (!(columns & parameter_bit(column)))
            continue;
        const real value = weight_of(search, column) * search->measured[i].value,
                   change = value - means[column];
        means[column] += change / ++counts[column];
        squares += change * (value - means[column]);
        count++;
    }
    return sqrt(squares / larger(count, 1));
}

// The size of a residual that explains nothing: the mean interval of bounces, the deviation of other
// measurements, or the largest of them if each column is constant.
static real spread_of(const Search *search) {
    const Measurement *measured = search->measured;
    if (regression_is_of_bounces(search->regression))
        return (measured[search->count - 1].time - measured->time) / (real)(search->count - 1);
    const real deviation = deviation_of(search, ALL_COLUMNS);
    real size = 0;
    for (size_t i = 0; i < search->count; i++)
        size = larger(size, fabs(weight_of(search, measured[i].column) * measured[i].value));
    return deviation > 0 ? deviation : size > 0 ? size : 1;
}

// What the residuals of some columns look like.
typedef struct {
    real share;     // their root mean square, over the spread
    real roughness; // the statistic of Durbin and Watson: 2 for noise, give or take 2 / sqrt(n); and near 0
                    // if they are smooth
    real rms;       // unweighted
    real lapse;     // the rms of the positions over that of the velocities; NAN unless both were measured
} Residuals;

static Residuals look_at_columns(Search *search, const Estimate *estimate, ParameterSet columns,
                                 real spread) {
    real *residuals = search->squares.residuals, latest[MEASURED_TIME + 1], cost = 0, steps = 0,
         squares[2] = {0}, counts[2] = {0};
    unsigned seen = 0;
    find_residuals(search, estimate->at, search->count, residuals);
    for (size_t i = 0; i < search->count; i++) {
        const Parameter column = search->measured[i].column;
        if (!(columns & parameter_bit(column)))
            continue;
        const real step = seen >> column & 1 ? residuals[i] - latest[column] : 0,
                   plain = residuals[i] / weight_of(search, column);
        cost += residuals[i] * residuals[i];
        steps += step * step;
        latest[column] = residuals[i];
        seen |= 1U << column;
        squares[column >= MEASURED_VX] += plain * plain;
        counts[column >= MEASURED_VX]++;
    }
    const real count = counts[0] + counts[1];
    return (Residuals){sqrt(cost / count) / spread, steps / cost, sqrt((squares[0] + squares[1]) / count),
                       sqrt(squares[0] / counts[0]) / sqrt(squares[1] / counts[1])};
}

static Residuals look_at(Search *search, const Estimate *estimate) {
    return look_at_columns(search, estimate, ALL_COLUMNS, search->squares.spread);
}

// True if the residuals are smoother than noise, by over four standard deviations of their roughness.
static bool has_pattern(const Search *search, Residuals residuals) {
    return residuals.share > RMS_EXACT && residuals.roughness < 2 - 4 * 2 / sqrt((real)search->count);
}

// The search.

// Starts 1, 4, 7 and so on take all the measurements at once. The others take them in by degrees, each from
// a different number.
static Estimate descend_by_stages(Search *search, Estimate estimate, int start) {
    const size_t first = 2 * (size_t)search->squares.unknowns + 2 + (size_t)start;
    for (size_t count = first; count < search->count && start % 3 != 1;
         count = 1 + (size_t)((real)count * GROWTH))
        least_squares_descend(&search->squares, &estimate, count, true);
    least_squares_descend(&search->squares, &estimate, search->count, false);
    return estimate;
}

// Anywhere in a finite range, and else from a hundredth of the guess to four times it. The best value so far
// stands in for a guess of 0.
static Estimate scattered(const Search *search, Estimate guess, Random *random) {
    for (int i = 0; i < search->squares.unknowns; i++) {
        const real size = guess.at[i] != 0 ? guess.at[i] : search->regression->best.at[i],
                   draw = random_between(random, 0.05, 1);
        guess.at[i] = isfinite(search->squares.range[i].end) ? search->squares.range[i].end * draw
                                                             : size * 4 * draw * draw;
    }
    return guess;
}

static void find_best(Search *search, Estimate guess) {
    Estimate *best = &search->regression->best;
    Random random = {1};
    *best = guess;
    for (int start = 0; start < STARTS_MAX && (start < 2 || search->work < WORK_MAX); start++) {
        const Estimate found =
            descend_by_stages(search, start < 2 ? guess : scattered(search, guess, &random), start);
        if (!(found.cost < best->cost * (1 - COST_GAIN_MIN)))
            continue;
        *best = found;
        const Residuals residuals = look_at(search, best);
        if (residuals.share <= RMS_EXACT || (search->count >= NOISE_COUNT_MIN && residuals.share < RMS_MAX &&
                                             !has_pattern(search, residuals)))
            return;
    }
}

// Positions and velocities have different units, so each kind is weighted by its own scatter. False if the
// descent does not end.
static bool reweight(Search *search) {
    Estimate *best = &search->regression->best;
    for (int i = 0; i < REWEIGHTINGS; i++) {
        const Residuals residuals = look_at(search, best);
        if (!(residuals.share > RMS_EXACT && residuals.lapse > 0 && isfinite(residuals.lapse)))
            break;
        search->lapse = residuals.lapse;
        search->squares.spread = spread_of(search);
        least_squares_descend(&search->squares, best, search->count, false);
    }
    return least_squares_descend(&search->squares, best, search->count, false);
}

// The verdict.

static const char *name_of(const Regression *regression, int unknown) {
    return regression->variant.base->parameters->names[regression->unknowns[unknown]];
}

static bool refuse_degenerate(const Regression *regression, Degeneracy degeneracy, Problem *problem) {
    const char *name = name_of(regression, degeneracy.unknown);
    if (!isnan(degeneracy.rival))
        return MISS(
            problem,
            "the measurements cannot settle %s: %.6g fits about as well as %.6g; measure more of the part of the run where it acts",
            name, (double)degeneracy.rival, (double)regression->best.at[degeneracy.unknown]);
    if (!degeneracy.mimics)
        return MISS(
            problem,
            "the measurements cannot settle %s: near %.6g it has no effect on them; leave it out of --free, or measure a part of the run where it acts",
            name, (double)regression->best.at[degeneracy.unknown]);
    char others[512] = "";
    for (int i = 0; i < regression->count; i++)
        if (degeneracy.mimics >> i & 1)
            snprintf(others + strlen(others), sizeof others - strlen(others), "%s%s", *others ? " and " : "",
                     name_of(regression, i));
    return MISS(
        problem,
        "the measurements cannot settle %s: a change of %s undoes its effect; leave one of them out of --free",
        name, others);
}

static bool find_errors(Search *search, Problem *problem) {
    Regression *regression = search->regression;
    int *series = memory_new(search->count, sizeof *series);
    for (size_t i = 0; i < search->count; i++)
        series[i] = regression_is_of_bounces(regression) ? 0 : (int)search->measured[i].column;
    Degeneracy degeneracy;
    const bool is_settled =
        least_squares_errors(&search->squares, &regression->best, search->count, series,
                             regression_is_of_bounces(regression), regression->errors, &degeneracy);
    free(series);
    if (!is_settled)
        return refuse_degenerate(regression, degeneracy, problem);
    for (int i = 0; i < regression->count; i++)
        if (regression->errors[i] > search->squares.range[i].end)
            return MISS(
                problem,
                "the measurements cannot settle %s: its standard error, %.2g, is wider than its range; measure more of the run",
                name_of(regression, i), (double)regression->errors[i]);
    return true;
}

#define ADVICE "check the scene and its units, give a nearer first guess, or free more names"

static bool refuse_misfit(const char *what, Residuals residuals, Problem *problem) {
    return MISS(
        problem,
        "no fit was found: the best run misses %s by %.3g (rms), which is %.0f%% of their own spread; " ADVICE,
        what, (double)residuals.rms, (double)(100 * residuals.share));
}

// A good fit of a wide column must not hide a wrong one of another.
static bool check_columns(Search *search, Problem *problem) {
    for (Parameter column = 0; column < MEASURED_TIME; column++) {
        const real spread = deviation_of(search, parameter_bit(column));
        if (spread < COLUMN_SPREAD_MIN * search->squares.spread)
            continue;
        const Residuals residuals =
            look_at_columns(search, &search->regression->best, parameter_bit(column), spread);
        char what[32];
        snprintf(what, sizeof what, "the measurements of %s", measured_form(NULL).parameters.names[column]);
        if (residuals.share > RMS_MAX && residuals.roughness < 1)
            return refuse_misfit(what, residuals, problem);
    }
    return true;
}

static bool judge(Search *search, bool has_converged, Problem *problem) {
    Regression *regression = search->regression;
    const Residuals residuals = look_at(search, &regression->best);
    regression->rms = residuals.rms;
    if (regression_is_of_bounces(regression) && search->reached < search->count)
        return MISS(
            problem,
            "no fit was found: a table of t alone has the times of bounces, and the best run has only %zu of its %zu; " ADVICE,
            search->reached, search->count);
    if (residuals.share > (residuals.roughness < 1 ? RMS_MAX : 1 + RMS_EXACT))
        return refuse_misfit("the measurements", residuals, problem);
    if (!check_columns(search, problem) || !find_errors(search, problem))
        return false;
    if (!has_converged)
        return MISS(
            problem,
            "no fit was found: the values were still changing when the search gave up; free fewer names");
    if (has_pattern(search, residuals))
        stream_say(
            "warning: the residuals follow a pattern, so the errors are too small; --plot shows what the scene does not explain");
    return run(search, regression->best.at, search->count); // for the states
}

static Interval bounds_of(Range range) {
    if (range == RANGE_ANY)
        return (Interval){-INFINITY, INFINITY};
    return (Interval){range == RANGE_POSITIVE ? 1 / NUMBER_MAX : 0, range == RANGE_SHARE ? 1 : INFINITY};
}

// The scene's own values, which must be numbers and must run.
static bool first_guess(Search *search, Estimate *guess, Problem *problem) {
    Regression *regression = search->regression;
    const Request *request = regression->variant.base->request;
    Shot shot;
    // With --speed alone this fails, which is no fault if a free angle gives the direction.
    request_vary(request, &(Variation){0}, &(Variation){0}, &shot, problem);
    for (int i = 0; i < regression->count; i++) {
        search->squares.range[i] = bounds_of(parameter_setting(regression->unknowns[i])->range);
        guess->at[i] = request_parameter(request, &shot, regression->unknowns[i]);
        if (!isfinite(guess->at[i]))
            return REFUSE(
                problem,
                "--free: the scene's %s is a formula or infinite; give a number as the first guess, or free a variable in the formula",
                name_of(regression, i));
    }
    search->run_work_max = UINT64_MAX / 2;
    if (!run(search, guess->at, search->count)) {
        *problem = search->problem;
        return LOCATE(problem, "with the first guess");
    }
    search->run_work_max = RUN_WORK_MIN + 10 * (search->work + search->count);
    return true;
}

// Puts each free angle within half a turn of its guess.
static void unwind_angles(Regression *regression, const Estimate *guess) {
    for (int i = 0; i < regression->count; i++)
        if (regression->unknowns[i] == PARAMETER_angle || regression->unknowns[i] == PARAMETER_heading)
            regression->best.at[i] -= 360 * round((regression->best.at[i] - guess->at[i]) / 360);
}

bool regression_solve(Regression *regression, Problem *problem) {
    const size_t count = regression->measurements.count;
    const Measurement *measured = regression->measurements.items;
    real *room = memory_new(count, (size_t)(regression->count + 3) * sizeof *room);
    const real interval = (measured[count - 1].time - measured->time) / (real)count;
    Search search = {
        regression,
        measured,
        count,
        {regression->count, .model = find_residuals, &search, room, room + count, room + 3 * count},
        .lapse = interval > 0 ? interval : 1,
        .misses = room + 2 * count};
    regression->states = memory_new(count, sizeof *regression->states);
    search.squares.spread = spread_of(&search);
    Estimate guess = {.cost = INFINITY};
    bool ok = first_guess(&search, &guess, problem);
    if (ok) {
        find_best(&search, guess);
        ok = judge(&search, reweight(&search), problem);
        unwind_angles(regression, &guess);
    }
    free(room);
    return ok;
}

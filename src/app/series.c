#include "app/series.h"

#include "input/options/effect.h"
#include "run/run.h"

#include <inttypes.h>
#include <stdlib.h>

enum { REDRAWS_MAX = 1000 };

// A bit for each parameter of which another draw may clear a start that is inside a surface or out of bounds.
#define PLACING (1U << PARAMETER_X | 1U << PARAMETER_Y | 1U << PARAMETER_Z | 1U << PARAMETER_RADIUS)

void series_free(Series *series) {
    free((char *)series->row.label);
    series->row.label = NULL;
}

static bool make_shot(const ShotRow *row, const Variation *swept, const App *app, Shot *shot,
                      Problem *problem) {
    if (row->failed)
        return FAIL(problem, "its event is error, so it has no state to start from");
    Launch launch = app->request->launch;
    *shot = app->request->shot;
    launch_vary(&launch, shot, &row->values);
    launch_vary(&launch, shot, swept);
    return launch_finish(&launch, shot, problem) && effect_check_stepped(shot, &(Surfaces){0}, problem) &&
           run_check_start(&app->geometry, shot, problem);
}

bool series_shot(const Series *series, uint64_t index, const App *app, Variation *swept, Shot *shot,
                 Problem *problem) {
    const Sweeps *sweeps = &app->request->sweeps;
    sweeps_point(sweeps, series->point + index, swept);
    for (unsigned attempt = 0; attempt <= REDRAWS_MAX; attempt++) {
        if (!sweeps_draw(sweeps, series->number + index, attempt, swept, problem))
            continue;
        if (make_shot(&series->row, swept, app, shot, problem))
            return true;
        if (problem->status != STATUS_WRONG || !(sweeps->random & PLACING))
            return false;
    }
    return LOCATE(problem, "drawn again %d times in vain", REDRAWS_MAX);
}

void series_locate(const Series *series, uint64_t index, const App *app, Problem *problem) {
    problem_prefix(problem, "shot %" PRIu64, series->number + index);
    if (app->request->shots)
        problem_prefix(problem, "%s:%zu", text_name(app->request->shots), series->row.line_number);
}

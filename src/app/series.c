#include "app/series.h"

#include "input/options/effect.h"
#include "run/run.h"

#include <inttypes.h>
#include <stdlib.h>

void series_free(Series *series) {
    free((char *)series->row.label);
    series->row.label = NULL;
}

bool series_shot(const Series *series, uint64_t index, const App *app, Variation *swept, Shot *shot,
                 Problem *problem) {
    sweeps_point(&app->request->sweeps, series->point + index, swept);
    if (series->row.failed)
        return FAIL(problem, "its event is error, so it has no state to start from");
    Launch launch = app->request->launch;
    *shot = app->request->shot;
    launch_vary(&launch, shot, &series->row.values);
    launch_vary(&launch, shot, swept);
    return launch_finish(&launch, shot, problem) && effect_check_stepped(shot, &(Surfaces){0}, problem) &&
           run_check_start(&app->geometry, shot, problem);
}

void series_locate(const Series *series, uint64_t index, const App *app, Problem *problem) {
    problem_prefix(problem, "shot %" PRIu64, series->number + index);
    if (app->request->shots)
        problem_prefix(problem, "%s:%zu", text_name(app->request->shots), series->row.line_number);
}

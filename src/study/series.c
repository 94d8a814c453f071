#include "study/series.h"

#include "input/effect.h"
#include "sim/run.h"

#include <inttypes.h>
#include <stdlib.h>

void series_free(Series *series) {
    free((char *)series->row.label);
    series->row.label = NULL;
}

bool series_shot(const Series *series, uint64_t index, const Study *study, Variation *swept, Shot *shot,
                 Problem *problem) {
    sweeps_point(&study->request->sweeps, series->point + index, swept);
    if (series->row.failed)
        return FAIL(problem, "its event is error, so it has no state to start from");
    Launch launch = study->request->launch;
    *shot = study->request->shot;
    launch_vary(&launch, shot, &series->row.values);
    launch_vary(&launch, shot, swept);
    return launch_finish(&launch, &shot->ball.velocity, problem) &&
           effect_check_stepped(shot, &(Surfaces){0}, problem) &&
           run_check_start(&study->scene, shot, problem);
}

void series_locate(const Series *series, uint64_t index, const Study *study, Problem *problem) {
    problem_prefix(problem, "shot %" PRIu64, series->number + index);
    if (study->request->shots)
        problem_prefix(problem, "%s:%zu", text_name(study->request->shots), series->row.line_number);
}

// The best time of one run of a scene on standard input, with start-up and printing left aside.
#include "input/command.h"
#include "input/script.h"
#include "run/run.h"

#include <inttypes.h>
#include <time.h>

enum { BATCHES = 20, RUNS = 100 };

static bool keep(void *context, const Row *row) {
    *(Row *)context = *row;
    return true;
}

static bool time_runs(const Geometry *geometry, const Shot *shot, Problem *problem) {
    Row last = {0};
    const Sink sink = {ROWS_LAST, .write = keep, .context = &last};
    double best = INFINITY;
    for (int batch = 0; batch < BATCHES; batch++) {
        const clock_t start = clock();
        for (int run = 0; run < RUNS; run++)
            if (!run_shot(geometry, shot, &sink, problem))
                return false;
        best = smaller(best, (double)(clock() - start) / CLOCKS_PER_SEC / RUNS);
    }
    printf("%.3g s, %" PRIu64 " bounces, ends at %.14g,%.14g,%.14g\n", best, last.bounces, last.position.x,
           last.position.y, last.position.z);
    return true;
}

int main(void) {
    Request request;
    Geometry geometry = {0};
    Problem problem;
    request_init(&request);
    const bool ok = scene_file_load("-", &request, &problem) && script_read(&request, &problem) &&
                    geometry_build(&geometry, &request.surfaces, &problem) &&
                    run_check_start(&geometry, &request.shot, &problem) &&
                    time_runs(&geometry, &request.shot, &problem);
    if (!ok)
        fprintf(stderr, "%s\n", problem.text);
    geometry_free(&geometry);
    request_free(&request);
    return !ok;
}

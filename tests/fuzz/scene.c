// Reads the bytes as a scene file, and runs the first rows of those that are accepted.
#include "fuzz/fuzz.h"

#include "input/command.h"
#include "input/script.h"
#include "support/trial.h"

#include <stdlib.h>

enum { ROWS_MAX = 30, PIECES_FUZZED_MAX = 2000 };

static bool check_row(void *context, const Row *row) {
    if (isnan(row->time + vec3_largest(row->position) + vec3_largest(row->velocity) + row->distance))
        abort();
    return ++*(int *)context < ROWS_MAX;
}

// As if the file were in a folder that does not exist, so that it loads no mesh by a relative path. False if
// it may ask for many random bars or balls.
static bool tame(Request *request) {
    ARRAY_EACH(Statement, statement, request->script) {
        Slice text = slice_of(statement->text);
        real count;
        statement->file = "/dev/null/fuzz.scene";
        statement->has_folder = true;
        if (strncmp(statement->option->name, "random", strlen("random")) == 0 &&
            !(number_parse(scan_until(&text, " :"), &count, &(Problem){0}) && count <= PIECES_FUZZED_MAX))
            return false;
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *file = fmemopen((void *)data, size, "r");
    if (!file)
        return 0;
    Trial trial = {0};
    Request *request = &trial.request;
    request_init(request);
    int rows = 0;
    if (scene_file_read(file, "fuzz.scene", request, &trial.problem) && tame(request) &&
        script_read(request, &trial.problem) && trial_build(&trial)) {
        // With a time limit, minutes of work may be what the user wants. Without one, the run must soon give
        // up.
        Schedule *schedule = &request->shot.schedule;
        schedule->time = schedule->stepped ? ROWS_MAX * schedule->dt : INFINITY;
        run_shot(&trial.geometry, &request->shot, &(Sink){ROWS_ALL, true, true, check_row, .context = &rows},
                 &trial.problem);
    }
    trial_close(&trial);
    fclose(file);
    return 0;
}

// Wiring, and the exit status.
#include "input/command.h"
#include "input/effect.h"
#include "input/help.h"
#include "output/scene_text.h"
#include "output/table.h"
#include "sim/run.h"
#include "version.h"

#include <errno.h>
#include <string.h>

static bool write_table(const Request *request, const Scene *scene, Table *table, Problem *problem) {
    if (!request->no_header)
        table_write_header(table);
    const Sink sink = {request->rows, request->apex, columns_include(&table->columns, COLUMN_DISTANCE),
                       table_write_row, table};
    return run_shot(scene, &request->shot, &sink, problem);
}

// Everything that can be refused is checked before anything is written.
static bool use_scene(const Request *request, Problem *problem) {
    Table table = {stdout, request->surfaces.list.items, .precision = request->precision};
    Scene scene = {0};
    bool ok = table_choose(&table, request->format, request->columns, problem) &&
              scene_build(&scene, &request->surfaces, problem) &&
              run_check_start(&scene, &request->shot, problem);
    if (ok)
        effect_warn(stderr, &request->shot, &request->surfaces);
    if (ok && request->action == ACTION_PRINT_SCENE)
        ok = scene_text_write(stdout, &request->shot, &request->surfaces, problem);
    else if (ok)
        ok = write_table(request, &scene, &table, problem);
    scene_free(&scene);
    table_free(&table);
    return ok;
}

static bool act(const Request *request, Problem *problem) {
    if (request->action == ACTION_HELP)
        help_print(stdout);
    else if (request->action == ACTION_VERSION)
        puts("bounce " VERSION);
    else
        return use_scene(request, problem);
    return true;
}

// A reader that has closed the pipe has all that it wants.
static bool close_output(Problem *problem) {
    const bool failed_before = ferror(stdout);
    if ((fclose(stdout) == 0 && !failed_before) || errno == EPIPE)
        return true;
    return FAIL(problem, "cannot write to standard output: %s", strerror(errno));
}

int main(int argc, char **argv) {
    if (argc < 2) {
        help_print_usage(stderr);
        return STATUS_WRONG;
    }
    Request request;
    Problem problem;
    request_init(&request);
    const bool ok =
        command_read(argc, argv, &request, &problem) && act(&request, &problem) && close_output(&problem);
    request_free(&request);
    if (ok)
        return STATUS_DONE;
    fflush(NULL); // the rows before the message
    fprintf(stderr, "bounce: %s\n", problem.text);
    return (int)problem.status;
}

// Wiring, and the exit status.
#include "app/app.h"
#include "input/options/command.h"
#include "input/options/effect.h"
#include "output/scene_text.h"
#include "run/run.h"
#include "version.h"

#include <errno.h>
#include <string.h>

// Everything that can be refused is checked before anything is written.
static bool run(const App *app, Problem *problem) {
    const Request *request = app->request;
    if (request_has_many_shots(request))
        return app->draw ? app_draw(app, problem) : app_run_many(app, problem);
    if (!run_check_start_with_hint(&app->geometry, &request->shot, problem))
        return false;
    effect_warn(stderr, &request->shot, &request->surfaces);
    if (request->action == ACTION_PRINT_SCENE)
        return scene_text_write(stdout, &request->shot, &request->surfaces, &request->framing, problem);
    if (request->aims)
        return app_aim(app, problem);
    return app->draw ? app_draw(app, problem) : app_run_one(app, problem);
}

static bool use_scene(const Request *request, Problem *problem) {
    App app;
    const bool ok = app_open(&app, request, problem) && run(&app, problem);
    app_close(&app);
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

// Wiring, and the exit status.
#include "app/app.h"
#include "base/stream.h"
#include "input/options/command.h"
#include "input/options/effect.h"
#include "output/scene_text.h"
#include "run/run.h"
#include "version.h"

#include <errno.h>

static bool print_scene(const Request *request, Problem *problem) {
    Draft draft;
    const bool ok =
        scene_text_write(draft_open(&draft), &request->shot, &request->surfaces, &request->framing, problem);
    return draft_send(&draft, problem) && ok;
}

// Everything that can be refused is checked before anything is written.
static bool run(const App *app, Problem *problem) {
    const Request *request = app->request;
    if (request_has_many_shots(request))
        return app->draw ? app_draw(app, problem) : app_run_many(app, problem);
    if (!run_check_start_with_hint(&app->geometry, &request->shot, problem))
        return false;
    effect_warn(&request->shot, &request->surfaces);
    if (request->action == ACTION_PRINT_SCENE)
        return print_scene(request, problem);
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
    if (request->action != ACTION_HELP && request->action != ACTION_VERSION)
        return use_scene(request, problem);
    Draft draft;
    if (request->action == ACTION_HELP)
        help_print(draft_open(&draft));
    else
        fputs("bounce " VERSION "\n", draft_open(&draft));
    return draft_send(&draft, problem);
}

// Some file systems report a failed write only now.
static bool close_output(Problem *problem) {
    return close(STDOUT_FILENO) == 0 || outlet_verdict(&(Outlet){.error = errno}, problem);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        Draft draft;
        help_print_usage(draft_open(&draft));
        draft_say(&draft);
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
    stream_say("%s", problem.text);
    return (int)problem.status;
}

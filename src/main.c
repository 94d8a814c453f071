// Wiring, and the exit status.
#include "input/command.h"
#include "input/effect.h"
#include "input/help.h"
#include "output/scene_text.h"
#include "sim/run.h"
#include "study/study.h"
#include "version.h"

#include <errno.h>
#include <string.h>

// Everything that can be refused is checked before anything is written.
static bool run(const Study *study, Problem *problem) {
    const Request *request = study->request;
    if (request_has_many_shots(request))
        return study->draw ? study_draw(study, problem) : study_run_many(study, problem);
    if (!run_check_start(&study->scene, &request->shot, problem))
        return false;
    effect_warn(stderr, &request->shot, &request->surfaces);
    if (request->action == ACTION_PRINT_SCENE)
        return scene_text_write(stdout, &request->shot, &request->surfaces, problem);
    if (request->aims)
        return study_aim(study, problem);
    return study->draw ? study_draw(study, problem) : study_run_one(study, problem);
}

static bool use_scene(const Request *request, Problem *problem) {
    Study study;
    const bool ok = study_open(&study, request, problem) && run(&study, problem);
    study_close(&study);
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

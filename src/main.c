// Wiring, and the exit status.
#include "app/app.h"
#include "input/command.h"
#include "input/help.h"
#include "version.h"

#include <errno.h>

static bool act(const Request *request, Problem *problem) {
    if (request->action == ACTION_RUN || request->action == ACTION_PRINT_SCENE)
        return app_run(request, problem);
    Draft draft;
    FILE *out = draft_open(&draft);
    if (request->action == ACTION_SUMMARY)
        help_print_summary(out);
    else if (request->action == ACTION_HELP)
        help_print_all(out);
    else
        fputs("bounce " VERSION "\n", out);
    return draft_send(&draft, problem);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        const char usage[] =
            USAGE "Try 'bounce --plane 0,1,0 --vel 1,-2,1', 'bounce -h' or 'bounce --help'.\n";
        stream_write(STDERR_FILENO, usage, strlen(usage));
        return STATUS_WRONG;
    }
    Request request;
    Problem problem;
    request_init(&request);
    bool ok = command_read(argc, argv, &request, &problem) && act(&request, &problem);
    if (ok && close(STDOUT_FILENO) != 0) // some file systems report a failed write only now
        ok = outlet_verdict(&(Outlet){.error = errno}, &problem);
    request_free(&request);
    if (ok)
        return STATUS_DONE;
    stream_say("%s", problem.text);
    return (int)problem.status;
}

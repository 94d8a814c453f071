// Wiring, and the exit status.
#include "app/app.h"
#include "input/command.h"
#include "version.h"

#include <errno.h>

static bool act(const Request *request, Problem *problem) {
    if (request->action != ACTION_HELP && request->action != ACTION_VERSION)
        return app_run(request, problem);
    Draft draft;
    if (request->action == ACTION_HELP)
        help_print(draft_open(&draft));
    else
        fputs("bounce " VERSION "\n", draft_open(&draft));
    return draft_send(&draft, problem);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        const char usage[] = USAGE "Try 'bounce --plane 0,1,0 --vel 1,-2,1', or 'bounce --help'.\n";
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

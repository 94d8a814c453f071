#include "run/twins/escort.h"

#include "run/twins/lyapunov.h"
#include "run/twins/uncertainty.h"

typedef struct {
    const Sink *sink; // that was given
    Driver *run;      // NULL while it is being opened
    Lyapunov lyapunov;
    Uncertainty uncertainty;
} Escort;

static bool write_row(void *context, const Row *row) {
    Escort *escort = context;
    Row full = *row;
    full.lyapunov = row->time > 0 ? lyapunov_exponent(&escort->lyapunov) : 0;
    if (escort->sink->estimates.uncertainty)
        full.uncertainty = uncertainty_of(&escort->uncertainty, row, escort->run);
    return escort->sink->write(escort->sink->context, &full);
}

static bool trace(void *context, uint32_t ball, const Trajectory *path, real time) {
    const Sink *sink = ((const Escort *)context)->sink;
    return sink->trace(sink->context, ball, path, time);
}

static bool run_to_the_end(Escort *escort, Problem *problem) {
    Driver *run = escort->run;
    const bool measures = escort->sink->estimates.lyapunov;
    while (run->kind->run(run, measures ? escort->lyapunov.due : PAUSE_NEVER, problem)) {
        if (run->is_over)
            return true;
        lyapunov_measure(&escort->lyapunov, run);
    }
    return false;
}

bool escort_run(const DriverKind *kind, const DriverSetup *setup, Problem *problem) {
    Escort escort = {.sink = setup->sink};
    const Estimates wanted = setup->sink->estimates;
    Sink sink = *setup->sink;
    sink.write = write_row;
    sink.trace = sink.trace ? trace : NULL;
    sink.context = &escort;
    bool ok = (!wanted.lyapunov || lyapunov_open(&escort.lyapunov, kind, setup, problem)) &&
              (!wanted.uncertainty || uncertainty_open(&escort.uncertainty, kind, setup, problem));
    if (ok)
        escort.run = kind->open(&(DriverSetup){setup->geometry, setup->shot, .sink = &sink}, problem);
    ok = escort.run && run_to_the_end(&escort, problem);
    if (escort.run) {
        Driver *run = escort.run;
        escort.run = NULL;
        kind->close(run);
    }
    lyapunov_close(&escort.lyapunov);
    uncertainty_close(&escort.uncertainty);
    return ok;
}

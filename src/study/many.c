// Many shots: feeds them to the pool, and writes what comes back.
#include "input/effect.h"
#include "study/pool.h"
#include "study/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

// A batch should take this long, which makes the handing over cheap and still shares out the end evenly.
#define BATCH_SECONDS 0.002

enum { BATCH_SHOTS_MAX = 4096 };

typedef struct {
    Source source;
    Pool pool;
    Progress progress;
    uint64_t batch_size, shots_done, failures;
} Many;

// What no shot could do is refused at once, and what none could feel is warned of.
static bool check_settings(const Request *request, unsigned columns, Problem *problem) {
    Variation row = {.given = columns}, swept = {0};
    for (Parameter parameter = 0; parameter < PARAMETERS; parameter++)
        row.value[parameter] = 1;
    for (const Sweep *sweep = request->sweeps.at; sweep < request->sweeps.at + request->sweeps.count; sweep++)
        variation_set(&swept, sweep->parameter, sweep->to != 0 ? sweep->to : sweep->from);
    Launch launch = request->launch;
    Shot shot = request->shot;
    launch_vary(&launch, &shot, &swept);
    if (!effect_check_stepped(&shot, &request->surfaces, problem))
        return false;
    launch = request->launch;
    launch_vary(&launch, &shot, &row);
    launch_vary(&launch, &shot, &swept);
    if (!launch_aim(&launch, &shot.ball.velocity, problem))
        return false;
    effect_warn(stderr, &shot, &request->surfaces);
    return true;
}

static size_t thread_count(const Request *request) {
    const long cores = request->jobs > 0 ? request->jobs : sysconf(_SC_NPROCESSORS_ONLN);
    return cores < 1 ? 1 : cores < JOBS_MAX ? (size_t)cores : JOBS_MAX;
}

// It waits for input only when there is nothing else to do.
static bool feed(Many *many, Problem *problem) {
    Pool *pool = &many->pool;
    for (Batch *batch; (batch = pool_free_batch(pool)) &&
                       batch_fill(batch, &many->source, many->batch_size, pool_is_idle(pool));)
        if (!pool_submit(pool, problem))
            return false;
    return true;
}

// The size of the batches follows their time and their text. The output does not depend on it.
static void finish_batch(Many *many, const Batch *batch) {
    const double filled =
        (double)(batch->out.at - batch->out.start) / (double)(batch->out.end - batch->out.start);
    const double excess = larger(larger(batch->seconds / BATCH_SECONDS, 2 * filled), 0.25);
    many->batch_size = (uint64_t)smaller(larger((double)batch->size / excess, 1), BATCH_SHOTS_MAX);
    many->shots_done += batch->size;
    many->failures += batch->failures;
    if (batch->messages.count > 0) {
        progress_clear(&many->progress);
        fwrite(batch->messages.items, 1, batch->messages.count, stderr);
    }
}

// True too if standard output has failed, which its closing will tell.
static bool run_batches(Many *many, Problem *problem) {
    while (feed(many, problem)) {
        if (pool_is_idle(&many->pool))
            return true;
        bool done;
        const Batch *batch = pool_await(&many->pool, &done);
        if (batch && !drain_to_file(stdout, batch->out.start, (size_t)(batch->out.at - batch->out.start)))
            return true;
        if (batch && done)
            finish_batch(many, batch);
        if (batch)
            pool_release(&many->pool);
        if (many->progress.wanted)
            progress_show(&many->progress, many->shots_done, source_size(&many->source));
    }
    return false;
}

static bool run_pool(Many *many, const Study *study, Problem *problem) {
    if (!pool_open(&many->pool, study, thread_count(study->request), problem))
        return false;
    study_write_header(study);
    const bool ok = run_batches(many, problem);
    const int error = errno;
    progress_clear(&many->progress);
    pool_close(&many->pool);
    errno = error;
    if (!ok || ferror(stdout))
        return ok;
    if (many->source.failed)
        *problem = many->source.problem;
    else if (many->failures > 0)
        problem_set(problem, STATUS_FAILED, "%" PRIu64 " of %" PRIu64 " shots could not be run",
                    many->failures, many->shots_done);
    return !many->source.failed && many->failures == 0;
}

bool study_run_many(const Study *study, Problem *problem) {
    Many many = {.progress = progress_begin(), .batch_size = 1};
    const bool ok = source_open(&many.source, study->request, problem) &&
                    check_settings(study->request, many.source.shots.parameters, problem) &&
                    run_pool(&many, study, problem);
    source_close(&many.source);
    return ok;
}

// Many shots: feeds them to the pool, and writes what comes back.
#include "app/pool.h"
#include "app/progress.h"
#include "output/outlet.h"

// A batch should take this long, which makes the handing over cheap and still shares out the end evenly.
#define BATCH_SECONDS 0.002

enum { BATCH_SHOTS_MAX = 4096 };

typedef struct {
    Source source;
    Pool pool;
    Outlet outlet;
    Progress progress;
    uint64_t batch_size, shots_done, failures;
} Many;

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
    const real filled = (real)(batch->out.at - batch->out.start) / (real)(batch->out.end - batch->out.start);
    const real excess = larger(larger(batch->seconds / BATCH_SECONDS, 2 * filled), 0.25);
    many->batch_size = (uint64_t)smaller(larger((real)batch->size / excess, 1), BATCH_SHOTS_MAX);
    many->shots_done += batch->size;
    many->failures += batch->failures;
    if (batch->messages.count > 0) {
        progress_clear(&many->progress);
        fwrite(batch->messages.items, 1, batch->messages.count, stderr);
    }
}

// What the oldest batch has ready. False if standard output has failed.
static bool write_oldest(Many *many) {
    SlotState state;
    const Slot *slot = pool_await(&many->pool, &state);
    flockfile(stdout); // or a thread that runs out of memory could end the process within a row
    const bool ok = state == SLOT_BUSY ? outlet_catch_up(&many->outlet, &slot->batch.out)
                                       : outlet_drain(&many->outlet, slot->batch.out.start, slot->length);
    funlockfile(stdout);
    if (!ok || state == SLOT_BUSY)
        return ok;
    if (state == SLOT_DONE)
        finish_batch(many, &slot->batch);
    pool_release(&many->pool);
    return true;
}

static bool run_batches(Many *many, Problem *problem) {
    while (feed(many, problem)) {
        if (pool_is_idle(&many->pool))
            return source_verdict(&many->source, many->failures, problem);
        if (!write_oldest(many))
            return outlet_verdict(&many->outlet, problem);
        if (many->progress.wanted)
            progress_show(&many->progress, many->shots_done, source_size(&many->source));
    }
    return false;
}

static bool run_pool(Many *many, const App *app, Problem *problem) {
    pool_open(&many->pool, app, app_threads(app));
    app_write_header(app);
    outlet_open(&many->outlet, !app->table.format->json);
    const bool ok = run_batches(many, problem);
    progress_clear(&many->progress);
    pool_close(&many->pool);
    return ok;
}

bool app_run_many(const App *app, Problem *problem) {
    Many many = {.progress = progress_begin(), .batch_size = 1};
    const bool ok = source_open(&many.source, app->request, problem) && run_pool(&many, app, problem);
    source_close(&many.source);
    return ok;
}

// Many shots: feeds them to the pool, and writes what comes back.
#include "app/progress.h"
#include "app/source.h"
#include "base/stream.h"
#include "base/thread.h"

#include <time.h>

enum { LABEL_BYTES_MAX = 1 << 16 }; // in a batch, but for its last

enum {
    SLOTS_PER_THREAD = 8,
    TEXT_BYTES = 16 << 20,     // in all the buffers, unless that leaves each less than the least
    LONE_TEXT_BYTES = 2 << 20, // for one thread, which never runs ahead of another
    BUFFER_BYTES_MIN = 64 << 10,
};

// A batch should take this long, which makes the handing over cheap and still shares out the end evenly.
#define BATCH_SECONDS 0.002

enum { BATCH_SHOTS_MAX = 4096 };

// Threads that run batches, and hand their text back in order.
//
// The batches go round a ring, each with a buffer of fixed size. A thread whose buffer is full waits for its
// turn, so memory stays flat however long a shot is and however slow the reader. One thread, which is not in
// the pool, fills the batches and writes their text: it calls the `pool_` functions.

// Some shots in a row, which one thread runs.
typedef struct {
    ARRAY(Series) series;
    uint64_t size; // in shots
    // What running it leaves.
    Buffer out;
    ARRAY(char) messages; // whole lines
    uint64_t failures;
    double seconds;
} Batch;

typedef enum { SLOT_BUSY, SLOT_FULL, SLOT_DONE } SlotState;

typedef struct Pool Pool;

typedef struct {
    _Alignas(CACHE_LINE) Batch batch; // or two threads would fight over the line between them
    SlotState state;
    size_t length; // of the text to write, unless it is busy
    pthread_cond_t drained;
    Pool *pool;
} Slot;

struct Pool {
    const App *app;
    Slot *slots;
    size_t slot_count;
    char *text; // of all their buffers
    ARRAY(pthread_t) threads;
    size_t threads_wanted;
    pthread_mutex_t lock; // on the states and on what follows
    pthread_cond_t has_work, has_text;
    uint64_t filled, taken, written; // how many batches so far
    bool closing;
};

static inline bool pool_is_idle(const Pool *pool) {
    return pool->written == pool->filled;
}

static void forget_series(Batch *batch) {
    for (size_t i = 0; i < batch->series.count; i++)
        series_free(&batch->series.items[i]);
    batch->series.count = 0;
}

// Takes up to `most` shots from the source. False if there were none.
static bool batch_fill(Batch *batch, Source *source, uint64_t most, bool may_wait) {
    forget_series(batch);
    batch->size = batch->failures = batch->messages.count = 0;
    for (size_t bytes = 0; batch->size < most && bytes < LABEL_BYTES_MAX; batch->series.count++) {
        ARRAY_RESERVE(batch->series, batch->series.count + 1);
        Series *series = &batch->series.items[batch->series.count];
        if (!source_take(source, most - batch->size, may_wait && batch->size == 0, series))
            break;
        batch->size += series->count;
        bytes += series->row.label ? strlen(series->row.label) : 0;
    }
    return batch->size > 0;
}

// Without the memory for its message, a failure is still counted.
static void note_failure(Batch *batch, const Problem *problem) {
    const size_t room = strlen(problem->text) + sizeof "bounce: \n";
    if (ARRAY_TRY_RESERVE(batch->messages, batch->messages.count + room))
        batch->messages.count += (size_t)snprintf(batch->messages.items + batch->messages.count, room,
                                                  "bounce: %s\n", problem->text);
    batch->failures++;
}

static void batch_run(Batch *batch, const App *app) {
    const double start = seconds_now();
    ARRAY_EACH(const Series, series, batch->series)
        for (uint64_t i = 0; i < series->count && !batch->out.closed; i++) {
            Variation swept;
            Shot shot;
            Problem problem;
            RowWriter writer = {
                &app->table,
                &batch->out,
                {series->number + i, series->row.label, .swept = &swept, .boundary = &app->boundary},
                false};
            if (series_shot(series, i, app, &swept, &shot, &problem) &&
                app_run_shot(app, &shot, &writer, &problem))
                continue;
            table_write_row(&writer, &(Row){.event = EVENT_ERROR});
            series_locate(series, i, app, &problem);
            note_failure(batch, &problem);
        }
    batch->seconds = seconds_now() - start;
}

// With the lock held.
static void announce(Slot *slot, SlotState state, size_t length) {
    Pool *pool = slot->pool;
    slot->state = state;
    slot->length = length;
    if (slot == &pool->slots[pool->written % pool->slot_count])
        pthread_cond_signal(&pool->has_text);
}

static bool wait_to_be_drained(void *context, const char *text, size_t length) {
    (void)text;
    Slot *slot = context;
    Pool *pool = slot->pool;
    pthread_mutex_lock(&pool->lock);
    announce(slot, SLOT_FULL, length);
    while (slot->state == SLOT_FULL && !pool->closing)
        pthread_cond_wait(&slot->drained, &pool->lock);
    const bool open = !pool->closing;
    pthread_mutex_unlock(&pool->lock);
    return open;
}

static void *work(void *context) {
    Pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (pool->taken == pool->filled) {
            pthread_cond_wait(&pool->has_work, &pool->lock);
            continue;
        }
        Slot *slot = &pool->slots[pool->taken++ % pool->slot_count];
        pthread_mutex_unlock(&pool->lock);
        batch_run(&slot->batch, pool->app);
        pthread_mutex_lock(&pool->lock);
        announce(slot, SLOT_DONE, (size_t)(slot->batch.out.at - slot->batch.out.start));
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void pool_open(Pool *pool, const App *app, size_t threads) {
    const size_t count = SLOTS_PER_THREAD * threads;
    const size_t share = (threads > 1 ? TEXT_BYTES : LONE_TEXT_BYTES) / count;
    const size_t bytes = share > BUFFER_BYTES_MIN ? share : BUFFER_BYTES_MIN;
    *pool = (Pool){app, memory_for_search(count * sizeof(Slot)), count, memory_resize(NULL, count, bytes),
                   .threads_wanted = threads};
    ARRAY_RESERVE(pool->threads, threads);
    char *text = pool->text;
    for (Slot *slot = pool->slots; slot < pool->slots + count; slot++, text += bytes) {
        *slot = (Slot){.batch.out = buffer_on(text, bytes, wait_to_be_drained, slot), .pool = pool};
        pthread_cond_init(&slot->drained, NULL);
    }
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->has_text, NULL);
}

// Waits for the threads, which give up at their next chance.
static void pool_close(Pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->has_work);
    for (size_t i = 0; i < pool->slot_count; i++)
        pthread_cond_signal(&pool->slots[i].drained);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->threads.count; i++)
        pthread_join(pool->threads.items[i], NULL);
    for (size_t i = 0; i < pool->slot_count; i++) {
        forget_series(&pool->slots[i].batch);
        free(pool->slots[i].batch.series.items);
        free(pool->slots[i].batch.messages.items);
        pthread_cond_destroy(&pool->slots[i].drained);
    }
    pthread_cond_destroy(&pool->has_work);
    pthread_cond_destroy(&pool->has_text);
    pthread_mutex_destroy(&pool->lock);
    free(pool->text);
    free(pool->slots);
    free(pool->threads.items);
}

// The batch to fill next, or NULL if all are in use.
static Batch *pool_free_batch(Pool *pool) {
    return pool->filled - pool->written < pool->slot_count
               ? &pool->slots[pool->filled % pool->slot_count].batch
               : NULL;
}

// Hands that batch to the threads.
static bool pool_submit(Pool *pool, Problem *problem) {
    if (pool->filled < pool->threads_wanted) {
        const int error = thread_start(&pool->threads.items[pool->threads.count], work, pool);
        pool->threads.count += error == 0;
        if (pool->threads.count == 0) // one is enough, if the system will give no more
            return FAIL(problem, "cannot start a thread: %s", strerror(error));
    }
    pthread_mutex_lock(&pool->lock);
    pool->slots[pool->filled++ % pool->slot_count].state = SLOT_BUSY;
    pthread_cond_signal(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    return true;
}

// The oldest batch's slot and its state, which is SLOT_BUSY only after a moment's wait.
static const Slot *pool_await(Pool *pool, SlotState *state) {
    Slot *slot = &pool->slots[pool->written % pool->slot_count];
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += ROW_DELAY_MICROSECONDS * 1000L;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_mutex_lock(&pool->lock);
    if (slot->state == SLOT_BUSY)
        pthread_cond_timedwait(&pool->has_text, &pool->lock, &until);
    *state = slot->state;
    pthread_mutex_unlock(&pool->lock);
    return slot;
}

// That slot was not busy, and its text has been written.
static void pool_release(Pool *pool) {
    Slot *slot = &pool->slots[pool->written % pool->slot_count];
    pthread_mutex_lock(&pool->lock);
    if (slot->state == SLOT_DONE) {
        slot->batch.out.at = slot->batch.out.start;
        slot->batch.out.whole = 0;
        pool->written++;
    }
    slot->state = SLOT_BUSY;
    pthread_cond_signal(&slot->drained);
    pthread_mutex_unlock(&pool->lock);
}

// Feeding the pool.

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
        stream_write(STDERR_FILENO, batch->messages.items, batch->messages.count);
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
    app_open_outlet(app, &many->outlet);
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

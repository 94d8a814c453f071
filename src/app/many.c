// Many shots: threads run them in batches, and the main thread writes their text in order.
//
// The batches go round a ring, each with a buffer of fixed size. A thread whose buffer is full waits for its
// turn, so memory stays flat however long a shot is and however slow the reader.
#include "app/app.h"
#include "base/thread.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <time.h>

enum {
    BATCHES_PER_THREAD = 8,
    BATCH_SHOTS_MAX = 4096,
    LABEL_BYTES_MAX = 1 << 16, // a batch takes no more rows once its labels are so long
    TEXT_BYTES = 16 << 20,     // in all the buffers, unless that leaves each less than the least
    LONE_TEXT_BYTES = 2 << 20, // for one thread, which never runs ahead of another
    BUFFER_BYTES_MIN = 64 << 10,
};

// A batch should take this long, which makes the handing over cheap and still shares out the end evenly.
#define BATCH_SECONDS 0.002

// Of the progress bar: delays in seconds, and widths.
#define FIRST_DELAY 1.0
#define REDRAW_DELAY 0.1
enum { BAR_WIDTH = 24, LINE_WIDTH = 72 };

// A bar on standard error, if that is a terminal that the table is not going to and the work is not short.
typedef struct {
    bool wanted, shown;
    double start, due;
} Progress;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// /dev/tty is another name for the terminal that controls the process, which is what tcgetpgrp works on.
static bool share_a_terminal(void) {
    struct stat out, error;
    if (!isatty(STDOUT_FILENO) || fstat(STDOUT_FILENO, &out) != 0 || fstat(STDERR_FILENO, &error) != 0)
        return false;
    return out.st_rdev == error.st_rdev ||
           (tcgetpgrp(STDOUT_FILENO) > 0 && tcgetpgrp(STDOUT_FILENO) == tcgetpgrp(STDERR_FILENO));
}

static void show_line(const char *line) {
    char text[LINE_WIDTH + sizeof "\r\r"];
    stream_write(STDERR_FILENO, text, (size_t)snprintf(text, sizeof text, "\r%-*s\r", LINE_WIDTH, line));
}

// The total is 0 if it is not known.
static void progress_show(Progress *progress, uint64_t done, double total) {
    const double now = seconds_now(), share = (double)done < total ? (double)done / total : 1;
    if (now < progress->due)
        return;
    char bar[BAR_WIDTH + 1] = "", line[LINE_WIDTH + 1];
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < (int)(share * (double)BAR_WIDTH) ? '#' : '-';
    if (total > 0 && done > 0)
        snprintf(line, sizeof line, "[%s] %3d%%  %" PRIu64 " shots, %.0f s left", bar, (int)(100 * share),
                 done, (now - progress->start) * (1 / share - 1));
    else
        snprintf(line, sizeof line, "%" PRIu64 " shots in %.0f s", done, now - progress->start);
    show_line(line);
    progress->shown = true;
    progress->due = now + REDRAW_DELAY;
}

// Before anything else goes to the terminal.
static void progress_clear(Progress *progress) {
    if (progress->shown)
        show_line("");
    progress->shown = false;
}

typedef enum { BATCH_BUSY, BATCH_FULL, BATCH_DONE } BatchState;

typedef struct Pool Pool;

// Some shots in a row, which one thread runs.
typedef struct {
    _Alignas(CACHE_LINE) Pool *pool; // or two threads would fight over the line between two batches
    ARRAY(ShotRange) ranges;
    uint64_t size; // in shots
    BatchState state;
    pthread_cond_t drained;
    // What running it leaves.
    Buffer out;
    size_t length;        // of the text to write, unless it is busy
    ARRAY(char) messages; // whole lines
    uint64_t failures;
    double seconds;
} Batch;

struct Pool {
    const App *app;
    Batch *batches;
    size_t batch_count;
    pthread_mutex_t lock; // on the batches' states and on these:
    pthread_cond_t has_work, has_text;
    uint64_t filled, taken, written; // how many batches so far
    bool closing;
    // Only the main thread uses the rest.
    char *text; // of all the buffers
    ARRAY(pthread_t) threads;
    Source *source;
    Outlet outlet;
    Progress progress;
    uint64_t batch_size, shots_done;
};

static Batch *batch_at(const Pool *pool, uint64_t number) {
    return &pool->batches[number % pool->batch_count];
}

// The threads' side.

// Without the memory for its message, a failure is still counted.
static void note_failure(Batch *batch, const Problem *problem) {
    const size_t room = strlen(problem->text) + sizeof "bounce: \n";
    if (ARRAY_TRY_RESERVE(batch->messages, batch->messages.count + room))
        batch->messages.count += (size_t)snprintf(batch->messages.items + batch->messages.count, room,
                                                  "bounce: %s\n", problem->text);
    batch->failures++;
}

static void batch_run(Batch *batch, Variant *variant) {
    const double start = seconds_now();
    ARRAY_EACH(const ShotRange, range, batch->ranges)
        for (uint64_t i = 0; i < range->count && !batch->out.closed; i++) {
            Variation swept;
            Shot shot;
            Problem problem;
            const App *own = shot_range_shot(range, i, variant, &swept, &shot, &problem),
                      *app = own ? own : variant->base;
            RowWriter writer = {
                &app->table,
                &batch->out,
                {range->number + i, range->row.label, .swept = &swept, .boundary = &app->boundary},
                false};
            if (own && app_run_shot(app, &shot, &writer, &problem))
                continue;
            table_write_row(&writer, &(Row){.event = EVENT_ERROR});
            shot_range_locate(range, i, app, &problem);
            note_failure(batch, &problem);
        }
    batch->seconds = seconds_now() - start;
}

// With the lock held.
static void announce(Batch *batch, BatchState state, size_t length) {
    batch->state = state;
    batch->length = length;
    if (batch == batch_at(batch->pool, batch->pool->written))
        pthread_cond_signal(&batch->pool->has_text);
}

static bool wait_to_be_drained(void *context, const char *text, size_t length) {
    (void)text;
    Batch *batch = context;
    Pool *pool = batch->pool;
    pthread_mutex_lock(&pool->lock);
    announce(batch, BATCH_FULL, length);
    while (batch->state == BATCH_FULL && !pool->closing)
        pthread_cond_wait(&batch->drained, &pool->lock);
    const bool open = !pool->closing;
    pthread_mutex_unlock(&pool->lock);
    return open;
}

static void *work(void *context) {
    Pool *pool = context;
    Variant variant = {.base = pool->app};
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (pool->taken == pool->filled) {
            pthread_cond_wait(&pool->has_work, &pool->lock);
            continue;
        }
        Batch *batch = batch_at(pool, pool->taken++);
        pthread_mutex_unlock(&pool->lock);
        batch_run(batch, &variant);
        pthread_mutex_lock(&pool->lock);
        announce(batch, BATCH_DONE, (size_t)(batch->out.at - batch->out.start));
    }
    pthread_mutex_unlock(&pool->lock);
    variant_close(&variant);
    return NULL;
}

// The main thread's side.

static void forget_ranges(Batch *batch) {
    ARRAY_EACH(ShotRange, range, batch->ranges)
        shot_range_free(range);
    batch->ranges.count = 0;
}

// Takes up to `most` shots from the source. False if there were none.
static bool batch_fill(Batch *batch, Source *source, uint64_t most, bool may_wait) {
    forget_ranges(batch);
    batch->size = batch->failures = batch->messages.count = 0;
    for (size_t bytes = 0; batch->size < most && bytes < LABEL_BYTES_MAX; batch->ranges.count++) {
        ARRAY_RESERVE(batch->ranges, batch->ranges.count + 1);
        ShotRange *range = &batch->ranges.items[batch->ranges.count];
        if (!source_take(source, most - batch->size, may_wait && batch->size == 0, range))
            break;
        batch->size += range->count;
        bytes += range->row.label ? strlen(range->row.label) : 0;
    }
    return batch->size > 0;
}

// Hands out batches while one is free. It waits for input only when there is nothing else to do.
static bool feed(Pool *pool, Problem *problem) {
    while (pool->filled - pool->written < pool->batch_count &&
           batch_fill(batch_at(pool, pool->filled), pool->source, pool->batch_size,
                      pool->written == pool->filled)) {
        if (pool->filled < pool->batch_count / BATCHES_PER_THREAD) {
            const int error = thread_start(&pool->threads.items[pool->threads.count], work, pool);
            pool->threads.count += error == 0;
            if (pool->threads.count == 0) // one is enough, if the system will give no more
                return FAIL(problem, "cannot start a thread: %s", strerror(error));
        }
        pthread_mutex_lock(&pool->lock);
        batch_at(pool, pool->filled++)->state = BATCH_BUSY;
        pthread_cond_signal(&pool->has_work);
        pthread_mutex_unlock(&pool->lock);
    }
    return true;
}

// The batch's state. If it is busy, this first waits up to ROW_DELAY_MICROSECONDS for a change.
static BatchState await(Pool *pool, const Batch *batch) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += ROW_DELAY_MICROSECONDS * 1000L;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_mutex_lock(&pool->lock);
    if (batch->state == BATCH_BUSY)
        pthread_cond_timedwait(&pool->has_text, &pool->lock, &until);
    const BatchState state = batch->state;
    pthread_mutex_unlock(&pool->lock);
    return state;
}

// The size of the batches follows their time and their text. The output does not depend on it.
static void finish_batch(Pool *pool, Batch *batch) {
    const real filled = (real)(batch->out.at - batch->out.start) / (real)(batch->out.end - batch->out.start);
    const real excess = larger(larger(batch->seconds / BATCH_SECONDS, 2 * filled), 0.25);
    pool->batch_size = (uint64_t)smaller(larger((real)batch->size / excess, 1), BATCH_SHOTS_MAX);
    pool->shots_done += batch->size;
    pool->source->failures += batch->failures;
    if (batch->messages.count > 0) {
        progress_clear(&pool->progress);
        stream_write(STDERR_FILENO, batch->messages.items, batch->messages.count);
    }
    batch->out.at = batch->out.start;
    batch->out.whole = 0;
}

// Writes what the oldest batch has ready. False if standard output has failed.
static bool write_oldest(Pool *pool) {
    Batch *batch = batch_at(pool, pool->written);
    const BatchState state = await(pool, batch);
    flockfile(stdout); // or a thread that runs out of memory could end the process within a row
    const bool ok = state == BATCH_BUSY ? outlet_catch_up(&pool->outlet, &batch->out)
                                        : outlet_drain(&pool->outlet, batch->out.start, batch->length);
    funlockfile(stdout);
    if (!ok || state == BATCH_BUSY)
        return ok;
    if (state == BATCH_DONE)
        finish_batch(pool, batch);
    pthread_mutex_lock(&pool->lock);
    pool->written += state == BATCH_DONE;
    batch->state = BATCH_BUSY;
    pthread_cond_signal(&batch->drained);
    pthread_mutex_unlock(&pool->lock);
    return true;
}

static bool run_batches(Pool *pool, Problem *problem) {
    app_open_outlet(pool->app, &pool->outlet);
    while (feed(pool, problem)) {
        if (pool->written == pool->filled)
            return source_verdict(pool->source, problem);
        if (!write_oldest(pool))
            return outlet_verdict(&pool->outlet, problem);
        if (pool->progress.wanted)
            progress_show(&pool->progress, pool->shots_done, source_size(pool->source));
    }
    return false;
}

static void pool_open(Pool *pool, size_t threads) {
    const size_t count = pool->batch_count = BATCHES_PER_THREAD * threads;
    const size_t share = (threads > 1 ? TEXT_BYTES : LONE_TEXT_BYTES) / count;
    const size_t bytes = share > BUFFER_BYTES_MIN ? share : BUFFER_BYTES_MIN;
    pool->batches = memory_for_search(count * sizeof(Batch));
    pool->text = memory_resize(NULL, count, bytes);
    ARRAY_RESERVE(pool->threads, threads);
    for (size_t i = 0; i < count; i++) {
        Batch *batch = &pool->batches[i];
        *batch = (Batch){pool, .out = buffer_on(pool->text + i * bytes, bytes, wait_to_be_drained, batch)};
        pthread_cond_init(&batch->drained, NULL);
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
    for (size_t i = 0; i < pool->batch_count; i++)
        pthread_cond_signal(&pool->batches[i].drained);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->threads.count; i++)
        pthread_join(pool->threads.items[i], NULL);
    for (size_t i = 0; i < pool->batch_count; i++) {
        forget_ranges(&pool->batches[i]);
        free(pool->batches[i].ranges.items);
        free(pool->batches[i].messages.items);
        pthread_cond_destroy(&pool->batches[i].drained);
    }
    pthread_cond_destroy(&pool->has_work);
    pthread_cond_destroy(&pool->has_text);
    pthread_mutex_destroy(&pool->lock);
    free(pool->text);
    free(pool->batches);
    free(pool->threads.items);
}

bool app_run_many(const App *app, Source *source, Problem *problem) {
    const double now = seconds_now();
    Pool pool = {app, .source = source,
                 .progress = {isatty(STDERR_FILENO) && !share_a_terminal(), false, now, now + FIRST_DELAY},
                 .batch_size = 1};
    pool_open(&pool, app_threads(app));
    const bool ok = run_batches(&pool, problem);
    progress_clear(&pool.progress);
    pool_close(&pool);
    return ok;
}

#include "app/pool.h"

#include "output/outlet.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    SLOTS_PER_THREAD = 8,
    TEXT_BYTES = 16 << 20,     // in all the buffers, unless that leaves each less than the least
    LONE_TEXT_BYTES = 2 << 20, // for one thread, which never runs ahead of another
    BUFFER_BYTES_MIN = 64 << 10,
};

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

void pool_open(Pool *pool, const App *app, size_t threads) {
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

void pool_close(Pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->has_work);
    for (size_t i = 0; i < pool->slot_count; i++)
        pthread_cond_signal(&pool->slots[i].drained);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->threads.count; i++)
        pthread_join(pool->threads.items[i], NULL);
    for (size_t i = 0; i < pool->slot_count; i++) {
        batch_free(&pool->slots[i].batch);
        pthread_cond_destroy(&pool->slots[i].drained);
    }
    pthread_cond_destroy(&pool->has_work);
    pthread_cond_destroy(&pool->has_text);
    pthread_mutex_destroy(&pool->lock);
    free(pool->text);
    free(pool->slots);
    free(pool->threads.items);
}

Batch *pool_free_batch(Pool *pool) {
    return pool->filled - pool->written < pool->slot_count
               ? &pool->slots[pool->filled % pool->slot_count].batch
               : NULL;
}

bool pool_submit(Pool *pool, Problem *problem) {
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

const Slot *pool_await(Pool *pool, SlotState *state) {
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

void pool_release(Pool *pool) {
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

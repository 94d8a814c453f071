// Threads that run batches, and hand their text back in order.
//
// The batches go round a ring, each with a buffer of fixed size. A thread whose buffer is full waits for its
// turn, so memory stays flat however long a shot is and however slow the reader. One thread, which is not in
// the pool, fills the batches and writes their text: it makes all the calls below.
#ifndef APP_POOL_H
#define APP_POOL_H

#include "app/batch.h"
#include "base/thread.h"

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

void pool_open(Pool *pool, const App *app, size_t threads);

// Waits for the threads, which give up at their next chance.
void pool_close(Pool *pool);

// The batch to fill next, or NULL if all are in use.
Batch *pool_free_batch(Pool *pool);

// Hands that batch to the threads.
bool pool_submit(Pool *pool, Problem *problem);

static inline bool pool_is_idle(const Pool *pool) {
    return pool->written == pool->filled;
}

// The oldest batch's slot and its state, which is SLOT_BUSY only after a moment's wait.
const Slot *pool_await(Pool *pool, SlotState *state);

// That slot was not busy, and its text has been written.
void pool_release(Pool *pool);

#endif

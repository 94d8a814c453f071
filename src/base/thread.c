#include "base/thread.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    STACK_BYTES = 2 << 20, // musl's default is too small for a deep tree
    TASKS_PER_THREAD = 4,  // at least, or starting it costs more than it saves
};

typedef struct {
    Task task;
    void *context;
    size_t count;
    atomic_size_t next;
} Loop;

int thread_start(pthread_t *thread, void *(*work)(void *context), void *context) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const sigset_t before = interrupts_hold();
    const int error = pthread_create(thread, &attributes, work, context);
    interrupts_restore(&before);
    pthread_attr_destroy(&attributes);
    return error;
}

static void *run_loop(void *context) {
    Loop *loop = context;
    for (size_t index; (index = atomic_fetch_add(&loop->next, 1)) < loop->count;)
        loop->task(loop->context, index);
    return NULL;
}

void threads_share(size_t threads, size_t count, Task task, void *context) {
    Loop loop = {task, context, count, 0};
    pthread_t *others = memory_new(threads, sizeof(pthread_t));
    size_t started = 0;
    while (started + 1 < threads && (started + 1) * TASKS_PER_THREAD < count &&
           thread_start(&others[started], run_loop, &loop) == 0)
        started++;
    run_loop(&loop);
    while (started > 0)
        pthread_join(others[--started], NULL);
    free(others);
}

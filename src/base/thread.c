// POSIX can neither count the cores nor map anonymous memory, and macOS and the BSDs hide their own ways from
// a program that defines _XOPEN_SOURCE.
#undef _XOPEN_SOURCE
#define _GNU_SOURCE // NOLINT: this is how to ask for sched_getaffinity
#include "base/thread.h"

#include "base/memory.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#ifndef MAP_NORESERVE
#define MAP_NORESERVE 0
#endif

// The address space for a thread. Its stack and buffers are small, but glibc reserves it a heap of 64 MB, and
// twice that while it aligns one. What is left over is for the work itself.
#define BYTES_PER_THREAD ((size_t)128 << 20)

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

size_t cores_available(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (size_t)online : 1;
}

// Asking for the memory, and touching none, allows for every kind of limit and for what is already in use.
static bool has_room_for(size_t threads) {
    if (threads > SIZE_MAX / BYTES_PER_THREAD)
        return false;
    const size_t bytes = threads * BYTES_PER_THREAD;
    void *room = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    return room != MAP_FAILED && munmap(room, bytes) == 0;
}

size_t threads_that_fit(size_t wanted) {
    while (wanted > 1 && !has_room_for(wanted))
        wanted--;
#ifdef M_ARENA_MAX
    // A thread with no room for a heap of its own would else try for one at each allocation.
    if (wanted == 1)
        mallopt(M_ARENA_MAX, 1);
#endif
    return wanted;
}

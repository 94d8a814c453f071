// Threads: how many there is room for, starting them, and sharing a loop among them.
#ifndef BASE_THREAD_H
#define BASE_THREAD_H

#include <pthread.h>
#include <signal.h>
#include <stddef.h>

// Puts off the signals by which a user ends a run. They are never caught, so the process dies of them.
// This is for the calling thread. Returns what `interrupts_restore` needs.
static inline sigset_t interrupts_hold(void) {
    sigset_t interrupts, before;
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGHUP);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGQUIT);
    sigaddset(&interrupts, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &interrupts, &before);
    return before;
}

static inline void interrupts_restore(const sigset_t *before) {
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

// Returns an error number. The thread takes no interrupts, so that the one that writes can put them off.
int thread_start(pthread_t *thread, void *(*work)(void *context), void *context);

// Calls the task once with each index below the count, and returns when all are done. The caller's thread is
// one of those that work, so it does not matter if the system gives no more.
typedef void (*Task)(void *context, size_t index);
void threads_share(size_t threads, size_t count, Task task, void *context);

// The cores that this process may run on.
size_t cores_available(void);

// As many of the threads wanted as the limits on memory allow just now, but at least one.
size_t threads_that_fit(size_t wanted);

#endif

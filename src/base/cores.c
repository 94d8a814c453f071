// POSIX has no way to ask either question, and macOS and the BSDs hide theirs from a program that names it.
#undef _XOPEN_SOURCE
#define _GNU_SOURCE // NOLINT: this is how to ask for sched_getaffinity
#include "base/cores.h"

#include <sched.h>
#include <stdbool.h>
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

// Allocation that never returns NULL. When memory runs out, in any thread, the process says so and ends with
// status 1. Text that is still in a buffer is lost. Whoever writes rows while other threads may allocate must
// hold the lock of stdout, so that the end falls between two rows.
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

enum { CACHE_LINE = 64 };

// Returns a block that the C library has allocated, or ends the process if that is NULL.
void *memory_or_stop(void *block);

// Zeroed. The count may be 0.
void *memory_new(size_t count, size_t size);

// What it adds is not zeroed. The block may be NULL, and the count 0.
void *memory_resize(void *block, size_t count, size_t size);

// For large tables that are read at random: aligned to a cache line, and in huge pages where the system has
// them. Not zeroed.
void *memory_for_search(size_t size);

char *memory_copy_text(const char *text);

// For a caller that can do without: NULL if there is no room, and the block is then as it was.
void *memory_try_resize(void *block, size_t count, size_t size);

#endif

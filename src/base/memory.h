// Large tables that are read at random, where the time goes in waiting for memory.
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

enum { CACHE_LINE = 64 };

// Like malloc, but aligned to a cache line, and in huge pages where the system has them.
void *memory_for_search(size_t size);

#endif

#define _DEFAULT_SOURCE // NOLINT: this is how to ask for madvise
#include "base/memory.h"

#include "base/problem.h"

#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

// The lock is never given back, so no more rows are begun, and only one thread reports.
void *memory_or_stop(void *block) {
    if (block)
        return block;
    flockfile(stdout);
    stream_say("out of memory");
    _Exit(STATUS_FAILED);
}

void *memory_new(size_t count, size_t size) {
    return memory_or_stop(calloc(count > 0 ? count : 1, size));
}

// NULL if there is no room, and the block is then as it was.
static void *try_resize(void *block, size_t count, size_t size) {
    return count > SIZE_MAX / size ? NULL : realloc(block, count > 0 ? count * size : 1);
}

void *memory_resize(void *block, size_t count, size_t size) {
    return memory_or_stop(try_resize(block, count, size));
}

void *memory_for_search(size_t size) {
    const size_t alignment = size > HUGE_PAGE ? HUGE_PAGE : CACHE_LINE,
                 whole = (size / alignment + 1) * alignment;
    void *memory = memory_or_stop(aligned_alloc(alignment, whole));
#ifdef MADV_HUGEPAGE
    if (alignment == HUGE_PAGE)
        madvise(memory, whole, MADV_HUGEPAGE);
#endif
    return memory;
}

char *memory_copy_text(const char *text) {
    return memory_or_stop(strdup(text));
}

bool array_try_reserve(void *address_of_items, size_t *capacity, size_t total, size_t item_size) {
    if (total <= *capacity)
        return true;
    const size_t grown = *capacity + *capacity / 2 + 8, wanted = grown > total ? grown : total;
    void *items;
    memcpy(&items, address_of_items, sizeof items);
    if (!(items = try_resize(items, wanted, item_size)))
        return false;
    memcpy(address_of_items, &items, sizeof items);
    *capacity = wanted;
    return true;
}

void array_reserve(void *address_of_items, size_t *capacity, size_t total, size_t item_size) {
    if (total > *capacity && !array_try_reserve(address_of_items, capacity, total, item_size))
        memory_or_stop(NULL);
}

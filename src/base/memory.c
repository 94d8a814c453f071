#define _DEFAULT_SOURCE // NOLINT: this is how to ask for madvise
#include "base/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

void *memory_for_search(size_t size) {
    const size_t alignment = size > HUGE_PAGE ? HUGE_PAGE : CACHE_LINE,
                 whole = (size / alignment + 1) * alignment;
    void *memory = aligned_alloc(alignment, whole);
#ifdef MADV_HUGEPAGE
    if (memory && alignment == HUGE_PAGE)
        madvise(memory, whole, MADV_HUGEPAGE);
#endif
    return memory;
}

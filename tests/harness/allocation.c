#include "harness/allocation.h"

#include <stdatomic.h>
#include <stdlib.h>

static atomic_size_t count;

void *counted_calloc(size_t items, size_t size) {
    count++;
    return calloc(items, size);
}

void *counted_realloc(void *memory, size_t size) {
    count++;
    return realloc(memory, size);
}

size_t allocation_count(void) {
    return count;
}

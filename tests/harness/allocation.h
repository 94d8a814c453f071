// In the tests, the program allocates through these functions: see tests/rules.mk.
#ifndef HARNESS_ALLOCATION_H
#define HARNESS_ALLOCATION_H

#include <stddef.h>

void *counted_calloc(size_t items, size_t size);
void *counted_realloc(void *memory, size_t size);

// How often they have been called.
size_t allocation_count(void);

#endif

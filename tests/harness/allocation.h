// In the tests, the program's arrays grow through this function: see tests/rules.mk.
#ifndef HARNESS_ALLOCATION_H
#define HARNESS_ALLOCATION_H

#include <stddef.h>

void *counted_realloc(void *memory, size_t size);

// How often it has been called.
size_t allocation_count(void);

#endif

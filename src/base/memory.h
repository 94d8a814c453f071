// Allocation that never returns NULL. When memory runs out, in any thread, the process says so and ends with
// status 1. Text that is still in a buffer is lost. Whoever writes rows while other threads may allocate must
// hold the lock of stdout, so that the end falls between two rows.
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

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

// An array that grows. Zeroed, it is empty; free(array.items) releases it.
#define ARRAY(type)                                                                                          \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

#define ARRAY_RESERVE(array, total)                                                                          \
    array_reserve(&(array).items, &(array).capacity, (total), sizeof *(array).items)

#define ARRAY_PUSH(array, item)                                                                              \
    do {                                                                                                     \
        ARRAY_RESERVE(array, (array).count + 1);                                                             \
        (array).items[(array).count] = (item);                                                               \
        (array).count++;                                                                                     \
    } while (0)

#define ARRAY_APPEND(array, other)                                                                           \
    do {                                                                                                     \
        ARRAY_RESERVE(array, (array).count + (other).count);                                                 \
        if ((other).count > 0)                                                                               \
            memcpy((array).items + (array).count, (other).items, (other).count * sizeof *(array).items);     \
        (array).count += (other).count;                                                                      \
    } while (0)

#define ARRAY_COPY(array, other)                                                                             \
    do {                                                                                                     \
        (array).count = 0;                                                                                   \
        ARRAY_APPEND(array, other);                                                                          \
    } while (0)

#define ARRAY_SORT(array, order)                                                                             \
    ((array).count > 1 ? qsort((array).items, (array).count, sizeof *(array).items, order) : (void)0)

// A loop with a pointer to each item in turn. The array must not grow meanwhile.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments make a declaration
#define ARRAY_EACH(type, item, array)                                                                        \
    for (type *item = (array).items; item && item < (array).items + (array).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

// For a caller that can do without: false if there is no room, and the array is then as it was.
#define ARRAY_TRY_RESERVE(array, total)                                                                      \
    array_try_reserve(&(array).items, &(array).capacity, (total), sizeof *(array).items)

void array_reserve(void *address_of_items, size_t *capacity, size_t total, size_t item_size);
bool array_try_reserve(void *address_of_items, size_t *capacity, size_t total, size_t item_size);

#endif

// Arrays that grow.
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// A zeroed array is empty; free(array.items) releases it.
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

// Arrays that grow.
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

// A zeroed array is empty; free(array.items) releases it.
#define ARRAY(type)                                                                                          \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

// These are false when memory runs out, and the array is then as it was.
#define ARRAY_RESERVE(array, total)                                                                          \
    array_reserve(&(array).items, &(array).capacity, (total), sizeof *(array).items)
#define ARRAY_PUSH(array, item)                                                                              \
    (ARRAY_RESERVE(array, (array).count + 1) && ((array).items[(array).count++] = (item), true))

#define ARRAY_APPEND(array, other)                                                                           \
    ((other).count == 0 ||                                                                                   \
     (ARRAY_RESERVE(array, (array).count + (other).count) &&                                                 \
      (memcpy((array).items + (array).count, (other).items, (other).count * sizeof *(array).items),          \
       (array).count += (other).count, true)))

bool array_reserve(void *address_of_items, size_t *capacity, size_t total, size_t item_size);

#endif

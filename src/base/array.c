#include "base/array.h"

bool array_try_reserve(void *address_of_items, size_t *capacity, size_t total, size_t item_size) {
    if (total <= *capacity)
        return true;
    const size_t grown = *capacity + *capacity / 2 + 8, wanted = grown > total ? grown : total;
    void *items;
    memcpy(&items, address_of_items, sizeof items);
    if (!(items = memory_try_resize(items, wanted, item_size)))
        return false;
    memcpy(address_of_items, &items, sizeof items);
    *capacity = wanted;
    return true;
}

void array_reserve(void *address_of_items, size_t *capacity, size_t total, size_t item_size) {
    if (total > *capacity && !array_try_reserve(address_of_items, capacity, total, item_size))
        memory_or_stop(NULL);
}

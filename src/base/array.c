#include "base/array.h"

typedef void *(*Resize)(void *block, size_t count, size_t size);

static bool grow(void *address_of_items, size_t *capacity, size_t total, size_t item_size, Resize resize) {
    size_t wanted = *capacity + *capacity / 2 + 8;
    if (wanted < total)
        wanted = total;
    void *items;
    memcpy(&items, address_of_items, sizeof items);
    items = resize(items, wanted, item_size);
    if (!items)
        return false;
    memcpy(address_of_items, &items, sizeof items);
    *capacity = wanted;
    return true;
}

void array_reserve(void *address_of_items, size_t *capacity, size_t total, size_t item_size) {
    if (total > *capacity)
        grow(address_of_items, capacity, total, item_size, memory_resize);
}

bool array_try_reserve(void *address_of_items, size_t *capacity, size_t total, size_t item_size) {
    return total <= *capacity || grow(address_of_items, capacity, total, item_size, memory_try_resize);
}

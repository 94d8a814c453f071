#include "base/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool array_reserve(void *address_of_items, size_t *capacity, size_t total, size_t item_size) {
    if (total <= *capacity)
        return true;
    size_t wanted = *capacity + *capacity / 2 + 8;
    if (wanted < total)
        wanted = total;
    if (wanted > SIZE_MAX / item_size)
        return false;
    void *items;
    memcpy(&items, address_of_items, sizeof items);
    items = realloc(items, wanted * item_size);
    if (!items)
        return false;
    memcpy(address_of_items, &items, sizeof items);
    *capacity = wanted;
    return true;
}

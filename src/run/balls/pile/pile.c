#include "run/balls/pile/pile.h"

#include <stdlib.h>

void pile_close(Pile *pile) {
    free(pile->balls);
    free(pile->nearby.items);
}

void pile_begin(Pile *pile) {
    if (!pile->balls)
        pile->balls = memory_new(pile->system->count, sizeof *pile->balls);
}

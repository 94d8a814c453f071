#include "run/balls/pile/pile.h"

#include <stdlib.h>

void pile_close(Pile *pile) {
    free(pile->balls);
    free(pile->nearby.items);
}

bool pile_begin(Pile *pile) {
    if (!pile->balls)
        pile->balls = calloc(pile->system->count, sizeof *pile->balls);
    pile->out_of_memory |= !pile->balls;
    return pile->balls;
}

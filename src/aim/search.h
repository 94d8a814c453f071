// The search of one kind of launches: a grid, its refinement and Newton's method, within a budget of work.
#ifndef AIM_SEARCH_H
#define AIM_SEARCH_H

#include "aim/grid.h"
#include "aim/newton.h"

// Many guesses end at the same hit, or in the same family of hits.
// Keeps one of each, soonest first. Members of a family are no more than `link` radians from the next.
void keep_distinct(Solutions *solutions, real link);

typedef struct {
    const Aim *aim;
    size_t threads;
    const Directions *images;
    const Solutions *level; // found before; the jump shots that they replace are not looked for
} SearchContext;

// What the searches so far have found.
typedef struct {
    Solutions solutions;
    Tally tally;
    Space space;  // of the last grid
    real spacing; // likewise
} Findings;

// Adds to the findings. It goes past this much work by one patch or one guess at most, which is a small part.
void search_launches(const SearchContext *context, Launches launches, uint64_t work, Findings *findings);

#endif

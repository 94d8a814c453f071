// The stepper's working memory, which one thread owns. It starts zeroed and only grows, so an event allocates
// nothing unless it has more contacts than any before.
#ifndef ENGINE_SCRATCH_H
#define ENGINE_SCRATCH_H

#include "contact/solver.h"
#include "engine/effort.h"
#include "engine/proxy_placement.h"

typedef struct {
    ContactSolver solver;
    PlacementScratch placement;
    Effort effort;
} Scratch;

static inline void scratch_free(Scratch *scratch) {
    contact_solver_free(&scratch->solver);
    placement_scratch_free(&scratch->placement);
}

#endif

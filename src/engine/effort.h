// Counts of the engine's costliest steps. They tell what a run has cost, and are the same on every machine.
#ifndef ENGINE_EFFORT_H
#define ENGINE_EFFORT_H

#include <stdint.h>

typedef struct {
    uint64_t force_samples;       // of the forces in contact, each at all the nodes of a fit
    uint64_t features;            // and primitives, that were searched for a time of impact
    uint64_t contact_pairs;       // the square of the number of contacts, at each instant
    uint64_t friction_iterations; // times their contacts
} Effort;

#endif

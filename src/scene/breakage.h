// How often each surface that breaks has been struck in one run. The balls of the run share it.
#ifndef SCENE_BREAKAGE_H
#define SCENE_BREAKAGE_H

#include "scene/surface.h"

// Zeroed, nothing ever breaks.
typedef struct {
    const Surface *surfaces;
    uint64_t *bounces; // for each surface
} Breakage;

// With all the surfaces whole. The caller frees the bounces.
static inline void breakage_open(Breakage *breakage, const Surface *surfaces, size_t count) {
    *breakage = (Breakage){surfaces, memory_new(count, sizeof *breakage->bounces)};
}

static inline bool breakage_is_gone(const Breakage *breakage, uint32_t surface) {
    return breakage->bounces && breakage->bounces[surface] > 0 &&
           breakage->bounces[surface] >= breakage->surfaces[surface].breaks;
}

// True if its next bounce is its last.
static inline bool breakage_is_brittle(const Breakage *breakage, uint32_t surface) {
    return breakage->bounces && breakage->bounces[surface] + 1 == breakage->surfaces[surface].breaks;
}

// Counts a bounce. True if the surface is then gone.
static inline bool breakage_strike(const Breakage *breakage, uint32_t surface) {
    return breakage->bounces && breakage->surfaces[surface].breaks > 0 &&
           ++breakage->bounces[surface] >= breakage->surfaces[surface].breaks;
}

#endif

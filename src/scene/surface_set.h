// The surfaces that take part in one event.
#ifndef SCENE_SURFACE_SET_H
#define SCENE_SURFACE_SET_H

#include <stdbool.h>
#include <stdint.h>

// The most surfaces that one row names.
enum { SURFACE_SET_MAX = 64 };

// To a ball that hits it, another ball is a surface. Its index is this plus its place among the balls.
#define FIRST_BALL_INDEX 0x80000000U

// Places in the scene, rising, each once.
typedef struct {
    int count;
    uint32_t index[SURFACE_SET_MAX];
} SurfaceSet;

void surface_set_add(SurfaceSet *set, uint32_t index);
bool surface_set_has(const SurfaceSet *set, uint32_t index);
bool surface_set_equal(const SurfaceSet *a, const SurfaceSet *b);

#endif

// Cutting a flat polygon, convex or not, into triangles.
#ifndef SCENE_POLYGON_H
#define SCENE_POLYGON_H

#include "math/vec3.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t corner[3];
} Triangle;

typedef enum {
    POLYGON_SIMPLE,
    POLYGON_TANGLED,  // it crosses itself; the triangles are only a guess at what was meant
    POLYGON_TOO_HARD, // so many reflex corners hide each other that cutting it would take minutes
} PolygonResult;

// Along the normal, as long as twice the area.
Vec3 polygon_area(const Vec3 *corners, size_t count);

// Writes count - 2 triangles, some perhaps without area. A convex polygon is fanned from its first corner.
PolygonResult polygon_triangulate(const Vec3 *corners, size_t count, Triangle *triangles);

#endif

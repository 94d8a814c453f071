#include "fuzz/fuzz.h"

#include "collide/geometry.h"
#include "input/mesh_file.h"

#include <stdlib.h>

static void build(Surface *surface) {
    Surfaces surfaces = {0};
    Geometry geometry = {0};
    Problem problem;
    if (surfaces_add(&surfaces, surface, &problem))
        geometry_build(&geometry, &surfaces, &problem);
    geometry_free(&geometry);
    surfaces_free(&surfaces);
}

void fuzz_mesh(const char *name, const uint8_t *data, size_t size) {
    FILE *file = fmemopen((void *)data, size, "r");
    if (!file)
        return;
    Surface surface = surface_new(SURFACE_MESH);
    Problem problem;
    Text text;
    text_open(&text, file, name, false);
    surface.mesh = calloc(1, sizeof *surface.mesh);
    // An odd size stands for a pipe, whose size is not known.
    text.size = size % 2 ? -1 : (double)size;
    if (surface.mesh && mesh_file_read(surface.mesh, &text, &problem))
        build(&surface);
    surface_free(&surface);
    text_close(&text);
    fclose(file);
}

#include "input/meshes/mesh_file.h"

#include "input/meshes/obj.h"
#include "input/meshes/stl.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

bool has_extension(const char *name, const char *extension) {
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

// Passes over blanks, a byte-order mark and the zeros of UTF-16.
static bool begins_with_solid(const Text *text) {
    char letters[6] = "";
    for (size_t i = 0, count = 0; i < text->head_length && count < 5; i++)
        if (text->head[i] > ' ' && text->head[i] < 0x80)
            letters[count++] = (char)text->head[i];
    return strcasecmp(letters, "solid") == 0;
}

// The content decides where it can, since a binary STL may begin with "solid" too.
bool mesh_file_read(Mesh *mesh, Text *text, double size, Problem *problem) {
    bool ok;
    if (stl_fits_binary(text, size) || (text_is_binary(text) && !has_extension(text->name, ".obj")))
        ok = stl_read_binary(mesh, text, size, problem);
    else if (begins_with_solid(text) || has_extension(text->name, ".stl"))
        ok = stl_read_text(mesh, text, problem);
    else
        ok = obj_read(mesh, text, problem);
    return ok && (mesh->triangles.count > 0 ||
                  REFUSE(problem,
                         "%s: it has no faces; a mesh is an OBJ file with f lines or an STL file with facets",
                         text->name));
}

static bool load(Mesh *mesh, const char *path, Problem *problem) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return CANNOT_OPEN(problem, path, errno);
    struct stat status;
    const bool regular = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
    Text text;
    text_open(&text, file, path, stderr);
    const bool ok = mesh_file_read(mesh, &text, regular ? (double)status.st_size : -1, problem);
    text_close(&text);
    fclose(file);
    mesh->path = realpath(path, NULL);
    if (!mesh->path)
        mesh->path = strdup(path);
    return ok && (mesh->path || OUT_OF_MEMORY(problem));
}

bool mesh_file_load(Mesh *mesh, const char *path, const char *beside, Problem *problem) {
    const char *slash = beside && *path != '/' ? strrchr(beside, '/') : NULL;
    if (!slash)
        return load(mesh, path, problem);
    const int folder = (int)(slash + 1 - beside);
    const size_t size = (size_t)folder + strlen(path) + 1;
    char *joined = malloc(size);
    if (!joined)
        return OUT_OF_MEMORY(problem);
    snprintf(joined, size, "%.*s%s", folder, beside, path);
    const bool ok = load(mesh, joined, problem);
    free(joined);
    return ok;
}

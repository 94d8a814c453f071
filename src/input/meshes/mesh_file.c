#include "input/meshes/mesh_file.h"

#include "input/meshes/reader.h"
#include "input/text/foreign.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// The content decides where it can, since a binary STL may begin with "solid" too.
static bool read_obj_or_stl(Mesh *mesh, Text *text, double size, Problem *problem) {
    bool ok;
    if (stl_fits_binary(text, size) || (text_is_binary(text) && !has_extension(text->name, ".obj")))
        ok = stl_read_binary(mesh, text, size, problem);
    else if (text_begins_with(text, "solid") || has_extension(text->name, ".stl"))
        ok = stl_read_text(mesh, text, problem);
    else
        ok = obj_read(mesh, text, problem);
    return ok && (mesh->triangles.count > 0 ||
                  REFUSE(problem,
                         "%s: it has no faces; a mesh is an OBJ file with f lines or an STL file with facets",
                         text->name));
}

bool mesh_file_read(Mesh *mesh, Text *text, double size, Problem *problem) {
    const char *foreign = foreign_format(text);
    return read_obj_or_stl(mesh, text, size, problem) ||
           (foreign && REFUSE(problem, "%s is %s; export it as OBJ or STL", text->name, foreign));
}

static bool load(Mesh *mesh, const char *path, Problem *problem) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return CANNOT_OPEN(problem, path, errno);
    struct stat status;
    const bool regular = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
    Text text;
    text_open(&text, file, path, true);
    const bool ok = mesh_file_read(mesh, &text, regular ? (double)status.st_size : -1, problem);
    text_close(&text);
    fclose(file);
    mesh->path = realpath(path, NULL);
    if (!mesh->path)
        mesh->path = memory_copy_text(path);
    return ok;
}

bool mesh_file_load(Mesh *mesh, const char *path, const char *beside, Problem *problem) {
    const char *slash = beside && *path != '/' ? strrchr(beside, '/') : NULL;
    if (!slash)
        return load(mesh, path, problem);
    const int folder = (int)(slash + 1 - beside);
    const size_t size = (size_t)folder + strlen(path) + 1;
    char *joined = memory_resize(NULL, size, 1);
    snprintf(joined, size, "%.*s%s", folder, beside, path);
    const bool ok = load(mesh, joined, problem);
    free(joined);
    return ok;
}

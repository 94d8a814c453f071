// OBJ and STL files.
#ifndef INPUT_MESHES_MESH_FILE_H
#define INPUT_MESHES_MESH_FILE_H

#include "input/text/lines.h"
#include "input/text/scan.h"
#include "scene/mesh.h"

// A relative path starts from the folder of the file `beside`, if that is not NULL.
bool mesh_file_load(Mesh *mesh, const char *path, const char *beside, Problem *problem);

// `size` is that of the file in bytes, or negative if it is a pipe.
bool mesh_file_read(Mesh *mesh, Text *text, real size, Problem *problem);

// Whatever the letter case.
bool has_extension(const char *name, const char *extension);

// For both readers: the next word of a line, which is empty at the end.
Slice mesh_word(Slice *line);

// For both readers: steps past three numbers, and adds them as a vertex.
bool mesh_read_vertex(Mesh *mesh, Slice *line, Problem *problem);

// In obj.c.
bool obj_read(Mesh *mesh, Text *text, Problem *problem);

// In stl.c.
bool stl_read_text(Mesh *mesh, Text *text, Problem *problem);
bool stl_read_binary(Mesh *mesh, Text *text, real size, Problem *problem);

// True if the file is as long as its bytes say, read as a binary STL.
bool stl_fits_binary(const Text *text, real size);

#endif

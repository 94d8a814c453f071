// OBJ and STL files.
#ifndef INPUT_MESH_FILE_H
#define INPUT_MESH_FILE_H

#include "input/lines.h"
#include "scene/mesh.h"

// A relative path starts from the folder of the file `beside`, if that is not NULL.
bool mesh_file_load(Mesh *mesh, const char *path, const char *beside, Problem *problem);

// `size` is that of the file in bytes, or negative if it is a pipe.
bool mesh_file_read(Mesh *mesh, Text *text, double size, Problem *problem);

#endif

// OBJ and STL files.
#ifndef INPUT_MESH_FILE_H
#define INPUT_MESH_FILE_H

#include "input/lines.h"
#include "scene/mesh.h"

// A relative path starts from the folder of the file `beside`, if that is not NULL.
bool mesh_file_load(Mesh *mesh, const char *path, const char *beside, Problem *problem);

bool mesh_file_read(Mesh *mesh, Text *text, Problem *problem);

#endif

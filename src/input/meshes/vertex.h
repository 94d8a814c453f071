// What the text of OBJ and of STL have in common.
#ifndef INPUT_MESHES_VERTEX_H
#define INPUT_MESHES_VERTEX_H

#include "input/text/scan.h"
#include "scene/mesh.h"

// The next word of a line, which is empty at the end.
Slice mesh_word(Slice *line);

// Steps past three numbers, and adds them as a vertex.
bool mesh_read_vertex(Mesh *mesh, Slice *line, Problem *problem);

#endif

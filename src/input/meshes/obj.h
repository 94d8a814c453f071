// Wavefront OBJ. Only vertices, faces and the names of objects and groups are read.
#ifndef INPUT_MESHES_OBJ_H
#define INPUT_MESHES_OBJ_H

#include "input/text/lines.h"
#include "scene/mesh.h"

bool obj_read(Mesh *mesh, Text *text, Problem *problem);

#endif

// STL, text and binary. The stored normals are often wrong, and are not read. Nor is a binary
// file's header, which holds the exporter's remarks more often than a name.
#ifndef INPUT_MESHES_STL_H
#define INPUT_MESHES_STL_H

#include "input/text/lines.h"
#include "scene/mesh.h"

bool stl_read_text(Mesh *mesh, Text *text, Problem *problem);

// `size` is that of the file in bytes, or negative if it is a pipe.
bool stl_read_binary(Mesh *mesh, Text *text, double size, Problem *problem);

// True if the file is as long as its bytes say, read as a binary STL.
bool stl_fits_binary(const Text *text, double size);

#endif

// The readers of OBJ and STL, and what their text has in common.
#ifndef INPUT_MESHES_READER_H
#define INPUT_MESHES_READER_H

#include "input/text/lines.h"
#include "input/text/scan.h"
#include "scene/mesh.h"

bool obj_read(Mesh *mesh, Text *text, Problem *problem);
bool stl_read_text(Mesh *mesh, Text *text, Problem *problem);

// `size` is that of the file in bytes, or negative if it is a pipe.
bool stl_read_binary(Mesh *mesh, Text *text, double size, Problem *problem);

// True if the file is as long as its bytes say, read as a binary STL.
bool stl_fits_binary(const Text *text, double size);

// The next word of a line, which is empty at the end.
Slice mesh_word(Slice *line);

// Steps past three numbers, and adds them as a vertex.
bool mesh_read_vertex(Mesh *mesh, Slice *line, Problem *problem);

#endif

#include "input/meshes/reader.h"

#include "input/text/number.h"

Slice mesh_word(Slice *line) {
    scan_blanks(line);
    return scan_until(line, " ");
}

bool mesh_read_vertex(Mesh *mesh, Slice *line, Problem *problem) {
    real value[3];
    for (int axis = 0; axis < 3; axis++) {
        Slice word = mesh_word(line);
        if (slice_is_empty(word))
            return REFUSE(problem, "a vertex needs three numbers, and this has %d; is the file cut short?",
                          axis);
        if (memchr(word.start, ',', slice_length(word)))
            return REFUSE(
                problem, "'%.*s' has a comma; divide numbers by blanks, and write a decimal comma as a point",
                SHOWN(word));
        if (!number_parse(word, &value[axis], problem))
            return false;
    }
    return mesh_add_vertex(mesh, (Vec3){value[0], value[1], value[2]}, problem);
}

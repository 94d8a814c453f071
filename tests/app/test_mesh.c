// Mesh files, through the real command.
#include "harness/shell.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

TestSuite(mesh, .init = scratch_enter, .fini = scratch_leave);

// By unfolding, in a cube that leaves the centre 0.9 each way.
static void check_is_cube(const char *make, const char *scene) {
    char command[512];
    snprintf(
        command, sizeof command,
        "D=$PROJECT/tests/data; %s && bounce %s --pos 0,0,0 --vel 1,2,3 -r 0.1 -t 2 --last -c x,y,z -p 9 --no-header",
        make, scene);
    shell_prints(command, "-0.2,0.4,-0.6\n");
}

// Its header starts like a text STL.
static void write_binary_cube(const char *name, uint32_t declared, size_t size) {
    static const int quads[6][4] = {{0, 1, 3, 2}, {4, 6, 7, 5}, {0, 4, 5, 1},
                                    {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 5, 7, 3}};
    unsigned char bytes[800] = "solid cube";
    for (int k = 0; k < 4; k++)
        bytes[80 + k] = (unsigned char)(declared >> 8 * k);
    for (int facet = 0; facet < 12; facet++)
        for (int k = 0; k < 9; k++) {
            const int corner = quads[facet / 2][k < 3 ? 0 : k / 3 + facet % 2];
            unsigned char *number = &bytes[84 + 50 * facet + 12 + 4 * k];
            number[2] = 0x80, number[3] = corner >> k % 3 & 1 ? 0x3f : 0xbf; // 1 or -1
        }
    write_file(name, bytes, size);
}

Test(mesh, text_files_as_programs_write_them) {
    check_is_cube("cp \"$D/cube.obj\" a.OBJ", "--mesh a.OBJ");
    check_is_cube("sed 's/$/\\r/' \"$D/cube.obj\" >'a b.obj'", "--mesh 'a b.obj'");
    check_is_cube("iconv -t UTF-16 \"$D/cube.obj\" >a.obj", "--mesh a.obj");
    check_is_cube("cp \"$D/cube.stl\" a.stl", "--mesh a.stl");
    check_is_cube("sed 's/end/end /' \"$D/cube.stl\" | tr '\\n' ' ' >a.stl", "--mesh a.stl");
    check_is_cube("iconv -t UTF-16BE \"$D/cube.stl\" >no-extension", "--mesh no-extension");
}

Test(mesh, fo_is_a_face) {
    check_is_cube("sed 's/^f /fo /' \"$D/cube.obj\" >a.obj", "--mesh a.obj");
    check_is_cube("sed 's/^f /FO \\\\\\n/' \"$D/cube.obj\" >a.obj", "--mesh a.obj");
    shell_refuses("printf 'fo1 2 3' >a.obj; bounce --mesh a.obj", 2, "a.obj:1", "blank after 'fo'");
}

Test(mesh, each_kind_of_shape_that_is_left_out_gets_one_warning) {
    shell_prints(
        "printf '%s\\n' 'v 0 0 0' 'v 1 0 0' 'v 0 0 1' 'f 1 2 3' 'l 1 2' 'g surf' 'cstype bspline' "
        "'surf 0 1 0 1 1 2 3' end 'surf 0 1' 'curv 0 1 1 2' 'BZP 1' 'call b.obj' >a.obj\n"
        "bounce --mesh a.obj --pos .2,1,.2 --vel 0,-1 -n 1 --last -c t 2>err; cut -d ' ' -f 2-4 err",
        "t\n1\nwarning: a.obj:8: surf:\nwarning: a.obj:11: curv:\nwarning: a.obj:12: bzp:\nwarning: a.obj:13: call:\n");
}

Test(mesh, binary_stl_with_a_byte_to_spare_or_through_a_pipe) {
    write_binary_cube("a.stl", 12, 685);
    check_is_cube("true", "--mesh a.stl");
    check_is_cube("true", "--mesh <(cat a.stl)");
    shell_prints("bounce --mesh a.stl --pos 0,0,0 --vel 1,0 -n 1 --last -c surface,part --no-header",
                 "mesh1,\n");
}

Test(mesh, a_path_is_relative_to_its_scene_and_survives_printing) {
    check_is_cube("mkdir 'a: b' && cp \"$D/cube.obj\" 'a: b' && echo 'mesh cube.obj' >'a: b/s'", "'a: b/s'");
    check_is_cube("mkdir c && bounce 'a: b/s' --print-scene >c/s", "c/s");
}

Test(mesh, scale_then_at_and_the_face) {
    shell_prints(
        "bounce --mesh man/examples/funnel.obj:scale=2:at=10,0,0 --pos 12.3,9,1 --vel 0,-1 -n 1 --last -c y,face",
        "y,face\n2,3\n");
}

Test(mesh, broken_files_are_refused_with_the_place) {
    shell_refuses("printf 'v 0 0 0\\nv 1 0 0\\nv 0 1 0\\nf 1 2 4\\n' >a.obj; bounce --mesh a.obj", 2,
                  "a.obj:4", "out of range");
    shell_refuses("printf 'v 0 0 0\\nf 1 -2 1\\n' >a.obj; bounce --mesh a.obj", 2, "a.obj:2", "out of range");
    shell_refuses("printf 'v 0 0 0\\nv 1 0' >a.obj; bounce --mesh a.obj", 2, "a.obj:2", "cut short");
    shell_refuses("printf 'v 0,5 0 0' >a.obj; bounce --mesh a.obj", 2, "a.obj:1", "decimal comma");
    shell_refuses("printf 'v 0 0 0\\nf 1 1 1' >a.obj; bounce --mesh a.obj", 2, "a.obj", "area");
    shell_refuses("printf 'v 0 0 0' >a.obj; bounce --mesh a.obj", 2, "a.obj", "no faces");
    shell_refuses("head -n 15 \"$PROJECT/tests/data/cube.stl\" >a.stl; bounce --mesh a.stl", 2, "a.stl:15",
                  "cut short");
    shell_refuses("printf 'v 0 0 1.#INF' >a.obj; bounce --mesh a.obj", 2, "a.obj:1", "not a number");
    shell_refuses("printf 'f1 2 3' >a.obj; bounce --mesh a.obj", 2, "a.obj:1", "blank");
    shell_refuses("printf 'v 0 0 0 v 1 1 1' >a.obj; bounce --mesh a.obj", 2, "a.obj:1", "two records");
    shell_refuses("bounce man/examples/funnel.obj", 2, "funnel.obj", "--mesh");
    shell_refuses("bounce --mesh nothing.stl", 1, "nothing.stl", "cannot open");
}

Test(mesh, a_binary_count_that_does_not_fit) {
    write_binary_cube("short.stl", 12, 400);
    shell_refuses("bounce --mesh short.stl", 2, "short.stl", "cut short");
    shell_refuses("bounce --mesh <(cat short.stl)", 2, "triangle 7", "cut short");
    write_binary_cube("huge.stl", 4000000000, 684);
    shell_refuses("bounce --mesh huge.stl", 2, "huge.stl", "4000000000");
    shell_refuses("bounce --mesh <(cat huge.stl)", 2, "limit", "20 million");
    write_binary_cube("long.stl", 3, 684);
    shell_refuses("bounce --mesh long.stl", 2, "long.stl", "damaged");
    shell_refuses("bounce --mesh <(cat long.stl)", 2, "more than", "3 triangles");
}

// The first bytes are those of each format's specification.
Test(mesh, another_format_is_named) {
    const char *const cases[][3] = {
        {"a.3mf", "PK\\3\\4\\24\\0", "3MF"},
        {"a", "PK\\3\\4\\24\\0 3D/3dmodel.model", "3MF"},
        {"a.zip", "PK\\3\\4\\24\\0", "(zip)"},
        {"a.glb", "glTF\\2\\0\\0\\0", "glTF"},
        {"a.gltf", "\\xef\\xbb\\xbf{\\n \"accessors\": []}", "glTF"},
        {"a", "{\"asset\": {}}", "glTF"},
        {"a.obj", "ply\\r\\nformat ascii 1.0\\r\\n", "PLY"},
        {"a.stl", "ply\\nformat binary_little_endian 1.0\\nend_header\\n\\0\\0\\0\\0", "PLY"},
        {"a.obj.gz", "\\x1f\\x8b\\x08\\0", "(gzip)"},
        {"a.obj", "BZh91AY&SY", "(bzip2)"},
        {"a.stl.xz", "\\xfd7zXZ\\0\\0", "(xz)"},
        {"a.stl", "\\x28\\xb5\\x2f\\xfd\\4\\0", "(zstd)"},
        {"a", "<?xml version=\"1.0\"?>\\n<svg/>", "SVG"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char command[256];
        snprintf(command, sizeof command, "printf '%s' >%s; bounce --mesh %s", cases[i][1], cases[i][0],
                 cases[i][0]);
        shell_refuses(command, 2, cases[i][2], "export it as OBJ or STL");
    }
    shell_refuses("bounce --mesh <(gzip <man/examples/funnel.obj)", 2, "compressed", "OBJ or STL");
}

Test(mesh, an_stl_may_begin_like_another_format) {
    write_binary_cube("a.stl", 12, 684);
    check_is_cube("{ printf glTF; tail -c +5 a.stl; } >b.stl", "--mesh b.stl");
}

Test(mesh, the_first_face_whose_sides_cross_is_warned_of) {
    shell_prints(
        "printf 'v 0 0 0\\nv 2 0 2\\nv 2 0 0\\nv 0 0 3\\nf 1 3 2 4\\nf 1 2 3 4\\nf 1 2 3 4\\n' >a.obj\n"
        "bounce --mesh a.obj 2>&1 >/dev/null | cut -d , -f 1",
        "bounce: warning: a.obj:6: the sides of this face cross\n");
}

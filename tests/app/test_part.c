// The column `part`.
#include "harness/shell.h"

#include <stdio.h>
#include <string.h>

TestSuite(part, .init = scratch_enter, .fini = scratch_leave);

// A wall across x = N, for a ball that flies along y = 1.
#define WALL(x) "v " #x " -9 -9\nv " #x " -9 9\nv " #x " 9 9\nv " #x " 9 -9\nf -4 -3 -2 -1\n"
#define FACET(x)                                                                                             \
    "facet normal 1 0 0\nouter loop\nvertex " #x " 9 0\nvertex " #x " -9 -9\nvertex " #x                     \
    " -9 9\nendloop\nendfacet\n"

#define CROSS "bounce --vel 1,0 --events --no-header -c part "

static void save(const char *name, const char *text) {
    write_file(name, text, strlen(text));
}

// Of the walls that the ball crosses, each followed by |.
static void names_are(const char *file, const char *want) {
    char command[256];
    snprintf(command, sizeof command, CROSS "--mesh %s:sensor | sed '1d;$d' | tr '\\n' '|'", file);
    shell_prints(command, want);
}

Test(part, the_latest_object_or_group_names_a_face) {
    save("a.obj", WALL(1) "o Crate\n" WALL(2) "g unused\ng lid\n" WALL(3) "g\n" WALL(4) "G front side\n" WALL(
                      5) "o Barrel\ng default\n" WALL(6) "o\n" WALL(7) "g lid\n" WALL(8) "o nothing\n");
    names_are("a.obj", "\"\"|Crate|lid|Crate|front side|Barrel|\"\"|lid|");
}

Test(part, a_name_is_the_rest_of_its_line) {
    save("a.obj", "o \t Old  oak door \r\n" WALL(1) "g Group#1 # a comment\n" WALL(2) "o C:\\parts\\\n" WALL(
                      3) "o T\xfcr\n" WALL(4));
    const char *const want = "Old  oak door|Group#1|C:\\parts\\|T\xc3\xbcr|";
    names_are("a.obj", want);
    shell_prints("iconv -f CP1252 -t UTF-16 a.obj >b.obj", "");
    names_are("b.obj", want);
}

Test(part, a_backslash_continues_any_record) {
    const char *const cases[][2] = {
        {"g one \\\n two\n", "one two|"},
        {"o \\\r\n\tone \\\r\n\\\r\ntwo\r\n", "one two|"},
        {"g one\\\ntwo\\\nthree\n", "one two three|"},
        {"g a#1 \\ # a comment\n b#2 # another\n", "a#1 b#2|"},
        {"g one \\\nv\n", "one v|"},
        {"o a\nusemtl old \\\n g b\nmtllib a.mtl \\\n f\nvn 0 \\\n0 1\n", "a|"},
        {"o a\nmtllib C:\\parts\\\n# in C:\\parts \\\n", "a|"},
        {"g \x95\\\nusemtl a\n", "\xe2\x80\xa2\\|"}, // the second byte of a letter of Shift JIS
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "%s" WALL(1) "o last\\\n", cases[i][0]);
        save("a.obj", text);
        names_are("a.obj", cases[i][1]);
    }
}

Test(part, the_solids_of_an_stl) {
    save("a.stl", "solid left wing\n" FACET(1) "endsolid left wing\nsolid\n" FACET(
                      2) "endsolid\n SOLID Tail \n" FACET(3) "endsolid\n");
    names_are("a.stl", "left wing|\"\"|Tail|");
    shell_prints("tr '\\n' ' ' <a.stl >b.stl", "");
    names_are("b.stl", "left wing|\"\"|Tail|");
}

Test(part, a_name_stays_text) {
    save("a.obj", "o =1+1\n" WALL(1) "o a,\"b\"\tc\n" WALL(2) "o 12\n" WALL(3));
    names_are("a.obj", "'=1+1|\"a,\"\"b\"\"\tc\"|12|");
    shell_prints(CROSS "--mesh a.obj:sensor --format tsv", "NaN\n'=1+1\n\"a,\"\"b\"\" c\"\n12\nNaN\n");
    shell_prints(CROSS "--mesh a.obj:sensor --format jsonl | cut -d : -f 2",
                 "null}\n\"=1+1\"}\n\"a,\\\"b\\\"\\u0009c\"}\n\"12\"}\nnull}\n");
    shell_prints("bounce --mesh a.obj:sensor --vel 1,0 --events -c part,x |"
                 "bounce --shots - -t 0 --last -c x | xargs",
                 "x 0 1 2 3 10\n");
}

Test(part, every_event_with_a_contact_has_it) {
    save("a.obj", "o near\n" WALL(-1) "o far\n" WALL(1));
    const char *const cases[][2] = {
        {"a.obj --vel 1,0 -n 3", "bounce,far bounce,near bounce,far"},
        {"a.obj --vel 1,0 -n 2 --drag 0.01", "bounce,far bounce,near"},
        {"a.obj --vel 1,0 -n 2 --stepped", "bounce,far bounce,near"},
        {"a.obj:stop --vel -1,0", "stop,near"},
        {"a.obj -g 1,0 -e 0 --pos 0.9,1 --vel 0,1 --friction 0.5 --inertia inf", "slide,far rest,far"},
        {"a.obj --box -5,0:5,2 --vel 0,1 -n 1", "bounce,"},
        {"a.obj --polygon -1,2,-1:1,2,-1:0,2,1 --vel 0,1 -n 1", "bounce,"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char command[256], want[64];
        snprintf(command, sizeof command, "bounce -r 0.1 --events -c event,part --mesh %s | sed 1,2d | xargs",
                 cases[i][0]);
        snprintf(want, sizeof want, "%s\n", cases[i][1]);
        shell_prints(command, want);
    }
}

Test(part, each_of_many_parts_is_found) {
    shell_prints("seq 1000 | sed 's/.*/g &\\nv & 9 0\\nv & -9 -9\\nv & -9 9\\nf -1 -2 -3/' >a.obj\n" CROSS
                 "--mesh a.obj:sensor -t 1001 | sed '1d;$d' | cmp - <(seq 1000)",
                 "");
}

Test(part, in_a_corner_it_is_of_the_surface_that_was_met_most_squarely) {
    save("a.obj", "o wall\n" WALL(1));
    shell_prints("run() { bounce --plane 0,1 --mesh a.obj -n 1 --last --no-header -c surface,part \"$@\"; }\n"
                 "run --pos -1,1 --vel 2,-1; run --pos 0,2 --vel 1,-2",
                 "plane1+mesh1,wall\nplane1+mesh1,\n");
}

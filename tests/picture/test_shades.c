// --plot X,Y,C, and the surfaces of a sweep's other shots. The data are read from gnuplot's blocks.
#include "harness/shell.h"

#include <stdio.h>
#include <string.h>

TestSuite(shades, .init = scratch_enter, .fini = scratch_leave);

// The ball hits the fence if x + vx >= 2 by t = 1. No point of a grid below lies on that line.
#define FENCE "bounce --plane 1,0:move=2,0:stop:name=fence --pos 0,0 -t 1 --last "
#define MAP " --plot sweep_x,sweep_vx,surface"

static unsigned colour_in_key(const char *script, const char *name) {
    char title[64];
    snprintf(title, sizeof title, "' title \"%s\"", name);
    HOLDS(script, title);
    return (unsigned)strtoul(strstr(script, title) - 6, NULL, 16);
}

// Reads the numbers of the next line. False at the end of the block.
static bool read_line(const char **at, double *numbers, int count) {
    *at = strchr(*at, '\n') + 1;
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(*at, &end);
        if (end == *at)
            return false;
        *at = end;
    }
    return true;
}

// The cells must fill the area, each on its colour's side of the line.
static void check_map(const char *script, double area, size_t most) {
    const unsigned fence = colour_in_key(script, "fence");
    cr_assert_neq(fence, colour_in_key(script, "no surface"));
    size_t count = 0;
    double cell[5];
    for (const char *at = strstr(script, "half_height"); read_line(&at, cell, 5); count++) {
        cr_assert_eq(cell[2] == fence, cell[0] + cell[1] > 2);
        area -= 4 * cell[3] * cell[4];
    }
    NEAR(area, 0, 1e-8);
    cr_assert_leq(count, most);
}

Test(shades, a_grid_is_filled_with_cells) {
    check_map(shell(FENCE "--sweep x:0:1:21 --sweep vx:1.01:2.01:21" MAP)->out, 1.05 * 1.05, 441);
    check_map(shell(FENCE "--sweep vx:2.001:1.001:201 --sweep x:0:1:201" MAP)->out, 1.005 * 1.005, 402);
}

Test(shades, a_fine_grid_has_wider_cells_and_no_gaps) {
    const Outcome *outcome = shell(FENCE "--sweep x:0:1:11 --sweep vx:1.0001:2.0001:1001" MAP);
    check_map(outcome->out, 1.1 * 1.004, 2761);
    HOLDS(outcome->err, "at most 256 along each side");
}

Test(shades, the_commonest_names_have_the_colours) {
    const char *script =
        shell("printf 'shot,x\\n,0\\na,1\\nb,1\\nc,1\\nd,1\\ne,1\\nf,1\\ng,1\\nh,1\\nlate,2\\nlate,3\\n' | "
              "bounce --shots - --last --plot x,y,shot")
            ->out;
    cr_assert_neq(colour_in_key(script, "late"), colour_in_key(script, "no label"));
    cr_assert_neq(colour_in_key(script, "f"), colour_in_key(script, "others"));
    cr_assert_null(strstr(script, "title \"g\""));
}

// In a fall from rest, the speed is 10 t. A shade is a fifth of the key's step of 2.
Test(shades, a_line_changes_colour_with_a_number) {
    const char *script = shell("bounce --pos 0,5 -g 10 -t 1 --plot t,y,speed")->out;
    cr_assert_neq(colour_in_key(script, "speed = 0"), colour_in_key(script, "10"));
    char item[96];
    snprintf(item, sizeof item, "$path11 using 1:2 notitle with lines linewidth 2.19 linecolor rgb '#%06x'",
             colour_in_key(script, "4"));
    HOLDS(script, item);
    double point[3], first = INFINITY, last = 0;
    for (const char *at = strchr(strstr(script, "$path11 <<"), '#'); read_line(&at, point, 3);
         last = point[0])
        first = fmin(first, point[0]);
    NEAR(10 * first, 3.8, 1e-9);
    NEAR(10 * last, 4.2, 1e-9);
}

Test(shades, a_constant_has_one_colour) {
    const char *script = shell("bounce --pos 0,5 -g 10 -t 1 --plot t,y,energy")->out;
    colour_in_key(script, "energy = 50");
    cr_assert_null(strstr(script, "$path2"));
}

Test(shades, gnuplot_reads_a_map) {
    shell_prints(FENCE "--sweep x:0:1:5 --sweep vx:1:2:5" MAP
                       " | gnuplot -e 'set term dumb' - 2>&1 | grep -c fence",
                 "1\n");
}

Test(shades, only_the_third_column_may_be_text) {
    shell_refuses("bounce --plot x,surface,y", 2, "surface is text", "x,y,surface");
    shell_refuses("bounce --plot t,x,y,z", 2, "not 4", "X,Y,C");
}

Test(shades, the_view_holds_the_moving_surfaces_of_other_shots) {
    const char *script =
        shell("bounce --circle 'p,0:1:move=0,sin(t)' --pos 0,3 -t 1 --sweep p:0:50:2 --format gnuplot")->out;
    cr_assert_gt(strtod(strchr(strstr(script, "set xrange"), ':') + 1, NULL), 51);
}

#include "harness/table.h"

TestSuite(path_data, .init = scratch_enter, .fini = scratch_leave);

// The first bounce of a point that is sent from `pos` with `vel`.
static void check_hit(const char *path, const char *pos, const char *vel, double x, double y) {
    table_read("bounce --path '%s' --pos %s --vel %s -n 1 --last -p 17 -c x,y,face,arclength,sine", path, pos,
               vel);
    NEAR(number_at(0, "x"), x, 1e-13);
    NEAR(number_at(0, "y"), y, 1e-13);
}

Test(path_data, lines_however_they_are_written) {
    static const char *const rooms[] = {"M0,0 L4,0 L4,3 L0,3 Z",
                                        "M0 0 4 0 4 3 0 3z",
                                        "m0,0 4,0 0,3-4,0z",
                                        "M0,0H4V3H0Z",
                                        "m0 0h4v3h-4z",
                                        " M 0 , 0\r\n\th .4e1 ,\nv+30E-1 H0 z ",
                                        "M.5.5m-.5-.5 4-0l0 3L0 3z",
                                        "M9,9M0,0H4V3H0V0"};
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        check_hit(rooms[i], "3,2", "1,0.25", 4, 2.25);
        NEAR(number_at(0, "face"), 2, 0);
        NEAR(number_at(0, "arclength"), 6.25, 1e-13);
        check_hit(rooms[i], "3,2", "-3,-1", 0, 1);
    }
}

// Each is y = x^2 from 0 to 2, or y = x^3.
Test(path_data, bezier_curves_are_exact) {
    static const char *const parabolas[] = {
        "M0,0 Q1,0 2,4",     "M-2,4 q1,-4 2,-4 t2,4",         "M-2,4 Q-1.5,2 -1,1 T0,0 1,1 2,4",
        "M0,0 C1,0 2,3 3,9", "M-3,9 C-2,3 -1,0 0,0 S2,3 3,9", "m-3,9 c1,-6 2,-9 3,-9 s2,3 3,9"};
    for (size_t i = 0; i < COUNT_OF(parabolas); i++)
        check_hit(parabolas[i], "1.3,5", "0,-1", 1.3, 1.69);
    check_hit("M0,0 C1,0 2,0 3,27", "1.3,5", "0,-1", 1.3, 2.197);
}

Test(path_data, only_a_curve_of_the_same_degree_is_reflected) {
    check_hit("M-1,5 C0,5 0,3 0,0 T2,2", "1,5", "0,-1", 1, 1);
    check_hit("M-1,5 Q0,5 0,0 S1,0 3,1", "0.75,5", "0,-1", 0.75, 0.125); // (3 t^2, t^3)
}

Test(path_data, degenerate_bezier_curves) {
    check_hit("M0,0 C0,0 3,3 3,3", "1,5", "0,-1", 1, 1);
    check_hit("M0,0 Q4,0 0,0", "1.99,5", "0,-1", 1.99, 0); // out to 2, and back
    check_hit("M0,0 Q4,0 0,0 M0,-1 h9", "2.01,5", "0,-1", 2.01, -1);
    check_hit("M3,-1 C-1,1 -1,-1 3,1", "0.75,5", "0,-1", 0.75, 0.125); // (3 t^2, t^3), with its cusp
    check_hit("M1,1 c0,0 0,0 0,0 l0,0 a1,1 0 1 1 0,0 h2", "2,5", "0,-1", 2, 1);
    NEAR(number_at(0, "face"), 4, 0);
}

// The circles of radius 5 through 0,0 and 8,0 have their centres at 4,3 and 4,-3.
Test(path_data, arcs) {
    check_hit("M0,0 A5,5 0 0 1 8,0", "4,0", "0,-1", 4, -2);
    check_hit("M0,0 A5,5 0 0 0 8,0", "4,0", "0,1", 4, 2);
    check_hit("M0,0 A5,5 0 1 1 8,0", "4,0", "0,-1", 4, -8);
    check_hit("M0,0 a-5-5 0 108,0", "4,0", "0,1", 4, 8);
    check_hit("M0,0 A1,2 0 0 0 8,0", "4,0", "0,1", 4, 8); // the radii grow
    check_hit("M0,0 A0,2 0 0 0 8,0", "4,-1", "0,1", 4, 0);
    check_hit("M-3,-3 A2,1 45 0 0 3,3", "0,0", "-1,1", -1.5, 1.5);
    check_hit("M0.1,0 A0.3,0.3 0 0 0 0.7,0", "0.4,0", "0,1", 0.4, 0.3);
    check_hit("M-1,0 A1e9,1e9 0 0 0 1,0", "0,-1", "0,1", 0, 5e-10);
}

Test(path_data, subpaths) {
    check_hit("M0,0 h1 M2,0 h1 M0,-1 h3", "1.5,1", "0,-1", 1.5, -1);
    NEAR(number_at(0, "arclength"), 3.5, 1e-13);
    check_hit("M1,1 h1 v1 z l-1,1", "0.5,5", "0,-1", 0.5, 1.5);
    check_hit("M1,1 h1 v1 z m2,0 h1", "3.5,5", "0,-1", 3.5, 1);
    // The end of an arc is an edge, though the next subpath begins with its tangent.
    table_read("bounce --path 'M0,0 Q0,1 1,1 M5,1 Q6,1 6,0' -r 1 --pos 3,1.6 --vel -1,0 -n 1 --last -c x");
    NEAR(number_at(0, "x"), 1.8, 1e-11);
}

Test(path_data, a_point_that_starts_along_a_side_is_inside) {
    for (int clockwise = 0; clockwise < 2; clockwise++) {
        table_read("bounce --path '%s' --pos 1,0 --vel 1,0 -t 4 --last",
                   clockwise ? "M0,0V3H4V0Z" : "M0,0H4V3H0Z");
        NEAR(number_at(0, "x"), 3, 1e-11);
    }
}

// Without losses, v^2 = 2 g h / (1 + 2/5) at the foot, whatever the joints on the way.
Test(path_data, a_ball_rolls_over_smooth_joints) {
    table_read(
        "bounce --path 'M-3,3 l1,-1 q1,-1 2,-1.5 c1,-.5 2,-.5 3,-.5 h1 a9,9 0 0 1 9,9' --bar 3.5,0:90:1:stop "
        "-r 0.1 --pos '-3+0.1*sqrt(.5),3+0.1*sqrt(.5)' -g 10 --friction 1 --last -c vx,bounces");
    NEAR(number_at(0, "vx"), sqrt(20 * (2.9 + 0.1 * sqrt(0.5)) / 1.4), 1e-9);
}

Test(path_data, attributes) {
    check_hit("\"M0,0 h1\" scale=4 at=1,2", "4,5", "0,-1", 4, 2);
    check_hit("\"M0,0 a1,1 0 0 1 2,0\":scale=2:at=1,2", "3,5", "0,-1", 3, 0);
    check_hit("M0,0 h2:turn=45", "1.5,5", "0,-1", 1.5, 0.5);
    check_hit("M0,0 h2 move=0,t", "1.5,4", "0,-1", 1.5, 2);
    check_hit("M0,0 Q1,0 2,4:revolve", "-1.2,5,0.5", "0,-1", -1.2, 1.69);
    const size_t rows = table_read(
        "bounce --path '\"M0,0 q1,0 2,4\" at=0,lift' --sweep lift:1:4:4 --pos 1,9 --vel 0,-1 -n 1 --last");
    for (size_t row = 0; row < rows; row++)
        NEAR(number_at(row, "y"), 2 + (double)row, 1e-11);
}

Test(path_data, a_sensor_is_crossed_once_at_a_joint_and_at_a_free_end) {
    shell_prints(
        "bounce --path 'M1,0 a1,1 0 0 1 2,0 a1,1 0 0 1 -2,0 M4,0 v1 M5,0 h1 v-1 h-1 z:sensor' --pos 0,0 --vel 1,0 -t 9 --events -c x",
        "x\n0\n1\n3\n4\n9\n");
}

Test(path_data, in_a_file_it_may_take_several_lines) {
    shell_prints(
        "printf 'path \"M0,0\\r\\n h4\\n\\nv3\" name=a # 3\"\\npath M 0,1 h 2 # b\\n' | bounce - --pos 3,2 --vel 1,0 -n 1 --last -c x,surface",
        "x,surface\n4,a\n");
    shell_refuses("printf '\\npath \"M0,0\\nh4\\n' | bounce -", 2, ":2: path", "closing double quote");
    shell_refuses("printf '\\npath \"M0,0\\nh4 x\"\\n' | bounce -", 2, ":2: path", "character 9");
}

Test(path_data, a_broken_one_is_refused_at_its_place) {
    static const char *const cases[][3] = {{"L1,1", "character 1,", "expected M"},
                                           {"", "character 1,", "expected M"},
                                           {"M0,0 L1,1 X2,2", "character 11, 'X2,2'", "one of M L H"},
                                           {"M0,0 L1", "character 8, the end", "write L X,Y"},
                                           {"M0,0 L1,,1", "character 9", "expected a number"},
                                           {"M0,0 h1z 2", "character 10", "expected a command"},
                                           {"M0,0 a1,1 0 2 0 1,1", "character 13", "0 or 1"},
                                           {"M0,0 h1e99", "character 7", "too large"},
                                           {"M0,0 h1:nam=a", "unknown attribute", "name"},
                                           {"\"M0,0 h1", "--path", "closing double quote"},
                                           {"M1,1 z", "--path", "no length"},
                                           {"M0,0 h1:at=0,0,1", "at", "2D"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char command[256];
        snprintf(command, sizeof command, "bounce --path '%s'", cases[i][0]);
        shell_refuses(command, 2, cases[i][1], cases[i][2]);
    }
}

Test(path_data, the_file_of_a_level_gets_its_recipe) {
    shell_refuses("bounce man/examples/cave.svg", 2, "level from Inkscape", "bounce-recipes(7)");
    shell_refuses("bounce --mesh man/examples/cave.svg", 2, "level from Inkscape", "cave.svg");
    shell_refuses("bounce --path man/examples/cave.svg:scale=2", 2, "level from Inkscape", "not a file");
    shell_refuses("bounce --path \"$(cat man/examples/cave.svg)\"", 2, "level from Inkscape", "not a file");
    shell_refuses("bounce - <man/examples/room.tmx", 2, "level from Tiled", "not a scene file");
    shell_refuses("echo '{\"height\":3, \"layers\":[]}' >a.json; bounce --mesh a.json", 2, "level from Tiled",
                  "a.json");
    shell_refuses("bounce --path a.tmj", 2, "level from Tiled", "not a file");
}

Test(path_data, no_line_is_drawn_between_subpaths) {
    HOLDS(shell("bounce --path 'M1,1 h1 M3,2 h1' --pos 2,3 -t 1 --format gnuplot")->out,
          "1 1 0\n2 1 0\n\n\n3 2 0\n4 2 0\n");
}

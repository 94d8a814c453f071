#include "harness/table.h"

TestSuite(birkhoff, .init = scratch_enter, .fini = scratch_leave);

static void check_first_bounce(const char *options, double arclength, double sine) {
    table_read("bounce %s -n 1 --last -p 17 -c arclength,sine", options);
    NEAR(number_at(0, "arclength"), arclength, 1e-12);
    NEAR(number_at(0, "sine"), sine, 1e-12);
}

// Each chord of a circle spans the same angle.
Test(birkhoff, a_circle_runs_counter_clockwise_from_its_right) {
    const size_t rows =
        table_read("bounce --circle 1,1:2 --pos 1.6,1 --vel 0,-3 -n 20 --events -c arclength,sine");
    for (size_t row = 1; row < rows; row++) {
        NEAR(number_at(row, "arclength"), 2 * fmod(40 * PI - (2.0 * (double)row - 1) * acos(0.3), 2 * PI),
             1e-10);
        NEAR(number_at(row, "sine"), -0.3, 1e-11);
    }
    check_first_bounce("--circle 0.1,0.3:0.7 --pos 0.1,0.3 --vel 1,0", 0, 0);
}

Test(birkhoff, a_box_runs_counter_clockwise_from_its_least_corner) {
    check_first_bounce("--box 1,1:5,4 --pos 2,2 --vel 3,-4", 1.75, 0.6);
    check_first_bounce("--box 1,1:5,4 --pos 4,2 --vel 4,3", 4 + 1.75, 0.6);
    check_first_bounce("--box 1,1:5,4 --pos 2,3 --vel 3,4", 7 + 2.25, -0.6);
    check_first_bounce("--box 1,1:5,4 --pos 2,2 --vel -4,3", 11 + 1.25, -0.6);
}

Test(birkhoff, the_others_run_as_they_were_given) {
    check_first_bounce("--bar 0,0:180:4 --pos 0,1 --vel 3,-4", 1.25, -0.6);
    check_first_bounce("--wall 0,0:0,3:4,0:closed --pos 1,1 --vel 3,-4", 3 + 5 + 2.25, -0.6);
    check_first_bounce("--arc 0,0:2:90:45 --pos 0,0 --vel 1,0", 3 * PI, 0);
    check_first_bounce("--curve s,s^2/2:1:-1 --pos 0,1 --vel 0,-1", (sqrt(2.0) + asinh(1.0)) / 2, 0);
}

// A quarter of its perimeter is 2 E(3/4), the complete elliptic integral of the second kind.
Test(birkhoff, an_ellipse) {
    check_first_bounce("--ellipse 0,0:2:1 --pos 0.6,-0.2 --vel -3,-4", 3 * 2 * 1.2110560275684595, -0.6);
}

Test(birkhoff, only_the_2d_surfaces_before_it_add_their_lengths) {
    check_first_bounce(
        "--plane 0,1,0,-9 --circle 9,9:1 --sphere 0,9,0:1 --wall 8,8:9,8:revolve --bar 9,0:0:3:sensor "
        "--wall 0,0:2,0 --bar 5,5:0:1 --pos 1,1 --vel 0,-1",
        2 * PI + 3 + 1, 0);
}

Test(birkhoff, it_is_of_the_point_of_contact_and_the_velocity_after) {
    check_first_bounce("--wall 0,0:9,0 -r 1 -e 0.5 --pos 1,9 --vel 3,-8", 4, 0.6);
    check_first_bounce("--wall 0,0:9,0 --pos 1,2,0 --vel 1,-2,2", 2, 1.0 / 3);
    check_first_bounce("--arc 0,0:1:0:90 -r 0.5 --pos 1,-2 --vel 0,1", 0, -1);
}

Test(birkhoff, it_moves_and_turns_with_its_surface) {
    check_first_bounce("--circle 0,0:1:turn=90:move=5,0 --pos 5,0 --vel -1,0", PI / 2, 0);
    check_first_bounce("--circle 0,0:1:turn=30*t --pos 0,0 --vel 0,1", PI / 3, 0);
    check_first_bounce("--wall 0,0:9,0:move=-t,0 --pos 1,4 --vel 3,-4", 5, 0.6);
    check_first_bounce("--wall 0,0:9,0:turn=90:axis=1,0,0 --pos 1,7,4 --vel 3,0,-4", 4, 0.6);
}

Test(birkhoff, each_periodic_copy_has_the_same) {
    check_first_bounce("--periodic 4,4 --circle 2,2:1 --pos 8,-6 --vel -1,0", 0, 0);
    check_first_bounce("--periodic 2,0 --wall 0,0:6,3 --pos 9,9 --vel 0,-1", 2.5 * sqrt(5.0), -1 / sqrt(5.0));
    check_first_bounce("--periodic 3,0 --ellipse 0,0:2:1 --pos 30,3 --vel 0,-1", 2 * 1.2110560275684595, 0);
}

Test(birkhoff, they_are_empty_elsewhere) {
    shell_prints(
        "for scene in '--plane 0,1' '--box -2,0,-2:2,2,2' '--wall 0,0:2,0:revolve' '--ball 1,0 -r 0.1'; do\n"
        "  bounce $scene --pos 1,1 --vel 0,-1 -t 1.5 --no-header -c arclength,sine\n"
        "done | uniq",
        ",\n");
    shell_prints("bounce --wall 0,0:2,0 --pos 1,1 --vel 0,-1 -e 0 -n 1 --last --no-header -c arclength,sine",
                 "1,\n");
}

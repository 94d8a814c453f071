#include "harness/table.h"

TestSuite(uncertainty, .init = scratch_enter, .fini = scratch_leave);

// The promise, for a row whose exact position is known, in a scene of about unit size.
static void check_row(size_t row, long double x, long double y) {
    const double error = (double)hypot(number_at(row, "x") - x, number_at(row, "y") - y),
                 estimate = number_at(row, "uncertainty");
    cr_assert_leq(error, estimate, "the error %g is over %g", error, estimate);
    cr_assert_leq(estimate, 1000 * fmax(error, DBL_EPSILON * (double)fmax(1, hypot(x, y))),
                  "%g is far over the error %g", estimate, error);
}

static void check_end(const char *options, long double x, long double y) {
    table_read("bounce %s --last -p 17 -c x,y,uncertainty", options);
    check_row(0, x, y);
}

Test(uncertainty, one_bounce) {
    check_end("--plane 0,1 --pos 0,0.7 --vel 0.1,-0.3", 1, 2.3L);
}

// Problem 2 of the SIAM hundred-digit challenge (Trefethen 2002).
Test(uncertainty, a_ray_in_a_lattice_of_mirrors) {
    check_end("--periodic 1,1 --circle 0,0:1/3 --pos 0.5,0.1 --vel 1,0", -0.7362926986096183L,
              -0.6696426963635714L);
}

// Here every third bounce rounds in the same way, so the error grows as the square of their number.
Test(uncertainty, a_triangle_in_a_circle) {
    check_end("--circle 0,0:1 --pos 0.5,0 --vel 0,1 -n 1000000", 0.5, sqrt(0.75L));
}

// The unfolded line goes 110000 and 170000. The velocity is never rounded again, so the error grows in step.
Test(uncertainty, a_box_is_as_good_as_its_numbers) {
    check_end("--box 0,0:1,1 --pos 0.25,0.5 --vel 1.1,1.7 -t 100000", 0.25, 0.5);
}

// Its far side is typed with an error of 1e-13, which every second bounce adds twice.
Test(uncertainty, a_box_far_from_the_origin) {
    table_read(
        "bounce --box 1000,0:1000.1,1 --pos 1000.05,0.5 --vel 1,0 -t 200 --last -p 17 -c x,y,uncertainty");
    check_row(0, 1000.05L, 0.5);
}

// y = -log(cosh(t sqrt(g K))) / K
Test(uncertainty, a_fall_with_drag_has_the_error_of_its_fits) {
    const size_t rows = table_read("bounce --pos 0,0 -g 10 --drag 0.01 --dt 1 -p 17 -c t,x,y,uncertainty");
    for (size_t row = 0; row < rows; row++)
        cr_assert_leq(fabs(number_at(row, "y") + 100 * log(cosh(row * sqrt(0.1L)))),
                      number_at(row, "uncertainty"));
    cr_assert_leq(number_at(rows - 1, "uncertainty"), 1e-9);
}

// It rolls on at 5/7 of its speed after t = 1, and then stops in 5.
Test(uncertainty, a_ball_that_slides_rolls_and_rests) {
    check_end("--plane 0,1 -r 0.1 --pos 0,0.1 --vel 7,0 -g 10 --friction 0.2 --rolling 0.1", 18.5, 0.1L);
}

Test(uncertainty, each_of_several_balls_has_its_own) {
    table_read(
        "bounce -r 0.1 --pos 0,0 --vel 0.3,0 --ball 1.1,0 --ball 0,0.7 --last -p 17 -c x,y,uncertainty");
    check_row(0, 0.9L, 0);
    check_row(1, 3.2L, 0);
    check_row(2, 0, 0.7L);
}

Test(uncertainty, friction_on_two_surfaces) {
    table_read("bounce --plane 1,1,0 --plane -1,1,0 -r 0.1 --pos '0,0.1*sqrt(2),0' --vel 0,0,3 -g 10 "
               "--friction 0.1 --inertia inf --last -c uncertainty");
    cr_assert_leq(number_at(0, "uncertainty"), 1e-11);
    table_read("bounce --circle 0,0:1 --plane 0,0,1 -r 0.1 --pos 0.9,0,0.1 --vel 0,3,0 -g 0,0,-10 "
               "--friction 0.1 --inertia inf -t 1 --last -p 17 -c x,y,uncertainty");
    // A puck on a rim of radius R slows by MU (g + v^2 / R), and so goes R / MU log(cos(a - w t) / cos a).
    const long double a = atan(3 / sqrt(9.0L)), w = 0.1L * sqrt(10 / 0.9L),
                      angle = 10 * log(cos(a - w) / cos(a));
    check_row(0, 0.9L * cos(angle), 0.9L * sin(angle));
}

Test(uncertainty, a_lost_path_stays_lost) {
    const size_t rows = table_read("bounce man/examples/stadium.scene -n 400 -c uncertainty");
    size_t row = 0;
    while (row < rows && number_at(row, "uncertainty") < 1)
        row++;
    cr_assert(row > 40 && row < rows / 2);
    for (; row < rows; row++)
        cr_assert_geq(number_at(row, "uncertainty"), hypot(4, 2));
}

// Rolling resistance does not act on the last hops.
Test(uncertainty, counts_the_last_bounces) {
    static const char drop[] =
        "bounce --plane 0,1 --wall 100,0:100,1 -g 9.81 -r 0.02 -e 0.8 --friction 0.1 --rolling 0.03 "
        "--pos 0,0.1 --vel 0.5,0 --last -p 17 -c x,y,uncertainty";
    // The ball rolls at 5/7 of its speed once the hops are over.
    const long double fall = sqrt(2 * 0.08L / 9.81L), hops = fall * 1.8L / 0.2L, speed = 0.5L * 5 / 7;
    table_read("%s", drop);
    check_row(0, 0.5L * fall + speed * (hops - fall) + speed * speed / (2 * 0.03L * 9.81L), 0.02L);
}

#include "harness/path.h"
#include "harness/table.h"

TestSuite(lyapunov, .init = scratch_enter, .fini = scratch_leave);

#define LORENTZ_GAS "periodic 1,1|circle 0,0 1/3|pos 0.5,0.1|vel 1,0|"

static double exponent_of(const char *options) {
    const size_t rows = table_read("bounce %s --last -c lyapunov", options);
    return number_at(rows - 1, "lyapunov");
}

// The tangent map of a billiard, along the bounces of the last run. A wave front of curvature B widens by
// 1 + B d over a distance d, and a wall of curvature K adds 2 K / cos(incidence) to B (Sinai 1970).
static double exponent_by_tangent_map(const double *curvatures) {
    double front = 0, growth = 0;
    for (long i = 1; i < (long)row_count(); i++) {
        const Record *bounce = record_at(i);
        const double widening = 1 + front * vec3_distance(bounce->row.position, row_at(i - 1)->position),
                     cosine = vec3_dot(bounce->contact.normal, vec3_unit(bounce->row.velocity));
        growth += log(fabs(widening));
        front = front / widening + 2 * curvatures[bounce->contact.surface] / cosine;
    }
    return growth / row_at(-1)->time;
}

Test(lyapunov, a_stadium_follows_its_tangent_map) {
    RUN("wall -1,1 1,1|wall -1,-1 1,-1|arc 1,0 1 -90 90|arc -1,0 1 90 270|pos 0.1,0.2|angle 37|speed 1|bounces 20000");
    NEAR(exponent_of("man/examples/stadium.scene -n 20000"),
         exponent_by_tangent_map((double[]){0, 0, -1, -1}), 1e-3);
}

Test(lyapunov, a_lorentz_gas_follows_its_tangent_map) {
    RUN(LORENTZ_GAS "bounces 5000");
    NEAR(exponent_of("--periodic 1,1 --circle 0,0:1/3 --pos 0.5,0.1 --vel 1,0 -n 5000"),
         exponent_by_tangent_map((double[]){3}), 2e-3);
}

// Their difference moves as a point among discs of the sum of the radii. The orbits differ, so this holds
// only as well as two means of 20,000 bounces agree.
Test(lyapunov, two_discs_in_a_periodic_box_are_a_lorentz_gas) {
    RUN(LORENTZ_GAS "bounces 20000");
    NEAR(exponent_of("--periodic 1,1 -r 1/6 --pos 0.5,0.1 --vel 0.7,0.1 --ball 0,0:vel=-0.3,0.1 -n 20000"),
         exponent_by_tangent_map((double[]){3}), 0.03);
}

// One flight and one bounce have the trace 2 + 2 L / R between discs, and 2 + 8 H / R on top of one.
Test(lyapunov, an_unstable_orbit_has_the_eigenvalue_of_its_map) {
    NEAR(exponent_of("--circle 0,0:1 --circle 4,0:1 --pos 2,0 --vel 1,0 -n 2000"), acosh(3.0) / 2, 1e-3);
    NEAR(exponent_of("--circle 0,0:1 --pos 0,2 -g 2 -n 2000"), acosh(5.0) / 2, 1e-3);
}

// The perturbed run slides off as exp(t sqrt(g / R)), while the ball keeps to one straight segment.
Test(lyapunov, a_ball_that_balances_along_a_rod) {
    NEAR(exponent_of("--rod 0,0,-999:0,0,999:1 -r 0.25 --pos 0,1.25,0 --vel 0,0,1 -g 5 -t 400"), 2, 0.02);
}

// A separation that grows in step with the time gives about log(t) / t.
Test(lyapunov, regular_motion_has_none) {
    const char *const scenes[] = {
        "--box 0,0:2,3 --pos 1,1 --vel 1,1.7 -t 20000",
        "--box 0,0:1,1 --pos 0.5,0.5 --vel 1,1 -t 20000",
        "--circle 0,0:1 --pos 0.5,0 --vel 0.1,1 -t 20000",
        "--plane 1,1 --plane -1,1 --pos 0.1,1 --vel 0.3,0 -g 1 -t 20000",
        "--pos 0,0 --vel 10,0 -g 10 --drag 0.1 -t 20000",
        "--sphere 0,0,0:2 -r 0.1 --friction 0.5 --pos 0.5,0,0 --vel 0,0,0.5 -g 0.1 -e 0 -t 20000",
        "--plane 0,1:move=0,0.1*sin(t) --pos 0,1 -g 0.5 -e 0.3 -t 20000",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        char quoted[160];
        snprintf(quoted, sizeof quoted, "$(echo '%s')", scenes[i]);
        NEAR(exponent_of(quoted), 0, 1e-3);
    }
}

Test(lyapunov, it_is_per_unit_of_time_in_any_unit_of_length) {
    const double usual = exponent_of("--box -2,-2:2,2 --circle 0,0:1 --pos 1.5,0.25 --vel 1,0.5 -n 3000");
    NEAR(exponent_of("--box -2/1024,-2/1024:2/1024,2/1024 --circle 0,0:1/1024 --pos 1.5/1024,0.25/1024 "
                     "--vel 4/1024,2/1024 -n 3000"),
         4 * usual, 1e-3);
}

// A fit that asks for more than rounding allows is halved again and again, and a friction state that is
// wrongly refused is frozen in short steps. Either multiplies the work.
#include "harness/path.h"

// The ends of the ellipse have a radius of curvature of b^2 / a = 1/2, which is the ball's.
Test(fit, a_ball_that_fills_a_bend_passes_it_in_few_fits) {
    cr_assert_lt(effort_of("ellipse 0,0 2 1\nradius 0.5\npos 0,-0.5\nvel 3,0\ntime 1").force_samples, 3000);
}

#define TUMBLING "move=-abs(sin(0.5*t)),0 turn=90*min(1,max(0,t-4)) pivot=0,0,0\n"

Test(fit, a_ball_in_a_thin_wedge_that_moves_takes_few_fits) {
    const uint64_t samples = effort_of("circle 2,1 1 " TUMBLING "arc 0,2 1 135 270 " TUMBLING
                                       "pos 0.5,2\ngravity 10\nradius 0.5\nrestitution 0\ntime 5")
                                 .force_samples;
    cr_assert_lt(samples, 4000);
}

#define SHAKING "move=0,0,-sin(9.59*t)/64\n"

Test(fit, a_ball_that_a_self_stress_holds_in_a_shaken_groove_takes_few_fits) {
    const uint64_t samples =
        effort_of(
            "plane 0,0,1,-4 " SHAKING
            "plane -0.3264,-2.891,0.9076 at=-3.361,-0.9573,-0.3211 friction=0.2238 " SHAKING
            "pos 1.11,0.0859,1.21\ngravity 10\nradius 0.213\nrestitution 0\nspin 21.6,36.62,-32.95\nfriction 0.147\nmagnus 0.00594\nspin-friction 0.15\nheading -164.25\ntime 10")
            .force_samples;
    cr_assert_lt(samples, 4000);
}

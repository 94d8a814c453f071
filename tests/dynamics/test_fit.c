#include "harness/path.h"

// The ends of the ellipse have a radius of curvature of b^2 / a = 1/2, which is the ball's. A fit that asked
// for more than the rounding of the curvature allows there would be halved again and again.
Test(fit, a_ball_that_fills_a_bend_passes_it_in_few_fits) {
    Trial trial;
    Effort effort;
    cr_assert(trial_open(&trial, "ellipse 0,0 2 1\nradius 0.5\npos 0,-0.5\nvel 3,0\ntime 1"));
    cr_assert(run_shot(&trial.geometry, &trial.request.shot,
                       &(Sink){ROWS_LAST, .write = trial_ignore_row, .effort = &effort}, &trial.problem));
    trial_close(&trial);
    cr_assert_lt(effort.force_samples, 3000);
}

// Where a ball may start.
#include "harness/path.h"

#define EXACT 1e-12

Test(start, touching_is_fine_and_overlapping_is_not) {
    RUN("plane 1,0|radius 1|pos 1.00000000001,0|vel -2,0|bounces 1");
    cr_assert(row_at(1)->time == 0 && row_at(1)->velocity.x == 2);
    RUN("sphere 0,0,0 1|radius 1|pos 1.99999999999,0|vel 2,0");
    EVENTS_ARE("start end");
    HOLDS(run_problem("wall 0,0 0,5 name=left|radius 1|pos 0.75,1")->text, "0.25 deep inside left");
    HOLDS(run_problem("rod 0,0,0 0,5,0 2")->text, "2 deep inside rod1");
    HOLDS(run_problem("bounds 1,1 2,2")->text, "outside --bounds");
}

Test(start, the_side_of_a_point_that_is_on_a_surface) {
    RUN("plane 0,-1|pos 0,0|vel 0,1|time 1"); // the normal's
    NEAR(row_at(-1)->position.y, -1, EXACT);
    RUN("wall -1,0 1,0|pos 0,0|vel 0,-1|gravity 1|time 1"); // where gravity presses it on
    NEAR(row_at(-1)->position.y, 0.5, EXACT);
    RUN("wall -1,0 1,0|pos 0,0|vel 0,-1|time 1"); // where it is heading
    EVENTS_ARE("start end");
    RUN("circle 0,0 1|pos 1,0|vel 0,1|time 1"); // inside
    NEAR_VECTOR(row_at(-1)->position, cos(1), sin(1), 0, 1e-10);
    RUN("wall 0,0 0,2 2,2 2,0 closed|pos 0,1|vel 0,1|time 2"); // inside, though it runs clockwise
    NEAR_VECTOR(row_at(-1)->position, 0, 1, 0, EXACT);
}

Test(start, a_distant_z_does_not_blur_a_2d_scene) {
    RUN("box 0,0 1,1|pos .5,.5,5e9|radius 0.1|vel 1,0|bounces 1");
    NEAR(row_at(1)->time, 0.4, EXACT);
}

#include "contact/active_set_solver.h"
#include "harness/rig.h"

// Rolling needs 2/7 of the slope's 6, and friction can give 0.5 of 8. The solver's force is then overstated,
// as an iteration that stopped early might leave it.
Test(stick_slip, a_slip_that_would_not_grow_does_not_begin) {
    Rig rig;
    ContactSolution solution;
    rig_open(&rig, "plane 3,4|radius 0.5|pos 0.3,0.4|gravity 10|friction 0.5");
    ContactSolver *solver = rig_touch(&rig);
    Twist twist = active_set_solve(&solution, solver, rig.ball.body.twist, 0).twist;
    NEAR(vec3_length(solution.friction->slip.unclamped), 12.0 / 7, 1e-12);
    solution.friction->slip.unclamped = vec3_scale(solution.friction->slip.unclamped, 3);
    stick_slip_solve(&solution, solver, &twist);
    cr_assert(active_set_rolls(&solution.active));
    rig_close(&rig);
}

#include "harness/path.h"

Test(watchdog, beyond_the_range_of_numbers_it_says_so) {
    HOLDS(run_problem("box -1,0 1,2|vel 1,0|restitution 0.5|bounces 2000")->text, "range of numbers");
    HOLDS(run_problem("circle 0,0 1e-200|pos 0,0")->text, "smaller unit");
}

Test(watchdog, a_run_without_end_says_so) {
    const Problem *problem = run_problem("circle 0,0 1|pos 0,-1|vel 1,0|gravity 10|bounces 1");
    cr_assert_eq(problem->status, STATUS_FAILED);
    HOLDS(problem->text, "--time");
    HOLDS(run_problem("circle 0,0 1|pos 0,-1|vel 1e9,0")->text, "--time");
}

#include "harness/path.h"

#include <stdio.h>

Test(scene_file, a_surface_in_every_form) {
    const char *const lines[] = {"bar 3,1:45:2:name=a",
                                 "bar 3,1,45,2",
                                 "bar 3 1 45 2",
                                 "Bar: (3, 1) 45 2 # note",
                                 "--bar=3,1:45:2",
                                 "bar = 3 1 : 45 : 2",
                                 "\tbar\t3, 1\t45\t2\tSTOP restitution = 1/2"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        Trial trial;
        cr_assert(trial_read(&trial, lines[i]), "%s", trial.problem.text);
        const Surface *bar = trial.request.surfaces.list.items;
        NEAR_VECTOR(bar->points[0], 3, 1, 0, 0);
        cr_assert(bar->numbers[0] == 45 && bar->numbers[1] == 2);
        trial_close(&trial);
    }
}

Test(scene_file, names) {
    const char *const good[][2] = {{"_a-1.b", "_a-1.b"},
                                   {"\"left ramp\"", "left ramp"},
                                   {"\u043f\u043e\u043b", "\u043f\u043e\u043b"},
                                   {"caf\xe9", "caf\u00e9"}};
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        char line[64];
        Trial trial;
        snprintf(line, sizeof line, "plane 0,1 name=%s stop", good[i][0]);
        cr_assert(trial_read(&trial, line), "%s", trial.problem.text);
        cr_assert_str_eq(trial.request.surfaces.list.items->name, good[i][1]);
        trial_close(&trial);
    }
    const char *const bad[] = {"=cmd",       "1st",  "-x",   "a+b",    "\"a,b\"",
                               "\"a\"\"b\"", "a\\b", "\"\"", "\"open", "a\u202e"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        HOLDS(run_problem("plane 0,1 name=%s", bad[i])->text, "name: ");
}

Test(scene_file, each_refusal_has_its_place_and_cause) {
    const char *const cases[][2] = {
        {"plane 0,0", "normal is zero"},
        {"radius -1", "0 or more"},
        {"restitution 80", "from 0 to 1"},
        {"radius 0,5", "decimal comma"},
        {"gravty 1", "did you mean 'gravity'"},
        {"plane 0,1 restitutoin=1", "did you mean 'restitution'"},
        {"circle 0,0 1 closed", "unknown attribute"},
        {"format tsv", "command line"},
        {"vel", "needs a value"},
        {"vel 1,2,", "missing"},
        {"vel (1,2", "closing )"},
        {"wall 0,0,1,1", "expected P1:P2"},
        {"wall 1,1 1,1", "no length"},
        {"bar 0,0,1 0 1", "2D"},
        {"sphere 0,0,1", "expected C:R"},
        {"circle 0,0 0", "more than 0"},
        {"arc 0,0 1 30 30", "FROM and TO"},
        {"box 0,0 1,1,1", "has a z"},
        {"bounds 0,2 1,1", "along y"},
        {"polygon 0,0,0 1,0,0 1,1,0.1 0,1,0", "not flat"},
        {"polygon 0,0 1,1 2,2", "no area"},
        {"polygon 0,0 2,2 2,0 0,1", "sides cross"},
        {"polygon 0,0 5,4 3,0 4,0 2,3 5,0", "sides cross"},
        {"bounces 1.5", "whole number"},
        {"random-bars 20000001", "20 million"},
        {"pos 2e30,0", "1e30"},
        {"\x01\x02", "binary"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Problem *problem = run_problem("# a comment\r\n\r%s", cases[i][0]);
        cr_assert_eq(problem->status, STATUS_WRONG);
        HOLDS(problem->text, "text:3: ");
        HOLDS(problem->text, cases[i][1]);
    }
}

Test(request, angle_then_speed) {
    RUN("vel 3,4,12|angle 90|speed 26");
    NEAR_VECTOR(row_at(0)->velocity, 0, 10, 24, 1e-15);
    RUN("angle 180|speed 2");
    NEAR_VECTOR(row_at(0)->velocity, -2, 0, 0, 0);
    HOLDS(run_problem("speed 2")->text, "--angle or --vel");
    HOLDS(run_problem("angle 2")->text, "--speed or --vel");
}

// Curves as they are read, and cut into pieces.
#include "harness/path.h"

static double length_of(const char *line) {
    Trial trial;
    cr_assert(trial_read(&trial, line), "%s: %s", line, trial.problem.text);
    const double length = trial.request.surfaces.list.items->curve->length;
    trial_close(&trial);
    return length;
}

Test(trace, lengths_are_right_through_cusps_corners_and_roots) {
    const struct {
        const char *line;
        double length;
    } cases[] = {
        {"curve s-sin(s),1-cos(s) 0 4*pi", 16},
        {"curve cos(s)^3,sin(s)^3 2*pi 0", 6},
        {"curve s,sqrt(1-s^2) -1 1", PI},

        {"curve s,s^1.5 0 4/9", 8 * (2 * sqrt(2) - 1) / 27},
        {"curve s,abs(s) -1 2", 3 * sqrt(2)},
        {"curve s-abs(sin(s)),0 0 7", 7 - sin(7)},
        {"curve s^0.25,s^0.25 0 16", 2 * sqrt(2)},
        {"curve s^3,2*s^3 -1 1", 2 * sqrt(5)},
        {"curve s^2,0 -1 1", 2},
        {"curve s,(exp(s)+exp(-s))/2 0 3", sinh(3)},
        {"curve 1e-6*cos(s),1e-6*sin(s) 0 1e3", 1e-3},
        {"ellipse 0,0 2 1", 9.688448220547676}, // 8 E(m = 3/4)
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_assert_lt(fabs(length_of(cases[i].line) / cases[i].length - 1), 1e-12, "%s", cases[i].line);
}

Test(trace, an_end_may_be_rounded_to_just_outside_a_root) {
    NEAR(length_of("curve s,sqrt(2-s^2) -sqrt(2) sqrt(2)"), PI * sqrt(2), 1e-12);
    NEAR(length_of("curve s,sqrt(0.3-s^2) -sqrt(0.3) sqrt(0.3)"), PI * sqrt(0.3), 1e-12);
}

Test(trace, a_backward_range_runs_from_its_first_end_and_has_the_same_box) {
    Trial trial;
    cr_assert(trial_read(&trial, "curve s,s^3-3*s 1.5 -1.25"), "%s", trial.problem.text);
    const Curve *curve = trial.request.surfaces.list.items->curve;
    Vec3 pen = {1.5, -1.125, 0};
    ARRAY_EACH(const CurvePiece, piece, curve->pieces) {
        NEAR_VECTOR(piece_end(piece, 0), pen.x, pen.y, 0, 1e-14);
        cr_assert_lt(piece->tangents[0].x, 0);
        pen = piece_end(piece, 1);
    }
    NEAR_VECTOR(pen, -1.25, 1.796875, 0, 1e-14);
    NEAR_VECTOR(curve_box(curve).min, -1.25, -2, 0, 1e-14); // the cubic turns at s = 1 and s = -1
    NEAR_VECTOR(curve_box(curve).max, 1.5, 2, 0, 1e-14);
    trial_close(&trial);
}

Test(trace, a_curve_in_every_form) {
    const char *const lines[] = {"curve s,s:0:2",   "curve s, s 0 2",        "--curve=s,s:0:2:name=a:stop",
                                 "curve (s,s):0:2", "curve s-1,s+1 : 2 : 0", "curve max(s,-1),s,0,2"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        NEAR(length_of(lines[i]), 2 * sqrt(2), 1e-15);
}

Test(trace, each_refusal_has_its_cause) {
    const char *const cases[][2] = {
        {"curve s,1/s -1 1", "not finite at s = 0"},
        {"curve s,1/s 0 1", "not finite at s = 0"},
        {"curve s,log(s) 0 1", "not finite at s = 0"},
        {"curve s,tan(s) 0 2", "at s = 1.5708"},
        {"curve s,sqrt(s) -1 1", "not finite at s = -1"},
        {"curve s,atan(1/s) -1 1.1", "jumps"},
        {"curve s,sin(1/s) 1e-6 1", "100000 smooth pieces"},
        {"curve s,s 1 1", "FROM and TO are the same"},
        {"curve 1,2 0 1", "no length"},
        {"curve s,s", "expected X,Y:FROM:TO"},
        {"curve s,s 1", "expected X,Y:FROM:TO"},
        {"curve t,t^2 0 1", "'t'"},
        {"ellipse 0,0 1 0", "half-axis B"},
        {"wall -1,0 1,0 revolve", "x >= 0"},
        {"circle 0,0 1 revolve", "x >= 0"},
        {"wall 0,0 0,1 revolve", "no area"},
        {"box 0,0,0 1,1,1 revolve", "2D"},
        {"sphere 2,0,0 1 revolve", "unknown attribute"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Problem *problem = run_problem("%s", cases[i][0]);
        cr_assert_eq(problem->status, STATUS_WRONG);
        HOLDS(problem->text, cases[i][1]);
    }
}

#include "harness/path.h"

// The promise is 1e-3 of the time.
static void check_crush(double time) {
    cr_assert_eq(row_at(-1)->event, EVENT_CRUSH);
    cr_assert_leq(fabs(row_at(-1)->time - time), 1e-3 * time, "at %.9g, not %.9g", row_at(-1)->time, time);
}

static const double restitutions[] = {0, 0.5, 0.99, 1};

Test(crush, between_a_piston_and_a_wall) {
    for (size_t i = 0; i < COUNT_OF(restitutions); i++) {
        run_rows(ROWS_LAST,
                 "plane 1,0|plane 1,0,0,10 move=-0.1*t,0|radius 0.5|pos 1,0|vel 1,0|time 100|restitution %g",
                 restitutions[i]);
        check_crush(90);
        cr_assert_eq(record_at(-1)->surfaces.count, 2);
    }
}

Test(crush, of_a_point_under_a_lid) {
    for (size_t i = 0; i < COUNT_OF(restitutions); i++) {
        run_rows(
            ROWS_LAST,
            "wall 0,1 0,0 1,0 1,1|wall 0,1 1,1 move=0,-0.1*t|pos 0.3,0.5|vel 1,1|gravity 10|time 20|restitution %g",
            restitutions[i]);
        check_crush(10);
    }
}

Test(crush, at_the_bottom_of_a_bowl) {
    for (size_t i = 0; i < COUNT_OF(restitutions); i++) {
        run_rows(ROWS_LAST,
                 "circle 0,0 1|plane 0,1,0,0.5 move=0,-t|radius 0.1|pos 0.3,0|gravity 10|restitution %g",
                 restitutions[i]);
        check_crush(1.3);
    }
}

// The lid meets the ball where the bowl's slope is within twice the angle of friction, and locks it there.
Test(crush, of_a_rough_ball_on_the_side_of_a_bowl) {
    for (size_t i = 0; i < COUNT_OF(restitutions); i++) {
        run_rows(
            ROWS_LAST,
            "circle 0,0 1|plane 0,1,0,0.5 move=0,-t|radius 0.1|pos 0.3,0|gravity 10|restitution %g|friction 0.3",
            restitutions[i]);
        check_crush(0.4 - row_at(-1)->position.y);
        cr_assert_leq(asin(fabs(row_at(-1)->position.x) / 0.9), 2 * atan(0.3));
    }
}

Test(crush, in_a_wedge_of_planes_that_closes) {
    for (size_t i = 0; i < COUNT_OF(restitutions); i++) {
        run_rows(ROWS_LAST,
                 "plane 0,1|plane -1,1 turn=-10*t pivot=0,0|radius 0.1|pos 1,0.1|gravity 10|restitution %g",
                 restitutions[i]);
        check_crush(4.5);
    }
}

Test(crush, a_piston_that_turns_back_in_time_does_not) {
    RUN("plane 1,0|plane 1,0,0,2 move=-0.999*sin(t),0|radius 0.5|pos 1,0|restitution 0.5|time 3");
    cr_assert_eq(row_at(-1)->event, EVENT_END);
}

Test(crush, a_ball_that_fits_its_tumbling_box_is_carried_along) {
    RUN("box -1,-3 1,3 turn=40*t|radius 1|pos 0,1|gravity 10|restitution 0.5");
    cr_assert_eq(row_at(-1)->event, EVENT_END);
}

// A ball locks in a wedge of angle A if both frictions are over tan(A / 2), and a puck if the two angles of
// friction add up to A. The press reaches the ball at t = 1.
Test(crush, friction_locks_a_ball_under_a_tilted_press) {
    static const char press[] =
        "plane 0,1 friction=%.17g|plane sin(%g*pi/180),-cos(%g*pi/180) at=0,0.1+0.1/cos(%g*pi/180) move=0,0.1*(1-t) "
        "friction=%.17g|radius 0.1|pos 0,0.1|gravity 10|restitution %g|inertia %s|time 1.2";
    static const double angles[] = {1, 20, 60};
    for (size_t i = 0; i < 2 * COUNT_OF(angles); i++) {
        const double degrees = angles[i / 2], angle = degrees * M_PI / 180, restitution = i % 2 ? 0.5 : 0;
        for (int locks = 0; locks < 2; locks++) {
            const double share = locks ? 1.02 : 0.98;
            run_rows(ROWS_LAST, press, share * tan(angle / 2), degrees, degrees, degrees, 0.9, restitution,
                     "0.4");
            cr_assert_eq(row_at(-1)->event, locks ? EVENT_CRUSH : EVENT_END, "%g degrees", degrees);
            run_rows(ROWS_LAST, press, tan(angle / 4), degrees, degrees, degrees, share * tan(3 * angle / 4),
                     restitution, "inf");
            cr_assert_eq(row_at(-1)->event, locks ? EVENT_CRUSH : EVENT_END, "%g degrees, a puck", degrees);
        }
        check_crush(1);
    }
}

Test(crush, friction_locks_a_ball_in_a_trough) {
    RUN("plane 1,1,0|plane -1,1,0|plane 0,-1,0.2 at=0,0.5,0 move=0,-0.1*t,0|radius 0.1|pos 0,0.1*sqrt(2),0|gravity 10|"
        "restitution 0|friction 0.5|time 4");
    check_crush(10 * (0.5 - 0.1 * sqrt(2) - 0.1 * sqrt(1.04)));
    NEAR(row_at(-1)->position.z, 0, 1e-12);
}

Test(crush, a_stop_ends_the_run_first) {
    RUN("plane 0,1 move=0,t/2|plane 0,1,0,2.1 stop|radius 0.1|pos 0,0.1|vel 0,0.5|gravity 10|time 9");
    cr_assert_eq(row_at(-1)->event, EVENT_STOP);
    NEAR(row_at(-1)->time, 3.8, 1e-12);
}

// The plane reaches the corner at t = 2, and the ball is swept there.
Test(crush, of_an_elastic_point_in_the_corner_of_a_box) {
    RUN("box 0,0 1,1|plane 1,1 move=t/2,t/2|pos 0.3,0.6|vel 1,0.37|time 3");
    cr_assert_eq(row_at(-1)->event, EVENT_CRUSH);
    NEAR(row_at(-1)->time, 2, 2e-3);
}

// The lid is parallel to the trough at t = 1, with too little room under it.
Test(crush, of_a_ball_that_is_shot_along_a_trough) {
    RUN("plane 1,1,0|plane -1,1,0|plane 0,-1,0 at=0,0.2,0 turn=30*(t-1) axis=1,0,0|radius 0.1|pos 0,0.1*sqrt(2),1|"
        "gravity 10|restitution 0|time 2");
    cr_assert_eq(row_at(-1)->event, EVENT_CRUSH);
    NEAR(row_at(-1)->time, 1, 1e-3);
}

// The lid is level at t = 1, and lower than the ball's top. The ball would rattle a million times by then.
Test(crush, of_an_elastic_ball_that_rattles_in_scissors) {
    const char *const floors[] = {"plane 0,1,0|pos 0,0.01,0.6",
                                  "plane 1,1,0|plane -1,1,0|pos 0,0.01*sqrt(2),0.6"};
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        run_rows(
            ROWS_LAST,
            "%s|plane 0,-1,0 at=0,0.0199,0 turn=30*(t-1) axis=1,0,0|radius 0.01|vel 0,20,0|time 2|bounces 20000",
            floors[i]);
        check_crush(1);
    }
}

// The sides make an angle of 0.001. A dead hit takes the ball's speed, and the lid then drives it out at
// 0.01.
Test(crush, a_ball_that_runs_into_a_thin_wedge_is_pushed_out_again) {
    RUN("plane 0,1|plane 0.001,-1 at=0,0.2 move=0,-1e-5*t|radius 0.1|pos 2,0.1|vel -1,0|gravity 10|restitution 0|time 4");
    cr_assert_eq(row_at(-1)->event, EVENT_END);
    NEAR(row_at(-1)->velocity.x, 0.01, 1e-9);
}

// Friction on several surfaces at once, against Moreau's time steps and closed forms.
#include "harness/path.h"
#include "support/moreau.h"

#define PROMISED 1e-6

#define GROOVE "plane 1,1,0,-0.5*sqrt(2)|plane -1,1,0,-0.5*sqrt(2)|"
#define BALL "radius 0.5|pos 0,0,0|restitution 0|"

static void check_against_steps(const char *scene) {
    Trial trial;
    char text[512];
    cr_assert_lt(strlen(scene), sizeof text);
    for (size_t i = 0; i <= strlen(scene); i++)
        text[i] = (char)(scene[i] == '|' ? '\n' : scene[i]);
    cr_assert(trial_open(&trial, text), "%s", trial.problem.text);
    const Kinematics stepped = moreau_run(&trial, 50000);
    trial_close(&trial);
    RUN("%s", scene);
    cr_assert_eq(count_of(EVENT_BOUNCE), 0, "%s", scene);
    cr_assert_leq(vec3_distance(row_at(-1)->position, stepped.position), PROMISED, "%s", scene);
    cr_assert_leq(vec3_distance(row_at(-1)->velocity, stepped.twist.linear), PROMISED, "%s", scene);
    cr_assert_leq(vec3_distance(row_at(-1)->spin, stepped.twist.angular), 2 * PROMISED, "%s", scene);
}

Test(reaction, a_tilted_spin_in_a_groove) {
    check_against_steps(GROOVE BALL "gravity 10|friction 0.3|spin 6,30,10|time 1");
    check_against_steps(GROOVE BALL "gravity 10|friction 0.3|spin 6,30,10|spin-friction 0.05|time 1");
}

Test(reaction, the_slips_in_a_groove_halt_and_the_ball_rolls) {
    check_against_steps(GROOVE BALL "gravity 0,-10,0.5|friction 0.3|spin 6,30,10|time 2.5");
    cr_assert_eq(count_of(EVENT_ROLL), 1);
}

Test(reaction, a_ball_skids_and_rolls_round_a_rink) {
    check_against_steps("circle -2,0 2.5 friction=0.1|plane 0,0,1,-0.5|" BALL
                        "gravity 0,0,-10|vel 0,4|friction 0.3|time 2");
}

Test(reaction, a_spin_in_a_corner_of_three) {
    check_against_steps("plane 1,0,0,-0.5|plane 0,1,0,-0.5|plane 0,0,1,-0.5 friction=0.1|" BALL
                        "gravity -5,-10,-7|friction 0.2|spin 10,-20,5|time 0.5");
}

Test(reaction, a_skid_in_a_shaken_groove) {
    check_against_steps(
        "plane 1,1,0,-0.5*sqrt(2) move=0.1*(1-cos(5*t)),0,0|plane -1,1,0,-0.5*sqrt(2) move=0.1*(1-cos(5*t)),0,0|" BALL
        "gravity 10|vel 0,0,6|friction 0.1|spin 0,10,0|time 1");
}

// v' = -MU (g + v^2 / r)
Test(reaction, a_puck_circles_a_cup) {
    RUN("wall 0,0 0.1,0 0.1,0.2 revolve|gravity 9.81|radius 0.01|inertia inf|friction 0.1|pos 0.09,0.01|vel 0,0,2");
    const double angle = 5 * log(1 + 4 / (9.81 * 0.09));
    NEAR(row_of(EVENT_REST, 0)->time, 10 * sqrt(0.09 / 9.81) * atan(2 / sqrt(9.81 * 0.09)), 1e-9);
    NEAR_VECTOR(row_at(-1)->position, 0.09 * cos(angle), 0.01, 0.09 * sin(angle), 1e-9);
}

// The groove's acceleration 2 t overcomes the friction 0.2 x 10 sqrt(2) at t = sqrt(2). Then the puck falls
// behind by (t - sqrt(2))^3 / 3.
Test(reaction, a_puck_breaks_away_in_a_groove_that_speeds_up) {
    RUN("plane 1,1,0,-0.5*sqrt(2) move=0,0,t^3/3|plane -1,1,0,-0.5*sqrt(2) move=0,0,t^3/3|" BALL
        "gravity 10|inertia inf|friction 0.2|time 2");
    NEAR(row_at(-1)->position.z, (8 - pow(2 - sqrt(2), 3)) / 3, PROMISED);
}

// Two surfaces with one motion are one groove: the resistance is 0.1 x 10 sqrt(2), as in a fixed one.
Test(reaction, rolling_resistance_in_a_groove_that_moves) {
    RUN("plane 1,1,0,-0.5*sqrt(2) move=0,0,t|plane -1,1,0,-0.5*sqrt(2) move=0,0,t|" BALL
        "gravity 10|vel 0,0,4|spin 6*sqrt(2),0,0|friction 1|rolling 0.1|time 1");
    NEAR(row_at(-1)->velocity.z, 4 - sqrt(2), 1e-12);
}

// Both slips begin along the crease, where no drift tells their directions. The ball keeps to the middle.
Test(reaction, a_roll_turns_into_a_slide_in_a_groove_that_rocks) {
    RUN("plane 1,1,0 turn=30*sin(3*t) axis=1,0,0|plane -1,1,0 turn=30*sin(3*t) axis=1,0,0|gravity 9.81|radius 0.02|"
        "restitution 0.5|friction 0.3|pos 0,0.1,0|vel 0,0,0.5|time 3");
    cr_assert_eq(row_at(-1)->event, EVENT_END);
    cr_assert_gt(row_of(EVENT_LEAVE, 0)->time, row_of(EVENT_ROLL, 0)->time);
    NEAR(row_at(-1)->position.x, 0, 1e-12);
}

// Here the ball could both stick on the wall and slip, so the choice must not depend on where segments end.
Test(reaction, a_far_wall_does_not_change_when_a_slip_begins) {
    static const char cup[] =
        "wall 0,0 0.15,0 0.15,0.5 revolve move=0,0.01*sin(5*t),0|gravity 9.81|radius 0.02|restitution 0.3|"
        "friction 0.3|rolling 0.01|pos 0.032,0.02,0.02|vel 0.13,0,2.16|spin -9.32,24.04,19.98|time 5";
    RUN("%s", cup);
    const Vec3 alone = row_at(-1)->position;
    RUN("%s|wall 10,0 10,1", cup);
    cr_assert_leq(vec3_distance(row_at(-1)->position, alone), PROMISED);
}

// The last slips in the corner are within the slop, and must all end together.
Test(reaction, a_ball_bounces_to_rest_in_the_corner_of_a_tilted_box) {
    RUN("box -0.2,0,-0.2 0.2,0.5,0.2|gravity -1.76,-9.81,0.6|radius 0.03|restitution 0.5|friction 0.1|inertia 2/3|"
        "pos 0.04,0.28,0|vel -0.24,0,0.6");
    cr_assert_eq(row_at(-1)->event, EVENT_REST);
    NEAR_VECTOR(row_at(-1)->position, -0.17, 0.03, 0.17, 1e-12);
}

// The rails rock about axes of their own, so the gap between them changes by a mere creep.
Test(reaction, rails_that_creep_do_not_rock_the_ball) {
    RUN("rod -0.012,0,-1 -0.012,-0.4,3 0.003 turn=10*sin(3*t) axis=0,0,1|rod 0.012,0,-1 0.024,-0.4,3 0.003 turn=10*sin(3*t) axis=0,0,1|"
        "plane 0,1,0,-1 stop|gravity 9.81|radius 0.03|restitution 0|friction 0.8|pos 0,-0.05,0|vel 0,0,0.07");
    cr_assert_eq(row_at(-1)->event, EVENT_STOP);
    cr_assert_lt(row_count(), 3000);
}

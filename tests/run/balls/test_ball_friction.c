// --ball-friction as a formula of the slip's speed.
#include "harness/table.h"

TestSuite(ball_friction, .init = scratch_enter, .fini = scratch_leave);

// Alciatore's fit for pool balls, a + b exp(-c v).
#define POOL " --ball-friction '9.951e-3+0.108*exp(-1.088*v)' -p 17 "
static const double a = 9.951e-3, b = 0.108, c = 1.088;

static double pool_friction(double slip) {
    return a + b * exp(-c * slip);
}

// The struck ball gets the normal speed V cos(cut), and the share min(mu V cos(cut) / slip, 1 / 7) of the
// slip. That has the level part V sin(cut), and for a rolling ball the upright part V cos(cut).
Test(ball_friction, throw_of_stun_and_rolling_cuts) {
    const double speeds[] = {0.5, 1.5, 4.5};
    for (int rolls = 0; rolls < 2; rolls++)
        for (size_t i = 0; i < COUNT_OF(speeds); i++)
            for (int degrees = 5; degrees < 90; degrees += 25) {
                const double cut = degrees * M_PI / 180, normal = speeds[i] * cos(cut),
                             level = speeds[i] * sin(cut), slip = hypot(level, rolls * normal);
                table_read("bounce -r 0.5 -g 0,0,-1e-20 --pos 0,0 --ball 1,0 --speed %g --angle %d "
                           "--spin 0,%g,0:relative -n 1 --last" POOL,
                           speeds[i], degrees, rolls * speeds[i] / 0.5);
                NEAR(number_at(1, "vy") / number_at(1, "vx"),
                     fmin(pool_friction(slip) * normal / slip, 1.0 / 7) * level / normal, 1e-13);
            }
}

// Two pucks close on a third from either side, and slip over it at 1 and at 3. Each normal impulse is 1.
Test(ball_friction, each_of_simultaneous_hits_has_its_own) {
    table_read(
        "bounce -r 0.5 --inertia inf -e 0 --ball 0,0 --ball -1,0:vel=1,1 --ball 1,0:vel=-1,3 -n 1 --last" POOL);
    NEAR(number_at(1, "vy"), 1 - pool_friction(1), 1e-12);
    NEAR(number_at(2, "vy"), 3 - pool_friction(3), 1e-12);
}

// One ball spins on another in a smooth tube. The slip s = R (w1 + w2) starts at 3, and s' = -2 g mu(s) / K.
#define TUBE "bounce --box -0.1,0:0.1,5 -r 0.1 -g 10 --pos 0,0.1 --ball 0,0.3:spin=30 -t 1 --last -p 17 -c wz"

static double slip_in_tube(const char *options) {
    table_read(TUBE " %s", options);
    return 0.1 * (number_at(0, "wz") + number_at(1, "wz"));
}

Test(ball_friction, lasting_contact_follows_the_present_slip) {
    NEAR(slip_in_tube(POOL), log((exp(3 * c) + b / a) * exp(-50 * a * c) - b / a) / c, 1e-6);
    NEAR(slip_in_tube("--ball-friction '0.02*v'"), 3 * exp(-1), 1e-6);
    NEAR(slip_in_tube("--ball-friction '0.02/v'"), sqrt(7), 1e-6);
}

Test(ball_friction, a_negative_value_is_none) {
    NEAR(slip_in_tube("--ball-friction 1-v"), 3, 1e-12);
    table_read("bounce -r 0.5 --pos 0,0 --ball 1,0 --vel 1,2 --ball-friction 1-v -n 1 --last");
    NEAR(number_at(1, "vy"), 0, 0);
}

Test(ball_friction, no_value_fails_aloud) {
    const char *commands[] = {"bounce -r 0.5 --pos 0,0 --ball 1,0 --vel 1,3 --ball-friction 'sqrt(1-v)'",
                              TUBE " --ball-friction 'sqrt(1-v)'"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const Outcome *outcome = shell(commands[i]);
        cr_assert_eq(outcome->status, 1);
        HOLDS(outcome->err, "the ball-friction sqrt(1-v) has no value for v = 3");
    }
}

Test(ball_friction, a_pile_gains_no_energy) {
    enum { BALLS = 12 };
    const size_t rows = table_read("bounce --box 0,0:1,3 -r 0.1 -g 10 -e 0.4 --friction 0.3 --random-balls "
                                   "%d:0,0:1,2:speed=2 -t 2 --samples -c energy" POOL,
                                   BALLS);
    double last = INFINITY;
    for (size_t first = 0; first + BALLS <= rows; first += BALLS) {
        double energy = 0;
        for (size_t i = first; i < first + BALLS; i++)
            energy += number_at(i, "energy");
        cr_assert_leq(energy, last * (1 + 1e-6));
        last = energy;
    }
}

Test(ball_friction, it_is_printed_and_counts_as_friction) {
    shell_prints(
        "run='bounce -r 0.5 --pos 0,0 --ball 2,0.5 --vel 1,0 --tangential 0.5 --ball-friction 0.1*v'\n"
        "$run --print-scene | tee s.scene | grep ball-friction; $run >a; bounce s.scene | cmp - a",
        "ball-friction 0.1*v\n");
}

Test(ball_friction, pool_balls_do_not_rest_while_they_spin) {
    shell_prints("cd man/examples; for scene in pool.scene 'pool-table.scene break.scene'; do\n"
                 "  bounce $scene --last -c event,wx,wy,wz; done | grep rest | uniq",
                 "rest,0,0,0\n");
}

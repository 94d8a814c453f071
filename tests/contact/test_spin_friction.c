#include "harness/path.h"

#define CLOSE 1e-10

#define FLOOR "plane 0,1|radius 0.1|pos 0,0.1|gravity 10|spin-friction 0.02|"
#define GROOVE "plane 1,1|plane -1,1|radius 0.1|pos 0,0.1*sqrt(2)|friction 1|spin-friction 0.09|"

// It slows at B N / (K R) = 5.
Test(spin_friction, rest_waits_for_the_spin) {
    for (int friction = 0; friction < 2; friction++) {
        RUN(FLOOR "friction %d|spin 0,-30,0", friction);
        EVENTS_ARE(friction ? "start roll rest" : "start slide rest");
        NEAR(row_at(-1)->time, 6, CLOSE);
        NEAR_VECTOR(row_at(-1)->spin, 0, 0, 0, 0);
    }
    RUN(FLOOR "friction 0.2|spin 0,30,0|spin-friction 0");
    EVENTS_ARE("start rest");
}

Test(spin_friction, on_a_plane_it_leaves_the_travel_alone) {
    for (int spin = 10; spin <= 50; spin += 40) {
        RUN(FLOOR "vel 7,0|spin 0,%d,0|friction 0.2|rolling 0.1|time 20", spin);
        EVENTS_ARE("start slide roll rest");
        NEAR(row_of(EVENT_ROLL, 0)->spin.y, spin - 5, CLOSE);
        NEAR(row_at(-1)->time, fmax(6, spin / 5.0), CLOSE);
        NEAR_VECTOR(row_at(-1)->position, 18.5, 0.1, 0, CLOSE);
    }
}

Test(spin_friction, follows_the_normal_force_and_the_inertia) {
    RUN("plane 3,4 spin-friction=0.1|radius 0.5|pos 0.3,0.4|gravity 10|friction 1|inertia 1|spin 6,8,0|time 2");
    NEAR(vec3_dot(row_at(-1)->spin, (Vec3){0.6, 0.8, 0}), 10 - 2 * 0.1 * 8 / 0.5, CLOSE);
}

Test(spin_friction, a_patch_has_its_own) {
    RUN(FLOOR "spin-friction 0|wall 1,0 3,0 spin-friction=0.02|friction 1|vel 1,0|spin 0,30,-10|time 5");
    NEAR(row_at(-1)->spin.y, 20, CLOSE);
}

Test(spin_friction, in_a_bowl_and_in_air) {
#define BOWL                                                                                                 \
    "sphere 0,0,0 1.1|radius 0.1|pos 0.6,-0.8|gravity 10|spin-friction 0.02|drag 0.05|magnus 0.002|vel 0,0,2|"
    RUN(BOWL "friction 0.02|spin -60,80,10|time 1");
    EVENTS_ARE("start slide end");
    check_marches((Ground){MARCH_SLIDE, VEC3_ZERO, -1}, row_at(0), row_at(-1));
    RUN(BOWL "friction 1|spin -60*0.6+16,60*0.8+12,0|time 2");
    EVENTS_ARE("start roll end");
    check_marches((Ground){MARCH_ROLL, VEC3_ZERO, -1}, row_at(0), row_at(-1));
}

// Round the inside of an upright pipe at the speed v, a ball without spin friction bobs up and down. Held, it
// falls at 5/7 g, which takes a force of K vz v / 1 on its rim, of the B v^2 / 1 that there is: so until vz =
// B v / K.
Test(spin_friction, holds_a_spin_for_as_long_as_it_can) {
#define PIPE                                                                                                 \
    "circle 0,0 1.1|radius 0.1|pos 1,0|vel 0,8|spin 0,0,-80|gravity 0,0,-7|friction 2|spin-friction 0.2|"
    RUN(PIPE "time 0.8");
    EVENTS_ARE("start roll end");
    NEAR(row_at(-1)->velocity.z, -4, CLOSE);
    // From then on vz is a sine wave about that speed.
    const double rate = 8 * sqrt(2.0 / 7);
    RUN(PIPE "time 1.3");
    NEAR(row_at(-1)->velocity.z, -4 - 5 / rate * sin(rate * 0.5), CLOSE);
}

// Rolling along it, the ball turns about both normals. That takes the power B g v sqrt(2) from (1 + 2K) v^2
// / 2.
Test(spin_friction, brakes_a_ball_in_a_groove) {
    RUN(GROOVE "gravity 10|vel 0,0,1|spin 10*sqrt(2),0,0");
    EVENTS_ARE("start roll rest");
    NEAR(row_at(-1)->time, 1.8 / (0.9 * M_SQRT2), CLOSE);
}

Test(spin_friction, holds_it_there_together_with_rolling_resistance) {
    const double brake = 0.9 * M_SQRT2 / 1.8, rolling = 0.1 * M_SQRT2;
    for (int pull = 1; pull <= 20; pull++) {
        RUN(GROOVE "rolling 0.01|gravity 0,-10,%d/10|time 2", pull);
        const double gain = fmax(pull / 10.0 / 1.8 - brake - rolling, 0);
        cr_assert_eq(row_at(-1)->event, gain > 0 ? EVENT_END : EVENT_REST, "%d", pull);
        NEAR(row_at(-1)->velocity.z, 2 * gain, CLOSE);
    }
}

Test(spin_friction, leaves_no_spin_at_rest_on_a_slope) {
    RUN("plane 0.01,1,0.02|radius 0.1|gravity 10|friction 1|rolling 0.1|restitution 0|spin 0,20,0|spin-friction 0.02");
    NEAR_VECTOR(row_of(EVENT_REST, 0)->spin, 0, 0, 0, 0);
}

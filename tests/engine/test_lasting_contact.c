#include "engine/lasting_contact.h"
#include "harness/path.h"
#include "harness/rig.h"

#define EXACT 1e-12
#define CLOSE 1e-10

Test(lasting_contact, rest_in_a_groove_that_is_askew) {
    RUN("plane 3,5,4|plane -3,5,-4|pos 0.3,3,0.4|gravity 9.81|restitution 0.7|radius 0.1|time inf");
    cr_assert_eq(row_at(-1)->event, EVENT_REST);
}

// The period from 90 degrees is 4 sqrt(L / g) K(m = 1/2).
Test(lasting_contact, fifty_swings_from_the_rim_of_a_bowl) {
    const char *const bowls[] = {"sphere 0,0,0 2.25|radius 0.25", "circle 0,0 2",
                                 "arc 0,0 2.5 170 370|radius 0.5"};
    for (size_t i = 0; i < COUNT_OF(bowls); i++) {
        RUN("%s|pos 2,0|gravity 8|time %.17g", bowls[i], 50.25 * 2 * 1.8540746773013719);
        EVENTS_ARE("start slide end");
        NEAR(row_at(1)->time, 0, 0);
        NEAR_VECTOR(row_at(-1)->position, 0, -2, 0, 1e-8);
        NEAR(row_at(-1)->distance, 201 * M_PI, CLOSE);
    }
}

// The normal impulse up to any time is the same whether or not the ball bounces, and so is the friction.
Test(lasting_contact, the_last_bounces_cost_no_digits) {
    RUN("plane 0,1|radius 0.1|pos 0,0.3|vel 70,0|gravity 10|friction 0.2|restitution 0.5|time 20");
    NEAR(row_of(EVENT_ROLL, 0)->time, 10, CLOSE);
}

// At the bottom of the bowl the floor is tangent to it. A crease of the two has no direction there.
Test(lasting_contact, a_crease_that_has_pinched_out_is_one_surface) {
    Rig rig;
    ContactSolution choice;
    rig_open(&rig, "plane 0,1|circle 0,1 1|radius 0.1|pos 0,0.1|vel 1,0|gravity 10");
    const Manifold *manifold = &rig_touch(&rig)->manifold;
    cr_assert_eq(manifold->count, 2);
    choice.active = (ActiveSet){2, .contacts = {manifold->contacts[0], manifold->contacts[1]}};
    active_set_pack(&choice.active, &rig.ball.active);
    cr_assert(!predict(&rig.model, &rig.ball, &rig.scratch, &rig.prediction));
    cr_assert(lasting_contact_confirm(&choice, &rig.ball, &rig.scratch, &rig.prediction));
    cr_assert_eq(rig.ball.active.count, 1);
    NEAR_VECTOR(trajectory_acceleration(&rig.prediction.segment.motion.path, 0), 0, 1 / 0.9, 0, CLOSE);
    rig_close(&rig);
}

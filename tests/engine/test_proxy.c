// A ball of radius 0.
#include "engine/proxy.h"
#include "harness/path.h"
#include "harness/rig.h"

#define EXACT 1e-12

Test(proxy, a_point_aimed_at_a_corner_bounces_once) {
    RUN("box 0,0,0 4,3,2|pos 1,1,1|vel 3,2,1|bounces 1");
    NEAR(row_at(1)->time, 1, 1e-15);
    NEAR_VECTOR(row_at(1)->position, 4, 3, 2, 1e-15);
    NEAR_VECTOR(row_at(1)->velocity, -3, -2, -1, EXACT);
}

Test(proxy, a_point_aimed_at_an_end_comes_straight_back) {
    RUN("wall 0,0 2,0|pos -3,4|vel 0.6,-0.8|bounces 1");
    NEAR(row_at(1)->time, 5, 1e-15);
    NEAR_VECTOR(row_at(1)->velocity, -0.6, 0.8, 0, EXACT);
}

Test(proxy, a_point_aimed_at_the_foot_of_a_ridge) {
    RUN("polygon -1,1,0 0,0,0 -1,0,1|polygon -1,1,0 0,0,0 -1,0,-1|plane 0,1|pos 0,5|gravity 10|time 1.5");
    EVENTS_ARE("start bounce end");
    NEAR_VECTOR(row_at(1)->velocity, 0, 10, 0, EXACT);
}

// It slides on the curve and bounces on the walls in turn, and each slide changes the proxy's offset.
Test(proxy, changes_of_its_offset_add_no_energy) {
    RUN("wall -2,3 -2,0 0,-2 2,0 2,3|arc 0,0 2 270 360|pos -2,0|vel 3,0|gravity 10|bounces 300");
    cr_assert_eq(count_of(EVENT_BOUNCE), 300);
    for (long i = 0; i < (long)row_count(); i++)
        cr_assert_leq(row_at(i)->energy, 4.5 + 1e-10);
}

static double height_of_landing(const char *scene, double *proxy_radius) {
    Rig rig;
    rig_open(&rig, scene);
    rig_look_ahead(&rig);
    const double height = proxy_centre(&rig.prediction.end.body).y;
    *proxy_radius = rig.model.collider.shape.radius;
    rig_close(&rig);
    return height;
}

// The second hop is 1.25e-11 high, which is seven of the proxy's radii.
Test(proxy, is_placed_anew_after_a_hop_but_not_after_a_low_one) {
    double radius;
    NEAR(height_of_landing("wall -1,0 1,0|pos 0,0|vel 0,1|gravity 10", &radius), 0, 1e-15);
    const double height = height_of_landing("wall -1,0 1,0|pos 0,0|vel 0,5e-6|gravity 1", &radius);
    NEAR(height / radius, 1, 1e-3);
}

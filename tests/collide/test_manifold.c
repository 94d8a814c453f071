#include "harness/path.h"
#include "harness/rig.h"

#define EXACT 1e-12

static const double radii[] = {0, 0.25};

Test(manifold, a_ball_that_fills_its_shell_cannot_move) {
    RUN("circle 0,0 1|radius 1|pos 0,0|vel 1,2,3|gravity 1");
    NEAR_VECTOR(row_at(-1)->position, 0, 0, 30, EXACT);
    RUN("circle 0,0 1|wall 0,-2 0,2|radius 0.5|pos -0.5,0|vel 0,4");
    cr_assert_eq(row_at(-1)->event, EVENT_REST);
}

Test(manifold, a_seam_is_not_felt) {
    const char *const floors[] = {"wall -2,0 0,0|wall 0,0 2,0", "polygon -2,0,-2 2,0,-2 2,0,2 -2,0,2",
                                  "plane 0,1|wall 0,0 0,-1", "box -2,-1 0,0|box 0,-2 2,0"};
    for (size_t i = 0; i < COUNT_OF(floors); i++)
        for (int k = 0; k < 8; k++) {
            const double radius = radii[k % 2], off_seam = (double[]){0, 1e-13, 1e-9, -3e-8}[k / 2];
            RUN("%s|radius %g|pos %.17g,%g|vel 1,-1|restitution 0.5", floors[i], radius, off_seam - 1,
                1 + radius);
            EVENTS_ARE("start bounce end");
            NEAR_VECTOR(row_at(1)->velocity, 1, 0.5, 0, EXACT);
        }
}

// The sphere's radius is 128 tolerances or more, so an error of half a tolerance turns its normal visibly.
Test(manifold, a_tiny_sphere_that_heads_for_an_edge_meets_it_head_on) {
    Rig rig;
    Manifold manifold = {0};
    rig_open(&rig, "wall 0,0 1,0");
    const Collider *collider = &rig.model.collider;
    ManifoldQuery query = {.place = {{-collider->shape.radius, ROUNDING / 2, 0}, .size = 1}};
    manifold_find(&manifold, collider, &query);
    cr_assert_eq(manifold.count, 1);
    cr_assert_gt(manifold.contacts->normal.y, 1e-3);
    query.heading = &(Vec3){3, 0, 0};
    manifold_find(&manifold, collider, &query);
    cr_assert_eq(manifold.count, 1);
    NEAR_VECTOR(manifold.contacts->normal, -1, 0, 0, 0);
    manifold_free(&manifold);
    rig_close(&rig);
}

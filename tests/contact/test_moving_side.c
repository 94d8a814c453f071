// The laws hold in any frame, so a surface that moves is a fixed one seen from another frame.
#include "contact/active_set_solver.h"
#include "contact/impact.h"
#include "dynamics/force.h"
#include "harness/rig.h"

#include <stdio.h>

#define EXACT 1e-12
#define FLOOR "plane 0,1|radius 0.1|pos 0,0.1|"

typedef struct {
    Twist twist, acceleration;
    int active;
} Response;

static Response respond(const char *scene, Vec3 velocity, Vec3 acceleration, bool same_frame) {
    Rig rig;
    rig_open(&rig, scene);
    Twist twist = rig.ball.body.twist;
    if (same_frame) {
        World *world = &rig.trial.request.shot.world;
        twist.linear = vec3_add(twist.linear, velocity);
        world->gravity = vec3_add(world->gravity, acceleration);
    }
    ContactSolver *solver = rig_touch(&rig);
    for (int i = 0; i < solver->manifold.count; i++) {
        solver->manifold.contacts[i].motion.velocity = velocity;
        solver->manifold.contacts[i].motion.acceleration = acceleration;
    }
    ContactSolution solution;
    Forces forces;
    twist = active_set_solve(&solution, solver, impact_solve(solver, twist, IMPACT_WHOLE).twist, 0).twist;
    cr_assert(forces_at(&rig.model, &solution.active, twist, &forces));
    rig_close(&rig);
    return (Response){twist, forces.acceleration, solution.active.count};
}

Test(moving_side, a_paddle_gives_one_plus_e_times_its_speed) {
    NEAR_VECTOR(respond(FLOOR "restitution 0.5", (Vec3){0, 2, 0}, VEC3_ZERO, false).twist.linear, 0, 3, 0,
                EXACT);
}

Test(moving_side, a_ball_rolls_on_at_two_sevenths_of_a_pulled_cloth) {
    const Response response = respond(FLOOR "gravity 10|friction 1", VEC3_ZERO, (Vec3){7, 0, 0}, false);
    NEAR_VECTOR(response.acceleration.linear, 2, 0, 0, EXACT);
    NEAR_VECTOR(response.acceleration.angular, 0, 0, 50, EXACT);
}

Test(moving_side, a_floor_that_drops_faster_than_g_bears_nothing) {
    cr_assert_eq(respond(FLOOR "gravity 10", VEC3_ZERO, (Vec3){0, -11, 0}, false).active, 0);
    NEAR_VECTOR(respond(FLOOR "gravity 10", VEC3_ZERO, (Vec3){0, -9, 0}, false).acceleration.linear, 0, -9, 0,
                EXACT);
}

Test(moving_side, every_law_is_the_same_in_a_frame_that_moves_and_accelerates) {
    const char *const scenes[] = {
        FLOOR "vel 3,-2,1|spin 5,0,9|friction 0.3|restitution 0.8",
        FLOOR "plane 1,1,0,-0.04142135623730950|vel -3,-2,1|friction 0.3|restitution 0.5",
        FLOOR "vel 3,0,1|friction 0.3",
        FLOOR "vel 3,0|spin -30|friction 0.3|rolling 0.1",
        FLOOR "gravity 0.5,-10,0|friction 0.3|rolling 0.1",
        FLOOR "gravity 5,-10,0|friction 0.3|rolling 0.1",
        FLOOR "gravity 9,-10,0|friction 0.1",
        "sphere 0,0,0 1|radius 0.1|pos 0,-0.9|vel 2,0|spin -20|friction 0.5",
        "sphere 0,0,0 0.9|radius 0.1|vel 2,0",
        "plane 3,4|plane -3,4|radius 0.4|pos 0,0.5|vel 0,0,5|friction 0.2",
    };
    const Vec3 velocity = {1.5, -2.5, 0.75}, acceleration = {-2, 13, 4};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        char scene[256];
        snprintf(scene, sizeof scene, "gravity 10|%s", scenes[i]);
        const Response still = respond(scene, VEC3_ZERO, VEC3_ZERO, true),
                       moving = respond(scene, velocity, acceleration, true);
        cr_assert_eq(moving.active, still.active, "%s", scene);
        const double miss =
            vec3_distance(vec3_sub(moving.twist.linear, velocity), still.twist.linear) +
            vec3_distance(moving.twist.angular, still.twist.angular) +
            vec3_distance(vec3_sub(moving.acceleration.linear, acceleration), still.acceleration.linear) +
            vec3_distance(moving.acceleration.angular, still.acceleration.angular);
        cr_assert_leq(miss, EXACT, "%g in %s", miss, scene);
    }
}

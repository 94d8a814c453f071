// What a driver may rely on: a prediction is pure, a state is a value, and a segment can be cut anywhere.
#include "engine/proxy.h"
#include "harness/allocation.h"
#include "harness/path.h"
#include "harness/rig.h"
#include "support/room.h"

#define TABLE "plane 0,1|radius 0.1|pos 0,0.1|gravity 10|"

// One for each regime, then a point that bounces, and a ball that rolls in a bowl. None is chaotic.
static const struct {
    const char *scene;
    bool in_contact, is_fitted;
    double accuracy;
} cases[] = {
    {"box -2,0 2,3|radius 0.1|vel 3,1|gravity 10|restitution 0.9", false, false, 1e-12},
    {"box -2,0 2,3|radius 0.1|vel 3,1|gravity 10|drag 0.1", false, true, 1e-10},
    {TABLE "vel 7,0|friction 0.2|rolling 0.05", true, false, 1e-12},
    {"circle 0,0 1|radius 0.1|pos 0,-0.9|vel 2,0|gravity 10", true, true, 1e-10},
    {"plane 3,4|plane -3,4|radius 0.4|pos 0,0.5|vel 0,0,5|gravity 10|friction 0.2", true, false, 1e-12},
    {TABLE "plane 1,0,0,-0.1|gravity -3,-10,0|vel 0,0,5|friction 0.2|drag 0.1", true, true, 1e-10},
    {"box -2,0 2,3|vel 3,1|gravity 10|restitution 0.9", false, false, 1e-12},
    {"sphere 0,0,0 1|radius 0.1|pos 0,-0.9|vel 2,0|gravity 10|friction 0.3", true, true, 1e-10},
};

static bool same_motion(const BallState *a, const BallState *b) {
    return vec3_equal(a->body.position, b->body.position) &&
           vec3_equal(a->body.twist.linear, b->body.twist.linear) &&
           vec3_equal(a->body.twist.angular, b->body.twist.angular) && a->active.count == b->active.count;
}

Test(predict, chooses_the_regime) {
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rig rig;
        rig_open(&rig, cases[i].scene);
        rig_look_ahead(&rig);
        cr_assert_eq(rig.prediction.segment.active.count > 0, cases[i].in_contact, "%s", cases[i].scene);
        cr_assert_eq(rig.prediction.segment.motion.is_fitted, cases[i].is_fitted, "%s", cases[i].scene);
        rig_close(&rig);
    }
}

// Between two predictions for one ball, another ball uses the same model and scratch.
Test(predict, gives_the_same_again_and_the_same_as_resolve_left) {
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rig rig;
        rig_open(&rig, cases[i].scene);
        const BallState other = rig.ball;
        while (rig.clock < 2) {
            rig_look_ahead(&rig);
            BallState stranger = other;
            Resolution ignored;
            Prediction again;
            cr_assert(resolve(&rig.model, &stranger, &rig.scratch, &ignored, &rig.trial.problem));
            cr_assert(predict(&rig.model, &rig.ball, &rig.scratch, &again));
            const Prediction *left = rig.resolution.has_prediction ? &rig.resolution.prediction : &again;
            cr_assert(again.hit.s == rig.prediction.hit.s && left->hit.s == again.hit.s);
            cr_assert(isinf(again.hit.s) ||
                      (same_motion(&again.end, &rig.prediction.end) && same_motion(&left->end, &again.end)));
            rig_advance(&rig, 2);
        }
        rig_close(&rig);
    }
}

Test(state, a_copy_goes_on_by_itself) {
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rig rig;
        rig_open(&rig, cases[i].scene);
        rig_run(&rig, 0.7);
        const BallState copy = rig.ball;
        const long double clock = rig.clock;
        rig_run(&rig, 2);
        const BallState first = rig.ball;
        scratch_free(&rig.scratch);
        rig.scratch = (Scratch){0};
        rig.ball = copy;
        rig.clock = clock;
        rig_run(&rig, 2);
        cr_assert(same_motion(&rig.ball, &first), "%s", cases[i].scene);
        rig_close(&rig);
    }
}

Test(state, is_small) {
    cr_assert_leq(sizeof(BallState), 88 * sizeof(real));
}

Test(advance, to_any_time_gives_the_closed_form) {
    Rig rig;
    rig_open(&rig, "plane 0,1|pos 0,5|vel 2,0|gravity 10|restitution 0.5");
    rig_run(&rig, 0.5);
    NEAR_VECTOR(proxy_centre(&rig.ball.body), 1, 3.75, 0, 1e-15);
    rig_run(&rig, 1.25);
    NEAR_VECTOR(proxy_centre(&rig.ball.body), 2.5, 0.9375, 0, 1e-15);
    NEAR_VECTOR(rig.ball.body.twist.linear, 2, 2.5, 0, 1e-15);
    rig_close(&rig);
}

Test(advance, a_run_that_is_interrupted_again_and_again_is_the_same_run) {
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rig rig;
        rig_open(&rig, cases[i].scene);
        for (int part = 1; part <= 53; part++)
            rig_run(&rig, 2.0 * part / 53);
        run_rows(ROWS_LAST, "%s|time 2", cases[i].scene);
        const Row *want = row_at(-1);
        NEAR(vec3_distance(proxy_centre(&rig.ball.body), want->position), 0, cases[i].accuracy);
        NEAR(vec3_distance(rig.ball.body.twist.linear, want->velocity), 0, 10 * cases[i].accuracy);
        rig_close(&rig);
    }
}

// Every third bounce falls on a pause, to rounding. The unfolded path ends at 0.5 + 9.3.
Test(advance, a_point_that_is_paused_on_a_wall_stays_in) {
    Rig rig;
    rig_open(&rig, "box 0,0 1,2|pos 0.5,1|vel 3,0");
    for (int tenths = 1; tenths <= 31; tenths++)
        rig_run(&rig, 0.1 * tenths);
    NEAR_VECTOR(proxy_centre(&rig.ball.body), 0.2, 1, 0, 1e-12);
    rig_close(&rig);
}

Test(advance, to_just_before_each_end_keeps_the_ball_in_a_closed_room) {
    for (uint64_t seed = 0; seed < 150; seed++) {
        Rig rig;
        Room room;
        room_open(&rig.trial, &room, (RoomKind)(seed % ROOM_MOVING), seed);
        rig_begin(&rig);
        for (int i = 0; i < 60 && rig.clock < 5; i++) {
            rig_look_ahead(&rig);
            const double duration = smaller(segment_duration(&rig.prediction.segment), 1);
            rig.clock +=
                advance(&rig.model, &rig.ball, &rig.prediction, i % 2 ? duration : nextafter(duration, 0));
            cr_assert_leq(vec3_largest(vec3_with(rig.ball.body.position, 2, 0)), 9, "%s", room.text);
        }
        rig_close(&rig);
    }
}

Test(advance, pauses_are_no_rattle) {
    Rig rig;
    rig_open(&rig, TABLE);
    for (int i = 1; i <= RATTLE_STALLS + 1; i++)
        rig_run(&rig, i);
    rig.ball.body.twist.linear.y = -1;
    rig_look_ahead(&rig);
    NEAR(rig.ball.body.twist.linear.y, 1, 1e-15);
    rig_close(&rig);
}

Test(scratch, nothing_is_allocated_for_an_event) {
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rig rig;
        rig_open(&rig, cases[i].scene);
        rig_run(&rig, 1);
        const size_t before = allocation_count();
        rig_run(&rig, 20);
        cr_assert(before > 0 && allocation_count() == before, "%s", cases[i].scene);
        rig_close(&rig);
    }
}

// It stops after v^2 / (2 MU g) = 5, on the origin, with the rounding of a position of that size.
Test(predict, among_planes_alone_the_size_grows_with_a_slide) {
    RUN("plane -3,4|plane 0,1|pos -4,-3|vel 4,3|gravity 3,-4,0|restitution 0|friction 0.5");
    EVENTS_ARE("start slide rest");
    NEAR(row_at(-1)->time, 2, 1e-12);
    NEAR_VECTOR(row_at(-1)->position, 0, 0, 0, 1e-12);
}

#include "harness/path.h"

#include <stdlib.h>

#define EXACT 1e-12

static const Row *hit_of(uint32_t ball) {
    return ball_row_of(ball, EVENT_BOUNCE, 0);
}

Test(pair_search, a_falling_ball_meets_one_at_rest) {
    RUN("plane 0,1|gravity 10|radius 0.5|ball -2.6,6.3 vel=2,0|ball 0,0.5|time 1.1");
    NEAR(hit_of(0)->time, 1, EXACT);
    NEAR_VECTOR(hit_of(0)->position, -0.6, 1.3, 0, EXACT);
}

// It slows by 2 a second, so it has gone 3 after 1.
Test(pair_search, a_sliding_puck_meets_one_at_rest) {
    RUN("plane 0,1|gravity 10|friction 0.2|inertia inf|radius 0.5|ball 0,0.5 vel=4,0|ball 4,0.5");
    NEAR(hit_of(1)->time, 1, EXACT);
    NEAR(ball_row_of(1, EVENT_REST, -1)->position.x, 5, EXACT);
}

// Under drag K each has gone log(1 + K v t) / K.
Test(pair_search, two_balls_meet_in_air) {
    RUN("drag 0.5|radius 0.5|ball 0,0 vel=4,0|ball 5,0 vel=-4,0");
    NEAR(hit_of(0)->time, (M_E - 1) / 2, 1e-10);
    NEAR(hit_of(0)->velocity.x, -4 / M_E, 1e-10);
}

// The cue ball stops dead with its spin, and then rolls on at 2/7 of its speed.
Test(pair_search, a_rolling_ball_follows_through) {
    RUN("plane 0,1|gravity 10|friction 0.2|ball-friction 0|radius 0.5|ball 0,0.5 vel=2,0 spin=-4|ball 3,0.5");
    NEAR(ball_row_of(0, EVENT_ROLL, -1)->velocity.x, 4 / 7.0, EXACT);
    NEAR(ball_row_of(1, EVENT_ROLL, -1)->velocity.x, 10 / 7.0, EXACT);
}

Test(pair_search, a_graze_is_no_hit_and_two_points_never_meet) {
    RUN("radius 0.5|ball 0,0 vel=1,0|ball 3,1");
    cr_assert_eq(count_of(EVENT_BOUNCE), 0);
    RUN("ball 0,0 vel=1,0|ball 3,0|ball 5,0 radius=1");
    NEAR(hit_of(0)->time, 4, EXACT);
    cr_assert_eq(count_of(EVENT_BOUNCE), 2);
}

Test(pair_search, a_hit_is_the_same_at_any_scale) {
    for (int power = -9; power <= 9; power += 9) {
        RUN("radius 0.5e%d|ball 0,0 vel=1e%d,0|ball 3e%d,0.6e%d", power, power, power, power);
        NEAR(hit_of(0)->time, 2.2, EXACT);
    }
}

// The plain method: move all the balls to the soonest hit of any pair, in any copy.
typedef struct {
    Ball *balls;
    uint32_t count;
    Vec3 period;
    double time;
    uint32_t first, second; // of the latest hit
} AllPairs;

static double time_to_hit(const Ball *a, const Ball *b, Vec3 shift) {
    const Vec3 x = vec3_add(vec3_sub(a->position, b->position), shift),
               v = vec3_sub(a->velocity, b->velocity);
    const double touch = a->radius + b->radius, along = vec3_dot(x, v),
                 square = along * along - vec3_dot(v, v) * (vec3_dot(x, x) - touch * touch);
    return along < 0 && square > 0 ? (-along - sqrt(square)) / vec3_dot(v, v) : INFINITY;
}

static double find_next_hit(AllPairs *all, Vec3 *shift) {
    enum { IMAGES = 5 };
    double soonest = INFINITY;
    for (uint32_t i = 0; i < all->count; i++)
        for (uint32_t j = i + 1; j < all->count; j++)
            for (int image = 0; image < IMAGES * IMAGES; image++) {
                const int x = image / IMAGES - IMAGES / 2, y = image % IMAGES - IMAGES / 2;
                const Vec3 trial = vec3_times(all->period, (Vec3){x, y, 0});
                const double time = time_to_hit(&all->balls[i], &all->balls[j], trial);
                if (time < soonest)
                    soonest = time, all->first = i, all->second = j, *shift = trial;
            }
    return soonest;
}

// Gravity moves all alike, so it is left out, and added by the test.
static void play_next_hit(AllPairs *all, double restitution) {
    Vec3 shift = VEC3_ZERO;
    const double wait = find_next_hit(all, &shift);
    all->time += wait;
    for (Ball *ball = all->balls; ball < all->balls + all->count; ball++)
        ball->position = vec3_madd(ball->position, ball->velocity, wait);
    Ball *a = &all->balls[all->first], *b = &all->balls[all->second];
    const Vec3 normal = vec3_unit(vec3_add(vec3_sub(a->position, b->position), shift));
    const double impulse = (1 + restitution) * vec3_dot(normal, vec3_sub(b->velocity, a->velocity)) /
                           (1 / a->mass + 1 / b->mass);
    a->velocity = vec3_madd(a->velocity, normal, impulse / a->mass);
    b->velocity = vec3_madd(b->velocity, normal, -impulse / b->mass);
}

static void check_first_hits(const char *scene, double gravity) {
    enum { HITS = 40 };
    RUN("restitution 0.9|bounces %d|gravity %g|%s", HITS, gravity, scene);
    Trial trial;
    char *text = strdup(scene);
    for (char *at = text; (at = strchr(at, '|'));)
        *at = '\n';
    cr_assert(trial_read(&trial, text));
    AllPairs all = {trial.request.balls.list.items, shot_ball_count(&trial.request.shot),
                    .period = trial.request.surfaces.period};
    for (size_t hit = 0; hit < HITS; hit++) {
        play_next_hit(&all, 0.9);
        const Row *row = row_of(EVENT_BOUNCE, 2 * hit);
        const Vec3 want = all.balls[all.first].velocity;
        cr_assert(row->ball == all.first && row_of(EVENT_BOUNCE, 2 * hit + 1)->ball == all.second, "hit %zu",
                  hit);
        NEAR(row->time, all.time, 1e-10);
        NEAR_VECTOR(row->velocity, want.x, want.y - gravity * all.time, want.z, 1e-8);
    }
    trial_close(&trial);
    free(text);
}

Test(pair_search, the_first_hits_are_those_of_all_pairs) {
    check_first_hits("random-balls 120 0,0 20,20 speed=1 radius=0.5", 0);
    check_first_hits(
        "random-balls 100 0,0,0 8,8,8 speed=1 radius=0.5|random-balls 40 0,0,0 8,8,8 speed=2 radius=0.2 mass=0.1",
        9.81);
    check_first_hits("periodic 12,9|random-balls 40 0,0 12,9 speed=1 radius=0.5", 0);
    check_first_hits("periodic 2.5,30|random-balls 25 0,0 2.5,30 speed=1 radius=0.5", 1);
}

// The cloud leaves the cells that were laid out for it, and gets new ones.
Test(pair_search, a_falling_cloud_hits_as_a_still_one_does) {
    const char *const cloud = "random-balls 400 0,0 60,60 speed=1 radius=0.5|time 6|gravity %d";
    RUN(cloud, 0);
    const size_t bounces = count_of(EVENT_BOUNCE);
    const double last = row_of(EVENT_BOUNCE, bounces - 1)->time;
    RUN(cloud, 50);
    cr_assert_eq(count_of(EVENT_BOUNCE), bounces);
    NEAR(row_of(EVENT_BOUNCE, bounces - 1)->time, last, 1e-6);
}

// Enskog's rate of hits, with the contact value of Carnahan and Starling 1969. The speed gives kT = 1.
Test(pair_search, a_gas_has_its_mean_free_time_and_keeps_its_energy_and_momentum) {
    enum { COUNT = 500 };
    const char *const gas =
        "periodic 10,10,10|random-balls %d 0,0,0 10,10,10 speed=sqrt(3) radius=0.5|time %d";
    const double packing = M_PI / 12, contact = (1 - packing / 2) / pow(1 - packing, 3);
    Vec3 momentum = VEC3_ZERO;
    run_rows(ROWS_LAST, gas, COUNT, 0);
    for (long i = 0; i < COUNT; i++)
        momentum = vec3_add(momentum, row_at(i)->velocity);
    run_rows(ROWS_LAST, gas, COUNT, 100);
    double bounces = 0, energy = 0;
    for (long i = 0; i < COUNT; i++) {
        bounces += (double)row_at(i)->bounces;
        energy += row_at(i)->energy;
        momentum = vec3_sub(momentum, row_at(i)->velocity);
    }
    NEAR(bounces / (COUNT * 100) / (2 * sqrt(M_PI) * contact), 1, 0.01);
    NEAR(energy / COUNT, 1.5, 1e-11);
    NEAR_VECTOR(momentum, 0, 0, 0, 1e-11);
}

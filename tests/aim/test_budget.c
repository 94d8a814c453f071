// The bound on a search's work.
#include "aim/aim.h"
#include "harness/table.h"
#include "support/trial.h"

#include <stdlib.h>

enum { WORK = 400000 };

#define GREEN                                                                                                \
    "plane 0,1,0\nradius 0.02\npos 0,0.02,0\nvel 3,0\ngravity 0.1,-9.81,0.25\nfriction 0.4\nrolling 0.06\n"  \
    "restitution 0\n"
#define BOWL "sphere 0,0,0 1\nradius 0.05\npos 0,-0.95\nvel 3,0\ngravity 9.81\nfriction 0.3\nspin 3,0,0\n"
#define ROOM "box 0,0,0 4,3,5\nsphere 2,1,2 0.5\npos 1,1.2,0.7\nvel 8,0\n"

static Answer search(const char *scene, Vec3 target, uint64_t bounces, bool flat, size_t threads) {
    Trial trial;
    cr_assert(trial_open(&trial, scene));
    trial.request.shot.schedule.bounces = bounces;
    trial.request.shot.schedule.time = 10;
    Aim aim;
    cr_assert(aim_set_up(&aim, &trial.request.surfaces, &trial.geometry, &trial.request.shot,
                         &(Goal){target, .has_z = true, .flat = flat, .finds_direction = true},
                         &trial.problem));
    const Answer answer = aim_search(&aim, threads, WORK);
    trial_close(&trial);
    return answer;
}

static void check_bound(const char *scene, Vec3 target, uint64_t bounces, bool flat) {
    const Answer one = search(scene, target, bounces, flat, 1),
                 many = search(scene, target, bounces, flat, 7);
    cr_assert(one.tally.cut_short && many.tally.cut_short);
    cr_assert_leq(one.tally.work, WORK + WORK / 6);
    cr_assert_eq(many.tally.work, one.tally.work);
    cr_assert_eq(many.solutions.count, one.solutions.count);
    for (size_t i = 0; i < one.solutions.count; i++)
        cr_assert_eq(approach_compare(&one.solutions.items[i].approach, &many.solutions.items[i].approach),
                     0);
    free(one.solutions.items);
    free(many.solutions.items);
}

Test(budget, holds_and_cuts_at_the_same_place_on_any_number_of_threads) {
    check_bound(GREEN, (Vec3){3, 0.02, 0.5}, 1, true);
    check_bound(GREEN, (Vec3){3, 0.02, 0.5}, 1, false);
    check_bound(BOWL, (Vec3){0.57, -0.76, 0}, 1, true);
    check_bound(ROOM, (Vec3){3.1, 2, 4.2}, 8, false);
}

static bool take_row(void *context, const Row *row) {
    (void)context, (void)row;
    return true;
}

static bool count_fit(void *context, uint32_t ball, const Trajectory *path, real time) {
    (void)ball, (void)time;
    *(uint64_t *)context += path->degree > 2;
    return true;
}

// Each fit in contact begins at an instant with a contact, and samples the forces at least once.
Test(budget, sees_the_effort_that_a_path_does_not_show) {
    Trial trial;
    cr_assert(trial_open(&trial, GREEN));
    uint64_t fits = 0;
    Effort effort = {0};
    cr_assert(run_shot(&trial.geometry, &trial.request.shot,
                       &(Sink){ROWS_EVENTS, .write = take_row, &fits, count_fit, &effort}, &trial.problem));
    cr_assert_gt(fits, 0);
    cr_assert_geq(effort.force_samples, fits);
    cr_assert_geq(effort.contact_pairs, fits);
    trial_close(&trial);
}

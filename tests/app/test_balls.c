// Several balls, through the command.
#include "harness/table.h"

#include <stdlib.h>

TestSuite(balls, .init = scratch_enter, .fini = scratch_leave);

Test(balls, the_table_names_each_ball_and_what_it_hits) {
    shell_prints("bounce -r 0.5 --pos 0,0 --vel 2,0 --ball 3,0:vel=1,0:name=red -t 4 --events",
                 "t,x,y,z,vx,vy,vz,event,surface,ball\n0,0,0,0,2,0,0,start,,ball1\n0,3,0,0,1,0,0,start,,red\n"
                 "2,4,0,0,1,0,0,bounce,red,ball1\n2,5,0,0,2,0,0,bounce,ball1,red\n4,6,0,0,1,0,0,end,,ball1\n"
                 "4,9,0,0,2,0,0,end,,red\n");
    shell_prints(
        "bounce -r 2 --mass 3 --ball 0,0:mass=5 --ball 9,0:radius=1 --last -c ball,mass,radius,part --format jsonl",
        "{\"ball\":\"ball1\",\"mass\":5,\"radius\":2,\"part\":null}\n{\"ball\":\"ball2\",\"mass\":3,\"radius\":1,\"part\":null}\n");
}

Test(balls, without_a_position_the_first_is_the_ball) {
    shell_prints("bounce -r 0.1 --ball 0,0:vel=2,0 --ball 5,5:vel=1,0 --angle 90 -t 1 --last -c x,y",
                 "x,y\n0,2\n6,5\n");
    shell_prints("bounce -r 0.1 --vel 3,0 --ball 0,0:vel=2,0 --ball 5,5 -t 1 --last -c x,y",
                 "x,y\n3,0\n5,5\n");
    shell_prints("bounce -r 0.1 --ball 5,5 --pos 0,0 --sweep radius:1:2:2 --last -c radius",
                 "radius\n1\n0.1\n2\n0.1\n");
}

Test(balls, a_start_with_no_room_is_refused_with_the_names) {
    shell_refuses("bounce -r 0.5 --pos 0,0 --ball 0.9,0", 2, "ball1 and ball2", "apart");
    shell_refuses("bounce -r 0.5 --pos 9,9 --ball 0,0:name=red --ball 0.9,0", 2, "red and ball3", "apart");
    shell_refuses("bounce -r 0.5 --periodic 4,0 --pos 2,2 --ball 0,0 --ball 7.5,0", 2, "ball2 and ball3",
                  "apart");
    shell_refuses("bounce -r 0.5 --plane 0,1 --pos 0,3 --ball 2,0.2:name=red", 2, "red starts",
                  "--ball 2,0.5,0");
    shell_refuses("bounce -r 0.1 --periodic 1,1 --circle 0,0:0.3 --pos 7.3,-3", 2, "circle1", "--pos");
    shell_refuses("bounce --bounds 0,0:2,2 --pos 1,1 --ball 3,1", 2, "ball2", "--bounds");
    shell_refuses("bounce --periodic 2,2 -r 0.6", 2, "half the period", "smaller radius");
    shell_refuses("bounce --periodic 2,2 --plane 0,1", 2, "plane1", "period of 0");
    shell_refuses("bounce --periodic 1e-5,1e-5 --circle 0,0:1", 2, "circle1", "longer periods");
    shell_refuses("bounce --random-balls 1000:0,0:10,10 -r 0.5", 2, "do not fit", "larger box");
    shell_refuses("bounce --random-balls 9:0,0:1,1 -r 0.5", 2, "do not fit", "larger box");
}

Test(balls, wrong_values_are_refused) {
    shell_refuses("bounce --ball 0,0:mass=0", 2, "--ball: mass", "more than 0");
    shell_refuses("bounce --ball 0,0:speed=1", 2, "unknown attribute", "vel");
    shell_refuses("bounce --random-balls 5", 2, "--random-balls", "N:MIN:MAX");
    shell_refuses("bounce --random-balls 3e7:0,0:1,1", 2, "--random-balls", "20000000");
    shell_refuses("bounce --periodic -1,1", 2, "--periodic", "0 or more");
    shell_refuses("bounce --ball 0,0 --ball 1,0 --stepped", 2, "--stepped", "other balls");
    shell_refuses("bounce --periodic 1,1 --stepped", 2, "--stepped", "--periodic");
    shell_refuses("bounce --ball 0,0 --ball 1,0 --plot t,ball", 2, "ball", "text");
}

Test(balls, warnings_allow_for_what_is_between_balls) {
    shell_prints(
        "bounce -r 0.5 --plane 0,1:restitution=1 -e 0.5 --tangential 1 --ball-friction 1 --ball 0,1 --ball 2,1 --last -c event",
        "event\nrest\nrest\n");
    HOLDS(shell("bounce --ball 0,0 --ball 1,0")->err, "--radius");
}

Test(balls, random_balls_are_clear_of_everything_and_have_their_speed) {
    const size_t count = table_read(
        "bounce --circle 5,5:2 --ball 1,1:radius=1 --random-balls 60:0,0:10,10:speed=3:radius=0.3 -t 0 --last -c x,y,z,speed,radius");
    cr_assert_eq(count, 61);
    for (size_t i = 1; i < count; i++) {
        const double x = number_at(i, "x"), y = number_at(i, "y");
        NEAR(number_at(i, "speed"), 3, 1e-11);
        cr_assert(number_at(i, "z") == 0 && fabs(hypot(x - 5, y - 5) - 2) > 0.3 && fmin(x, y) >= 0 &&
                  fmax(x, y) <= 10);
        for (size_t j = 0; j < i; j++)
            cr_assert_gt(hypot(x - number_at(j, "x"), y - number_at(j, "y")), 0.3 + number_at(j, "radius"));
    }
    shell_prints(
        "run() { bounce -r 0.1 --random-balls 3:0,0:9,9$1 --last; }; [ \"$(run)\" = \"$(run :seed=1)\" ] && [ \"$(run)\" != \"$(run :seed=2)\" ]",
        "");
}

Test(balls, a_printed_scene_gives_the_same_run) {
    shell_prints(
        "set -- -r 0.4 -g 3 --periodic 9,0 --plane 0,1 --ball '1,1:vel=2,0:spin=4:mass=2:name=\"the cue\"' "
        "--random-balls 9:0,0:9,5:speed=1:inertia=inf --ball-restitution 0.9-0.01*v --ball-friction 0.2 -t 3; "
        "bounce \"$@\" --print-scene >all.scene && bounce \"$@\" -p 17 >first && bounce all.scene -p 17 | cmp - first && grep -c 'bounce,ball.*,the cue' first | grep -vc '^0$'",
        "1\n");
}

Test(balls, a_path_may_hold_the_words_of_their_attributes) {
    shell_prints(
        "cp man/examples/level.obj 'high speed mass.obj'; echo 'mesh high speed mass.obj' | bounce - --pos 0,50 --last -c event",
        "event\nrest\n");
}

Test(balls, threads_give_the_same_rows) {
    shell_prints(
        "run() { bounce --box -5,-5:5,5 -r 0.5 --pos -3,0 --speed 2 --ball 0,0 --ball 2,1 --sweep angle:-20:20:200 --last -p 17 -j $1; }; "
        "run 1 >one; run 3 | cmp - one; wc -l <one",
        "601\n");
}

// The ghost ball is at 2.2,-0.6.
Test(balls, aiming_finds_the_cut) {
    cr_assert_eq(table_read("bounce -r 0.5 --pos 0,0 --speed 5 --ball 3,0:name=red --aim 7,3:ball=red"), 1);
    NEAR(number_at(0, "angle"), atan2(-0.6, 2.2) * 180 / M_PI, 1e-9);
    NEAR(number_at(0, "bounces"), 0, 0);
    shell_refuses("bounce -r 0.5 --pos 0,0 --speed 5 --ball 3,0:name=red --aim 7,3:ball=rde", 2, "rde",
                  "'red'");
    shell_refuses("bounce -r 0.5 --pos 0,0 --speed 5 --ball 3,0:name=red --aim -7,3:ball=red", 3,
                  "nearest miss", "--vel");
}

// Pucks slow by 2 a second. The second needs a speed of 4 to go 4, so the first one of 5 to go 2.25 before.
Test(balls, aiming_finds_the_shot_that_leaves_another_ball_on_the_target) {
    cr_assert_eq(
        table_read(
            "bounce --plane 0,1 -g 10 --friction 0.2 --ball-friction 0 --inertia inf -r 0.5 --pos 0,0.5 --ball 3.25,0.5 "
            "--aim 7.25,0.5:rest:ball=ball2"),
        1);
    NEAR(number_at(0, "vx"), 5, 1e-8);
}

Test(balls, every_ball_moves_in_a_picture_of_bounded_size) {
    shell_prints("bounce man/examples/cradle.scene --format svg | grep -c '<animateMotion'", "5\n");
    shell_prints("bounce man/examples/gas.scene --format svg | grep -c '<animateMotion'", "400\n");
    const Outcome *crowd = shell(
        "bounce --periodic 90,90 --random-balls 2500:0,0:90,90:speed=1 -r 0.5 -t 1000 --format svg | wc -c");
    cr_assert_lt(strtol(crowd->out, NULL, 10), 4000000);
    HOLDS(crowd->err, "first 2000 balls");
    HOLDS(crowd->err, "ends a path early");
}

Test(balls, gnuplot_draws_them_where_they_end) {
    shell_prints(
        "bounce -r 0.5 --ball 0,0:vel=1,0 --ball 2,0 -t 3 --format gnuplot >script; gnuplot -e 'set terminal svg' script >/dev/null; "
        "sed -n '/^$balls/,/^END/p' script | grep '^[0-9]' | cut -d' ' -f1,5",
        "1 0.5\n4 0.5\n");
}

Test(balls, a_periodic_picture_has_copies_for_one_ball_and_wraps_several) {
    shell_prints(
        "bounce --periodic 1,0 --circle 0,0:0.25 --pos 0,1 --vel 1,0 --window -0.5,-1:5.5,2 --format svg | grep title.circle1 | tr -cd M | wc -c",
        "6\n");
    shell_prints(
        "bounce --periodic 4,0 -r 0.5 --ball 1,0:vel=1,0 --ball 3,2 -t 9 --format gnuplot | sed -n '/^$path1/,/^END/p' | grep '^[0-9]' | cut -d' ' -f1,4",
        "1 0\n4 3\n0 3\n4 7\n0 7\n2 9\n");
}

Test(balls, a_plot_has_a_line_for_each_ball_and_a_dot_for_each_row) {
    shell_prints("bounce man/examples/stacked-drop.scene --plot t,y | grep -c '^$path'", "2\n");
    shell_prints("bounce man/examples/gas.scene -t 1 --last --plot vx,vy | grep -c ' 0x'", "400\n");
}

// The first ball stops at t = 1. The second comes back from the wall at t = 3 and stops, and the first
// leaves.
Test(balls, the_line_of_a_resting_ball_goes_forwards_to_the_end_of_the_run) {
    shell_prints(
        "for rows in '' --samples; do bounce -r 0.5 --pos 0,0 --vel 1,0 --ball 2,0 --plane 1,0,0,3.5 -t 5 $rows \\\n"
        "  --plot t,x | awk '/^END/ { print \"\" } /^[0-9]/ { printf \"%s,%s \", $1, $2 }' | head -n 2; done | sort -u",
        "0,0 1,1 3,1 5,-1 \n0,2 1,2 2,3 3,2 5,2 \n");
}

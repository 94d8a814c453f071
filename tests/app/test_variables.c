// --set, and variables that change from shot to shot.
#include "harness/table.h"

#include <stdio.h>

TestSuite(variables, .init = scratch_enter, .fini = scratch_leave);

// A ball that rolls down a slope gains (5/7) g sin(tilt) of speed in a second.
static void write_ramp(void) {
    const char ramp[] = "plane 0,1 turn=-tilt\nradius 0.1\npos 0.1*sin(tilt*pi/180),0.1*cos(tilt*pi/180)\n"
                        "gravity 10\nfriction 1\ntime 1\nset tilt=30\n";
    write_file("ramp.scene", ramp, sizeof ramp - 1);
}

static double rolled(double degrees) {
    return 50.0 / 7 * sin(degrees * M_PI / 180);
}

Test(variables, the_last_value_counts_everywhere) {
    write_ramp();
    table_read("bounce ramp.scene --last -c speed");
    NEAR(number_at(0, "speed"), rolled(30), 1e-11);
    table_read("bounce --set TILT=2*half - --set half=5 --last -c speed <ramp.scene");
    NEAR(number_at(0, "speed"), rolled(10), 1e-11);
    shell_prints("bounce --set a=2 --set _b=A^2 --vel _b,a --set a=3 -t 0 --last --no-header -c vx,vy",
                 "9,3\n");
}

Test(variables, sweeps_draws_and_tables_change_them) {
    write_ramp();
    const char *const ways[] = {"--sweep tilt:5:45:9", "--vary Tilt:uniform:5:45 --count 9"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        cr_assert_eq(table_read("bounce ramp.scene %s --last -c sweep_tilt,speed", ways[i]), 9);
        for (size_t row = 0; row < 9; row++)
            NEAR(number_at(row, "speed"), rolled(number_at(row, "sweep_tilt")), 1e-10);
    }
    table_read("printf 'shot;Tilt\\na;20,5\\nb;\\n' | bounce ramp.scene --shots - --last -c speed");
    NEAR(number_at(0, "speed"), rolled(20.5), 1e-11);
    NEAR(number_at(1, "speed"), rolled(30), 1e-11);
    shell_prints(
        "bounce --vel a_name_that_is_longer_than_most_are,0 --sweep a_name_that_is_longer_than_most_are:list:2 "
        "--last -c sweep_a_name_that_is_longer_than_most_are,x --format jsonl",
        "{\"sweep_a_name_that_is_longer_than_most_are\":2,\"x\":20}\n");
}

// A shot of a sweep shares what does not change, and a run with --set builds all anew.
Test(variables, a_swept_shot_is_the_run_with_that_value) {
    const char *const scenes[] = {
        "--box 0,0:4,3 --circle 2,1:a/4 --bar 3,2:20:1 --pos 1,2 --vel 3,1 -g 10 -e 0.9",
        "--box -3,-3,-3:3,3,3 --mesh cube.obj:scale=a/2:at=1,-2,0 --sphere 0,-2,0:0.5 --vel 1,-1,0.2 -g 3",
        "--plane '0,1:move=0,a/50*sin(9*t)' --bar '1,1:0:1:turn=40*t' --vel 0.3,0 -g 10 -e 0.6",
        "--bounds -5,-5:5,5 --random-bars 20:seed=a --box -5,-5:5,5 --vel 3,1",
        "--bounds -9,-9:9,9 --random-bars 100 --circle 0,0:8 --pos a,0 -r 1 --vel 3,1",
        "--bounds -5,-5:5,5 --random-bars 9*a --bar 0,0:0:9 --vel 3,-1",
        "--box 0,0:9,9 --circle 4,4:a --random-balls 3*a:1,1:8,8:speed=2 -r 0.3",
        "--periodic 2+a,4 --circle 0,0:0.5 --pos 1,1 --vel 3,1",
        "--wall '9,-9:9,9:move=-t,0' --pos 0,0 -t 4*a",
        "--circle 0,0:2:sensor --plane 0,1,0,-a:restitution=1/a --ball 0,3:mass=a --pos 0,1 -r 0.2 -g 10",
    };
    shell_prints("cp $PROJECT/tests/data/cube.obj .", "");
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        char command[1024];
        snprintf(
            command, sizeof command,
            "run() { bounce -t 3 %s --events --no-header -p 6 -c t,x,y,z,event,surface,ball,arclength \"$@\"; }\n"
            "for a in 1 2 3 3; do run --set a=$a; done >want; grep -q bounce want && run --sweep a:list:1,2,3,3 -j 2 | diff - want",
            scenes[i]);
        shell_prints(command, "");
    }
}

Test(variables, they_count_in_a_quoted_vector_but_not_in_a_quoted_name) {
    shell_prints("bounce --wall '\"a,-9\":\"a,9\"' --vel a,0 --sweep a:1:3:3 -n 1 --last --no-header -c x",
                 "1\n2\n3\n");
    shell_prints("bounce --pos '\"a,0\"' --sweep a:1:2:2 --last --no-header -c x", "1\n2\n");
    shell_prints("bounce --plane '0,1:name=\"not a\":at=\"0,-b\"' --set a=1 --vel 0,-1 --sweep b:1:2:2 "
                 "-n 1 --last --no-header -c y 2>err; grep -c \"'a'\" err",
                 "-1\n-2\n1\n");
}

Test(variables, a_mesh_is_read_once) {
    shell_prints(
        "cat $PROJECT/tests/data/cube.obj | bounce --mesh /dev/stdin:at=0,-depth,0 --pos 0.5,5,0.5 --vel 0,-1 "
        "--sweep depth:list:0,1,2 -n 1 --last --no-header -c t | awk 'NR > 1 { print $1 - before } { before = $1 }'",
        "1\n1\n");
}

Test(variables, an_impossible_surface_is_the_error_of_its_shot) {
    const Outcome *outcome = shell(
        "bounce --circle 0,0:size --pos 0,0 --vel 1,0 --sweep size:0:2:3 -n 1 --last --no-header -c t,event");
    cr_assert_eq(outcome->status, 1);
    cr_assert_str_eq(outcome->out, ",error\n1,bounce\n2,bounce\n");
    HOLDS(outcome->err, "shot 1: --circle: the radius");
    shell_prints("bounce --set a=0 --set b=1/a --vel b,0 --sweep a:1:2:2 --last --no-header -c vx",
                 "1\n0.5\n");
    shell_refuses("bounce --circle 0,0:size:nmae=a --sweep size:1:2:3", 2, "nmae", "name");
}

Test(variables, mistakes_are_refused_with_their_place) {
    const char *const cases[][3] = {
        {"bounce --set tilt=3 --plane 0,1:turn=tlit", "'tlit'", "did you mean 'tilt'"},
        {"bounce --set tilt=3 --bar 0,0:tlit:2", "'tlit'", "did you mean 'tilt'"},
        {"bounce --bar 0,0:tilt:2", "'tilt'", "--set"},
        {"bounce --set t=1", "'t'", "formulas"},
        {"bounce --set Sin=1", "'Sin'", "formulas"},
        {"bounce --set speed=1", "'speed'", "--sweep"},
        {"bounce --set kick=1", "'kick'", "attribute"},
        {"bounce --sweep kick:0:1:2", "'kick'", "kick=a"},
        {"bounce --set 2a=1", "'2a'", "NAME=VALUE"},
        {"bounce --set a", "--set", "needs a value"},
        {"printf 'vel a,0\\nset a=b+1\\nset b=2*a\\n' | bounce -", ":3: set", "circle"},
        {"bounce --set a=a", "itself", "circle"},
        {"bounce --set a=1/b --set b=0", "--set: a", "divides by zero"},
        {"bounce --set a=1 --bar 0,0:0:1:name=a --sweep a:0:1:2", "no formula", "'a'"},
        {"printf 'a\\n1\\n' | bounce --set a=1 --shots - 2>&1 | tail -n 1 >&2; exit ${PIPESTATUS[1]}",
         ":1: column 1", "no formula"},
        {"printf 'x,tlit\\n1,1\\n' | bounce --set tilt=1 --vel tilt,0 --shots -", "column 2", "'tilt'"},
        {"bounce --circle 0,0:r --sweep r:1:2:2", "'r'", "formulas"},
        {"bounce --path 'M0,0 h 1' --sweep h:1:2:2", "--sweep", "'h'"},
        {"bounce --set a=1 --vel a,0 --sweep a:0:1:2 --sweep x:0:a:2", "--sweep: x",
         "changes from shot to shot"},
        {"seq 1001 | sed 's/.*/set a&=1/' | bounce -", ":1001:", "1000 variables"},
        {"bounce $(seq 33 | sed 's/.*/--vel a&,0 --sweep a&:list:1/')", "--sweep", "32 variables"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        shell_refuses(cases[i][0], 2, cases[i][1], cases[i][2]);
    const Outcome *outcome = shell("bounce --set a=1 --set b=a --set c=2 --vel c,0 -t 0 >/dev/null");
    cr_assert_eq(outcome->status, 0);
    cr_assert_str_eq(outcome->err, "bounce: warning: --set: no formula uses the variable 'a'\n"
                                   "bounce: warning: --set: no formula uses the variable 'b'\n");
}

Test(variables, a_long_chain_is_worked_out_in_any_order) {
    shell_prints(
        "seq 999 | awk '{ print \"set a\" $1 \"=a\" $1 + 1 \"+1\" }' | bounce - --set a1000=0 --vel a1,0 -t 0 --last --no-header -c vx",
        "999\n");
}

Test(variables, a_printed_scene_keeps_them) {
    write_ramp();
    shell_prints("cp $PROJECT/tests/data/cube.obj .; printf 'angle 80\\nspeed 3\\n' >old.scene\n"
                 "all='ramp.scene old.scene --mesh cube.obj:at=tilt,0,0 --vel 0,0,1 --set tilt=20'\n"
                 "bounce $all -p 17 >want; mkdir away; bounce $all --print-scene >away/new.scene\n"
                 "bounce away/new.scene -p 17 | cmp - want",
                 "");
    table_read("bounce away/new.scene --set tilt=10 --vel 0,0 --last -c speed");
    NEAR(number_at(0, "speed"), rolled(10), 1e-11);
}

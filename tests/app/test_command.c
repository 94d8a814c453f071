// The real command, end to end.
#include "harness/shell.h"

#include <stdio.h>
#include <string.h>

TestSuite(command, .init = scratch_enter, .fini = scratch_leave);

#define FIRST "bounce --plane 0,1,0 --vel 1,-2,1"

Test(command, the_first_example) {
    shell_prints(FIRST " | sed -n '1,2p;5p;7p;$p;$='",
                 "t,x,y,z,vx,vy,vz,event,surface\n0,0,1,0,1,-2,1,start,\n0.3,0.3,0.4,0.3,1,-2,1,sample,\n"
                 "0.5,0.5,0,0.5,1,2,1,bounce,plane1\n10,10,19,10,1,2,1,end,\n102\n");
}

Test(command, formats) {
    shell_prints(FIRST " --last -c t,surface --format tsv", "t\tsurface\n10\tNaN\n");
    shell_prints(
        FIRST " --events -n 1 -c y,event,surface --format jsonl",
        "{\"y\":1,\"event\":\"start\",\"surface\":null}\n{\"y\":0,\"event\":\"bounce\",\"surface\":\"plane1\"}\n");
    shell_prints("bounce --vel 1/3,-0 -t 1 --samples --last --no-header -c x,vy -p 3", "0.333,0\n");
}

Test(command, a_row_is_never_a_blank_line) {
    shell_prints(FIRST " --events -c surface", "surface\n\"\"\nplane1\n\"\"\n");
    shell_prints(FIRST " --events -c nx --format tsv", "nx\nNaN\n0\nNaN\n");
    shell_prints(FIRST " --last -c surface,nx", "surface,nx\n,\n");
    shell_prints("bounce --speed 1 --aim 1,1 -c path", "path\n\"\"\n");
    shell_prints("bounce --plane 0,1 -r 1 --sweep y:0:2:2 --last -c y 2>err | cat", "y\n\"\"\n2\n");
}

Test(command, the_other_columns) {
    shell_prints(
        "bounce --wall -9,0:0,0:9,0 --pos 0,4.5 -r 0.5 --vel 3,-4 -e 0.5 -n 1 --events --no-header -p 6 "
        "-c nx,ny,nz,px,py,pz,incidence,impact,face,speed,energy,distance,bounces",
        ",,,,,,,,,5,12.5,0,0\n0,1,0,3,0,0,36.8699,4,2,3.60555,6.5,5,1\n");
}

Test(command, surfaces_are_named_in_the_order_of_the_scene_and_once) {
    shell_prints(
        "bounce --plane 0,0,1,1:name=z --plane 0,1,0,1 --plane 1,0,0,1:name=z --pos 0,0 --vel 1,1,1 -n 1 --last --no-header -c surface",
        "z+plane2\n");
}

Test(command, scene_files_as_people_save_them) {
    const char *const ways[] = {"cat",
                                "sed 's/$/\\r/'",
                                "tr '\\n' '\\r'",
                                "{ printf '\\xef\\xbb\\xbf'; cat; }",
                                "iconv -t UTF-16",
                                "iconv -t UTF-16BE",
                                "iconv -t UTF-16LE",
                                "tr ' ' '\\t'",
                                "tr ' ' '\\240'",
                                "sed 's/ /\\xc2\\xa0/g'",
                                "sed 's/$/ # \\x82\\xa0\\x1b/'",
                                "tr a-z A-Z"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        char command[256];
        snprintf(
            command, sizeof command,
            "printf 'pos 0,5\\n\\nvel 3,0\\ngravity 10\\nplane 0,1\\nbounces 1' | %s | bounce - --last --no-header",
            ways[i]);
        shell_prints(command, "1,3,0,0,3,10,0,bounce,plane1\n");
    }
}

Test(command, files_then_options_and_a_velocity_cancels_what_came_before) {
    shell_prints(
        "printf 'angle 90\\nspeed 2\\npos 7,7' >a; echo 'vel 3,4' >b; echo 'speed 10' >c\n"
        "show() { bounce -t 0 --last --no-header -c x,vx,vy \"$@\"; }\n"
        "show --pos 1,1 a; show a --vel 1,0; show -f a --file b; show a b c; show b --angle 180; show -- b a",
        "1,0,2\n7,1,0\n7,3,4\n7,6,8\n0,-5,0\n7,0,2\n");
}

// The ball meets a wall at t = 1, 3, 5 and so on.
Test(command, inf_lifts_a_limit_on_bounces) {
    shell_prints("printf 'box -1,0 1,2\\nvel 1,0\\nbounces 2' >a; echo 'Bounces = Infinity' >b\n"
                 "show() { bounce --last --no-header -c t,bounces,event \"$@\"; }\n"
                 "show a; show a -n inf -t 100; show a b -t 100; show a -n inf; show a b -n 7\n"
                 "bounce a -n inf -t 100 --print-scene | show -",
                 "3,2,bounce\n100,50,end\n100,50,end\n10,5,end\n13,7,bounce\n100,50,end\n");
    shell_prints("bounce --plane 0,1 --speed 1 --aim 1,1 -n inf --no-header -c bounces", "0\n1\n");
}

Test(command, print_scene_keeps_everything) {
    shell_prints(
        "run() { bounce --bounds -9,-5:9,5 --random-bars 30:seed=4:restitution=0.9 --angle 33 --speed 7 -r 0.2 -g 0.3 --settle 0.01 --dt 1/7 -n 50 "
        "--wall '-8,-4:8,-4:0,4.5:closed:sensor:name=\"a b\"' --plane 0,2,0,-9:at=0,0.1:stop -p 17 \"$@\"; }\n"
        "for more in '--wind 1,2 --drag 0.1' --stepped; do cmp <(run $more --events) <(run $more --print-scene | bounce - -p 17 --events); done",
        "");
}

Test(command, formulas_stand_among_fields_and_attributes) {
    shell_prints("bounce --circle 'pi-pi,sqrt(81):max(1,2):restitution=min(V,0.5):Spin_Friction=1/4' -r 1/8 "
                 "--plane 'cos(0),0:at=-pi/pi,0:tangential=0.5:friction=2^-1' --print-scene | tail -n 2",
                 "circle 0,9 2 restitution=min(V,0.5) spin-friction=0.25\n"
                 "plane 1,0,0 at=-1,0,0 friction=0.5 tangential=0.5\n");
    shell_refuses("bounce --circle '0,9:2*x'", 2, "--circle", "'x' is unknown");
    shell_refuses("bounce --friction '0.1*v'", 2, "--friction", "pi and the names of --set");
    shell_refuses("printf 'speed,angle\\n2*pi,0\\n' | bounce --shots -", 2, ":2", "'2*pi' is not a number");
}

Test(command, a_shots_own_number_replaces_a_formula) {
    shell_prints(
        "printf 'shot,restitution\\na,0.25\\nb,\\n' | bounce --plane 0,1 --vel 0,-4 -e 2/v --shots - -n 1 --last -c vy",
        "vy\n1\n2\n");
}

Test(command, grip_and_spin_friction_need_the_rest_of_a_real_ball) {
    HOLDS(shell("bounce --plane 0,1 -r 0.1 --tangential 0.5")->err,
          "--tangential has no effect without friction");
    HOLDS(shell("bounce --plane 0,1 --spin-friction 0.5")->err, "--spin-friction has no effect on a point");
    shell_refuses("bounce --tangential 1.5", 2, "--tangential", "from 0 to 1");
    shell_refuses("bounce --stepped --plane 0,1:tangential=1", 2, "--stepped", "tangential");
    shell_refuses("bounce --stepped --spin-friction 1", 2, "--stepped", "spin-friction");
    shell_refuses("bounce --stepped --drag 1/u", 2, "--stepped", "drag");
}

Test(command, a_wrong_call) {
    shell_refuses("bounce", 2, "Usage", "--help");
    shell_refuses("bounce --grav 1", 2, "--grav'", "--gravity");
    shell_refuses("bounce --vel", 2, "--vel", "needs a value");
    shell_refuses("bounce --events=1", 2, "--events", "no value");
    shell_refuses("bounce -pos 1,2", 2, "two dashes", "--pos");
    shell_refuses("bounce --vel 1 -2 1", 2, "'-2'", "commas");
    shell_refuses("bounce --bar 3,0 45 2", 2, "'45'", "colons");
    shell_refuses("bounce --pos --vel 1,1", 2, "--pos", "needs a value");
    shell_refuses("bounce --vel 1,nan", 2, "--vel", "not a number");
    shell_refuses("bounce -c t,sped", 2, "--columns", "'speed'");
    shell_refuses("bounce --format xml", 2, "--format", "jsonl");
    shell_refuses("bounce -p 18", 2, "--precision", "1 to 17");
    shell_refuses("bounce --random-bars 5", 2, "--random-bars", "--bounds");
    shell_refuses("bounce --random-bars 5 --bounds -1,-1:1,1 -r 9", 2, "--random-bars", "no room");
    shell_refuses("bounce --plane 0,1 -r 2", 2, "plane1", "1 deep");
}

Test(command, a_wrong_ball_or_air) {
    const char *const amounts[] = {"friction", "rolling", "drag", "damping", "magnus", "inertia"};
    for (size_t i = 0; i < COUNT_OF(amounts); i++) {
        char command[64];
        snprintf(command, sizeof command, "bounce --%s -1", amounts[i]);
        shell_refuses(command, 2, amounts[i], "out of range");
    }
    shell_refuses("bounce --plane 0,1:friction=-1", 2, "friction", "0 or more");
    shell_refuses("bounce --spin 1,5", 2, "--spin", "decimal comma");
    shell_refuses("bounce --stepped --spin 1", 2, "--stepped", "out spin");
    shell_refuses("bounce --stepped --plane 0,1:friction=1", 2, "--stepped", "out friction");
    shell_refuses("bounce --stepped --drag 1", 2, "--stepped", "out drag");
}

Test(command, a_setting_without_effect_gets_a_warning) {
    shell_prints(
        "try() { bounce -r 0.1 --last \"$@\" 2>&1 >/dev/null | cut -d ' ' -f 2,3; }\n"
        "try --rolling 0.1; try --plane 0,1:rolling=0.1; try --friction 1 --rolling 0.1 --inertia inf\n"
        "try --magnus 1; try --wind 1,0\n"
        "try --rolling 0.1 --plane 0,1:friction=1 --magnus 1 --wind 1,0; try --magnus 1 --spin 1",
        "warning: --rolling\nwarning: rolling=\nwarning: --rolling\nwarning: --magnus\nwarning: --wind\n");
}

#define OWN "--plane 0,1:restitution=0.8:friction=0.3:rolling=0.1 -r 0.1 "
#define WARNINGS "try() { echo $(bounce --last \"$@\" 2>&1 >/dev/null | cut -d ' ' -f 3); }\n"

Test(command, a_coefficient_that_every_surface_overrides_gets_a_warning) {
    shell_prints(
        "bounce man/examples/drop.scene -e 0.1 2>&1 >/dev/null",
        "bounce: warning: restitution has no effect, since every surface has its own; take restitution= off floor\n");
    shell_prints(
        WARNINGS "try " OWN "-e 1 --friction 0 --rolling 0.2\n"
                 "try " OWN "--friction 1 --ball-friction 1 --pos 0,1 --ball 1,1\n"
                 "try " OWN "--sweep friction:0:1:3 --friction 1\n"
                 "echo restitution,x | try " OWN "--shots -\n"
                 "echo rolling 0.2 | try " OWN "-\n"
                 "try " OWN "-e 0.1 --plane 1,0,0,5:stop --plane 1,0,0,4:sensor\n"
                 "try " OWN "-e 0.1 --friction 1 --plane 1,0,0,5:friction=1 --speed 1 --aim 1,1",
        "restitution friction rolling\nfriction\nfriction\nrestitution\nrolling\nrestitution\nfriction\n");
}

Test(command, a_coefficient_that_was_not_given_or_has_a_use_gets_none) {
    shell_prints(
        WARNINGS
        "{ try " OWN "; try " OWN "--sweep x:0:1:2; try " OWN "-e 0.1 --plane 1,0,0,5\n"
        "try " OWN "--rolling 0.2 --pos 0,1 --ball 1,1; try " OWN "--friction 1 --pos 0,1 --ball 1,1\n"
        "try -e 0.1; try -e 0.1 --plane 0,1:stop; bounce " OWN "--print-scene | try -\n"
        "cd man/examples; try tennis-ball.scene court.scene; try table-tennis-ball.scene serve.scene\n"
        "for scene in *.scene; do bounce $scene --print-scene | try - -t 0; done; } | xargs",
        "\n");
}

Test(command, a_path_may_hold_the_word_rolling) {
    shell_prints(
        "cp \"$PROJECT/tests/data/cube.obj\" 'my rolling cube.obj'\n"
        "echo 'mesh my rolling cube.obj friction = 1' | bounce - --pos 9,9 --print-scene | grep -o 'my rolling.*'",
        "my rolling cube.obj\" friction=1\n");
}

Test(command, files_that_are_no_scene) {
    shell_refuses("bounce nothing.scene", 1, "nothing.scene", "cannot open");
    shell_refuses("bounce man", 1, "man", "cannot read");
    shell_refuses("bounce bounce", 2, "bounce:1", "binary");
    shell_refuses("bounce man/examples/yard.svg", 2, "SVG", "not a scene file");
    shell_refuses("iconv -t UTF-16 man/examples/yard.svg >a.svg; bounce a.svg", 2, "SVG", "not a scene file");
    shell_refuses("printf 'ply\\nformat ascii 1.0' >a; cat a | bounce -", 2, "PLY mesh, not a scene file",
                  "--mesh");
    shell_refuses("echo 'offset 1' | bounce -", 2, ":1:", "unknown option");
    shell_refuses("yes 2>&- | tr -d '\\n' 2>&- | bounce -", 2, ":1:", "16 MiB");
}

Test(command, an_empty_scene_file_gets_a_warning) {
    shell_prints(": >a; printf '\\xef\\xbb\\xbf \\r\\n# to do\\n' >b; echo 'pos 0,3' >c\n"
                 "bounce a b c - --last --no-header -c y 2>err; cut -d : -f 2,3 err; grep -c empty err",
                 "3\n warning: a\n warning: b\n warning: (standard input)\n3\n");
}

Test(command, a_closed_pipe_is_quiet_and_a_full_disk_is_not) {
    shell_prints("bounce --box -1,0:1,2 --vel 1,0 -t inf -c t | head -n 2", "t\n0\n");
    shell_prints("trap '' PIPE; set -o pipefail; bounce --box -1,0:1,2 --vel 1,0 -t inf -c t | head -n 1",
                 "t\n");
    shell_refuses(FIRST " --last >/dev/full", 1, "cannot write", "space");
    shell_refuses("bounce --box -1,0:1,2 --vel 1,0 -t inf >/dev/full", 1, "cannot write", "space");
}

Test(command, gnuplot_reads_csv_and_tsv) {
    shell_prints(
        FIRST
        " | gnuplot -e \"set print '-'; set datafile separator comma; stats '<cat' using 'y' nooutput; print STATS_max\"",
        "19.0\n");
    shell_prints(
        FIRST
        " --format tsv -c surface,nx,y | gnuplot -e \"set print '-'; stats '<cat' using 3 nooutput; print STATS_max\"",
        "19.0\n");
}

Test(command, help_version_and_completion) {
    shell_prints(
        "bounce --version | grep -c '^bounce [0-9]'; bounce nothing.scene --help | awk 'length > 80'", "1\n");
    shell_prints(
        ". \"$PROJECT/src/completion.bash\"; COMP_WORDS=(bounce --r); COMP_CWORD=1; _bounce bounce; echo \"${COMPREPLY[@]}\"",
        "--radius --restitution --rolling --rod --random-bars --random-balls\n");
}

// The lid reaches the corner at t = 5. An elastic point would need a billion bounces to get near that.
Test(command, a_rattle_that_closing_surfaces_drive_ends_with_a_warning) {
    const Outcome *outcome =
        shell("bounce --wall 0,1:0,0:3,0 --plane '0,1:at=0,0.5:turn=-1:move=0,-0.1*t' --pos 1,0.1 "
              "--vel 1,2 --last -p 9 -c t,event");
    cr_assert_str_eq(outcome->out, "t,event\n5,crush\n");
    HOLDS(outcome->err, "loses its rebound");
}

Test(command, lossless_hops_get_one_hint_that_works) {
    const Outcome *outcome =
        shell("bounce --plane 0,1 --pos 0,0 --vel 1,1e-4 -g 10 --sweep x:0:1:4 --last -c event | uniq");
    cr_assert_str_eq(outcome->out, "event\nend\n");
    HOLDS(outcome->err, "--settle 0.0002 ");
    cr_assert_eq(strchr(outcome->err, '\n'), strrchr(outcome->err, '\n'));
    shell_prints("bounce --plane 0,1 --pos 0,0 --vel 1,1e-4 -g 10 --settle 0.0002 --last -c bounces",
                 "bounces\n1\n");
    shell_prints("bounce --plane 0,1 -g 10 -t 1e4 --last -c event", "event\nend\n");
}

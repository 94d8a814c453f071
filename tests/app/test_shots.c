// --sweep and --shots.
#include "harness/shell.h"

#include <stdio.h>
#include <string.h>

TestSuite(shots, .init = scratch_enter, .fini = scratch_leave);

#define START "bounce -t 0 --last --no-header "

static void table_gives(const char *table, const char *options, const char *want) {
    char command[256];
    write_file("table.csv", table, strlen(table));
    snprintf(command, sizeof command, START "--shots table.csv %s", options);
    shell_prints(command, want);
}

Test(shots, a_sweep_has_even_steps_and_its_own_column) {
    // The range is 10 sin 2A.
    shell_prints(
        "bounce --plane 0,1:stop --pos 0,0 -g 10 --speed 10 --sweep angle:15:75:3 --last | cut -d , -f 2,10-",
        "x,shot,sweep_angle\n5,1,15\n10,2,45\n5,3,75\n");
    shell_prints(START "--sweep x:1:2:2 --sweep vy:0.1:-0.2:4 --sweep drag:7:9:1 -c x,vy,sweep_drag | xargs",
                 "1,0.1,7 1,0,7 1,-0.1,7 1,-0.2,7 2,0.1,7 2,0,7 2,-0.1,7 2,-0.2,7\n");
    shell_prints(START "--sweep wz:1:1:1 -c shot,sweep_wz,wz --format jsonl",
                 "{\"shot\":1,\"sweep_wz\":1,\"wz\":1}\n");
}

Test(shots, each_name_does_what_its_option_does) {
    shell_prints(
        "run() { bounce --plane 0,1 -g 10 -t 2 --last --no-header -p 17 -c x,y,z,vx,vy,vz,wx,wy,wz \"$@\"; }\n"
        "printf 'x,y,z,vx,vy,wx,wy,wz,speed,angle,radius,restitution,friction,drag\\n1,2,3,4,5,6,7,8,9,10,.1,.2,.3,.4' >a\n"
        "cmp <(run --shots a) <(run --pos 1,2,3 --vel 4,5 --spin 6,7,8 --speed 9 --angle 10 -r .1 -e .2 --friction .3 --drag .4)",
        "");
}

Test(shots, values_come_in_layers) {
    const char *const table = "vx,vy,vz,speed,angle\n3,4,,,\n3,4,,10,\n3,4,0,10,90\n,,,,180\n,,,7,\n";
    table_gives(table, "--speed 2 --angle 90 -c vx,vy | xargs", "3,4 6,8 3,4 -2,0 0,7\n");
    table_gives("shot,speed\na,1\n,2\n", "--sweep angle:0:90:2 -c shot,vx,vy | xargs",
                "a,1,0 a,0,1 3,2,0 4,0,2\n");
    table_gives("angle,speed\n90,5\n", "--sweep vx:3:3:1 -c vx,vy", "3,0\n");
}

Test(shots, tables_as_spreadsheets_save_them) {
    const char *const tables[] = {
        "shot,x,y\na b,1.5,2\n",
        "\xef\xbb\xbfShot;X;Y\r\na b;1,5;2\r\n;;\r\n",
        "shot\tx\ty\ra b\t1,5\t2",
        "\"shot\", \"x\" , \"y\"\n \"a b\" ,\xc2\xa0\"1.5\", 2 \n",
        "sep=;\nshot;x;y\na b;3/2;2\n",
        "\"sep=,\",,\n\nshot,x,y,,\n\n,,,,\na b,1.5,2,,\n",
        "Date;2026\nSpeed, angle and range\nshot;x;y\na b;1,5;2\n",
        "\"A title\nof two lines\",,\nshot,x,y\na b,1.5,2\n",
        "Speed;;\n;;\nshot;x;y\na b;1,5;2\n",
        "t,event,SWEEP_ANGLE,shot,x,y,z\n7,end,,a b,1.5,2\n",
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        table_gives(tables[i], "-c shot,x,y", "a b,1.5,2\n");
        shell_prints("iconv -f UTF-8 -t UTF-16 table.csv | " START "--shots - -c shot,x,y", "a b,1.5,2\n");
    }
    table_gives("shot;x\ncaf\xe9;1,500\n", "-c shot,x", "caf\xc3\xa9,1.5\n");
    table_gives("x\n1\n2\n", "-c x", "1\n2\n");
    table_gives("x,y\n", "-c x", "");
    table_gives("2026\nDistance\nx\n2\n", "-c x", "2\n");
    table_gives("Speed\n;;\nx;y\n2;1\n", "-c x", "2\n");
    table_gives("Speed\nshot\nx\ty\n", "-c x", "0\n");
    table_gives("shot\n;\n", "-c shot", ";\n");
    table_gives("shot\nx\n", "-c shot", "x\n");
}

Test(shots, the_header_may_be_a_comment) {
    const char *const tables[] = {
        "# x,y\n1.500000000000000000e+00,2.000000000000000000e+00\n3e0,4e0\n",
        "# x y\n1.5 2\n3 4\n",
        "# x, y\n1.5 2\n3 4\n# the end\n",
        "# x y\n1.5,2\n3,4",
        "#x;y\r\n1,5;2\r\n3;4\r\n",
        "% x y\n   1.5000000e+00   2.0000000e+00\n   3.0000000e+00   4.0000000e+00\n",
        "%x\ty\n1.5\t2\t\n3\t4\t\n",
        "#\tx\ty\n1.5\t2\n3\t4\n",
        "// x,y\n1.5,2\n// 9,9\n3,4\n",
        "\n# Curve 0 of 1, 2 points\n# Curve title: \"x\"\n## x y\n 1.5\t 2\t\n\n 3\t 4\t\n",
        "# x and y of two balls\n# x,y\n# seed,42\n1.5,2\n3,4\n",
        "\"# x\",\"y\"\n1.5,2\n3,4\n",
        "# y,x\nx,y\n1.5,2\n3,4\n",
        "# Shot log\nSession 3\nx,y\n1.5,2\n3,4\n",
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        table_gives(tables[i], "-c x,y", "1.5,2\n3,4\n");
    table_gives("# x\n1\n2\n", "-c x", "1\n2\n");
    table_gives("# shot,x\n#1,5\n", "-c shot,x", "#1,5\n");
    table_gives("# shot x y\n\"a b\" nan 2\n", "-c shot,x,y", "a b,0,2\n");
}

Test(shots, unknown_columns_are_passed_over_with_one_warning) {
    const char *const cases[][3] = {
        {"Date,x,Remarks\n1/1/26,1,\"windy, wet\"\nMon,,\n2/1/26,2\n", "1,1\n2,2\n",
         "1: passing over the unknown columns 'Date', 'Remarks'"},
        {"Tests of x, and more\n\nClub;shot;x\nIron;a;\nWood;b;1,5\n", "a,0\nb,1.5\n",
         "3: passing over the unknown column 'Club'"},
        {"Speed\nDate,x\nMon,7\n", "1,7\n", "2: passing over the unknown column 'Date'"},
        {"Fecha y hora,x\n1,7\n", "1,7\n", "1: passing over the unknown column 'Fecha y hora'"},
        {"#,x\n1,7\n", "1,7\n", "1: passing over the unknown column '#'"},
        {"#\tx\n1\t7\n", "1,7\n", "1: passing over the unknown column '#'"},
        {"# x y type\n7 1  i\n", "1,7\n", "1: passing over the unknown column 'type'"},
        {"ID,n,Range,Shaft,Way,x,x error,Shot type,t\n1,2,3,4,5,7\n", "1,7\n",
         "1: passing over the unknown columns 'ID', 'n', 'Range', 'Shaft', 'Way', 'x error', 'Shot type'"},
        {"x,\x1b[2J\n7,1\n", "1,7\n", "1: passing over the unknown column '?[2J'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char want[256];
        snprintf(want, sizeof want, "%sbounce: warning: table.csv:%s\n", cases[i][1], cases[i][2]);
        table_gives(cases[i][0], "-c shot,x 2>err; cat err", want);
    }
    // The search for a better header gives up before any row has a number.
    shell_prints("{ echo Club,shot,x; seq 300 | sed 's/^/Iron,a/'; } | " START
                 "--shots - -c shot 2>err | cmp - <(seq 300 | sed s/^/a/)",
                 "");
}

Test(shots, a_row_that_sums_up_the_others_runs_with_a_warning) {
    const char *const lines = "-c x 2>err | xargs; cut -d : -f 4 err | xargs";
    table_gives("shot,x\nTotal,1\nSUM:,2\nAverage (n = 2),3\nGrand total,4\nmean,5\nSum of x,6\n"
                "Summer,7\naverage serve,8\nTotally,9\n",
                lines, "1 2 3 4 5 6 7 8 9\n2 3 4 5 6 7\n");
    table_gives("Date,x,Remarks\nMon,1,below average\nTOTAL,1,\n", lines, "1 1\n1 3\n");
}

Test(shots, what_is_wrong_or_ambiguous_is_refused_with_its_place) {
    const char *const cases[][3] = {
        {"angel,speed\n1,2\n", ":1: column 1", "did you mean 'angle'"},
        {"Title\nDate;x;ANGEL\nMon;1;2\n", ":2: column 3", "did you mean 'angle'"},
        {"# sped angle\n1 2\n", ":1: column 1", "did you mean 'speed'"},
        {"x,Speed (m/s)\n1,2\n", ":1: column 2", "did you mean 'speed'"},
        {"x,LaunchAngle\n1,2\n", ":1: column 2", "did you mean 'angle'"},
        {"x,restituoin\n1,2\n", ":1: column 2", "did you mean 'restitution'"},
        {"x,fric\n1,2\n", ":1: column 2", "did you mean 'friction'"},
        {"x,y0\n1,2\n", ":1: column 2", "did you mean 'y'"},
        {"x,v_y\n1,2\n", ":1: column 2", "did you mean 'vy'"},
        {"x,shto\n1,2\n", ":1: column 2", "did you mean 'shot'"},
        {"Date,Remarks\n1/1/26,windy\n", ":1: column 1", "'Date'"},
        {"t,Remarks\n1,windy\n", ":1: column 1", "only 't', 'Remarks'"},
        {"arclength,sine\n0.5,0.3\n", "only 'arclength', 'sine'", "any of x y z"},
        {"A title\nenergy;impact\n1;2\n", ":2: column 1", "only 'energy', 'impact'"},
        {"# t energy\n1 2\n", ":1: column 1", "only 't', 'energy'"},
        {"shot,sweep_angle\na,30\n", ":1: column 1", "only 'shot', 'sweep_angle'"},
        {"shot,Carry\na,30\n", ":1: column 1", "only 'shot', 'Carry'"},
        {"t,event,part\n1,end,\n", ":1: column 1", "only 't', 'event', 'part'"},
        {"t\n", ":1: column 1", "only 't'"},
        {"speed,gravity\n3,1.62 m/s2\n", ":2: column 2 (gravity)", "'1.62 m/s2'"},
        {"x,gravity\n1,-9.81\n", ":2: column 2 (gravity)", "0 or more"},
        {"Heading,x\nNNE,1\n", ":2: column 1 (heading)", "'NNE'"},
        {"x,Mass (g)\n1,57\n", ":1: column 2", "did you mean 'mass'"},
        {"x,mass,mass\n1,2,3\n", ":1: column 3", "two columns"},
        {"mass;x\n1.500;1,5\n", ":2: column 2 (x)", "ambiguous"},
        {"x,1\ny,2\n", "table.csv", "no header"},
        {"Date,x\n,metres\nMon,1\n", ":2: column 2 (x)", "not a number"},
        {"Date,x\nMon,1\nTue;2\n", ":3: column 1", "divide it"},
        {"# x y z\n1 2 3\n1 3\n", ":3:", "2 cells"},
        {"# x of each ball\n1 2\n", ":1: column 1", "not a header"},
        {"# name: x\n1 2\n", ":1: column 1", "not a header"},
        {"x,y,X\n", ":1: column 3", "two columns"},
        {"1,2\n3,4\n", "table.csv", "no header"},
        {"", "table.csv", "no header"},
        {"x,y\n1,2\n\n3,4 m\n", ":4: column 2 (y)", "not a number"},
        {"x\n1,5\n", ":2: column 2", "decimal comma"},
        {"x,y\n\"1,5\",2\n", ":2: column 1 (x)", "ambiguous"},
        {"x\ty\n1\t1,500\n", ":2: column 2 (y)", "ambiguous"},
        {"x;y\n1.234,5;1\n", ":2: column 1 (x)", "ambiguous"},
        {"x;y\n0,5;1.500\n", ":2: column 2 (y)", "ambiguous"},
        {"x;y\n1.500;2\n2,5;3\n", ":3: column 1 (x)", "line 2 ambiguous"},
        {"x;y\n2.5;\xe2\x88\x92"
         "1,500\n",
         ":2: column 2 (y)", "ambiguous"},
        {",x\n0,1\n", ":2: column 1", "index=False"},
        {"x y\n1 2\n", ":1: column 1", "divided by"},
        {"x;y\n1,5 kg;1\n", ":2: column 1 (x)", "'1,5 kg'"},
        {"restitution\n80\n", ":2: column 1", "from 0 to 1"},
        {"x,shot\n1,\"a\nb\"\n2,\"c\n3,d\n", ":4: column 2", "closing double quote"},
        {"shot,x\n\"a\"b,1\n", ":2: column 1", "follows"},
        {"shot,x\na\t1\n", ":2: column 1", "divide it"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("table.csv", cases[i][0], strlen(cases[i][0]));
        shell_refuses("bounce --shots table.csv", 2, cases[i][1], cases[i][2]);
    }
    shell_refuses("bounce --shots bounce", 2, "binary", "CSV");
    shell_refuses("gzip <man/examples/strokes.csv | bounce --shots -", 2, "gzip", "CSV");
    shell_refuses("bounce --shots nothing.csv", 1, "nothing.csv", "cannot open");
}

Test(shots, a_fault_far_down_ends_the_run_there) {
    shell_prints("{ echo x; seq 20000; echo oops; echo 1; } >a; " START
                 "--shots a -c x >out 2>err; echo $?; tail -n 1 out; cut -c 1-17 err",
                 "2\n20000\nbounce: a:20002: \n");
}

Test(shots, a_wrong_call) {
    shell_refuses("bounce --sweep angel:0:1:2", 2, "--sweep", "'angle'");
    shell_refuses("bounce --sweep x:0:1", 2, "--sweep", "NAME:FROM:TO:COUNT");
    shell_refuses("bounce --sweep x:0:1:0.1", 2, "COUNT", "whole number");
    shell_refuses("bounce --sweep radius:-1:1:3", 2, "radius", "0 or more");
    shell_refuses("bounce --sweep x:0:1:2 --sweep x:0:1:2", 2, "--sweep", "twice");
    shell_refuses("bounce --sweep x:0:1:1e9 --sweep y:0:1:1e9", 2, "--sweep", "limit");
    shell_refuses("bounce --sweep angle:0:90:3", 2, "--angle", "--speed");
    shell_refuses("bounce --sweep drag:0:1:3 --stepped", 2, "--stepped", "drag");
    shell_refuses("bounce --sweep x:0:1:2 -c sweep_y", 2, "sweep_y", "--sweep y");
    shell_refuses("bounce --sweep x:0:1:2 --print-scene", 2, "--print-scene", "one shot");
    shell_refuses("bounce -j 0", 2, "--jobs", "1 to 1024");
    shell_refuses("echo | bounce - --shots -", 2, "--shots", "both");
}

Test(shots, a_swept_name_among_the_columns_is_led_to_its_own) {
    shell_refuses("bounce --speed 1 --sweep angle:0:90:3 -c angle,x", 2, "--columns", "'sweep_angle'");
    shell_refuses("bounce --speed 1 --sweep angle:0:90:3 -c ANGEL", 2, "--columns", "'sweep_angle'");
    shell_refuses("bounce --sweep drag:0:1:3 -c x,Drag", 2, "--columns", "'sweep_drag'");
    shell_refuses("bounce --sweep restitution:0:1:3 -c restitution", 2, "--columns", "'sweep_restitution'");
    shell_refuses("bounce --angle 0 --sweep speed:0:1:3 -c sped", 2, "--columns", "'speed'");
    shell_refuses("bounce --sweep x:0:1:3 -c angle", 2, "--columns", "needs --aim");
}

Test(shots, labels_stay_text) {
    const char *const table = "shot\n\"a,\"\"b\"\"\"\n=1+1\n-1.5\n-x\n@x\n\"\t+1+1\"\n\"c\\\nd\"\n";
    table_gives(table, "-c shot", "\"a,\"\"b\"\"\"\n'=1+1\n-1.5\n'-x\n'@x\n\"'\t+1+1\"\n\"c\\\nd\"\n");
    table_gives(table, "-c shot --format tsv", "\"a,\"\"b\"\"\"\n'=1+1\n-1.5\n'-x\n'@x\n\"' +1+1\"\nc\\ d\n");
    table_gives(
        table, "-c shot --format jsonl | cut -d : -f 2",
        "\"a,\\\"b\\\"\"}\n\"=1+1\"}\n\"-1.5\"}\n\"-x\"}\n\"@x\"}\n\"\\u0009+1+1\"}\n\"c\\\\\\u000ad\"}\n");
}

Test(shots, the_output_reads_back) {
    shell_prints(
        "run() { bounce --box 0,0:3,2 -r 0.1 -g 10 --friction 0.2 --last \"$@\"; }\n"
        "run --pos 1,1 --speed 3 --sweep angle:10:80:5 -t 2 -p 9 -c shot,x,y,wz >whole\n"
        "for format in csv tsv; do\n"
        "  run --pos 1,1 --speed 3 --sweep angle:10:80:5 -t 1 -p 17 --format $format -c shot,t,x,y,vx,vy,vz,wz,speed,nx |\n"
        "    run --shots - -t 1 -p 9 -c shot,x,y,wz | cmp - whole\n"
        "done",
        "");
}

Test(shots, the_output_reads_back_with_any_columns) {
    shell_prints("for columns in t,event,part,y part,x sweep_inertia,sweep_heading,z; do\n"
                 "  bounce --sweep inertia:list:inf,1 --sweep heading:list:0 --last -c $columns | " START
                 "--shots - -c shot\n"
                 "done | xargs",
                 "1 2 1 2 1 2\n");
}

Test(shots, one_that_cannot_run_does_not_stop_the_others) {
    shell_prints(
        "bounce --plane 0,1 -r 0.5 --sweep y:1:-1:3 -t 1 --samples --dt 1 -c y,event,sweep_y 2>err | xargs\n"
        "echo ${PIPESTATUS[0]}; cut -c 1-40 err",
        "y,event,sweep_y 1,sample,1 1,sample,1 ,error,0 -1,sample,-1 -1,sample,-1\n1\n"
        "bounce: shot 2: the ball starts 0.5 deep\nbounce: 1 of 3 shots could not be run\n");
}

Test(shots, an_error_row_does_not_read_back_as_a_shot) {
    shell_prints("printf 'x,event\\n,error\\n1,end\\n' | " START "--shots - -c x,event 2>err; echo $?",
                 ",error\n1,rest\n1\n");
}

Test(shots, what_a_shot_may_have_is_not_warned_of) {
    table_gives("wz,friction\n1,1\n", "-r 1 --magnus 1 --rolling 1 --wind 1,0 -c wz", "1\n");
}

// Rows go in by descriptor 3, and answers come out by 4.
#define CONVERSE "rm -f in out; mkfifo in out; " START "--shots - -c x <in >out 2>err & exec 3>in 4<out\n"

// Each answer must come before the next row is complete.
Test(shots, a_pipe_is_answered_row_by_row) {
    shell_prints(
        CONVERSE
        "printf 'x,y\\r\\n1' >&3\n"
        "for x in 2 3 4; do printf ',0\\r\\n%s' $x >&3; read -r -t 30 answer <&4; echo $answer; done; cat err",
        "1\n2\n3\n");
}

Test(shots, so_is_a_pipe_whose_header_is_a_comment_or_has_an_unknown_name) {
    shell_prints("for table in '# x y\\n7 0\\n' 'Date,x\\nMon,8\\n'; do\n" CONVERSE
                 "  printf \"$table\" >&3; read -r -t 30 answer <&4; echo $answer; exec 3>&-; wait $!\n"
                 "done",
                 "7\n8\n");
}

Test(shots, each_number_of_the_ball_and_the_world_does_what_its_option_does) {
    shell_prints(
        "run() { bounce --plane 0,1 -r 0.1 --vel 1,0,2 --spin 3,4,5 -g 9 -e 0.5 --friction 0.3 -t 3 --last -p 17 \\\n"
        "    -c t,x,y,z,wx,wy,wz,energy \"$@\"; }\n"
        "for name in heading gravity inertia damping magnus rolling tangential mass spin-friction; do\n"
        "  run --$name 0.125 >want\n"
        "  run --sweep $name:0.125:1:1 | cmp - want && printf '%s\\n' ${name/-/_} 1/8 | run --shots - | cmp - want\n"
        "done",
        "");
    shell_prints(START
                 "--sweep Spin_Friction:2:2:1 -c sweep_spin_friction,sweep_spin-friction -r 1 2>/dev/null",
                 "2,2\n");
}

Test(shots, the_heading_turns_the_velocity_and_the_spin_last) {
    shell_prints(START "--heading 90 --vel 1,2,3 --spin 4,5,6 -c vx,vy,vz,wx,wy,wz", "-3,2,1,-6,5,4\n");
    // (2 cos 60 cos 60, 2 sin 60, 2 cos 60 sin 60)
    shell_prints(START "--heading 60 --angle 60 --speed 2 -p 6 -c vx,vy,vz", "0.5,1.73205,0.866025\n");
    shell_prints(START "--vel 2,0 --sweep heading:0:270:4 -c vx,vz | xargs", "2,0 0,2 -2,0 0,-2\n");
    shell_refuses("bounce --sweep heading:0:1:2 -c heading", 2, "--columns", "'sweep_heading'");
}

Test(shots, a_later_velocity_cancels_the_heading) {
    shell_prints("echo heading 90 | " START "- --vel 1,0 -c vx,vz", "1,0\n");
    shell_prints("echo vel 1,0 | " START "- --heading 90 -c vx,vz", "0,1\n");
    table_gives("vx,vy,vz,heading,x\n,,,,1\n2,,,\n2,,,180\n2,0,0,180\n",
                "--vel 1,0 --heading 90 -c vx,vz | xargs", "0,1 2,0 -2,0 2,0\n");
}

// After a second, the velocity is the gravity.
Test(shots, gravity_keeps_the_direction_of_the_scene) {
    shell_prints(START "-t 1 --sweep gravity:0:2:2 -c vx,vy,vz | xargs", "0,0,0 0,-2,0\n");
    table_gives("shot,gravity\na,10\nb,\n", "-t 1 -g 3,0,-4 -c vx,vy,vz | xargs", "6,0,-8 3,0,-4\n");
    table_gives("gravity\n0\n", "-t 1 -g 0,0,-1 --sweep gravity:2:2:1 -c vx,vy,vz", "0,0,-2\n");
    shell_refuses("bounce --sweep gravity:-1:1:3", 2, "gravity", "0 or more");
}

// A hoop that spins at 2 has an energy of 2, and a puck's spin is left out.
Test(shots, the_inertia_in_a_table_may_be_infinite) {
    table_gives("inertia\nInf\n1\ninfinity\n", "-r 1 --spin 2 -c energy | xargs", "0 2 0\n");
    shell_refuses("printf 'x\\ninf\\n' | bounce --shots -", 2, "(x)", "'inf'");
}

Test(shots, a_header_may_have_only_names_of_the_world) {
    const char *const tables[] = {"gravity\n2\n",          "Mass;Gravity\n1,5;2\n",
                                  "# mass gravity\n1 2\n", "Mass\n\nmass\tgravity\n1\t2\n",
                                  "Speed\ngravity\n2\n",   "part,gravity\nlid,2\n"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        table_gives(tables[i], "-t 1 -c vy", "-2\n");
    shell_refuses("printf 'mass\\n57 g\\n' | bounce --shots -", 2, ":2: column 1 (mass)", "'57 g'");
    shell_refuses("printf 'tangential\\n2\\n' | bounce --shots -", 2, "(tangential)", "from 0 to 1");
    shell_refuses("printf 'mass,gravty\\n1,2\\n' | bounce --shots -", 2, "column 2", "'gravity'");
    shell_refuses("printf 'mass,mass\\n1,2\\n' | bounce --shots -", 2, "column 2", "two columns");
    shell_refuses("printf 'x,spin friction\\n1,2\\n' | bounce --shots -", 2, "column 2", "'spin_friction'");
}

Test(shots, a_title_may_hold_the_name_of_a_column) {
    const char *const tables[] = {"Mass;0,057\nGravity;9,81\nPart;2\nx;y\n1,5;1\n2;1\n",
                                  "Speed,3\nAngle,40\nx\n1.5\n2\n", "Part\nPath\nx\n1.5\n2\n",
                                  "Ball;Pro\nDate;2026\nx;y\n1,5;1\n2;1\n", "Ball,Distance\nx\n1.5\n2\n"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        table_gives(tables[i], "-c x", "1.5\n2\n");
}

Test(shots, a_list_runs_just_its_values) {
    shell_prints(START "--sweep x:list:3,-1/2,3 --sweep y:0:1:2 -c x,y | xargs",
                 "3,0 3,1 -0.5,0 -0.5,1 3,0 3,1\n");
    shell_prints("for list in 'x list 1 2' 'X: List: 1, 2' 'x=list:[1,2]' x:list:1:2; do " START
                 "--sweep \"$list\" -c sweep_x; done | xargs",
                 "1 2 1 2 1 2 1 2\n");
    shell_prints(START "-r 1 --spin 2 --sweep inertia:list:inf,1 -c sweep_inertia,energy | xargs",
                 "inf,0 1,2\n");
    shell_prints(START "--sweep inertia:list:inf -c sweep_inertia --format jsonl",
                 "{\"sweep_inertia\":\"inf\"}\n");
}

Test(shots, a_wrong_list) {
    shell_refuses("bounce --sweep x:list:", 2, "--sweep: x", "empty");
    shell_refuses("bounce --sweep x:list:1,,2", 2, "x: value 2", "missing");
    shell_refuses("bounce --sweep x:list:1,", 2, "x: value 2", "missing");
    shell_refuses("bounce --sweep x:list:1,inf", 2, "x: value 2", "inf");
    shell_refuses("bounce --sweep 'gravity:list:9,81 1,62'", 2, "value 2", "one number");
    shell_refuses("bounce --sweep mass:list:1,0", 2, "mass", "more than 0");
    shell_refuses("bounce --sweep drag:list:0,1,0 --stepped", 2, "--stepped", "drag");
}

Test(shots, the_warnings_look_at_every_value_of_a_list) {
    shell_prints(START "-r 1 --rolling 1 --sweep friction:list:0,1,0 --sweep inertia:list:1,inf -c t | wc -l",
                 "6\n");
    HOLDS(shell(START "-r 1 --rolling 1 --friction 1 --sweep inertia:list:inf")->err, "on a point or a puck");
    HOLDS(shell(START "--sweep magnus:list:0,1,0")->err, "--magnus has no effect");
    HOLDS(shell(START "--plane 0,1:rolling=0 --sweep rolling:list:1")->err, "every surface has its own");
}

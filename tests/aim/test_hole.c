// --aim at a point within a `stop` surface.
#include "harness/table.h"

#include <stdio.h>

TestSuite(hole, .init = scratch_enter, .fini = scratch_leave);

#define THROW "bounce --pos 0,0 --speed 5 -p 17 "

// Round 4,3,0. Its faces are wound both ways, and one is given twice.
#define OCTAHEDRON                                                                                           \
    "v 3 3 0\nv 5 3 0\nv 4 2 0\nv 4 4 0\nv 4 3 -1\nv 4 3 1\n"                                                \
    "f 1 3 5\nf 1 3 5\nf 1 3 6\nf 1 4 5\nf 1 4 6\nf 2 3 5\nf 2 3 6\nf 2 4 5\n"

static void save_meshes(void) {
    write_file("open.obj", OCTAHEDRON, strlen(OCTAHEDRON));
    shell_prints("{ cat open.obj; echo f 2 4 6; } >closed.obj", "");
}

Test(hole, every_closed_kind_is_passed_through) {
    const char *const holes[] = {
        "--circle 4,3:0.5",
        "--circle 4,3:0.01",
        "--arc 4.2,3:0.5:90:450",
        "--ellipse 4,3:1:0.5",
        "--box 3,2:5,4",
        "--box 3,2,-1:5,4,1",
        "--sphere 4,3,0.2:0.5",
        "--rod 4,3,-1:4,3,1:0.5",
        "--wall 3,2:6,2:3,5:closed",
        "--wall 3,2:3,5:4.5,5:4.5,2.5:6,2.5:6,2:3,2",
        "--curve '4+cos(s)^3,3+sin(s)^3:0:2*pi'",
        "--mesh closed.obj",
        "--circle 2,3:0.5:revolve:move=2,0",
        "--wall 0,2:1,2:1,4:0,4:revolve:move=4,0",
        "--arc 0,0:1:-90:90:revolve:move=4,3",
        "--box 2,-5:4,-3:turn=90:pivot=0,0",
        "--circle 0,0:1:move=4,3:turn=30:axis=1,0,0",
        "--circle 4,0:0.5:move=0,3*t",
        "--circle 4,3:1:stop --circle 4,3:0.5",
        "--periodic 0,20 --circle 4,43:0.5",
    };
    save_meshes();
    for (size_t i = 0; i < 2 * COUNT_OF(holes); i++) {
        cr_assert_eq(table_read(THROW "-r %g -t 1.2 --aim 4,3 %s:stop%s", i % 2 ? 0 : 0.1, holes[i / 2],
                                i % 2 ? ":sensor" : ""),
                     1, "%s", holes[i / 2]);
        NEAR(number_at(0, "vx"), 4, 1e-9);
        NEAR(number_at(0, "vy"), 3, 1e-9);
        NEAR(number_at(0, "t"), 1, 1e-9);
    }
}

Test(hole, other_stops_still_stop) {
    const char *const scenes[] = {
        "--circle 4,3:0.5:stop --circle 2,1.5:0.5:stop",
        "--circle 2.2,1.5:2:stop:sensor",
        "--arc 4,3:0.5:1:359:stop",
        "--wall 5,2:3,2:3,4:5,4:stop",
        "--wall 3,2:3,4:5,4:5,4.5:2.5,4.5:2.5,1.5:5,1.5:5,2:closed:stop",
        "--curve '4+s*cos(s)/9,3+s*sin(s)/9:1:12:stop'",
        "--circle 1,0:0.7:revolve:move=4,3:stop",
        "--wall 0,2:1,2:1,4:revolve:move=4,0:stop",
        "--mesh open.obj:at=0,0,0.1:stop",
        "--plane 1,0:at=2,0:stop",
        "--periodic 2,1.5 --circle 0,0:0.1:stop --pos 0.8,0.6",
        "--circle '2,1.5:0.5:move=2*max(0,min(1,t-2)),1.5*max(0,min(1,t-2)):stop'",
    };
    save_meshes();
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        char command[256];
        snprintf(command, sizeof command, THROW "--aim 4,3 %s", scenes[i]);
        shell_refuses(command, 3, "no shot was found", "");
    }
}

Test(hole, one_that_comes_later_is_no_obstacle) {
    cr_assert_eq(table_read(THROW "--circle 4,9:0.5:move=0,-t:stop --aim 4,3"), 1);
    NEAR(number_at(0, "t"), 1, 1e-9);
}

// Of the throws at 15 and 75 degrees, the second rises to 4.67.
Test(hole, a_stop_round_the_start_too_is_an_arena) {
    cr_assert_eq(table_read("bounce --box -1,-1:9,3:stop --pos 0,0 -g 10 --speed 10 --aim 5,0"), 1);
    NEAR(number_at(0, "angle"), 15, 1e-9);
    cr_assert_eq(table_read("bounce --box 0,0:9,3:stop --pos 0,0 -g 10 --speed 10 --aim 5,0.01"), 1);
    cr_assert_eq(table_read("bounce --box 4,-1:9,3:stop --pos 0,0 -g 10 --speed 10 --aim 5,0"), 2);
    NEAR(number_at(1, "angle"), 75, 1e-9);
}

// The puck slows by 2 m/s in a second. The mesh is level at the start, and 0.5 lower at the target.
Test(hole, on_a_floor) {
    const char *puck = "bounce --plane 0,0,1:friction=0.2 -g 0,0,-10 --pos 0,0,0 -p 17";
    const char *const holes[] = {"--circle 4,3:0.5", "--sphere 4,3,0:0.5", "--box 3,2,0:5,4,1"};
    for (size_t i = 0; i < COUNT_OF(holes); i++) {
        cr_assert_eq(table_read("%s %s:stop --aim 4,3:rest -c speed", puck, holes[i]), 1, "%s", holes[i]);
        NEAR(number_at(0, "speed"), sqrt(2 * 2 * 5), 1e-9);
        cr_assert_eq(table_read("%s %s:stop:sensor --speed 5 --aim 4,3:flat", puck, holes[i]), 1);
        NEAR(number_at(0, "vx"), 4, 1e-9);
    }
    const char step[] = "v -1 -9 0\nv 1 -9 0\nv 1 9 0\nv -1 9 0\nf 1 2 3 4\n"
                        "v 1 -9 -.5\nv 9 -9 -.5\nv 9 9 -.5\nv 1 9 -.5\nf 5 6 7 8\n";
    write_file("step.obj", step, strlen(step));
    cr_assert_eq(table_read("bounce --mesh step.obj --sphere 4,3,-0.5:0.2:stop -g 0,0,-10 -e 0 --pos 0,0,0 "
                            "--speed 5 --aim 4,3:flat"),
                 1);
    NEAR(number_at(0, "vx"), 4, 1e-9);
}

// The red is sent along x. With the second hole, the thrown ball would have to cross it to get to the red.
Test(hole, another_ball_is_potted_but_does_not_pass_through) {
    const char *pool = "bounce -r 0.5 --pos 0,0 --speed 5 --ball 5,0:name=red";
    cr_assert_eq(table_read("%s --circle 9,0:1:stop:sensor --aim 9,0:ball=red", pool), 1);
    NEAR(number_at(0, "angle"), 0, 1e-6);
    NEAR(number_at(0, "t"), 8.0 / 5, 1e-9);
    char command[256];
    snprintf(command, sizeof command,
             "%s --wall 2,-1:2,3:10,3:10,-1:8,-1:8,2:3,2:3,-1:closed:stop:sensor --aim 9,0:ball=red", pool);
    shell_refuses(command, 3, "no shot was found", "too soon");
}

// Prints the tables of README.md. `make bench` runs it in a folder with ./bounce, the peers and the scene
// files.
#include "base/random.h"
#include "bench/measure.h"
#include "bench/workload.h"
#include "support/lumpy.h"

#include <stdlib.h>

#define IN_ROOM " --pos 0.5,0.5,0.5 -r 0.1 --vel 1,1.4142135623730951,1.7320508075688772"
#define ROOM                                                                                                 \
    "--plane 1,0,0 --plane 1,0,0,1 --plane 0,1,0 --plane 0,1,0,2 --plane 0,0,1 --plane 0,0,1,3" IN_ROOM
#define HEAVY " -g 9.81"
#define IN_MESH " --pos 0,0,0 --vel 1,1.37,0.71 -r 0.001"

enum { RUNS = 3 };

static FILE *create(const char *name) {
    FILE *file = fopen(name, "w");
    if (!file) {
        perror(name);
        exit(1);
    }
    return file;
}

// Returns the arguments that use it.
static const char *write_discs(int side) {
    FILE *file = create("discs.scene");
    for (int x = 1; x <= side; x++)
        for (int y = 1; y <= side; y++)
            fprintf(file, "circle %d,%d %g\n", x, y, DISC_RADIUS);
    fprintf(file, "box 0,0 %d,%d\npos %d.5,%d.5\nradius %g\n", side + 1, side + 1, side / 2, side / 2,
            BALL_RADIUS);
    fclose(file);
    return "discs.scene --speed 1 --angle 57.3";
}

static const char *write_shell(uint32_t rings) {
    Surfaces surfaces = {0};
    Problem problem;
    if (!lumpy_add(&surfaces, rings, 0.15, &problem))
        exit(1);
    const Mesh *mesh = surfaces.list.items->mesh;
    FILE *file = create("shell.obj");
    for (const Vec3 *at = mesh->vertices.items; at < mesh->vertices.items + mesh->vertices.count; at++)
        fprintf(file, "v %.9g %.9g %.9g\n", at->x, at->y, at->z);
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        const uint32_t *corner = mesh->triangles.items[i].corner;
        fprintf(file, "f %u %u %u\n", corner[0] + 1, corner[1] + 1, corner[2] + 1);
    }
    fclose(file);
    surfaces_free(&surfaces);
    return "--mesh shell.obj" IN_MESH;
}

// With start-up and loading taken off.
static double seconds_a_bounce(const char *scene, double count) {
    if (numbers_printed("./bounce %s -n %g --last -c bounces", scene, count).at[0] != count)
        return NAN;
    return (best_seconds(RUNS, "./bounce %s -n %g --last", scene, count) -
            best_seconds(RUNS, "./bounce %s -n 1 --last", scene)) /
           count;
}

static double peer_seconds(const char *peer) {
    double rate = NAN;
    for (int run = 0; run < RUNS; run++)
        rate = fmax(rate, numbers_printed("./peer_%s", peer).at[0]);
    return 1 / rate;
}

static void print_time(double seconds) {
    const int steps = seconds < 1e-6 ? 3 : seconds < 1e-3 ? 2 : seconds < 1;
    printf(" %.3g %s |", seconds * pow(1000, steps), (const char *[]){"s", "ms", "us", "ns"}[steps]);
}

static void compare(const char *work, double seconds, const char *other, double other_seconds) {
    printf("| %s |", work);
    print_time(seconds);
    printf(" %s |", other);
    if (isnan(other_seconds)) {
        puts(" not installed | |");
        return;
    }
    print_time(other_seconds);
    printf(" %.3g |\n", other_seconds / seconds);
}

static void measure_under_gravity(void) {
    const double room = seconds_a_bounce(ROOM HEAVY, 1e7), bare = peer_seconds("bare heavy");
    compare("a bounce under gravity in a room of six planes", room, "a bare C loop", bare);
    compare("the same", room, "SUNDIALS CVODE", peer_seconds("cvode heavy"));
    compare("the same as a `--box`", seconds_a_bounce("--box 0,0,0:1,2,3" IN_ROOM HEAVY, 1e7),
            "the bare loop", bare);
    compare("the same with friction", seconds_a_bounce(ROOM HEAVY " --friction 1e-9", 4e6), "the bare loop",
            bare);
    char discs[128];
    snprintf(discs, sizeof discs, "%s -g 1", write_discs(10));
    compare("a bounce among 100 discs under gravity", seconds_a_bounce(discs, 2e6), "without it",
            seconds_a_bounce(write_discs(10), 2e6));
}

static void measure_bounces(void) {
    const double room = seconds_a_bounce(ROOM, 2e7);
    compare("a bounce in the room without gravity", room, "a bare C loop", peer_seconds("bare"));
    compare("the same", room, "SUNDIALS CVODE", peer_seconds("cvode"));
    compare("a bounce among 10,000 discs", seconds_a_bounce(write_discs(DISC_SIDE), 2e6), "Chipmunk at 60 Hz",
            peer_seconds("chipmunk"));
    const double few_discs = seconds_a_bounce(write_discs(10), 4e6),
                 few_triangles = seconds_a_bounce(write_shell(16), 1e6);
    compare("a bounce among 1,000,000 discs", seconds_a_bounce(write_discs(1000), 8e6), "among 100",
            few_discs);
    compare("a bounce inside 1,000,000 triangles", seconds_a_bounce(write_shell(500), 1e6), "inside 1,000",
            few_triangles);
}

// Each disc wobbles about its place, out of step with the others.
static const char *write_wobbling_discs(int side) {
    FILE *file = create("wobbling.scene");
    for (int x = 1; x <= side; x++)
        for (int y = 1; y <= side; y++)
            fprintf(file, "circle %d,%d %g move=0.01*sin(t+%d),0\n", x, y, DISC_RADIUS, side * x + y);
    fprintf(file, "box 0,0 %d,%d\npos %d.5,%d.5\nradius %g\n", side + 1, side + 1, side / 2, side / 2,
            BALL_RADIUS);
    fclose(file);
    return "wobbling.scene --speed 1 --angle 57.3";
}

// In a file, a formula needs no quotes for the shell.
static void write_scene(const char *name, const char *text) {
    FILE *file = create(name);
    fputs(text, file);
    fclose(file);
}

static void measure_moving_surfaces(void) {
    write_scene("paddle.scene", "bar 0.5,0.5 0 0.6 turn=10*sin(t)\n");
    const double few = seconds_a_bounce(write_wobbling_discs(3), 1e5);
    compare("a bounce among 1,024 discs that move", seconds_a_bounce(write_wobbling_discs(32), 1e5),
            "among 9", few);
    char paddle[128];
    snprintf(paddle, sizeof paddle, "%s paddle.scene", write_discs(DISC_SIDE));
    compare("a bounce among 10,000 discs and a paddle", seconds_a_bounce(paddle, 2e6), "without the paddle",
            seconds_a_bounce(write_discs(DISC_SIDE), 2e6));
}

static void measure_curves(void) {
    const char *const ray = "--ellipse 0,0:5:3 --pos 2.5,0.3 --angle 70 --speed 1",
                      *ball = "./bounce %s --pos 2.5,0.3 --vel 1,3 -r 0.2 -g 9.81 -n 50000 --last",
                      *putt = "./bounce green.scene --heading %d --last";
    compare("a bounce of a ray in an ellipse", seconds_a_bounce(ray, 2e6), "in a circle",
            seconds_a_bounce("--circle 0,0:3 --pos 2.5,0.3 --angle 70 --speed 1", 2e6));
    compare("a bounce of a ball in an ellipse, under gravity",
            best_seconds(RUNS, ball, "--ellipse 0,0:5:3") / 5e4, "in a circle",
            best_seconds(RUNS, ball, "--circle 0,0:3") / 5e4);
    compare("a putt that lips out of a revolved cup, whole process", best_seconds(50, putt, 2),
            "one that misses it", best_seconds(50, putt, 20));
}

static void measure_in_air(void) {
    const double tennis = numbers_printed("./repeat <tennis.scene").at[0];
    compare("10 s of a tennis ball with drag and spin", tennis, "SciPy DOP853",
            numbers_printed("$PYTHON tennis.py").at[0]);
    const char *const golf =
        "./bounce golf-ball.scene --plane 0,1:stop --speed 55 --spin 746 --sweep angle:10:30:10000 --last -j 1 %s";
    compare("10,000 golf shots, with formulas for drag and lift", best_seconds(RUNS, golf, ""),
            "with constants", best_seconds(RUNS, golf, "--drag 0.0062 --magnus 0.00031"));
}

// With the placing of the balls and their first hits taken off.
static double seconds_a_hit(int side) {
    const char *const gas =
        "./bounce --periodic %d,%d,%d --random-balls %d:0,0,0:%d,%d,%d:speed=1.732 -r 0.5 --last -n %g";
    const int count = side * side * side / 2;
    return (best_seconds(RUNS, gas, side, side, side, count, side, side, side, 1.3e6) -
            best_seconds(RUNS, gas, side, side, side, count, side, side, side, 0.3e6)) /
           1e6;
}

static void measure_several_balls(void) {
    const double small = seconds_a_hit(28);
    compare("a hit in a gas of 10,976 spheres", small, "among 500", seconds_a_hit(10));
    compare("a hit in a gas of 108,000 spheres", seconds_a_hit(60), "among 10,976", small);
    compare("a pool break, to rest, whole process",
            best_seconds(50, "./bounce pool-table.scene break.scene --last"), "the cue ball alone",
            best_seconds(50, "./bounce pool-table.scene --vel 4,-1 --last"));
}

// Writes pile.scene, and discs.txt for the peer. The lattice has layers of across x deep, from this corner
// up.
static void write_pile(int count, int across, int deep, Vec3 corner) {
    FILE *scene = create("pile.scene"), *discs = create("discs.txt");
    Random random = {1};
    fprintf(scene, "gravity %g\nrestitution %g\nfriction %g\nrolling 0.02\n", ROOM_GRAVITY, PILE_RESTITUTION,
            PILE_FRICTION);
    for (int i = 0; i < count; i++) {
        const int cell[] = {i % across, i / across / deep, i / across % deep};
        const double play = (PILE_SPACING - 2 * PILE_RADIUS) / 2,
                     radius = random_between(&random, 0.8, 1) * PILE_RADIUS;
        Vec3 at = corner;
        for (int axis = 0; axis < (deep > 1 ? 3 : 2); axis++)
            at = vec3_madd(at, vec3_axis(axis),
                           PILE_SPACING * (cell[axis] + 0.5) + random_between(&random, -play, play));
        fprintf(scene, "ball %g,%g,%g radius=%g\n", at.x, at.y, at.z, radius);
        fprintf(discs, "%g %g %g\n", at.x, at.y, radius);
    }
    fclose(scene);
    fclose(discs);
}

static void compare_pile(const char *work, int count, int across) {
    char peer[64];
    write_pile(count, across, 1, (Vec3){0, 0.1, 0});
    snprintf(peer, sizeof peer, "chipmunk_pile %g <discs.txt", across * PILE_SPACING);
    compare(work,
            best_seconds(RUNS, "./bounce pile.scene --box 0,0:%g,99 -t %g --last", across * PILE_SPACING,
                         PILE_SECONDS),
            "Chipmunk at 500 Hz", peer_seconds(peer));
}

static void measure_piles(void) {
    compare_pile("200 discs settle", 200, 14);
    compare_pile("1,500 discs settle", 1500, 39);
    const char *const gas =
        "./bounce -r 0.2 --box 0,0:100,100 --random-balls 10000:0,0:100,100:speed=1 -t 3 --last --ball 50,50:mass=100:radius=%g";
    compare("a gas of 10,000 with a ball 80 times as wide", best_seconds(RUNS, gas, 16.0), "without it",
            best_seconds(RUNS, gas, 0.2));
}

static void print_time_and_memory(const char *work, const char *command) {
    const Usage usage = usage_of(command);
    printf("| %s |", work);
    print_time(usage.seconds);
    printf(" %.0f MB |\n", usage.megabytes);
}

static void measure_whole_runs(void) {
    print_time_and_memory("4,000 shots down the Galton board",
                          "./bounce galton.scene --sweep x:-0.25:0.31:4000 --last -j 1");
    print_time_and_memory("aiming a ball of the break at a pocket",
                          "./bounce pool-table.scene break.scene --aim 2.57,1.3:flat:ball=five -j 1");
    write_pile(50, 8, 1, (Vec3){-0.48, -0.42, 0});
    print_time_and_memory("50 discs in a drum", "./bounce pile.scene --circle 0,0:0.7:turn=60*t --last");
    write_pile(400, 20, 1, (Vec3){-1.2, 0.95, 0});
    print_time_and_memory(
        "400 discs through a hopper",
        "./bounce pile.scene --wall -1.2,5:-1.2,0.9:-0.35,0 --wall 1.2,5:1.2,0.9:0.35,0 --plane 0,1,0,-0.3:stop --last");
    const struct {
        int count, across, deep;
    } piles[] = {{1000, 32, 1}, {10000, 100, 1}, {1000, 10, 10}, {10000, 22, 22}};
    for (size_t i = 0; i < sizeof piles / sizeof *piles; i++) {
        char work[64], command[128];
        const double width = piles[i].across * PILE_SPACING;
        write_pile(piles[i].count, piles[i].across, piles[i].deep, (Vec3){0, 0.1, 0});
        snprintf(work, sizeof work, "%d %s settle", piles[i].count, piles[i].deep > 1 ? "spheres" : "discs");
        snprintf(command, sizeof command, "./bounce pile.scene --box 0,0,-%g:%g,99,%g -t %g --last",
                 piles[i].deep > 1 ? 0 : width, width, width, PILE_SECONDS);
        print_time_and_memory(work, command);
    }
}

static void measure_the_rest(void) {
    const double rows = best_seconds(
        RUNS, "./bounce --pos .1,.2,.3 --vel 1.234,2.345,3.456 -g .01234,-.02345,.03456 -t 400 --dt 1e-4");
    compare("a whole CSV row", rows / 4e6, "`std::to_chars` on its 7 numbers", peer_seconds("to_chars"));
    const char *const sweep = "./bounce %s --sweep angle:0:360:20000 -n 200 --last -j %d",
                      *discs = write_discs(10);
    compare("20,000 shots on two threads", best_seconds(RUNS, sweep, discs, 2), "on one",
            best_seconds(RUNS, sweep, discs, 1));
    compare("the first example, whole process", best_seconds(300, "./bounce --plane 0,1,0 --vel 1,-2,1"),
            "`true`", best_seconds(300, "true"));
}

static void measure_aiming(void) {
    const char *const
        table = "./bounce --box 0,0:2,1 -r 0.03 --pos 0.53,0.31 --speed 1 --aim 1.71,0.83 -n 3 -j %d",
        *room =
            "./bounce --box 0,0,0:4,3,5 --pos 1,1.2,0.7 --speed 12 --aim 3.1,2,4.2 -n 2 -g 9.81 -e 0.8 -j %d";
    compare("aiming 25 bank shots on a table", best_seconds(RUNS, table, 2), "on one thread",
            best_seconds(RUNS, table, 1));
    compare("aiming in a 3D room with gravity and two bounces", best_seconds(RUNS, room, 2), "on one thread",
            best_seconds(RUNS, room, 1));
}

static void print_error_in_room(bool heavy, double time) {
    double (*const error)(int, double, double) = heavy ? heavy_room_error : room_error;
    const Printed end =
        numbers_printed("./bounce " ROOM "%s -t %g --last -p 17 -c x,y,z,bounces", heavy ? HEAVY : "", time);
    printf("| position in the room after %.0f bounces%s | %.1e |\n", end.at[3], heavy ? " under gravity" : "",
           hypot(hypot(error(0, time, end.at[0]), error(1, time, end.at[1])), error(2, time, end.at[2])));
}

static void print_error(const char *what, const char *arguments, double exact) {
    printf("| %s | %.1e |\n", what, fabs(numbers_printed("./bounce -p 17 %s", arguments).at[0] - exact));
}

static void measure_errors(void) {
    print_error_in_room(true, ROOM_SECONDS);
    printf("| the same by CVODE | %.1e |\n", numbers_printed("./peer_cvode heavy").at[1]);
    print_error_in_room(true, 3e5);
    print_error_in_room(false, 4e5);
    print_error("time at which a dropped ball lies still", "--plane 0,1 --pos 0,5 -g 10 -e 0.8 --last -c t",
                9);
    print_error("height at which a ball leaves a smooth dome",
                "--sphere 0,0,0:0.9 -r 0.1 --vel 2,0 -g 10 -c y,event | grep leave", 0.8);
    print_error("depth of a fall with drag after 10 s", "--pos 0,0 -g 10 --drag 0.025 --last -c y",
                -40 * log(cosh(5)));
    print_error("time at which a puck stops that is pushed across a slope",
                "--plane 3,4 --pos 0,0 --vel 0,0,7 -g 10 --friction 1 --last -c t", 2);
}

int main(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    puts("| work | takes | against | which takes | times the speed |\n|---|--:|---|--:|--:|");
    measure_under_gravity();
    measure_bounces();
    measure_moving_surfaces();
    measure_curves();
    measure_in_air();
    measure_several_balls();
    measure_piles();
    measure_the_rest();
    measure_aiming();
    puts("\n| whole run | takes | memory |\n|---|--:|--:|");
    measure_whole_runs();
    puts("\n| what | error |\n|---|--:|");
    measure_errors();
}

// The long runs behind "never loses the ball". The tests run a slice of the same.
#include "support/audit.h"
#include "support/ball_box.h"
#include "support/room.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Seconds of processor time for one room. Friction or air can leave an elastic ball hopping a million
// times just above --settle, which is no hang; so there each bounce adds to the allowance.
#define ROOM_SECONDS_MAX 1.0
#define BOUNCE_SECONDS_MAX 2e-5

// The same for a room that moves, where a ball may rattle in a cusp; for a curved one, where it may whirl in
// a funnel or just fill a bend; and for a box of balls, with the audit.
#define MOVING_SECONDS_MAX 20.0
#define CURVED_SECONDS_MAX 10.0
#define BOX_SECONDS_MAX 20.0

static const char *const kind_names[2][ROOM_KINDS] = {
    {"ideal", "real", "damped", "moving"}, {"curved-ideal", "curved-real", "curved-damped", "curved-moving"}};

// With --untimed no run is too slow, so that the result is the same on any machine.
static bool is_timed = true;

static double seconds_to_run(Trial *trial, double *bounces) {
    Records last;
    const clock_t start = clock();
    trial_record(trial, ROWS_LAST, &last);
    *bounces = last.count > 0 ? (double)last.items->row.bounces : 0;
    free(last.items);
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

static double seconds_allowed(RoomKind kind, bool is_curved, double bounces) {
    return (kind == ROOM_MOVING ? MOVING_SECONDS_MAX
            : is_curved         ? CURVED_SECONDS_MAX
                                : ROOM_SECONDS_MAX) +
           (kind == ROOM_IDEAL ? 0 : BOUNCE_SECONDS_MAX * bounces);
}

static int soak_rooms(RoomKind kind, bool is_curved, uint64_t count, uint64_t first) {
    int faults = 0;
    double slowest = 0, total = 0;
    for (uint64_t seed = first; seed < first + count; seed++) {
        Trial trial;
        Room room;
        (is_curved ? room_open_curved : room_open)(&trial, &room, kind, seed);
        double bounces;
        const double seconds = seconds_to_run(&trial, &bounces);
        bool ok = audit_room(&trial, kind);
        if (ok && is_timed && seconds > seconds_allowed(kind, is_curved, bounces))
            ok = FAIL(&trial.problem, "took %.1f s", seconds);
        if (!ok)
            printf("%s room %" PRIu64 ": %s\n", kind_names[is_curved][kind], seed, trial.problem.text);
        faults += !ok;
        slowest = larger(slowest, seconds);
        total += seconds;
        trial_close(&trial);
    }
    printf("%" PRIu64 " %s rooms: %d faults; %.1f ms on average, %.0f ms at most\n", count,
           kind_names[is_curved][kind], faults, 1e3 * total / (double)count, 1e3 * slowest);
    return faults > 0;
}

static int soak_boxes(bool moves, uint64_t count, uint64_t first) {
    int faults = 0;
    double slowest = 0, total = 0;
    for (uint64_t seed = first; seed < first + count; seed++) {
        Trial trial;
        BallBox box;
        ball_box_open(&trial, &box, moves, seed);
        const clock_t start = clock();
        bool ok = ball_box_audit(&trial, &box);
        const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        if (ok && is_timed && seconds > BOX_SECONDS_MAX)
            ok = FAIL(&trial.problem, "took %.1f s", seconds);
        if (!ok)
            printf("box %" PRIu64 ": %s\n", seed, trial.problem.text);
        faults += !ok;
        slowest = larger(slowest, seconds);
        total += seconds;
        trial_close(&trial);
    }
    printf("%" PRIu64 " %s of balls: %d faults; %.1f ms on average, %.0f ms at most\n", count,
           moves ? "shakers" : "boxes", faults, 1e3 * total / (double)count, 1e3 * slowest);
    return faults > 0;
}

static int show_box(bool moves, uint64_t seed) {
    Trial trial;
    BallBox box;
    ball_box_open(&trial, &box, moves, seed);
    trial_close(&trial);
    return fputs(box.room.text, stdout) == EOF;
}

static int soak_shells(bool are_curved, uint64_t bounces) {
    const int first = are_curved ? FIRST_CURVED_SHELL : 0,
              end = are_curved ? SHELL_CASES : FIRST_CURVED_SHELL;
    int faults = 0;
    for (int shell_case = first; shell_case < end; shell_case++) {
        Problem problem;
        if (!audit_shell(shell_case, bounces / (uint64_t)(end - first) + 1, &problem)) {
            puts(problem.text);
            faults++;
        }
    }
    printf("%" PRIu64 " bounces in closed %s: %d faults\n", bounces,
           are_curved ? "curves and shells of revolution" : "shells", faults);
    return faults > 0;
}

static int soak_decimals(uint64_t count) {
    Problem problem;
    const bool ok = audit_decimal(count / DECIMALS_A_ROUND + 1, &problem);
    printf("%" PRIu64 " numbers against snprintf: %s\n", count, ok ? "no fault" : problem.text);
    return !ok;
}

static int show_room(RoomKind kind, bool is_curved, uint64_t seed) {
    Trial trial;
    Room room;
    (is_curved ? room_open_curved : room_open)(&trial, &room, kind, seed);
    trial_close(&trial);
    return fputs(room.text, stdout) == EOF;
}

static uint64_t number(const char *text) {
    return strtoull(text, NULL, 10);
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (argc > 1 && strcmp(argv[1], "--untimed") == 0) {
        is_timed = false;
        argc--;
        argv++;
    }
    if (argc == 3 && (strcmp(argv[1], "shells") == 0 || strcmp(argv[1], "curves") == 0))
        return soak_shells(strcmp(argv[1], "curves") == 0, number(argv[2]));
    if (argc == 3 && strcmp(argv[1], "decimals") == 0)
        return soak_decimals(number(argv[2]));
    const bool shakers = argc > 2 && strcmp(argv[1], "shakers") == 0;
    if (shakers || (argc > 2 && strcmp(argv[1], "boxes") == 0))
        return argc == 4 && strcmp(argv[2], "show") == 0
                   ? show_box(shakers, number(argv[3]))
                   : soak_boxes(shakers, number(argv[2]), argc > 3 ? number(argv[3]) : 0);
    for (int i = 0; argc > 2 && i < 2 * ROOM_KINDS; i++) {
        const RoomKind kind = (RoomKind)(i % ROOM_KINDS);
        const bool is_curved = i >= ROOM_KINDS;
        if (strcmp(argv[1], kind_names[is_curved][kind]) != 0)
            continue;
        if (argc == 4 && strcmp(argv[2], "show") == 0)
            return show_room(kind, is_curved, number(argv[3]));
        return soak_rooms(kind, is_curved, number(argv[2]), argc > 3 ? number(argv[3]) : 0);
    }
    fputs(
        "usage: soak [--untimed] KIND COUNT [FIRST_SEED] | KIND show SEED | shells|curves BOUNCES | decimals COUNT\n"
        "A KIND is a room that is ideal, real, damped or moving, or curved-ideal and so on; or boxes or shakers, of many balls.\n",
        stderr);
    return 2;
}

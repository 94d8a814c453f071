// The long runs behind "never loses the ball". The tests run a slice of the same.
#include "support/audit.h"
#include "support/room.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Seconds of processor time for one room.
#define ROOM_SECONDS_MAX 1.0

static double seconds_to_run(Trial *trial) {
    Records last;
    const clock_t start = clock();
    trial_record(trial, ROWS_LAST, &last);
    free(last.items);
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

static int soak_rooms(uint64_t count, uint64_t first) {
    int faults = 0;
    double slowest = 0, total = 0;
    for (uint64_t seed = first; seed < first + count; seed++) {
        Trial trial;
        Room room;
        room_open(&trial, &room, seed);
        const double seconds = seconds_to_run(&trial);
        bool ok = audit_room(&trial);
        if (ok && seconds > ROOM_SECONDS_MAX)
            ok = FAIL(&trial.problem, "took %.1f s", seconds);
        if (!ok)
            printf("room %" PRIu64 ": %s\n", seed, trial.problem.text);
        faults += !ok;
        slowest = larger(slowest, seconds);
        total += seconds;
        trial_close(&trial);
    }
    printf("%" PRIu64 " rooms: %d faults; %.1f ms on average, %.0f ms at most\n", count, faults,
           1e3 * total / (double)count, 1e3 * slowest);
    return faults > 0;
}

static int soak_shells(uint64_t bounces) {
    int faults = 0;
    for (int shell_case = 0; shell_case < SHELL_CASES; shell_case++) {
        Problem problem;
        if (!audit_shell(shell_case, bounces / SHELL_CASES + 1, &problem)) {
            puts(problem.text);
            faults++;
        }
    }
    printf("%" PRIu64 " bounces in closed shells: %d faults\n", bounces, faults);
    return faults > 0;
}

static int show_room(uint64_t seed) {
    Trial trial;
    Room room;
    room_open(&trial, &room, seed);
    trial_close(&trial);
    return fputs(room.text, stdout) == EOF;
}

int main(int argc, char **argv) {
    const uint64_t number = argc > 2 ? strtoull(argv[2], NULL, 10) : 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (argc > 2 && strcmp(argv[1], "rooms") == 0)
        return soak_rooms(number, argc > 3 ? strtoull(argv[3], NULL, 10) : 0);
    if (argc == 3 && strcmp(argv[1], "shells") == 0)
        return soak_shells(number);
    if (argc == 3 && strcmp(argv[1], "show") == 0)
        return show_room(number);
    fputs("usage: soak rooms COUNT [FIRST_SEED] | soak shells BOUNCES | soak show SEED\n", stderr);
    return 2;
}

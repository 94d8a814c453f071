// A seeded slice of `make soak`.
#include "harness/shell.h"
#include "support/audit.h"
#include "support/room.h"

#include <glob.h>

static void check_room(RoomKind kind, uint64_t seed) {
    Trial trial;
    Room room;
    room_open(&trial, &room, kind, seed);
    cr_assert(audit_room(&trial, kind), "room %lu: %s\n%s", (unsigned long)seed, trial.problem.text,
              room.text);
    trial_close(&trial);
}

Test(promises, hold_in_random_rooms) {
    for (uint64_t seed = 0; seed < 600; seed++)
        check_room(ROOM_IDEAL, seed);
}

Test(promises, hold_with_friction_spin_and_air) {
    for (uint64_t seed = 0; seed < 200; seed++)
        check_room(ROOM_REAL, seed);
}

Test(promises, rolling_resistance_brings_the_ball_to_rest) {
    for (uint64_t seed = 0; seed < 200; seed++)
        check_room(ROOM_DAMPED, seed);
}

Test(promises, hold_in_rooms_that_shake_and_tumble) {
    for (uint64_t seed = 0; seed < 200; seed++)
        check_room(ROOM_MOVING, seed);
}

Test(promises, hold_among_curves_and_revolved_surfaces) {
    for (uint64_t seed = 0; seed < 128; seed++) {
        const RoomKind kind = (RoomKind)(seed / 32);
        Trial trial;
        Room room;
        room_open_curved(&trial, &room, kind, seed);
        cr_assert(audit_room(&trial, kind), "%s\n%s", trial.problem.text, room.text);
        trial_close(&trial);
    }
}

// The README beside them says what they hold.
static void check_hard_rooms(RoomKind kind, const char *pattern) {
    glob_t files;
    cr_assert_eq(glob(pattern, 0, NULL, &files), 0, "no %s", pattern);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        Trial trial;
        char *text = read_file(files.gl_pathv[i]);
        cr_assert(trial_open(&trial, text) && audit_room(&trial, kind), "%s: %s", files.gl_pathv[i],
                  trial.problem.text);
        trial_close(&trial);
        free(text);
    }
    globfree(&files);
}

Test(promises, hold_in_the_hardest_rooms_known) {
    check_hard_rooms(ROOM_IDEAL, "tests/data/hard-rooms/ideal-*.scene");
}

Test(promises, hold_in_the_hardest_rooms_known_with_friction) {
    check_hard_rooms(ROOM_REAL, "tests/data/hard-rooms/real-*.scene");
    check_hard_rooms(ROOM_DAMPED, "tests/data/hard-rooms/damped-*.scene");
    check_hard_rooms(ROOM_MOVING, "tests/data/hard-rooms/moving-*.scene");
}

Test(promises, nothing_leaks_from_a_closed_shell) {
    for (int shell_case = 0; shell_case < SHELL_CASES; shell_case++) {
        Problem problem;
        cr_assert(audit_shell(shell_case, shell_case < FIRST_CURVED_SHELL ? 10000 : 2000, &problem), "%s",
                  problem.text);
    }
}

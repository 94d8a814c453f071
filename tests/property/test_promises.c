// A seeded slice of `make soak`.
#include "harness/check.h"
#include "support/audit.h"
#include "support/room.h"

static void check_room(RoomKind kind, uint64_t seed) {
    Trial trial;
    Room room;
    room_open(&trial, &room, kind, seed);
    cr_assert(audit_room(&trial, &room), "room %lu: %s\n%s", (unsigned long)seed, trial.problem.text,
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

// Pinches with no room, cusps, creases through a tangent point, and points sliding round sharp edges.
Test(promises, hold_in_the_hardest_rooms_known) {
    const uint64_t seeds[] = {628,    716,     726,     918,     2781,    2982,    4212,   5254,  6246,
                              7342,   7490,    14110,   27598,   39754,   49004,   68431,  69127, 237318,
                              261084, 1004478, 1037594, 1046602, 1056186, 2079727, 2113558};
    for (size_t i = 0; i < COUNT_OF(seeds); i++)
        check_room(ROOM_IDEAL, seeds[i]);
}

// Jams, a slip that only just begins, and last bounces under a force that changes.
Test(promises, hold_in_the_hardest_rooms_known_with_friction) {
    const uint64_t rough[] = {7026, 7798, 10182}, damped[] = {652, 926, 1872, 3395, 3830, 6748, 25108, 36523};
    for (size_t i = 0; i < COUNT_OF(rough); i++)
        check_room(ROOM_REAL, rough[i]);
    for (size_t i = 0; i < COUNT_OF(damped); i++)
        check_room(ROOM_DAMPED, damped[i]);
}

Test(promises, nothing_leaks_from_a_closed_shell) {
    for (int shell_case = 0; shell_case < SHELL_CASES; shell_case++) {
        Problem problem;
        cr_assert(audit_shell(shell_case, 10000, &problem), "%s", problem.text);
    }
}

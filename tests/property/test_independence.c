// A ball, a surface or a sensor that is never touched changes nothing.
#include "harness/check.h"
#include "support/ball_box.h"
#include "support/maker.h"

// A box is chaotic, so the runs are compared before a rounding has had the time to grow.
#define DURATION 0.7
#define TOLERANCE 1e-6

// The solver's tolerances follow the size of the scene, and so this wall is in every run.
#define FAR_WALL "wall -99,-99 99,-99"

// The boxes lie within 12 of the origin.
static const char *const bystanders[] = {
    "ball 50,0.5 radius=0.5\nball 50,1.5 radius=0.5\nwall 45,0 55,0\n",
    "ball -30,40 radius=3 vel=-2,1\n",
    "circle 40,5 2 turn=90*t\n",
    "wall -20,0 -20,9 move=sin(7*t),0\n",
    "wall -1,3.3 13,3.3 sensor\n",
};

static Records last_rows(const Room *box, const char *more) {
    Room room = *box;
    Trial trial;
    Records records;
    say(&(Maker){.room = &room}, FAR_WALL "\ntime %g\n%s", DURATION, more);
    cr_assert(trial_open(&trial, room.text), "%s\n%s", trial.problem.text, room.text);
    cr_assert(trial_record(&trial, ROWS_LAST, &records), "%s\n%s", trial.problem.text, room.text);
    trial_close(&trial);
    return records;
}

static Vec3 place_of(const Records *records, uint32_t ball) {
    const Record *record = records->items;
    while (record->row.ball != ball)
        record++;
    return record->row.position;
}

Test(independence, what_is_never_touched_changes_nothing) {
    for (uint64_t seed = 1; seed < 100; seed += 2) {
        Trial trial;
        BallBox box;
        ball_box_open(&trial, &box, false, seed);
        trial_close(&trial);
        if (box.periodic)
            continue;
        const Records alone = last_rows(&box.room, "");
        for (size_t i = 0; i < COUNT_OF(bystanders); i++) {
            const Records together = last_rows(&box.room, bystanders[i]);
            for (uint32_t ball = 0; ball < alone.count; ball++)
                cr_assert_lt(vec3_distance(place_of(&alone, ball), place_of(&together, ball)), TOLERANCE,
                             "box %d, ball%u, with %s", (int)seed, ball + 1, bystanders[i]);
            free(together.items);
        }
        free(alone.items);
    }
}

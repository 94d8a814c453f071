#include "app/app.h"
#include "harness/check.h"
#include "support/room.h"

#include <stdlib.h>

static Row last_row(Trial *trial) {
    Records records;
    cr_assert(trial_record(trial, ROWS_LAST, &records) && records.count == 1);
    const Row row = records.items[0].row;
    free(records.items);
    return row;
}

Test(scene_text, gives_the_same_run_bit_for_bit) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        Trial trial, copy;
        Room room;
        (seed % 5 ? room_open : room_open_curved)(&trial, &room, seed % 3 ? ROOM_REAL : ROOM_IDEAL, seed);
        FILE *file = fmemopen(room.text, sizeof room.text, "w");
        cr_assert(scene_text_write(file, &trial.request, 0, &trial.problem));
        fclose(file);
        cr_assert(trial_open(&copy, room.text), "%s", copy.problem.text);
        const Row want = last_row(&trial), got = last_row(&copy);
        cr_assert(got.time == want.time && vec3_equal(got.position, want.position) &&
                      vec3_equal(got.velocity, want.velocity),
                  "%s", room.text);
        trial_close(&trial);
        trial_close(&copy);
    }
}

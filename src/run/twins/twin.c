#include "run/twins/twin.h"

#include <stdlib.h>

// A twin may take each tie of the run as two steps, and may need a few thousand more to end a chatter.
enum { ALLOWED_FACTOR = 2, SPARE_STEPS = 4096, SPARE_STEPS_PER_BALL = 16 };

static const Sink silence = {ROWS_LAST, .write = sink_ignore_row};

// It may count its bounces otherwise than the run, so it has no limit on them.
bool twin_open(Twin *twin, const DriverKind *kind, const DriverSetup *setup, uint64_t seed,
               Problem *problem) {
    *twin = (Twin){
        *setup->shot, .offsets = memory_new(shot_ball_count(setup->shot), sizeof *twin->offsets), {seed}};
    twin->shot.schedule.bounces = 0;
    twin->driver = kind->open(
        &(DriverSetup){setup->geometry, &twin->shot, &silence, true, setup->is_perturbed}, problem);
    return twin->driver;
}

void twin_close(Twin *twin) {
    if (twin->driver)
        twin->driver->kind->close(twin->driver);
    free(twin->offsets);
}

uint64_t twin_allowance(const Twin *twin, uint64_t steps) {
    return ALLOWED_FACTOR * steps + SPARE_STEPS +
           SPARE_STEPS_PER_BALL * (uint64_t)shot_ball_count(&twin->shot);
}

bool twin_run(Twin *twin, Pause pause) {
    Problem ignored;
    return twin->driver->kind->run(twin->driver, pause, &ignored);
}

bool twin_displace(Twin *twin) {
    Problem ignored;
    return twin->driver->kind->displace(twin->driver, twin->offsets, &ignored);
}

bool twin_copy(Twin *twin, const Driver *run, real time) {
    Problem ignored;
    return twin->driver->kind->copy(twin->driver, run, time, twin->offsets, &ignored);
}

real twin_scene_size(const DriverSetup *setup) {
    return larger(larger(setup->geometry->solids.size, vec3_largest(setup->geometry->period)),
                  setup->shot->ball.radius);
}

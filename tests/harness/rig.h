// One ball on the bare stepper, with no driver, fast path or observer.
#ifndef HARNESS_RIG_H
#define HARNESS_RIG_H

#include "engine/resolve.h"
#include "harness/check.h"
#include "support/trial.h"

typedef struct {
    Trial trial;
    Model model;
    Scratch scratch;
    BallState ball;
    Resolution resolution; // the last
    Prediction prediction; // the last
    long double clock;
} Rig;

// The scene is the text of a file, with | for a line break. The ball is not yet resolved.
void rig_open(Rig *rig, const char *scene);

// The same for a trial that is open.
void rig_begin(Rig *rig);

void rig_close(Rig *rig);

// Resolves the ball, and predicts its next segment.
void rig_look_ahead(Rig *rig);

// Advances the ball along that segment, up to this time on the clock.
void rig_advance(Rig *rig, double until);

// Both, again and again, until the clock shows this time.
void rig_run(Rig *rig, double until);

// Finds what the ball touches where it is, and returns the solver that holds it.
ContactSolver *rig_touch(Rig *rig);

#endif

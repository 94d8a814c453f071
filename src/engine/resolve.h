// What the surfaces do to the ball at one instant: stop it, crush it, bounce it, or bear it.
#ifndef ENGINE_RESOLVE_H
#define ENGINE_RESOLVE_H

#include "engine/predict.h"
#include "engine/zeno.h"

typedef struct {
    bool has_event;  // a bounce, a stop or a crush
    bool has_broken; // a surface, by that bounce
    Event event;
    real endless_hop;  // see chatter_note
    real speed_error;  // see settling_begin
    bool is_untouched; // by any surface
    bool is_clear;     // it is untouched, or leaves its one contact at more than a grazing angle
    // The lasting contact of a ball that is not clear is confirmed by a prediction. It is the one that
    // `predict` would now make, so a driver need not make it again.
    bool has_prediction;
    Prediction prediction;
} Resolution;

// Fails if the ball is found inside a surface, or a surface cannot be followed.
bool resolve(const Model *model, BallState *ball, Scratch *scratch, Resolution *resolution, Problem *problem);

#endif

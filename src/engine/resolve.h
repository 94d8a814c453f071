// What the surfaces do to the ball at one instant: stop it, crush it, bounce it, or bear it.
#ifndef ENGINE_RESOLVE_H
#define ENGINE_RESOLVE_H

#include "engine/event.h"
#include "engine/predict.h"
#include "engine/zeno.h"

// A ball is clear if it touches nothing, or leaves one surface at more than a grazing angle.
typedef struct {
    bool clear;
    const Primitive *from; // that surface, or NULL
    real speed;            // away from it; infinite without one
    bool convex;           // see primitive_is_convex_from
} Separation;

typedef struct {
    bool has_event;  // a bounce, a stop or a crush
    bool has_broken; // a surface, by that bounce
    Event event;
    real endless_hop; // see chatter_note
    real speed_error; // see settling_begin
    Separation separation;
    // The lasting contact of a ball that is not clear is confirmed by a prediction. It is the one that
    // `predict` would now make, so a driver need not make it again.
    bool has_prediction;
    Prediction prediction;
} Resolution;

// Fails if the ball is found inside a surface, or a surface cannot be followed.
bool resolve(const Model *model, BallState *ball, Scratch *scratch, Resolution *resolution, Problem *problem);

// Makes the resolution's prediction, unless it has one. Fails if the forces cannot be followed.
bool resolution_predict(Resolution *resolution, const Model *model, const BallState *ball, Scratch *scratch,
                        Problem *problem);

// The event that ends a segment at rest, which follows the last `resolve` with this scratch.
void resolve_rest(const Model *model, const Segment *segment, const Scratch *scratch, Event *rest);

#endif

// The stepper's look ahead. It changes nothing but its result, which can be thrown away.
#ifndef ENGINE_PREDICT_H
#define ENGINE_PREDICT_H

#include "engine/segment.h"
#include "engine/state.h"

typedef struct {
    Segment segment;
    Hit hit;       // as collision detection found it
    BallState end; // the ball as it is, if the segment has no end
} Prediction;

// For a ball that has been resolved. False if its forces change too fast to follow.
bool predict(const Model *model, const BallState *ball, Scratch *scratch, Prediction *prediction);

// Moves the ball that the prediction was made for to this time since the segment began, or to the segment's
// end if that is sooner. It must then be resolved. Returns the time that has passed, which is a little more
// than was asked for if a point was then within the RESOLUTION of its hit.
real advance(const Model *model, BallState *ball, const Prediction *prediction, real time);

#endif

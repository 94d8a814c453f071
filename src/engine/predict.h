// The engine's look ahead. It changes nothing but its result, which can be thrown away.
#ifndef ENGINE_PREDICT_H
#define ENGINE_PREDICT_H

#include "dynamics/motion.h"
#include "engine/state.h"

// The ball's path from one instant at which something must be decided to the next.
typedef struct {
    Motion motion; // of the true centre. Its path ends where the segment does, which may be never.
    ActiveSet active;
    Body start;
    Sum clock;          // at its start
    real size;          // of the scene, by its end
    real settling_time; // see Settling
    real travel;        // a bound on how far any point of the ball gets
    bool is_brief;      // friction has let it last far less than the time in which the motion changes
    bool at_rest;       // nothing will move the ball again, unless a surface moves
} Segment;

static inline real segment_duration(const Segment *segment) {
    return segment->motion.path.end * segment->motion.path.unit;
}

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

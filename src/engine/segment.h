// A segment: the ball's path from one instant at which something must be decided to the next.
#ifndef ENGINE_SEGMENT_H
#define ENGINE_SEGMENT_H

#include "dynamics/motion.h"
#include "engine/body.h"

typedef struct {
    Motion motion; // of the true centre. Its path ends where the segment does, which may be never.
    ActiveSet active;
    Body start;
    Sum clock;          // at its start
    real size;          // of the scene, by its end
    real settling_time; // see Settling
    real travel;        // a bound on how far any point of the ball gets
    bool is_brief;      // friction has let it last far less than the time in which the motion changes
    bool unobstructed;  // it ends without a hit or a restart
    bool at_rest;       // nothing will move the ball again, unless a surface moves
} Segment;

static inline real segment_duration(const Segment *segment) {
    return segment->motion.path.end * segment->motion.path.unit;
}

#endif

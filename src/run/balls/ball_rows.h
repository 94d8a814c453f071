// The rows of several balls. Those of one instant are gathered, and written in the order of the balls, with
// one bounce for each ball however many hits it had.
#ifndef RUN_BALLS_BALL_ROWS_H
#define RUN_BALLS_BALL_ROWS_H

#include "run/balls/island/island.h"

typedef struct {
    uint32_t ball, order;
    uint64_t bounces;
    Event event;
} QueuedRow;

// A ball that has had its bounce at this instant, and its place in the queue if it is there.
typedef struct {
    uint32_t ball, row;
} Bounced;

typedef struct {
    System *system;
    const Sink *sink;
    real instant;
    ARRAY(QueuedRow) queue;
    ARRAY(Bounced) bounced;
    uint64_t bounces; // instants that have had one
    uint64_t rests;   // rows
    real latest;      // the time of the latest row that is no sample
    uint64_t next_sample;
    Sum *distances;    // NULL, or each ball's up to the start of its path
    TimedEvent **last; // NULL, or each ball's latest event that may be its last
    Island island;     // for taking the overlaps out of rows
    Report report;     // for the sink to ask about the path that it is given
    bool started, finished;
} BallRows;

void ball_rows_open(BallRows *rows, System *system, const Sink *sink);

// Writes the rows that a failed run still holds.
void ball_rows_close(BallRows *rows);

// Before any path changes at this time: writes all that comes earlier.
void ball_rows_advance(BallRows *rows, real time);

// False if a bounce is only counted, so that its event need not be made.
static inline bool ball_rows_tell_bounces(const BallRows *rows) {
    return rows->sink->rows == ROWS_ALL || rows->sink->rows == ROWS_EVENTS;
}

static inline bool ball_rows_have_all_bounces(const BallRows *rows) {
    const uint64_t limit = rows->system->shot->schedule.bounces;
    return limit > 0 && rows->bounces >= limit;
}

void ball_rows_add(BallRows *rows, uint32_t ball, const Event *event);

// A hit of a ball that is yet to be launched from it, on a surface or on another ball. The normal is towards
// the ball, and `incoming` is its velocity over the other.
void ball_rows_add_hit(BallRows *rows, uint32_t ball, const Primitive *primitive, Vec3 normal, Vec3 incoming);
void ball_rows_add_pair(BallRows *rows, uint32_t ball, uint32_t other, Vec3 normal, Vec3 incoming);

// The state of a ball as the row of an event has it now, in true coordinates.
Kinematics ball_rows_event_state(BallRows *rows, uint32_t ball);

// The ball's path ends now.
void ball_rows_end_path(BallRows *rows, uint32_t ball);

// Ends the run at this time, with an `end` or an `escape` for each ball that still moves, or with neither if
// the kind is EVENT_BOUNCE.
void ball_rows_finish(BallRows *rows, EventKind kind, real time);

#endif

// The row writer, for any number of balls. It turns events into the rows that the sink asked for, with the
// samples between them, and hands each path to the sink's `trace`.
//
// The events of one ball come in order, and are written at once. Those of several balls are gathered until
// their instant is over, and are then written in the order of the balls.
#ifndef OBSERVE_REPORT_H
#define OBSERVE_REPORT_H

#include "observe/row.h"

// A ball's path from one instant to the next, in true coordinates.
typedef struct {
    Trajectory path, spin;   // of its centre, and by the same s
    const Trajectory *force; // of the surfaces, in an island's step; else NULL, and it follows from the path
    Sum clock, distance;     // at its start
} SampledPath;

// An event at a place s on a path.
typedef struct {
    real s, time;
    bool is_last; // of the ball
    Event event;
} TimedEvent;

// Several balls keep their own paths, and the writer asks for them when a row needs one.
typedef struct {
    void *context;
    void (*path)(void *context, uint32_t ball, SampledPath *path); // sets all but the distance
    Kinematics (*state)(void *context, uint32_t ball, real time);  // as a row shows it
} PathSource;

// What the rows have told of one ball.
typedef struct {
    uint64_t bounces;
    uint64_t instant;    // the number of the instant at which it last bounced, or left the run
    uint32_t bounce_row; // the place of that bounce in the queue
    bool rests, has_left;
} BallRows;

typedef struct {
    uint32_t ball, order;
    uint64_t bounces;
    Event event;
} QueuedRow;

typedef struct Report {
    const Geometry *geometry;
    const Shot *shot;
    const Sink *sink;
    Breakage breakage;
    SampledPath now; // the path that rows are being written on
    uint32_t ball;   // whose path that is
    Row latest;      // the latest row that is no sample; of several balls, only its time is kept
    real first;      // the time before which no row is written
    uint64_t next_sample;
    uint64_t bounces; // as --bounces counts them: several balls have one for each instant with any
    bool has_rows;    // any has been written
    bool finished;    // the last row is out, or the sink wants no more

    // Of one ball. With no time limit, the run may turn out to have ended with its latest event, so the
    // paths since then are held back with their samples unwritten.
    ARRAY(SampledPath) held;

    // Of several balls.
    PathSource source;
    BallRows *balls;
    real instant;            // whose rows are being gathered
    uint64_t instants;       // its number, from 1
    uint64_t bounce_instant; // the number of the latest instant that had a bounce
    uint64_t rests;          // the `rest` rows so far
    ARRAY(QueuedRow) queue;
    Sum *distances;    // NULL, or each ball's up to the start of its path
    TimedEvent **last; // NULL, or each ball's latest event that may be its last
} Report;

static inline bool same_time(real a, real b) {
    return fabs(a - b) <= SAME_TIME * smaller(a, b);
}

static inline real time_after(Sum clock, real duration) {
    return clock.value + (clock.dropped + duration);
}

static inline real time_since(Sum clock, real time) {
    return (time - clock.value) - clock.dropped;
}

// `source` is NULL for one ball, whose start row is then written.
void report_open(Report *report, const Geometry *geometry, const Shot *shot, const Sink *sink,
                 Breakage breakage, const PathSource *source);

// Writes the rows that a failed run still holds, and frees the report.
void report_close(Report *report);

// The row that a sample at s on the present path would have. It is not written.
Row report_sample_at(const Report *report, real s);

static inline bool report_has_all_bounces(const Report *report) {
    return report->shot->schedule.bounces > 0 && report->bounces >= report->shot->schedule.bounces;
}

// False while a moving surface may yet come to a ball at rest.
static inline bool report_rest_is_final(const Report *report) {
    return !geometry_moves_to_the_end(report->geometry, report->shot->schedule.time);
}

// One ball. The caller sets `now`, writes the events on it, and ends it.

// Writes the samples before the event, and then its row.
void report_event(Report *report, const TimedEvent *timed);

// The same for an event between two paths.
void report_event_at(Report *report, const Event *event, Sum clock);

// Ends the run in the state of its latest event.
void report_escape(Report *report);

void report_end_path(Report *report);

// Counts bounces, which have no rows, and so were not told one by one.
void report_skipped(Report *report, uint64_t bounces, real time, Kinematics after);

// For --stepped: the ball jumps to this state, along a straight line.
void report_jump(Report *report, real time, Kinematics state);

// Several balls. The caller advances to each instant before any path changes, and adds its events.

// Writes all that comes before this time.
void report_advance(Report *report, real time);

// A ball has one `bounce` row for an instant, which names all that it has hit.
void report_add(Report *report, uint32_t ball, const Event *event);

// False if bounces are only counted, so that report_count_bounce will do in place of report_add.
static inline bool report_writes_events(const Report *report) {
    return report->sink->rows == ROWS_ALL || report->sink->rows == ROWS_EVENTS;
}

void report_count_bounce(Report *report, uint32_t ball);

// True if every moving ball has a row at this time.
bool report_shows_all(const Report *report, real time);

// The ball's path ends at this time.
void report_cut_path(Report *report, uint32_t ball, real time);

// Ends the run at this time, with an `end` or an `escape` for each ball that still moves.
void report_finish(Report *report, EventKind ending, real time);

#endif

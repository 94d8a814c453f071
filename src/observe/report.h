// Turns a path into the rows that the sink asked for: keeps the clock, weaves in the samples, and filters.
#ifndef OBSERVE_REPORT_H
#define OBSERVE_REPORT_H

#include "base/array.h"
#include "dynamics/twist.h"
#include "math/trajectory.h"
#include "observe/row.h"
#include "scene/shot.h"

// A sum that keeps what rounding drops, so that a million terms cost no digits.
typedef struct {
    real value, dropped;
} Sum;

// A part of the path, and the run up to its start.
typedef struct {
    Trajectory path; // of the ball's centre
    Trajectory spin; // by the same s
    Sum clock, distance;
} Stage;

typedef struct {
    const Shot *shot;
    const Sink *sink;
    Stage now;
    // Without a time limit, the run may turn out to have ended with its latest event. So the samples since
    // then are held back.
    Row latest;
    ARRAY(Stage) held;
    uint64_t bounces, next_sample;
    bool finished; // the last row is out, or the sink wants no more
} Report;

// Knuth's two-sum.
static inline void sum_add(Sum *sum, real term) {
    term += sum->dropped;
    real total = sum->value + term, part = total - sum->value;
    sum->dropped = (sum->value - (total - part)) + (term - part);
    sum->value = total;
}

static inline bool same_time(real a, real b) {
    return fabs(a - b) <= SAME_TIME * smaller(a, b);
}

// Writes the start row.
void report_begin(Report *report, const Shot *shot, const Sink *sink);

// Writes the samples that a failed run still holds back, and frees the report.
void report_close(Report *report);

// The time from the start of the path to the given time.
real report_time_until(const Report *report, real time);

// The state at s on the path.
Row report_row(const Report *report, EventKind event, real s);

// Writes the samples before the row, and then the row. A row that ends the run sets `finished`.
void report_event(Report *report, Row *row);

// Ends the run in the state of its latest event.
void report_escape(Report *report);

// Writes the samples on the path and moves the clock to its end. The caller then sets the next path.
void report_advance(Report *report);

// Makes the path a straight line from here.
static inline void report_stand(Report *report, Vec3 position, Twist twist) {
    trajectory_parabola(&report->now.path, position, twist.linear, VEC3_ZERO);
    trajectory_parabola(&report->now.spin, twist.angular, VEC3_ZERO, VEC3_ZERO);
}

// True if only the time, the count and the state of the bounces before the last row matter.
static inline bool report_is_unwatched(const Report *report) {
    return report->sink->rows == ROWS_LAST && !report->sink->distance && !report->sink->trace;
}

// Tells of such bounces, which left the spin as it was. The caller has moved the clock past them.
void report_skipped(Report *report, uint64_t bounces, Vec3 position, Vec3 velocity);

// For a ball that moves in frames: writes the samples before this time, and stands the ball here.
void report_jump(Report *report, real time, Vec3 position, Vec3 velocity);

#endif

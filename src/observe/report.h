// Turns events into the rows that the sink asked for, with the samples between them.
#ifndef OBSERVE_REPORT_H
#define OBSERVE_REPORT_H

#include "base/array.h"
#include "math/sum.h"
#include "observe/row.h"

// A part of the path, and the run up to its start.
typedef struct {
    Trajectory path; // of the ball's centre
    Trajectory spin; // by the same s
    Sum clock, distance;
} SampledPath;

typedef struct Report {
    const Shot *shot;
    const Sink *sink;
    const Model *model; // NULL among several balls, where it writes no rows
    uint32_t ball;      // whose path this is
    SampledPath now;
    // Without a time limit, the run may turn out to have ended with its latest event. So the samples since
    // then are held back.
    Row latest;
    ARRAY(SampledPath) held;
    uint64_t bounces, next_sample;
    bool finished; // the last row is out, or the sink wants no more
} Report;

static inline bool same_time(real a, real b) {
    return fabs(a - b) <= SAME_TIME * smaller(a, b);
}

// Writes the start row.
void report_begin(Report *report, const Model *model, const Sink *sink);

// Writes the samples that a failed run still holds back, and frees the report.
void report_close(Report *report);

// The ball sets out on this motion.
static inline void report_enter(Report *report, const Motion *motion, Sum clock) {
    trajectory_copy(&report->now.path, &motion->path);
    trajectory_copy(&report->now.spin, &motion->spin);
    report->now.clock = clock;
}

// Or on an endless parabola.
static inline void report_enter_parabola(Report *report, Vec3 position, Twist twist, Vec3 acceleration,
                                         Sum clock) {
    trajectory_parabola(&report->now.path, position, twist.linear, acceleration);
    trajectory_parabola(&report->now.spin, twist.angular, VEC3_ZERO, VEC3_ZERO);
    report->now.clock = clock;
}

static inline void report_enter_line(Report *report, Vec3 position, Twist twist, Sum clock) {
    report_enter_parabola(report, position, twist, VEC3_ZERO, clock);
}

// The time from the start of the path to the given time.
real report_time_until(const Report *report, real time);

// True if s on the path is finite, and comes before the other or ties with it.
bool report_no_later(const Report *report, real s, real other);

// The row that a sample at s on the path would have. It is not written.
Row report_sample_at(const Report *report, real s);

// Writes the samples before an event at s on the path, and then its row. The last row sets `finished`.
void report_event(Report *report, const Event *event, real s);

// The same for a `rest` that is not the last row.
void report_pause(Report *report, const Event *rest, real s);

// The same for an event at the time limit, whose row gets that very time.
void report_time_limit(Report *report, const Event *event, real s);

// Ends the run in the state of its latest event.
void report_escape(Report *report);

// The ball has reached the end of the path.
void report_end_path(Report *report);

// True if only the time, the count and the state of the bounces before the last row matter.
static inline bool report_wants_only_the_end(const Report *report) {
    return report->sink->rows == ROWS_LAST && !report->sink->distance && !report->sink->trace;
}

// Records skipped bounces: their count, and the state after the last.
void report_skipped(Report *report, uint64_t bounces, real time, Vec3 position, Twist twist);

// For a ball that moves in frames: writes the samples before this time, and enters a line from here.
void report_jump(Report *report, real time, Vec3 position, Vec3 velocity);

#endif

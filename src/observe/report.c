#include "observe/report.h"

#include <stdlib.h>

static real time_at(const Stage *stage, real s) {
    return stage->clock.value + (stage->clock.dropped + s * stage->path.unit);
}

static real time_until(const Stage *stage, real time) {
    return (time - stage->clock.value) - stage->clock.dropped;
}

real report_time_until(const Report *report, real time) {
    return time_until(&report->now, time);
}

static inline Row row_on(const Report *report, const Stage *stage, EventKind event, real s) {
    const Trajectory *path = &stage->path;
    const bool parabola = path->degree == 2 && path->unit == 1; // the same sums, without their loops
    return (Row){.event = event,
                 .time = smaller(time_at(stage, s), report->shot->schedule.time),
                 .position = parabola ? vec3_step(path->c[0], vec3_step(path->c[1], path->c[2], s), s)
                                      : trajectory_position(path, s),
                 .velocity = parabola ? vec3_step(path->c[1], vec3_scale(path->c[2], 2), s)
                                      : trajectory_velocity(path, s),
                 .spin = trajectory_position(&stage->spin, s),
                 .distance =
                     report->sink->distance ? stage->distance.value + trajectory_length(&stage->path, s) : 0};
}

Row report_row(const Report *report, EventKind event, real s) {
    return row_on(report, &report->now, event, s);
}

static real energy_of(const Row *row, const Shot *shot) {
    const Ball *ball = &shot->ball;
    const Vec3 rim = vec3_scale(row->spin, ball->radius);
    const real turning = ball_turns(ball) ? ball->inertia * vec3_dot(rim, rim) : 0;
    return (vec3_dot(row->velocity, row->velocity) + turning) / 2 -
           vec3_dot(shot->world.gravity, row->position);
}

static inline void write_row(Report *report, Row *row) {
    row->bounces = report->bounces;
    row->energy = energy_of(row, report->shot);
    if (!report->finished && !report->sink->write(report->sink->context, row))
        report->finished = true;
}

static void trace_until(Report *report, real s) {
    if (report->finished || !(s > 0))
        return;
    Trajectory trajectory;
    trajectory_copy(&trajectory, &report->now.path);
    trajectory.end = s;
    report->finished = !report->sink->trace(report->sink->context, &trajectory, report->now.clock.value);
}

static real next_sample_time(const Report *report) {
    return (real)report->next_sample * report->shot->schedule.dt;
}

static inline bool is_sample_due(const Report *report, real time) {
    const real due = next_sample_time(report);
    return (report->sink->rows == ROWS_ALL || report->sink->rows == ROWS_SAMPLES) && !report->finished &&
           due < time && !same_time(due, time);
}

static void write_samples_on(Report *report, const Stage *stage, real time) {
    for (; is_sample_due(report, time); report->next_sample++) {
        const real due = next_sample_time(report);
        Row row = row_on(report, stage, EVENT_SAMPLE, larger(time_until(stage, due), 0) / stage->path.unit);
        row.time = due;
        write_row(report, &row);
    }
}

static void write_held_samples(Report *report) {
    for (size_t i = 0; i < report->held.count; i++) {
        const Stage *stage = &report->held.items[i];
        write_samples_on(report, stage, time_at(stage, stage->path.end));
    }
    report->held.count = 0;
}

static void write_samples_before(Report *report, real time) {
    write_held_samples(report);
    write_samples_on(report, &report->now, time);
}

// With only samples asked for, the last row stands in for the one at its time; and a ball at rest is
// sampled to the end.
static void write_last_samples(Report *report, Row row) {
    real end = report->shot->schedule.time;
    if (row.event != EVENT_REST || isinf(end))
        end = row.time;
    row.event = EVENT_SAMPLE;
    row.surfaces = NULL;
    row.contact = NULL;
    for (; !report->finished; report->next_sample++) {
        row.time = next_sample_time(report);
        if (row.time > end && !same_time(row.time, end))
            return;
        write_row(report, &row);
    }
}

void report_event(Report *report, Row *row) {
    if (report->finished)
        return;
    const RowChoice rows = report->sink->rows;
    write_samples_before(report, row->time);
    if (report->sink->trace && row->event >= EVENT_REST)
        trace_until(report, row->event == EVENT_ESCAPE
                                ? report->now.path.end
                                : report_time_until(report, row->time) / report->now.path.unit);
    report->bounces += row->event == EVENT_BOUNCE;
    bool last = row->event >= EVENT_REST ||
                (row->event == EVENT_BOUNCE && report->bounces == report->shot->schedule.bounces);
    if (rows == ROWS_ALL && same_time(next_sample_time(report), row->time))
        report->next_sample++;
    if (rows == ROWS_ALL || rows == ROWS_EVENTS || (rows == ROWS_LAST && last))
        write_row(report, row);
    if (rows == ROWS_SAMPLES && last)
        write_last_samples(report, *row);
    report->finished |= last;
    report->latest = *row;
}

void report_escape(Report *report) {
    Row row = report->latest;
    row.event = EVENT_ESCAPE;
    row.surfaces = NULL;
    row.contact = NULL;
    report->held.count = 0;
    report_event(report, &row);
}

void report_advance(Report *report) {
    const real s = report->now.path.end, time = time_at(&report->now, s);
    if (is_sample_due(report, time) &&
        (isfinite(report->shot->schedule.time) || !ARRAY_PUSH(report->held, report->now)))
        write_samples_before(report, time);
    if (report->sink->trace)
        trace_until(report, s);
    sum_add(&report->now.clock, s * report->now.path.unit);
    if (report->sink->distance)
        sum_add(&report->now.distance, trajectory_length(&report->now.path, s));
}

void report_skipped(Report *report, uint64_t bounces, Vec3 position, Vec3 velocity) {
    report->bounces += bounces;
    report->latest.time = report->now.clock.value;
    report->latest.position = position;
    report->latest.velocity = velocity;
}

void report_jump(Report *report, real time, Vec3 position, Vec3 velocity) {
    write_samples_before(report, time);
    if (report->sink->trace) {
        trajectory_line(&report->now.path, report->now.path.c[0], position);
        report->now.path.unit = report_time_until(report, time);
        trace_until(report, 1);
    }
    report->now.clock = (Sum){time, 0};
    sum_add(&report->now.distance, vec3_distance(position, report->now.path.c[0]));
    trajectory_parabola(&report->now.path, position, velocity, VEC3_ZERO);
}

void report_begin(Report *report, const Shot *shot, const Sink *sink) {
    *report = (Report){.shot = shot, .sink = sink};
    report_stand(report, shot->ball.position, (Twist){shot->ball.velocity, shot->ball.spin});
    Row row = report_row(report, EVENT_START, 0);
    report_event(report, &row);
}

void report_close(Report *report) {
    write_held_samples(report);
    free(report->held.items);
}

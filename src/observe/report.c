#include "observe/report.h"

#include "base/cpu.h"
#include "engine/lasting_contact.h"

#include <stdlib.h>

static real time_at(const SampledPath *part, real s) {
    return part->clock.value + (part->clock.dropped + s * part->path.unit);
}

static real time_until(const SampledPath *part, real time) {
    return (time - part->clock.value) - part->clock.dropped;
}

real report_time_until(const Report *report, real time) {
    return time_until(&report->now, time);
}

bool report_no_later(const Report *report, real s, real other) {
    const real clock = report->now.clock.value, unit = report->now.path.unit;
    return isfinite(s) && (s <= other || same_time(clock + s * unit, clock + other * unit));
}

static inline real distance_at(const Report *report, const SampledPath *part, real s) {
    return report->sink->distance ? part->distance.value + trajectory_length(&part->path, s) : 0;
}

static inline void complete_row(const Report *report, Row *row) {
    row->shot = report->shot;
    row->bounces = report->bounces;
    row->energy = row_energy(row);
}

static real force_on(const Report *report, const SampledPath *part, const Row *row) {
    const Vec3 acceleration =
        trajectory_acceleration(&part->path, time_until(part, row->time) / part->path.unit);
    return lasting_contact_force(report->model, (Kinematics){row->position, {row->velocity, row->spin}},
                                 acceleration, row->time);
}

static inline void write_row(Report *report, const SampledPath *part, Row *row) {
    complete_row(report, row);
    if (report->sink->estimates.force)
        row->force = force_on(report, part, row);
    if (!report->finished && !report->sink->write(report->sink->context, row))
        report->finished = true;
}

static void trace_until(Report *report, real s) {
    if (report->finished || !(s > 0))
        return;
    Trajectory path;
    trajectory_copy(&path, &report->now.path);
    path.end = s;
    report->finished = !report->sink->trace(report->sink->context, 0, &path, report->now.clock.value);
}

static real next_sample_time(const Report *report) {
    return (real)report->next_sample * report->shot->schedule.dt;
}

static inline bool is_sample_due(const Report *report, real time) {
    const real due = next_sample_time(report);
    return (report->sink->rows == ROWS_ALL || report->sink->rows == ROWS_SAMPLES) && !report->finished &&
           due < time && !same_time(due, time);
}

IN_LINE static inline Row sample_on(const Report *report, const SampledPath *part, real time) {
    const Trajectory *path = &part->path;
    const Vec3 *c = path->c;
    const real s = larger(time_until(part, time), 0) / path->unit;
    const bool parabola = path->degree == 2 && path->unit == 1; // the same sums, without their loops
    return (Row){EVENT_SAMPLE,
                 time,
                 parabola ? vec3_madd(c[0], vec3_madd(c[1], c[2], s), s) : trajectory_position(path, s),
                 parabola ? vec3_madd(c[1], vec3_scale(c[2], 2), s) : trajectory_velocity(path, s),
                 trajectory_position(&part->spin, s),
                 .distance = distance_at(report, part, s)};
}

Row report_sample_at(const Report *report, real s) {
    Row row = sample_on(report, &report->now, time_at(&report->now, s));
    row.ball = report->ball;
    complete_row(report, &row);
    return row;
}

static void write_samples_on(Report *report, const SampledPath *part, real time) {
    for (; is_sample_due(report, time); report->next_sample++) {
        Row row = sample_on(report, part, next_sample_time(report));
        write_row(report, part, &row);
    }
}

static void write_held_samples(Report *report) {
    for (size_t i = 0; i < report->held.count; i++) {
        const SampledPath *part = &report->held.items[i];
        write_samples_on(report, part, time_at(part, part->path.end));
    }
    report->held.count = 0;
}

static void write_samples_before(Report *report, real time) {
    write_held_samples(report);
    write_samples_on(report, &report->now, time);
}

static Row without_surfaces(Row row, EventKind event) {
    row.event = event;
    row.surfaces = NULL;
    row.contact = NULL;
    row.last = false;
    return row;
}

// With only samples asked for, the last row stands in for the one at its time; and a ball at rest is
// sampled to the end.
static void write_last_samples(Report *report, const Row *last) {
    const real limit = report->shot->schedule.time;
    const real end = last->event == EVENT_REST && isfinite(limit) ? limit : last->time;
    for (Row row = without_surfaces(*last, EVENT_SAMPLE); !report->finished; report->next_sample++) {
        row.time = next_sample_time(report);
        if (row.time > end && !same_time(row.time, end))
            return;
        write_row(report, &report->now, &row);
    }
}

static void write_event_row(Report *report, Row *row) {
    if (report->finished)
        return;
    const RowChoice rows = report->sink->rows;
    write_samples_before(report, row->time);
    if (report->sink->trace && row->last)
        trace_until(report, row->event == EVENT_ESCAPE
                                ? report->now.path.end
                                : report_time_until(report, row->time) / report->now.path.unit);
    report->bounces += row->event == EVENT_BOUNCE;
    const bool last =
        row->last || (row->event == EVENT_BOUNCE && report->bounces == report->shot->schedule.bounces);
    row->last = last;
    if (rows == ROWS_ALL && same_time(next_sample_time(report), row->time))
        report->next_sample++;
    if (rows == ROWS_ALL || rows == ROWS_EVENTS || (rows == ROWS_LAST && last))
        write_row(report, &report->now, row);
    if (rows == ROWS_SAMPLES && last)
        write_last_samples(report, row);
    report->finished |= last;
    report->latest = *row;
}

static void write_event(Report *report, const Event *event, real s, real time, bool ends) {
    write_event_row(report, &(Row){event->kind, time, event->position, event->twist.linear,
                                   event->twist.angular, .distance = distance_at(report, &report->now, s),
                                   .surfaces = event->surfaces.count > 0 ? &event->surfaces : NULL,
                                   .contact = event->has_contact ? &event->contact : NULL, .last = ends});
}

void report_event(Report *report, const Event *event, real s) {
    write_event(report, event, s, smaller(time_at(&report->now, s), report->shot->schedule.time),
                event_ends_the_run(event->kind));
}

void report_pause(Report *report, const Event *rest, real s) {
    write_event(report, rest, s, smaller(time_at(&report->now, s), report->shot->schedule.time), false);
}

void report_time_limit(Report *report, const Event *event, real s) {
    write_event(report, event, s, report->shot->schedule.time, true);
}

void report_escape(Report *report) {
    Row row = without_surfaces(report->latest, EVENT_ESCAPE);
    row.last = true;
    report->held.count = 0;
    write_event_row(report, &row);
}

void report_end_path(Report *report) {
    const real s = report->now.path.end, time = time_at(&report->now, s);
    if (is_sample_due(report, time)) {
        // With no memory to hold them back, the samples are written at once.
        if (isfinite(report->shot->schedule.time) || !ARRAY_TRY_RESERVE(report->held, report->held.count + 1))
            write_samples_before(report, time);
        else
            ARRAY_PUSH(report->held, report->now);
    }
    if (report->sink->trace)
        trace_until(report, s);
    if (report->sink->distance)
        sum_add(&report->now.distance, trajectory_length(&report->now.path, s));
}

void report_skipped(Report *report, uint64_t bounces, real time, Vec3 position, Twist twist) {
    report->bounces += bounces;
    report->latest.time = time;
    report->latest.position = position;
    report->latest.velocity = twist.linear;
    report->latest.spin = twist.angular;
}

void report_jump(Report *report, real time, Vec3 position, Vec3 velocity) {
    const Vec3 from = report->now.path.c[0];
    write_samples_before(report, time);
    if (report->sink->trace) {
        trajectory_line(&report->now.path, from, position);
        report->now.path.unit = report_time_until(report, time);
        trace_until(report, 1);
    }
    sum_add(&report->now.distance, vec3_distance(position, from));
    report_enter_line(report, position, (Twist){velocity, report->shot->ball.spin}, (Sum){time, 0});
}

void report_begin(Report *report, const Model *model, const Sink *sink) {
    const Shot *shot = model->shot;
    Event start;
    *report = (Report){shot, sink, .model = model};
    if (sink->report)
        *sink->report = report;
    event_begin(&start, EVENT_START, shot->ball.position, (Twist){shot->ball.velocity, shot->ball.spin});
    report_enter_line(report, start.position, start.twist, (Sum){0, 0});
    report_event(report, &start, 0);
}

void report_close(Report *report) {
    write_held_samples(report);
    free(report->held.items);
}

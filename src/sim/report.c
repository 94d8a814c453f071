#include "sim/report.h"

// Knuth's two-sum.
static void sum_add(Sum *sum, double term) {
    term += sum->dropped;
    double total = sum->value + term, part = total - sum->value;
    sum->dropped = (sum->value - (total - part)) + (term - part);
    sum->value = total;
}

static double time_at(const Report *report, double s) {
    return report->clock.value + (report->clock.dropped + s * report->path.unit);
}

double report_time_until(const Report *report, double time) {
    return (time - report->clock.value) - report->clock.dropped;
}

Row report_row(const Report *report, Event event, double s) {
    return (Row){.event = event,
                 .time = smaller(time_at(report, s), report->shot->schedule.time),
                 .position = arc_position(&report->path, s),
                 .velocity = arc_velocity(&report->path, s),
                 .distance =
                     report->sink->distance ? report->distance.value + arc_length(&report->path, s) : 0};
}

static void write_row(Report *report, Row *row) {
    row->bounces = report->bounces;
    row->energy =
        vec3_dot(row->velocity, row->velocity) / 2 - vec3_dot(report->shot->world.gravity, row->position);
    if (!report->finished && !report->sink->write(report->sink->context, row))
        report->finished = true;
}

static double next_sample_time(const Report *report) {
    return (double)report->next_sample * report->shot->schedule.dt;
}

static void write_samples_before(Report *report, double time) {
    if (report->sink->rows != ROWS_ALL && report->sink->rows != ROWS_SAMPLES)
        return;
    for (; !report->finished; report->next_sample++) {
        double due = next_sample_time(report);
        if (due >= time || same_time(due, time))
            return;
        Row row =
            report_row(report, EVENT_SAMPLE, larger(report_time_until(report, due), 0) / report->path.unit);
        row.time = due;
        write_row(report, &row);
    }
}

// With only samples asked for, the last row stands in for the one at its time; and a ball at rest is
// sampled to the end.
static void write_last_samples(Report *report, Row row) {
    double end = report->shot->schedule.time;
    if (row.event != EVENT_REST || isinf(end))
        end = row.time;
    row.event = EVENT_SAMPLE;
    row.surfaces = NULL;
    row.meeting = NULL;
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
}

void report_advance(Report *report, double s) {
    write_samples_before(report, time_at(report, s));
    sum_add(&report->clock, s * report->path.unit);
    if (report->sink->distance)
        sum_add(&report->distance, arc_length(&report->path, s));
}

void report_jump(Report *report, double time, Vec3 position, Vec3 velocity) {
    write_samples_before(report, time);
    report->clock = (Sum){time, 0};
    sum_add(&report->distance, vec3_distance(position, report->path.c[0]));
    arc_parabola(&report->path, position, velocity, VEC3_ZERO);
}

void report_begin(Report *report, const Shot *shot, const Sink *sink) {
    *report = (Report){.shot = shot, .sink = sink};
    arc_parabola(&report->path, shot->ball.position, shot->ball.velocity, VEC3_ZERO);
    Row row = report_row(report, EVENT_START, 0);
    report_event(report, &row);
}

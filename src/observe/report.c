#include "observe/report.h"

#include "base/cpu.h"
#include "engine/lasting_contact.h"
#include "scene/period.h"

// Rows, samples and traces, of any ball.

// The s of this time on the path. A time that rounding has put before the start gives 0.
static inline real s_at(const SampledPath *part, real time) {
    return larger(time_since(part->clock, time), 0) / part->path.unit;
}

static inline real distance_at(const Report *report, const SampledPath *part, real s) {
    return report->sink->distance ? part->distance.value + trajectory_length(&part->path, s) : 0;
}

// The size of the force of the surfaces on the row's ball.
static real force_on(const Report *report, const SampledPath *part, const Row *row) {
    const real elapsed = time_since(part->clock, larger(row->time, part->clock.value));
    if (part->force)
        return vec3_length(trajectory_position(part->force, elapsed / part->force->unit));
    const Shot shot = shot_alone(report->shot, row->ball);
    const Kinematics state = {period_wrap(report->geometry->period, row->position),
                              {row->velocity, row->spin}};
    Model model;
    model_open(&model, report->geometry, &shot, proxy_shape(report->geometry, &shot.ball));
    model.collider.breakage = report->breakage;
    const real force = lasting_contact_force(
        &model, state, trajectory_acceleration(&part->path, elapsed / part->path.unit), row->time);
    model_close(&model);
    return force;
}

static inline void set_shot_and_energy(const Shot *shot, Row *row) {
    row->shot = shot;
    row->energy =
        ball_energy(shot_ball(shot, row->ball), row->position, row->velocity, row->spin, shot->world.gravity);
}

static inline void write_row(Report *report, const SampledPath *part, Row *row) {
    if (row->time < report->first)
        return;
    report->has_rows = true;
    set_shot_and_energy(report->shot, row);
    if (report->sink->estimates.force)
        row->force = force_on(report, part, row);
    if (!report->finished && !report->sink->write(report->sink->context, row))
        report->finished = true;
}

static inline Row row_of_event(const Event *event, real time) {
    return (Row){event->kind,
                 time,
                 event->position,
                 event->twist.linear,
                 event->twist.angular,
                 .surfaces = event->surfaces.count > 0 ? &event->surfaces : NULL,
                 .contact = event->has_contact ? &event->contact : NULL};
}

IN_LINE static inline Row sample_on(const Report *report, const SampledPath *part, real time) {
    const Trajectory *path = &part->path;
    const Vec3 *c = path->c;
    const real s = s_at(part, time);
    const bool parabola = path->degree == 2 && path->unit == 1; // the same sums, without their loops
    return (Row){EVENT_SAMPLE,
                 time,
                 parabola ? vec3_madd(c[0], vec3_madd(c[1], c[2], s), s) : trajectory_position(path, s),
                 parabola ? vec3_madd(c[1], vec3_scale(c[2], 2), s) : trajectory_velocity(path, s),
                 trajectory_position(&part->spin, s),
                 .distance = distance_at(report, part, s),
                 .bounces = report->bounces};
}

Row report_sample_at(const Report *report, real s) {
    Row row = sample_on(report, &report->now, time_after(report->now.clock, s * report->now.path.unit));
    row.ball = report->ball;
    row.bounces = report->balls ? report->balls[report->ball].bounces : report->bounces;
    set_shot_and_energy(report->shot, &row);
    return row;
}

static inline real next_sample_time(const Report *report) {
    return (real)report->next_sample * report->shot->schedule.dt;
}

static inline bool writes_samples(const Report *report) {
    return report->sink->rows == ROWS_ALL || report->sink->rows == ROWS_SAMPLES;
}

static inline bool is_sample_before(const Report *report, real time) {
    const real due = next_sample_time(report);
    return writes_samples(report) && !report->finished && due < time && !same_time(due, time);
}

static bool is_sample_at(const Report *report, real time) {
    return writes_samples(report) && same_time(next_sample_time(report), time);
}

static void trace_until(Report *report, real s) {
    if (!report->sink->trace || report->finished || !(s > 0))
        return;
    Trajectory path;
    trajectory_copy(&path, &report->now.path);
    path.end = s;
    report->finished =
        !report->sink->trace(report->sink->context, report->ball, &path, report->now.clock.value);
}

// Traces the present path up to s, and adds that much of it to the distance.
static inline void leave_path(Report *report, real s) {
    trace_until(report, s);
    if (report->sink->distance)
        sum_add(&report->now.distance, trajectory_length(&report->now.path, s));
}

// One ball.

static void write_samples_on(Report *report, const SampledPath *part, real time) {
    for (; is_sample_before(report, time); report->next_sample++) {
        Row row = sample_on(report, part, next_sample_time(report));
        write_row(report, part, &row);
    }
}

static real end_time(const SampledPath *part) {
    return time_after(part->clock, part->path.end * part->path.unit);
}

static void write_held_samples(Report *report) {
    ARRAY_EACH(const SampledPath, part, report->held)
        write_samples_on(report, part, end_time(part));
    report->held.count = 0;
}

static inline void write_samples_before(Report *report, real time) {
    if (!writes_samples(report))
        return;
    write_held_samples(report);
    write_samples_on(report, &report->now, time);
}

static Row without_surfaces(Row row, EventKind event) {
    row.event = event;
    row.surfaces = NULL;
    row.contact = NULL;
    row.last = event == EVENT_ESCAPE;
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

// An event's row takes the place of a sample at its time.
static void write_in_order(Report *report, Row *row) {
    const RowChoice rows = report->sink->rows;
    write_samples_before(report, row->time);
    if (row->last)
        trace_until(report,
                    row->event == EVENT_ESCAPE ? report->now.path.end : s_at(&report->now, row->time));
    report->bounces += row->event == EVENT_BOUNCE;
    row->bounces = report->bounces;
    row->last |= report_has_all_bounces(report);
    report->next_sample += rows == ROWS_ALL && is_sample_at(report, row->time);
    if (report_writes_events(report) || (rows == ROWS_LAST && row->last))
        write_row(report, &report->now, row);
    if (rows == ROWS_SAMPLES && row->last)
        write_last_samples(report, row);
    report->finished |= row->last;
    report->latest = *row;
}

static inline void write_event(Report *report, const Event *event, real s, real time, bool is_last) {
    if (report->finished)
        return;
    Row row = row_of_event(event, time);
    row.distance = distance_at(report, &report->now, s);
    row.last = is_last;
    write_in_order(report, &row);
}

void report_event(Report *report, const TimedEvent *timed) {
    write_event(report, &timed->event, timed->s, timed->time, timed->is_last);
}

// Between two paths, the present one is the straight line on from this state.
static inline void enter_line(Report *report, Vec3 position, Twist twist, Sum clock) {
    trajectory_parabola(&report->now.path, position, twist.linear, VEC3_ZERO);
    trajectory_parabola(&report->now.spin, twist.angular, VEC3_ZERO, VEC3_ZERO);
    report->now.clock = clock;
}

void report_event_at(Report *report, const Event *event, Sum clock) {
    enter_line(report, event->position, event->twist, clock);
    write_event(report, event, 0, smaller(time_after(clock, 0), report->shot->schedule.time),
                event_ends_the_run(event->kind));
}

void report_escape(Report *report) {
    Row row = without_surfaces(report->latest, EVENT_ESCAPE);
    report->held.count = 0;
    write_in_order(report, &row);
}

void report_end_path(Report *report) {
    const real time = end_time(&report->now);
    if (is_sample_before(report, time)) {
        // With no memory to hold them back, the samples are written at once.
        if (isfinite(report->shot->schedule.time) || !ARRAY_TRY_RESERVE(report->held, report->held.count + 1))
            write_samples_before(report, time);
        else
            ARRAY_PUSH(report->held, report->now);
    }
    leave_path(report, report->now.path.end);
}

void report_skipped(Report *report, uint64_t bounces, real time, Kinematics after) {
    report->bounces += bounces;
    report->latest =
        (Row){EVENT_BOUNCE, time, after.position, after.twist.linear, after.twist.angular, .energy = 0};
}

void report_jump(Report *report, real time, Kinematics state) {
    write_samples_before(report, time);
    trajectory_line(&report->now.path, report->now.path.c[0], state.position);
    report->now.path.unit = time_since(report->now.clock, time);
    leave_path(report, 1);
    enter_line(report, state.position, state.twist, (Sum){time, 0});
}

// Several balls.

static void load_path(Report *report, uint32_t ball) {
    report->source.path(report->source.context, ball, &report->now);
    report->now.distance = report->distances ? report->distances[ball] : (Sum){0, 0};
    report->ball = ball;
}

static void write_ball_row(Report *report, uint32_t ball, uint64_t bounces, Row *row) {
    if (report->sink->distance || report->sink->estimates.force) {
        load_path(report, ball);
        row->distance = distance_at(report, &report->now, s_at(&report->now, row->time));
    }
    row->ball = ball;
    row->bounces = bounces;
    row->last = event_ends_the_run(row->event) && (row->event != EVENT_REST || report_rest_is_final(report));
    write_row(report, &report->now, row);
}

static void take_state_from_path(const Report *report, uint32_t ball, Row *row) {
    const Kinematics state = report->source.state(report->source.context, ball, row->time);
    row->position = state.position;
    row->velocity = state.twist.linear;
    row->spin = state.twist.angular;
}

static void write_state(Report *report, uint32_t ball, EventKind kind, real time) {
    Row row = {kind, .time = time};
    take_state_from_path(report, ball, &row);
    write_ball_row(report, ball, report->balls[ball].bounces, &row);
}

static bool is_moving(const BallRows *ball) {
    return !ball->has_left && !ball->rests;
}

// With only samples asked for, a ball at rest has them too, and so has one that leaves at that very time.
static void write_sample(Report *report, uint32_t ball, bool is_at_instant) {
    const BallRows *own = &report->balls[ball];
    const bool is_present = !own->has_left || (is_at_instant && own->instant == report->instants);
    if (report->sink->rows == ROWS_SAMPLES ? is_present : is_moving(own))
        write_state(report, ball, EVENT_SAMPLE, next_sample_time(report));
}

static void write_start(Report *report, uint32_t ball) {
    const Ball *start = shot_ball(report->shot, ball);
    const EventKind kind = report->sink->rows == ROWS_SAMPLES ? EVENT_SAMPLE : EVENT_START;
    write_ball_row(report, ball, 0, &(Row){kind, 0, start->position, start->velocity, .spin = start->spin});
}

static int by_ball(const void *a, const void *b) {
    const QueuedRow *first = a, *second = b;
    return COMPARE_OR(first->ball, second->ball, COMPARE(first->order, second->order));
}

// Writes this ball's rows from a place in the sorted queue on, and returns the place after them. A bounce
// has the state that the whole instant has left.
static size_t write_queued(Report *report, uint32_t ball, size_t next) {
    for (; next < report->queue.count && report->queue.items[next].ball == ball; next++) {
        Row row = row_of_event(&report->queue.items[next].event, report->instant);
        if (row.event == EVENT_BOUNCE)
            take_state_from_path(report, ball, &row);
        write_ball_row(report, ball, report->queue.items[next].bounces, &row);
    }
    return next;
}

// `ending` is NULL, or the row that each moving ball then gets. Any row of a ball takes the place of its
// sample.
static void write_instant(Report *report, const EventKind *ending) {
    const bool starts = report->instants == 1 && report->sink->rows != ROWS_LAST,
               samples = is_sample_at(report, report->instant), ends = ending && report_writes_events(report);
    ARRAY_SORT(report->queue, by_ball);
    size_t next = 0;
    for (uint32_t ball = 0;
         (starts || samples || ends) && !report->finished && ball < shot_ball_count(report->shot); ball++) {
        const size_t before = next;
        if (starts)
            write_start(report, ball);
        next = write_queued(report, ball, next);
        if (ends && is_moving(&report->balls[ball]))
            write_state(report, ball, *ending, report->instant);
        else if (samples && !starts && next == before)
            write_sample(report, ball, true);
    }
    while (next < report->queue.count)
        next = write_queued(report, report->queue.items[next].ball, next);
    report->next_sample += samples;
    report->queue.count = 0;
    report->instants++;
}

void report_advance(Report *report, real time) {
    if (same_time(time, report->instant) || time < report->instant)
        return;
    write_instant(report, NULL);
    for (; is_sample_before(report, time); report->next_sample++)
        for (uint32_t ball = 0; ball < shot_ball_count(report->shot); ball++)
            write_sample(report, ball, false);
    report->instant = smaller(time, report->shot->schedule.time);
}

bool report_shows_all(const Report *report, real time) {
    return is_sample_at(report, time) || same_time(report->shot->schedule.time, time);
}

void report_count_bounce(Report *report, uint32_t ball) {
    BallRows *own = &report->balls[ball];
    if (own->instant == report->instants)
        return;
    *own = (BallRows){own->bounces + 1, report->instants, (uint32_t)report->queue.count, .rests = own->rests};
    report->bounces += report->bounce_instant != report->instants;
    report->bounce_instant = report->instants;
    report->latest.time = report->instant;
}

void report_add(Report *report, uint32_t ball, const Event *event) {
    BallRows *own = &report->balls[ball];
    const bool bounces_again = event->kind == EVENT_BOUNCE && own->instant == report->instants;
    report->latest.time = report->instant;
    if (event->kind == EVENT_BOUNCE)
        report_count_bounce(report, ball);
    report->rests += event->kind == EVENT_REST;
    if (event->kind != EVENT_REST && event_ends_the_run(event->kind)) {
        own->has_left = true;
        own->instant = report->instants;
    }
    if (report->last && event_ends_the_run(event->kind)) {
        report->last[ball] = memory_resize(report->last[ball], 1, sizeof **report->last);
        *report->last[ball] = (TimedEvent){.time = report->instant, .event = *event};
    }
    if (!report_writes_events(report))
        return;
    if (!bounces_again)
        ARRAY_PUSH(report->queue, ((QueuedRow){ball, (uint32_t)report->queue.count, own->bounces, *event}));
    for (int i = 0; bounces_again && i < event->surfaces.count; i++)
        surface_set_add(&report->queue.items[own->bounce_row].event.surfaces, event->surfaces.index[i]);
}

void report_cut_path(Report *report, uint32_t ball, real time) {
    if (!report->sink->trace && !report->distances)
        return;
    load_path(report, ball);
    leave_path(report, s_at(&report->now, time));
    if (report->distances)
        report->distances[ball] = report->now.distance;
}

// The path of a ball that escapes goes on beyond the last instant.
static void trace_to_the_end(Report *report, uint32_t ball, EventKind ending) {
    SampledPath *now = &report->now;
    load_path(report, ball);
    const real s = s_at(now, report->instant);
    trace_until(report, s);
    if (ending != EVENT_ESCAPE || isfinite(now->path.end))
        return;
    now->distance.value = distance_at(report, now, s);
    now->clock = (Sum){report->instant, 0};
    trajectory_start_at(&now->path, s);
    trajectory_start_at(&now->spin, s);
    trace_until(report, INFINITY);
}

static void write_last_row(Report *report, uint32_t ball, EventKind ending) {
    if (is_moving(&report->balls[ball])) {
        write_state(report, ball, ending, report->instant);
        return;
    }
    Row row = row_of_event(&report->last[ball]->event, report->last[ball]->time);
    write_ball_row(report, ball, report->balls[ball].bounces, &row);
}

void report_finish(Report *report, EventKind ending, real time) {
    const uint32_t count = shot_ball_count(report->shot);
    bool any_moves = false, any_present = false;
    for (uint32_t ball = 0; ball < count; ball++) {
        any_moves |= is_moving(&report->balls[ball]);
        any_present |= !report->balls[ball].has_left;
    }
    if (any_moves || (any_present && report->sink->rows == ROWS_SAMPLES))
        report_advance(report, time);
    report->instant = any_moves ? time : report->instant;
    for (uint32_t ball = 0; report->sink->trace && ball < count; ball++)
        if (is_moving(&report->balls[ball]))
            trace_to_the_end(report, ball, ending);
    write_instant(report, &ending);
    for (uint32_t ball = 0; report->last && !report->finished && ball < count; ball++)
        write_last_row(report, ball, ending);
    report->finished = true;
}

// The number of a sample that no run gets to, and from which counting on cannot overflow.
#define SAMPLE_NEVER 0x1p62

void report_open(Report *report, const Geometry *geometry, const Shot *shot, const Sink *sink,
                 Breakage breakage, const PathSource *source) {
    const uint32_t count = shot_ball_count(shot);
    *report = (Report){geometry, shot, sink, breakage, .first = first_time(sink->from), .instants = 1};
    if (report->first > 0)
        report->next_sample = (uint64_t)smaller(ceil(report->first / shot->schedule.dt), SAMPLE_NEVER);
    if (sink->report)
        *sink->report = report;
    if (source) {
        report->source = *source;
        report->balls = memory_new(count, sizeof(BallRows));
        report->distances = sink->distance ? memory_new(count, sizeof(Sum)) : NULL;
        report->last =
            sink->rows == ROWS_LAST ? (TimedEvent **)memory_new(count, sizeof(TimedEvent *)) : NULL;
        return;
    }
    Event start;
    event_begin(&start, EVENT_START, shot->ball.position, (Twist){shot->ball.velocity, shot->ball.spin});
    report_event_at(report, &start, (Sum){0, 0});
}

// Among moving surfaces, a run that fails for want of a time limit may hold the samples of ages, which are
// dropped.
void report_close(Report *report) {
    if (!report->geometry->moves)
        write_held_samples(report);
    free(report->held.items);
    if (report->finished && !report->has_rows && report->first > 0 && report->sink->hint)
        report->sink->hint(HINT_NO_ROWS, report->sink->from);
    if (!report->balls)
        return;
    if (!report->finished)
        write_instant(report, NULL);
    for (uint32_t ball = 0; report->last && ball < shot_ball_count(report->shot); ball++)
        free(report->last[ball]);
    free((void *)report->last);
    free(report->distances);
    free(report->queue.items);
    free(report->balls);
}

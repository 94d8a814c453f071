#include "run/balls/ball_rows.h"

#include "engine/lasting_contact.h"
#include "engine/proxy.h"
#include "run/balls/island/rattle.h"
#include "scene/period.h"

#include <stdlib.h>

void ball_rows_open(BallRows *rows, System *system, const Sink *sink) {
    *rows = (BallRows){system, sink, .report = {.shot = system->shot, .sink = sink}, .island.system = system};
    if (sink->report)
        *sink->report = &rows->report;
    if (sink->distance)
        rows->distances = memory_new(system->count, sizeof *rows->distances);
    if (sink->rows == ROWS_LAST)
        rows->last = (TimedEvent **)memory_new(system->count, sizeof(TimedEvent *));
}

static real length_until(const BallRows *rows, uint32_t ball, real time) {
    Trajectory path, spin;
    system_path(rows->system, ball, &path, &spin);
    return trajectory_length(&path, larger(time - rows->system->particles[ball].time, 0) / path.unit);
}

static real force_on(const System *system, const Row *row) {
    const real elapsed = larger(row->time - system->particles[row->ball].time, 0);
    if (system->records[row->ball].path == PATH_STEP) {
        const Trajectory *force = &system->members[row->ball]->force;
        return vec3_length(trajectory_position(force, elapsed / force->unit));
    }
    const Shot shot = shot_alone(system->shot, row->ball);
    Trajectory path, spin;
    Model model;
    system_path(system, row->ball, &path, &spin);
    model_open(&model, system->geometry, &shot, proxy_shape(system->geometry, &shot.ball));
    model.collider.breakage = system->breakage;
    const Kinematics state = {period_wrap(system->geometry->period, row->position),
                              {row->velocity, row->spin}};
    const real force =
        lasting_contact_force(&model, state, trajectory_acceleration(&path, elapsed / path.unit), row->time);
    model_close(&model);
    return force;
}

static void write_row(BallRows *rows, Row row) {
    if (rows->sink->estimates.force)
        row.force = force_on(rows->system, &row);
    row.shot = rows->system->shot;
    row.energy = row_energy(&row);
    row.last =
        event_ends_the_run(row.event) && (row.event != EVENT_REST || system_rest_is_final(rows->system));
    if (rows->distances && row.event != EVENT_START)
        row.distance = rows->distances[row.ball].value + length_until(rows, row.ball, row.time);
    rows->finished = rows->finished || !rows->sink->write(rows->sink->context, &row);
}

static real next_sample_time(const BallRows *rows) {
    const RowChoice choice = rows->sink->rows;
    return choice == ROWS_ALL || choice == ROWS_SAMPLES
               ? (real)rows->next_sample * rows->system->shot->schedule.dt
               : INFINITY;
}

// Between its ends, the path of a step may dip into what the ball touches, and a long step leaves small
// overlaps. They are taken out of the rows alone, so the run is the same whichever rows are asked for.
static Vec3 offset_from_overlaps(BallRows *rows, uint32_t ball, real time, Gathering gathering) {
    Member *const *members = rows->system->members;
    Island *island = &rows->island;
    if (members[ball]->shown_at == time)
        return members[ball]->shown_offset;
    island_gather(island, ball, time, gathering);
    island_add_surfaces(island, ROW_GAP * island->diameter);
    EACH_BODY(body, island)
        if (body->inverse_mass > 0)
            members[body->ball]->shown_offset = body->state.position;
    rattle_separate_for_rows(island);
    EACH_BODY(body, island)
        if (body->inverse_mass > 0) {
            members[body->ball]->shown_offset =
                vec3_sub(body->state.position, members[body->ball]->shown_offset);
            members[body->ball]->shown_at = time;
        }
    return members[ball]->shown_offset;
}

// A path that began at this very instant gives its start, whichever way the time was rounded.
static Kinematics state_in_row(BallRows *rows, uint32_t ball, real time, Gathering gathering) {
    const System *system = rows->system;
    const real start = system->particles[ball].time;
    time = same_time(start, time) ? start : time;
    Kinematics state = system_state(system, ball, time);
    if (system->records[ball].path == PATH_STEP && system->members[ball]->kind != STEP_CARRIED)
        state.position = vec3_add(state.position, offset_from_overlaps(rows, ball, time, gathering));
    return (Kinematics){vec3_add(state.position, system_image_shift(system, ball)), state.twist};
}

// Balls that have no row at this instant are left out, or each event would cost as much as the whole pile.
Kinematics ball_rows_event_state(BallRows *rows, uint32_t ball) {
    const real now = rows->system->now;
    const bool all_have_rows =
        same_time(next_sample_time(rows), now) || same_time(rows->system->shot->schedule.time, now);
    return state_in_row(rows, ball, now, all_have_rows ? GATHER_FOR_ROWS : GATHER_FOR_EVENT);
}

static Row row_on_path(BallRows *rows, uint32_t ball, EventKind kind, real time) {
    const Kinematics state = state_in_row(rows, ball, time, GATHER_FOR_ROWS);
    return (Row){kind,
                 time,
                 state.position,
                 state.twist.linear,
                 state.twist.angular,
                 .bounces = rows->system->records[ball].bounces,
                 .ball = ball};
}

// A bounce has the state that the whole instant has left.
static void write_event(BallRows *rows, uint32_t ball, const Event *event, real time, uint64_t bounces) {
    Row row = event->kind == EVENT_BOUNCE
                  ? row_on_path(rows, ball, event->kind, time)
                  : (Row){event->kind,          time,        event->position, event->twist.linear,
                          event->twist.angular, .ball = ball};
    row.bounces = bounces;
    row.surfaces = event->surfaces.count > 0 ? &event->surfaces : NULL;
    row.contact = event->has_contact ? &event->contact : NULL;
    write_row(rows, row);
}

static void write_start(BallRows *rows, uint32_t ball) {
    const Ball *start = shot_ball(rows->system->shot, ball);
    const RowChoice choice = rows->sink->rows;
    if (choice != ROWS_LAST)
        write_row(rows, (Row){choice == ROWS_SAMPLES ? EVENT_SAMPLE : EVENT_START, 0, start->position,
                              start->velocity, start->spin, .ball = ball});
}

static bool is_moving(const BallRecord *record) {
    return record->path != PATH_NONE && !record->at_rest;
}

// With only samples asked for, a ball at rest has them too, and so has one that leaves at that very time.
static void write_sample(BallRows *rows, uint32_t ball, real time) {
    const BallRecord *record = &rows->system->records[ball];
    const bool present = record->path != PATH_NONE || same_time(rows->system->particles[ball].time, time);
    if (rows->sink->rows == ROWS_SAMPLES ? present : is_moving(record))
        write_row(rows, row_on_path(rows, ball, EVENT_SAMPLE, time));
}

static int by_ball(const void *a, const void *b) {
    const QueuedRow *first = a, *second = b;
    return COMPARE_OR(first->ball, second->ball, COMPARE(first->order, second->order));
}

// Those of this ball, from that place in the sorted queue on. Returns the place after them.
static size_t write_queued(BallRows *rows, uint32_t ball, size_t next) {
    for (; next < rows->queue.count && rows->queue.items[next].ball == ball; next++)
        write_event(rows, ball, &rows->queue.items[next].event, rows->instant,
                    rows->queue.items[next].bounces);
    return next;
}

// `ending` is the row that each moving ball then gets, or EVENT_BOUNCE for none. Any other row of a ball
// takes the place of its sample.
static void write_instant(BallRows *rows, EventKind ending) {
    const real sample = next_sample_time(rows);
    const bool starts = !rows->started, samples = same_time(sample, rows->instant),
               ends = ending != EVENT_BOUNCE && ball_rows_tell_bounces(rows);
    ARRAY_SORT(rows->queue, by_ball);
    size_t next = 0;
    for (uint32_t ball = 0; (starts || samples || ends) && !rows->finished && ball < rows->system->count;
         ball++) {
        const size_t before = next;
        if (starts)
            write_start(rows, ball);
        next = write_queued(rows, ball, next);
        if (ends && is_moving(&rows->system->records[ball]))
            write_row(rows, row_on_path(rows, ball, ending, rows->instant));
        else if (samples && !starts && next == before)
            write_sample(rows, ball, sample);
    }
    while (next < rows->queue.count)
        next = write_queued(rows, rows->queue.items[next].ball, next);
    rows->next_sample += samples;
    rows->queue.count = rows->bounced.count = 0;
    rows->started = true;
}

void ball_rows_advance(BallRows *rows, real time) {
    if (same_time(time, rows->instant) || time < rows->instant)
        return;
    write_instant(rows, EVENT_BOUNCE);
    for (real sample; !rows->finished && (sample = next_sample_time(rows)) < time && !same_time(sample, time);
         rows->next_sample++)
        for (uint32_t ball = 0; ball < rows->system->count; ball++)
            write_sample(rows, ball, sample);
    rows->instant = smaller(time, rows->system->shot->schedule.time);
}

// NULL if the ball has had none at this instant.
static Bounced *bounce_of(const BallRows *rows, uint32_t ball) {
    const uint32_t place = rows->system->records[ball].bounced;
    return place < rows->bounced.count && rows->bounced.items[place].ball == ball
               ? &rows->bounced.items[place]
               : NULL;
}

static void count_bounce(BallRows *rows, uint32_t ball) {
    BallRecord *record = &rows->system->records[ball];
    if (bounce_of(rows, ball))
        return;
    rows->latest = rows->instant;
    rows->bounces += rows->bounced.count == 0;
    record->bounces++;
    record->bounced = (uint32_t)rows->bounced.count;
    ARRAY_PUSH(rows->bounced, ((Bounced){ball, (uint32_t)rows->queue.count}));
}

static void keep_as_last(BallRows *rows, uint32_t ball, const Event *event) {
    if (!rows->last[ball])
        rows->last[ball] = memory_resize(NULL, 1, sizeof **rows->last);
    *rows->last[ball] = (TimedEvent){rows->instant, *event};
}

static void add_to_bounce(Event *bounce, const SurfaceSet *surfaces) {
    for (int i = 0; i < surfaces->count; i++)
        surface_set_add(&bounce->surfaces, surfaces->index[i]);
}

// The last bounce of a ball alone is its last row.
void ball_rows_add(BallRows *rows, uint32_t ball, const Event *event) {
    if (rows->system->count == 1 && ball_rows_have_all_bounces(rows))
        return;
    const Bounced *earlier = event->kind == EVENT_BOUNCE ? bounce_of(rows, ball) : NULL;
    rows->latest = rows->instant;
    rows->rests += event->kind == EVENT_REST;
    if (event->kind == EVENT_BOUNCE)
        count_bounce(rows, ball);
    if (rows->last && (event_ends_the_run(event->kind) || rows->system->count == 1))
        keep_as_last(rows, ball, event);
    if (!ball_rows_tell_bounces(rows))
        return;
    if (earlier)
        add_to_bounce(&rows->queue.items[earlier->row].event, &event->surfaces);
    else
        ARRAY_PUSH(rows->queue, ((QueuedRow){ball, (uint32_t)rows->queue.count,
                                             rows->system->records[ball].bounces, *event}));
}

void ball_rows_add_hit(BallRows *rows, uint32_t ball, const Primitive *primitive, Vec3 normal,
                       Vec3 incoming) {
    if (!ball_rows_tell_bounces(rows)) {
        count_bounce(rows, ball);
        return;
    }
    Event event;
    event_begin(&event, EVENT_BOUNCE, system_true_position(rows->system, ball), (Twist){0});
    event_touch(&event, primitive, normal, rows->system->particles[ball].radius, &incoming);
    ball_rows_add(rows, ball, &event);
}

void ball_rows_add_pair(BallRows *rows, uint32_t ball, uint32_t other, Vec3 normal, Vec3 incoming) {
    Primitive partner;
    partner.surface = FIRST_BALL_INDEX + other, partner.face = 0;
    ball_rows_add_hit(rows, ball, &partner, normal, incoming);
    partner.surface = FIRST_BALL_INDEX + ball;
    ball_rows_add_hit(rows, other, &partner, vec3_scale(normal, -1), vec3_sub(VEC3_ZERO, incoming));
}

// Between two times, of which the second may be infinite.
static void trace(BallRows *rows, uint32_t ball, real start, real time) {
    const System *system = rows->system;
    Report *report = &rows->report;
    SampledPath *part = &report->now;
    const real skipped = start - system->particles[ball].time;
    if (!rows->sink->trace || rows->finished || !(time > start))
        return;
    system_path(system, ball, &part->path, &part->spin);
    part->path.c[0] = vec3_add(part->path.c[0], system_image_shift(system, ball));
    trajectory_start_at(&part->path, skipped / part->path.unit);
    part->path.end = (time - start) / part->path.unit;
    part->clock = (Sum){start, 0};
    part->distance = rows->distances ? rows->distances[ball] : (Sum){0, 0};
    report->ball = ball;
    report->bounces = system->records[ball].bounces;
    rows->finished = !rows->sink->trace(rows->sink->context, ball, &part->path, start);
}

void ball_rows_end_path(BallRows *rows, uint32_t ball) {
    const real now = rows->system->now;
    trace(rows, ball, rows->system->particles[ball].time, now);
    if (rows->distances)
        sum_add(&rows->distances[ball], length_until(rows, ball, now));
}

static void trace_to_the_end(BallRows *rows, uint32_t ball, EventKind ending) {
    trace(rows, ball, rows->system->particles[ball].time, rows->instant);
    if (ending == EVENT_ESCAPE && rows->system->records[ball].path == PATH_FREE_FALL)
        trace(rows, ball, rows->instant, INFINITY);
}

static void write_last_rows(BallRows *rows, EventKind ending) {
    for (uint32_t ball = 0; ball < rows->system->count && !rows->finished; ball++) {
        const BallRecord *record = &rows->system->records[ball];
        if (is_moving(record) && ending != EVENT_BOUNCE)
            write_row(rows, row_on_path(rows, ball, ending, rows->instant));
        else
            write_event(rows, ball, &rows->last[ball]->event, rows->last[ball]->time, record->bounces);
    }
}

void ball_rows_finish(BallRows *rows, EventKind kind, real time) {
    bool any_moves = false, any_present = false;
    for (uint32_t ball = 0; ball < rows->system->count; ball++) {
        any_moves |= is_moving(&rows->system->records[ball]);
        any_present |= rows->system->records[ball].path != PATH_NONE;
    }
    if (any_moves || (any_present && rows->sink->rows == ROWS_SAMPLES))
        ball_rows_advance(rows, time);
    rows->instant = any_moves ? time : rows->instant;
    for (uint32_t ball = 0; rows->sink->trace && ball < rows->system->count; ball++)
        if (is_moving(&rows->system->records[ball]))
            trace_to_the_end(rows, ball, kind);
    write_instant(rows, kind);
    if (rows->last)
        write_last_rows(rows, kind);
    rows->finished = true;
}

void ball_rows_close(BallRows *rows) {
    if (!rows->finished)
        write_instant(rows, EVENT_BOUNCE);
    for (uint32_t ball = 0; rows->last && ball < rows->system->count; ball++)
        free(rows->last[ball]);
    free((void *)rows->last);
    island_free(&rows->island);
    free(rows->distances);
    free(rows->queue.items);
    free(rows->bounced.items);
}

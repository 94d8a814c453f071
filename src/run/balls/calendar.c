#include "run/balls/calendar.h"

#include "dynamics/air.h"
#include "run/balls/pair_search.h"
#include "run/balls/rattle.h"
#include "scene/period.h"

// A new cell list is made once overfull cells have cost so many times what the last one did.
enum { CROWDING_FACTOR = 4, CROWDING_PER_BALL = 256 };

// In radii: how far a ball may fly without a stepper. Twice that must be clear, which keeps within the
// STORED_PERIODS.
#define CLEAR_RADII 0.25

// The same for a ball that is far from all surfaces, in a scene that does not repeat.
#define FAR_CLEAR_RADII 2

// The most that one path of a perturbed run may become when it is displaced.
enum { CATCH_UP_SEGMENTS = 256 };

// The times of the events.

void calendar_set(Calendar *calendar, uint32_t ball, real time) {
    CalendarEntry *const nodes = calendar->nodes;
    size_t node = (size_t)calendar->system.count + ball;
    for (; node > 1; node /= 2) {
        const CalendarEntry rival = nodes[node ^ 1];
        nodes[node] = (CalendarEntry){time, ball};
        ball ^=
            (ball ^ rival.ball) & -(uint32_t)(rival.time < time); // no branch, which would be mispredicted
        time = smaller(rival.time, time);
    }
    nodes[1] = (CalendarEntry){time, ball};
}

void calendar_schedule(Calendar *calendar, uint32_t ball) {
    const BallRecord *record = &calendar->system.records[ball];
    calendar_set(calendar, ball, smaller(smaller(record->hit.time, record->cell_exit), record->due));
}

// The time of the next event in its timeline, or else of the end of its segment.
static real due_time(const Stepper *stepper) {
    const TimedEvent *next = timeline_next(&stepper->timeline);
    return next ? smaller(next->time, stepper->end) : stepper->end;
}

void calendar_note_change(Calendar *calendar, uint32_t ball) {
    BallRecord *record = &calendar->system.records[ball];
    if (record->has_changed)
        return;
    record->has_changed = true;
    ARRAY_PUSH(calendar->changed, ball);
}

static void predict_ball(Calendar *calendar, uint32_t ball) {
    BallRecord *record = &calendar->system.records[ball];
    record->has_changed = false;
    pair_search_predict(&calendar->system, ball);
    if (record->stepper)
        record->due = due_time(record->stepper);
    else if (record->path == PATH_NONE)
        record->due = INFINITY;
    calendar_schedule(calendar, ball);
}

static void predict_all(Calendar *calendar) {
    System *system = &calendar->system;
    system->crowding = calendar->changed.count = 0;
    for (uint32_t ball = 0; ball < system->count; ball++)
        predict_ball(calendar, ball);
    system->crowding_max = CROWDING_FACTOR * system->crowding + CROWDING_PER_BALL * (uint64_t)system->count;
    system->crowding = 0;
}

void calendar_refile(Calendar *calendar) {
    pair_search_file_balls(&calendar->system);
    predict_all(calendar);
}

void calendar_predict(Calendar *calendar) {
    for (size_t i = 0; i < calendar->changed.count; i++)
        predict_ball(calendar, calendar->changed.items[i]);
    calendar->changed.count = 0;
    if (calendar->system.crowding > calendar->system.crowding_max)
        calendar_refile(calendar);
}

// What the row writer asks for, and is told.

static void path_for_rows(void *context, uint32_t ball, SampledPath *part) {
    const System *system = &((const Calendar *)context)->system;
    const BallRecord *record = &system->records[ball];
    system_path(system, ball, &part->path, &part->spin);
    part->path.c[0] = vec3_add(part->path.c[0], system_image_shift(system, ball));
    part->force = record->path == PATH_STEP ? &record->member->force : NULL;
    part->clock = (Sum){system->particles[ball].time, 0};
}

// A path that began at this very instant gives its start, whichever way the time was rounded.
static Kinematics shown_state(Calendar *calendar, uint32_t ball, real time, Gathering gathering) {
    const System *system = &calendar->system;
    const real start = system->particles[ball].time;
    time = same_time(start, time) ? start : time;
    Kinematics state = system_state(system, ball, time);
    if (system->records[ball].path == PATH_STEP && system->records[ball].member->kind != STEP_RIDE)
        state.position = vec3_add(state.position, rattle_row_offset(&calendar->shown, ball, time, gathering));
    return (Kinematics){vec3_add(state.position, system_image_shift(system, ball)), state.twist};
}

static Kinematics state_for_rows(void *context, uint32_t ball, real time) {
    return shown_state(context, ball, time, GATHER_FOR_ROWS);
}

// A surface that has just broken stands until the instant is over, for the other balls that hit it now.
static void put_off_breaking(Calendar *calendar, uint32_t surface) {
    if (!breakage_is_gone(&calendar->driver->breakage, surface))
        return;
    calendar->driver->breakage.wear[surface].is_gone = false;
    ARRAY_PUSH(calendar->breaking, surface);
}

// The normal is towards the ball, and `incoming` is its velocity over what it hits.
static void report_hit(Calendar *calendar, uint32_t ball, const Primitive *primitive, Vec3 normal,
                       Vec3 incoming) {
    const System *system = &calendar->system;
    if (!report_writes_events(&calendar->report)) {
        report_count_bounce(&calendar->report, ball);
        return;
    }
    const Vec3 position = system_state(system, ball, system->now).position;
    Event event;
    event_begin(&event, EVENT_BOUNCE, vec3_add(position, system_image_shift(system, ball)), (Twist){0});
    event_touch(&event, primitive, normal, system->particles[ball].radius, &incoming);
    report_add(&calendar->report, ball, &event);
}

void calendar_report_pair(Calendar *calendar, const RigidBody *first, const RigidBody *second, Vec3 normal) {
    const Vec3 incoming = vec3_sub(first->state.twist.linear, second->state.twist.linear);
    Primitive partner;
    partner.surface = FIRST_BALL_INDEX + second->ball, partner.face = 0;
    report_hit(calendar, first->ball, &partner, normal, incoming);
    partner.surface = FIRST_BALL_INDEX + first->ball;
    report_hit(calendar, second->ball, &partner, vec3_scale(normal, -1), vec3_sub(VEC3_ZERO, incoming));
}

void calendar_report_contact(Calendar *calendar, const IslandContact *contact) {
    const RigidBody *body = contact->first;
    const Touch *touch = &contact->touch;
    if (is_between_balls(contact)) {
        calendar_report_pair(calendar, body, contact->second, touch->normal);
        return;
    }
    report_hit(calendar, body->ball, touch->id.primitive, touch->normal,
               vec3_sub(body->state.twist.linear, touch->surface.linear));
    if (breakage_strike(&calendar->driver->breakage, touch->id.primitive->surface))
        put_off_breaking(calendar, touch->id.primitive->surface);
}

// Among fixed surfaces only a hit can end a rest, so the timeline takes the ball for one in flight.
void calendar_report_rest(Calendar *calendar, uint32_t ball, const Event *rest) {
    report_add(&calendar->report, ball, rest);
    calendar->system.records[ball].stepper->timeline.told =
        calendar->system.geometry->moves ? (ContactState){rest->surfaces, .resting = true}
                                         : (ContactState){0};
}

// Where one path ends and the next begins.

static void set_particle(Calendar *calendar, uint32_t ball, Kinematics state, real time) {
    Particle *particle = &calendar->system.particles[ball];
    *particle = (Particle){state.position, state.twist.linear, time, particle->radius};
    calendar->system.records[ball].spin = state.twist.angular;
}

// In the state of its Particle.
static void give_stepper(Calendar *calendar, uint32_t ball) {
    System *system = &calendar->system;
    const Particle *particle = &system->particles[ball];
    BallRecord *record = &system->records[ball];
    const Kinematics state = {vec3_add(particle->position, system_image_shift(system, ball)),
                              {particle->velocity, record->spin}};
    record->stepper = memory_resize(NULL, 1, sizeof *record->stepper);
    stepper_open(record->stepper, calendar->driver, ball, particle->time, state);
    record->stepper->ball.top_speed = system->top_speed;
}

void calendar_halt(Calendar *calendar, uint32_t ball) {
    System *system = &calendar->system;
    BallRecord *record = &system->records[ball];
    report_advance(&calendar->report, system->now);
    report_cut_path(&calendar->report, ball, system->now);
    set_particle(calendar, ball, system_state(system, ball, system->now), system->now);
    if (record->stepper) {
        system_set_path(system, ball, PATH_FIXED);
        stepper_advance(record->stepper, system->now);
    }
}

// The event may be in the ball's stepper, which is therefore freed last.
void calendar_leave_run(Calendar *calendar, uint32_t ball, const Event *event) {
    System *system = &calendar->system;
    report_add(&calendar->report, ball, event);
    set_particle(calendar, ball,
                 (Kinematics){vec3_sub(event->position, system_image_shift(system, ball)), event->twist},
                 system->now);
    system_set_path(system, ball, PATH_NONE);
    pair_search_unfile(system, ball);
    system_drop_stepper(system, ball);
    calendar_note_change(calendar, ball);
}

static bool is_free_fall(const Motion *motion, Vec3 gravity) {
    const Trajectory *path = &motion->path;
    return path->unit == 1 && path->degree <= 2 && motion->spin.degree == 0 &&
           vec3_equal(path->degree == 2 ? path->c[2] : VEC3_ZERO, vec3_scale(gravity, 0.5));
}

static void follow_stepper(Calendar *calendar, uint32_t ball) {
    System *system = &calendar->system;
    const Stepper *stepper = system->records[ball].stepper;
    const Segment *segment = stepper_segment(stepper);
    const Vec3 shift = vec3_sub(stepper->origin, system_image_shift(system, ball));
    set_particle(calendar, ball,
                 (Kinematics){vec3_add(segment->motion.path.c[0], shift), motion_twist(&segment->motion, 0)},
                 stepper->ball.clock.value);
    system_set_path(system, ball,
                    is_free_fall(&segment->motion, system->shot->world.gravity) ? PATH_FREE_FALL
                                                                                : PATH_SEGMENT);
    calendar->driver->is_approximate = segment->motion.slop >= COUPLED_SLOP;
    system->records[ball].is_driven |= calendar->driver->scratch.solver.manifold.moves;
    calendar_note_change(calendar, ball);
}

// Resolves a ball that has a stepper, and sets it on its next segment.
static bool plan(Calendar *calendar, uint32_t ball, Problem *problem) {
    System *system = &calendar->system;
    BallRecord *record = &system->records[ball];
    Stepper *stepper = record->stepper;
    const Resolution *resolution = &stepper->resolution;
    stepper->ball.least_settle = record->member ? record->member->least_rebound : 0;
    const bool ok = stepper_resolve(stepper, problem);
    if (ok && resolution->has_event && event_ends_the_run(resolution->event.kind)) {
        calendar_leave_run(calendar, ball, &resolution->event);
        return true;
    }
    if (!ok || !stepper_predict_segment(stepper, problem) ||
        !stepper_observe_segment(stepper, calendar->report.bounces, problem))
        return LOCATE(problem, "%s", ball_name(system->shot->balls, ball, &(NameBuffer){0}));
    for (int i = 0; resolution->has_broken && i < resolution->event.surfaces.count; i++)
        put_off_breaking(calendar, resolution->event.surfaces.index[i]);
    if (resolution->has_event)
        report_add(&calendar->report, ball, &resolution->event);
    follow_stepper(calendar, ball);
    return true;
}

// Frees a stepper that can be made again, and keeps only the time at which that must be done.
static void spare_stepper(System *system, uint32_t ball) {
    BallRecord *record = &system->records[ball];
    if (record->stepper && record->path == PATH_FREE_FALL && stepper_has_no_history(record->stepper)) {
        record->due = due_time(record->stepper);
        system_drop_stepper(system, ball);
    }
}

static bool is_clear(const System *system, Vec3 position, real radius, real way) {
    return aabb_contains(aabb_grown(system->shot->world.bounds, -2 * way), position) &&
           geometry_is_clear(system->geometry, position, radius + 2 * way);
}

// How long, at least, nothing but another ball can happen to this one. Most hits come sooner, and so need no
// stepper.
static real time_in_the_clear(const Calendar *calendar, uint32_t ball) {
    const System *system = &calendar->system;
    const Particle *particle = &system->particles[ball];
    const World *world = &system->shot->world;
    if (!calendar->flies_freely || vec3_is_zero(particle->velocity))
        return 0;
    if (calendar->is_empty)
        return INFINITY;
    const Vec3 position = vec3_add(particle->position, system_image_shift(system, ball));
    real way = FAR_CLEAR_RADII * particle->radius;
    if (geometry_repeats(system->geometry) || !is_clear(system, position, particle->radius, way)) {
        way = CLEAR_RADII * particle->radius;
        if (!is_clear(system, position, particle->radius, way))
            return 0;
    }
    const real time = time_to_cover(way, vec3_length(particle->velocity), vec3_length(world->gravity));
    if (time == 0 || !geometry_has_movers(system->geometry))
        return time;
    Trajectory flight;
    trajectory_parabola(&flight, period_wrap(system->geometry->period, position), particle->velocity,
                        world->gravity);
    flight.end = time;
    const real reach = (1 + CLEAR_RADII) * particle->radius;
    return geometry_movers_keep_clear(system->geometry, &flight, (Sum){particle->time, 0}, reach) ? time : 0;
}

bool calendar_launch(Calendar *calendar, uint32_t ball, const Twist *twist, Problem *problem) {
    System *system = &calendar->system;
    BallRecord *record = &system->records[ball];
    Particle *particle = &system->particles[ball];
    calendar->report.balls[ball].rests = false;
    if (twist) {
        set_particle(calendar, ball, (Kinematics){particle->position, *twist}, particle->time);
        system->top_speed = larger(system->top_speed, vec3_largest(twist->linear));
    }
    const real clear = record->stepper ? 0 : time_in_the_clear(calendar, ball);
    if (clear > 0) {
        record->due = particle->time + clear;
        system_set_path(system, ball, PATH_FREE_FALL);
        calendar_note_change(calendar, ball);
        return true;
    }
    if (!record->stepper)
        give_stepper(calendar, ball);
    if (twist)
        stepper_strike(record->stepper, *twist);
    if (!plan(calendar, ball, problem))
        return false;
    spare_stepper(system, ball);
    return true;
}

// A point joins at the place of its proxy, which is on the point's own side of any wall.
void calendar_enlist(Calendar *calendar, uint32_t ball) {
    System *system = &calendar->system;
    BallRecord *record = &system->records[ball];
    if (record->path != PATH_FIXED)
        calendar_halt(calendar, ball);
    if (!record->stepper) {
        give_stepper(calendar, ball);
        system_set_path(system, ball, PATH_FIXED);
    }
    if (!record->stepper->is_led)
        system->particles[ball].position =
            proxy_position(&record->stepper->ball.body, system->particles[ball].position);
    record->stepper->is_led = true;
    timeline_drop_events(&record->stepper->timeline);
    system_member(system, ball);
}

void calendar_lead(Calendar *calendar, uint32_t ball, Kinematics state) {
    System *system = &calendar->system;
    Member *member = system->records[ball].member;
    member->is_shown = false;
    set_particle(calendar, ball, state, system->now);
    system_set_path(system, ball, PATH_STEP);
    stepper_lead(system->records[ball].stepper, &member->path, &member->spin,
                 vec3_add(state.position, system_image_shift(system, ball)), system->now);
    calendar_note_change(calendar, ball);
}

// The ball gets a new stepper, which keeps only the state of contact that its rows have told.
bool calendar_release(Calendar *calendar, uint32_t ball, Kinematics state, Problem *problem) {
    BallRecord *record = &calendar->system.records[ball];
    const ContactState told = record->stepper->timeline.told;
    system_drop_stepper(&calendar->system, ball);
    set_particle(calendar, ball, state, calendar->system.now);
    give_stepper(calendar, ball);
    record->stepper->timeline.told = told;
    return calendar_launch(calendar, ball, NULL, problem);
}

bool calendar_has_event(const Calendar *calendar, uint32_t ball) {
    const Stepper *stepper = calendar->system.records[ball].stepper;
    const TimedEvent *next = stepper ? timeline_next(&stepper->timeline) : NULL;
    return next && system_has_come(&calendar->system, next->time);
}

bool calendar_only_reports(const Calendar *calendar, uint32_t ball) {
    const System *system = &calendar->system;
    return calendar_has_event(calendar, ball) && !system_has_come(system, system->records[ball].stepper->end);
}

// In an island, only the balls with a row at this instant are kept from overlapping, or each event would cost
// as much as the whole pile.
static void report_next_event(Calendar *calendar, uint32_t ball) {
    Report *report = &calendar->report;
    BallRecord *record = &calendar->system.records[ball];
    const real now = calendar->system.now;
    report_advance(report, now);
    Event *event = &timeline_take(&record->stepper->timeline)->event;
    if (record->path == PATH_STEP) {
        const Kinematics state = shown_state(
            calendar, ball, now, report_shows_all(report, now) ? GATHER_FOR_ROWS : GATHER_FOR_EVENT);
        event->position = state.position, event->twist = state.twist;
    }
    if (event->kind == EVENT_STOP || event->kind == EVENT_EXIT) {
        report_cut_path(report, ball, now);
        calendar_leave_run(calendar, ball, event);
        return;
    }
    if (event->kind == EVENT_REST)
        calendar_report_rest(calendar, ball, event);
    else
        report_add(report, ball, event);
    report->balls[ball].rests = event->kind == EVENT_REST && report_rest_is_final(report);
    record->due = due_time(record->stepper);
    if (isinf(record->due))
        spare_stepper(&calendar->system, ball);
    calendar_schedule(calendar, ball);
}

bool calendar_follow(Calendar *calendar, uint32_t ball, Problem *problem) {
    System *system = &calendar->system;
    BallRecord *record = &system->records[ball];
    if (calendar_has_event(calendar, ball)) {
        report_next_event(calendar, ball);
        return true;
    }
    if (record->stepper && system_has_come(system, record->stepper->end)) {
        calendar_halt(calendar, ball);
        return calendar_launch(calendar, ball, NULL, problem);
    }
    if (record->stepper) {
        calendar_note_change(calendar, ball);
        return true;
    }
    give_stepper(calendar, ball);
    record->stepper->ball.arrival.margin = 0; // it began this path clear of the surfaces, however near
    if (!plan(calendar, ball, problem))
        return false;
    if (record->stepper && !system_has_come(system, due_time(record->stepper)))
        spare_stepper(system, ball);
    return true;
}

// True if the ball lies on this surface, which has just broken.
static bool has_lost_support(const BallRecord *record, uint32_t surface) {
    const Stepper *stepper = record->stepper;
    bool loses = false;
    for (size_t i = 0; record->path == PATH_STEP && i < record->member->loads.count; i++)
        loses |= record->member->loads.items[i].partner == surface;
    for (int i = 0; stepper && stepper->stage == ON_SEGMENT && i < stepper_segment(stepper)->active.count;
         i++)
        loses |= stepper_segment(stepper)->active.contacts[i].primitive->surface == surface;
    return loses;
}

void calendar_end_instant(Calendar *calendar) {
    System *system = &calendar->system;
    for (size_t i = 0; i < calendar->breaking.count; i++) {
        const uint32_t surface = calendar->breaking.items[i];
        calendar->driver->breakage.wear[surface].is_gone = true;
        for (uint32_t ball = 0; ball < system->count; ball++)
            if (has_lost_support(&system->records[ball], surface)) {
                system->records[ball].due = system->records[ball].stepper->end = system->now;
                calendar_schedule(calendar, ball);
            }
    }
    calendar->breaking.count = 0;
}

bool calendar_open(Calendar *calendar, Driver *driver, Problem *problem) {
    const DriverSetup *setup = &driver->setup;
    const Geometry *geometry = setup->geometry;
    const World *world = &setup->shot->world;
    const size_t nodes = 2 * (size_t)shot_ball_count(setup->shot);
    System *system = &calendar->system;
    *calendar = (Calendar){
        driver, memory_for_search(nodes * sizeof *calendar->nodes), .shown.system = system,
        .flies_freely = air_is_absent(&world->air) && !(setup->sink->apex && !vec3_is_zero(world->gravity)),
        .is_empty = layer_is_empty(&geometry->solids) && layer_is_empty(&geometry->sensors) &&
                    aabb_is_everywhere(world->bounds)};
    for (size_t node = 0; node < nodes; node++)
        calendar->nodes[node] = (CalendarEntry){INFINITY, 0};
    system_open(system, geometry, setup->shot);
    pair_search_file_balls(system);
    report_open(&calendar->report, geometry, setup->shot, setup->sink, driver->breakage,
                &(PathSource){calendar, path_for_rows, state_for_rows});
    for (uint32_t ball = 0; ball < system->count; ball++)
        if (!calendar_launch(calendar, ball, NULL, problem))
            return false;
    predict_all(calendar);
    calendar_end_instant(calendar);
    return true;
}

void calendar_close(Calendar *calendar) {
    report_close(&calendar->report);
    island_free(&calendar->shown);
    system_close(&calendar->system);
    free(calendar->nodes);
    free(calendar->changed.items);
    free(calendar->breaking.items);
}

// Perturbed runs.

// Begins the ball's path again, with an offset. It may now end in the past, and the ball is then taken on to
// the present at once, since a fit gives nonsense beyond its end.
bool calendar_displace(Calendar *calendar, uint32_t ball, const Kinematics *offset, Problem *problem) {
    const BallRecord *record = &calendar->system.records[ball];
    if (record->stepper)
        stepper_displace(record->stepper, offset);
    else
        system_displace(&calendar->system, ball, offset);
    for (int segments = 0; segments < CATCH_UP_SEGMENTS; segments++) {
        if (!calendar_launch(calendar, ball, NULL, problem))
            return false;
        if (!record->stepper || record->stepper->end >= calendar->system.now)
            return true;
        stepper_advance(record->stepper, record->stepper->end);
    }
    return FAIL(problem, "the perturbed run has fallen behind");
}

// The ball is left in free fall from now, until it is launched or enlisted.
static void copy_ball(Calendar *calendar, const System *other, uint32_t ball) {
    System *system = &calendar->system;
    BallRecord *record = &system->records[ball];
    Member *const member = record->member;
    system_drop_stepper(system, ball);
    *record = other->records[ball];
    record->stepper = NULL, record->member = member;
    system->particles[ball] = other->particles[ball];
    if (other->records[ball].member) {
        Member copy = *other->records[ball].member;
        copy.loads = system_member(system, ball)->loads;
        ARRAY_COPY(copy.loads, other->records[ball].member->loads);
        *record->member = copy;
    }
    if (record->path == PATH_NONE)
        return;
    set_particle(calendar, ball, system_state(other, ball, system->now), system->now);
    system_set_path(system, ball, PATH_FREE_FALL);
}

bool calendar_copy(Calendar *calendar, const Calendar *other, real time, const Kinematics *offsets,
                   Problem *problem) {
    System *system = &calendar->system;
    system->now = time;
    system->top_speed = other->system.top_speed;
    system->off_free_fall = other->system.off_free_fall;
    calendar->breaking.count = 0;
    for (uint32_t ball = 0; ball < system->count; ball++)
        copy_ball(calendar, &other->system, ball);
    pair_search_file_balls(system);
    report_advance(&calendar->report, time);
    for (uint32_t ball = 0; ball < system->count; ball++) {
        const BallRecord *theirs = &other->system.records[ball];
        if (theirs->path == PATH_NONE || theirs->path == PATH_STEP)
            continue;
        if (theirs->stepper) {
            give_stepper(calendar, ball);
            stepper_copy(system->records[ball].stepper, theirs->stepper, time);
        }
        if (!calendar_displace(calendar, ball, &offsets[ball], problem))
            return false;
    }
    predict_all(calendar);
    return true;
}

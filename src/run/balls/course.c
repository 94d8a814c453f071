#include "run/balls/course.h"

#include "dynamics/air.h"
#include "run/balls/chatter.h"
#include "run/balls/pair_search.h"
#include "scene/period.h"

#include <stdlib.h>

// A new cell list is made once overfull cells have cost so many times what the last one did.
enum { CROWDING_FACTOR = 4, CROWDING_PER_BALL = 256 };

// How far a ball may fly without a stepper. Twice that must be clear, which keeps within the STORED_PERIODS.
#define CLEAR_RADII 0.25

// And in the open, where the scene does not repeat.
#define FAR_CLEAR_RADII 2

// The most that one path of a twin may become when it is displaced.
enum { CATCH_UP_SEGMENTS = 256 };

static void set_particle(Courses *courses, uint32_t ball, Kinematics state, real time) {
    Particle *particle = &courses->system.particles[ball];
    *particle = (Particle){state.position, state.twist.linear, time, particle->radius};
    courses->system.records[ball].spin = state.twist.angular;
}

void course_note_change(Courses *courses, uint32_t ball) {
    BallRecord *record = &courses->system.records[ball];
    if (record->has_changed)
        return;
    record->has_changed = true;
    ARRAY_PUSH(courses->changed, ball);
}

// In the state of its Particle.
static void give_stepper(Courses *courses, uint32_t ball) {
    System *system = &courses->system;
    const Particle *particle = &system->particles[ball];
    BallRecord *record = &system->records[ball];
    record->stepper = courses->spare ? courses->spare : memory_new(1, sizeof *record->stepper);
    courses->spare = NULL;
    const StepperStart start = {system->geometry,
                                system->shot,
                                ball,
                                courses->rows.sink->apex,
                                particle->time,
                                vec3_add(particle->position, system_image_shift(system, ball)),
                                {particle->velocity, record->spin},
                                system->top_speed,
                                system->breakage,
                                system->is_perturbed};
    ball_stepper_open(record->stepper, &start, &system->scratch);
}

static void take_stepper(Courses *courses, BallRecord *record) {
    if (!record->stepper)
        return;
    ball_stepper_close(record->stepper);
    if (courses->spare)
        ball_stepper_free(courses->spare);
    courses->spare = record->stepper;
    record->stepper = NULL;
}

void course_halt(Courses *courses, uint32_t ball) {
    System *system = &courses->system;
    BallRecord *record = &system->records[ball];
    ball_rows_advance(&courses->rows, system->now);
    ball_rows_end_path(&courses->rows, ball);
    set_particle(courses, ball, system_state(system, ball, system->now), system->now);
    if (record->stepper) {
        system_set_path(system, ball, PATH_FIXED);
        ball_stepper_advance(record->stepper, system->now);
    }
}

static Kinematics state_of_event(const System *system, uint32_t ball, const Event *event) {
    return (Kinematics){vec3_sub(event->position, system_image_shift(system, ball)), event->twist};
}

// The event may be its stepper's, and so is told first.
void course_leave_run(Courses *courses, uint32_t ball, const Event *event) {
    System *system = &courses->system;
    ball_rows_add(&courses->rows, ball, event);
    set_particle(courses, ball, state_of_event(system, ball, event), system->now);
    system_set_path(system, ball, PATH_NONE);
    take_stepper(courses, &system->records[ball]);
    course_note_change(courses, ball);
}

static bool is_free_fall(const Motion *motion, Vec3 gravity) {
    const Trajectory *path = &motion->path;
    return path->unit == 1 && path->degree <= 2 && motion->spin.degree == 0 &&
           vec3_equal(path->degree == 2 ? path->c[2] : VEC3_ZERO, vec3_scale(gravity, 0.5));
}

static void follow_stepper(Courses *courses, uint32_t ball) {
    System *system = &courses->system;
    const BallStepper *stepper = system->records[ball].stepper;
    const Segment *segment = &stepper->resolution.prediction.segment;
    const Vec3 shift = vec3_sub(stepper->origin, system_image_shift(system, ball));
    set_particle(courses, ball,
                 (Kinematics){vec3_add(segment->motion.path.c[0], shift), motion_twist(&segment->motion, 0)},
                 stepper->ball.clock.value);
    system_set_path(system, ball,
                    is_free_fall(&segment->motion, system->shot->world.gravity) ? PATH_FREE_FALL
                                                                                : PATH_SEGMENT);
    courses->is_stepwise = segment->motion.slop >= COUPLED_SLOP;
    system->records[ball].is_driven |= system->scratch.solver.manifold.moves;
    if (pace_matters(system->geometry))
        pace_note(&courses->pace, system->geometry, &stepper->resolution.prediction);
}

static bool locate(const Courses *courses, uint32_t ball, Problem *problem) {
    return courses->system.count > 1 &&
           LOCATE(problem, "%s", ball_name(courses->system.shot->balls, ball, &(NameBuffer){0}));
}

// What this bounce has broken stays until the instant is over, for the other balls that hit it now.
static void put_off_breaking(System *system, const SurfaceSet *struck) {
    for (const uint32_t *surface = struck->index; surface < struck->index + struck->count; surface++)
        if (breakage_is_gone(&system->breakage, *surface)) {
            system->breakage.bounces[*surface]--;
            ARRAY_PUSH(system->breaking, *surface);
        }
}

static bool plan(Courses *courses, uint32_t ball, Problem *problem) {
    System *system = &courses->system;
    BallStepper *stepper = system->records[ball].stepper;
    const Event *event;
    stepper->ball.least_settle = chatter_least_rebound(system, ball);
    if (!ball_stepper_plan(stepper, &system->scratch, courses->rows.bounces, &event, problem))
        return locate(courses, ball, problem);
    if (stepper->resolution.endless_hop > 0)
        sink_hint_at_settle(courses->rows.sink, system->shot, stepper->resolution.endless_hop);
    if (event && event_ends_the_run(event->kind)) {
        course_leave_run(courses, ball, event);
        return true;
    }
    if (event && stepper->resolution.has_broken)
        put_off_breaking(system, &event->surfaces);
    if (event)
        ball_rows_add(&courses->rows, ball, event);
    follow_stepper(courses, ball);
    course_note_change(courses, ball);
    return true;
}

// Only the time of its next event is kept. It is made again then.
static void spare_stepper(Courses *courses, BallRecord *record) {
    if (record->stepper && record->path == PATH_FREE_FALL && ball_stepper_has_no_history(record->stepper)) {
        record->due = ball_stepper_due(record->stepper);
        take_stepper(courses, record);
    }
}

static bool is_clear(const System *system, Vec3 position, real radius, real way) {
    return aabb_contains(aabb_grown(system->shot->world.bounds, -2 * way), position) &&
           geometry_is_clear(system->geometry, position, radius + 2 * way);
}

static bool flies_clear_of_movers(const System *system, const Particle *particle, Vec3 position, real time) {
    Trajectory flight;
    trajectory_parabola(&flight, period_wrap(system->geometry->period, position), particle->velocity,
                        system->shot->world.gravity);
    flight.end = time;
    return geometry_movers_keep_clear(system->geometry, &flight, (Sum){particle->time, 0},
                                      (1 + CLEAR_RADII) * particle->radius);
}

// How long nothing but another ball can happen to it, at least. Most hits come sooner, and so need no
// stepper.
static real time_in_the_clear(const Courses *courses, uint32_t ball) {
    const System *system = &courses->system;
    const Particle *particle = &system->particles[ball];
    const World *world = &system->shot->world;
    if (!courses->flies_freely || vec3_is_zero(particle->velocity))
        return 0;
    if (courses->is_empty)
        return INFINITY;
    const Vec3 position = vec3_add(particle->position, system_image_shift(system, ball));
    const real far = FAR_CLEAR_RADII * particle->radius, speed = vec3_length(particle->velocity);
    const real way = !geometry_repeats(system->geometry) && is_clear(system, position, particle->radius, far)
                         ? far
                         : CLEAR_RADII * particle->radius;
    if (way == 0 || (way < far && !is_clear(system, position, particle->radius, way)))
        return 0;
    const real time = 2 * way / (speed + sqrt(speed * speed + 2 * vec3_length(world->gravity) * way));
    return !geometry_has_movers(system->geometry) || flies_clear_of_movers(system, particle, position, time)
               ? time
               : 0;
}

bool course_launch(Courses *courses, uint32_t ball, const Twist *twist, Problem *problem) {
    System *system = &courses->system;
    BallRecord *record = &system->records[ball];
    Particle *particle = &system->particles[ball];
    record->at_rest = false;
    if (twist) {
        set_particle(courses, ball, (Kinematics){particle->position, *twist}, particle->time);
        system->top_speed = larger(system->top_speed, vec3_largest(twist->linear));
    }
    const real clear = record->stepper ? 0 : time_in_the_clear(courses, ball);
    if (clear > 0) {
        record->due = particle->time + clear;
        system_set_path(system, ball, PATH_FREE_FALL);
        course_note_change(courses, ball);
        return true;
    }
    if (!record->stepper)
        give_stepper(courses, ball);
    if (twist)
        ball_stepper_strike(record->stepper, *twist);
    if (!plan(courses, ball, problem))
        return false;
    spare_stepper(courses, record);
    return true;
}

// A point is taken where its proxy is, which is on its own side of any wall.
void course_enlist(Courses *courses, uint32_t ball) {
    System *system = &courses->system;
    BallRecord *record = &system->records[ball];
    if (record->path != PATH_FIXED)
        course_halt(courses, ball);
    if (!record->stepper) {
        give_stepper(courses, ball);
        system_set_path(system, ball, PATH_FIXED);
    }
    if (!record->stepper->is_led)
        system->particles[ball].position =
            proxy_position(&record->stepper->ball.body, system->particles[ball].position);
    record->stepper->is_led = true;
    record->stepper->waiting.count = record->stepper->taken = 0;
    system_member(system, ball);
}

void course_lead(Courses *courses, uint32_t ball, Kinematics state) {
    System *system = &courses->system;
    Member *member = system->members[ball];
    member->shown_at = NAN;
    set_particle(courses, ball, state, system->now);
    system_set_path(system, ball, PATH_STEP);
    ball_stepper_lead(system->records[ball].stepper, &member->path, &member->spin,
                      vec3_add(state.position, system_image_shift(system, ball)), system->now);
    course_note_change(courses, ball);
}

// Its stepper begins anew, but for what its rows have told.
bool course_release(Courses *courses, uint32_t ball, Kinematics state, Problem *problem) {
    BallRecord *record = &courses->system.records[ball];
    const ContactState told = record->stepper->told;
    take_stepper(courses, record);
    set_particle(courses, ball, state, courses->system.now);
    give_stepper(courses, ball);
    record->stepper->told = told;
    return course_launch(courses, ball, NULL, problem);
}

static TimedEvent *event_that_has_come(const System *system, uint32_t ball) {
    const BallStepper *stepper = system->records[ball].stepper;
    TimedEvent *next = stepper ? ball_stepper_next_event(stepper) : NULL;
    return next && system_has_come(system, next->time) ? next : NULL;
}

bool course_only_tells(const Courses *courses, uint32_t ball) {
    const System *system = &courses->system;
    return event_that_has_come(system, ball) && !system_has_come(system, system->records[ball].stepper->end);
}

static void note_due(Courses *courses, uint32_t ball) {
    BallRecord *record = &courses->system.records[ball];
    if (record->stepper)
        record->due = ball_stepper_due(record->stepper);
    else if (record->path == PATH_NONE)
        record->due = INFINITY;
}

static void tell(Courses *courses, uint32_t ball, Event *event) {
    BallRecord *record = &courses->system.records[ball];
    ball_rows_advance(&courses->rows, courses->system.now);
    record->stepper->taken++;
    if (record->path == PATH_STEP) {
        const Kinematics state = ball_rows_event_state(&courses->rows, ball);
        event->position = state.position, event->twist = state.twist;
    }
    if (event->kind == EVENT_STOP || event->kind == EVENT_EXIT) {
        ball_rows_end_path(&courses->rows, ball);
        course_leave_run(courses, ball, event);
        return;
    }
    ball_rows_add(&courses->rows, ball, event);
    ball_stepper_tell(record->stepper, event);
    record->at_rest = event->kind == EVENT_REST && system_rest_is_final(&courses->system);
    note_due(courses, ball);
    if (isinf(record->due))
        spare_stepper(courses, record);
    system_schedule(&courses->system, ball);
}

bool course_follow(Courses *courses, uint32_t ball, Problem *problem) {
    System *system = &courses->system;
    BallRecord *record = &system->records[ball];
    TimedEvent *event = event_that_has_come(system, ball);
    if (event) {
        tell(courses, ball, &event->event);
        return true;
    }
    if (record->stepper && system_has_come(system, record->stepper->end)) {
        course_halt(courses, ball);
        return course_launch(courses, ball, NULL, problem);
    }
    if (record->stepper) {
        course_note_change(courses, ball);
        return true;
    }
    give_stepper(courses, ball);
    record->stepper->ball.arrival.margin = 0; // it began this path clear of the surfaces, however near
    if (!plan(courses, ball, problem))
        return false;
    if (record->stepper && !system_has_come(system, ball_stepper_due(record->stepper)))
        spare_stepper(courses, &system->records[ball]);
    return true;
}

static void predict_ball(Courses *courses, uint32_t ball) {
    courses->system.records[ball].has_changed = false;
    pair_search_predict(&courses->system, ball);
    note_due(courses, ball);
    system_schedule(&courses->system, ball);
}

static void predict_all(Courses *courses) {
    System *system = &courses->system;
    system->crowding = 0;
    for (uint32_t ball = 0; ball < system->count; ball++)
        predict_ball(courses, ball);
    system->crowding_max = CROWDING_FACTOR * system->crowding + CROWDING_PER_BALL * (uint64_t)system->count;
    system->crowding = 0;
}

void courses_refile(Courses *courses) {
    system_file_balls(&courses->system);
    predict_all(courses);
}

void courses_predict(Courses *courses) {
    for (size_t i = 0; i < courses->changed.count; i++)
        predict_ball(courses, courses->changed.items[i]);
    courses->changed.count = 0;
    if (courses->system.crowding > courses->system.crowding_max)
        courses_refile(courses);
}

static bool lies_on(const System *system, uint32_t ball, uint32_t surface) {
    const Member *member = system->records[ball].path == PATH_STEP ? system->members[ball] : NULL;
    for (size_t i = 0; member && i < member->loads.count; i++)
        if (member->loads.items[i].partner == surface)
            return true;
    return system->records[ball].stepper && ball_stepper_has_lost_support(system->records[ball].stepper);
}

void courses_end_instant(Courses *courses) {
    System *system = &courses->system;
    for (size_t i = 0; i < system->breaking.count; i++) {
        const uint32_t surface = system->breaking.items[i];
        const bool is_gone = breakage_strike(&system->breakage, surface);
        for (uint32_t ball = 0; is_gone && ball < system->count; ball++)
            if (lies_on(system, ball, surface)) {
                system->records[ball].due = system->records[ball].stepper->end = system->now;
                system_schedule(system, ball);
            }
    }
    system->breaking.count = 0;
}

bool courses_open(Courses *courses, const DriverSetup *setup, Problem *problem) {
    const Geometry *geometry = setup->geometry;
    const Shot *shot = setup->shot;
    const Sink *sink = setup->sink;
    *courses =
        (Courses){.flies_freely =
                      air_is_absent(&shot->world.air) && !(sink->apex && !vec3_is_zero(shot->world.gravity)),
                  .is_empty = layer_is_empty(&geometry->solids) && layer_is_empty(&geometry->sensors) &&
                              aabb_is_everywhere(shot->world.bounds)};
    System *system = &courses->system;
    system_open(system, geometry, shot);
    ball_rows_open(&courses->rows, system, sink);
    system->is_perturbed = setup->is_perturbed;
    for (uint32_t ball = 0; ball < system->count; ball++) {
        if (!course_launch(courses, ball, NULL, problem))
            return false;
        courses->changed.count = 0;
    }
    predict_all(courses);
    courses_end_instant(courses);
    return true;
}

void courses_close(Courses *courses) {
    ball_rows_close(&courses->rows);
    system_close(&courses->system);
    if (courses->spare)
        ball_stepper_free(courses->spare);
    free(courses->changed.items);
}

static bool is_on_its_own(const Courses *courses, uint32_t ball) {
    return courses->system.records[ball].path != PATH_NONE && courses->system.records[ball].path != PATH_STEP;
}

// A path that begins again in the past may now end there too. The ball is taken on to the present at once,
// since a fit gives nonsense beyond its end.
static bool launch_to_the_present(Courses *courses, uint32_t ball, Problem *problem) {
    const System *system = &courses->system;
    for (int segments = 0; segments < CATCH_UP_SEGMENTS; segments++) {
        if (!course_launch(courses, ball, NULL, problem))
            return false;
        BallStepper *stepper = system->records[ball].stepper;
        if (!stepper || stepper->end >= system->now)
            return true;
        ball_stepper_advance(stepper, stepper->end);
    }
    return FAIL(problem, "the twin has fallen behind");
}

// A ball with no stepper touches nothing.
static bool relaunch(Courses *courses, uint32_t ball, const Kinematics *offset, Problem *problem) {
    System *system = &courses->system;
    const Particle *particle = &system->particles[ball];
    BallRecord *record = &system->records[ball];
    const Twist twist = {particle->velocity, record->spin};
    if (!record->stepper)
        set_particle(
            courses, ball,
            (Kinematics){vec3_add(particle->position, offset->position), twist_madd(twist, offset->twist, 1)},
            particle->time);
    else
        ball_displace(&record->stepper->ball, &record->stepper->model, &system->scratch, offset);
    return launch_to_the_present(courses, ball, problem);
}

static bool is_no_offset(const Kinematics *offset) {
    return vec3_is_zero(offset->position) && vec3_is_zero(offset->twist.linear) &&
           vec3_is_zero(offset->twist.angular);
}

bool courses_displace(Courses *courses, const Kinematics *offsets, Problem *problem) {
    for (uint32_t ball = 0; ball < courses->system.count; ball++)
        if (is_on_its_own(courses, ball) && !is_no_offset(&offsets[ball]) &&
            !relaunch(courses, ball, &offsets[ball], problem))
            return false;
    courses_predict(courses);
    return true;
}

// It is left in free fall from now, until it is launched or enlisted.
static void copy_ball(Courses *courses, const Courses *other, uint32_t ball) {
    System *system = &courses->system;
    BallRecord *record = &system->records[ball];
    take_stepper(courses, record);
    *record = other->system.records[ball];
    record->stepper = NULL;
    system->particles[ball] = other->system.particles[ball];
    if (record->path == PATH_NONE)
        return;
    const Kinematics state = system_state(&other->system, ball, system->now);
    system->particles[ball] =
        (Particle){state.position, state.twist.linear, system->now, system->particles[ball].radius};
    record->spin = state.twist.angular;
    system_set_path(system, ball, PATH_FREE_FALL);
}

static bool launch_copy(Courses *courses, const Courses *other, uint32_t ball, const Kinematics *offset,
                        Problem *problem) {
    const BallStepper *stepper = other->system.records[ball].stepper;
    if (stepper) {
        give_stepper(courses, ball);
        ball_stepper_copy(courses->system.records[ball].stepper, stepper, courses->system.now);
    }
    return relaunch(courses, ball, offset, problem);
}

bool courses_copy(Courses *courses, const Courses *other, real time, const Kinematics *offsets,
                  Problem *problem) {
    System *system = &courses->system;
    system->now = time;
    system->top_speed = other->system.top_speed;
    system->off_free_fall = other->system.off_free_fall;
    system->breaking.count = 0;
    breakage_copy(&system->breakage, &other->system.breakage, system->geometry->surface_count);
    for (uint32_t ball = 0; ball < system->count; ball++)
        copy_ball(courses, other, ball);
    system_file_balls(system);
    ball_rows_advance(&courses->rows, time);
    for (uint32_t ball = 0; ball < system->count; ball++)
        if (is_on_its_own(other, ball) && !launch_copy(courses, other, ball, &offsets[ball], problem))
            return false;
    courses->changed.count = 0;
    predict_all(courses);
    return true;
}

#include "run/balls/island/islands.h"

#include "collide/time_of_impact.h"
#include "run/balls/chatter.h"

#include <stdlib.h>

// A twin's careful steps have so many times the tolerance.
#define TWIN_LOOSENESS 8

// A ball bears the load of a crush if one of its contacts has this share of the greatest force.
#define LOAD_SHARE 0x1p-8

// A pile flows away from where the cell list was laid out. So each ball's step adds this to the system's
// crowding, which calls for a new list now and then.
enum { STEP_CROWDING = 16 };

// For each ball: so many steps at one instant are a loop.
enum { REPEATS_MAX = 1 << 12 };

void islands_open(Islands *islands, Courses *courses, bool is_loose) {
    islands->courses = courses;
    islands->planner.island.system = &courses->system;
    islands->planner.rows = &courses->rows;
    islands->planner.looseness = is_loose ? TWIN_LOOSENESS : 1;
}

void islands_free(Islands *islands) {
    planner_free(&islands->planner);
    free(islands->waiting.items);
}

static void make_wait(Islands *islands, uint32_t ball) {
    course_enlist(islands->courses, ball);
    calendar_set(&islands->courses->system.calendar, ball, INFINITY);
    ARRAY_PUSH(islands->waiting, ball);
}

// A ball that has left the run is still in its ring.
static void enlist_ring(Islands *islands, uint32_t ball) {
    const System *system = &islands->courses->system;
    uint32_t mate = ball;
    do {
        if (system->records[mate].path == PATH_STEP)
            make_wait(islands, mate);
    } while ((mate = system->members[mate]->next) != ball);
}

void islands_enlist(Islands *islands, uint32_t ball) {
    const PathKind path = islands->courses->system.records[ball].path;
    if (path == PATH_STEP)
        enlist_ring(islands, ball);
    else if (path != PATH_FIXED)
        make_wait(islands, ball);
}

void islands_press(Islands *islands, uint32_t ball, real slow) {
    islands_enlist(islands, ball);
    Member *member = islands->courses->system.members[ball];
    member->is_pressed = true;
    member->slow = larger(slow, DBL_MIN);
}

// A long step goes on without a ball that leaves the run.
bool islands_follow(Islands *islands, uint32_t ball, Problem *problem) {
    System *system = &islands->courses->system;
    if (!islands_have(system, ball) && chatter_is_caught(system, ball)) {
        islands_press(islands, ball, INFINITY);
        system->members[ball]->is_coarse = true;
        return true;
    }
    if (!islands_have(system, ball))
        return course_follow(islands->courses, ball, problem);
    const BallStepper *stepper = system->records[ball].stepper;
    const TimedEvent *next = ball_stepper_next_event(stepper);
    if (!next || !system_has_come(system, next->time)) {
        islands_enlist(islands, ball);
        calendar_set(&system->calendar, ball, INFINITY);
        return true;
    }
    const bool ok = course_follow(islands->courses, ball, problem);
    if (system->records[ball].path == PATH_NONE && system->members[ball]->kind != STEP_LONG)
        enlist_ring(islands, ball);
    return ok;
}

static void begin_event(Event *event, EventKind kind, const Island *island, const IslandBody *body) {
    event_begin(event, kind, vec3_add(body->state.position, system_image_shift(island->system, body->ball)),
                body->state.twist);
}

// A ball that has not stirred since its last `rest` gets no other.
static void tell_rest(Courses *courses, const Island *island, const IslandBody *body) {
    Member *member = courses->system.members[body->ball];
    Event rest;
    begin_event(&rest, EVENT_REST, island, body);
    const uint64_t bounces = courses->system.records[body->ball].bounces;
    if (member->has_rested && vec3_equal(member->rested_at, rest.position) && member->rested_after == bounces)
        return;
    member->rested_at = rest.position, member->rested_after = bounces;
    ball_rows_add(&courses->rows, body->ball, &rest);
    ball_stepper_tell(courses->system.records[body->ball].stepper, &rest);
}

// A `stop` bears nothing, so the ball's path runs into it. The row has the state of that time.
static void foresee_stop(Island *island, const IslandContact *contact) {
    const IslandBody *body = &island->bodies.items[contact->first];
    Trajectory path = island->system->members[body->ball]->path;
    path.c[1] = vec3_madd(path.degree > 0 ? path.c[1] : VEC3_ZERO, contact->touch.surface.linear, -path.unit);
    path.degree += path.degree == 0;
    Contact stop;
    contact_from_id(&stop, island_collider(island, body), contact->touch.id,
                    &(Place){path.c[0], {island->time, 0}, island->diameter});
    TimeOfImpact impact = {0};
    if ((contact->touch.gap > island->slop || closing_speed(island, contact) < 0) &&
        !(isfinite(path.end) && time_of_impact(&stop.feature,
                                               &(ToiQuery){&path, body->radius, island_rounding(island),
                                                           path.end, .horizon = path.end},
                                               &impact)))
        return;
    const Vec3 place = trajectory_position(&path, impact.s), incoming = trajectory_velocity(&path, impact.s);
    const real time = impact.s * path.unit;
    Event event;
    event_begin(&event, EVENT_STOP,
                vec3_madd(vec3_add(place, system_image_shift(island->system, body->ball)),
                          contact->touch.surface.linear, time),
                (Twist){0});
    event_touch(&event, stop.primitive, vec3_scale(feature_distance(&stop.feature, place).normal, stop.side),
                body->radius, &incoming);
    ball_stepper_end_with(island->system->records[body->ball].stepper,
                          (TimedEvent){island->time + time, event});
}

static void lead(Islands *islands) {
    Courses *courses = islands->courses;
    Planner *planner = &islands->planner;
    Island *island = &planner->island;
    const IslandBody *previous = &island->bodies.items[island->bodies.count - 1];
    EACH_BODY(body, island) {
        Member *member = courses->system.members[body->ball];
        member->island = island->bodies.items[1].ball, member->next = previous->ball;
        member->path.end = planner->duration / member->path.unit;
        member->diameter = island->diameter, member->slow = 0;
        course_lead(courses, body->ball, body->state);
        courses->system.records[body->ball].at_rest =
            planner->rests && system_rest_is_final(&courses->system);
        if (planner->rests)
            tell_rest(courses, island, body);
        member->has_rested = planner->rests;
        previous = body;
    }
    EACH_CONTACT(contact, island)
        if (is_on_stop(island, contact))
            foresee_stop(island, contact);
    courses->is_stepwise = !planner->rests;
    courses->system.scratch.effort.force_samples += island->bodies.count;
    courses->system.crowding += STEP_CROWDING * (island->bodies.count - 1);
    if (planner->driver)
        courses->pace.work += island->bodies.count, courses->pace.driver = planner->driver;
}

static bool release(Islands *islands, Problem *problem) {
    const Island *island = &islands->planner.island;
    EACH_BODY(body, island) {
        Member *member = islands->courses->system.members[body->ball];
        member->kind = STEP_CAREFUL, member->is_pressed = false;
        member->loads.count = 0, member->slow = member->slop = 0, member->step = INFINITY;
        member->diameter = island->diameter;
        if (!course_release(islands->courses, body->ball, body->state, problem))
            return false;
    }
    return true;
}

// It counts as a bounce on a surface that one more would break, and the balls then go on without that.
static void crush(Islands *islands) {
    Courses *courses = islands->courses;
    Island *island = &islands->planner.island;
    real greatest = 0;
    EACH_CONTACT(contact, island)
        greatest = larger(greatest, normal_force(contact));
    EACH_BODY(body, island)
        body->slot = false;
    SurfaceSet surfaces = {0};
    EACH_CONTACT(contact, island) {
        const Primitive *primitive = contact->touch.id.primitive;
        if (normal_force(contact) < LOAD_SHARE * greatest)
            continue;
        island->bodies.items[contact->first].slot = island->bodies.items[contact->second].slot = true;
        if (primitive && breakage_is_brittle(&courses->system.breakage, primitive->surface)) {
            ball_rows_add_hit(&courses->rows, island->bodies.items[contact->first].ball, primitive,
                              contact->touch.normal,
                              vec3_scale(contact->touch.normal, -closing_speed(island, contact)));
            ARRAY_PUSH(courses->system.breaking, primitive->surface);
            courses_end_instant(courses);
            return;
        }
        if (primitive)
            surface_set_add(&surfaces, primitive->surface);
    }
    EACH_BODY(body, island) {
        Event event;
        begin_event(&event, EVENT_CRUSH, island, body);
        event.surfaces = surfaces;
        if (body->slot)
            course_leave_run(courses, body->ball, &event);
    }
}

// Gathers the island of a waiting ball, and does what is next for it. The ball may still wait afterwards.
static bool step_island(Islands *islands, uint32_t seed, Problem *problem) {
    System *system = &islands->courses->system;
    Island *island = &islands->planner.island;
    const bool seems_coarse = system->members[seed]->is_coarse || system->members[seed]->kind == STEP_LONG;
    island_gather(island, seed, system->now, seems_coarse ? GATHER_IN_REACH : GATHER_TOUCHING);
    if (island->is_coarse != seems_coarse)
        island_gather(island, seed, system->now, seems_coarse ? GATHER_TOUCHING : GATHER_IN_REACH);
    EACH_BODY(body, island) {
        islands_enlist(islands, body->ball);
        body->state.position = system->particles[body->ball].position;
    }
    PlanKind plan;
    if (!step_plan(&islands->planner, &plan, problem))
        return false;
    switch (plan) {
    case PLAN_STEP:
        lead(islands);
        break;
    case PLAN_RELEASE:
        return release(islands, problem);
    case PLAN_COARSEN:
        EACH_BODY(body, island)
            system->members[body->ball]->is_coarse = true, system->members[body->ball]->step = INFINITY;
        break;
    case PLAN_CRUSH:
        crush(islands);
        break;
    }
    return true;
}

static int by_number(const void *a, const void *b) {
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

// How far an island reaches depends on its seed. The calendar's order depends on the cells, and so on balls
// far away, so the seeds are taken by their numbers.
bool islands_step(Islands *islands, Problem *problem) {
    System *system = &islands->courses->system;
    if (!islands->has_begun)
        courses_refile(islands->courses);
    islands->has_begun = true;
    if (!same_time(islands->instant, system->now))
        islands->instant = system->now, islands->repeats = 0;
    ARRAY_SORT(islands->waiting, by_number);
    for (size_t i = 0; i < islands->waiting.count; i++)
        while (system->records[islands->waiting.items[i]].path == PATH_FIXED) {
            if (++islands->repeats > REPEATS_MAX * (uint64_t)system->count)
                return FAIL(problem, "the balls that press on each other make no headway");
            if (!step_island(islands, islands->waiting.items[i], problem))
                return false;
        }
    islands->waiting.count = 0;
    return true;
}

static bool add_offsets(Islands *islands, const Kinematics *offsets, Problem *problem) {
    System *system = &islands->courses->system;
    for (size_t i = 0; i < islands->waiting.count; i++) {
        const uint32_t ball = islands->waiting.items[i];
        Particle *particle = &system->particles[ball];
        particle->position = vec3_add(particle->position, offsets[ball].position);
        particle->velocity = vec3_add(particle->velocity, offsets[ball].twist.linear);
        system->records[ball].spin = vec3_add(system->records[ball].spin, offsets[ball].twist.angular);
    }
    if (islands->waiting.count > 0 && !islands_step(islands, problem))
        return false;
    courses_predict(islands->courses);
    return true;
}

// An island in balance is left alone.
bool islands_displace(Islands *islands, const Kinematics *offsets, Problem *problem) {
    const System *system = &islands->courses->system;
    for (uint32_t ball = 0; system->members && ball < system->count; ball++)
        if (system->records[ball].path == PATH_STEP && system->members[ball]->kind != STEP_CARRIED)
            islands_enlist(islands, ball);
    return add_offsets(islands, offsets, problem);
}

bool islands_copy(Islands *islands, const System *other, const Kinematics *offsets, Problem *problem) {
    System *system = &islands->courses->system;
    islands->waiting.count = 0;
    for (uint32_t ball = 0; other->members && ball < system->count; ball++) {
        const Member *theirs = other->members[ball];
        if (!theirs)
            continue;
        Member *own = system_member(system, ball), copy = *theirs;
        copy.loads = own->loads;
        ARRAY_COPY(copy.loads, theirs->loads);
        *own = copy;
        if (other->records[ball].path == PATH_STEP)
            make_wait(islands, ball);
    }
    return add_offsets(islands, offsets, problem);
}

#include "run/balls/islands.h"

#include "collide/first_hit.h"
#include "collide/time_of_impact.h"

// The choice of an island's next step.

// In V: in careful steps, a contact that closes faster is a hit. One that opens faster makes a hop higher
// than the slop.
#define HIT_SPEED 1e-5
#define HOP_SPEED 3e-4

// Of sqrt(g d): a coarse ball that is released stays on a surface that it leaves or nears more slowly.
#define COARSE_HOP_SPEED (SLOW_SHARE_MAX / 8)

// Of a ball's radius: a deeper overlap with a surface is taken out before a step.
#define POINT_DEPTH 0.125

// In diameters: the reach of a step at no speed, which covers the way that removing an overlap moves a ball.
#define LEAST_REACH 0.02

// A ride spares many steps, so its test of balance gets so many times the sweeps of one.
enum { BALANCE_SWEEPS = 4 };

// A moving surface is blamed for the pace if the step lasts at least this share of what that surface allows.
#define DRIVEN_SHARE 0.25

// In a long step, a ball whose radius is so many times its travel cannot pass a surface.
#define SAFE_RADIUS 1.5

typedef struct {
    Island *island;
    Vec3 centre;
    real reach; // of the island from there
    real longest;
    const Surface *forcing;
    MoverFault fault;
} StepBound;

static void bound_by_mover(void *context, const Mover *mover) {
    StepBound *bound = context;
    Island *island = bound->island;
    if (breakage_is_gone(&island->system->breakage, mover->plane.surface))
        return;
    const Frame *frame = island_frame(island, mover);
    if (frame->status != FRAME_HOLDS) {
        bound->fault = (MoverFault){mover, frame->status};
        return;
    }
    const RigidMotion whole = frame_motion(frame, 0), motion = rigid_motion_at(&whole, bound->centre);
    const real travel = time_to_cover(
        TRAVEL_MAX * island->diameter, vec3_length(motion.velocity) + bound->reach * vec3_length(motion.spin),
        vec3_length(motion.acceleration) + bound->reach * vec3_length(motion.spin_rate));
    const real longest =
        smaller(travel, smaller(island_frame_end(island, frame), CHANGE_SHARE / frame->rate));
    if (longest < bound->longest)
        bound->longest = longest, bound->forcing = mover->surface;
}

// The longest step that the moving surfaces nearby allow. Fails if a motion has no value.
static bool longest_step_for_movers(Planner *planner, real *longest, Problem *problem) {
    Island *island = &planner->island;
    Aabb box = AABB_EMPTY;
    real radius = island->diameter;
    EACH_BODY(body, island)
        box = aabb_including(box, body->state.position), radius = larger(radius, 2 * body->radius);
    StepBound bound = {island, vec3_scale(vec3_add(box.min, box.max), 0.5),
                       vec3_distance(box.min, box.max) / 2 + radius, .longest = INFINITY};
    movers_query_point(&island->system->geometry->solids.movers, bound.centre, bound.reach, bound_by_mover,
                       &bound);
    *longest = bound.longest, planner->forcing = bound.forcing;
    if (island->speed == 0)
        island->speed = isfinite(bound.longest) ? island->diameter / bound.longest : island->diameter;
    return !bound.fault.mover || mover_fail(bound.fault, problem);
}

// Ends the step where a path would go this deep into a surface. If that is within the slop, the step ends
// where the path first touches.
static bool cut_path(Planner *planner, const IslandBody *body, real depth, Problem *problem) {
    Island *island = &planner->island;
    Collider *collider = island_collider(island, body);
    const Trajectory *path = &member_of(island, body)->path;
    const Sum now = {island->system->now, 0};
    const real size = larger(collider_size(collider), vec3_largest(path->c[0]));
    collider->shape.radius -= depth;
    const Hit hit = first_hit(collider, &(HitQuery){path, now, .size = size});
    real time = hit.s * path->unit;
    if (hit.fault.mover && time == 0)
        return mover_fail(hit.fault, problem);
    if (hit_has_surface(hit.kind) && depth <= island->slop) {
        Contact contact;
        contact_from_id(&contact, collider, hit.contact,
                        &(Place){trajectory_position(path, hit.s), sum_plus(now, time), size});
        const real closing = -contact_separating_speed(&contact, trajectory_velocity(path, hit.s));
        time -= closing * time > 2 * depth ? depth / closing : 0;
    }
    planner->duration = smaller(planner->duration, larger(time, shortest_step(island)));
    return true;
}

// Shortens the step to where a ball's path would first run into a surface.
static bool planner_cut_at_surfaces(Planner *planner, bool is_long, Problem *problem) {
    Island *island = &planner->island;
    const real movers = island->system->geometry->moves ? TRAVEL_MAX * island->diameter : 0;
    EACH_BODY(body, island) {
        const Trajectory *path = &member_of(island, body)->path;
        const real radius = island_radius(island, body);
        if (is_long && radius > SAFE_RADIUS * larger(vec3_length(trajectory_displacement(path, 1)), movers))
            continue;
        if (!cut_path(planner, body, is_long ? radius / 2 : LEAST_SLOP * island->diameter, problem))
            return false;
    }
    return true;
}

static bool is_hit(const Island *island, const IslandContact *contact, real slow) {
    return contact->touch.gap <= island->slop && closing_speed(island, contact) > slow;
}

static bool is_lasting(const Island *island, const IslandContact *contact, real slow) {
    return contact->is_closed && normal_force(contact) > 0 && contact->touch.gap <= island->slop &&
           fabs(closing_speed(island, contact)) <= slow;
}

// The stepper and pair impacts need lasting contacts to touch, roll or stand to rounding. So their gaps are
// closed, and then their relative speeds are taken out; in that order, since the normals turn with the
// places.
static void prepare_release(Island *island, real slow, bool has_hit) {
    EACH_CONTACT(contact, island)
        contact->kind = is_lasting(island, contact, slow) || (has_hit && is_hit(island, contact, slow))
                            ? CONSTRAINT_BILATERAL
                            : CONSTRAINT_OFF;
    rattle_close_gaps(island);
    rattle_separate_for_rows(island);
    EACH_CONTACT(contact, island)
        contact->kind = is_lasting(island, contact, slow) ? CONSTRAINT_BILATERAL : CONSTRAINT_OFF;
    rattle_absorb(island, &(Accuracy){RESIDUE * island->speed, SEPARATION_SWEEPS, .slow = slow});
}

// A point joins an island from right beside a wall, and its radius there grows with the slop. It must start
// with most of that radius clear, or its path could dip through the wall unseen.
static void lift_points(Island *island) {
    bool is_deep = false;
    EACH_CONTACT(contact, island)
        is_deep |= !is_between_balls(contact) && !is_on_stop(island, contact) &&
                   -contact->touch.gap > POINT_DEPTH * island_radius(island, first_body(island, contact));
    if (is_deep)
        rattle_separate(island, POINT_DEPTH * island->slop, SEPARATION_SWEEPS, SEPARATION_PASSES);
}

// Absorbs any slow hit, and sets which contacts are closed. True if one between two balls is.
static bool close_contacts(Island *island, real slow, bool is_hitting) {
    bool absorbs = false, has_pair = false;
    EACH_CONTACT(contact, island) {
        contact->kind = contact->touch.gap <= island->slop && !is_on_stop(island, contact)
                            ? CONSTRAINT_UNILATERAL
                            : CONSTRAINT_OFF;
        absorbs |=
            contact->kind != CONSTRAINT_OFF && closing_speed(island, contact) > STILL_SPEED * island->speed;
    }
    if (absorbs && !is_hitting && !island->is_coarse)
        rattle_absorb(island, &(Accuracy){SOLVER_TOLERANCE * island->speed, CAREFUL_SWEEPS, .slow = slow});
    EACH_CONTACT(contact, island) {
        contact->is_closed = island->is_coarse
                                 ? contact->kind != CONSTRAINT_OFF || normal_force(contact) > 0
                                 : contact->kind != CONSTRAINT_OFF &&
                                       closing_speed(island, contact) >= -HOP_SPEED * island->speed;
        has_pair |= contact->is_closed && is_between_balls(contact);
    }
    return has_pair;
}

// For balls that stay together. If careful steps would cost too much, they must be gathered again, as coarse.
static bool choose_step(Planner *planner, LongStepQuery query, bool is_dear, PlanKind *plan,
                        Problem *problem) {
    Island *island = &planner->island;
    Frame carrier;
    *plan = PLAN_STEP;
    if (island_find_carrier(island, false, &carrier) &&
        ride_plan(planner, &carrier,
                  island->is_coarse ? BALANCE_SWEEPS * long_step_sweeps(island) : CAREFUL_SWEEPS))
        return planner_cut_at_surfaces(planner, false, problem);
    const real for_movers = query.longest;
    query.longest = smaller(query.longest, longest_step_for_balls(island));
    query.motion = island_relative_speed(island, &carrier);
    if (!island->is_coarse)
        *plan = is_dear ? PLAN_COARSEN
                        : careful_step_plan(planner, query.longest, query.step, HIT_SPEED * island->speed);
    else if (!long_step_plan(planner, query, plan, problem))
        return false;
    if (*plan == PLAN_CRUSH)
        ARRAY_COPY(island->bodies, planner->start);
    if (*plan != PLAN_STEP)
        return true;
    if (planner->duration < DRIVEN_SHARE * for_movers)
        planner->forcing = NULL;
    planner_back_to_start(planner);
    return planner_cut_at_surfaces(planner, island->is_coarse, problem);
}

// The widest gap to a surface that can close in the step: twice a ball's travel, since a hit can double its
// speed. It is kept small, because a mesh has many faces within a wide reach.
static real reach_of_step(const Island *island, real step) {
    const real most = 2 * TRAVEL_MAX * island->diameter;
    if (island->system->geometry->moves)
        return most;
    const real duration = smaller(step, long_step_share(island) * longest_step_for_balls(island));
    real speed = 0;
    EACH_BODY(body, island)
        speed = larger(speed,
                       vec3_length(body->state.twist.linear) +
                           duration * vec3_length(body_free_acceleration(island, body, body->state.twist)));
    return smaller(2 * speed * duration + LEAST_REACH * island->diameter, most);
}

// For an island that has been gathered, and whose balls are halted: a ride if it is in balance, else a
// careful step, or a long one if it is coarse. Balls that no longer press on each other are released. The
// island is left as the step begins.
static bool step_plan(Planner *planner, PlanKind *plan, Problem *problem) {
    Island *island = &planner->island;
    real longest, step = INFINITY, slow = 0;
    bool is_pressed = false, is_hitting = false, has_slow_hit = false;
    EACH_BODY(body, island) {
        const Member *member = member_of(island, body);
        island->slop = larger(
            island->slop,
            island->is_coarse ? larger(member->slop, coarse_resolution(island) * island->diameter) : 0);
        step = smaller(step, member->step), slow = larger(slow, member->slow);
        is_pressed |= member->is_pressed, has_slow_hit |= member->has_slow_hit;
    }
    planner->rests = false, island->jacobi.work = 0;
    if (!longest_step_for_movers(planner, &longest, problem))
        return false;
    island_add_surfaces(island, reach_of_step(island, step));
    lift_points(island);
    island->may_close_in = island->system->geometry->moves && !island_find_carrier(island, true, &(Frame){0});
    const real hit_speed = HIT_SPEED * island->speed, fall = fall_speed(island->system, island->diameter);
    EACH_CONTACT(contact, island)
        is_hitting |= !island->is_coarse && is_hit(island, contact, larger(hit_speed, slow));
    const bool is_dear = !island->is_coarse && careful_steps_are_dear(island, is_hitting || has_slow_hit);
    is_pressed &= close_contacts(island, hit_speed, is_hitting);
    if ((is_pressed || has_slow_hit) && (!is_hitting || is_dear))
        return choose_step(planner,
                           (LongStepQuery){longest, step, .slow = larger(slow, SLOW_SHARE_MAX * fall)},
                           is_dear, plan, problem);
    *plan = PLAN_RELEASE;
    prepare_release(island, island->is_coarse ? COARSE_HOP_SPEED * fall : hit_speed, !island->is_coarse);
    return true;
}

// Islands in the calendar.

// The careful steps of a perturbed run have so many times the tolerance.
#define TWIN_LOOSENESS 8

// A ball bears the load of a crush if one of its contacts has this share of the greatest force.
#define LOAD_SHARE 0x1p-8

// A pile flows away from where the cell list was laid out. So each ball's step adds this to the system's
// crowding, which calls for a new list now and then.
enum { STEP_CROWDING = 16 };

// For each ball: so many steps at one instant are a loop.
enum { REPEATS_MAX = 1 << 12 };

// A ball is jammed between surfaces after so many close bounces, or so many stalls.
enum { JAM_BOUNCES = 1 << 14, JAM_STALLS = 256 };

void islands_open(Islands *islands, Calendar *calendar, bool is_perturbed) {
    islands->calendar = calendar;
    islands->planner.island.system = &calendar->system;
    islands->planner.calendar = calendar;
    islands->planner.looseness = is_perturbed ? TWIN_LOOSENESS : 1;
}

void islands_free(Islands *islands) {
    planner_free(&islands->planner);
    free(islands->waiting.items);
}

static void make_wait(Islands *islands, uint32_t ball) {
    calendar_enlist(islands->calendar, ball);
    calendar_set(islands->calendar, ball, INFINITY);
    ARRAY_PUSH(islands->waiting, ball);
}

// A ball that has left the run is still in its ring.
static void enlist_ring(Islands *islands, uint32_t ball) {
    const System *system = &islands->calendar->system;
    uint32_t mate = ball;
    do {
        if (system->records[mate].path == PATH_STEP)
            make_wait(islands, mate);
    } while ((mate = system->records[mate].member->next) != ball);
}

void islands_enlist(Islands *islands, uint32_t ball) {
    const PathKind path = islands->calendar->system.records[ball].path;
    if (path == PATH_STEP)
        enlist_ring(islands, ball);
    else if (path != PATH_FIXED)
        make_wait(islands, ball);
}

void islands_press(Islands *islands, uint32_t ball, real slow) {
    islands_enlist(islands, ball);
    Member *member = islands->calendar->system.records[ball].member;
    member->is_pressed = member->has_slow_hit = true;
    member->slow = slow;
}

// Counts the ball's segment, which is about to end. True if it rattles on and on between surfaces that drive
// it, which is a jam as between balls.
static bool is_caught(const System *system, uint32_t ball) {
    Stepper *stepper = system->records[ball].stepper;
    if (!stepper || !system->records[ball].is_driven || system->reach == 0)
        return false;
    const bool is_close =
        stepper_segment(stepper)->travel < CLOSE_TRAVEL * 2 * system->particles[ball].radius;
    stepper->close_bounces = is_close ? stepper->close_bounces + stepper->resolution.has_event : 0;
    return stepper->close_bounces > JAM_BOUNCES || stepper->ball.stalls > JAM_STALLS;
}

// A long step goes on without a ball that leaves the run, and any other step ends then.
bool islands_follow(Islands *islands, uint32_t ball, Problem *problem) {
    Calendar *calendar = islands->calendar;
    const BallRecord *record = &calendar->system.records[ball];
    const bool is_member = islands_have(&calendar->system, ball);
    if (!is_member && is_caught(&calendar->system, ball)) {
        islands_press(islands, ball, INFINITY);
        record->member->is_coarse = true;
        return true;
    }
    if (is_member && !calendar_has_event(calendar, ball)) {
        islands_enlist(islands, ball);
        calendar_set(calendar, ball, INFINITY);
        return true;
    }
    const bool ok = calendar_follow(calendar, ball, problem);
    if (is_member && record->path == PATH_NONE && record->member->kind != STEP_LONG)
        enlist_ring(islands, ball);
    return ok;
}

static void begin_event(Event *event, EventKind kind, const Island *island, const IslandBody *body) {
    event_begin(event, kind, vec3_add(body->state.position, system_image_shift(island->system, body->ball)),
                body->state.twist);
}

// A ball that has not stirred since its last `rest` gets no other.
static void report_rest(Calendar *calendar, const Island *island, const IslandBody *body) {
    Member *member = member_of(island, body);
    Event rest;
    begin_event(&rest, EVENT_REST, island, body);
    const uint64_t bounces = calendar->report.balls[body->ball].bounces;
    if (member->has_rested && vec3_equal(member->rested_at, rest.position) && member->rested_after == bounces)
        return;
    member->rested_at = rest.position, member->rested_after = bounces;
    calendar_report_rest(calendar, body->ball, &rest);
}

// A `stop` bears nothing, so the ball's path runs into it. This lists the event at the time when it does.
static void predict_stop(Island *island, const IslandContact *contact) {
    const IslandBody *body = first_body(island, contact);
    Trajectory path = member_of(island, body)->path;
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
    timeline_end_with(&island->system->records[body->ball].stepper->timeline, &event, island->time + time);
}

static void lead(Islands *islands) {
    Calendar *calendar = islands->calendar;
    Planner *planner = &islands->planner;
    Island *island = &planner->island;
    const IslandBody *previous = &island->bodies.items[island->bodies.count - 1];
    EACH_BODY(body, island) {
        Member *member = member_of(island, body);
        member->island = island->bodies.items[1].ball, member->next = previous->ball;
        member->path.end = planner->duration / member->path.unit;
        member->diameter = island->diameter, member->slow = 0, member->has_slow_hit = false;
        calendar_lead(calendar, body->ball, body->state);
        calendar->report.balls[body->ball].rests = planner->rests && report_rest_is_final(&calendar->report);
        if (planner->rests)
            report_rest(calendar, island, body);
        member->has_rested = planner->rests;
        previous = body;
    }
    EACH_CONTACT(contact, island)
        if (is_on_stop(island, contact))
            predict_stop(island, contact);
    calendar->is_stepwise = !planner->rests;
    calendar->system.scratch.effort.force_samples += island->bodies.count;
    calendar->system.crowding += STEP_CROWDING * (island->bodies.count - 1);
    if (planner->forcing)
        calendar->pace.work += island->bodies.count, calendar->pace.forcing = planner->forcing;
}

static bool release(Islands *islands, Problem *problem) {
    const Island *island = &islands->planner.island;
    EACH_BODY(body, island) {
        Member *member = member_of(island, body);
        member->kind = STEP_CAREFUL, member->is_pressed = member->has_slow_hit = false;
        member->loads.count = 0, member->slow = member->slop = 0, member->step = INFINITY;
        member->diameter = island->diameter;
        if (!calendar_release(islands->calendar, body->ball, body->state, problem))
            return false;
    }
    return true;
}

// The balls that bear the load leave the run. But if a loaded surface would break at one more bounce, it
// takes that bounce instead, and the balls go on without it.
static void crush(Islands *islands) {
    Calendar *calendar = islands->calendar;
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
        first_body(island, contact)->slot = second_body(island, contact)->slot = true;
        if (primitive && breakage_is_brittle(&calendar->system.breakage, primitive->surface)) {
            calendar_report_hit(calendar, first_body(island, contact)->ball, primitive, contact->touch.normal,
                                vec3_scale(contact->touch.normal, -closing_speed(island, contact)));
            ARRAY_PUSH(calendar->breaking, primitive->surface);
            calendar_end_instant(calendar);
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
            calendar_leave_run(calendar, body->ball, &event);
    }
}

// Gathers the island of a waiting ball, and does what is next for it. The ball may still wait afterwards.
static bool step_island(Islands *islands, uint32_t seed, Problem *problem) {
    System *system = &islands->calendar->system;
    Island *island = &islands->planner.island;
    const bool seems_coarse =
        system->records[seed].member->is_coarse || system->records[seed].member->kind == STEP_LONG;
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
            member_of(island, body)->is_coarse = true, member_of(island, body)->step = INFINITY;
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
    System *system = &islands->calendar->system;
    if (!islands->has_begun)
        calendar_refile(islands->calendar);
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
    ARRAY_EACH(const uint32_t, ball, islands->waiting)
        system_displace(&islands->calendar->system, *ball, &offsets[*ball]);
    if (islands->waiting.count > 0 && !islands_step(islands, problem))
        return false;
    calendar_predict(islands->calendar);
    return true;
}

// An island in balance is left alone.
bool islands_displace(Islands *islands, const Kinematics *offsets, Problem *problem) {
    const System *system = &islands->calendar->system;
    for (uint32_t ball = 0; system->has_islands && ball < system->count; ball++)
        if (system->records[ball].path == PATH_STEP && system->records[ball].member->kind != STEP_RIDE)
            islands_enlist(islands, ball);
    return add_offsets(islands, offsets, problem);
}

bool islands_copy(Islands *islands, const System *other, const Kinematics *offsets, Problem *problem) {
    System *system = &islands->calendar->system;
    islands->waiting.count = 0;
    for (uint32_t ball = 0; other->has_islands && ball < system->count; ball++) {
        const Member *theirs = other->records[ball].member;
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

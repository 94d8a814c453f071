// The choice of an island's next step: a ride if it is in balance, else a careful step, or a long one if it
// is coarse. Balls that no longer press on each other are released.
#include "collide/time_of_impact.h"
#include "run/balls/steps.h"

// Of the island's speed: in careful steps, a contact that opens faster makes a hop higher than the slop.
#define HOP_SPEED 3e-4

// Of sqrt(g d): a coarse ball that is released stays on a surface that it leaves or nears more slowly.
#define COARSE_HOP_SPEED (SLOW_SHARE_MAX / 8)

// Of a ball's radius: a deeper overlap with a surface is taken out before a step.
#define POINT_DEPTH 0.125

// In diameters: the reach of a step at no speed, which covers the way that removing an overlap moves a ball.
#define LEAST_REACH 0.02

// A step that lasts at least this share of what a moving surface allows is short because of that surface.
#define DRIVEN_SHARE 0.25

// In a long step, a ball whose radius is so many times its travel cannot pass a surface.
#define SAFE_RADIUS 1.5

typedef struct {
    Island *island;
    Vec3 centre;
    real reach; // of the island from there
    real longest;
    MoverFault fault;
} StepBound;

static void bound_by_mover(void *context, const Mover *mover) {
    StepBound *bound = context;
    Island *island = bound->island;
    if (breakage_is_gone(&island->calendar->driver->breakage, mover->plane.surface))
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
        bound->longest = longest, island->forcing = mover->surface;
}

// The longest step that the moving surfaces nearby allow. Fails if a motion has no value.
static bool longest_step_for_movers(Island *island, real *longest, Problem *problem) {
    Aabb box = AABB_EMPTY;
    real radius = island->diameter;
    EACH_BODY(body, island)
        box = aabb_including(box, body->state.position), radius = larger(radius, 2 * body->radius);
    StepBound bound = {island, aabb_centre(box), vec3_distance(box.min, box.max) / 2 + radius,
                       .longest = INFINITY};
    island->forcing = NULL;
    movers_query_point(&island->system->geometry->solids.movers, bound.centre, bound.reach, bound_by_mover,
                       &bound);
    *longest = bound.longest;
    if (island->speed == 0)
        island->speed = isfinite(bound.longest) ? island->diameter / bound.longest : island->diameter;
    return !bound.fault.mover || mover_fail(bound.fault, problem);
}

// Ends the step where a path would go this deep into a surface. If that is within the slop, the step ends
// where the path first touches.
static bool cut_path(Island *island, const RigidBody *body, real depth, Problem *problem) {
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
    island->duration = smaller(island->duration, larger(time, shortest_step(island)));
    return true;
}

// Shortens the step to where a ball's path would first run into a surface.
static bool cut_at_surfaces(Island *island, bool is_long, Problem *problem) {
    const real movers = island->system->geometry->moves ? TRAVEL_MAX * island->diameter : 0;
    EACH_BODY(body, island) {
        const Trajectory *path = &member_of(island, body)->path;
        const real radius = island_radius(island, body);
        if (is_long && radius > SAFE_RADIUS * larger(vec3_length(trajectory_displacement(path, 1)), movers))
            continue;
        if (!cut_path(island, body, is_long ? radius / 2 : LEAST_SLOP * island->diameter, problem))
            return false;
    }
    return true;
}

static bool is_hit(const Island *island, const IslandContact *contact, real slow) {
    return contact->touch.gap <= island->slop && closing_speed(contact) > slow;
}

static bool is_lasting(const Island *island, const IslandContact *contact, real slow) {
    return contact->is_closed && normal_force(contact) > 0 && contact->touch.gap <= island->slop &&
           fabs(closing_speed(contact)) <= slow;
}

// The stepper and pair impacts need lasting contacts to touch, roll or stand to rounding. So their gaps are
// closed, and then their relative speeds are taken out; in that order, since the normals turn with the
// places.
static void prepare_release(Island *island, real slow) {
    EACH_CONTACT(contact, island)
        contact->kind =
            is_lasting(island, contact, slow) || (!island->is_coarse && is_hit(island, contact, slow))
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
                   -contact->touch.gap > POINT_DEPTH * island_radius(island, contact->first);
    if (is_deep)
        rattle_separate(island, POINT_DEPTH * island->slop, SEPARATION_SWEEPS, SEPARATION_PASSES);
}

// Absorbs any slow hit, and sets which contacts are closed. True if one between two balls is.
static bool close_contacts(Island *island, real slow, bool is_hitting) {
    bool absorbs = false, has_pair = false;
    EACH_CONTACT(contact, island) {
        const bool touches = contact->touch.gap <= island->slop && !is_on_stop(island, contact);
        contact->kind = touches ? CONSTRAINT_UNILATERAL : CONSTRAINT_OFF;
        absorbs |= touches && closing_speed(contact) > STILL_SPEED * island->speed;
    }
    if (absorbs && !is_hitting && !island->is_coarse)
        rattle_absorb(island, &(Accuracy){SOLVER_TOLERANCE * island->speed, CAREFUL_SWEEPS, .slow = slow});
    EACH_CONTACT(contact, island) {
        const bool touches = contact->kind != CONSTRAINT_OFF;
        contact->is_closed = island->is_coarse
                                 ? touches || normal_force(contact) > 0
                                 : touches && closing_speed(contact) >= -HOP_SPEED * island->speed;
        has_pair |= contact->is_closed && is_between_balls(contact);
    }
    return has_pair;
}

// For balls that stay together. If careful steps would cost too much, they must be gathered again, as coarse.
static bool choose_step(Island *island, real for_movers, bool is_costly, PlanKind *plan, Problem *problem) {
    Frame carrier;
    *plan = PLAN_STEP;
    if (ball_friction_varies(&island->system->shot->world))
        EACH_CONTACT(contact, island)
            if (contact->is_closed && !island_check_friction(island, contact, problem))
                return false;
    if (island_find_carrier(island, false, &carrier) && ride_plan(island, &carrier))
        return cut_at_surfaces(island, false, problem);
    const real longest = smaller(for_movers, longest_step_for_balls(island));
    if (!island->is_coarse)
        *plan = is_costly ? PLAN_COARSEN : careful_step_plan(island, longest);
    else if (!long_step_plan(island, longest, island_relative_speed(island, &carrier), plan, problem))
        return false;
    if (*plan == PLAN_CRUSH)
        ARRAY_COPY(island->bodies, island->start);
    if (*plan != PLAN_STEP)
        return true;
    if (island->duration < DRIVEN_SHARE * for_movers)
        island->forcing = NULL;
    step_back(island);
    return cut_at_surfaces(island, island->is_coarse, problem);
}

// The widest gap to a surface that can close in the step: twice a ball's travel, since a hit can double its
// speed. It is kept small, because a mesh has many faces within a wide reach.
static real reach_of_step(const Island *island) {
    const real most = 2 * TRAVEL_MAX * island->diameter;
    if (island->system->geometry->moves)
        return most;
    const real duration = smaller(island->step, long_step_share(island) * longest_step_for_balls(island));
    real speed = 0;
    EACH_BODY(body, island)
        speed = larger(speed,
                       vec3_length(body->state.twist.linear) +
                           duration * vec3_length(body_free_acceleration(island, body, body->state.twist)));
    return smaller(2 * speed * duration + LEAST_REACH * island->diameter, most);
}

bool island_plan(Island *island, PlanKind *plan, Problem *problem) {
    bool is_pressed = false, is_hitting = false, has_slow_hit = false;
    island->step = INFINITY;
    island->slow = 0;
    EACH_BODY(body, island) {
        const Member *member = member_of(island, body);
        const real slop = larger(member->slop, coarse_resolution(island) * island->diameter);
        island->slop = larger(island->slop, island->is_coarse ? slop : 0);
        island->step = smaller(island->step, member->step);
        island->slow = larger(island->slow, member->slow);
        is_pressed |= member->is_pressed, has_slow_hit |= member->has_slow_hit;
    }
    island->rests = false, island->solver_work = 0;
    real longest;
    if (!longest_step_for_movers(island, &longest, problem))
        return false;
    island_add_surfaces(island, reach_of_step(island));
    lift_points(island);
    island->may_close_in = island->system->geometry->moves && !island_find_carrier(island, true, &(Frame){0});
    const real hit_speed = HIT_SPEED * island->speed, fall = fall_speed(island->system, island->diameter);
    EACH_CONTACT(contact, island)
        is_hitting |= !island->is_coarse && is_hit(island, contact, larger(hit_speed, island->slow));
    const bool is_costly = !island->is_coarse && careful_steps_are_costly(island, is_hitting || has_slow_hit);
    is_pressed &= close_contacts(island, hit_speed, is_hitting);
    if ((is_pressed || has_slow_hit) && (!is_hitting || is_costly))
        return choose_step(island, longest, is_costly, plan, problem);
    *plan = PLAN_RELEASE;
    prepare_release(island, island->is_coarse ? COARSE_HOP_SPEED * fall : hit_speed);
    return true;
}

#include "run/balls/island/step.h"

#include "run/balls/chatter.h"
#include "run/balls/island/careful_step.h"
#include "run/balls/island/long_step.h"
#include "run/balls/island/ride.h"

// In careful steps, a contact that closes faster is a hit. One that opens faster makes a hop higher than the
// slop.
#define HIT_SPEED 1e-5
#define HOP_SPEED 3e-4

// Of sqrt(g d): a coarse ball that is released stays on a surface that it leaves or nears more slowly.
#define COARSE_HOP_SPEED (SLOW_SHARE_MAX / 8)

// Of a ball's radius: a deeper overlap with a surface is taken out before a step.
#define POINT_DEPTH 0.125

// It covers what the removal of an overlap moves a ball by.
#define LEAST_REACH 0.02

// A ride spares many steps, so its test of balance gets so many times the sweeps of one.
enum { BALANCE_SWEEPS = 4 };

// A moving surface drives a step that lasts this share of what the surface allows.
#define DRIVEN_SHARE 0.25

static bool is_hit(const Island *island, const IslandContact *contact, real slow) {
    return contact->touch.gap <= island->slop && closing_speed(island, contact) > slow;
}

static bool is_lasting(const Island *island, const IslandContact *contact, real slow) {
    return contact->is_closed && normal_force(contact) > 0 && contact->touch.gap <= island->slop &&
           fabs(closing_speed(island, contact)) <= slow;
}

// What the stepper and the rounds take for touching, rolling or standing must be so to rounding. The places
// come first, since the normals turn with them.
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
        is_deep |=
            !is_between_balls(contact) && !is_on_stop(island, contact) &&
            -contact->touch.gap > POINT_DEPTH * island_radius(island, &island->bodies.items[contact->first]);
    if (is_deep)
        rattle_separate(island, POINT_DEPTH * island->slop, SEPARATION_SWEEPS, SEPARATION_PASSES);
}

// Any slow hit is absorbed first. Returns whether two balls are still in contact.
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

// For balls that stay together. Those that would cost too much must be gathered again, as a coarse island.
static bool choose_step(Planner *planner, LongStepQuery query, bool is_dear, PlanKind *plan,
                        Problem *problem) {
    Island *island = &planner->island;
    Frame carrier;
    *plan = PLAN_STEP;
    if (ride_find_carrier(island, false, &carrier) &&
        ride_plan(planner, &carrier,
                  island->is_coarse ? BALANCE_SWEEPS * long_step_sweeps(island) : CAREFUL_SWEEPS))
        return planner_cut_at_surfaces(planner, false, problem);
    const real for_movers = query.longest;
    query.longest = smaller(query.longest, longest_step_for_balls(island));
    query.motion = ride_relative_speed(island, &carrier);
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
        planner->driver = NULL;
    planner_back_to_start(planner);
    return planner_cut_at_surfaces(planner, island->is_coarse, problem);
}

// Twice the way that a ball may go in the step, since a hit can double its speed. A mesh has many faces
// within a wider reach.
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

bool step_plan(Planner *planner, PlanKind *plan, Problem *problem) {
    Island *island = &planner->island;
    real longest, step = INFINITY, slow = 0;
    bool is_pressed = false, is_hitting = false;
    EACH_BODY(body, island) {
        const Member *member = member_of(island, body);
        island->slop = larger(
            island->slop,
            island->is_coarse ? larger(member->slop, coarse_resolution(island) * island->diameter) : 0);
        step = smaller(step, member->step), slow = larger(slow, member->slow);
        is_pressed |= member->is_pressed;
    }
    planner->rests = false, island->jacobi.work = 0;
    if (!longest_step_for_movers(planner, &longest, problem))
        return false;
    island_add_surfaces(island, reach_of_step(island, step));
    lift_points(island);
    island->may_close_in = island->system->geometry->moves && !ride_find_carrier(island, true, &(Frame){0});
    const real hit_speed = HIT_SPEED * island->speed,
               fall_speed = sqrt(vec3_length(island->system->shot->world.gravity) * island->diameter);
    EACH_CONTACT(contact, island)
        is_hitting |= !island->is_coarse && is_hit(island, contact, larger(hit_speed, slow));
    const bool is_dear = !island->is_coarse && careful_steps_are_dear(island, is_hitting || slow > 0);
    is_pressed &= close_contacts(island, hit_speed, is_hitting);
    if ((is_pressed || slow > 0) && (!is_hitting || is_dear))
        return choose_step(planner,
                           (LongStepQuery){longest, step, .slow = larger(slow, SLOW_SHARE_MAX * fall_speed)},
                           is_dear, plan, problem);
    *plan = PLAN_RELEASE;
    prepare_release(island, island->is_coarse ? COARSE_HOP_SPEED * fall_speed : hit_speed,
                    !island->is_coarse);
    return true;
}

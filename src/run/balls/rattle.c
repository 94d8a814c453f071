// A step of length h is
//
//     v += h/2 a + impulses     such that no gap is negative after the drift
//     x += h v
//     v += h/2 a + impulses     such that no contact that has closed is still closing
//
// It is of second order, and a contact that neither slips nor strikes keeps the energy.
#include "run/balls/rattle.h"

#include "dynamics/force.h"

// The gaps after the drift are linear in the velocities only near a guess, so the guess is improved.
enum { CAREFUL_PASSES = 8, LONG_PASSES = 3 };

// Gaps are closed to the rounding over this, so that the stepper of one ball takes them for touching.
#define CLOSING_MARGIN 8

// Enough to find the play of a pile that is some dozens of balls deep.
enum { PLAY_SWEEPS = 256 };

// A slip or a roll is fast if the forces change it by less than this share in half a step.
#define FAST_SHARE 0.25

// A load_ratio that proves a crush, and one that makes a solution suspect.
#define CRUSHING_LOAD 0x1p10
#define SUSPECT_LOAD 8

// A suspect solution gets so many times the sweeps, to prove a crush or to clear itself.
enum { SUSPECT_SWEEPS = 16 };

// A separation of so many balls aims this share of the deepest overlap beyond touching, so that a rough
// solution will do. There is no room for that if it would move a ball by so many times the overlap.
enum { MANY_BALLS = 64 };
#define OVERSHOOT 0.125
#define DISPLACEMENT_DEPTHS 32

// With x the deepest overlap, a separation heeds the gaps up to NEAR_DEPTHS x. The linear gaps leave out
// about x^2 / d, so a pass is solved only to CURVATURE_SHARE of that. The passes end once one changes x by
// less than LEAST_GAIN x.
#define NEAR_DEPTHS 8
#define CURVATURE_SHARE 0x1p-4
#define LEAST_GAIN 0x1p-6

Vec3 body_free_acceleration(const Island *island, const RigidBody *body, Twist twist) {
    const Shot *shot = island->system->shot;
    return air_is_absent(&shot->world.air)
               ? shot->world.gravity
               : acceleration_in_air(&island->system->records[body->ball].stepper->shot, twist);
}

void rattle_follow_slips(Island *island) {
    if (!ball_friction_varies(&island->system->shot->world))
        return;
    EACH_CONTACT(contact, island)
        contact->friction = island_material(island, contact).friction;
}

// Rolling resistance acts only where friction keeps the ball from slipping. Its force F slows the centre,
// and the spin in step, so it is a couple of (1 + K) F R. A friction that varies has been set already.
static void set_resistances(Island *island, real slow) {
    const World *world = &island->system->shot->world;
    const Material between_balls = material_between_balls(world, 0);
    EACH_CONTACT(contact, island) {
        const Material material =
            is_between_balls(contact) ? between_balls : island_material(island, contact);
        const Vec3 normal = contact->touch.normal, slip = vec3_across(contact_motion(contact).linear, normal);
        const Inertia inertia = smaller_inertia(contact->first, contact->second);
        if (!ball_friction_varies(world))
            contact->friction = material.friction;
        const bool rolls = contact->friction > 0 && inertia.arm > 0 && vec3_dot(slip, slip) <= slow * slow;
        contact->spin_friction = material.spin_friction;
        contact->rolling = rolls ? material.rolling * (1 + 1 / inverse_rim_mass(inertia)) : 0;
    }
}

// The load on the surfaces, over the sum of the net forces on the balls. A load that the balls pass from one
// surface to another without bound, while those do work, is Farkas's proof that there is no solution.
static real load_ratio(Island *island, const Twist *free, real duration) {
    real load = 0, net = 0, power = 0;
    EACH_CONTACT(contact, island)
        if (!is_between_balls(contact)) {
            load += normal_force(contact);
            power -= vec3_dot(contact->force.linear, contact->bias.linear);
        }
    EACH_BODY(body, island)
        net += vec3_distance(body->state.twist.linear, free[body - island->bodies.items].linear) /
               body->inverse_mass;
    return power > 0 ? load * duration / net : 0;
}

static void set_twists(Island *island, const Twist *twists) {
    EACH_BODY(body, island)
        body->state.twist = twists[body - island->bodies.items];
}

// Adds the contacts' impulses to the `free` twists, and gives the bodies the result. False if there is no
// solution.
static bool solve(Island *island, const Twist *free, real duration, const Accuracy *accuracy) {
    JacobiQuery query = {duration, true, accuracy->tolerance, .sweeps_max = accuracy->sweeps_max};
    set_twists(island, free);
    real residual = jacobi_solve(island, query);
    if (!island->may_close_in || load_ratio(island, free, duration) < SUSPECT_LOAD)
        return true;
    query.sweeps_max *= SUSPECT_SWEEPS;
    query.tolerance = smaller(query.tolerance, LEAST_SLOP * island->speed);
    if (residual > query.tolerance) {
        set_twists(island, free);
        residual = jacobi_solve(island, query);
    }
    return residual <= query.tolerance || load_ratio(island, free, duration) < CRUSHING_LOAD;
}

// Halfway through the drift from one touch to the other, in the axes of the first.
static Twist motion_halfway(const IslandContact *contact, const Touch *touch, const Touch *other) {
    const Vec3 normal = touch->normal, halfway = vec3_scale(vec3_add(normal, other->normal), 0.5);
    const Twist surface = twist_madd(touch->surface, twist_madd(other->surface, touch->surface, -1), 0.5),
                motion = motion_along(contact, halfway, surface);
    return (Twist){vec3_across(vec3_across(motion.linear, halfway), normal),
                   vec3_madd(vec3_across(vec3_across(motion.angular, halfway), normal), normal,
                             vec3_dot(motion.angular, halfway))};
}

// The solver's rows use the normal at the start of the step. The bias adds what that leaves out, for the
// present guess of the velocities: the gap at the end, and the slip and the spin halfway. Returns the change
// in the bias; or, for a contact that was off, the speed that would open its gap again.
static real linearise(Island *island, IslandContact *contact, real duration) {
    const Touch *start = &contact->touch, end = island_touch_after(island, contact, duration);
    const real opening = (end.gap - smaller(start->gap, 0)) / duration,
               old = vec3_dot(contact->bias.linear, start->normal);
    contact->bias = twist_madd(motion_halfway(contact, start, &end),
                               motion_along(contact, start->normal, (Twist){0}), -1);
    contact->bias.linear = vec3_madd(contact->bias.linear, start->normal, opening);
    return contact->kind == CONSTRAINT_OFF ? -opening
                                           : fabs(vec3_dot(contact->bias.linear, start->normal) - old);
}

// Friction opposes the motion at the end of each half of the step. For second order in 3D, it must oppose the
// mean of that and the motion at the start, wherever that is fast.
static void lead_fast_motion(const Island *island, IslandContact *contact, Twist start, real duration) {
    const RigidBody *first = contact->first, *second = contact->second;
    const Vec3 slip = vec3_across(start.linear, contact->touch.normal),
               roll = vec3_across(start.angular, contact->touch.normal);
    const real mobility = first->inverse_mass * inverse_tangential_mass(first->inertia) +
                          second->inverse_mass * inverse_tangential_mass(second->inertia),
               change = duration * (mobility * vec3_length(contact->force.linear) +
                                    vec3_length(island->system->shot->world.gravity));
    if (FAST_SHARE * vec3_length(slip) > change && contact->rolling == 0)
        contact->bias.linear = vec3_add(contact->bias.linear, slip);
    if (FAST_SHARE * smaller_inertia(first, second).arm * vec3_length(roll) > change)
        contact->bias.angular = vec3_add(contact->bias.angular, roll);
}

// In a long step a contact takes part if it bears a force, or if the guess all but closes it.
static bool may_close(const Island *island, const IslandContact *contact, real duration) {
    return !is_on_stop(island, contact) &&
           contact->touch.gap <=
               duration * (2 * larger(closing_speed(contact), 0) +
                           2 * duration * vec3_length(island->system->shot->world.gravity)) +
                   island->slop;
}

// The first line of the step. In a long step two balls are linearised only once, since their linear gap is a
// lower bound.
static bool first_half(Island *island, real duration, const Accuracy *accuracy, const Twist *start,
                       const Twist *free) {
    const bool is_careful = accuracy->is_careful;
    const real tolerance = larger(accuracy->tolerance, is_careful ? 0 : island->slop / duration);
    for (int pass = 0; pass < (is_careful ? CAREFUL_PASSES : LONG_PASSES); pass++) {
        real error = 0;
        EACH_CONTACT(contact, island) {
            const bool closes = !contact->is_closed && !is_careful && may_close(island, contact, duration);
            if (closes || (contact->is_closed && (pass == 0 || is_careful || !is_between_balls(contact))))
                error = larger(error, linearise(island, contact, duration));
            contact->is_closed |= closes;
            contact->kind = contact->is_closed ? CONSTRAINT_UNILATERAL : CONSTRAINT_OFF;
        }
        if (pass > 0 && error <= tolerance)
            break;
        set_twists(island, start);
        EACH_CONTACT(contact, island)
            if (is_careful && contact->is_closed)
                lead_fast_motion(island, contact, contact_motion(contact), duration / 2);
        if (!solve(island, free, duration / 2, accuracy))
            return false;
    }
    return true;
}

// A contact that has closed fast in the drift is left to the hits of the next step.
static void drift(Island *island, real duration, const Accuracy *accuracy) {
    EACH_CONTACT(contact, island) {
        const bool was_open = contact->touch.gap > island->slop, bears = normal_force(contact) > 0;
        const Touch start = contact->touch;
        const Vec3 normal = start.normal;
        contact->touch = island_touch_after(island, contact, duration);
        contact->force.linear = vec3_madd(contact->force.linear, vec3_sub(contact->touch.normal, normal),
                                          vec3_dot(contact->force.linear, normal));
        const bool holds = contact->is_closed &&
                           (bears || contact->touch.gap <= (accuracy->is_careful ? 0 : island->slop)) &&
                           !(was_open && closing_speed(contact) > accuracy->slow);
        contact->kind = holds ? CONSTRAINT_UNILATERAL : CONSTRAINT_OFF;
        contact->bias = twist_madd((Twist){0}, contact->touch.surface, -1);
        if (accuracy->is_careful && holds)
            lead_fast_motion(island, contact, motion_halfway(contact, &contact->touch, &start), duration / 2);
    }
    EACH_BODY(body, island)
        body->state.position = vec3_madd(body->state.position, body->state.twist.linear, duration);
    island->time += duration;
}

bool rattle_step(Island *island, real duration, const Accuracy *accuracy) {
    const size_t count = island->bodies.count;
    ARRAY_RESERVE(island->twists, 2 * count);
    Twist *const start = island->twists.items, *const free = start + count;
    RigidBody *const bodies = island->bodies.items;
    rattle_follow_slips(island);
    set_resistances(island, accuracy->slow);
    for (size_t i = 1; i < count; i++) {
        start[i] = free[i] = bodies[i].state.twist;
        free[i].linear =
            vec3_madd(start[i].linear, body_free_acceleration(island, &bodies[i], start[i]), duration / 2);
    }
    if (!first_half(island, duration, accuracy, start, free))
        return false;
    drift(island, duration, accuracy);
    for (size_t i = 1; i < count; i++) {
        free[i] = bodies[i].state.twist;
        const Twist foreseen = twist_madd(free[i], twist_madd(free[i], start[i], -1), 1);
        free[i].linear =
            vec3_madd(free[i].linear, body_free_acceleration(island, &bodies[i], foreseen), duration / 2);
        bodies[i].state.twist = foreseen;
    }
    rattle_follow_slips(island); // at both ends of the step, for second order
    return solve(island, free, duration / 2, accuracy);
}

real rattle_hold(Island *island, JacobiQuery query) {
    EACH_CONTACT(contact, island) {
        contact->kind = contact->is_closed ? CONSTRAINT_UNILATERAL : CONSTRAINT_OFF;
        contact->bias = (Twist){0};
    }
    set_resistances(island, INFINITY);
    return jacobi_solve(island, query);
}

void rattle_absorb(Island *island, const Accuracy *accuracy) {
    EACH_CONTACT(contact, island) {
        const Vec3 slip = vec3_across(contact_motion(contact).linear, contact->touch.normal);
        const bool slides_on = contact->kind == CONSTRAINT_BILATERAL && vec3_length(slip) > accuracy->slow;
        contact->bias = twist_madd((Twist){0}, contact->touch.surface, -1);
        contact->friction = slides_on ? 0 : island_material(island, contact).friction;
        contact->rolling = contact->spin_friction = 0;
    }
    jacobi_solve(island, (JacobiQuery){0, true, accuracy->tolerance, .sweeps_max = accuracy->sweeps_max});
    EACH_BODY(body, island) {
        Twist *twist = &body->state.twist;
        if (vec3_length(twist->linear) <= STILL_SPEED * island->speed)
            twist->linear = VEC3_ZERO;
        if (body->inertia.arm > 0 &&
            body->inertia.arm * vec3_length(twist->angular) <= STILL_SPEED * island->speed)
            twist->angular = VEC3_ZERO;
    }
}

static real deepest_overlap(const Island *island) {
    real deepest = 0;
    EACH_CONTACT(contact, island)
        if (!is_on_stop(island, contact))
            deepest = larger(deepest, contact->kind == CONSTRAINT_BILATERAL ? fabs(contact->touch.gap)
                                                                            : -contact->touch.gap);
    return deepest;
}

// The least displacements that open each gap to `beyond`, as the bodies' velocities. All balls count as
// equally heavy, which is quickest. False if the solver finds none.
static bool find_displacements(Island *island, real deepest, real beyond, JacobiQuery query) {
    EACH_CONTACT(contact, island) {
        const bool is_bilateral = contact->kind == CONSTRAINT_BILATERAL;
        if (!is_bilateral)
            contact->kind = contact->touch.gap < NEAR_DEPTHS * deepest && !is_on_stop(island, contact)
                                ? CONSTRAINT_UNILATERAL
                                : CONSTRAINT_OFF;
        contact->bias = (Twist){
            vec3_scale(contact->touch.normal, contact->touch.gap - (is_bilateral ? 0 : beyond)), VEC3_ZERO};
    }
    EACH_BODY(body, island)
        body->state.twist = (Twist){0}, body->inverse_mass = body->inverse_mass > 0;
    return jacobi_solve(island, query) <= query.tolerance;
}

bool rattle_has_play(Island *island) {
    return find_displacements(island, island->slop, 1,
                              (JacobiQuery){0, false, 0.5, .sweeps_max = PLAY_SWEEPS});
}

// The gaps are linear only for displacements up to sqrt(x d), for an overlap x, so a pass goes no further.
void rattle_separate(Island *island, real tolerance, int sweeps_max, int passes) {
    real deepest = deepest_overlap(island), overshoot = island->bodies.count > MANY_BALLS ? OVERSHOOT : 0;
    if (deepest <= tolerance)
        return;
    ARRAY_COPY(island->saved, island->bodies);
    for (int pass = 0; pass < passes && deepest > tolerance; pass++) {
        const real beyond = larger(overshoot * deepest - tolerance, 0);
        const real residual =
            larger(tolerance + beyond, deepest * deepest / island->diameter * CURVATURE_SHARE) / 2;
        const bool is_solved = find_displacements(
            island, deepest, beyond, (JacobiQuery){0, false, residual, .sweeps_max = sweeps_max});
        real greatest = 0;
        EACH_BODY(body, island)
            greatest = larger(greatest, vec3_largest(body->state.twist.linear));
        if (beyond > 0 && passes > 1 && (!is_solved || greatest > DISPLACEMENT_DEPTHS * deepest)) {
            overshoot = 0;
            continue;
        }
        const real share = smaller(sqrt(deepest * island->diameter) / greatest, 1);
        EACH_BODY(body, island)
            body->state = (Kinematics){vec3_madd(body->state.position, body->state.twist.linear, share),
                                       {VEC3_ZERO, VEC3_ZERO}};
        island_measure(island);
        const real before = deepest;
        deepest = deepest_overlap(island);
        if (fabs(deepest - before) < LEAST_GAIN * before)
            break;
    }
    for (size_t i = 1; i < island->bodies.count; i++) {
        island->saved.items[i].state.position = island->bodies.items[i].state.position;
        island->bodies.items[i] = island->saved.items[i];
    }
}

bool rattle_separate_for_rows(Island *island) {
    const real tolerance = larger(START_TOUCH / 8 * island->diameter, island_rounding(island));
    EACH_CONTACT(contact, island)
        contact->kind = CONSTRAINT_OFF;
    rattle_separate(island, tolerance, SEPARATION_SWEEPS * (1 + 4 * MANY_BALLS / (int)island->bodies.count),
                    SEPARATION_PASSES);
    const real deepest = deepest_overlap(island);
    if (deepest <= tolerance || island->is_for_rows)
        return deepest <= tolerance;
    EACH_CONTACT(contact, island)
        contact->force = (Twist){0};
    find_displacements(island, deepest, 0, (JacobiQuery){1, false, 0, .sweeps_max = SEPARATION_SWEEPS});
    return false;
}

void rattle_close_gaps(Island *island) {
    rattle_separate(island, island_rounding(island) / CLOSING_MARGIN, SEPARATION_SWEEPS, SEPARATION_PASSES);
}

Vec3 rattle_row_offset(Island *island, uint32_t ball, real time, Gathering gathering) {
    const Member *own = island->system->records[ball].member;
    if (own->is_shown && own->shown_at == time)
        return own->shown_offset;
    island_gather(island, ball, time, gathering);
    island_add_surfaces(island, ROW_GAP * island->diameter);
    EACH_BODY(body, island)
        if (body->inverse_mass > 0)
            member_of(island, body)->shown_offset = body->state.position;
    rattle_separate_for_rows(island);
    EACH_BODY(body, island)
        if (body->inverse_mass > 0) {
            Member *member = member_of(island, body);
            member->shown_offset = vec3_sub(body->state.position, member->shown_offset);
            member->is_shown = true, member->shown_at = time;
        }
    return own->shown_offset;
}

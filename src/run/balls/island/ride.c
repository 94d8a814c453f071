#include "run/balls/island/ride.h"

// An island is calm if no ball is faster over its surfaces than this. A calm one is in balance if the forces
// give no ball the STILL_SPEED in a unit of time, or so many times the solver's residual. In a coarse island,
// its resolution takes the place of the STILL_SPEED.
#define CAREFUL_CALM 1e-8
#define COARSE_CALM 1e-4
#define BALANCE_RESIDUALS 64

static real calm_speed(const Island *island) {
    return (island->is_coarse ? COARSE_CALM : CAREFUL_CALM) * island->speed;
}

// A surface that does not move has this frame.
static const Frame fixed_frame = {.shift.unit = 1, .turn.unit = 1, .end = INFINITY};

static const Frame *frame_of(Island *island, const IslandContact *contact) {
    const Primitive *primitive = contact->touch.id.primitive;
    return primitive->mover ? island_frame(island, geometry_mover(island->system->geometry, primitive))
                            : &fixed_frame;
}

static bool are_equal(const Trajectory *a, const Trajectory *b) {
    bool equal = a->degree == b->degree;
    for (int k = 1; equal && k <= a->degree; k++)
        equal = vec3_equal(a->c[k], b->c[k]);
    return equal;
}

bool ride_find_carrier(Island *island, bool takes_all, Frame *carrier) {
    bool is_first = true;
    *carrier = fixed_frame;
    EACH_CONTACT(contact, island) {
        if (is_between_balls(contact) || !(takes_all || contact->is_closed))
            continue;
        const Frame *frame = frame_of(island, contact);
        if (is_first)
            *carrier = *frame, is_first = false;
        if (!are_equal(&frame->shift, &carrier->shift) || !are_equal(&frame->turn, &carrier->turn) ||
            (frame_turns(frame) &&
             !(vec3_equal(frame_change(frame, 0).pivot, frame_change(carrier, 0).pivot) &&
               vec3_equal(frame->pose.axis, carrier->pose.axis))))
            return false;
        carrier->end = smaller(carrier->end, frame->end);
    }
    return true;
}

real ride_relative_speed(const Island *island, const Frame *carrier) {
    const RigidMotion motion = frame_motion(carrier, 0);
    real speed = 0;
    EACH_BODY(body, island)
        speed = larger(
            speed, vec3_distance(body->state.twist.linear, rigid_velocity(&motion, body->state.position)));
    return speed;
}

// Whether friction is wearing down a spin, by the latest forces. That spares the costly search for a balance.
static bool dissipates(const Island *island) {
    real excess = 0;
    EACH_CONTACT(contact, island) {
        const Twist motion = contact_motion(island, contact), force = contact->force;
        excess -= vec3_dot(force.linear, motion.linear) + vec3_dot(force.angular, motion.angular) +
                  calm_speed(island) * normal_force(contact);
    }
    return excess > 0;
}

// By d'Alembert's principle, where the carrier will have taken the island. A ball may keep a spin that
// nothing resists. The bodies are left with their spins over the carrier.
static bool is_in_balance(Planner *planner, const Frame *carrier, real elapsed, int sweeps_max,
                          bool is_associated) {
    Island *island = &planner->island;
    const real duration = unit_time(island);
    const RigidMotion motion = frame_motion(carrier, elapsed);
    const Pose change = frame_change(carrier, elapsed);
    const Vec3 first_spin = frame_motion(carrier, 0).spin;
    ARRAY_COPY(island->bodies, planner->start);
    EACH_BODY(body, island) {
        const Vec3 place = pose_point(&change, body->state.position), spin = body->state.twist.angular,
                   free = body_free_acceleration(island, body, (Twist){rigid_velocity(&motion, place), spin});
        body->state = (Kinematics){place,
                                   {vec3_scale(vec3_sub(free, rigid_acceleration(&motion, place)), duration),
                                    vec3_madd(vec3_sub(spin, first_spin), motion.spin_rate, -duration)}};
    }
    island->time = island->system->now + elapsed;
    if (elapsed > 0)
        island_measure(island);
    const JacobiQuery query = {duration, true, SOLVER_TOLERANCE * island->speed, sweeps_max, is_associated};
    const real residual = rattle_hold(island, query),
               most = smaller((island->is_coarse ? coarse_resolution(island) : STILL_SPEED) * island->speed +
                                  BALANCE_RESIDUALS * residual,
                              calm_speed(island));
    bool holds = true;
    EACH_BODY(body, island) {
        const Vec3 before =
            vec3_sub(planner->start.items[body - island->bodies.items].state.twist.angular, first_spin);
        holds &= vec3_length(body->state.twist.linear) <= most &&
                 body->inertia.arm * vec3_distance(body->state.twist.angular, before) <= calm_speed(island);
    }
    return holds;
}

// Coulomb's law may allow both a collapse and a balance, as in a pyramid of six. Associated friction then
// finds the balance. But it would also wedge balls in a tube that they just fill, so they need some play.
static bool can_balance(Planner *planner, const Frame *carrier, real elapsed, int sweeps_max) {
    Island *island = &planner->island;
    if (is_in_balance(planner, carrier, elapsed, sweeps_max, false))
        return true;
    const bool collapses = ride_relative_speed(island, &fixed_frame) > calm_speed(island);
    return collapses && rattle_has_play(island) && is_in_balance(planner, carrier, elapsed, sweeps_max, true);
}

// x + shift + sin a (axis x arm) - (1 - cos a) (arm across the axis), where a is the angle of the turn.
static void carry(Member *member, Kinematics state, const Frame *carrier, real duration) {
    const Pose start = frame_change(carrier, 0);
    const Vec3 arm = vec3_across(vec3_sub(state.position, start.pivot), start.axis),
               aside = vec3_cross(start.axis, arm);
    const Trajectory *shift = &carrier->shift, *turn = &carrier->turn;
    Trajectory *path = &member->path, *spin = &member->spin;
    path->degree = shift->degree > turn->degree ? shift->degree : turn->degree;
    spin->degree = turn->degree > 0 ? turn->degree - 1 : 0;
    for (int k = 1; k <= path->degree; k++) {
        const Vec3 angle = k <= turn->degree ? turn->c[k] : VEC3_ZERO;
        path->c[k] =
            vec3_madd(vec3_madd(k <= shift->degree ? shift->c[k] : VEC3_ZERO, aside, angle.x), arm, -angle.y);
        spin->c[k - 1] = vec3_scale(start.axis, k * angle.z);
    }
    path->c[0] = state.position, spin->c[0] = state.twist.angular;
    path->end = spin->end = duration, path->unit = spin->unit = 1;
    trajectory_trim(path);
    if (path->degree > 2 || spin->degree > 0)
        trajectory_set_unit(path, duration), trajectory_set_unit(spin, duration);
}

// A ride keeps to the part of a periodic scene that is stored, and sees the air change.
static real longest_ride(const Island *island, const Frame *carrier) {
    const System *system = island->system;
    if (frame_is_still(carrier) ||
        (air_is_absent(&system->shot->world.air) && !geometry_repeats(system->geometry)))
        return island_frame_end(island, carrier);
    return smaller(island_frame_end(island, carrier), longest_step_for_balls(island));
}

// The forces are found at the start; and if they change, at the middle and the end too.
bool ride_plan(Planner *planner, const Frame *carrier, int sweeps_max) {
    Island *island = &planner->island;
    if (ride_relative_speed(island, carrier) > calm_speed(island) || dissipates(island))
        return false;
    const real duration = planner->duration = longest_ride(island, carrier);
    const bool is_steady = frame_is_still(carrier) || isinf(duration);
    planner_save_start(planner);
    bool holds = true;
    for (int which = 0; holds && which < 3; which++) {
        if (which == 0 || !is_steady)
            holds = can_balance(planner, carrier, which > 0 ? duration * which / 2 : 0, sweeps_max);
        note_surface_forces(island, which);
    }
    if (!holds) {
        planner_back_to_start(planner);
        return false;
    }
    island_remember(island);
    ARRAY_COPY(planner->trial, island->bodies);
    for (size_t i = 0; i < island->contacts.count; i++)
        planner->start_contacts.items[i].kind =
            normal_force(&island->contacts.items[i]) > 0 ? CONSTRAINT_BILATERAL : CONSTRAINT_OFF;
    planner_back_to_start(planner);
    // A long step leaves gaps at contacts that bear a force. A run from the printed places would lack those.
    if (member_of(island, &island->bodies.items[1])->kind == STEP_LONG)
        rattle_close_gaps(island);
    rattle_separate_for_rows(island);
    const RigidMotion motion = frame_motion(carrier, 0);
    EACH_BODY(body, island) {
        Member *member = member_of(island, body);
        const Vec3 spin = planner->trial.items[body - island->bodies.items].state.twist.angular;
        const bool spins =
            body->inertia.arm == 0 || body->inertia.arm * vec3_length(spin) > calm_speed(island);
        body->state.twist = (Twist){rigid_velocity(&motion, body->state.position),
                                    spins ? body->state.twist.angular : motion.spin};
        carry(member, body->state, carrier, duration);
        interpolate_over_step(&member->force, member->force.c[0], member->force.c[1], member->force.c[2],
                              duration);
        member->kind = STEP_CARRIED, member->is_pressed = true, member->slop = 0;
    }
    planner->rests = frame_is_still(carrier);
    return true;
}

#include "run/balls/island/careful_step.h"

#define STEP_TOLERANCE 1e-7

// An error of this size in the shortest step is a singularity, as where friction jams a ball in no time
// (Painleve). Only a long step can cross that.
#define SINGULAR_ERROR 1e-3

// The usual control of a step's length: a margin below the length that the error suggests, and the least and
// the greatest ratio to the last length.
#define STEP_SAFETY 0.8
#define STEP_SHRINK 0.2
#define STEP_GROWTH 4

// Work is counted in sweeps of a block of contacts. A ball becomes coarse once it has cost so much more than
// the allowance for the time that has passed. Each hit in an island of n balls costs each of them n^2 times
// the HIT_WORK.
#define WORK_MAX 2e5
#define WORK_ALLOWANCE 1e4
#define HIT_WORK 200
#define STEP_WORK 96 // for each ball, besides the sweeps
// So few balls may cost so many times as much.
enum { FEW_BALLS = 3, FEW_BALLS_FACTOR = 16 };

// True once the balls have cost too much.
static bool charge(const Island *island, real work, real duration) {
    const real count = island_size(island),
               share = island->crowd <= FEW_BALLS ? 1 / (real)FEW_BALLS_FACTOR : 1;
    bool is_too_much = false;
    EACH_BODY(body, island) {
        Member *member = member_of(island, body);
        member->work =
            larger(member->work + share * work / count - WORK_ALLOWANCE * duration / unit_time(island), 0);
        is_too_much |= member->work > WORK_MAX;
    }
    return is_too_much;
}

bool careful_steps_are_dear(const Island *island, bool has_hit) {
    return charge(island, has_hit ? HIT_WORK * island_size(island) * island->crowd * island->crowd : 0, 0);
}

static bool comes_to_zero(Vec3 first, Vec3 last, real noise) {
    const real size = vec3_length(first);
    return size > noise && vec3_dot(first, last) <= noise * size;
}

// Friction jumps where the motion that it resists comes to zero, and rolling resistance also where a slip
// begins. Steps of any length put that in the same wrong place, so the jump times the step counts as error.
static real error_of_jumps(Planner *planner, real slow) {
    Island *island = &planner->island;
    const real noise = STILL_SPEED * island->speed;
    real error = 0;
    EACH_CONTACT(contact, island) {
        const IslandContact *start = &planner->start_contacts.items[contact - island->contacts.items];
        const IslandBody *a = &planner->start.items[contact->first],
                         *b = &planner->start.items[contact->second];
        const Vec3 m = start->touch.normal, n = contact->touch.normal;
        const Twist first = twist_madd(relative_motion(a, b, m), start->touch.surface, -1),
                    last = contact_motion(island, contact);
        const Vec3 slip = vec3_across(first.linear, m), last_slip = vec3_across(last.linear, n),
                   roll = vec3_across(first.angular, m), last_roll = vec3_across(last.angular, n);
        const Material material = island_material(island, contact);
        const real lever = smaller_inertia(a, b).arm;
        real jump = comes_to_zero(slip, last_slip, noise) ? material.friction : 0;
        if (lever > 0 && material.friction > 0 &&
            ((vec3_length(slip) <= slow) != (vec3_length(last_slip) <= slow) ||
             (contact->rolling > 0 && comes_to_zero(roll, last_roll, noise / lever))))
            jump += material.rolling;
        if (lever > 0 &&
            comes_to_zero(vec3_sub(first.angular, roll), vec3_sub(last.angular, last_roll), noise / lever))
            jump += material.spin_friction;
        error = larger(error, jump * normal_force(contact) * (a->inverse_mass + b->inverse_mass));
    }
    return error * planner->duration / island->speed;
}

// The cubic with these positions and velocities at its ends.
static void hermite(Trajectory *path, Kinematics first, Kinematics last, real duration) {
    const Vec3 way = vec3_sub(last.position, first.position), from = vec3_scale(first.twist.linear, duration),
               cubic = vec3_madd(vec3_madd(from, last.twist.linear, duration), way, -2);
    path->degree = 3, path->end = 1, path->unit = duration;
    path->c[0] = first.position, path->c[1] = from;
    path->c[2] = vec3_sub(vec3_sub(way, from), cubic), path->c[3] = cubic;
    trajectory_trim(path);
}

// By step doubling: the trial is one whole step, and the bodies have made it in two halves. Richardson's
// extrapolation, x + (x - trial) / 3 for a method of second order, then improves on both. Returns the error.
static real extrapolate(Planner *planner) {
    Island *island = &planner->island;
    real error = 0;
    for (size_t i = 1; i < island->bodies.count; i++) {
        IslandBody *body = &island->bodies.items[i];
        const Kinematics *trial = &planner->trial.items[i].state;
        const Vec3 offset = vec3_sub(body->state.position, trial->position);
        const Twist change = twist_madd(body->state.twist, trial->twist, -1);
        body->state = (Kinematics){vec3_madd(body->state.position, offset, 1 / (real)3),
                                   twist_madd(body->state.twist, change, 1 / (real)3)};
        Trajectory *path = &member_of(island, body)->path;
        hermite(path, planner->start.items[i].state, body->state, planner->duration);
        const real stray =
            vec3_distance(trajectory_position(path, 0.5), planner->halfway.items[i].state.position);
        error = larger(error, larger(larger(vec3_length(offset), stray) / island->diameter,
                                     twist_size(change, body->inertia) / island->speed));
    }
    return error;
}

// Returns the error, which is infinite if the balls have no room.
static real try_step(Planner *planner, real slow) {
    Island *island = &planner->island;
    const real duration = planner->duration;
    const Accuracy accuracy = {SOLVER_TOLERANCE * island->speed + island_rounding(island) / duration,
                               CAREFUL_SWEEPS, slow, true};
    planner_back_to_start(planner);
    if (!rattle_step(island, duration, &accuracy))
        return INFINITY;
    ARRAY_COPY(planner->trial, island->bodies);
    planner_back_to_start(planner);
    if (!rattle_step(island, duration / 2, &accuracy))
        return INFINITY;
    ARRAY_COPY(planner->halfway, island->bodies);
    note_surface_forces(island, 1);
    if (!rattle_step(island, duration / 2, &accuracy))
        return INFINITY;
    note_surface_forces(island, 2);
    const real jumps = error_of_jumps(planner, slow);
    return larger(jumps, extrapolate(planner));
}

PlanKind careful_step_plan(Planner *planner, real longest, real step, real slow) {
    Island *island = &planner->island;
    const real tolerance = planner->looseness * STEP_TOLERANCE,
               shortest = smaller(shortest_step(island), longest);
    real error;
    planner_save_start(planner);
    for (;;) {
        planner->duration = smaller(larger(step, shortest), longest);
        error = try_step(planner, slow);
        const bool is_last = planner->duration <= shortest, is_good = error <= tolerance || is_last;
        if (isinf(error) && is_last)
            return PLAN_CRUSH;
        const real cost = (real)(island->jacobi.work + STEP_WORK * island->bodies.count);
        island->jacobi.work = 0;
        if ((is_last && error > SINGULAR_ERROR) ||
            charge(island, isinf(error) ? 0 : cost, is_good ? planner->duration : 0))
            return PLAN_COARSEN;
        const real ratio =
            larger(smaller(STEP_SAFETY * sqrt(sqrt(tolerance / error)), STEP_GROWTH), STEP_SHRINK);
        step = is_good && planner->duration < step ? larger(step, ratio * planner->duration)
                                                   : ratio * planner->duration;
        if (is_good)
            break;
    }
    const bool is_pressed = island_remember(island);
    for (size_t i = 1; i < island->bodies.count; i++) {
        Member *member = member_of(island, &island->bodies.items[i]);
        const Vec3 *force = member->force.c;
        interpolate_over_step(&member->spin, planner->start.items[i].state.twist.angular,
                              planner->halfway.items[i].state.twist.angular,
                              island->bodies.items[i].state.twist.angular, planner->duration);
        interpolate_over_step(&member->force, vec3_sub(vec3_scale(force[1], 2), force[2]), force[1], force[2],
                              planner->duration);
        member->kind = STEP_CAREFUL, member->is_pressed = is_pressed;
        member->step = smaller(step, unit_time(island));
        member->error += error * island->speed / 3;
    }
    return PLAN_STEP;
}

#include "run/balls/steps.h"

#include "dynamics/air.h"

// A step lasts no longer than this share of sqrt(d / g).
#define FALL_SHARE 0.1

// A step is no shorter than this, nor than this share of the time so far.
#define SHORTEST_STEP 1e-7
#define SHORTEST_SHARE (0x1p12 * CORNER_MARGIN)

// The body as it was at the start of the step.
static const RigidBody *start_of(const Island *island, const RigidBody *body) {
    return &island->start.items[body - island->bodies.items];
}

static void save_start(Island *island) {
    ARRAY_COPY(island->start, island->bodies);
    ARRAY_COPY(island->start_contacts, island->contacts);
}

void step_back(Island *island) {
    ARRAY_COPY(island->bodies, island->start);
    ARRAY_COPY(island->contacts, island->start_contacts);
    island->time = island->system->now;
}

real longest_step_for_balls(const Island *island) {
    const World *world = &island->system->shot->world;
    real speed = 0, acceleration = 0, air_rate = 0;
    EACH_BODY(body, island) {
        const Twist twist = body->state.twist;
        speed = larger(speed, vec3_length(twist.linear));
        acceleration = larger(acceleration, vec3_length(body_free_acceleration(island, body, twist)));
        if (air_is_absent(&world->air))
            continue;
        const AirCoefficients air =
            air_coefficients(&island->system->records[body->ball].stepper->shot, twist);
        air_rate = larger(air_rate, world->air.damping +
                                        2 * air.drag * vec3_distance(twist.linear, world->air.wind) +
                                        air.magnus * vec3_length(twist.angular));
    }
    const real fall =
        acceleration > 0 ? FALL_SHARE * sqrt(island->diameter / acceleration) : unit_time(island);
    return smaller(smaller(time_to_cover(TRAVEL_MAX * island->diameter, speed, acceleration), fall),
                   CHANGE_SHARE / air_rate);
}

real shortest_step(const Island *island) {
    return larger(SHORTEST_STEP * unit_time(island), SHORTEST_SHARE * island->system->now);
}

// The parabola through these values at the start of a step, in its middle and at its end.
static void interpolate_over_step(Trajectory *curve, Vec3 first, Vec3 middle, Vec3 last, real duration) {
    const Vec3 rise = vec3_sub(last, first),
               bulge = vec3_scale(vec3_madd(vec3_sub(middle, first), rise, -0.5), 4);
    trajectory_parabola(curve, first, vec3_add(rise, bulge), vec3_scale(bulge, -2));
    curve->end = 1, curve->unit = duration;
}

// Sums the surfaces' normal forces on each ball into this coefficient of its Member's force.
static void note_surface_forces(const Island *island, int which) {
    EACH_BODY(body, island)
        member_of(island, body)->force.c[which] = VEC3_ZERO;
    EACH_CONTACT(contact, island)
        if (!is_between_balls(contact)) {
            Vec3 *sum = &member_of(island, contact->first)->force.c[which];
            *sum = vec3_madd(*sum, contact->touch.normal, normal_force(contact));
        }
}

// Careful steps.

// Of the error in one step; and the factor on it in a perturbed run, which then shows what the steps do to
// the path.
#define STEP_TOLERANCE 1e-7
#define PERTURBED_LOOSENESS 8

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
// An island whose crowd is this small is allowed so many times the work.
enum { FEW_BALLS = 3, FEW_BALLS_FACTOR = 16 };

// Adds a share of this work to each ball's account, less the allowance for the duration. True if one is over.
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

bool careful_steps_are_costly(const Island *island, bool has_hit) {
    return charge(island, has_hit ? HIT_WORK * island_size(island) * island->crowd * island->crowd : 0, 0);
}

// True if a vector that was more than noise has vanished, or has turned by a right angle or more.
static bool comes_to_zero(Vec3 first, Vec3 last, real noise) {
    const real size = vec3_length(first);
    return size > noise && vec3_dot(first, last) <= noise * size;
}

// Friction jumps where the motion that it resists comes to zero, and rolling resistance also where a slip
// begins. Step doubling does not see that, so a jump J in the coefficients counts as the error J N (1 / m1 +
// 1 / m2) h.
static real error_of_jumps(Island *island) {
    const real noise = STILL_SPEED * island->speed, slow = HIT_SPEED * island->speed;
    real error = 0;
    EACH_CONTACT(contact, island) {
        const IslandContact *start = &island->start_contacts.items[contact - island->contacts.items];
        const RigidBody *a = start_of(island, contact->first), *b = start_of(island, contact->second);
        const Vec3 m = start->touch.normal, n = contact->touch.normal;
        const Twist first = twist_madd(relative_motion(a, b, m), start->touch.surface, -1),
                    last = contact_motion(contact);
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
    return error * island->duration / island->speed;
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
static real extrapolate(Island *island) {
    real error = 0;
    for (size_t i = 1; i < island->bodies.count; i++) {
        RigidBody *body = &island->bodies.items[i];
        const Kinematics *trial = &island->trial.items[i].state;
        const Vec3 offset = vec3_sub(body->state.position, trial->position);
        const Twist change = twist_madd(body->state.twist, trial->twist, -1);
        body->state = (Kinematics){vec3_madd(body->state.position, offset, 1 / (real)3),
                                   twist_madd(body->state.twist, change, 1 / (real)3)};
        Trajectory *path = &member_of(island, body)->path;
        hermite(path, island->start.items[i].state, body->state, island->duration);
        const real stray =
            vec3_distance(trajectory_position(path, 0.5), island->halfway.items[i].state.position);
        error = larger(error, larger(larger(vec3_length(offset), stray) / island->diameter,
                                     twist_size(change, body->inertia) / island->speed));
    }
    return error;
}

// Returns the error, which is infinite if the balls have no room.
static real try_step(Island *island) {
    const real duration = island->duration;
    const Accuracy accuracy = {SOLVER_TOLERANCE * island->speed + island_rounding(island) / duration,
                               CAREFUL_SWEEPS, HIT_SPEED * island->speed, true};
    step_back(island);
    if (!rattle_step(island, duration, &accuracy))
        return INFINITY;
    ARRAY_COPY(island->trial, island->bodies);
    step_back(island);
    if (!rattle_step(island, duration / 2, &accuracy))
        return INFINITY;
    ARRAY_COPY(island->halfway, island->bodies);
    note_surface_forces(island, 1);
    if (!rattle_step(island, duration / 2, &accuracy))
        return INFINITY;
    note_surface_forces(island, 2);
    const real jumps = error_of_jumps(island);
    return larger(jumps, extrapolate(island));
}

PlanKind careful_step_plan(Island *island, real longest) {
    const real tolerance = (island->calendar->driver->setup.varies_approximations ? PERTURBED_LOOSENESS : 1) *
                           STEP_TOLERANCE,
               shortest = smaller(shortest_step(island), longest);
    real error, step = island->step;
    save_start(island);
    for (;;) {
        island->duration = smaller(larger(step, shortest), longest);
        error = try_step(island);
        const bool is_last = island->duration <= shortest, is_good = error <= tolerance || is_last;
        if (isinf(error) && is_last)
            return PLAN_CRUSH;
        const real cost = (real)(island->solver_work + STEP_WORK * island->bodies.count);
        island->solver_work = 0;
        if ((is_last && error > SINGULAR_ERROR) ||
            charge(island, isinf(error) ? 0 : cost, is_good ? island->duration : 0))
            return PLAN_COARSEN;
        const real ratio =
            larger(smaller(STEP_SAFETY * sqrt(sqrt(tolerance / error)), STEP_GROWTH), STEP_SHRINK);
        step = is_good && island->duration < step ? larger(step, ratio * island->duration)
                                                  : ratio * island->duration;
        if (is_good)
            break;
    }
    const bool is_pressed = island_remember(island);
    for (size_t i = 1; i < island->bodies.count; i++) {
        Member *member = member_of(island, &island->bodies.items[i]);
        const Vec3 *force = member->force.c;
        interpolate_over_step(&member->spin, island->start.items[i].state.twist.angular,
                              island->halfway.items[i].state.twist.angular,
                              island->bodies.items[i].state.twist.angular, island->duration);
        interpolate_over_step(&member->force, vec3_sub(vec3_scale(force[1], 2), force[2]), force[1], force[2],
                              island->duration);
        member->kind = STEP_CAREFUL, member->is_pressed = is_pressed;
        member->step = smaller(step, unit_time(island));
        member->error += error * island->speed / 3;
    }
    return PLAN_STEP;
}

// Long steps.

// The error of the solver, the slop, and the fastest hit that has no rebound, as shares of the island's own
// motion in the step.
#define LONG_TOLERANCE 3e-3
#define LONG_SLOP 1e-2
#define SLOW_MOTION 0.02

// In a calm island, the error of the solver is this share of its resolution.
#define LEAST_TOLERANCE 1e-2

// The solver gets LONG_SWEEPS sweeps, or LONG_WORK / n for n balls if that is more.
#define LONG_SWEEPS 200
#define LONG_WORK 32768

// A step is at most so many times as long as the last.
#define LONG_GROWTH 1.5

// An island of fewer balls than this takes shorter steps, down to the FINEST share of the longest.
#define MANY_BALLS 128
#define FINEST 0.25

// If the balls have no room for a step of so many times the shortest, they are crushed.
#define CRUSH_STEPS 200

// What still closes after so many passes over the contacts is a rattle, and the step absorbs it.
enum { HIT_PASSES = 64 };

// Of the slow speed: how exactly the impulses of an impact are found.
#define TOLERANCE_SHARE 0x1p-5

// A ball is wedged if an impact on surfaces would change its velocity by so many times the fastest hit. The
// impact is then left out, and the step finds whether the ball has room.
#define WEDGE_SPEEDS 16

// True if the contact closes faster than `slow`, and touches now or within the step.
static bool is_hit(Island *island, const IslandContact *contact, real slow) {
    const real closing = closing_speed(contact), gap = contact->touch.gap;
    return closing > slow && !is_on_stop(island, contact) &&
           (gap <= island->slop || (gap < closing * island->duration &&
                                    island_touch_after(island, contact, island->duration).gap < 0));
}

// One impact on those of these contacts that are hits. As on a seam, the least restitution applies. `any` is
// set if it has changed a velocity.
static bool strike(Island *island, ImpactPairs *pairs, real slow, IslandContact *contacts, size_t count,
                   bool *any, Problem *problem) {
    real restitution = 1, tangential = 1, fastest = 0;
    Vec3 kick = VEC3_ZERO;
    pairs->count = 0;
    for (IslandContact *contact = contacts; contact < contacts + count; contact++) {
        if (!is_hit(island, contact, slow))
            continue;
        if (!island_check_friction(island, contact, problem))
            return false;
        const Touch *touch = &contact->touch;
        const Material material = island_material(island, contact);
        const real speed = closing_speed(contact), own = restitution_at(material.restitution, speed);
        if (isnan(own))
            return restitution_fail(material.restitution.formula, speed, problem);
        restitution = smaller(restitution, own);
        tangential = smaller(tangential, material.tangential);
        fastest = larger(fastest, speed);
        ARRAY_PUSH(*pairs,
                   ((ImpactPair){contact->first, contact->second, touch->normal, TOLERANCE_SHARE * slow,
                                 material.friction, .surface = touch->surface.linear}));
        if (contact->is_struck)
            continue;
        contact->is_struck = true;
        calendar_report_contact(island->calendar, contact);
        if (!is_between_balls(contact))
            kick = vec3_madd(kick, touch->normal,
                             geometry_surface(island->system->geometry, touch->id.primitive)->kick);
    }
    if (pairs->count == 0)
        return true;
    Twist *ball = &pairs->items->first->state.twist;
    const Twist before = *ball;
    pair_impact_solve(pairs, restitution, tangential);
    const bool is_wedged = !is_between_balls(contacts) &&
                           !(vec3_distance(ball->linear, before.linear) <= WEDGE_SPEEDS * fastest);
    *ball = is_wedged ? before : (Twist){vec3_add(ball->linear, kick), ball->angular};
    island->bodies.items[GROUND].state.twist =
        (Twist){0}; // the impulse on a wedged ball may have been infinite
    *any |= !is_wedged;
    return true;
}

// Each pass makes one impact of all the pairs of balls, and then one of each ball on its surfaces.
static bool play_hits(Island *island, real slow, Problem *problem) {
    IslandContact *const contacts = island->contacts.items;
    size_t pairs = 0;
    while (pairs < island->contacts.count && is_between_balls(&contacts[pairs]))
        pairs++;
    ImpactPairs hits = {0};
    bool ok = true, any = true;
    for (int pass = 0; any && pass < HIT_PASSES; pass++) {
        any = false;
        for (size_t first = 0, end = pairs; ok && first < island->contacts.count; first = end) {
            while (first >= pairs && end < island->contacts.count &&
                   contacts[end].first == contacts[first].first)
                end++;
            ok = strike(island, &hits, slow, contacts + first, end - first, &any, problem);
        }
    }
    free(hits.items);
    return ok;
}

// The errors of n balls cancel in their sum as 1 / sqrt(n), so a few need shorter steps: the share is
// sqrt(n / MANY_BALLS). With unequal masses, n = (sum m)^2 / sum m^2.
real long_step_share(const Island *island) {
    real sum = 0, squares = 0;
    EACH_BODY(body, island)
        sum += 1 / body->inverse_mass, squares += 1 / (body->inverse_mass * body->inverse_mass);
    return larger(smaller(sum / sqrt(squares * MANY_BALLS), 1), FINEST);
}

static real greatest_travel(const Island *island) {
    real travel = 0;
    EACH_BODY(body, island)
        travel = larger(travel, vec3_distance(body->state.position, start_of(island, body)->state.position));
    return travel;
}

// Taking out an overlap may lift a ball, so all speeds are scaled down until the island has gained no energy.
// A gain within the solver's least tolerance is left, or a ball that is slowly setting off would be stopped.
static void remove_energy_gain(Island *island) {
    const Vec3 gravity = island->system->shot->world.gravity;
    const real noise =
        vec3_length(gravity) * LEAST_TOLERANCE * coarse_resolution(island) * island->speed * island->duration;
    real kinetic = 0, allowed = 0;
    EACH_BODY(body, island) {
        const Kinematics *start = &start_of(island, body)->state;
        kinetic += twist_energy(body->state.twist, body->inertia) / body->inverse_mass;
        allowed += (twist_energy(start->twist, body->inertia) + noise +
                    vec3_dot(gravity, vec3_sub(body->state.position, start->position))) /
                   body->inverse_mass;
    }
    const real share = kinetic > larger(allowed, 0) ? sqrt(larger(allowed, 0) / kinetic) : 1;
    EACH_BODY(body, island)
        body->state.twist = (Twist){vec3_scale(body->state.twist.linear, share),
                                    vec3_scale(body->state.twist.angular, body->inertia.arm > 0 ? share : 1)};
}

// Halves the step until the balls have room for it; false if they are crushed. Between surfaces that may
// close in, an overlap could hide a lack of room, so there the balls must also be separable.
static bool advance_bodies(Island *island, const Accuracy *accuracy) {
    save_start(island);
    while (!rattle_step(island, island->duration, accuracy) || greatest_travel(island) > island->reach ||
           (island->may_close_in && !rattle_separate_for_rows(island))) {
        if (island->duration <= CRUSH_STEPS * shortest_step(island))
            return false;
        step_back(island);
        island->duration /= 2;
    }
    return true;
}

// A long step is exact only for a ball in free fall. Any other is coarse from now on.
static void mark_coarse(Island *island) {
    EACH_BODY(body, island)
        member_of(island, body)->is_coarse |= !air_is_absent(&island->system->shot->world.air);
    EACH_CONTACT(contact, island) {
        if (!contact->is_struck && normal_force(contact) <= 0)
            continue;
        member_of(island, contact->first)->is_coarse = true;
        if (is_between_balls(contact))
            member_of(island, contact->second)->is_coarse = true;
    }
}

// The parabola between the step's ends with the ball's mean acceleration, or at most that of free flight: a
// stronger one belongs to an impact, and would bend the path into a neighbour.
static void set_path(const Island *island, const RigidBody *body, Member *member) {
    const Kinematics first = start_of(island, body)->state, last = body->state;
    const real duration = island->duration;
    member->acceleration = vec3_divide(vec3_sub(last.twist.linear, first.twist.linear), duration);
    const real size = vec3_length(member->acceleration),
               most = vec3_length(body_free_acceleration(island, body, first.twist));
    const Vec3 gain = vec3_scale(member->acceleration, duration * duration * (size > most ? most / size : 1));
    trajectory_parabola(&member->path, first.position,
                        vec3_madd(vec3_sub(last.position, first.position), gain, -0.5), gain);
    member->path.end = 1, member->path.unit = duration;
    trajectory_line(&member->spin, first.twist.angular, last.twist.angular);
    trajectory_parabola(&member->force, member->force.c[0], VEC3_ZERO, VEC3_ZERO);
}

static int long_step_sweeps(const Island *island) {
    return (int)larger(LONG_SWEEPS, LONG_WORK / island_size(island));
}

bool long_step_plan(Island *island, real longest, real motion, PlanKind *plan, Problem *problem) {
    const real share = long_step_share(island),
               slow = larger(island->slow, SLOW_SHARE_MAX * fall_speed(island->system, island->diameter));
    const Accuracy accuracy = {LONG_TOLERANCE * share * motion +
                                   LEAST_TOLERANCE * coarse_resolution(island) * island->speed,
                               long_step_sweeps(island), .slow = larger(slow, SLOW_MOTION * motion)};
    island->duration = smaller(share * longest, island->step);
    if (!play_hits(island, accuracy.slow, problem))
        return false;
    island->duration = smaller(island->duration, share * longest_step_for_balls(island));
    *plan = advance_bodies(island, &accuracy) ? PLAN_STEP : PLAN_CRUSH;
    if (*plan == PLAN_CRUSH)
        return true;
    const real slop =
        larger(LONG_SLOP * share * motion * island->duration, coarse_resolution(island) * island->diameter);
    const bool is_pressed = island_remember(island);
    note_surface_forces(island, 0);
    mark_coarse(island);
    EACH_CONTACT(contact, island)
        contact->kind = CONSTRAINT_OFF;
    rattle_separate(island, slop, accuracy.sweeps_max, 1);
    if (!island->forcing && vec3_is_zero(island->system->shot->world.air.wind))
        remove_energy_gain(island);
    EACH_BODY(body, island) {
        Member *member = member_of(island, body);
        set_path(island, body, member);
        member->kind = STEP_LONG, member->is_pressed = is_pressed;
        member->step = LONG_GROWTH * island->duration, member->slop = slop;
        member->error += member->is_coarse ? island->speed : 0;
    }
    return true;
}

// Rides.

// An island is calm if no ball is faster over its surfaces than this. A calm one is in balance if the forces
// give no ball the STILL_SPEED in a unit of time, or so many times the solver's residual. In a coarse island,
// its resolution takes the place of the STILL_SPEED.
#define CAREFUL_CALM 1e-8
#define COARSE_CALM 1e-4
#define BALANCE_RESIDUALS 64

// A ride spares many long steps, so its test of balance gets so many times the sweeps of one.
enum { BALANCE_SWEEPS = 4 };

static real calm_speed(const Island *island) {
    return (island->is_coarse ? COARSE_CALM : CAREFUL_CALM) * island->speed;
}

// Whether friction is wearing down a spin, by the latest forces. That spares the costly search for a balance.
static bool dissipates(const Island *island) {
    real excess = 0;
    EACH_CONTACT(contact, island) {
        const Twist motion = contact_motion(contact), force = contact->force;
        excess -= vec3_dot(force.linear, motion.linear) + vec3_dot(force.angular, motion.angular) +
                  calm_speed(island) * normal_force(contact);
    }
    return excess > 0;
}

// By d'Alembert's principle, at the places to which the carrier will have taken the balls: true if the
// contacts can cancel each ball's free acceleration less that of the carrier. A ball may keep a spin that
// nothing resists. The bodies are left with their spins relative to the carrier.
static bool is_in_balance(Island *island, const Frame *carrier, real elapsed, bool is_associated) {
    const real duration = unit_time(island);
    const RigidMotion motion = frame_motion(carrier, elapsed);
    const Pose change = frame_change(carrier, elapsed);
    const Vec3 first_spin = frame_motion(carrier, 0).spin;
    ARRAY_COPY(island->bodies, island->start);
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
    const int sweeps_max = island->is_coarse ? BALANCE_SWEEPS * long_step_sweeps(island) : CAREFUL_SWEEPS;
    const JacobiQuery query = {duration, true, SOLVER_TOLERANCE * island->speed, sweeps_max, is_associated};
    const real residual = rattle_hold(island, query),
               most = smaller((island->is_coarse ? coarse_resolution(island) : STILL_SPEED) * island->speed +
                                  BALANCE_RESIDUALS * residual,
                              calm_speed(island));
    bool holds = true;
    EACH_BODY(body, island) {
        const Vec3 before = vec3_sub(start_of(island, body)->state.twist.angular, first_spin);
        holds &= vec3_length(body->state.twist.linear) <= most &&
                 body->inertia.arm * vec3_distance(body->state.twist.angular, before) <= calm_speed(island);
    }
    return holds;
}

// Coulomb's law may allow both a collapse and a balance, as in a pyramid of six. Associated friction then
// finds the balance. But it would also wedge balls in a tube that they just fill, so they need some play.
static bool can_balance(Island *island, const Frame *carrier, real elapsed) {
    if (is_in_balance(island, carrier, elapsed, false))
        return true;
    const bool collapses = island_relative_speed(island, &fixed_frame) > calm_speed(island);
    return collapses && rattle_has_play(island) && is_in_balance(island, carrier, elapsed, true);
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

// A ride lasts while its frame holds. In air or in a periodic scene, one that moves is as short as a step.
static real longest_ride(const Island *island, const Frame *carrier) {
    const System *system = island->system;
    if (frame_is_still(carrier) ||
        (air_is_absent(&system->shot->world.air) && !geometry_repeats(system->geometry)))
        return island_frame_end(island, carrier);
    return smaller(island_frame_end(island, carrier), longest_step_for_balls(island));
}

// The forces are found at the start; and if they change, at the middle and the end too.
bool ride_plan(Island *island, const Frame *carrier) {
    if (island_relative_speed(island, carrier) > calm_speed(island) || dissipates(island))
        return false;
    const real duration = island->duration = longest_ride(island, carrier);
    const bool is_steady = frame_is_still(carrier) || isinf(duration);
    rattle_follow_slips(island);
    save_start(island);
    bool holds = true;
    for (int which = 0; holds && which < 3; which++) {
        if (which == 0 || !is_steady)
            holds = can_balance(island, carrier, which > 0 ? duration * which / 2 : 0);
        note_surface_forces(island, which);
    }
    if (!holds) {
        step_back(island);
        return false;
    }
    island_remember(island);
    ARRAY_COPY(island->trial, island->bodies);
    for (size_t i = 0; i < island->contacts.count; i++)
        island->start_contacts.items[i].kind =
            normal_force(&island->contacts.items[i]) > 0 ? CONSTRAINT_BILATERAL : CONSTRAINT_OFF;
    step_back(island);
    // A long step leaves gaps at contacts that bear a force. A run from the printed places would lack those.
    if (member_of(island, &island->bodies.items[1])->kind == STEP_LONG)
        rattle_close_gaps(island);
    rattle_separate_for_rows(island);
    const RigidMotion motion = frame_motion(carrier, 0);
    EACH_BODY(body, island) {
        Member *member = member_of(island, body);
        const Vec3 spin = island->trial.items[body - island->bodies.items].state.twist.angular;
        const bool spins =
            body->inertia.arm == 0 || body->inertia.arm * vec3_length(spin) > calm_speed(island);
        body->state.twist = (Twist){rigid_velocity(&motion, body->state.position),
                                    spins ? body->state.twist.angular : motion.spin};
        carry(member, body->state, carrier, duration);
        interpolate_over_step(&member->force, member->force.c[0], member->force.c[1], member->force.c[2],
                              duration);
        member->kind = STEP_RIDE, member->is_pressed = true, member->slop = 0;
    }
    island->rests = frame_is_still(carrier);
    return true;
}

#include "dynamics/motion.h"

#include "dynamics/fit.h"

// The first try at a fit turns the forces by about this many radians.
#define FIRST_TURN 0.25

// A shake counts as at least this share of the forces.
#define WEAKEST_SHAKE 0x1p-7

// With a formula in the air, one fit changes the air speed by at most this share of it. So that a fit can
// pass through zero, the speed counts as at least SLOW_SHARE of the greatest so far; or, before the ball has
// moved, as FIRST_SPEED, in the formula's own unit. A fit samples the formula only at its nodes, so it can
// miss a spike that is narrower than a tenth of the speed.
#define FORMULA_SPAN 0.5
#define SLOW_SHARE 0.125
#define FIRST_SPEED 0.125

// The longest fit, in time: longer than any limit, yet with squares that a double can hold.
#define FIT_TIME_MAX 1e70

// The velocity is terminal when it is this close, relative to itself, to the one that it tends to.
#define TERMINAL (8 * ROUNDING)

// Air alone never quite stops a ball. Below this share of its greatest speed, it would not move by a
// rounding in the longest time that can be asked for.
#define FADED 1e-50

// A speed, or the acceleration of the rim, is dropped up to this many times the threshold for the
// acceleration of the centre, so that neither is left over when that one is gone.
#define LEFT_OVER 2

// The most that is dropped of the rim's acceleration while the ball travels, relative to the forces.
#define RIM_ACCELERATION_MAX (4 * TERMINAL)

// Step size control: the next fit is this share of the longest that the error would allow, and grows by a
// factor from GROWTH_MIN to GROWTH_MAX.
#define STEP_SAFETY 0.8
#define GROWTH_MIN 1.125
#define GROWTH_MAX 4.0

// A force that is out of bounds only between so many trials in a fit is out by about 1e-5 of itself.
enum { GUARD_TRIALS = 32 };

// With friction, a fit lasts at least SHORTEST_FIT x the slop x the time scale of the motion. If none that
// long is accurate, friction is frozen for a step.
#define SHORTEST_FIT 0x1p-8

// The terms that a fit leaves out are smaller than its last, and swing too fast to add up in the velocity.
#define INTEGRATED_ERROR 0x1p-8

// The rounding in the acceleration that the uncertainty of the normals makes.
static real force_noise(const InitialState *initial) {
    return active_set_angle_tolerance(&initial->active) * initial->forces.size;
}

// Parabola or fit. Four things can change the forces: a curved surface, one that moves unevenly, the air, and
// a slip that turns. Each has a rate, in radians per unit of time, which is zero if it never will.

// The least air speed that can be told from none. It includes the speed that rounding leaves a ball that the
// air has stopped. In a hollow, the rounding of its position adds to that.
static real least_airspeed(const InitialState *initial) {
    const ActiveSet *active = &initial->active;
    real speed = initial->scale.speed;
    for (int i = 0; i < active->count; i++)
        if (contact_concavity(&active->contacts[i]) > 0)
            speed += sqrt(initial->forces.net_size / contact_concavity(&active->contacts[i]));
    return TERMINAL *
               (vec3_largest(initial->twist.linear) + vec3_largest(initial->model->shot->world.air.wind)) +
           (FADED + active_set_angle_tolerance(active)) * speed;
}

// The part of a vector that carries the ball round a curved contact, or zero if that is only rounding.
static real circling_part(const Contact *contact, Vec3 v) {
    const real part = vec3_length(feature_is_revolved(&contact->feature) ? v : vec3_across(v, contact->axis));
    return part > ROUNDING * vec3_length(v) ? part : 0;
}

// True if the ball is held between this surface and another of the same frame, and both run along one axis.
// It can then only follow that groove, so the curvature across the axis does not count. In a cusp, that is
// vast.
static bool is_in_groove(const ActiveSet *active, const Contact *contact) {
    for (const Contact *other = active->contacts; other < active->contacts + active->count; other++) {
        const bool runs_along = contact_is_curved(other)
                                    ? fabs(vec3_dot(other->axis, contact->axis)) >= 1 - ROUNDING
                                    : fabs(vec3_dot(other->normal, contact->axis)) <= ROUNDING;
        if (other != contact && runs_along && !vec3_is_zero(contact->axis) &&
            other->primitive->mover == contact->primitive->mover &&
            feature_is_revolved(&other->feature) == feature_is_revolved(&contact->feature))
            return true;
    }
    return false;
}

// sqrt(k^2 u^2 + k a): the travel u turns the normal at the rate k u, and the force a swings the ball like a
// pendulum of the length 1 / k.
static real curve_rate(const InitialState *initial, Twist acceleration) {
    real rate = 0;
    for (int i = 0; i < initial->active.count; i++) {
        const Contact *contact = &initial->active.contacts[i];
        const real curvature = is_in_groove(&initial->active, contact) ? fabs(contact->axial_curvature)
                                                                       : contact->curvature_scale,
                   speed = circling_part(contact, contact_travel(contact, initial->twist.linear));
        if (speed > 0 ||
            circling_part(contact, vec3_sub(acceleration.linear, contact->motion.acceleration)) > 0)
            rate = larger(rate, sqrt(curvature * (speed * speed * curvature + initial->forces.net_size)));
    }
    return rate;
}

// A shake that is weak beside the other forces changes them that much more slowly.
static real frame_rate(const InitialState *initial) {
    const real force = initial->forces.net_size,
               strength = force == 0 ? 1 : larger(initial->surface_acceleration / force, WEAKEST_SHAKE);
    real rate = 0;
    for (int i = 0; i < initial->active.count; i++) {
        const Contact *contact = &initial->active.contacts[i];
        rate = larger(rate, contact->rate * (contact->turns ? 1 : strength));
    }
    return rate;
}

// A formula can do anything as its arguments change, so one fit covers only a part of their range.
static real formula_rate(const InitialState *initial, real airspeed, Twist acceleration) {
    const Air *air = &initial->model->shot->world.air;
    const bool spins = !vec3_is_zero(initial->twist.angular) || !vec3_is_zero(acceleration.angular);
    if (!coefficient_varies(air->drag) && !(coefficient_varies(air->magnus) && spins))
        return 0;
    const Inertia inertia = initial->model->inertia;
    const real speed = larger(airspeed, SLOW_SHARE * initial->scale.speed);
    return FIRST_TURN / FORMULA_SPAN * twist_size(acceleration, inertia) / (speed > 0 ? speed : FIRST_SPEED);
}

// The derivative of the air's force by the velocity: as it is now, and as the acceleration is about to make
// it. A fit lasts no longer than about 1 / rate, so a long creep under strong damping takes many fits.
static real air_rate(const InitialState *initial, Twist acceleration) {
    const Shot *shot = initial->model->shot;
    const Air *air = &shot->world.air;
    if (air_is_absent(air))
        return 0;
    const Twist twist = initial->twist;
    const Vec3 through = vec3_sub(twist.linear, air->wind);
    const bool feels_spin =
        air_has_formula(air)
            ? !vec3_is_zero(acceleration.angular) && !vec3_is_zero(through)
            : air->magnus.value > 0 && !vec3_is_zero(vec3_cross(acceleration.angular, through));
    if (vec3_is_zero(acceleration.linear) && !feels_spin)
        return 0;
    const real airspeed = vec3_length(through);
    AirCoefficients now = air_coefficients(shot, twist);
    // A formula such as 1/u^2 would make the fits ever shorter, and the air speed would never pass zero.
    if (air_has_formula(air) && airspeed < least_airspeed(initial))
        now = (AirCoefficients){0, 0};
    const real rate =
        air->damping + now.drag * airspeed + now.magnus * vec3_length(twist.angular) +
        sqrt(now.drag * vec3_length(acceleration.linear) + now.magnus * vec3_length(acceleration.angular));
    return larger(rate, formula_rate(initial, airspeed, acceleration));
}

// The time in which the forces would change the ball's greatest speed, or move it by its radius.
static real initial_time_scale(const InitialState *initial) {
    const real force = initial->forces.net_size;
    return initial->scale.speed / force + sqrt(initial->model->collider.shape.radius / force);
}

// |s'| / |s|, for a slip s that the forces turn. A slip that only begins keeps its direction on one flat
// surface. On several, that direction came from an iteration, and must be followed.
static real slip_turn_rate(const InitialState *initial, Twist acceleration) {
    const bool is_coupled = active_set_is_coupled(&initial->active);
    real fastest = 0;
    for (int i = 0; i < RESISTANCES; i++) {
        if (!resistance_turns(&initial->active, &initial->forces, i))
            continue;
        const ResistanceForce *resistance = &initial->forces.resistances[i];
        const Vec3 rate = resistance_motion_rate(&initial->active, i, initial->twist, acceleration,
                                                 initial->model->inertia);
        const bool has_begun = resistance->speed > SLIP_ERROR * initial->scale.speed;
        if (fabs(vec3_dot(rate, resistance->aside)) > force_noise(initial) && (has_begun || is_coupled))
            fastest = larger(fastest, has_begun ? vec3_length(rate) / resistance->speed
                                                : 1 / initial_time_scale(initial));
    }
    return fastest;
}

// How much of the acceleration the air takes away when the velocity goes on by a small step. A formula may be
// steep or jump, as 1/u^2 does at u = 0, so it is tried there; but its force is no surer than a constant's.
static real air_response(const InitialState *initial, real step) {
    const Shot *shot = initial->model->shot;
    const Air *air = &shot->world.air;
    const Twist twist = initial->twist;
    const real airspeed = vec3_distance(twist.linear, air->wind),
               slowing = air->damping + air_coefficients(shot, twist).drag * airspeed;
    if (!coefficient_varies(air->drag) || vec3_is_zero(initial->forces.acceleration.linear))
        return slowing * step;
    const Vec3 along = vec3_unit(initial->forces.acceleration.linear);
    const Twist next = {vec3_madd(twist.linear, along, step), twist.angular};
    const Vec3 loss = vec3_sub(acceleration_in_air(shot, twist), acceleration_in_air(shot, next));
    return larger(vec3_dot(loss, along), TERMINAL * slowing * airspeed);
}

// The least acceleration that can be told from none.
static real least_acceleration(InitialState *initial) {
    const Air *air = &initial->model->shot->world.air;
    const real noise = force_noise(initial);
    Vec3 *velocity = &initial->twist.linear;
    if (!air_slows(air) || vec3_is_zero(*velocity))
        return noise;
    const real least_speed = least_airspeed(initial);
    const real least =
        air_response(initial, least_speed) + (vec3_largest(*velocity) <= least_speed ? noise : 0);
    for (int axis = 0; vec3_largest(initial->forces.acceleration.linear) <= least && axis < 3; axis++)
        if (fabs(vec3_get(*velocity, axis)) <= LEFT_OVER * least_speed)
            *velocity = vec3_with(*velocity, axis, 0);
    return least;
}

// The initial acceleration, or zero where that is only rounding: at a terminal velocity, or at rest in a
// hollow. If the air has all but removed a component of the velocity, this zeroes that too, since it would
// carry the ball into a far wall in the end.
static Twist significant_acceleration(InitialState *initial) {
    Twist acceleration = initial->forces.acceleration;
    const real least = least_acceleration(initial);
    if (vec3_largest(acceleration.linear) <= least)
        acceleration.linear = VEC3_ZERO;
    // Between nearly opposite contacts `least` is large, yet a ball that rolls there turns far more than it
    // travels.
    const real most =
        vec3_is_zero(initial->twist.linear) ? INFINITY : RIM_ACCELERATION_MAX * initial->forces.net_size;
    if (initial->model->inertia.arm * vec3_largest(acceleration.angular) <= smaller(LEFT_OVER * least, most))
        acceleration.angular = VEC3_ZERO;
    return acceleration;
}

// Guards, as in a hybrid system: the conditions under which an active set holds the ball in the same way.
// Each function lowers path->end to where one trips.

// The polynomial through one axis of these values at the nodes.
static Poly interpolated(const Vec3 values[FIT_NODES], int axis) {
    Vec3 coefficients[FIT_NODES];
    memcpy(coefficients, values, sizeof coefficients);
    chebyshev_interpolate(coefficients);
    Poly poly = {.degree = FIT_DEGREE};
    for (int k = 0; k < FIT_NODES; k++)
        poly.c[k] = vec3_get(coefficients[k], axis);
    poly_trim(&poly);
    return poly;
}

// Where the polynomials through these values can be, between the nodes too.
static Aabb range_of(const Vec3 values[FIT_NODES]) {
    Aabb range = AABB_EMPTY;
    for (int k = 0; k < FIT_NODES; k++)
        range = aabb_including(range, values[k]);
    return chebyshev_range(range);
}

static void end_below(Trajectory *path, const Poly *poly, real depth) {
    path->end = smaller(path->end, poly_first_dip(poly, depth, path->end).end);
}

// The motions that a force may resist: those of the resistances, and then the spin about each normal.
enum { RESISTED_MOTIONS = RESISTANCES + ACTIVE_MAX };

static bool is_resisted(const FrictionState *friction, int i) {
    return i < RESISTANCES ? friction->resists[i] : spin_sign(friction->spin[i - RESISTANCES]) != 0;
}

static real resisted_speed(const Forces *forces, int i) {
    return i < RESISTANCES ? forces->resistances[i].speed : forces->rim_speeds[i - RESISTANCES];
}

// A resisted motion comes to a halt. One that has only just begun ends measurably past zero, or it might
// begin again for ever.
static void guard_speed(Trajectory *path, const InitialState *initial, const Poly *speed) {
    const real noise = ROUNDING * initial->scale.speed;
    const bool has_begun = speed->c[0] > noise;
    const Interval halt = poly_first_dip(
        speed, noise + (has_begun ? 0 : initial->scale.slop * initial->scale.speed / 2), path->end);
    path->end = smaller(path->end, has_begun ? halt.begin : halt.end);
}

// Under a constant acceleration, each resisted speed is linear in time.
static void guard_parabola(Trajectory *path, const InitialState *initial, Twist acceleration) {
    const ActiveSet *active = &initial->active;
    const Inertia inertia = initial->model->inertia;
    for (int i = 0; active->friction.present && i < RESISTED_MOTIONS; i++) {
        if (!is_resisted(&active->friction, i))
            continue;
        const int contact = i - RESISTANCES;
        const real rate =
            i < RESISTANCES
                ? vec3_dot(resistance_motion_rate(active, i, initial->twist, acceleration, inertia),
                           initial->forces.resistances[i].along)
                : spin_sign(active->friction.spin[contact]) *
                      twist_rim_speed(acceleration, active->contacts[contact].normal, inertia);
        const bool changes = fabs(rate) > force_noise(initial);
        guard_speed(
            path, initial,
            &(Poly){.degree = changes, .c = {resisted_speed(&initial->forces, i), changes ? rate : 0}});
    }
}

// A static force F on a lone contact passes its bound, coefficient x N, by a margin that the next instant is
// sure to see. The guard is on (coefficient x N)^2 - F^2, which is smooth, unlike a length.
static void guard_hold(Trajectory *path, const InitialState *initial, const Collocation *nodes, Hold hold,
                       real coefficient, real least_normal_force) {
    const real margin = (FORCE_ERROR + initial->scale.slop) * initial->forces.size + 2 * force_noise(initial);
    Vec3 needed[FIT_NODES], normal[FIT_NODES];
    real most = margin;
    for (int k = 0; k < FIT_NODES; k++) {
        needed[k] = nodes->forces[k].holding[hold];
        normal[k] = nodes->forces[k].normal_forces;
        most = larger(most, vec3_length(needed[k]));
    }
    const Aabb range = range_of(needed);
    if (vec3_length(vec3_larger(vec3_abs(range.min), vec3_abs(range.max))) < coefficient * least_normal_force)
        return;
    chebyshev_interpolate(needed);
    chebyshev_interpolate(normal);
    Poly spare = {.degree = 2 * FIT_DEGREE};
    for (int i = 0; i < FIT_NODES; i++)
        for (int j = 0; j < FIT_NODES; j++)
            spare.c[i + j] +=
                coefficient * coefficient * normal[i].x * normal[j].x - vec3_dot(needed[i], needed[j]);
    poly_trim(&spare);
    end_below(path, &spare, 2 * most * margin);
}

// A normal force falls to zero; or friction no longer keeps the ball rolling, rolling resistance no longer
// holds it on a surface that moves, or spin friction no longer holds the spin that a turning normal starts.
static void guard_forces(Trajectory *path, const InitialState *initial, const Collocation *nodes) {
    const ActiveSet *active = &initial->active;
    const Material *material = &active->contacts[0].material;
    Vec3 normal_forces[FIT_NODES];
    for (int k = 0; k < FIT_NODES; k++)
        normal_forces[k] = nodes->forces[k].normal_forces;
    const Vec3 least = range_of(normal_forces).min;
    for (int i = 0; i < active->count; i++)
        if (!(vec3_get(least, i) > 0)) {
            const Poly force = interpolated(normal_forces, i);
            end_below(path, &force, FORCE_ERROR * initial->forces.size);
        }
    if (active->friction.sticks[0])
        guard_hold(path, initial, nodes, HOLD_SLIP, material->friction, least.x);
    if (active->friction.sticks[0] && active->friction.stationary && !contact_is_fixed(active->contacts))
        guard_hold(path, initial, nodes, HOLD_TRAVEL, material->rolling, least.x);
    if (active->friction.spin[0] == SPIN_HELD)
        guard_hold(path, initial, nodes, HOLD_SPIN, material->spin_friction, least.x);
    // A segment too short to change the corrected position would be followed by the same one again.
    // Where a surface moves, it need only change the time.
    const real least_travel = CORRECTION_ACCURACY * active->contacts[0].tolerance,
               least_time = initial->surface_acceleration > 0 ? ROUNDING * initial->frame_end : INFINITY;
    while (path->end < 1 && vec3_largest(trajectory_displacement_bound(path, path->end)) < least_travel &&
           path->end * path->unit < least_time)
        path->end = smaller(larger(2 * path->end, ROUNDING), 1);
}

static void guard_fitted_speeds(Trajectory *path, const InitialState *initial, const Collocation *nodes) {
    for (int i = 0; i < RESISTED_MOTIONS; i++) {
        if (!is_resisted(&initial->active.friction, i))
            continue;
        Vec3 speeds[FIT_NODES];
        for (int k = 0; k < FIT_NODES; k++)
            speeds[k] = (Vec3){resisted_speed(&nodes->forces[k], i), 0, 0};
        if (range_of(speeds).min.x > 0)
            continue;
        const Poly speed = interpolated(speeds, 0);
        guard_speed(path, initial, &speed);
    }
}

// On several surfaces the forces are admissible in a region with edges, which is searched by trial.
static bool is_admissible_at(const Motion *motion, InitialState *initial, real s) {
    ActiveSet *active = &initial->active;
    const Twist twist = motion_twist(motion, s);
    Trajectory way = motion->path;
    Forces forces;
    way.c[0] = VEC3_ZERO;
    initial_state_move_contacts(initial, trajectory_position(&way, s), s * way.unit);
    for (int i = 0; i < RESISTANCES; i++) {
        if (!resistance_turns(&initial->active, &initial->forces, i))
            continue;
        const Vec3 resisted = resistance_motion(active, i, twist, initial->model->inertia);
        active->friction.directions[i] = vec3_length(resisted) > initial->scale.slop * initial->scale.speed
                                             ? resisted
                                             : initial->forces.resistances[i].along;
    }
    return forces_at(initial->model, active, twist, &forces) &&
           forces_are_admissible(initial->model, active, twist, &forces, initial->scale.slop);
}

// The first trial that fails is narrowed down by bisection.
static void guard_coupled_forces(Motion *motion, InitialState *initial, const Collocation *nodes) {
    Vec3 reserves[FIT_NODES];
    for (int k = 0; k < FIT_NODES; k++)
        reserves[k] = (Vec3){nodes->forces[k].reserve, 0, 0};
    if (range_of(reserves).min.x >= -initial->scale.slop * initial->forces.size &&
        (!initial->forces.is_indeterminate || active_set_is_one_body(&initial->active)))
        return;
    const real end = motion->path.end;
    int trial = 1;
    while (trial <= GUARD_TRIALS && is_admissible_at(motion, initial, end * trial / (real)GUARD_TRIALS))
        trial++;
    if (trial > GUARD_TRIALS)
        return;
    Interval failure = {end * (trial - 1) / (real)GUARD_TRIALS, end * trial / (real)GUARD_TRIALS};
    while (failure.end - failure.begin > initial->scale.slop * end) {
        const real middle = (failure.begin + failure.end) / 2;
        *(is_admissible_at(motion, initial, middle) ? &failure.begin : &failure.end) = middle;
    }
    motion->path.end = failure.end;
}

// The ball is measurably out of a Voronoi region, so that the feature is no longer among the contacts.
static void guard_region(Trajectory *path, const Contact *contact) {
    if (feature_is_curve(&contact->feature))
        path->end = smaller(path->end, profile_path_exit(&(ProfilePath){&contact->feature.profile, path},
                                                         TOUCH_TOLERANCES * contact->tolerance));
    for (int i = 0; i < contact->feature.voronoi_count; i++) {
        const Plane *plane = &contact->feature.voronoi[i];
        Poly inside;
        trajectory_above_plane(path, plane->origin, plane->normal, &inside);
        end_below(path, &inside, TOUCH_TOLERANCES * contact->tolerance);
    }
}

static void guard_moving_region(Trajectory *path, const Contact *contact, const Collider *collider) {
    Frame frame = *collider_frame(collider, contact->primitive, contact->time);
    Trajectory relative;
    frame_rebase(&frame, VEC3_ZERO);
    frame_carry(&frame, path, &relative);
    guard_region(&relative, contact);
    const real end = relative.end * relative.unit / path->unit;
    if (end < path->end * (1 - 2 * RESIDUE))
        path->end = end;
}

// The motion up to the first guard.

// Sets the terms from `order` up, given the values of that derivative at the nodes.
static void integrate_fit(Trajectory *path, const Vec3 values[FIT_NODES], int order, real unit) {
    Vec3 *fitted = path->c + order;
    memcpy(fitted, values, FIT_NODES * sizeof *values);
    chebyshev_interpolate(fitted);
    for (int k = 0; k < FIT_NODES; k++)
        fitted[k] = vec3_scale(fitted[k], order == 1 ? unit / (k + 1) : unit * unit / ((k + 1) * (k + 2)));
    path->degree = FIT_DEGREE + order;
    path->unit = unit;
    path->end = 1;
    trajectory_trim(path);
}

// False if no fit is accurate before it is too short to change the state, as where a crease pinches out.
static bool fit_motion(Motion *motion, InitialState *initial, real time, real shortest) {
    const Inertia inertia = initial->model->inertia;
    const ActiveSet *active = &initial->active;
    const real least_travel = active->count > 0 ? ROUNDING * active->contacts[0].tolerance : 0;
    const real speed = twist_size(initial->twist, inertia),
               acceleration =
                   twist_size(initial->forces.acceleration, inertia) + initial->surface_acceleration;
    Collocation nodes;
    nodes.samples = 0;
    for (; !collocate(&nodes, initial, time); time /= 2)
        if (time < shortest || !(time * (speed + time * acceleration) > least_travel ||
                                 time * acceleration > RESIDUE * initial->scale.speed))
            return false;
    motion->force_samples = nodes.samples;
    motion->path.c[1] = vec3_scale(initial->twist.linear, time);
    integrate_fit(&motion->path, nodes.linear, 2, time);
    if (active->friction.present)
        integrate_fit(&motion->spin, nodes.angular, 1, time);
    // The error grows with about the eighth power of the length, or the sixteenth at twice the degree.
    const real growth = STEP_SAFETY * sqrt(sqrt(sqrt(BY_WIDTH(nodes.headroom, sqrt(nodes.headroom)))));
    motion->next_fit_time = time * smaller(larger(growth, GROWTH_MIN), GROWTH_MAX);
    if (initial->scale.slop > SLIP_ERROR)
        motion->error = INTEGRATED_ERROR * nodes.error * time;
    if (active->count > 0 && !active_set_is_coupled(active) && !active->friction.is_frozen)
        guard_forces(&motion->path, initial, &nodes);
    if (active->friction.present)
        guard_fitted_speeds(&motion->path, initial, &nodes);
    if (active_set_is_coupled(active) && !friction_has_given_normal_forces(&active->friction))
        guard_coupled_forces(motion, initial, &nodes);
    return true;
}

// The forces are constant, and a parabola is exact, if no rate changes them.
// A step with frozen friction changes the motion by the root of the slop, so its error is about the slop.
static bool solve(Motion *motion, InitialState *initial, Vec3 position, real longest_fit) {
    const ActiveSet *active = &initial->active;
    const bool was_moving = !vec3_is_zero(initial->twist.linear);
    const Twist acceleration = significant_acceleration(initial);
    const real change_rate =
        curve_rate(initial, acceleration) + frame_rate(initial) + air_rate(initial, acceleration);
    const real rate =
        change_rate == 0 && active->friction.present ? slip_turn_rate(initial, acceleration) : change_rate;
    real shortest = 0, longest = initial->frame_end;
    motion->is_fitted = rate != 0;
    trajectory_parabola(&motion->path, position, initial->twist.linear, acceleration.linear);
    trajectory_parabola(&motion->spin, initial->twist.angular, acceleration.angular, VEC3_ZERO);
    motion->next_fit_time = INFINITY;
    motion->force_samples = 0;
    motion->error = motion->time_scale = 0;
    motion->is_frozen = active->friction.is_frozen;
    motion->faded = motion->path.degree == 0 && !active->friction.present && was_moving;
    motion->slop = initial->scale.slop;
    if (active->friction.present) {
        motion->time_scale = smaller(smaller(FIRST_TURN / change_rate, longest), initial_time_scale(initial));
        if (!active->friction.is_frozen)
            shortest = SHORTEST_FIT * initial->scale.slop * motion->time_scale;
        else if (motion->is_fitted || twist_size(acceleration, initial->model->inertia) > 0)
            longest = smaller(longest, sqrt(larger(initial->scale.slop, SLIP_ERROR)) * motion->time_scale);
    }
    if (motion->is_fitted) {
        const real time = smaller(smaller(FIRST_TURN / rate, FIT_TIME_MAX), smaller(longest_fit, longest));
        motion->is_steady = false;
        return fit_motion(motion, initial, time, shortest);
    }
    guard_parabola(&motion->path, initial, acceleration);
    motion->is_steady = isinf(motion->path.end) && longest == initial->frame_end;
    motion->path.end = smaller(motion->path.end, longest);
    return true;
}

bool motion_solve(Motion *motion, const Model *model, Scale scale, const ActiveSet *active, Vec3 position,
                  Twist twist, real longest_fit) {
    InitialState initial;
    if (!initial_state_make(&initial, model, scale, active, position, twist) ||
        !solve(motion, &initial, position, longest_fit)) {
        ActiveSet frozen = *active;
        frozen.friction.is_frozen = true;
        if (!active->friction.present ||
            !initial_state_make(&initial, model, scale, &frozen, position, twist) ||
            !solve(motion, &initial, position, INFINITY))
            return false;
    }
    motion->guarded_time = motion->path.end * motion->path.unit;
    for (const Contact *contact = active->contacts; contact < active->contacts + active->count; contact++)
        if (contact_is_fixed(contact))
            guard_region(&motion->path, contact);
        else if (feature_is_bounded(&contact->feature))
            guard_moving_region(&motion->path, contact, &model->collider);
    return true;
}

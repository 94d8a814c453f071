#include "dynamics/motion.h"

#include "dynamics/fit.h"

// Step size control: the next fit is this share of the longest that the error would allow, and grows by a
// factor from GROWTH_MIN to GROWTH_MAX.
#define STEP_SAFETY 0.8
#define GROWTH_MIN 1.125
#define GROWTH_MAX 4.0

// A force that is out of bounds only between so many trials in a fit is out by about 1e-5 of itself.
enum { GUARD_TRIALS = 32 };

// Of the slop times the time in which the motion changes: friction is frozen rather than fitted for less.
#define SHORTEST_FIT 0x1p-8

// The terms that a fit leaves out are smaller than its last, and swing too fast to add up in the velocity.
#define INTEGRATED_ERROR 0x1p-8

// Guards, as in a hybrid system: the conditions under which an active set holds the ball in the same way.
// Each function lowers path->end to where one trips.

// The polynomial whose coefficients are the dot products with these.
static Poly component(const Vec3 *coefficients, int degree, Vec3 weights) {
    Poly poly = {.degree = degree};
    for (int k = 0; k <= degree; k++)
        poly.c[k] = vec3_dot(coefficients[k], weights);
    poly_trim(&poly);
    return poly;
}

static void end_below(Trajectory *path, const Poly *poly, real depth) {
    path->end = smaller(path->end, poly_first_dip(poly, depth, path->end).end);
}

// `motion` is a polynomial that has the resisted speed for its x.
static void guard_resistance(Trajectory *path, const InitialState *initial, const Vec3 *motion, int degree) {
    const real noise = ROUNDING * initial->scale.speed;
    const Poly speed = component(motion, degree, vec3_axis(0));
    // A motion that has only just begun ends measurably past zero, or it might begin again for ever.
    const bool has_begun = speed.c[0] > noise;
    const Interval halt = poly_first_dip(
        &speed, noise + (has_begun ? 0 : initial->scale.slop * initial->scale.speed / 2), path->end);
    path->end = smaller(path->end, has_begun ? halt.begin : halt.end);
}

static void guard_spins_on_parabola(Trajectory *path, const InitialState *initial, Twist acceleration) {
    const ActiveSet *active = &initial->active;
    for (int i = 0; i < active->count; i++) {
        const int sign = spin_sign(active->friction.spin[i]);
        if (sign == 0)
            continue;
        const real rate =
            sign * twist_rim_speed(acceleration, active->contacts[i].normal, initial->model->inertia);
        const Vec3 motion[2] = {{vec3_get(initial->forces.rim_speeds, i), 0, 0},
                                {fabs(rate) > initial_force_noise(initial) ? rate : 0, 0, 0}};
        guard_resistance(path, initial, motion, 1);
    }
}

// A slip, a spin or a travel comes to a halt. The acceleration is constant.
static void guard_parabola(Trajectory *path, const InitialState *initial, Twist acceleration) {
    const ActiveSet *active = &initial->active;
    for (int i = 0; active->friction.present && i < RESISTANCES; i++) {
        if (!active->friction.resistances[i].on)
            continue;
        const ResistanceForce *resistance = &initial->forces.resistances[i];
        const real rate =
            vec3_dot(resistance_motion_rate(active, i, initial->twist, acceleration, initial->model->inertia),
                     resistance->along);
        const Vec3 motion[2] = {{resistance->speed, 0, 0},
                                {fabs(rate) > initial_force_noise(initial) ? rate : 0, 0, 0}};
        guard_resistance(path, initial, motion, 1);
    }
    guard_spins_on_parabola(path, initial, acceleration);
}

// By which friction must pass its bound, so that the next instant is sure to find that it has.
static real friction_error(const InitialState *initial) {
    return (FORCE_ERROR + initial->scale.slop) * initial->forces.size + 2 * initial_force_noise(initial);
}

// A force that is needed, given at the nodes, exceeds this share of the first normal force. The squares are
// smooth, unlike a length.
static void guard_cone(Trajectory *path, const InitialState *initial, Vec3 needed[FIT_NODES], real share,
                       const Vec3 *normal_forces) {
    const real error = friction_error(initial);
    real most = error;
    for (int k = 0; k < FIT_NODES; k++)
        most = larger(most, vec3_length(needed[k]));
    chebyshev_interpolate(needed);
    Poly spare = {.degree = 2 * FIT_DEGREE};
    for (int i = 0; i < FIT_NODES; i++)
        for (int j = 0; j < FIT_NODES; j++)
            spare.c[i + j] +=
                share * share * normal_forces[i].x * normal_forces[j].x - vec3_dot(needed[i], needed[j]);
    poly_trim(&spare);
    const real error_of_square = 2 * most * error;
    end_below(path, &spare, error_of_square);
}

// The friction that rolling needs leaves the friction cone; or rolling resistance no longer holds the ball.
static void guard_rolling(Trajectory *path, const InitialState *initial, const Collocation *nodes,
                          const Vec3 *normal_forces) {
    const Material *material = &initial->active.contacts[0].material;
    Vec3 needed[FIT_NODES];
    for (int k = 0; k < FIT_NODES; k++)
        needed[k] = nodes->forces[k].friction;
    guard_cone(path, initial, needed, material->friction, normal_forces);
    if (!active_set_may_break_away(&initial->active))
        return;
    for (int k = 0; k < FIT_NODES; k++)
        needed[k] = nodes->forces[k].held_travel;
    guard_cone(path, initial, needed, material->rolling, normal_forces);
}

// On a curve, the turning of the normal starts a spin about it that spin friction can no longer hold.
static void guard_held_spin(Trajectory *path, const InitialState *initial, const Collocation *nodes) {
    Vec3 forces[FIT_NODES];
    for (int k = 0; k < FIT_NODES; k++)
        forces[k] = (Vec3){nodes->forces[k].spin_friction.x, nodes->forces[k].spin_holding, 0};
    chebyshev_interpolate(forces);
    for (int side = -1; side <= 1; side += 2) {
        const Poly spare = component(forces, FIT_DEGREE, (Vec3){1, side, 0});
        end_below(path, &spare, friction_error(initial));
    }
}

// The usual case, in which no root need be sought.
static bool forces_are_far_from_limits(const ActiveSet *active, const Collocation *nodes) {
    Aabb normal = AABB_EMPTY, friction = AABB_EMPTY;
    for (int k = 0; k < FIT_NODES; k++) {
        normal = aabb_including(normal, nodes->forces[k].normal_forces);
        if (active->friction.sticks[0])
            friction = aabb_including(friction, nodes->forces[k].friction);
    }
    normal = chebyshev_range(normal);
    for (int i = 0; i < active->count; i++)
        if (!(vec3_get(normal.min, i) > 0))
            return false;
    if ((active->friction.spin[0] == SPIN_HELD &&
         (contact_is_curved(active->contacts) || active->contacts[0].turns)) ||
        active_set_may_break_away(active))
        return false;
    if (!active->friction.sticks[0])
        return true;
    friction = chebyshev_range(friction);
    return vec3_length(vec3_larger(vec3_abs(friction.min), vec3_abs(friction.max))) <
           active->contacts[0].material.friction * normal.min.x;
}

static void guard_forces(Trajectory *path, const InitialState *initial, const Collocation *nodes) {
    const ActiveSet *active = &initial->active;
    Vec3 normal_forces[FIT_NODES];
    for (int k = 0; k < FIT_NODES; k++)
        normal_forces[k] = nodes->forces[k].normal_forces;
    chebyshev_interpolate(normal_forces);
    for (int i = 0; i < active->count; i++) {
        const Poly force = component(normal_forces, FIT_DEGREE, vec3_axis(i));
        end_below(path, &force, FORCE_ERROR * initial->forces.size);
    }
    if (active->friction.sticks[0])
        guard_rolling(path, initial, nodes, normal_forces);
    if (active->friction.spin[0] == SPIN_HELD)
        guard_held_spin(path, initial, nodes);
    // A segment too short to change the corrected position would be followed by the same one again.
    // Where a surface moves, it need only change the time.
    const real least_travel = CORRECTION_ACCURACY * active->contacts[0].tolerance,
               least_time = initial->surface_acceleration > 0 ? ROUNDING * initial->frame_end : INFINITY;
    while (path->end < 1 && vec3_largest(trajectory_displacement_bound(path, path->end)) < least_travel &&
           path->end * path->unit < least_time)
        path->end = smaller(larger(2 * path->end, ROUNDING), 1);
}

// Given its values at the nodes, which are overwritten.
static void guard_fitted_resistance(Trajectory *path, const InitialState *initial, Vec3 motion[FIT_NODES]) {
    Aabb range = AABB_EMPTY;
    for (int k = 0; k < FIT_NODES; k++)
        range = aabb_including(range, motion[k]);
    if (chebyshev_range(range).min.x > 0)
        return;
    chebyshev_interpolate(motion);
    guard_resistance(path, initial, motion, FIT_DEGREE);
}

// That, or a normal force falls to zero, or friction no longer keeps the ball rolling, or held, or its spin
// held.
static void guard_fit(Trajectory *path, const InitialState *initial, const Collocation *nodes) {
    const FrictionState *friction = &initial->active.friction;
    const Forces *forces = nodes->forces;
    Vec3 motion[FIT_NODES];
    if (initial->active.count > 0 && !active_set_is_coupled(&initial->active) && !friction->is_frozen &&
        !forces_are_far_from_limits(&initial->active, nodes))
        guard_forces(path, initial, nodes);
    for (int i = 0; friction->present && i < RESISTANCES; i++) {
        if (!friction->resistances[i].on)
            continue;
        for (int k = 0; k < FIT_NODES; k++)
            motion[k] = (Vec3){forces[k].resistances[i].speed, 0, 0};
        guard_fitted_resistance(path, initial, motion);
    }
    for (int i = 0; i < initial->active.count; i++) {
        if (spin_sign(friction->spin[i]) == 0)
            continue;
        for (int k = 0; k < FIT_NODES; k++)
            motion[k] = (Vec3){vec3_get(forces[k].rim_speeds, i), 0, 0};
        guard_fitted_resistance(path, initial, motion);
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
        if (!initial_follows(initial, i))
            continue;
        const Vec3 resisted = resistance_motion(active, i, twist, initial->model->inertia);
        active->friction.resistances[i].direction =
            vec3_length(resisted) > initial->scale.slop * initial->scale.speed
                ? resisted
                : initial->forces.resistances[i].along;
    }
    return forces_at(initial->model, active, twist, &forces) &&
           forces_are_admissible(initial->model, active, twist, &forces, initial->scale.slop);
}

static void guard_coupled_forces(Motion *motion, InitialState *initial, const Collocation *nodes) {
    Aabb reserves = AABB_EMPTY;
    for (int k = 0; k < FIT_NODES; k++)
        reserves = aabb_including(reserves, (Vec3){nodes->forces[k].reserve, 0, 0});
    if (chebyshev_range(reserves).min.x >= -initial->scale.slop * initial->forces.size &&
        (!initial->forces.is_indeterminate ||
         contacts_share_a_body(initial->active.contacts, initial->active.count)))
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

static void guard_region(Trajectory *path, const Contact *contact) {
    if (feature_is_curve(&contact->feature))
        path->end = smaller(path->end, profile_path_exit(&(ProfilePath){&contact->feature.profile, path},
                                                         TOUCH_TOLERANCES * contact->tolerance));
    for (int i = 0; i < contact->feature.voronoi_count; i++) {
        const VoronoiPlane *plane = &contact->feature.voronoi[i];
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

// The ball is measurably out of a Voronoi region, so that the feature is no longer among the contacts.
static void guard_regions(Trajectory *path, const ActiveSet *active, const Collider *collider) {
    for (const Contact *contact = active->contacts; contact < active->contacts + active->count; contact++)
        if (contact_is_fixed(contact))
            guard_region(path, contact);
        else if (feature_is_bounded(&contact->feature))
            guard_moving_region(path, contact, collider);
}

// The motion up to the first guard.

// Sets the terms from `order` up, given the values of that derivative at the nodes.
static void integrate_fit(Trajectory *path, const Vec3 values[FIT_NODES], int order, real unit) {
    Vec3 *fitted = path->c + order;
    for (int k = 0; k < FIT_NODES; k++)
        fitted[k] = values[k];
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
    const real least_travel =
        regime_is_flight(motion->regime) ? 0 : ROUNDING * initial->active.contacts[0].tolerance;
    const real speed = twist_size(initial->twist, inertia),
               acceleration =
                   twist_size(initial->forces.acceleration, inertia) + initial->surface_acceleration;
    Collocation nodes;
    nodes.samples = 0;
    for (; !collocate(&nodes, initial, motion->regime, time); time /= 2)
        if (time < shortest || !(time * (speed + time * acceleration) > least_travel ||
                                 time * acceleration > RESIDUE * initial->scale.speed))
            return false;
    motion->force_samples = nodes.samples;
    motion->path.c[1] = vec3_scale(initial->twist.linear, time);
    integrate_fit(&motion->path, nodes.linear, 2, time);
    if (initial->active.friction.present)
        integrate_fit(&motion->spin, nodes.angular, 1, time);
    // The error grows with about the eighth power of the length, or the sixteenth at twice the degree.
    const real growth = STEP_SAFETY * sqrt(sqrt(sqrt(BY_WIDTH(nodes.headroom, sqrt(nodes.headroom)))));
    motion->next_fit_time = time * smaller(larger(growth, GROWTH_MIN), GROWTH_MAX);
    guard_fit(&motion->path, initial, &nodes);
    if (initial->scale.slop > SLIP_ERROR)
        motion->error = INTEGRATED_ERROR * nodes.error * time;
    if (active_set_is_coupled(&initial->active) &&
        !friction_has_given_normal_forces(&initial->active.friction))
        guard_coupled_forces(motion, initial, &nodes);
    return true;
}

// A step with frozen friction changes the motion by the root of the slop, so its error is about the slop.
static bool solve(Motion *motion, InitialState *initial, Vec3 position, real longest_fit) {
    const ActiveSet *active = &initial->active;
    const bool was_moving = !vec3_is_zero(initial->twist.linear);
    const Twist acceleration = significant_acceleration(initial);
    real fit_time = INFINITY, shortest = 0, longest = initial->frame_end;
    motion->regime = regime_choose(initial, acceleration, &fit_time);
    trajectory_parabola(&motion->path, position, initial->twist.linear, acceleration.linear);
    trajectory_parabola(&motion->spin, initial->twist.angular, acceleration.angular, VEC3_ZERO);
    motion->next_fit_time = INFINITY;
    motion->force_samples = 0;
    motion->error = motion->time_scale = 0;
    motion->faded = motion->path.degree == 0 && !active->friction.present && was_moving;
    motion->slop = initial->scale.slop;
    if (active->friction.present) {
        motion->time_scale = regime_time_scale(initial, acceleration);
        if (!active->friction.is_frozen)
            shortest = SHORTEST_FIT * initial->scale.slop * motion->time_scale;
        else if (isfinite(fit_time) || twist_size(acceleration, initial->model->inertia) > 0)
            longest = smaller(longest, sqrt(larger(initial->scale.slop, SLIP_ERROR)) * motion->time_scale);
    }
    if (!regime_is_fitted(motion->regime))
        guard_parabola(&motion->path, initial, acceleration);
    else if (!fit_motion(motion, initial, smaller(smaller(fit_time, longest_fit), longest), shortest))
        return false;
    motion->is_steady = isinf(motion->path.end) && longest == initial->frame_end;
    motion->is_frozen = active->friction.is_frozen;
    if (!regime_is_fitted(motion->regime))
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
    guard_regions(&motion->path, active, &model->collider);
    return true;
}

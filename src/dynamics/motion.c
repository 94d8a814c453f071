#include "dynamics/motion.h"

#include "dynamics/fit.h"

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
        const bool changes = fabs(rate) > initial_force_noise(initial);
        guard_speed(
            path, initial,
            &(Poly){.degree = changes, .c = {resisted_speed(&initial->forces, i), changes ? rate : 0}});
    }
}

// A static force F on a lone contact passes its bound, coefficient x N, by a margin that the next instant is
// sure to see. The guard is on (coefficient x N)^2 - F^2, which is smooth, unlike a length.
static void guard_hold(Trajectory *path, const InitialState *initial, const Collocation *nodes, Hold hold,
                       real coefficient, real least_normal_force) {
    const real margin =
        (FORCE_ERROR + initial->scale.slop) * initial->forces.size + 2 * initial_force_noise(initial);
    Vec3 needed[FIT_NODES], normal[FIT_NODES];
    for (int k = 0; k < FIT_NODES; k++)
        needed[k] = nodes->forces[k].holding[hold], normal[k] = nodes->forces[k].normal_forces;
    const Aabb range = range_of(needed);
    if (vec3_length(vec3_larger(vec3_abs(range.min), vec3_abs(range.max))) < coefficient * least_normal_force)
        return;
    real most = margin;
    for (int k = 0; k < FIT_NODES; k++)
        most = larger(most, vec3_length(needed[k]));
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

// A step with frozen friction changes the motion by the root of the slop, so its error is about the slop.
static bool solve(Motion *motion, InitialState *initial, Vec3 position, real longest_fit) {
    const ActiveSet *active = &initial->active;
    const bool was_moving = !vec3_is_zero(initial->twist.linear);
    const Twist acceleration = significant_acceleration(initial);
    const real fit_time = regime_fit_time(initial, acceleration);
    const bool is_fitted = fit_time < INFINITY;
    real shortest = 0, longest = initial->frame_end;
    motion->regime = active->count == 0 ? (is_fitted ? REGIME_FLIGHT_FITTED : REGIME_FLIGHT_PARABOLA)
                                        : (is_fitted ? REGIME_CONTACT_FITTED : REGIME_CONTACT_PARABOLA);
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
        else if (is_fitted || twist_size(acceleration, initial->model->inertia) > 0)
            longest = smaller(longest, sqrt(larger(initial->scale.slop, SLIP_ERROR)) * motion->time_scale);
    }
    if (!is_fitted)
        guard_parabola(&motion->path, initial, acceleration);
    else if (!fit_motion(motion, initial, smaller(smaller(fit_time, longest_fit), longest), shortest))
        return false;
    motion->is_steady = isinf(motion->path.end) && longest == initial->frame_end;
    motion->is_frozen = active->friction.is_frozen;
    if (!is_fitted)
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

#include "dynamics/fit.h"

// In radians: a fit can make up for a direction that is off by less.
#define SLIP_TURN_MAX 0.125

// In flight there is no surface to keep to within the length tolerance, so a fit may be this much looser.
// The error of one segment is then about 1e-14 with doubles.
#define FLIGHT_FACTOR 256.0

// The rounding in a sum of normal forces, relative to their size.
#define FORCE_ROUNDING (2 * RESIDUE)

// A formula such as 1/u^2 makes the force jump at a speed of zero, and no fit of that is exact. There is no
// speed then for the error to be relative to, so this stands in for one.
#define NEGLIGIBLE_SPEED 1e-30

// So that what a fit leaves of a slip that has halted is well within the slop.
#define FIT_SLOP_SHARE 0x1p-4

// Over the length of a fit, each term is about a tenth of the one before.
enum { TERMS = BY_WIDTH(18, 36) };

// In radians. A longer step is outside the reach of Newton's method.
#define TURN_MAX 0.5

// On several surfaces, some turns of the slips only squeeze the ball and change no drift. While the slips are
// slow, the errors of the iteration and rounding would decide those. So Newton's method is damped, after
// Levenberg, by a share of the response that falls with the relative change in a pass.
#define LEAST_DAMPING 0x1p-22
#define DAMPING_PER_CHANGE 8
#define FIRST_CHANGE 0.25

// Each pass of the iteration gains about a term of the Taylor series.
enum { PASSES_MAX = 2 * TRAJECTORY_DEGREE_MAX };

// An error of the iteration is negligible beside one of the fit, or the reverse, at this share of it.
#define NEGLIGIBLE 0.125

// A try that was too long leaves the contacts at its end, which may be past the evolute. The noise there is
// vast, so it counts only up to this many times that at the start.
#define BEND_NOISE_GROWTH 64

// The initial state.

// About the greatest acceleration of a point of the frame within this radius of its origin.
static real acceleration_in(const Frame *frame, real elapsed, real radius) {
    const RigidMotion motion = frame_motion(frame, elapsed);
    return vec3_largest(rigid_acceleration(&motion, VEC3_ZERO)) +
           radius * (vec3_dot(motion.spin, motion.spin) + vec3_largest(motion.spin_rate));
}

static void take_frame(InitialState *initial, int i, Vec3 position) {
    Contact *contact = &initial->active.contacts[i];
    Frame *frame = &initial->frames[i];
    *frame = *collider_frame(&initial->model->collider, contact->primitive, contact->time);
    frame_rebase(frame, position);
    contact->motion.centre = vec3_sub(contact->motion.centre, position);
    initial->features[i] = contact->feature;
    initial->frame_end = smaller(initial->frame_end, frame->end);
    initial->surface_acceleration =
        larger(initial->surface_acceleration,
               larger(acceleration_in(frame, 0, contact->radius),
                      frame->rate > 0 ? acceleration_in(frame, frame->end, contact->radius) : 0));
}

// The direction of a slip was chosen before the position was corrected. Very near the axis of a revolved
// surface, or on one that turns, that is enough to give a tiny slip another direction.
static bool turn_to_slip(InitialState *initial) {
    bool has_turned = false;
    for (int i = 0; i < RESISTANCES; i++) {
        const ResistanceForce *slip = &initial->forces.resistances[i];
        const Contact *contact = resistance_contact(&initial->active, i);
        if (!resistance_turns(&initial->active, &initial->forces, i) ||
            (contact->axial_curvature == 0 && !contact->turns) ||
            fabs(slip->drift) <= larger(SLIP_TURN_MAX * fabs(slip->speed), ROUNDING * initial->scale.speed))
            continue;
        initial->active.friction.directions[i] =
            vec3_unit(vec3_madd(vec3_scale(slip->along, slip->speed), slip->aside, slip->drift));
        has_turned = true;
    }
    return has_turned;
}

// A ball that nearly fills a bend moves far less than its point of contact, by the stretch of CurveFoot. The
// rounding in that point, and so in the curvature, grows as the stretch to the power -3/2.
static real tight_bend_noise(const InitialState *initial) {
    real noise = 0;
    const Contact *contacts = initial->active.contacts;
    for (int i = 0; i < initial->active.count; i++)
        if (feature_is_curve(&contacts[i].feature) && contacts[i].curvature < 0) {
            const real shrink = 1 - contacts[i].curvature * initial->model->collider.shape.radius;
            noise += RESIDUE * shrink * sqrt(shrink) * initial->forces.size;
        }
    return noise;
}

bool initial_state_make(InitialState *initial, const Model *model, Scale scale, const ActiveSet *active,
                        Vec3 position, Twist twist) {
    ActiveSet *local = &initial->active;
    initial->model = model;
    initial->scale = scale;
    initial->scale.slop = friction_slop(scale, active_set_is_coupled(active));
    initial->twist = twist;
    initial->surface_acceleration = 0;
    initial->frame_end = INFINITY;
    local->count = active->count;
    local->friction = active->friction;
    for (int i = 0; i < active->count; i++) {
        local->contacts[i] = active->contacts[i];
        feature_rebase(&local->contacts[i].feature, position);
        if (!contact_is_fixed(&local->contacts[i]))
            take_frame(initial, i, position);
        contact_measure(&local->contacts[i], &model->collider, scale.size, VEC3_ZERO);
    }
    if (!forces_at(model, local, twist, &initial->forces) ||
        (turn_to_slip(initial) && !forces_at(model, local, twist, &initial->forces)))
        return false;
    initial->forces.size += initial->surface_acceleration;
    initial->forces.net_size += initial->surface_acceleration;
    initial->bend_noise = tight_bend_noise(initial);
    return true;
}

void initial_state_move_contacts(InitialState *initial, Vec3 displacement, real elapsed) {
    for (int i = 0; i < initial->active.count; i++) {
        Contact *contact = &initial->active.contacts[i];
        if (!contact_is_fixed(contact)) {
            const Pose change = frame_change(&initial->frames[i], elapsed);
            contact->feature = initial->features[i];
            feature_place(&contact->feature, &change);
            contact->motion = frame_motion(&initial->frames[i], elapsed);
        }
        contact_measure(contact, &initial->model->collider, initial->scale.size, displacement);
    }
}

// The error that a fit may have.

// Moving surfaces drive the ball along a thin wedge at the difference of their accelerations over the angle
// of the wedge, which magnifies the rounding of that difference.
static real wedge_noise(const InitialState *initial) {
    const Contact *contacts = initial->active.contacts;
    if (initial->active.count < 2 || initial->surface_acceleration == 0)
        return 0;
    const Vec3 crease = vec3_cross(contacts[0].normal, contacts[1].normal);
    const real opening =
        initial->active.count == 2 ? vec3_length(crease) : fabs(vec3_dot(crease, contacts[2].normal));
    return ROUNDING * initial->surface_acceleration / opening;
}

// With friction a fit may use a share of the slop, and of the rounding that the normals put into a slip. But
// an error along the surfaces leads off them as they turn, and that must stay within the length tolerance.
static real friction_speed_error(const InitialState *initial, real time) {
    const real speed = initial->scale.speed + time * initial->forces.net_size;
    real error = FIT_SLOP_SHARE *
                 (initial->scale.slop * speed + active_set_angle_tolerance(&initial->active) *
                                                    twist_size(initial->twist, initial->model->inertia));
    for (int i = 0; i < initial->active.count; i++) {
        const Contact *contact = &initial->active.contacts[i];
        const real travel = vec3_length(contact_travel(contact, initial->twist.linear)) +
                            time * initial->forces.net_size,
                   turn = time * (contact->rate + contact->curvature_scale * travel);
        if (error * time * turn > HOP_TOLERANCES * contact->tolerance)
            error = HOP_TOLERANCES * contact->tolerance / (time * turn);
    }
    return error;
}

// Of the fitted acceleration.
static real collocation_tolerance(const InitialState *initial, real time) {
    const Forces *forces = &initial->forces;
    const Scale scale = initial->scale;
    const bool flight = initial->active.count == 0;
    // In a thin crease the normal forces are huge and cancel, and no fit is smoother than their rounding.
    const real noise = smaller(FORCE_ROUNDING * forces->size, ANGLE_TOLERANCE_MAX * forces->net_size) +
                       wedge_noise(initial) +
                       smaller(tight_bend_noise(initial),
                               BEND_NOISE_GROWTH * initial->bend_noise + FORCE_ROUNDING * forces->size);
    real speed = vec3_largest(initial->twist.linear);
    // A hop that is over before an error in its speed could show need be no better than the run so far.
    if (flight)
        speed = larger(speed, smaller(scale.speed, scale.size / time) / FLIGHT_FACTOR);
    if (air_has_formula(&initial->model->shot->world.air))
        speed = larger(speed, NEGLIGIBLE_SPEED);
    real speed_error = FIT_ERROR * speed;
    for (int i = 0; initial->active.friction.present && i < RESISTANCES; i++)
        speed_error = initial->active.friction.resists[i] ? SLIP_ERROR * scale.speed : speed_error;
    if (initial->active.friction.present)
        speed_error = larger(speed_error, friction_speed_error(initial, time));
    return (noise + FIT_ERROR * forces->net_size + speed_error / time) * (flight ? FLIGHT_FACTOR : 1);
}

// A ball that slides on a round surface under gravity alone is a pendulum. Its Taylor series has a short
// recurrence, which gives in a tenth of the work what Picard iteration would.
static bool is_pendulum(const InitialState *initial) {
    const ActiveSet *active = &initial->active;
    return active->count == 1 && !active->friction.present && contact_is_curved(active->contacts) &&
           active->contacts->feature.shape != FEATURE_PROFILE && active->contacts->rate == 0 &&
           vec3_is_zero(active->contacts->motion.acceleration) &&
           air_is_absent(&initial->model->shot->world.air);
}

// With x from the centre or the axis, x'' = g - k x. The energy makes k linear in x:
// k = v0^2 - 2 g.x0 + 3 g.x, where the unit of length is the radius. Sets the series of k x.
static void restoring_series(Vec3 restoring[TERMS], Vec3 start, Vec3 velocity, Vec3 gravity) {
    Vec3 x[TERMS + 2];
    real k[TERMS];
    x[0] = start;
    x[1] = velocity;
    UNROLLED
    for (int n = 0; n < TERMS; n++) {
        k[n] = n == 0 ? vec3_dot(velocity, velocity) + vec3_dot(gravity, start) : 3 * vec3_dot(gravity, x[n]);
        Vec3 sum = vec3_scale(start, k[n]);
        UNROLLED
        for (int j = 0; j < n; j++)
            sum = vec3_madd(sum, x[n - j], k[j]);
        restoring[n] = sum;
        x[n + 2] =
            vec3_scale(n == 0 ? vec3_sub(gravity, sum) : sum, (real)(n == 0 ? 1 : -1) / ((n + 1) * (n + 2)));
    }
}

// Of one component of a series, from the first node to each other one. Horner's rule runs on them side by
// side, in vector instructions.
IN_LINE static inline void change_at_nodes(real *restrict changes, const Vec3 series[TERMS], int axis) {
    real sums[FIT_DEGREE] = {0};
    for (int n = TERMS - 1; n > 0; n--) {
        const real term = vec3_get(series[n], axis);
        UNROLLED
        for (int k = 0; k < FIT_DEGREE; k++)
            sums[k] = (sums[k] + term) * chebyshev_node[k + 1];
    }
    memcpy(changes, sums, sizeof sums);
}

// The unit of time is the fit's. No fit turns the normal far enough to mistake the sign of the normal force.
static bool pendulum_solve(Collocation *nodes, const InitialState *initial, real time) {
    const Contact *contact = initial->active.contacts;
    const real rate = contact->curvature * time, unit = 1 / (rate * time);
    Vec3 restoring[TERMS];
    restoring_series(
        restoring, contact->normal, vec3_scale(contact_circling(contact, initial->twist.linear), rate),
        vec3_scale(vec3_across(initial->model->shot->world.gravity, contact->feature.axis), rate * time));
    real changes[3][FIT_DEGREE];
    UNROLLED
    for (int axis = 0; axis < 3; axis++)
        change_at_nodes(changes[axis], restoring, axis);
    for (int node = 0; node < FIT_NODES; node++) {
        const Vec3 change =
            node > 0 ? (Vec3){changes[0][node - 1], changes[1][node - 1], changes[2][node - 1]} : VEC3_ZERO;
        const Vec3 force = vec3_scale(vec3_add(restoring[0], change), -unit);
        nodes->linear[node] = vec3_madd(initial->forces.acceleration.linear, change, -unit);
        nodes->forces[node].normal_forces =
            (Vec3){copysign(vec3_length(force), vec3_dot(force, contact->normal)), 0, 0};
    }
    const real tolerance = collocation_tolerance(initial, time),
               error = chebyshev_error(nodes->linear) + fabs(unit) * vec3_largest(restoring[TERMS - 1]);
    nodes->samples++;
    nodes->error = error;
    nodes->headroom = error > 0 ? tolerance / error : INFINITY;
    return error <= tolerance;
}

// A motion that has no closed form, by Picard iteration on Chebyshev nodes (Clenshaw and Norton 1963): guess
// the acceleration at the nodes, integrate it, find the forces there, and repeat until nothing changes.
//
// The slower a slip is, the faster friction turns it, so that iteration would need ever shorter segments
// where a slip begins or ends. Instead the direction at every node is found at once by Newton's method, from
// the condition that there is no drift across it. That stays smooth where the speed is zero.

typedef struct {
    InitialState *initial;
    Collocation *nodes;
    real time;
    real change; // the mean one of the acceleration, in the last pass
    Vec3 displacement[FIT_NODES], velocity[FIT_NODES], spin[FIT_NODES];
    int count; // of the resistances that turn
    int turning[RESISTANCES];
    Vec3 directions[RESISTANCES][FIT_NODES]; // of the nth of those
} Iteration;

enum { UNKNOWNS_MAX = RESISTANCES * FIT_NODES };

// There are `size` of them. Each row ends with its right-hand side.
typedef real Equations[UNKNOWNS_MAX][UNKNOWNS_MAX + 1];

// Gaussian elimination, with partial pivoting. Without a solution, the result is not finite.
static void solve(Equations rows, int size, real *unknown) {
    for (int column = 0; column < size; column++) {
        int pivot = column;
        for (int k = column + 1; k < size; k++)
            if (fabs(rows[k][column]) > fabs(rows[pivot][column]))
                pivot = k;
        for (int j = column; j <= size; j++) {
            const real other = rows[pivot][j];
            rows[pivot][j] = rows[column][j];
            rows[column][j] = other;
        }
        for (int k = column + 1; k < size; k++) {
            const real factor = rows[k][column] / rows[column][column];
            for (int j = column; j <= size; j++)
                rows[k][j] -= factor * rows[column][j];
        }
    }
    for (int k = size - 1; k >= 0; k--) {
        real rest = rows[k][size];
        for (int j = k + 1; j < size; j++)
            rest -= rows[k][j] * unknown[j];
        unknown[k] = rest / rows[k][k];
    }
}

// The nth resistance that turns, at node k.
static const ResistanceForce *turning_at(const Iteration *iteration, int n, int k) {
    return &iteration->nodes->forces[k].resistances[iteration->turning[n]];
}

// For the nth resistance that turns. The unknowns are the turns a at the nodes:
//     speed_k a_k - the integral to node k of (gauge_k . turning) a = drift_k
static void set_equations(Equations rows, const Iteration *iteration, int n, real damping) {
    const int size = iteration->count * FIT_NODES, first = n * FIT_NODES;
    const Vec3 first_aside = turning_at(iteration, n, 0)->aside;
    memset(rows[first], 0, (size_t)(size + 1) * sizeof(real));
    for (int k = 0; k < FIT_NODES; k++) {
        const ResistanceForce *at = turning_at(iteration, n, k);
        // The motion at the start may be too slow to have a direction. So the first equation chooses the one
        // that makes the fit smooth.
        rows[first][first + k] = chebyshev_highest[k] * vec3_dot(at->aside, first_aside);
        rows[first][size] -= chebyshev_highest[k] * vec3_dot(at->along, first_aside);
        if (k == 0)
            continue;
        real *row = rows[first + k];
        for (int m = 0; m < iteration->count; m++)
            for (int j = 0; j < FIT_NODES; j++)
                row[m * FIT_NODES + j] = -iteration->time * chebyshev_integral[k][j] *
                                         twist_dot(at->gauge, turning_at(iteration, m, j)->turning);
        row[first + k] += at->speed + damping * iteration->time * at->force;
        row[size] = at->drift;
    }
}

// One step of Newton's method. False if the directions are too far off to be found.
static bool improve_directions(Iteration *iteration) {
    const InitialState *initial = iteration->initial;
    const real damping = LEAST_DAMPING + DAMPING_PER_CHANGE * iteration->change / initial->forces.net_size;
    Equations rows;
    real turns[UNKNOWNS_MAX];
    int size = 0;
    for (int n = 0; n < iteration->count; n++, size += FIT_NODES)
        set_equations(rows, iteration, n, initial->active.count > 1 ? damping : 0);
    solve(rows, size, turns);
    for (int n = 0; n < iteration->count; n++)
        for (int k = 0; k < FIT_NODES; k++) {
            const ResistanceForce *at = turning_at(iteration, n, k);
            const real turn = turns[n * FIT_NODES + k];
            if (!(fabs(turn) <= TURN_MAX))
                return false;
            iteration->directions[n][k] = vec3_madd(at->along, at->aside, turn);
        }
    return true;
}

// True if some resistance is not against its motion at every node.
static bool drifts(const Iteration *iteration) {
    const InitialState *initial = iteration->initial;
    const real speed = initial->scale.speed + iteration->time * initial->forces.net_size;
    for (int n = 0; n < iteration->count; n++)
        for (int k = 1; k < FIT_NODES; k++)
            if (fabs(turning_at(iteration, n, k)->drift) > NEGLIGIBLE * ROUNDING * speed)
                return true;
    return false;
}

static bool sample_forces(Iteration *iteration) {
    InitialState *initial = iteration->initial;
    iteration->nodes->samples++;
    for (int k = 0; k < FIT_NODES; k++) {
        const Twist twist = {iteration->velocity[k], iteration->spin[k]};
        initial_state_move_contacts(initial, iteration->displacement[k], chebyshev_node[k] * iteration->time);
        for (int n = 0; n < iteration->count; n++)
            initial->active.friction.directions[iteration->turning[n]] = iteration->directions[n][k];
        if (!forces_at(initial->model, &initial->active, twist, &iteration->nodes->forces[k]))
            return false;
    }
    return true;
}

// Returns how far the new value is from the old.
static inline real replace(Vec3 *old, Vec3 value) {
    const Vec3 change = vec3_abs(vec3_sub(value, *old));
    *old = value;
    return change.x + change.y + change.z;
}

// One pass. False if the forces cannot be found. In flight the first node, the start, stays as it is.
static bool improve(Iteration *iteration) {
    const InitialState *initial = iteration->initial;
    Collocation *nodes = iteration->nodes;
    real change = 0;
    chebyshev_integrate(nodes->linear, initial->twist.linear, iteration->time, iteration->velocity);
    if (initial->active.count == 0) {
        Vec3 accelerations[FIT_NODES];
        accelerations_in_air(initial->model->shot, iteration->velocity, initial->twist.angular,
                             accelerations);
        for (int k = 1; k < FIT_NODES; k++)
            change += replace(&nodes->linear[k], accelerations[k]);
    } else {
        chebyshev_integrate(iteration->velocity, VEC3_ZERO, iteration->time, iteration->displacement);
        if (initial->active.friction.present)
            chebyshev_integrate(nodes->angular, initial->twist.angular, iteration->time, iteration->spin);
        if (!sample_forces(iteration))
            return false;
        if (drifts(iteration) && !(improve_directions(iteration) && sample_forces(iteration)))
            return false;
        for (int k = 0; k < FIT_NODES; k++)
            change += replace(&nodes->linear[k], nodes->forces[k].acceleration.linear) +
                      initial->model->inertia.arm *
                          replace(&nodes->angular[k], nodes->forces[k].acceleration.angular);
    }
    iteration->change = change / FIT_NODES;
    return !isnan(change);
}

// The first guess is that the forces stay as they are.
static bool picard_solve(Collocation *nodes, InitialState *initial, real time) {
    Iteration iteration = {initial, nodes, time, .change = FIRST_CHANGE * initial->forces.net_size};
    for (int i = 0; i < RESISTANCES; i++)
        if (resistance_turns(&initial->active, &initial->forces, i))
            iteration.turning[iteration.count++] = i;
    for (int k = 0; k < FIT_NODES; k++) {
        nodes->linear[k] = initial->forces.acceleration.linear;
        nodes->angular[k] = initial->forces.acceleration.angular;
        iteration.spin[k] = initial->twist.angular;
        for (int n = 0; n < iteration.count; n++)
            iteration.directions[n][k] = initial->forces.resistances[iteration.turning[n]].along;
    }
    const real tolerance = collocation_tolerance(initial, time),
               converged = tolerance * (initial->active.count == 0 ? 1 : NEGLIGIBLE);
    for (int pass = 0; pass < PASSES_MAX && improve(&iteration); pass++) {
        real error = chebyshev_error(nodes->linear);
        if (initial->active.friction.present)
            error += initial->model->inertia.arm * chebyshev_error(nodes->angular);
        if (iteration.change <= converged && error <= tolerance) {
            nodes->headroom = error > 0 ? tolerance / error : INFINITY;
            nodes->error = error + iteration.change;
            return true;
        }
        if (!(error <= larger(tolerance, NEGLIGIBLE * iteration.change)))
            return false;
    }
    return false;
}

bool collocate(Collocation *nodes, InitialState *initial, real time) {
    return is_pendulum(initial) ? pendulum_solve(nodes, initial, time) : picard_solve(nodes, initial, time);
}

#include "dynamics/guard.h"

#include "contact/active_set_solver.h"

// The polynomial whose coefficients are the dot products with these.
static Poly mixed(const Vec3 *coefficients, int degree, Vec3 weights) {
    Poly poly = {.degree = degree};
    for (int k = 0; k <= degree; k++)
        poly.c[k] = vec3_dot(coefficients[k], weights);
    poly_trim(&poly);
    return poly;
}

static void end_below(Trajectory *trajectory, const Poly *poly, real depth) {
    trajectory->end = smaller(trajectory->end, poly_first_dip(poly, depth, trajectory->end).end);
}

// `motion` is a polynomial that has the brake's speed for its x, and the drift for its y.
static void end_with_brake(Trajectory *trajectory, const Outset *outset, const Vec3 *motion, int degree) {
    const Space *space = outset->space;
    const real noise = ROUNDING * space->pace;
    const Poly speed = mixed(motion, degree, vec3_axis(0));
    // A motion that has only just begun ends measurably past zero, or it might begin again for ever.
    const Interval halt = poly_first_dip(&speed, noise, trajectory->end);
    trajectory->end = smaller(trajectory->end, speed.c[0] > noise ? halt.begin : halt.end);
    for (int side = -1; support_is_stepwise(&outset->support) && side <= 1; side += 2) {
        const Poly leeway = mixed(motion, degree, (Vec3){STEP_TURN, side, 0});
        end_below(trajectory, &leeway,
                  noise + STEP_DRIFT * twist_size(outset->twist, space->rotor) +
                      SETTLE_DEFAULT * space->pace);
    }
}

void expire_parabola(Trajectory *trajectory, const Outset *outset, Twist acceleration) {
    const Support *support = &outset->support;
    for (int i = 0; support->rough && i < BRAKES; i++) {
        if (!support->grip.brakes[i].on)
            continue;
        const Braking *braking = &outset->forces.brakings[i];
        const Vec3 rate = brake_motion(support, i, acceleration, outset->space->rotor);
        const real noise = support_blur(support) * outset->forces.size;
        const real gain = vec3_dot(rate, braking->along), swerve = vec3_dot(rate, braking->aside);
        const Vec3 motion[2] = {{braking->speed, braking->drift, 0},
                                {fabs(gain) > noise ? gain : 0, fabs(swerve) > noise ? swerve : 0, 0}};
        end_with_brake(trajectory, outset, motion, 1);
    }
}

// Where the friction that rolling needs outgrows its bound. Their squares are smooth, unlike a length.
static void end_where_it_slips(Trajectory *trajectory, const Outset *outset, const Nodes *nodes,
                               const Vec3 *normal_forces) {
    const real friction = space_material(outset->space, outset->support.held[0].primitive).friction;
    const real error = FORCE_ERROR * outset->forces.size;
    Vec3 needed[FIT_NODES];
    real most = error;
    for (int k = 0; k < FIT_NODES; k++) {
        needed[k] = nodes->forces[k].friction;
        most = larger(most, vec3_length(needed[k]));
    }
    chebyshev_interpolate(needed);
    Poly spare = {.degree = 2 * FIT_DEGREE};
    for (int i = 0; i < FIT_NODES; i++)
        for (int j = 0; j < FIT_NODES; j++)
            spare.c[i + j] += friction * friction * normal_forces[i].x * normal_forces[j].x -
                              vec3_dot(needed[i], needed[j]);
    poly_trim(&spare);
    end_below(trajectory, &spare, 2 * most * error);
}

static void end_where_a_force_gives_out(Trajectory *trajectory, const Outset *outset, const Nodes *nodes) {
    const Support *support = &outset->support;
    Vec3 normal_forces[FIT_NODES];
    for (int k = 0; k < FIT_NODES; k++)
        normal_forces[k] = nodes->forces[k].normal_forces;
    chebyshev_interpolate(normal_forces);
    for (int i = 0; i < support->count; i++) {
        const Poly force = mixed(normal_forces, FIT_DEGREE, vec3_axis(i));
        end_below(trajectory, &force, FORCE_ERROR * outset->forces.size);
    }
    if (support->rough && support->grip.sticks[0] && support->grip.relief_lasts == 0)
        end_where_it_slips(trajectory, outset, nodes, normal_forces);
    // An arc too short to change the rounded position would be followed by the same arc again.
    while (trajectory->end < 1 && vec3_largest(trajectory_displacement_bound(trajectory, trajectory->end)) <
                                      support->held[0].tolerance / 4)
        trajectory->end = smaller(larger(2 * trajectory->end, ROUNDING), 1);
}

void expire_fitted(Trajectory *trajectory, const Outset *outset, const Nodes *nodes) {
    const Support *support = &outset->support;
    if (support->count > 0 && !support_is_stepwise(support))
        end_where_a_force_gives_out(trajectory, outset, nodes);
    for (int i = 0; support->rough && i < BRAKES; i++) {
        if (!support->grip.brakes[i].on)
            continue;
        Vec3 motion[FIT_NODES];
        for (int k = 0; k < FIT_NODES; k++)
            motion[k] = (Vec3){nodes->forces[k].brakings[i].speed, nodes->forces[k].brakings[i].drift, 0};
        chebyshev_interpolate(motion);
        end_with_brake(trajectory, outset, motion, FIT_DEGREE);
    }
}

void expire_at_fences(Trajectory *trajectory, const Support *support) {
    for (const Contact *contact = support->held; contact < support->held + support->count; contact++)
        for (int i = 0; i < contact->feature.voronoi_count; i++) {
            const VoronoiPlane *plane = &contact->feature.voronoi[i];
            Poly inside;
            trajectory_above_plane(trajectory, plane->origin, plane->normal, &inside);
            end_below(trajectory, &inside, TOUCH_TOLERANCES * contact->tolerance);
        }
}

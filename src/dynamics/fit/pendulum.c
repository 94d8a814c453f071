#include "dynamics/fit/pendulum.h"

#include "base/cpu.h"

// Over the length of a fit, each term is about a tenth of the one before.
enum { TERMS = BY_WIDTH(18, 36) };

bool is_pendulum(const InitialState *initial) {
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

// The unit of time is the fit's. No fit turns the normal far enough to mistake the sign of the normal force.
bool pendulum_solve(Collocation *nodes, const InitialState *initial, real time) {
    const Contact *contact = initial->active.contacts;
    const real rate = contact->curvature * time, unit = 1 / (rate * time);
    Vec3 restoring[TERMS];
    restoring_series(
        restoring, contact->normal, vec3_scale(contact_circling(contact, initial->twist.linear), rate),
        vec3_scale(vec3_across(initial->model->shot->world.gravity, contact->feature.axis), rate * time));
    for (int node = 0; node < FIT_NODES; node++) {
        Vec3 change = VEC3_ZERO;
        UNROLLED
        for (int n = TERMS - 1; n > 0; n--)
            change = vec3_scale(vec3_add(change, restoring[n]), chebyshev_node[node]);
        const Vec3 force = vec3_scale(vec3_add(restoring[0], change), -unit);
        nodes->linear[node] = vec3_madd(initial->forces.acceleration.linear, change, -unit);
        nodes->forces[node].normal_forces =
            (Vec3){copysign(vec3_length(force), vec3_dot(force, contact->normal)), 0, 0};
    }
    const real tolerance = collocation_tolerance(initial, REGIME_CONTACT_FITTED, time),
               error = chebyshev_error(nodes->linear) + fabs(unit) * vec3_largest(restoring[TERMS - 1]);
    nodes->samples++;
    nodes->headroom = error > 0 ? tolerance / error : INFINITY;
    return error <= tolerance;
}

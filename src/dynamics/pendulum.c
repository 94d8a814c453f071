#include "dynamics/pendulum.h"

#include "base/cpu.h"

// Over the length of a fit, each term is about a fifth of the one before.
enum { TERMS = 20 };

bool is_pendulum(const InitialState *initial) {
    const ActiveSet *active = &initial->active;
    return active->count == 1 && !active->friction.present && active->contacts->curvature != 0 &&
           air_is_absent(&initial->model->shot->world.air);
}

// With x from the centre or the axis, x'' = g - k x. The energy makes k linear in x:
// k R^2 = v0^2 - 2 g.x0 + 3 g.x. Lengths are in units of R, and times in that of the fit.
void pendulum_guess(const InitialState *initial, real time, Vec3 acceleration[FIT_NODES]) {
    const Contact *contact = initial->active.contacts;
    const Vec3 gravity = initial->model->shot->world.gravity;
    const real rate = contact->curvature * time;
    const Vec3 pull = vec3_scale(vec3_across(gravity, contact->feature.axis), rate * time);
    Vec3 x[TERMS + 2], restoring[TERMS];
    real k[TERMS];
    x[0] = contact->normal;
    x[1] = vec3_scale(contact_circling(contact, initial->twist.linear), rate);
    UNROLLED
    for (int n = 0; n < TERMS; n++) {
        k[n] = n == 0 ? vec3_dot(x[1], x[1]) + vec3_dot(pull, x[0]) : 3 * vec3_dot(pull, x[n]);
        restoring[n] = vec3_scale(x[0], k[n]);
        UNROLLED
        for (int j = 0; j < n; j++)
            restoring[n] = vec3_madd(restoring[n], x[n - j], k[j]);
        x[n + 2] =
            vec3_scale(vec3_sub(n == 0 ? pull : VEC3_ZERO, restoring[n]), (real)1 / ((n + 1) * (n + 2)));
    }
    for (int node = 1; node < FIT_NODES; node++) {
        Vec3 sum = restoring[TERMS - 1];
        UNROLLED
        for (int n = TERMS - 2; n >= 0; n--)
            sum = vec3_madd(restoring[n], sum, chebyshev_node[node]);
        acceleration[node] = vec3_madd(gravity, sum, -1 / (rate * time));
    }
}

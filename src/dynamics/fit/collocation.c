#include "dynamics/fit/collocation.h"

#include "dynamics/tolerance.h"

// In flight there is no surface to keep to within the length tolerance, so a fit may be this much looser.
// The error of one segment is then about 1e-14 with doubles.
#define FLIGHT_LEEWAY 256.0

// The rounding in a sum of normal forces, relative to their size.
#define FORCE_ROUNDING (2 * RESIDUE)

// A formula such as 1/u^2 makes the force jump at a speed of zero, and no fit of that is exact. There is no
// speed then for the error to be relative to, so this stands in for one.
#define NEGLIGIBLE_SPEED 1e-30

// Surfaces that move carry the ball along a thin wedge by the small difference of their accelerations.
static real wedge_noise(const InitialState *initial) {
    const Contact *contacts = initial->active.contacts;
    if (initial->active.count < 2 || initial->surface_acceleration == 0)
        return 0;
    const Vec3 crease = vec3_cross(contacts[0].normal, contacts[1].normal);
    const real opening =
        initial->active.count == 2 ? vec3_length(crease) : fabs(vec3_dot(crease, contacts[2].normal));
    return ROUNDING * initial->surface_acceleration / opening;
}

// A ball that nearly fills a bend moves far less than its point of contact, by the stretch of CurveFoot. The
// rounding in that point, and so in the curvature, grows as the stretch to the power -3/2.
static real tight_bend_noise(const InitialState *initial) {
    real noise = 0;
    for (const Contact *contact = initial->active.contacts;
         contact < initial->active.contacts + initial->active.count; contact++)
        if (feature_is_curve(&contact->feature) && contact->curvature < 0) {
            const real shrink = 1 - contact->curvature * initial->model->collider.shape.radius;
            noise += RESIDUE * shrink * sqrt(shrink) * initial->forces.size;
        }
    return noise;
}

real collocation_tolerance(const InitialState *initial, Regime regime, real time) {
    const Forces *forces = &initial->forces;
    const Scale scale = initial->scale;
    const bool flight = regime_is_flight(regime);
    // In a thin crease the normal forces are huge and cancel, and no fit is smoother than their rounding.
    const real noise = smaller(FORCE_ROUNDING * forces->size, ANGLE_TOLERANCE_MAX * forces->net_size) +
                       wedge_noise(initial) + tight_bend_noise(initial);
    real speed = vec3_largest(initial->twist.linear);
    // A hop that is over before an error in its speed could show need be no better than the run so far.
    if (flight)
        speed = larger(speed, smaller(scale.speed, scale.size / time) / FLIGHT_LEEWAY);
    if (air_has_formula(&initial->model->shot->world.air))
        speed = larger(speed, NEGLIGIBLE_SPEED);
    const real speed_error =
        initial_followed_resistance(initial) >= 0 ? SLIP_ERROR * scale.speed : FIT_ERROR * speed;
    return (noise + FIT_ERROR * forces->net_size + speed_error / time) * (flight ? FLIGHT_LEEWAY : 1);
}

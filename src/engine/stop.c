#include "engine/stop.h"

#include "dynamics/force.h"

static bool is_leaving(const ContactSolver *solver, const Contact *contact, Twist twist) {
    const Vec3 free = free_acceleration(solver->model->shot, twist);
    const HalfSpace acceleration = contact_acceleration_bound(contact, twist.linear, free);
    const real speed = contact_separating_speed(contact, twist.linear);
    const real lift = vec3_dot(contact->normal, free) - acceleration.offset;
    if (fabs(speed) <= contact_velocity_bound(contact, vec3_length(twist.linear)).tolerance)
        return lift > acceleration.tolerance;
    // A hop too low to follow would begin a slide.
    return speed > (lift < -acceleration.tolerance ? unresolved_rebound_bound(solver, twist) : 0);
}

bool stop_find(const BallState *ball, const ContactSolver *solver, bool is_crushed, SurfaceSet *surfaces,
               Contact *contact) {
    const Collider *collider = &solver->model->collider;
    const Arrival *arrival = &ball->arrival;
    surfaces->count = 0;
    // A graze counts, and rounding may have left it out of the manifold.
    if (hit_has_surface(arrival->kind) && geometry_is_stop(collider->geometry, arrival->contact.primitive)) {
        const Place place = ball_place(ball);
        contact_from_id(contact, collider, arrival->contact, &place);
        surface_set_add(surfaces, contact->primitive->surface);
    }
    for (int i = solver->manifold.count - 1; i >= 0; i--) {
        const Contact *touched = &solver->manifold.contacts[i];
        if (geometry_is_stop(collider->geometry, touched->primitive) &&
            (is_crushed || !is_leaving(solver, touched, ball->body.twist))) {
            *contact = *touched;
            surface_set_add(surfaces, contact->primitive->surface);
        }
    }
    return surfaces->count > 0;
}

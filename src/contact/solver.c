#include "contact/solver.h"

#include <stdlib.h>

// An error of the iteration above this share of what the surfaces do shows that there is no solution.
#define UNSOLVED 0x1p-20

// An error of one margin off each face of a square corner adds up to less than this many.
#define MARGIN_SUM_MAX 2

// Relative to the scale of speeds. A greater change is no rounding, but a corner in the motion of a surface.
#define VELOCITY_CORRECTION_MAX (16 * ANGLE_TOLERANCE_MAX)

int contact_solver_gather(ContactSolver *solver, Vec3 velocity, real speed, real slow) {
    int count = 0;
    for (int i = 0; i < solver->manifold.count; i++) {
        Contact *contact = solver->sources.items[count] = &solver->manifold.contacts[i];
        solver->bounds.items[count] = contact_velocity_bound(contact, speed);
        if (contact_separating_speed(contact, velocity) <= slow + solver->bounds.items[count].tolerance)
            count++;
    }
    return count;
}

FrictionBalance contact_solver_balance(ContactSolver *solver, Twist free, int count) {
    const FrictionBalance balance =
        coulomb_solve(solver->friction.items, solver->bounds.items, count, free, solver->model->inertia);
    solver->friction_iterations += (uint64_t)balance.iterations * (uint64_t)count;
    solver->is_jammed |= balance.error > UNSOLVED * vec3_distance(balance.bounded.point, free.linear);
    return balance;
}

void contact_solver_begin(ContactSolver *solver, const Model *model, Scale scale,
                          const ManifoldQuery *query) {
    solver->model = model;
    solver->scale = scale;
    solver->before.count = 0;
    solver->is_seated = solver->is_jammed = false;
    manifold_find(&solver->manifold, &model->collider, query);
    for (int i = 0; solver->manifold.moves && i < solver->manifold.count; i++) {
        const RigidMotion *motion = &solver->manifold.contacts[i].motion;
        solver->scale.speed =
            larger(solver->scale.speed, twist_size((Twist){motion->velocity, motion->spin}, model->inertia));
    }
    if (solver->manifold.count == 0)
        return;
    const size_t room = (size_t)solver->manifold.count + ACTIVE_MAX;
    ARRAY_RESERVE(solver->bounds, room);
    ARRAY_RESERVE(solver->sources, room); // NOLINT(bugprone-sizeof-expression): the items are pointers
    if (model->collider.has_friction)
        ARRAY_RESERVE(solver->friction, room);
}

void contact_solver_free(ContactSolver *solver) {
    manifold_free(&solver->manifold);
    free(solver->bounds.items);
    free(solver->sources.items);
    free(solver->friction.items);
}

// A rebound u against an acceleration a rises by u^2 / 2a.
real unresolved_rebound_bound(const ContactSolver *solver, Twist twist) {
    const Vec3 free = free_acceleration(solver->model->shot, twist);
    real pressing = 0, hop_height = 0;
    for (int i = 0; i < solver->manifold.count; i++) {
        const Contact *contact = &solver->manifold.contacts[i];
        pressing = larger(pressing, contact_acceleration_bound(contact, twist.linear, free).offset);
        hop_height = larger(hop_height, contact->hop_height);
    }
    return sqrt(2 * (vec3_length(free) + pressing) * hop_height);
}

// Constraint stabilization.

// In a thin wedge the exact correction of a tiny error is a long way off, and is better left out.
static bool is_small(Vec3 correction, const Contact *contact, real margin) {
    return vec3_length(correction) <= CORRECTION_TOLERANCES * contact->tolerance + MARGIN_SUM_MAX * margin;
}

static Vec3 correction_onto(const Contact *contacts, int count, real margin) {
    HalfSpace bounds[ACTIVE_MAX];
    Projection correction;
    for (int i = 0; i < count; i++)
        bounds[i] = contact_position_bound(&contacts[i]);
    return half_spaces_project_on_boundaries(VEC3_ZERO, bounds, count, &correction) &&
                   (count <= 1 || is_small(correction.point, contacts, margin))
               ? correction.point
               : VEC3_ZERO;
}

Vec3 stabilize_position(ContactSolver *solver, const Contact *exact, int count, Vec3 position, real margin) {
    const Manifold *manifold = &solver->manifold;
    Vec3 correction = correction_onto(exact, count, margin);
    if (manifold->count > 0) {
        for (int i = 0; i < manifold->count; i++)
            solver->bounds.items[i] = contact_position_bound(&manifold->contacts[i]);
        const Vec3 clear = half_spaces_project(correction, solver->bounds.items, manifold->count).point;
        if (is_small(clear, manifold->contacts, margin))
            correction = clear;
    }
    return vec3_madd_or_zero(position, correction, 1);
}

// A segment ends a little outside a Voronoi region, but the ball left the curve in the direction that it had
// on the boundary.
static Vec3 within_region(const Feature *feature, Vec3 point) {
    const VoronoiRegion region = feature_region_at(feature, point);
    for (const VoronoiPlane *plane = region.planes; plane < region.planes + region.count; plane++)
        point = vec3_madd(point, plane->normal, -smaller(voronoi_depth(plane, point), 0));
    return point;
}

void stabilize_on_active_set(const ActiveSet *active, const Collider *collider, Scale scale, Sum time,
                             Vec3 *position, Vec3 *velocity) {
    if (active->count == 0)
        return;
    ActiveSet there; // only the contacts in use are copied, since they are large
    there.count = active->count;
    memcpy(there.contacts, active->contacts, (size_t)active->count * sizeof(Contact));
    bool is_fixed = true;
    Contact *const end = there.contacts + there.count;
    for (Contact *contact = there.contacts; contact < end; contact++)
        if (!contact_renew(contact, collider, &(Place){*position, time, scale.size}))
            return;
    *position = vec3_madd_or_zero(*position, correction_onto(there.contacts, there.count, 0), 1);
    for (Contact *contact = there.contacts; contact < end; contact++) {
        contact_measure(contact, collider, scale.size, within_region(&contact->feature, *position));
        is_fixed &= contact_is_fixed(contact);
    }
    const Vec3 along = active_set_velocity_along(&there, *velocity);
    if (is_fixed ||
        vec3_distance(along, *velocity) <= VELOCITY_CORRECTION_MAX * larger(scale.speed, vec3_length(along)))
        *velocity = along;
}

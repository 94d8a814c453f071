#include "contact/solver.h"

// An error of the iteration above this share of what the surfaces do shows that there is no solution.
#define UNSOLVED 0x1p-20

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

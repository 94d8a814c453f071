#include "contact/solver.h"

#include <stdlib.h>

// An error of the iteration above this share of what the surfaces do shows that there is no solution.
#define UNSOLVED 0x1p-20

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
    ARRAY_RESERVE(solver->sources, room);
    if (model->collider.has_friction)
        ARRAY_RESERVE(solver->friction, room);
}

void contact_solver_free(ContactSolver *solver) {
    manifold_free(&solver->manifold);
    free(solver->bounds.items);
    free(solver->sources.items);
    free(solver->friction.items);
}

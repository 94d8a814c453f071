#include "contact/wedging.h"

// The share that is left of the friction that would just wedge. The forces grow with 1 / (1 - this).
#define WEDGING_SHARE 0.875

static bool is_along(Vec3 chord, Vec3 a, Vec3 b) {
    return vec3_dot(chord, vec3_sub(a, b)) > ANGLE_TOLERANCE_MAX * (vec3_largest(a) + vec3_largest(b));
}

bool contacts_close_in(const Contact *a, const Contact *b) {
    const Vec3 chord = vec3_sub(a->normal, b->normal);
    if (a->primitive->mover == b->primitive->mover)
        return false;
    return is_along(chord, a->motion.velocity, b->motion.velocity) ||
           (!a->turns && !b->turns && vec3_equal(a->motion.velocity, b->motion.velocity) &&
            is_along(chord, a->motion.acceleration, b->motion.acceleration));
}

// The way out is the direction that makes the same angle with each of the surfaces. A ball that can turn
// rolls out, unless two of them hold it.
static void release(Contact *const wedge[], int count, Inertia inertia) {
    HalfSpace bounds[ACTIVE_MAX];
    Projection way_out;
    bool closes = false;
    for (int i = 0; i < count; i++) {
        bounds[i] = (HalfSpace){wedge[i]->normal, 1, 0, wedge[i]->angle_tolerance};
        closes |= contacts_close_in(wedge[i], wedge[(i + 1) % count]);
    }
    if (!closes)
        return;
    const real most = half_spaces_project_on_boundaries(VEC3_ZERO, bounds, count, &way_out)
                          ? WEDGING_SHARE / sqrt(vec3_dot(way_out.point, way_out.point) - 1)
                      : vec3_dot(wedge[0]->normal, wedge[1]->normal) > 0 && count == 2 ? INFINITY
                                                                                       : 0;
    int holding = inertia.arm == 0;
    for (int i = 0; i < count; i++)
        holding += wedge[i]->material.friction > most;
    for (int i = 0; holding > 1 && i < count; i++)
        wedge[i]->material.friction = smaller(wedge[i]->material.friction, most);
}

// Each pair, and the three that leave the narrowest way out.
void wedging_release(ContactSolver *solver) {
    Contact *const contacts = solver->manifold.contacts;
    const int count = solver->manifold.count;
    for (int i = 0; i < count; i++) {
        solver->bounds.items[i] = (HalfSpace){contacts[i].normal, 1, ROUNDING, contacts[i].angle_tolerance};
        for (int j = 0; j < i; j++)
            release((Contact *[]){&contacts[i], &contacts[j]}, 2, solver->model->inertia);
    }
    const Projection narrowest = half_spaces_project(VEC3_ZERO, solver->bounds.items, count);
    const int *index = narrowest.index;
    if (narrowest.count == ACTIVE_MAX)
        release((Contact *[]){&contacts[index[0]], &contacts[index[1]], &contacts[index[2]]}, ACTIVE_MAX,
                solver->model->inertia);
}

// The forces with which several contacts uphold their constraints: the normal forces, and the static friction
// of those that stick. A ball that sticks at two points can also be squeezed between them, by a self-stress
// that statics does not settle. The least friction is taken.
#ifndef DYNAMICS_REACTION_H
#define DYNAMICS_REACTION_H

#include "dynamics/constraint.h"

// Each contact has two forces against slip and one against spin, which are counted over their coefficients.
enum { STATIC_FORCES = 3 * ACTIVE_MAX };

// static forces . weights = what the constraint lacks without them
typedef struct {
    Constraint constraint;
    real weights[STATIC_FORCES];
} StaticEquation;

typedef struct {
    const ActiveSet *set;
    const HalfSpace *bounds; // on the acceleration
    Twist effects[STATIC_FORCES];
    StaticEquation equations[DEGREES_OF_FREEDOM]; // their weights are orthonormal
    int count;
    bool is_indeterminate; // there is a self-stress
} Reactions;

// The constraints are those of the set, and do not hold the ball stationary.
void reactions_prepare(Reactions *reactions, const ActiveSet *set, const HalfSpace *bounds,
                       const Constraints *constraints, Inertia inertia);

typedef struct {
    Vec3 normal_forces; // by active contact, as x, y and z
    real reserve;       // the least by which a force is within its bound
} Reaction;

// To this acceleration by all other forces.
Reaction reaction_to(const Reactions *reactions, Twist load);

#endif

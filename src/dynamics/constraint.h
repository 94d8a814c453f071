// The equality constraints of an active set: the ball stays on its contacts, rolls where it sticks, and does
// not spin where it is held.
#ifndef DYNAMICS_CONSTRAINT_H
#define DYNAMICS_CONSTRAINT_H

#include "dynamics/active_set.h"

// jacobian . twist = velocity, and jacobian . the twist's rate = acceleration
typedef struct {
    Twist jacobian;
    Twist response; // to the force that upholds it, which adds 1 to this constraint and nothing to the others
    real velocity, acceleration;
} Constraint;

enum { DEGREES_OF_FREEDOM = 6 };

typedef struct {
    int count;
    bool are_orthogonal; // the rows were orthogonal when added, like those of one contact
    Constraint at[DEGREES_OF_FREEDOM];
} Constraints;

void constraints_build(Constraints *constraints, const ActiveSet *set, Twist twist, Inertia inertia);

// The same without rolling resistance, which may hold the centre still.
void constraints_of_contacts(Constraints *constraints, const ActiveSet *set, Twist twist, Inertia inertia);

// The nearest that they allow, in energy.
Twist constraints_on_twist(const Constraints *constraints, Twist twist);
Twist constraints_on_acceleration(const Constraints *constraints, Twist acceleration);

// The part of a change to a twist or its rate that leaves them as they are.
Twist constraints_on_change(const Constraints *constraints, Twist change);

// The nearest twist that the active set allows, without the residue of a velocity.
Twist constrained_twist(const ActiveSet *set, Twist twist, Inertia inertia, real speed_scale);

#endif

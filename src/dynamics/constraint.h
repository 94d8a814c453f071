// The twists that keep the ball on its support, and from slipping where it sticks.
#ifndef DYNAMICS_CONSTRAINT_H
#define DYNAMICS_CONSTRAINT_H

#include "dynamics/active_set.h"

// measure . twist = wanted
typedef struct {
    Twist measure;
    Twist response; // to the force that upholds it, which adds 1 to this measure and nothing to the others
    real wanted;    // of an acceleration, as the normals turn; of a velocity it is 0
} Constraint;

typedef struct {
    int count;
    Constraint at[6];
} Constraints;

void constraints_build(Constraints *constraints, const Support *support, Twist twist, Rotor rotor);

// Each is the nearest that they allow, in energy.
Twist constraints_on_velocity(const Constraints *constraints, Twist twist);
Twist constraints_on_acceleration(const Constraints *constraints, Twist acceleration);

#endif

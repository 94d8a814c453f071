// What an impact on several surfaces needs besides its law. The twists are relative to the surfaces, which
// move as one.
#ifndef CONTACT_IMPACT_CORRECTION_H
#define CONTACT_IMPACT_CORRECTION_H

#include "collide/manifold.h"
#include "dynamics/twist.h"
#include "math/half_space.h"

// Friction or a curve magnifies any departure from symmetry, up to forty times a bounce in a shallow V. So a
// component that is only the rounding of these two normals is dropped. `speed` is that before the impact.
Twist without_false_asymmetry(Twist twist, const HalfSpace *a, const HalfSpace *b, real speed,
                              Inertia inertia);

// For a ball that the contacts would stop dead. If they are all alike round the line on which it comes, and
// it spins only about that, it goes back along it. The solver, which loads three contacts at most, would not.
Twist along_axis_of_cone(Twist before, Twist after, const Manifold *manifold, Inertia inertia);

// With friction, Poisson's law does not rule out a gain of energy, and its iteration may have been cut short.
Twist without_energy_gain(Twist before, Twist after, Inertia inertia);

#endif

// What an impact on several surfaces needs besides its law. The twists are relative to the surfaces.
#ifndef CONTACT_IMPACT_CORRECTION_H
#define CONTACT_IMPACT_CORRECTION_H

#include "dynamics/twist.h"
#include "math/half_space.h"

// Friction or a curve magnifies any departure from symmetry, up to forty times a bounce in a shallow V. So a
// component that is only the rounding of these two normals is dropped. `speed` is that before the impact.
Twist without_false_asymmetry(Twist twist, const HalfSpace *a, const HalfSpace *b, real speed,
                              Inertia inertia);

// With friction, Poisson's law does not rule out a gain of energy, and its iteration may have been cut short.
Twist without_energy_gain(Twist before, Twist after, Inertia inertia);

#endif

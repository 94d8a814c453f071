// The contact solver of an island: the impulses of all its contacts over one step, by projected Jacobi
// iteration with mass splitting (Tonge, Benevolenski and Voroshilov 2012) and Nesterov's momentum. It treats
// all contacts alike, so it keeps any symmetry, and a sweep runs in vector instructions.
#ifndef RUN_BALLS_JACOBI_H
#define RUN_BALLS_JACOBI_H

#include "run/balls/system.h"

// The first body of an island stands for all the surfaces.
enum { GROUND = 0 };

// How a ball stands to another, or to a surface.
typedef struct {
    Vec3 normal; // towards the ball
    real gap;
    Twist surface; // the velocity of the surface's point of contact, and its spin
    ContactId id;  // of the surface; it has no primitive between balls
} Touch;

typedef enum {
    CONSTRAINT_OFF,
    CONSTRAINT_UNILATERAL, // it can only push
    CONSTRAINT_BILATERAL,  // it can pull too, and any friction that it has is without bound
} ConstraintKind;

typedef struct {
    RigidBody *first, *second;
    Touch touch;
    Vec3 shift; // from the second body to its image that touches, in a periodic scene
    ConstraintKind kind;
    bool is_closed; // the step must keep its gap from going below zero
    bool is_struck; // by a hit at the start of the step
    Twist bias;     // is added to the relative motion that the impulses work against
    Twist force;    // on the first body, at the point of contact; and the couple
    // Each times the normal force bounds a resistance: to slip, to rolling and to spin about the normal.
    real friction, rolling, spin_friction;
} IslandContact;

typedef ARRAY(RigidBody) RigidBodies;
typedef ARRAY(IslandContact) IslandContacts;

typedef struct {
    // The forces times this are the first guess, and the result is stored as forces. If it is 0, they are
    // left alone.
    real duration;
    bool has_friction;
    real tolerance; // of a velocity
    int sweeps_max;
    // Associated friction lifts a contact that slips, by the coefficient times the slip. That makes the
    // problem convex: the bodies come to a halt if any impulses within the bounds can halt them.
    bool is_associated;
} JacobiQuery;

// Working memory, which starts zeroed. The caller frees the arrays.
typedef struct {
    ARRAY(struct ConstraintBlock) blocks;
    ARRAY(real) freedoms;
    uint64_t work; // sweeps times their blocks, since the caller last zeroed it
} Jacobi;

// Changes the bodies' twists. Returns the residual: the greatest velocity by which a contact's law is
// broken. The impulses obey their bounds even if that is over the tolerance.
real jacobi_solve(Jacobi *jacobi, RigidBodies *bodies, IslandContacts *contacts, JacobiQuery query);

// The velocity of the first body's point of contact over the second's, and their relative spin.
static inline Twist relative_motion(const RigidBody *first, const RigidBody *second, Vec3 normal) {
    const Twist *a = &first->state.twist, *b = &second->state.twist;
    const Vec3 rims = vec3_madd(vec3_scale(a->angular, first->inertia.arm), b->angular, second->inertia.arm);
    return (Twist){vec3_add(vec3_sub(a->linear, b->linear), vec3_cross(normal, rims)),
                   vec3_sub(a->angular, b->angular)};
}

// The lever of rolling resistance and spin friction is the radius of the smaller ball that can turn.
static inline Inertia smaller_inertia(const RigidBody *first, const RigidBody *second) {
    const Inertia a = first->inertia, b = second->inertia;
    if (a.arm == b.arm)
        return (Inertia){a.arm, (a.inverse_moment + b.inverse_moment) / 2};
    return b.arm == 0 || (a.arm > 0 && a.arm < b.arm) ? a : b;
}

#endif

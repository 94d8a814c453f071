// An island at one instant: balls that press on each other, with all the contacts that they have or may soon
// have. It is gathered anew for each step, so islands merge and split by themselves. What must outlast a step
// is in each ball's Member.
#ifndef RUN_BALLS_ISLAND_H
#define RUN_BALLS_ISLAND_H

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

// Of the island's speed: any less is what the solver leaves of none.
#define STILL_SPEED 1e-9

// In diameters: the least slop, which is that of careful steps.
#define LEAST_SLOP 1e-7

// In diameters: taking the overlaps out of a row moves no ball across a wider gap.
#define ROW_GAP 0.125

// Which neighbours of its balls an island takes in.
typedef enum {
    GATHER_TOUCHING,  // for careful steps
    GATHER_IN_REACH,  // for long steps: also those that may be hit in the step
    GATHER_FOR_ROWS,  // those of the same island that are close; any other ball is an obstacle
    GATHER_FOR_EVENT, // the same, of only those balls that may have an event's row at this instant
} Gathering;

// A body and a ball near it, which may yet become a body too.
typedef struct {
    uint32_t body;
    Neighbour other;
    Vec3 normal;
    real gap;
} NearPair;

// It starts zeroed but for the system and the calendar, and keeps its memory from one use to the next.
typedef struct {
    System *system;
    struct Calendar *calendar; // that is told of the hits in a long step
    real time;
    RigidBodies bodies;
    IslandContacts contacts;
    bool is_coarse;    // one of its balls is coarse: see Member
    uint32_t crowd;    // the number of its balls, plus that of their neighbours within reach
    bool is_for_rows;  // it is only being separated, which keeps it out of a `stop` too
    bool may_close_in; // the surfaces near it do not all move alike
    real diameter;     // that is typical of its balls
    real speed;        // the scale of its velocities
    real slop;         // a gap or an overlap that its steps do not resolve
    real reach;        // the widest gap to a surface that is a contact

    // Of the step that is being planned: see steps.h.
    real step;     // the length that the last one suggests
    real slow;     // the speed up to which the hits at this instant have no rebound
    real duration; // may be infinite
    bool rests;
    const Surface *forcing; // NULL, or the moving surface that has kept it shortest
    uint64_t solver_work;   // its sweeps times their blocks
    RigidBodies start, trial, halfway;
    IslandContacts start_contacts;

    // Working memory.
    Collider collider; // of one ball at a time
    FrameCache frames;
    Manifold manifold;
    ARRAY(struct ConstraintBlock) blocks;
    ARRAY(real) freedoms;
    ARRAY(Twist) twists;
    RigidBodies saved;
    ARRAY(NearPair) pairs;
} Island;

// Finds the bodies, and the contacts between them. It changes no path.
void island_gather(Island *island, uint32_t seed, real time, Gathering gathering);

// Adds the contacts with the surfaces, up to this gap, and gives all contacts their latest forces. Each ball
// must have a stepper and a Member.
void island_add_surfaces(Island *island, real reach);

// Keeps the closed contacts and their forces in the Members. True if two balls press on each other.
bool island_remember(const Island *island);

// The surfaces as this body meets them. It is valid until the next call.
Collider *island_collider(Island *island, const RigidBody *body);

// As the contact will be when the bodies have drifted for this long.
Touch island_touch_after(Island *island, const IslandContact *contact, real duration);

// Sets each contact's touch to that for the present places.
void island_measure(Island *island);

// The friction between balls is that of their present slip. The check fails if it has no value there.
Material island_material(const Island *island, const IslandContact *contact);
bool island_check_friction(const Island *island, const IslandContact *contact, Problem *problem);

// That of a surface that does not move.
extern const Frame fixed_frame;

// The carrier is the frame of the surfaces that bear the island, or with `takes_all` of all that are near.
// False if they do not all move alike.
bool island_find_carrier(Island *island, bool takes_all, Frame *carrier);

// The greatest speed of a ball in that frame.
real island_relative_speed(const Island *island, const Frame *carrier);

// The rounding in its gaps.
real island_rounding(const Island *island);

void island_free(Island *island);

// The contact solver, in jacobi.c. It changes the bodies' twists. It returns the residual: the greatest
// velocity by which a contact's law is broken. The impulses obey their bounds even if that is over the
// tolerance.
real jacobi_solve(Island *island, JacobiQuery query);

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

static inline Member *member_of(const Island *island, const RigidBody *body) {
    return island->system->records[body->ball].member;
}

static inline real island_size(const Island *island) {
    return (real)(island->bodies.count - 1);
}

// No ball is thinner to the surfaces than a few slops, so that a point keeps to its side of a wall.
static inline real island_radius(const Island *island, const RigidBody *body) {
    return larger(body->radius, 4 * island->slop);
}

// A step may begin or end at a corner of a surface's motion, and must see the velocity on its own side. So it
// looks at the surfaces this share of the time after its start, and before its end.
#define CORNER_MARGIN (4 * SAME_TIME)

static inline const Frame *island_frame(Island *island, const Mover *mover) {
    return mover_frame(mover, (Sum){island->time * (1 + CORNER_MARGIN), 0}, &island->frames);
}

// How long the frame holds, from the island's own time.
static inline real island_frame_end(const Island *island, const Frame *frame) {
    return frame->end + CORNER_MARGIN * island->time;
}

static inline bool is_between_balls(const IslandContact *contact) {
    return !contact->touch.id.primitive;
}

static inline bool is_on_stop(const Island *island, const IslandContact *contact) {
    return !is_between_balls(contact) && !island->is_for_rows &&
           geometry_is_stop(island->system->geometry, contact->touch.id.primitive);
}

static inline real normal_force(const IslandContact *contact) {
    return vec3_dot(contact->force.linear, contact->touch.normal);
}

// Of the first body over the second, or over a surface with this twist, if the contact had this normal.
static inline Twist motion_along(const IslandContact *contact, Vec3 normal, Twist surface) {
    return twist_madd(relative_motion(contact->first, contact->second, normal), surface, -1);
}

static inline Twist contact_motion(const IslandContact *contact) {
    return motion_along(contact, contact->touch.normal, contact->touch.surface);
}

static inline real closing_speed(const IslandContact *contact) {
    const Vec3 other = vec3_add(contact->second->state.twist.linear, contact->touch.surface.linear);
    return vec3_dot(contact->touch.normal, vec3_sub(other, contact->first->state.twist.linear));
}

// All but the ground.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared
#define EACH_BODY(body, island)                                                                              \
    for (RigidBody *body = (island)->bodies.items + 1;                                                       \
         body < (island)->bodies.items + (island)->bodies.count; body++)
// NOLINTEND(bugprone-macro-parentheses)

#define EACH_CONTACT(contact, island) ARRAY_EACH(IslandContact, contact, (island)->contacts)

#endif

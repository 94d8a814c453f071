// Where the acceleration is constant the arc is an exact parabola. Elsewhere it is found by Picard's
// iteration on Chebyshev nodes (Clenshaw and Norton 1963): guess the arc, fit the acceleration along it,
// integrate twice, and repeat until nothing changes.
#include "sim/motion.h"

#include "sim/fit.h"

enum { ITERATIONS_MAX = 24 };

// The first try at an arc turns the normal by about this many radians.
#define FIRST_TURN 0.25

typedef struct {
    Vec3 acceleration;
    Vec3 normal_forces; // by held contact, as x, y and z
    double pull;        // the size of the free acceleration and of the actual one
    double size;        // of all the forces, which rounding is relative to
} Forces;

// A support seen from the start of the arc, so that a tiny curve far from the origin keeps its digits.
typedef struct {
    const Space *space;
    Support support;
    Vec3 velocity;
} Local;

// The one acceleration function. False where the normals are not independent.
static bool forces_at(Local *local, Vec3 displacement, Vec3 velocity, Forces *forces) {
    const Vec3 free = motion_free_acceleration(local->space->world);
    Limit limits[3];
    for (int i = 0; i < local->support.count; i++) {
        Contact *contact = &local->support.held[i];
        contact_measure(contact, local->space, displacement);
        limits[i] = contact_acceleration_limit(contact, velocity, free);
    }
    Nearest held;
    if (!limits_meet(free, limits, local->support.count, &held))
        return false;
    Vec3 pushes = {held.push[0], held.push[1], held.push[2]};
    *forces = (Forces){held.point, pushes, vec3_largest(free) + vec3_largest(held.point),
                       vec3_largest(free) + vec3_largest(pushes)};
    return true;
}

static void localise(Local *local, const Space *space, const Support *support, const Body *body) {
    local->space = space;
    local->velocity = body->velocity;
    local->support.count = support->count;
    for (int i = 0; i < support->count; i++) {
        local->support.held[i] = support->held[i];
        Feature *feature = &local->support.held[i].feature;
        feature->origin = vec3_sub(feature->origin, body->position);
        if (feature->shape == FEATURE_CYLINDER)
            feature->origin = vec3_across(vec3_across(feature->origin, feature->axis), feature->axis);
    }
}

// The part of a vector that carries the ball round a curved contact, or zero if that is only rounding.
static double round_part(const Contact *contact, Vec3 v) {
    double part = vec3_length(vec3_across(v, contact->feature.axis));
    return part > ROUNDING * vec3_length(v) ? part : 0;
}

// How fast the held normals turn, in radians per unit of time. Zero means that they never will.
static double turn_rate(const Support *support, Vec3 velocity, Vec3 acceleration, double pull) {
    double rate = 0;
    for (int i = 0; i < support->count; i++) {
        const Contact *contact = &support->held[i];
        double bend = fabs(contact->curvature), speed = round_part(contact, velocity);
        if (speed > 0 || round_part(contact, acceleration) > 0)
            rate = larger(rate, speed * bend + sqrt(bend * pull));
    }
    return rate;
}

// One round of the iteration.
typedef struct {
    Vec3 acceleration[FIT_NODES], normal_forces[FIT_NODES]; // at the nodes
    double change;                                          // in them since the round before
} Nodes;

// The arc from the origin that has these accelerations. Returns the error of their fit.
static double integrate(Arc *arc, const Nodes *nodes, Vec3 velocity) {
    Vec3 *fitted = arc->c + 2;
    for (int k = 0; k < FIT_NODES; k++)
        fitted[k] = nodes->acceleration[k];
    double error = fit_in_place(fitted);
    for (int k = 0; k < FIT_NODES; k++)
        fitted[k] = vec3_scale(fitted[k], arc->unit * arc->unit / ((k + 1) * (k + 2)));
    arc->c[0] = VEC3_ZERO;
    arc->c[1] = vec3_scale(velocity, arc->unit);
    arc->degree = ARC_DEGREE_MAX;
    return error;
}

static bool sample_forces(Nodes *nodes, Local *local, const Arc *arc) {
    nodes->change = 0;
    for (int k = 1; k < FIT_NODES; k++) {
        Forces forces;
        if (!forces_at(local, arc_position(arc, fit_node[k]), arc_velocity(arc, fit_node[k]), &forces))
            return false;
        nodes->change += vec3_distance(forces.acceleration, nodes->acceleration[k]) / FIT_NODES;
        nodes->acceleration[k] = forces.acceleration;
        nodes->normal_forces[k] = forces.normal_forces;
    }
    return true;
}

// Tries an arc that lasts arc->unit. False if that is too long to be accurate.
static bool iterate(Arc *arc, Nodes *nodes, Local *local, const Forces *start) {
    // In a thin crease the normal forces are huge and cancel, and no arc is smoother than their rounding.
    const double noise = smaller(2 * RESIDUE * start->size, BLUR_MAX * start->pull);
    const double tolerance = noise + FIT_ERROR * (start->pull + vec3_largest(local->velocity) / arc->unit);
    for (int k = 0; k < FIT_NODES; k++) {
        nodes->acceleration[k] = start->acceleration;
        nodes->normal_forces[k] = start->normal_forces;
    }
    integrate(arc, nodes, local->velocity);
    for (int round = 0; round < ITERATIONS_MAX; round++) {
        if (!sample_forces(nodes, local, arc))
            return false;
        double error = integrate(arc, nodes, local->velocity);
        if (nodes->change <= tolerance / 8 && error <= tolerance)
            return true;
        if (!(error <= larger(tolerance, nodes->change / 8)))
            return false;
    }
    return false;
}

static void end_where_a_force_gives_out(Arc *arc, Nodes *nodes, const Support *support, double force_size) {
    fit_in_place(nodes->normal_forces);
    for (int i = 0; i < support->count; i++) {
        Poly force = {.degree = FIT_DEGREE};
        for (int k = 0; k < FIT_NODES; k++)
            force.c[k] = vec3_get(nodes->normal_forces[k], i);
        arc->end = smaller(arc->end, poly_first_dip(&force, FORCE_ERROR * force_size, arc->end).end);
    }
    // An arc too short to change the rounded position would be followed by the same arc again.
    while (arc->end < 1 && vec3_largest(arc_reach(arc, arc->end)) < support->held[0].slack / 4)
        arc->end = smaller(larger(2 * arc->end, ROUNDING), 1);
}

// False if no arc is accurate before it is too short to move the ball, as where a crease pinches out.
static bool curved_arc(Arc *arc, Local *local, const Forces *start, double rate) {
    const double least_way = ROUNDING * local->support.held[0].slack;
    const double speed = vec3_length(local->velocity), acceleration = vec3_length(start->acceleration);
    Nodes nodes;
    arc->end = 1;
    for (arc->unit = FIRST_TURN / rate; !iterate(arc, &nodes, local, start); arc->unit /= 2)
        if (!(arc->unit * (speed + arc->unit * acceleration) > least_way))
            return false;
    arc_trim(arc);
    end_where_a_force_gives_out(arc, &nodes, &local->support, start->size);
    return true;
}

// Measurably past the fence, so that the feature is no longer among the contacts there.
static void end_at_fences(Arc *arc, const Contact *contact) {
    for (int i = 0; i < contact->feature.fence_count; i++) {
        const Fence *fence = &contact->feature.fences[i];
        Poly inside;
        arc_above_plane(arc, fence->origin, fence->normal, &inside);
        arc->end = smaller(arc->end, poly_first_dip(&inside, TOUCH_SLACKS * contact->slack, arc->end).end);
    }
}

bool motion_arc(Arc *arc, const Space *space, const Support *support, const Body *body) {
    Local local;
    Forces start;
    localise(&local, space, support, body);
    if (!forces_at(&local, VEC3_ZERO, body->velocity, &start))
        return false;
    const bool balanced = vec3_largest(start.acceleration) <= support_blur(support) * start.size;
    const Vec3 acceleration = balanced ? VEC3_ZERO : start.acceleration;
    const double rate = turn_rate(support, body->velocity, acceleration, start.pull);
    if (rate == 0)
        arc_parabola(arc, VEC3_ZERO, body->velocity, acceleration);
    else if (!curved_arc(arc, &local, &start, rate))
        return false;
    arc->c[0] = body->position;
    for (int i = 0; i < support->count; i++)
        end_at_fences(arc, &support->held[i]);
    return true;
}

bool motion_only_pushes(const Space *space, const Support *support, const Body *body) {
    Local local;
    Forces forces;
    localise(&local, space, support, body);
    if (!forces_at(&local, VEC3_ZERO, body->velocity, &forces))
        return false;
    const Vec3 pushes = forces.normal_forces;
    return smaller(smaller(pushes.x, pushes.y), pushes.z) >= -FORCE_ERROR * forces.size;
}

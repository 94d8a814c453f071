#include "contact/crush.h"

// How far ahead a crush is told, relative to the time: just within the promised 1e-3.
#define CRUSH_FORESIGHT 0.9e-3

// The cage is looked at after so many steps. It must be closing at so many looks in a row, since a ball that
// is only passing through is gone by then.
enum { LOOK_STEPS = 256, CRUSH_WARNINGS = 3 };

// The nearest features make the cage. Each hollow one adds a tangent plane in each pass.
enum { CAGE_MAX = 16, CUTTING_PASSES = 12 };

// So many times ahead are tried, each nearer by this factor. A piston may have gone back by the furthest.
enum { WINDOWS = 8 };
#define WINDOW_FACTOR 4

// A wedge is thin below 8 degrees: the cosine between its normals, and the sine of half its angle.
#define PINCH_COSINE (-0.99)
#define PINCH_SINE 0.07

// A wedge that would shoot the ball out so many times faster than it closes has all but closed.
#define EJECTION_MAX 0x1p16

// A wedge that shoots the ball out so many times faster may be about to turn over.
#define EJECTION_FAST 0x1p8

// True if a is greater than b along the chord, by more than rounding.
static bool is_along(Vec3 chord, Vec3 a, Vec3 b) {
    return vec3_dot(chord, vec3_sub(a, b)) > ANGLE_TOLERANCE_MAX * (vec3_largest(a) + vec3_largest(b));
}

// True if the two points of contact move towards each other, or are about to.
static bool contacts_close_in(const Contact *a, const Contact *b) {
    const Vec3 chord = vec3_sub(a->normal, b->normal);
    if (a->primitive->body == b->primitive->body)
        return false;
    return is_along(chord, a->motion.velocity, b->motion.velocity) ||
           (!a->turns && !b->turns && vec3_equal(a->motion.velocity, b->motion.velocity) &&
            is_along(chord, a->motion.acceleration, b->motion.acceleration));
}

// A wedge of angle A locks if the two angles of friction add up to it: cos(atan MU1 + atan MU2) <= -n1.n2. A
// ball that can turn rolls on the rougher side, so only the lesser friction counts.
static bool is_locking_pair(const Contact *a, const Contact *b, Inertia inertia) {
    real first = a->material.friction, second = b->material.friction;
    if (inertia.arm > 0)
        first = second = smaller(first, second);
    return first + second > 0 && contacts_close_in(a, b) &&
           (1 - first * second) / sqrt((1 + first * first) * (1 + second * second)) <=
               -vec3_dot(a->normal, b->normal) + a->angle_tolerance + b->angle_tolerance;
}

// The way out x has n.x = 1 for each of three normals, so it makes the angle atan(1 / sqrt(x^2 - 1)) with
// each surface. The corner locks if two of them have a greater angle of friction, or one under a puck.
static bool is_locking_corner(const Contact *contacts, const Projection *way_out, Inertia inertia) {
    const real tangent = 1 / sqrt(vec3_dot(way_out->point, way_out->point) - 1);
    int holding = inertia.arm == 0;
    bool closes = false;
    for (int i = 0; i < way_out->count; i++) {
        const Contact *contact = &contacts[way_out->index[i]];
        holding += contact->material.friction >= tangent;
        closes |= contacts_close_in(contact, &contacts[way_out->index[(i + 1) % way_out->count]]);
    }
    return way_out->count == ACTIVE_MAX && closes && holding > 1;
}

bool crush_may_lock(ContactSolver *solver) {
    const Contact *const contacts = solver->manifold.contacts;
    const Inertia inertia = solver->model->inertia;
    if (!solver->manifold.moves || solver->manifold.count < 2 || !solver->model->collider.has_friction)
        return false;
    for (int i = 0; i < solver->manifold.count; i++) {
        solver->bounds.items[i] = (HalfSpace){contacts[i].normal, 1, ROUNDING, contacts[i].angle_tolerance};
        for (int j = 0; j < i; j++)
            if (is_locking_pair(&contacts[i], &contacts[j], inertia))
                return true;
    }
    const Projection way_out = half_spaces_project(VEC3_ZERO, solver->bounds.items, solver->manifold.count);
    return is_locking_corner(contacts, &way_out, inertia);
}

typedef struct {
    int count;
    Contact contacts[CAGE_MAX];
} Cage;

// The bounds that have no point in common: one that is left violated, and those that the projection lies on.
// `owners` are their contacts.
static bool find_conflict(const HalfSpace *bounds, int count, const Projection *nearest,
                          Contact *const *owners, SurfaceSet *surfaces) {
    surfaces->count = 0;
    for (int i = 0; i < count; i++)
        if (vec3_dot(bounds[i].normal, nearest->point) <
            bounds[i].offset - 2 * bounds[i].tolerance -
                bounds[i].angle_tolerance * vec3_largest(nearest->point))
            surface_set_add(surfaces, owners[i]->primitive->surface);
    for (int j = 0; surfaces->count > 0 && j < nearest->count; j++)
        surface_set_add(surfaces, owners[nearest->index[j]]->primitive->surface);
    return surfaces->count > 0;
}

// True if no velocity keeps the ball out of all that it touches.
static bool is_crushed_now(ContactSolver *solver, SurfaceSet *surfaces, bool *shoots_out) {
    const Manifold *manifold = &solver->manifold;
    const Vec3 first = manifold->contacts->motion.velocity;
    HalfSpace *bounds = solver->bounds.items;
    const int count = contact_solver_gather(solver, first, solver->scale.speed, INFINITY);
    real closing = 0;
    for (int i = 0; i < count; i++) {
        bounds[i].tolerance += SLIP_ERROR * solver->scale.speed;
        closing = larger(closing, vec3_distance(manifold->contacts[i].motion.velocity, first));
    }
    const Projection nearest = half_spaces_project(first, bounds, count);
    const real ejection = vec3_distance(nearest.point, first);
    *shoots_out = ejection > EJECTION_FAST * closing;
    if (ejection <= EJECTION_MAX * closing)
        return find_conflict(bounds, count, &nearest, solver->sources.items, surfaces);
    manifold_surfaces(manifold, false, surfaces);
    return true;
}

static void add_to_cage(Cage *cage, const Geometry *geometry, const Contact *contact) {
    const Surface *surface = geometry_surface(geometry, contact->primitive);
    if (surface->stop || surface->breaks > 0) // a stop would end the run first, and a brick would break
        return;
    Contact *furthest = cage->contacts;
    for (int i = 1; i < cage->count; i++)
        furthest = cage->contacts[i].gap > furthest->gap ? &cage->contacts[i] : furthest;
    if (cage->count < CAGE_MAX)
        cage->contacts[cage->count++] = *contact;
    else if (contact->gap < furthest->gap)
        *furthest = *contact;
}

// The moves from `shift` on that leave the contact's gap open, to first order.
static HalfSpace room_beside(const Contact *contact, Vec3 shift) {
    return (HalfSpace){contact->normal, vec3_dot(contact->normal, shift) - contact->gap,
                       HOP_TOLERANCES * contact->tolerance, contact->angle_tolerance};
}

// Flat surfaces that close like scissors leave room far out in their thin wedge, then none, and then room on
// the far side. The way to the nearest room is the sum of m_j n_j, over the normals as they will be. If the
// same sum over the present normals points the other way, the moment with no room lies in between.
static bool wedge_has_turned_over(const Projection *room, const Contact *const now[], const Contact *later,
                                  SurfaceSet *surfaces) {
    Vec3 way = VEC3_ZERO;
    real sum = 0;
    surfaces->count = 0;
    for (int j = 0; j < room->count; j++) {
        const int i = room->index[j];
        if (contact_is_curved(&later[i]))
            return false;
        way = vec3_madd(way, now[i]->normal, room->multiplier[j]);
        sum += room->multiplier[j];
        surface_set_add(surfaces, later[i].primitive->surface);
    }
    return vec3_dot(way, room->point) < 0 &&
           larger(vec3_length(way), vec3_length(room->point)) < PINCH_SINE * sum;
}

// By cutting planes (Kelley 1960). A feature counts only if the ball has not drifted off it by then.
static bool has_no_room_at(const Cage *cage, const Collider *collider, Place later, Vec3 drift,
                           SurfaceSet *surfaces) {
    const Contact *now[CAGE_MAX];
    Contact contacts[CAGE_MAX], *owners[CAGE_MAX * (CUTTING_PASSES + 1)];
    HalfSpace bounds[CAGE_MAX * (CUTTING_PASSES + 1)];
    int kept = 0;
    for (int i = 0; i < cage->count; i++) {
        Contact *contact = owners[kept] = &contacts[kept];
        now[kept] = &cage->contacts[i];
        *contact = cage->contacts[i];
        if (contact_renew(contact, collider, &later) &&
            feature_region_contains(&contact->feature, vec3_add(later.position, drift), contact->tolerance))
            bounds[kept++] = room_beside(contact, VEC3_ZERO);
    }
    for (int pass = 0, count = kept, before = 0; pass < CUTTING_PASSES && count > before; pass++) {
        const Projection nearest = half_spaces_project(VEC3_ZERO, bounds, count);
        const Vec3 point = vec3_add(later.position, nearest.point);
        if (find_conflict(bounds, count, &nearest, owners, surfaces) ||
            (pass == 0 && wedge_has_turned_over(&nearest, now, contacts, surfaces)))
            return true;
        before = count;
        for (Contact *contact = contacts; contact < contacts + kept; contact++) {
            contact_measure(contact, collider, later.size, point);
            if (contact_concavity(contact) > 0 && contact->gap < -HOP_TOLERANCES * contact->tolerance &&
                feature_region_contains(&contact->feature, point, contact->tolerance)) {
                owners[count] = contact;
                bounds[count++] = room_beside(contact, nearest.point);
            }
        }
    }
    return false;
}

// The cage is all within reach of the ball, which drifts through it with this velocity.
static bool cage_closes(const Collider *collider, const Place *place, real reach, Vec3 velocity,
                        SurfaceSet *surfaces) {
    Cage cage = {0};
    Manifold near = {0};
    reach += FILLED_TOLERANCES * ROUNDING * place->size;
    manifold_find(&near, collider, &(ManifoldQuery){*place, .reach = reach});
    for (int i = 0; i < near.count; i++)
        add_to_cage(&cage, collider->geometry, &near.contacts[i]);
    manifold_free(&near);
    real ahead = CRUSH_FORESIGHT * place->time.value;
    for (int i = 0; i < WINDOWS && !contacts_share_a_body(cage.contacts, cage.count); i++) {
        const Place later = {place->position, sum_plus(place->time, ahead), place->size};
        if (has_no_room_at(&cage, collider, later, vec3_scale(velocity, ahead), surfaces))
            return true;
        ahead /= WINDOW_FACTOR;
    }
    return false;
}

static bool is_pinched(const Manifold *manifold) {
    for (const Contact *a = manifold->contacts; a < manifold->contacts + manifold->count; a++)
        for (const Contact *b = manifold->contacts; b < a; b++)
            if (vec3_dot(a->normal, b->normal) < PINCH_COSINE && contacts_close_in(a, b))
                return true;
    return false;
}

bool crush_find(CrushWatch *watch, ContactSolver *solver, const Place *place, Vec3 velocity,
                SurfaceSet *surfaces) {
    const Collider *collider = &solver->model->collider;
    const Manifold *manifold = &solver->manifold;
    bool shoots_out;
    if (manifold->moves && manifold->count > 1 &&
        (is_crushed_now(solver, surfaces, &shoots_out) ||
         ((shoots_out || is_pinched(manifold)) && cage_closes(collider, place, 0, velocity, surfaces))))
        return true;
    if (++watch->steps < LOOK_STEPS)
        return false;
    const real elapsed = place->time.value - watch->time;
    const Vec3 drift =
        elapsed > 0 ? vec3_divide(vec3_sub(place->position, watch->position), elapsed) : VEC3_ZERO;
    const bool rattles = elapsed < CRUSH_FORESIGHT * place->time.value;
    const real reach = 2 * watch->flight;
    watch->warnings =
        rattles && cage_closes(collider, place, reach, drift, surfaces) ? (uint16_t)(watch->warnings + 1) : 0;
    watch->is_narrow = rattles && watch->flight < NARROW_SHARE * watch->longest_flight;
    watch->steps = 0;
    watch->flight = 0;
    // A drift that is still lost in the rattling is measured on, from the same place.
    if (!rattles || vec3_distance(place->position, watch->position) > reach) {
        watch->position = place->position;
        watch->time = place->time.value;
    }
    return watch->warnings >= CRUSH_WARNINGS;
}

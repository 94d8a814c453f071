#include "run/balls/island.h"

#include "run/balls/pair_search.h"

// In diameters: a neighbour this near joins a long step, even if neither ball moves yet.
#define NEAR_GAP 0.02

// A ball that is hit may go so many times as far in a step as the speeds before foretell.
#define REACH_FACTOR 1.5

// A ball that stands still joins at a gap of so many slops, since the balls that lie on it may be that far
// off.
#define WAKING_SLOPS 16

// The cosine of the most that a contact's normal turns in a step.
#define SAME_CONTACT_COSINE 0.7

// While the island is being gathered, the ball's record holds its place among the bodies.
static void add_body(Island *island, uint32_t ball, bool is_obstacle) {
    System *system = island->system;
    RigidBody body = system_body(system, ball, island->time);
    if (is_obstacle)
        body.inverse_mass = 0;
    system->records[ball].slot = (uint32_t)island->bodies.count;
    island->is_coarse |= system_is_coarse(system, ball);
    ARRAY_PUSH(island->bodies, body);
}

// The widest gap at which this neighbour is taken in. A ball that stands still, or has just begun a step, is
// left alone until it is touched.
static real gap_to_join(const Island *island, const RigidBody *body, uint32_t other, real touch,
                        Gathering gathering) {
    const System *system = island->system;
    if (island->is_for_rows)
        return ROW_GAP * touch;
    const PathKind path = system->records[other].path;
    const Vec3 velocity = system_state(system, other, island->time).twist.linear;
    const Member *seed = system->records[island->bodies.items[1].ball].member;
    if (gathering == GATHER_TOUCHING || (path == PATH_STEP && system->particles[other].time == system->now))
        return LEAST_SLOP * touch;
    if (path != PATH_FIXED && vec3_is_zero(velocity))
        return LEAST_SLOP * touch + WAKING_SLOPS * seed->slop;
    const real step = smaller(seed->step, RANGE_MAX);
    return NEAR_GAP * touch +
           REACH_FACTOR * step * (vec3_length(body->state.twist.linear) + vec3_length(velocity));
}

static bool may_have_event(const System *system, uint32_t ball, real time) {
    return same_time(system->particles[ball].time, time) ||
           system_has_come(system, system->records[ball].due);
}

static void visit_neighbours(Island *island, uint32_t place, Gathering gathering) {
    System *system = island->system;
    const RigidBody body = island->bodies.items[place];
    const size_t count = pair_search_neighbours(system, body.ball);
    for (const Neighbour *other = system->cells.found; other < system->cells.found + count; other++) {
        const uint32_t its_place = system->records[other->ball].slot;
        if ((its_place <= place && island->bodies.items[its_place].inverse_mass > 0) ||
            (gathering == GATHER_FOR_EVENT && !may_have_event(system, other->ball, island->time)))
            continue;
        const Particle *particle = &system->particles[other->ball];
        const Vec3 shift = system->cells.shifts[other->image],
                   offset = vec3_sub(vec3_sub(body.state.position, shift),
                                     particle->time == island->time
                                         ? particle->position
                                         : system_state(system, other->ball, island->time).position);
        const real touch = body.radius + particle->radius, square = vec3_dot(offset, offset),
                   reach = ISLAND_REACH_DIAMETERS * touch;
        if (square >= reach * reach)
            continue;
        const real distance = sqrt(square), gap = distance - touch;
        if (its_place == NO_BALL &&
            (gap <= 0 || gap <= gap_to_join(island, &body, other->ball, touch, gathering)))
            add_body(island, other->ball,
                     island->is_for_rows && !system_share_island(system, body.ball, other->ball));
        ARRAY_PUSH(island->pairs, ((NearPair){place, *other, vec3_divide(offset, distance), gap}));
    }
}

// The ball with the lower number comes first in a contact, and it is that ball's Member that keeps the force.
static void make_contacts(Island *island) {
    const System *system = island->system;
    ARRAY_RESERVE(island->contacts, island->pairs.count);
    ARRAY_EACH(const NearPair, pair, island->pairs) {
        const uint32_t slot = system->records[pair->other.ball].slot;
        if (slot == NO_BALL)
            continue;
        RigidBody *own = &island->bodies.items[pair->body], *other = &island->bodies.items[slot];
        const real sign = other->ball < own->ball ? -1 : 1;
        island->contacts.items[island->contacts.count++] =
            (IslandContact){sign < 0 ? other : own,
                            sign < 0 ? own : other,
                            {vec3_scale(pair->normal, sign), .gap = pair->gap},
                            .shift = vec3_scale(system->cells.shifts[pair->other.image], sign)};
    }
    island->crowd = (uint32_t)(island->bodies.count - 1 + island->pairs.count - island->contacts.count);
}

// The diameter is the mean of the balls', but at most the one that the cells are made for, or a step could
// reach beyond the neighbours that the cell list finds.
static void find_scales(Island *island) {
    const System *system = island->system;
    real radii = 0, count = 0, most = INFINITY, fastest = 0;
    EACH_BODY(body, island) {
        radii += body->radius, count += body->radius > 0;
        most = body->radius > 0 && body->radius <= system->small_radius ? system->small_radius : most;
        fastest = larger(fastest, twist_size(body->state.twist, body->inertia));
    }
    island->diameter = count > 0 ? 2 * smaller(radii / count, most) : system->reach;
    island->speed = larger(fastest, fall_speed(system, island->diameter));
    island->slop = island->is_for_rows ? 0 : LEAST_SLOP * island->diameter;
}

void island_gather(Island *island, uint32_t seed, real time, Gathering gathering) {
    island->time = time;
    island->bodies.count = island->pairs.count = island->contacts.count = 0;
    island->is_coarse = false;
    island->is_for_rows = gathering == GATHER_FOR_ROWS || gathering == GATHER_FOR_EVENT;
    ARRAY_PUSH(island->bodies, ((RigidBody){.ball = NO_BALL}));
    add_body(island, seed, false);
    for (uint32_t place = 1; place < island->bodies.count; place++)
        if (island->bodies.items[place].inverse_mass > 0)
            visit_neighbours(island, place, gathering);
    make_contacts(island);
    EACH_BODY(body, island)
        island->system->records[body->ball].slot = NO_BALL;
    find_scales(island);
}

real island_rounding(const Island *island) {
    real size = island->diameter;
    EACH_BODY(body, island)
        size = larger(size, vec3_largest(body->state.position));
    return ROUNDING * size;
}

Collider *island_collider(Island *island, const RigidBody *body) {
    Collider *collider = &island->collider;
    *collider = island->system->records[body->ball].stepper->model.collider;
    collider->frames = collider->frames ? &island->frames : NULL;
    collider->shape.radius = larger(collider->shape.radius, island_radius(island, body));
    return collider;
}

static Place place_of(const Collider *collider, Vec3 position, real time) {
    return (Place){position, {time, 0}, larger(collider_size(collider), vec3_largest(position))};
}

// The contact was measured `lead` later than it is wanted, so the surface's travel meanwhile is taken back.
static Touch touch_of(const Contact *contact, real lead) {
    return (Touch){contact->normal,
                   contact->gap + lead * vec3_dot(contact->normal, contact->motion.velocity),
                   {contact->motion.velocity, contact->motion.spin},
                   contact_id(contact)};
}

// Where one surface is joined smoothly to the next, the edge between them is no obstacle: it is only as far
// off as a flat surface would be in that direction, r a^2 / 2 for an angle a between the normals. An edge
// counts once it is nearer than half of that.
static bool is_ghost(const Manifold *manifold, const Contact *contact, real radius) {
    if (!feature_is_sharp(&contact->feature) &&
        !primitive_is_meridian(contact->primitive, contact->feature.index))
        return false;
    for (const Contact *other = manifold->contacts; other < manifold->contacts + manifold->count; other++) {
        const Vec3 turn = vec3_sub(contact->normal, other->normal);
        if (contact->gap - other->gap > radius * vec3_dot(turn, turn) / 4 + contact->tolerance)
            return true;
    }
    return false;
}

// Of contacts that coincide, the roughest stands for all.
static bool is_covered(const Island *island, int index) {
    const Manifold *manifold = &island->manifold;
    const Contact *contact = &manifold->contacts[index];
    for (int i = 0; i < manifold->count; i++) {
        const Contact *other = &manifold->contacts[i];
        if (i != index && contacts_flush(other, contact) && fabs(other->gap - contact->gap) <= island->slop &&
            contacts_stay_level(other, contact) &&
            !geometry_is_stop(island->system->geometry, contact->primitive) &&
            (contact_overlays(other, contact) || (i < index && !contact_overlays(contact, other))))
            return true;
    }
    return false;
}

static uint32_t partner_of(const IslandContact *contact) {
    return is_between_balls(contact) ? FIRST_BALL_INDEX + contact->second->ball
                                     : contact->touch.id.primitive->surface;
}

// The warm start: the force that this contact had in the last step, turned with the normal to stay within its
// bounds.
static void recall_force(const Island *island, IslandContact *contact) {
    const uint32_t partner = partner_of(contact);
    const Vec3 normal = contact->touch.normal;
    real best = SAME_CONTACT_COSINE;
    ARRAY_EACH(const Load, load, member_of(island, contact->first)->loads) {
        const real cosine = vec3_dot(load->normal, normal);
        if (load->partner != partner || cosine <= best)
            continue;
        best = cosine;
        contact->force = (Twist){vec3_madd(vec3_across(vec3_across(load->force.linear, load->normal), normal),
                                           normal, vec3_dot(load->force.linear, load->normal)),
                                 load->force.angular};
    }
}

void island_add_surfaces(Island *island, real reach) {
    const Geometry *geometry = island->system->geometry;
    const real lead = CORNER_MARGIN * island->time;
    const Manifold *manifold = &island->manifold;
    RigidBody *const ground = &island->bodies.items[GROUND];
    island->reach = reach;
    EACH_BODY(body, island) {
        if (body->inverse_mass == 0 ||
            (!layer_has_movers(&geometry->solids) &&
             geometry_is_clear(geometry, body->state.position, island_radius(island, body) + reach)))
            continue;
        const Collider *collider = island_collider(island, body);
        manifold_find(
            &island->manifold, collider,
            &(ManifoldQuery){place_of(collider, body->state.position, island->time + lead), .reach = reach});
        for (int i = 0; i < manifold->count; i++)
            if (!is_ghost(manifold, &manifold->contacts[i], collider->shape.radius) && !is_covered(island, i))
                ARRAY_PUSH(island->contacts,
                           ((IslandContact){body, ground, .touch = touch_of(&manifold->contacts[i], lead)}));
    }
    EACH_CONTACT(contact, island)
        if (contact->first->inverse_mass > 0)
            recall_force(island, contact);
}

bool island_remember(const Island *island) {
    bool is_pressed = false;
    EACH_BODY(body, island)
        member_of(island, body)->loads.count = 0;
    EACH_CONTACT(contact, island) {
        is_pressed |= is_between_balls(contact) && normal_force(contact) > 0;
        if (contact->is_closed)
            ARRAY_PUSH(member_of(island, contact->first)->loads,
                       ((Load){partner_of(contact), contact->touch.normal, contact->force}));
    }
    return is_pressed;
}

// A ball that has left the region of its feature touches the next one, whose normal is most nearly the same.
static Touch touch_on_surface(Island *island, const IslandContact *contact, Vec3 position, real duration) {
    const real time = island->time + duration, lead = (duration > 0 ? -CORNER_MARGIN : CORNER_MARGIN) * time;
    const Collider *collider = island_collider(island, contact->first);
    const Place place = place_of(collider, position, time + lead);
    Contact same;
    contact_from_id(&same, collider, contact->touch.id, &place);
    if (feature_region_contains(&same.feature, position, same.tolerance))
        return touch_of(&same, lead);
    const Manifold *manifold = &island->manifold;
    manifold_find(&island->manifold, collider,
                  &(ManifoldQuery){place, .reach = fabs(same.gap) + island->reach / 2});
    const Contact *next = &same;
    real best = SAME_CONTACT_COSINE;
    for (const Contact *other = manifold->contacts; other < manifold->contacts + manifold->count; other++) {
        const real cosine = vec3_dot(other->normal, same.normal);
        if (cosine > best && !is_ghost(manifold, other, collider->shape.radius))
            next = other, best = cosine;
    }
    return touch_of(next, lead);
}

Touch island_touch_after(Island *island, const IslandContact *contact, real duration) {
    const RigidBody *first = contact->first, *second = contact->second;
    const Vec3 position = vec3_madd(first->state.position, first->state.twist.linear, duration);
    if (!is_between_balls(contact))
        return touch_on_surface(island, contact, position, duration);
    const Vec3 offset = vec3_sub(vec3_sub(position, contact->shift),
                                 vec3_madd(second->state.position, second->state.twist.linear, duration));
    const real distance = vec3_length(offset);
    return (Touch){vec3_scale(offset, 1 / distance), .gap = distance - (first->radius + second->radius)};
}

void island_measure(Island *island) {
    EACH_CONTACT(contact, island)
        contact->touch = island_touch_after(island, contact, 0);
}

// Never 0, at which a power law has no value.
static real slip_speed(const Island *island, const IslandContact *contact) {
    return larger(vec3_length(vec3_across(contact_motion(contact).linear, contact->touch.normal)),
                  STILL_SPEED * island->speed);
}

bool island_check_friction(const Island *island, const IslandContact *contact, Problem *problem) {
    const World *world = &island->system->shot->world;
    return !ball_friction_varies(world) || !is_between_balls(contact) ||
           ball_friction_check(world, slip_speed(island, contact), problem);
}

Material island_material(const Island *island, const IslandContact *contact) {
    const World *world = &island->system->shot->world;
    return is_between_balls(contact)
               ? material_between_balls(world, ball_friction_varies(world) ? slip_speed(island, contact) : 0)
               : surface_material(geometry_surface(island->system->geometry, contact->touch.id.primitive),
                                  &world->material);
}

const Frame fixed_frame = {.shift.unit = 1, .turn.unit = 1, .end = INFINITY};

static const Frame *frame_of(Island *island, const IslandContact *contact) {
    const Primitive *primitive = contact->touch.id.primitive;
    return primitive->mover ? island_frame(island, geometry_mover(island->system->geometry, primitive))
                            : &fixed_frame;
}

static bool are_equal(const Trajectory *a, const Trajectory *b) {
    bool equal = a->degree == b->degree;
    for (int k = 1; equal && k <= a->degree; k++)
        equal = vec3_equal(a->c[k], b->c[k]);
    return equal;
}

bool island_find_carrier(Island *island, bool takes_all, Frame *carrier) {
    bool is_first = true;
    *carrier = fixed_frame;
    EACH_CONTACT(contact, island) {
        if (is_between_balls(contact) || !(takes_all || contact->is_closed))
            continue;
        const Frame *frame = frame_of(island, contact);
        if (is_first)
            *carrier = *frame, is_first = false;
        if (!are_equal(&frame->shift, &carrier->shift) || !are_equal(&frame->turn, &carrier->turn) ||
            (frame_turns(frame) &&
             !(vec3_equal(frame_change(frame, 0).pivot, frame_change(carrier, 0).pivot) &&
               vec3_equal(frame->pose.axis, carrier->pose.axis))))
            return false;
        carrier->end = smaller(carrier->end, frame->end);
    }
    return true;
}

real island_relative_speed(const Island *island, const Frame *carrier) {
    const RigidMotion motion = frame_motion(carrier, 0);
    real speed = 0;
    EACH_BODY(body, island)
        speed = larger(
            speed, vec3_distance(body->state.twist.linear, rigid_velocity(&motion, body->state.position)));
    return speed;
}

void island_free(Island *island) {
    free(island->bodies.items);
    free(island->contacts.items);
    manifold_free(&island->manifold);
    free(island->twists.items);
    free(island->pairs.items);
    free(island->saved.items);
    free(island->start.items);
    free(island->trial.items);
    free(island->halfway.items);
    free(island->start_contacts.items);
    free(island->blocks.items);
    free(island->freedoms.items);
}

// A round is Poisson's law, in two phases. Compression is the inelastic impact: it takes the velocity v to
// the nearest p that enters no surface, by an impulse P_i along each normal. Expansion adds E_i P_i, and
// whatever more keeps the ball out. For one restitution E, and without friction,
//     v' = p + E (p - v)
// Friction is solved together with each phase. If v' enters another surface, there is another round.
// No E_i is blended with another, so a dead floor takes nothing from a lively wall.
#include "contact/impact.h"

// A wedge of angle A turns an elastic ball round in 180 / A rounds; a slot never does. After ROUNDS_MAX, the
// velocity into the surfaces is dropped.
enum { ROUNDS_MAX = 2000 };

// With friction on several surfaces the slips turn during the expansion, so it is followed in equal parts.
#define EXPANSION_PARTS 4

// What an impact on several surfaces needs besides its law. The twists are relative to the surfaces, which
// move as one.

static Vec3 without_part_below(Vec3 v, Vec3 axis, real least) {
    const real part = vec3_dot(v, axis);
    return fabs(part) <= least ? vec3_madd_or_zero(v, axis, -part) : v;
}

// Friction or a curve magnifies any departure from symmetry, up to forty times a bounce in a shallow V. So a
// component that is only the rounding of these two normals is dropped. `speed` is that before the impact.
// Two surfaces are symmetric about the three axes of their crease. Those are as uncertain as the normals, so
// the scene's own axes come last.
static Twist without_false_asymmetry(Twist twist, const Contact *a, const Contact *b, real speed,
                                     Inertia inertia) {
    const Vec3 apart = vec3_sub(a->normal, b->normal), across = vec3_unit(apart),
               between = vec3_unit(vec3_add(a->normal, b->normal));
    const Vec3 axes[] = {across, between, vec3_cross(across, between), {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const real error =
        speed * smaller((a->angle_tolerance + b->angle_tolerance) / vec3_length(apart), ANGLE_TOLERANCE_MAX);
    const real spin_error = inertia.arm > 0 ? error / inertia.arm : 0;
    for (size_t i = 0; i < sizeof axes / sizeof *axes; i++)
        twist = (Twist){without_part_below(twist.linear, axes[i], error),
                        without_part_below(twist.angular, axes[i], spin_error)};
    return twist;
}

static bool are_alike_round(const Manifold *manifold, Vec3 axis) {
    const Contact *first = manifold->contacts;
    for (const Contact *other = first + 1; other < first + manifold->count; other++)
        if (fabs(vec3_dot(vec3_sub(other->normal, first->normal), axis)) >
                first->angle_tolerance + other->angle_tolerance ||
            other->material.friction != first->material.friction ||
            other->material.tangential != first->material.tangential ||
            !coefficients_equal(other->material.restitution, first->material.restitution))
            return false;
    return true;
}

// For a ball that the contacts would stop dead. If they are all alike round the line on which it comes, and
// it spins only about that, it goes back along it. The solver alone would lose that symmetry,
// since it loads three contacts at most.
static Twist along_axis_of_cone(Twist before, Twist after, const Manifold *manifold, Inertia inertia) {
    const Vec3 axis = vec3_unit(before.linear);
    if (inertia.arm * vec3_length(vec3_across(before.angular, axis)) >
            ROUNDING * twist_size(before, inertia) ||
        !are_alike_round(manifold, axis))
        return after;
    return (Twist){vec3_scale(axis, vec3_dot(after.linear, axis)),
                   inertia.arm > 0 ? vec3_scale(axis, vec3_dot(after.angular, axis)) : after.angular};
}

Twist without_energy_gain(Twist before, Twist after, Inertia inertia) {
    const real most = twist_energy(before, inertia), energy = twist_energy(after, inertia);
    const real scale = energy > most ? sqrt(most / energy) : 1;
    return (Twist){vec3_scale(after.linear, scale), vec3_scale(after.angular, inertia.arm > 0 ? scale : 1)};
}

// The law itself.

typedef struct {
    ContactSolver *solver;
    Twist before;
    ImpactLaw law;
    int bound_count;        // of the solver's bounds
    bool coupled;           // there is friction, and they are of several surfaces
    Projection compression; // its normal impulses
    Vec3 push;              // their sum
    real restitution[3];    // at each contact that it pushes on
} ImpactRound;

// The contact of the jth push of the compression.
static Contact *pushed_contact(const ImpactRound *round, int j) {
    return round->solver->sources.items[round->compression.index[j]];
}

// On a seam between two materials the smaller restitution applies, whichever comes first in the scene. A
// ball that a wall presses on a floor meets the floor at a speed of 0, for which a formula may have no value.
static real restitution_of(const ImpactRound *round, const Contact *contact, Impact *impact) {
    const Manifold *manifold = &round->solver->manifold;
    const real speed = larger(-contact_separating_speed(contact, round->before.linear),
                              ROUNDING * vec3_length(round->before.linear));
    real least = 1;
    for (const Contact *other = manifold->contacts; other < manifold->contacts + manifold->count; other++) {
        const real restitution =
            contacts_flush(other, contact) ? restitution_at(other->material.restitution, speed) : 1;
        if (isnan(restitution)) {
            impact->failed = other->material.restitution.formula;
            impact->failed_speed = speed;
            return 0;
        }
        least = smaller(least, restitution);
    }
    return least;
}

static real tangential_of(const ImpactRound *round, const Contact *contact) {
    return round->law == IMPACT_DEAD ? 0 : contact->material.tangential;
}

// One phase, or a part of one. The twist holds this share of the expansion's impulses already. In both
// phases, friction works towards the slip -ET s, where s is that before the round.
static FrictionBalance balance(const ImpactRound *round, Twist twist, real share) {
    ContactSolver *solver = round->solver;
    FrictionContact *friction = solver->friction.items;
    for (int i = 0; i < round->bound_count; i++) {
        const Contact *contact = contact_solver_roughest(solver, i);
        const Vec3 stored = vec3_scale(contact_slip(contact, round->before, solver->model->inertia),
                                       tangential_of(round, contact)),
                   bias = vec3_sub(stored, vec3_across(contact->motion.velocity, contact->normal));
        friction[i] = (FrictionContact){contact->normal, .slip = {contact->material.friction, .bias = bias}};
    }
    for (int j = 0; j < round->compression.count; j++)
        friction[round->compression.index[j]].preload =
            share * round->restitution[j] * round->compression.multiplier[j];
    return contact_solver_balance(solver, twist, round->bound_count);
}

// The velocity plus this share of the expansion's impulses. Their common part comes from the push, since in
// a thin wedge they are huge and cancel.
static Vec3 expanded(const ImpactRound *round, Vec3 velocity, real share) {
    real least = 1;
    for (int j = 0; j < round->compression.count; j++)
        least = smaller(least, round->restitution[j]);
    velocity = vec3_madd_or_zero(velocity, round->push, share * least);
    for (int j = 0; j < round->compression.count; j++)
        velocity = vec3_madd(velocity, pushed_contact(round, j)->normal,
                             share * (round->restitution[j] - least) * round->compression.multiplier[j]);
    return velocity;
}

static Twist expand(const ImpactRound *round, Twist twist) {
    const HalfSpace *bounds = round->solver->bounds.items;
    if (!round->coupled)
        return (Twist){
            half_spaces_project(expanded(round, twist.linear, 1), bounds, round->bound_count).point,
            twist.angular};
    const real share = (real)1 / EXPANSION_PARTS;
    for (int part = 0; part < EXPANSION_PARTS; part++)
        twist = balance(round, (Twist){expanded(round, twist.linear, share), twist.angular}, share).twist;
    return twist;
}

// On several surfaces the law needs the corrections above, if those move as one rigid thing that has the
// twist `frame` at the ball's centre. `stops_dead` is true if the compression without friction stops the ball
// on it.
static Twist corrected(const ImpactRound *round, Twist after, Twist frame, bool stops_dead) {
    const ContactSolver *solver = round->solver;
    const Inertia inertia = solver->model->inertia;
    for (int i = 0; solver->manifold.moves && i < round->bound_count; i++)
        if (twist_size(twist_madd(contact_carried_twist(solver->sources.items[i]), frame, -1), inertia) >
            SLIP_ERROR * solver->scale.speed)
            return after;
    const Twist before = twist_madd(round->before, frame, -1);
    after = twist_madd(after, frame, -1);
    for (int j = 0; j < round->compression.count; j++)
        for (int i = 0; i < j; i++)
            after = without_false_asymmetry(after, pushed_contact(round, i), pushed_contact(round, j),
                                            twist_size(before, inertia), inertia);
    if (round->coupled && stops_dead)
        after = along_axis_of_cone(before, after, &solver->manifold, inertia);
    if (round->coupled)
        after = without_energy_gain(before, after, inertia);
    return twist_madd(after, frame, 1);
}

// The same law in closed form, where all the bounds are one surface.
static Twist with_friction_on_one(const ImpactRound *round, Twist twist) {
    const Contact *contact = contact_solver_roughest(round->solver, round->compression.index[0]);
    const real most =
        contact->material.friction * (1 + round->restitution[0]) * round->compression.multiplier[0];
    twist = impact_friction_on_one(twist_relative(twist, contact->motion.velocity), contact->normal, most,
                                   tangential_of(round, contact), round->solver->model->inertia);
    return (Twist){vec3_add(twist.linear, contact->motion.velocity), twist.angular};
}

// The round comes with the compression that there would be without friction.
static Twist play_round(ImpactRound *round, Impact *impact) {
    const ContactSolver *solver = round->solver;
    bool has_friction = false, several = false;
    for (int i = 0; solver->model->collider.has_friction && i < round->bound_count; i++) {
        has_friction |= contact_solver_roughest(solver, i)->material.friction > 0;
        several |= !contacts_flush(solver->sources.items[i], pushed_contact(round, 0));
    }
    round->coupled = has_friction && several;
    Twist twist = round->before;
    const Twist frame = contact_carried_twist(pushed_contact(round, 0));
    const bool stops_dead = vec3_distance(round->compression.point, frame.linear) <=
                            ANGLE_TOLERANCE_MAX * vec3_distance(twist.linear, frame.linear);
    if (round->coupled) {
        const FrictionBalance compressed = balance(round, twist, 0);
        round->compression = compressed.bounded;
        twist = (Twist){compressed.unbounded, compressed.twist.angular};
    }
    round->push = vec3_sub(round->compression.point, twist.linear);
    twist.linear = round->compression.point;
    real greatest = 0;
    for (int j = 0; round->law == IMPACT_WHOLE && j < round->compression.count; j++) {
        round->restitution[j] = restitution_of(round, pushed_contact(round, j), impact);
        greatest = larger(greatest, round->restitution[j]);
    }
    if (greatest > 0)
        twist = expand(round, twist);
    impact->restitution = larger(impact->restitution, greatest);
    if (round->coupled || round->compression.count > 1)
        return corrected(round, twist, frame, stops_dead);
    return has_friction ? with_friction_on_one(round, twist) : twist;
}

static void mark_struck(const ImpactRound *round, Vec3 velocity) {
    const ContactSolver *solver = round->solver;
    for (int i = 0; i < round->bound_count; i++) {
        Contact *contact = solver->sources.items[i];
        contact->struck |= contact_separating_speed(contact, velocity) < -solver->bounds.items[i].tolerance;
    }
    for (int j = 0; j < round->compression.count; j++)
        if (round->compression.multiplier[j] > solver->bounds.items[round->compression.index[j]].tolerance)
            pushed_contact(round, j)->struck = true;
}

static int most_head_on(const Manifold *manifold, Vec3 velocity) {
    int best = 0;
    for (int i = 1; i < manifold->count; i++)
        if (contact_separating_speed(&manifold->contacts[i], velocity) <
            contact_separating_speed(&manifold->contacts[best], velocity))
            best = i;
    return best;
}

Impact impact_solve(ContactSolver *solver, Twist twist, ImpactLaw law) {
    Impact impact = {twist, .most_head_on = most_head_on(&solver->manifold, twist.linear)};
    real speed = vec3_length(twist.linear);
    for (int i = 0; i <= ROUNDS_MAX; i++) {
        if (solver->manifold.moves)
            speed = larger(speed, vec3_length(impact.twist.linear));
        law = i == ROUNDS_MAX ? IMPACT_DEAD : law;
        // A ball that does not rebound is kept out of all that it touches, even of what it is leaving.
        const int count =
            contact_solver_gather(solver, impact.twist.linear, speed, law == IMPACT_WHOLE ? 0 : INFINITY);
        if (count == 0)
            break;
        ImpactRound round = {solver, impact.twist, law, .bound_count = count};
        round.compression = half_spaces_project(impact.twist.linear, solver->bounds.items, count);
        if (round.compression.count == 0)
            break;
        if (i == 0)
            impact.speed = vec3_distance(round.compression.point, twist.linear);
        impact.struck = true;
        mark_struck(&round, impact.twist.linear);
        impact.twist = play_round(&round, &impact);
    }
    if (vec3_length(impact.twist.linear) <= ROUNDING * speed)
        impact.twist.linear = VEC3_ZERO;
    return impact;
}

// A ball that came no faster than `slow` only leans on the surface, and gets no kick.
static real kick_of(const ContactSolver *solver, const Contact *contact, Vec3 incoming, real slow) {
    return contact->struck && contact_separating_speed(contact, incoming) < -slow
               ? geometry_surface(solver->model->collider.geometry, contact->primitive)->kick
               : 0;
}

// v' = v + S n, for each kick S. On a seam the greater kick applies, once. Four meridians share the kicks of
// the two sides of a profile. A kick may drive the ball into another surface that it touches, which is one
// more impact, with no kick.
void kick_apply(Impact *impact, ContactSolver *solver, Twist before) {
    const Contact *const first = solver->manifold.contacts, *const end = first + solver->manifold.count;
    const real slow = unresolved_rebound_bound(solver, before);
    Twist twist = impact->twist;
    for (const Contact *contact = first; contact < end; contact++) {
        real kick = kick_of(solver, contact, before.linear, slow);
        for (const Contact *other = first; kick > 0 && other < end; other++) {
            const real rival = kick_of(solver, other, before.linear, slow);
            if ((rival > kick || (rival == kick && other < contact)) && contacts_flush(other, contact))
                kick = 0;
        }
        const real share = primitive_is_meridian(contact->primitive, contact->feature.index) ? 0.5 : 1;
        if (kick > 0)
            twist.linear = vec3_madd(twist.linear, contact->normal, share * kick);
    }
    if (vec3_equal(twist.linear, impact->twist.linear))
        return;
    const Impact next = impact_solve(solver, twist, IMPACT_WHOLE);
    impact->twist = next.twist;
    impact->failed = next.failed;
    impact->failed_speed = next.failed_speed;
}

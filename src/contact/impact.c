// Each round has Poisson's two phases. Compression projects the velocity on those that the contacts allow.
// Expansion gives back a share of each impulse. Friction then acts, within the impulses of both.
#include "contact/impact.h"

// A wedge of angle A turns an elastic ball round in 180 / A rounds; a slot never does.
enum { ROUNDS_MAX = 2000 };

typedef struct {
    ContactSolver *solver;
    int bound_count; // of the solver's bounds
    Projection compression;
    real restitution[3]; // at each contact that the compression pushes on
} ImpactRound;

// Of the contacts that the ball is not leaving, or of all. Returns how many.
static int collect_bounds(ContactSolver *solver, Vec3 velocity, real speed, bool all) {
    int count = 0;
    for (int i = 0; i < solver->manifold.count; i++) {
        const Contact *contact = &solver->manifold.contacts[i];
        const HalfSpace bound = contact_velocity_bound(contact, speed);
        if (all || contact_separating_speed(contact, velocity) <= bound.tolerance) {
            solver->bounds.items[count] = bound;
            solver->sources.items[count++] = i;
        }
    }
    return count;
}

// The bound, and the place in the manifold, of the jth contact that the compression pushes on.
static const HalfSpace *pushed_bound(const ImpactRound *round, int j) {
    return &round->solver->bounds.items[round->compression.index[j]];
}

static int pushed_contact(const ImpactRound *round, int j) {
    return round->solver->sources.items[round->compression.index[j]];
}

// On a seam between two materials the smaller restitution applies, whichever comes first in the scene.
static real restitution_at(const Manifold *manifold, int index) {
    real least = 1;
    for (int i = 0; i < manifold->count; i++)
        if (contacts_flush(&manifold->contacts[i], &manifold->contacts[index]))
            least = smaller(least, manifold->contacts[i].material.restitution);
    return least;
}

// In a wedge each side's impulse loads the other, so a smaller restitution applies there too, weighted by the
// cosine between the normals. Otherwise a ball could hop for ever on the more elastic side, too low to see.
static real coupled_restitution(const ImpactRound *round, const real *own, int j) {
    real least = own[j];
    for (int i = 0; i < round->compression.count; i++) {
        const real cosine = vec3_dot_or_zero(pushed_bound(round, i)->normal, pushed_bound(round, j)->normal);
        least = smaller(least, own[j] + fabs(cosine) * (own[i] - own[j]));
    }
    return least;
}

static void expand(ImpactRound *round, Impact *impact) {
    const Projection *compression = &round->compression;
    real own[3] = {0}, least = 1, greatest = 0;
    for (int j = 0; j < compression->count; j++)
        own[j] = restitution_at(&round->solver->manifold, pushed_contact(round, j));
    for (int j = 0; j < compression->count; j++) {
        round->restitution[j] = coupled_restitution(round, own, j);
        least = smaller(least, round->restitution[j]);
        greatest = larger(greatest, round->restitution[j]);
    }
    impact->restitution = larger(impact->restitution, greatest);
    // The common part comes from the velocities: in a thin wedge the impulses are huge and cancel.
    Vec3 velocity =
        vec3_madd_or_zero(compression->point, vec3_sub(compression->point, impact->twist.linear), least);
    if (least < greatest) {
        for (int j = 0; j < compression->count; j++)
            velocity = vec3_madd(velocity, pushed_bound(round, j)->normal,
                                 (round->restitution[j] - least) * compression->multiplier[j]);
        velocity = half_spaces_project(velocity, round->solver->bounds.items, round->bound_count).point;
    }
    impact->twist.linear = velocity;
}

static Twist with_friction(const ImpactRound *round, Twist twist) {
    const ContactSolver *solver = round->solver;
    FrictionContact friction[3];
    int count = 0;
    for (int j = 0; j < round->compression.count; j++) {
        const Contact *contact = manifold_roughest(&solver->manifold, pushed_contact(round, j));
        friction[count] =
            (FrictionContact){contact->normal, contact->material.friction,
                              (1 + round->restitution[j]) * round->compression.multiplier[j],
                              .bias = vec3_scale(vec3_across(contact->velocity, contact->normal), -1)};
        count += contact->material.friction > 0;
    }
    return count > 0 ? friction_impulse(twist, friction, count, solver->bounds.items, round->bound_count,
                                        solver->model->inertia)
                     : twist;
}

static void mark_struck(const ImpactRound *round, Vec3 velocity) {
    const ContactSolver *solver = round->solver;
    for (int i = 0; i < round->bound_count; i++) {
        Contact *contact = &solver->manifold.contacts[solver->sources.items[i]];
        contact->struck |= contact_separating_speed(contact, velocity) < -solver->bounds.items[i].tolerance;
    }
    for (int j = 0; j < round->compression.count; j++)
        if (round->compression.multiplier[j] > pushed_bound(round, j)->tolerance)
            solver->manifold.contacts[pushed_contact(round, j)].struck = true;
}

static int most_head_on(const Manifold *manifold, Vec3 velocity) {
    int best = 0;
    for (int i = 1; i < manifold->count; i++)
        if (contact_separating_speed(&manifold->contacts[i], velocity) <
            contact_separating_speed(&manifold->contacts[best], velocity))
            best = i;
    return best;
}

Impact impact_solve(ContactSolver *solver, Twist twist, bool inelastic) {
    Impact impact = {twist, .most_head_on = most_head_on(&solver->manifold, twist.linear)};
    const real speed = vec3_length(twist.linear);
    for (int i = 0; i <= ROUNDS_MAX; i++) {
        const bool no_rebound = inelastic || i == ROUNDS_MAX;
        const int count = collect_bounds(solver, impact.twist.linear, speed, no_rebound);
        if (count == 0)
            break;
        ImpactRound round = {solver, count,
                             .compression =
                                 half_spaces_project(impact.twist.linear, solver->bounds.items, count)};
        if (round.compression.count == 0)
            break;
        if (i == 0)
            impact.speed = vec3_distance(round.compression.point, twist.linear);
        impact.struck = true;
        mark_struck(&round, impact.twist.linear);
        if (no_rebound)
            impact.twist.linear = round.compression.point;
        else
            expand(&round, &impact);
        if (solver->model->collider.has_friction)
            impact.twist = with_friction(&round, impact.twist);
    }
    if (vec3_length(impact.twist.linear) <= ROUNDING * speed)
        impact.twist.linear = VEC3_ZERO;
    return impact;
}

#include "contact/impact.h"

// A wedge of angle A turns an elastic ball round in 180 / A rounds; a slot never does.
enum { ROUNDS_MAX = 2000 };

// Limits, and the contact that each came from.
typedef struct {
    int count;
    HalfSpace *limit;
    int *contact;
} Cone;

// Of the contacts that the ball is not leaving, or of all.
static void cone_of(Cone *cone, const Contacts *contacts, Vec3 velocity, real speed, bool all) {
    *cone = (Cone){0, contacts->limit, contacts->source};
    for (int i = 0; i < contacts->count; i++) {
        HalfSpace limit = contact_speed_limit(&contacts->at[i], speed);
        if (all || vec3_dot(limit.normal, velocity) <= limit.tolerance) {
            cone->limit[cone->count] = limit;
            cone->contact[cone->count++] = i;
        }
    }
}

// On a seam between two materials the deader one counts, whichever comes first in the scene.
static real restitution_at(const Contacts *contacts, int index, const Space *space) {
    real least = 1;
    for (int i = 0; i < contacts->count; i++)
        if (contacts_flush(&contacts->at[i], &contacts->at[index]))
            least = smaller(least, space_material(space, contacts->at[i].primitive).restitution);
    return least;
}

// In a wedge the push of one side goes through the other, so a deader side takes its toll by the cosine
// between them. Else a ball could hop for ever on the lively side, too low to see.
static real coupled_restitution(const real *own, int j, const Cone *cone, const Projection *stopped) {
    real least = own[j];
    for (int i = 0; i < stopped->count; i++) {
        const real cosine =
            vec3_dot_or_zero(cone->limit[stopped->index[i]].normal, cone->limit[stopped->index[j]].normal);
        least = smaller(least, own[j] + fabs(cosine) * (own[i] - own[j]));
    }
    return least;
}

// Gives back each surface's share of the push that stopped the ball.
static void rebound(Impact *impact, const Contacts *contacts, const Space *space, const Cone *cone,
                    const Projection *stopped, real restitution[3]) {
    real own[3] = {0}, least = 1, greatest = 0;
    for (int j = 0; j < stopped->count; j++)
        own[j] = restitution_at(contacts, cone->contact[stopped->index[j]], space);
    for (int j = 0; j < stopped->count; j++) {
        restitution[j] = coupled_restitution(own, j, cone, stopped);
        least = smaller(least, restitution[j]);
        greatest = larger(greatest, restitution[j]);
    }
    impact->restitution = larger(impact->restitution, greatest);
    // The common part comes from the velocities: in a thin wedge the pushes are huge and cancel.
    Vec3 velocity = vec3_step_or_zero(stopped->point, vec3_sub(stopped->point, impact->twist.linear), least);
    if (least < greatest) {
        for (int j = 0; j < stopped->count; j++)
            velocity = vec3_step(velocity, cone->limit[stopped->index[j]].normal,
                                 (restitution[j] - least) * stopped->push[j]);
        velocity = half_spaces_project(velocity, cone->limit, cone->count).point;
    }
    impact->twist.linear = velocity;
}

// Friction, bounded by the push of each surface that took part.
static Twist rub(Twist twist, const Contacts *contacts, const Space *space, const Cone *cone,
                 const Projection *stopped, const real restitution[3]) {
    Pad pads[3];
    int count = 0;
    for (int j = 0; j < stopped->count; j++) {
        const Contact *contact = contacts_roughest(contacts, cone->contact[stopped->index[j]], space);
        pads[count] = (Pad){contact->normal, space_material(space, contact->primitive).friction,
                            .load = (1 + restitution[j]) * stopped->push[j]};
        count += pads[count].friction > 0;
    }
    return count > 0 ? friction_impulse(twist, pads, count, cone->limit, cone->count, space->rotor) : twist;
}

static void mark_struck(Contacts *contacts, const Cone *cone, const Projection *stopped, Vec3 velocity) {
    for (int i = 0; i < cone->count; i++)
        if (vec3_dot(cone->limit[i].normal, velocity) < -cone->limit[i].tolerance)
            contacts->at[cone->contact[i]].struck = true;
    for (int j = 0; j < stopped->count; j++)
        if (stopped->push[j] > cone->limit[stopped->index[j]].tolerance)
            contacts->at[cone->contact[stopped->index[j]]].struck = true;
}

static int met_most_squarely(const Contacts *contacts, Vec3 velocity) {
    int best = 0;
    for (int i = 1; i < contacts->count; i++)
        if (vec3_dot(contacts->at[i].normal, velocity) < vec3_dot(contacts->at[best].normal, velocity))
            best = i;
    return best;
}

Impact impact_resolve(Contacts *contacts, const Space *space, Twist twist, bool dead) {
    const Vec3 velocity = twist.linear;
    Impact impact = {twist, .squarest = met_most_squarely(contacts, velocity)};
    const real speed = vec3_length(velocity);
    for (int round = 0; round <= ROUNDS_MAX; round++) {
        Cone cone;
        const bool no_rebound = dead || round == ROUNDS_MAX;
        cone_of(&cone, contacts, impact.twist.linear, speed, no_rebound);
        Projection stopped = half_spaces_project(impact.twist.linear, cone.limit, cone.count);
        if (stopped.count == 0)
            break;
        if (round == 0)
            impact.speed = vec3_distance(stopped.point, velocity);
        impact.struck = true;
        mark_struck(contacts, &cone, &stopped, impact.twist.linear);
        real restitution[3] = {0};
        if (no_rebound)
            impact.twist.linear = stopped.point;
        else
            rebound(&impact, contacts, space, &cone, &stopped, restitution);
        if (space->rough)
            impact.twist = rub(impact.twist, contacts, space, &cone, &stopped, restitution);
    }
    if (vec3_length(impact.twist.linear) <= ROUNDING * speed)
        impact.twist.linear = VEC3_ZERO;
    return impact;
}

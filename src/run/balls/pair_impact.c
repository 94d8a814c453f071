#include "run/balls/pair_impact.h"

// Conjugate gradients need a step for each pair, and start again whenever a pair lets go.
enum { STEPS_PER_PAIR = 16, STEPS_MORE = 64 };

// Friction at one pair changes the slip at the next. Each sweep takes energy out, so stopping early is safe.
enum { FRICTION_SWEEPS_MAX = 64 };

// It holds the length of the normal, whose rounding would else change the energy the same way at every hit.
static real inverse_normal_mass(const ImpactGraph *graph, const ImpactPair *pair) {
    const ImpactBody *bodies = graph->bodies.items;
    return (bodies[pair->first].inverse_mass + bodies[pair->second].inverse_mass) *
           vec3_dot(pair->normal, pair->normal);
}

static void push_apart(ImpactGraph *graph, ImpactPair *pair, real impulse) {
    ImpactBody *first = &graph->bodies.items[pair->first], *second = &graph->bodies.items[pair->second];
    first->twist.linear = vec3_madd_or_zero(first->twist.linear, pair->normal, impulse * first->inverse_mass);
    second->twist.linear =
        vec3_madd_or_zero(second->twist.linear, pair->normal, -impulse * second->inverse_mass);
    pair->impulse += impulse;
}

// Of the free pairs' closing speeds, each weighted by its mass. 0 if all are within their tolerance.
static real residual_norm(const ImpactGraph *graph) {
    real sum = 0;
    bool settled = true;
    ARRAY_EACH(const ImpactPair, pair, graph->pairs) {
        const real closing = pair->is_free ? impact_closing_speed(graph, pair) : 0;
        sum += closing * closing / inverse_normal_mass(graph, pair);
        settled &= fabs(closing) <= pair->tolerance / 2;
    }
    return settled ? 0 : sum;
}

// The next direction of search, which keeps this share of the last. Returns the curvature along it.
static real turn_direction(ImpactGraph *graph, real share) {
    ImpactBody *const bodies = graph->bodies.items;
    for (size_t i = 0; i < graph->bodies.count; i++)
        bodies[i].response = VEC3_ZERO;
    ARRAY_EACH(ImpactPair, pair, graph->pairs) {
        pair->direction = pair->is_free
                              ? impact_closing_speed(graph, pair) / inverse_normal_mass(graph, pair) +
                                    share * pair->direction
                              : 0;
        bodies[pair->first].response = vec3_madd(bodies[pair->first].response, pair->normal, pair->direction);
        bodies[pair->second].response =
            vec3_madd(bodies[pair->second].response, pair->normal, -pair->direction);
    }
    real curvature = 0;
    for (size_t i = 0; i < graph->bodies.count; i++)
        curvature += bodies[i].inverse_mass * vec3_dot(bodies[i].response, bodies[i].response);
    return curvature;
}

// Goes as much of this way as leaves no impulse negative. False if that is not all of it.
static bool take_step(ImpactGraph *graph, real wanted) {
    real step = wanted;
    ARRAY_EACH(const ImpactPair, pair, graph->pairs)
        if (pair->direction < 0)
            step = smaller(step, -pair->impulse / pair->direction);
    ARRAY_EACH(ImpactPair, pair, graph->pairs) {
        const real impulse = step * pair->direction;
        push_apart(graph, pair, -impulse >= (1 - ROUNDING) * pair->impulse ? -pair->impulse : impulse);
    }
    return step == wanted;
}

static void free_pairs(ImpactGraph *graph) {
    ARRAY_EACH(ImpactPair, pair, graph->pairs) {
        pair->is_free = pair->impulse > 0 || impact_closing_speed(graph, pair) > pair->tolerance / 2;
        pair->direction = 0;
    }
}

// The least pushes that leave no pair closing, by conjugate gradients with bounds (Polyak 1969). They treat
// all the pairs alike, and so keep any symmetry.
static void compress(ImpactGraph *graph) {
    real norm = 0, last_norm = INFINITY;
    for (size_t steps = STEPS_PER_PAIR * graph->pairs.count + STEPS_MORE; steps > 0; steps--) {
        if (norm == 0) {
            free_pairs(graph);
            norm = residual_norm(graph), last_norm = INFINITY;
        }
        const real curvature = norm > 0 ? turn_direction(graph, norm / last_norm) : 0;
        if (!(curvature > 0))
            return;
        last_norm = norm;
        norm = take_step(graph, norm / curvature) ? residual_norm(graph) : 0;
    }
}

// Poisson's two phases. For a lone pair they have a closed form.
static void rebound(ImpactGraph *graph, real restitution) {
    ImpactPair *const pairs = graph->pairs.items;
    if (graph->pairs.count == 1) {
        push_apart(graph, pairs,
                   (1 + restitution) * larger(impact_closing_speed(graph, pairs), 0) /
                       inverse_normal_mass(graph, pairs));
        return;
    }
    compress(graph);
    for (size_t i = 0; i < graph->pairs.count; i++)
        push_apart(graph, &pairs[i], restitution * pairs[i].impulse);
}

static void rub(ImpactGraph *graph, const ImpactPair *pair, Vec3 impulse) {
    ImpactBody *first = &graph->bodies.items[pair->first], *second = &graph->bodies.items[pair->second];
    first->twist = twist_madd(first->twist, twist_of_impulse(impulse, pair->normal, first->inertia),
                              first->inverse_mass);
    second->twist =
        twist_madd(second->twist, twist_of_impulse(impulse, vec3_scale(pair->normal, -1), second->inertia),
                   -second->inverse_mass);
}

// A ball's mass is split among its pairs, so that all of them can act at once without overshooting.
static real inverse_shared_mass(const ImpactBody *body) {
    return body->contacts * body->inverse_mass * inverse_tangential_mass(body->inertia);
}

// What would stop the slip, within the limit of the friction so far. True if that is more than rounding.
static bool find_friction_step(const ImpactGraph *graph, ImpactPair *pair, real coefficient) {
    const ImpactBody *first = &graph->bodies.items[pair->first], *second = &graph->bodies.items[pair->second];
    const Vec3 slip =
        vec3_sub(twist_tangential(first->twist, pair->normal, first->inertia),
                 twist_tangential(second->twist, vec3_scale(pair->normal, -1), second->inertia));
    const real inverse_mass = inverse_shared_mass(first) + inverse_shared_mass(second),
               most = coefficient * pair->impulse;
    const Vec3 wanted = vec3_madd(pair->friction, slip, -1 / inverse_mass);
    const real size = vec3_length(wanted);
    pair->friction_step = vec3_sub(size > most ? vec3_scale(wanted, most / size) : wanted, pair->friction);
    return vec3_length(pair->friction_step) >
           larger(ROUNDING * smaller(size, most), pair->tolerance / inverse_mass);
}

// As on a surface, a grip turns the slip s into -tangential s, if Coulomb's limit allows.
static void apply_friction(ImpactGraph *graph, real tangential) {
    for (size_t i = 0; i < graph->bodies.count; i++)
        graph->bodies.items[i].contacts = 0;
    ARRAY_EACH(ImpactPair, pair, graph->pairs) {
        pair->friction = VEC3_ZERO;
        graph->bodies.items[pair->first].contacts++;
        graph->bodies.items[pair->second].contacts++;
    }
    bool slips = true;
    for (int sweeps = graph->pairs.count > 1 ? FRICTION_SWEEPS_MAX : 1; slips && sweeps > 0; sweeps--) {
        slips = false;
        ARRAY_EACH(ImpactPair, pair, graph->pairs)
            slips |= find_friction_step(graph, pair, pair->coefficient / (1 + tangential));
        ARRAY_EACH(ImpactPair, pair, graph->pairs) {
            rub(graph, pair, pair->friction_step);
            pair->friction = vec3_add(pair->friction, pair->friction_step);
        }
    }
    for (size_t i = 0; tangential > 0 && i < graph->pairs.count; i++)
        rub(graph, &graph->pairs.items[i], vec3_scale(graph->pairs.items[i].friction, tangential));
}

void pair_impact_solve(ImpactGraph *graph, real restitution, real tangential) {
    bool has_friction = false;
    ARRAY_EACH(ImpactPair, pair, graph->pairs) {
        pair->impulse = 0;
        has_friction |= pair->coefficient > 0;
    }
    rebound(graph, restitution);
    if (has_friction)
        apply_friction(graph, tangential);
}

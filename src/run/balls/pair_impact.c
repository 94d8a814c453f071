#include "run/balls/pair_impact.h"

#include "run/balls/pair_search.h"
#include "scene/period.h"

// The law.

// Conjugate gradients need a step for each pair, and start again whenever a pair lets go.
enum { STEPS_PER_PAIR = 16, STEPS_MORE = 64 };

// Friction at one pair changes the slip at the next. Each sweep takes energy out, so stopping early is safe.
enum { FRICTION_SWEEPS_MAX = 64 };

static inline real impact_closing_speed(const ImpactGraph *graph, const ImpactPair *pair) {
    const ImpactBody *bodies = graph->bodies.items;
    return vec3_dot(pair->normal,
                    vec3_sub(bodies[pair->second].twist.linear, bodies[pair->first].twist.linear));
}

// (1 / m1 + 1 / m2) n.n. The factor n.n is 1 but for rounding, which would else change the energy the same
// way at every hit.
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

// The sum of m u^2 over the free pairs, which close at speeds u. It is 0 if all are within their tolerance.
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

// Poisson's two phases: the impulses P that stop all the closing, and then e P more. For a lone pair that
// closes at u, the sum is (1 + e) u / (1 / m1 + 1 / m2).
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

// The impulse of friction F that would stop the slip, within Coulomb's limit |F| <= coefficient P. Sets the
// step to that from the F so far, and is true if the step is more than rounding.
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

// Inelastic collapse: hits that follow each other ever more closely, and would have no end. A hit is close if
// the pair has closed by less than CLOSE_TRAVEL since the ball's last one, and tight if it had no room at
// all. A ball counts its instants in a row with a close hit, and its tight hits in a row.

// Of the size of the scene: balls with less room have none, as far as typed numbers can tell.
#define NO_ROOM 1e-9

// A hit is slow below this share of sqrt(a d), where a presses the pair together. The share doubles with
// every two close hits, up to the SLOW_SHARE_MAX.
#define SLOW_SHARE 1e-4

// After so many close hits gravity counts as pressing the pair, since one of the two is held up now and then.
#define PRESSING_HITS 3

// A jam begins after so many hits more than a light ball has between a wall and a heavy one, which is pi
// times the root of their mass ratio (Galperin 2003). A break passes a blow to and fro dozens of times.
enum { JAM_CLOSE_HITS = 32, JAM_TIGHT_HITS = 256, COARSE_JAM_HITS = 8 };

// Close hits after which the run fails: half a minute's work.
enum { CLOSE_HITS_MAX = 1 << 25 };

// The diameter that a pair's lengths are relative to: the smaller one, unless that is a point's.
static inline real pair_diameter(const System *system, const uint32_t balls[2]) {
    const real radius = system->particles[balls[0]].radius, other = system->particles[balls[1]].radius;
    return radius > 0 && other > 0 ? 2 * smaller(radius, other) : 2 * (radius + other);
}

static real travel_since_last_hit(const System *system, uint32_t ball, real closing) {
    return closing * (system->now - system->records[ball].last_hit);
}

static Vec3 acceleration_of(const System *system, uint32_t ball) {
    Trajectory path;
    system_path_ahead(system, ball, &path);
    return trajectory_acceleration(&path, 0);
}

// The acceleration with which the two are closing, or 0.
static real pressing_between(const System *system, const uint32_t balls[2], Vec3 normal) {
    if (system->records[balls[0]].path == PATH_FREE_FALL && system->records[balls[1]].path == PATH_FREE_FALL)
        return 0;
    return larger(
        vec3_dot(vec3_sub(acceleration_of(system, balls[1]), acceleration_of(system, balls[0])), normal), 0);
}

// True if the hits pass to and fro with next to no room. An ideal rattle, which nothing feeds or wears down,
// stays exact for as long as it has any room at all.
static bool is_jam(const System *system, const uint32_t balls[2], real restitution, real close_hits,
                   real weight) {
    const BallRecord *first = &system->records[balls[0]], *second = &system->records[balls[1]];
    const real ratio = system_ball(system, balls[0])->mass / system_ball(system, balls[1])->mass,
               exact = PI * sqrt(larger(ratio, 1 / ratio));
    const bool is_coarse = system_is_coarse(system, balls[0]) || system_is_coarse(system, balls[1]),
               is_ideal = restitution == 1 && material_between_balls(&system->shot->world).friction == 0 &&
                          weight == 0 && !first->is_driven && !second->is_driven;
    return smaller(first->tight_hits, second->tight_hits) >=
               smaller(exact + (is_coarse ? COARSE_JAM_HITS : JAM_TIGHT_HITS), UINT16_MAX) ||
           (!is_ideal && close_hits >= exact + (is_coarse ? COARSE_JAM_HITS : JAM_CLOSE_HITS));
}

// The speed up to which this hit has no rebound. In a jam, no speed has one.
static real slow_speed(const System *system, const uint32_t balls[2], const ImpactPair *pair, real closing,
                       real restitution) {
    const real diameter = pair_diameter(system, balls),
               weight = fabs(vec3_dot(system->shot->world.gravity, pair->normal));
    real close_hits = INFINITY;
    bool is_coarse = false;
    for (int i = 0; i < 2; i++) {
        const bool is_close = travel_since_last_hit(system, balls[i], closing) < CLOSE_TRAVEL * diameter;
        close_hits = smaller(close_hits, is_close ? (real)system->records[balls[i]].close_hits + 1 : 0);
        is_coarse |= system_is_coarse(system, balls[i]);
    }
    if (close_hits > 0 && is_jam(system, balls, restitution, close_hits, weight))
        return INFINITY;
    const real pressing = larger(pressing_between(system, balls, pair->normal),
                                 is_coarse || close_hits >= PRESSING_HITS ? weight : 0);
    if (pressing == 0)
        return closing <= pair->tolerance && system->off_free_fall > 0 ? 2 * pair->tolerance : -INFINITY;
    const real share =
        is_coarse ? SLOW_SHARE_MAX
                  : smaller(ldexp(SLOW_SHARE, (int)smaller(close_hits, REAL_BITS) / 2), SLOW_SHARE_MAX);
    return larger(share * sqrt(pressing * diameter), 2 * pair->tolerance);
}

// For each ball that rebounds, with the fastest of its hits and the least diameter of its pairs. Fails if it
// rattles without end.
static bool count_hit(System *system, uint32_t ball, real closing, real diameter, Problem *problem) {
    BallRecord *record = &system->records[ball];
    const real travel = travel_since_last_hit(system, ball, closing);
    const bool is_close = travel < CLOSE_TRAVEL * diameter;
    if (!same_time(record->last_hit, system->now))
        record->close_hits = is_close ? record->close_hits + 1 : 0;
    record->tight_hits = is_close && travel <= NO_ROOM * system_size_at(system, ball)
                             ? (uint16_t)(record->tight_hits + (record->tight_hits < UINT16_MAX))
                             : 0;
    record->last_hit = system->now;
    return record->close_hits < CLOSE_HITS_MAX ||
           FAIL(problem, "%s rattles on and on in a narrow gap; give it more room, or a restitution below 1",
                ball_name(system->shot->balls, ball, &(NameBuffer){0}));
}

// Which balls strike each other now.

// Relative to the size of the scene: within the promised overlap.
#define OVERLAP_MAX 6e-10

// Another ball, as one sees it now.
typedef struct {
    uint32_t ball;
    Vec3 offset;   // from the other's centre to the one's
    Vec3 velocity; // of the other
    real gap;
    real tolerance; // the rounding in that
} Nearby;

static Nearby nearby_of(const System *system, uint32_t ball, Vec3 velocity, uint32_t other, Vec3 offset,
                        Vec3 other_velocity) {
    const Particle *a = &system->particles[ball], *b = &system->particles[other];
    return (Nearby){other, offset, other_velocity, vec3_length(offset) - (a->radius + b->radius),
                    gap_tolerance(system, a, b, vec3_sub(velocity, other_velocity))};
}

static uint32_t partner_due(const System *system, uint32_t ball) {
    const PairEvent *hit = &system->records[ball].hit;
    return system_has_come(system, hit->time) && !system_is_stale(system, hit) ? hit->partner : NO_BALL;
}

// Nearly every hit is of two balls alone, and knowing that saves a look at their neighbours. Any other pair
// that closed now would be due for one of its balls, or would have tied in a search.
static bool is_lone_pair(const Calendar *calendar, const uint32_t *seeds, size_t count, Nearby *partner) {
    const System *system = &calendar->system;
    const uint32_t ball = seeds[0], other = partner_due(system, ball);
    if (other == NO_BALL ||
        !(count == 1 || (count == 2 && seeds[1] == other && partner_due(system, other) == ball)))
        return false;
    const Kinematics state = system_state(system, ball, system->now),
                     far = system_state(system, other, system->now);
    Vec3 offset = vec3_sub(state.position, far.position);
    if (vec3_largest(offset) > system->reach)
        offset = period_wrap(system->period, offset);
    *partner = nearby_of(system, ball, state.twist.linear, other, offset, far.twist.linear);
    const real closing = vec3_dot(offset, vec3_sub(far.twist.linear, state.twist.linear)) / system->reach;
    return !system->records[ball].hit_may_tie && !system->records[other].hit_may_tie && closing > 0 &&
           fabs(partner->gap) <= partner->tolerance &&
           calendar_next(calendar).time - system->now >
               tie_window(system, &system->particles[ball], 0, closing);
}

static void add_body(ImpactGraph *graph, System *system, uint32_t ball) {
    const Ball *own = system_ball(system, ball);
    system->records[ball].slot = (uint32_t)graph->bodies.count;
    ARRAY_PUSH(graph->bodies, ((ImpactBody){system_state(system, ball, system->now).twist, 1 / own->mass,
                                            inertia_of(own), ball, .diameter = INFINITY}));
}

// A pair numbers its bodies from the first of its cluster.
static void add_pair(ImpactGraph *graph, System *system, size_t first, uint32_t body, const Nearby *other) {
    if (system->records[other->ball].slot == NO_BALL)
        add_body(graph, system, other->ball);
    ARRAY_PUSH(
        graph->pairs,
        ((ImpactPair){(uint32_t)(body - first), (uint32_t)(system->records[other->ball].slot - first),
                      vec3_unit(other->offset),
                      closing_tolerance(system, graph->bodies.items[body].twist.linear, other->velocity),
                      .coefficient = material_between_balls(&system->shot->world).friction}));
}

// The check behind the promise that balls do not overlap.
static bool check_overlap(const System *system, uint32_t ball, const Nearby *other, Problem *problem) {
    NameBuffer first, second;
    return -other->gap <=
               OVERLAP_MAX * system_size_at(system, ball) + PENETRATION_TOLERANCES * other->tolerance ||
           FAIL(problem, "%s is squeezed %.3g deep into %s, and the solver cannot go on",
                ball_name(system->shot->balls, ball, &first), (double)-other->gap,
                ball_name(system->shot->balls, other->ball, &second));
}

// Adds the balls that touch this body and close on it. Its predicted partner counts as touching, whatever the
// gap. Each pair is added by the body that comes first, and a ball of an island has its own events.
static bool add_pairs_of(PairImpact *impact, System *system, size_t first, uint32_t body, Problem *problem) {
    const uint32_t ball = impact->graph.bodies.items[body].place, partner = partner_due(system, ball);
    const Kinematics own = system_state(system, ball, system->now);
    const size_t count = pair_search_neighbours(system, ball);
    for (const Neighbour *found = system->cells.found; found < system->cells.found + count; found++) {
        const Kinematics state = system_state(system, found->ball, system->now);
        const Vec3 offset =
            vec3_sub(vec3_sub(own.position, system->cells.shifts[found->image]), state.position);
        const real touch = system->particles[ball].radius + system->particles[found->ball].radius,
                   near = REACH_DIAMETERS * touch;
        if (vec3_dot(offset, offset) > near * near || found->ball == ball || touch == 0 ||
            system->records[found->ball].path == PATH_STEP)
            continue;
        const Nearby other =
            nearby_of(system, ball, own.twist.linear, found->ball, offset, state.twist.linear);
        if (other.gap > TOUCH_TOLERANCES * other.tolerance && other.ball != partner)
            continue;
        if (!check_overlap(system, ball, &other, problem))
            return false;
        const real closing =
            vec3_dot(offset, vec3_sub(other.velocity, own.twist.linear)) / vec3_length(offset);
        if (system->records[other.ball].slot > body &&
            ((impact->takes_predicted && other.ball == partner) ||
             closing > closing_tolerance(system, own.twist.linear, other.velocity)))
            add_pair(&impact->graph, system, first, body, &other);
    }
    return true;
}

static bool gather_clusters(PairImpact *impact, Calendar *calendar, const uint32_t *seeds, size_t count,
                            Problem *problem) {
    System *system = &calendar->system;
    ImpactGraph *graph = &impact->graph;
    impact->clusters.count = graph->bodies.count = graph->pairs.count = 0;
    Nearby partner;
    if (is_lone_pair(calendar, seeds, count, &partner)) {
        add_body(graph, system, seeds[0]);
        add_pair(graph, system, 0, 0, &partner);
        ARRAY_PUSH(impact->clusters, ((Cluster){2, 1}));
        return true;
    }
    for (const uint32_t *seed = seeds; seed < seeds + count; seed++) {
        if (system->records[*seed].slot != NO_BALL || system->records[*seed].path == PATH_NONE)
            continue;
        const size_t first = graph->bodies.count, first_pair = graph->pairs.count;
        add_body(graph, system, *seed);
        for (size_t body = first; body < graph->bodies.count; body++)
            if (!add_pairs_of(impact, system, first, (uint32_t)body, problem))
                return false;
        ARRAY_PUSH(impact->clusters,
                   ((Cluster){graph->bodies.count - first, graph->pairs.count - first_pair}));
    }
    return true;
}

// A predicted hit that is not closing must be played too, or it would be predicted for ever. But it waits for
// a second pass: a ball predicts only one of its hits, and which one must not change the outcome.
static bool gather(PairImpact *impact, Calendar *calendar, const uint32_t *seeds, size_t count,
                   Problem *problem) {
    for (int pass = 0; pass == 0 || (pass == 1 && impact->graph.pairs.count == 0); pass++) {
        impact->takes_predicted = pass == 1;
        if (!gather_clusters(impact, calendar, seeds, count, problem))
            return false;
        for (size_t i = 0; i < impact->graph.bodies.count; i++)
            calendar->system.records[impact->graph.bodies.items[i].place].slot = NO_BALL;
    }
    return true;
}

// The impact of each cluster.

typedef struct {
    real restitution;
    real slow;    // the greatest slow speed of its pairs
    bool is_slow; // all its hits are, or it is a jam
} Verdict;

// As on a seam between surfaces, the smallest restitution applies: a mixture could add energy.
static bool judge_pairs(const System *system, const ImpactGraph *cluster, Verdict *verdict,
                        Problem *problem) {
    const Coefficient law = material_between_balls(&system->shot->world).restitution;
    *verdict = (Verdict){1, 0, true};
    ARRAY_EACH(ImpactPair, pair, cluster->pairs) {
        ImpactBody *const both[] = {&cluster->bodies.items[pair->first],
                                    &cluster->bodies.items[pair->second]};
        const uint32_t balls[] = {both[0]->place, both[1]->place};
        const real closing = larger(impact_closing_speed(cluster, pair), 0),
                   speed = larger(closing, pair->tolerance), restitution = restitution_at(law, speed),
                   diameter = pair_diameter(system, balls);
        if (isnan(restitution))
            return restitution_fail(law.formula, speed, problem);
        pair->slow = slow_speed(system, balls, pair, closing, restitution);
        *verdict = (Verdict){smaller(verdict->restitution, restitution), larger(verdict->slow, pair->slow),
                             verdict->is_slow && closing <= pair->slow};
        for (int side = 0; side < 2; side++) {
            both[side]->closing = larger(both[side]->closing, closing);
            both[side]->diameter = smaller(both[side]->diameter, diameter);
        }
    }
    verdict->is_slow |= isinf(verdict->slow);
    return true;
}

// A ball that an impact has stopped is at rest, though it is left with the rounding of the speeds.
static Vec3 without_residue(Vec3 velocity, real residue) {
    return (Vec3){fabs(velocity.x) > residue ? velocity.x : 0, fabs(velocity.y) > residue ? velocity.y : 0,
                  fabs(velocity.z) > residue ? velocity.z : 0};
}

// Tells the rows, applies the law, and launches the balls. A slow hit among faster ones makes no row.
static bool strike(Calendar *calendar, ImpactGraph *cluster, real restitution, Problem *problem) {
    ImpactBody *const bodies = cluster->bodies.items, *const end = bodies + cluster->bodies.count;
    real residue = 0;
    for (const ImpactBody *body = bodies; body < end; body++)
        if (!count_hit(&calendar->system, body->place, body->closing, body->diameter, problem))
            return false;
    ARRAY_EACH(const ImpactPair, pair, cluster->pairs) {
        const ImpactBody *first = &bodies[pair->first], *second = &bodies[pair->second];
        if (impact_closing_speed(cluster, pair) > pair->slow)
            calendar_report_pair(calendar, first->place, second->place, pair->normal,
                                 vec3_sub(first->twist.linear, second->twist.linear));
        residue = larger(residue, pair->tolerance);
    }
    pair_impact_solve(cluster, restitution, calendar->system.shot->world.material.tangential);
    for (ImpactBody *body = bodies; body < end; body++) {
        body->twist.linear = without_residue(body->twist.linear, residue);
        calendar_halt(calendar, body->place);
        if (!calendar_launch(calendar, body->place, &body->twist, problem))
            return false;
    }
    return true;
}

bool pair_impact_play(PairImpact *impact, Calendar *calendar, const uint32_t *seeds, size_t count,
                      Problem *problem) {
    if (!gather(impact, calendar, seeds, count, problem))
        return false;
    ImpactGraph cluster = impact->graph; // a window on its lists
    bool has_hits = false;
    impact->pressing.count = 0;
    ARRAY_EACH(const Cluster, size, impact->clusters) {
        Verdict verdict;
        cluster.bodies.count = size->bodies, cluster.pairs.count = size->pairs;
        if (!judge_pairs(&calendar->system, &cluster, &verdict, problem) ||
            (!verdict.is_slow && !strike(calendar, &cluster, verdict.restitution, problem)))
            return false;
        for (size_t i = 0; verdict.is_slow && size->pairs > 0 && i < size->bodies; i++)
            ARRAY_PUSH(impact->pressing, ((SlowHit){cluster.bodies.items[i].place, verdict.slow}));
        has_hits |= !verdict.is_slow;
        cluster.bodies.items += size->bodies, cluster.pairs.items += size->pairs;
    }
    impact->pressing.count = has_hits ? 0 : impact->pressing.count;
    return true;
}

void pair_impact_free(PairImpact *impact) {
    free(impact->graph.bodies.items);
    free(impact->graph.pairs.items);
    free(impact->clusters.items);
    free(impact->pressing.items);
}

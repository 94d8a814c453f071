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
static inline real pair_diameter(real radius, real other) {
    return radius > 0 && other > 0 ? 2 * smaller(radius, other) : 2 * (radius + other);
}

typedef struct {
    uint32_t balls[2];
    Vec3 normal; // towards the first
    real closing;
    real tolerance; // the rounding in that
    real restitution;
} PairHit;

static real travel_since_last_hit(const System *system, uint32_t ball, real closing) {
    return closing * (system->now - system->records[ball].last_hit);
}

static Vec3 acceleration_of(const System *system, uint32_t ball) {
    Trajectory path;
    system_path_ahead(system, ball, &path);
    return trajectory_acceleration(&path, 0);
}

static real pressing_between(const System *system, const PairHit *hit) {
    if (system->records[hit->balls[0]].path == PATH_FREE_FALL &&
        system->records[hit->balls[1]].path == PATH_FREE_FALL)
        return 0;
    return larger(
        vec3_dot(vec3_sub(acceleration_of(system, hit->balls[1]), acceleration_of(system, hit->balls[0])),
                 hit->normal),
        0);
}

// A rattle that nothing feeds or wears down stays exact for as long as it has any room.
static bool is_jam(const System *system, const PairHit *hit, real close_hits, real weight) {
    const BallRecord *first = &system->records[hit->balls[0]], *second = &system->records[hit->balls[1]];
    const real ratio = system_ball(system, hit->balls[0])->mass / system_ball(system, hit->balls[1])->mass,
               exact = PI * sqrt(larger(ratio, 1 / ratio));
    const bool is_coarse = system_is_coarse(system, hit->balls[0]) || system_is_coarse(system, hit->balls[1]),
               is_ideal = hit->restitution == 1 &&
                          material_between_balls(&system->shot->world).friction == 0 && weight == 0 &&
                          !first->is_driven && !second->is_driven;
    return smaller(first->tight_hits, second->tight_hits) >=
               smaller(exact + (is_coarse ? COARSE_JAM_HITS : JAM_TIGHT_HITS), UINT16_MAX) ||
           (!is_ideal && close_hits >= exact + (is_coarse ? COARSE_JAM_HITS : JAM_CLOSE_HITS));
}

// The speed up to which this hit has no rebound. In a jam, no speed has one.
static real slow_speed(const System *system, const PairHit *hit) {
    const real diameter = pair_diameter(system->particles[hit->balls[0]].radius,
                                        system->particles[hit->balls[1]].radius),
               weight = fabs(vec3_dot(system->shot->world.gravity, hit->normal));
    real close_hits = INFINITY;
    bool is_coarse = false;
    for (int i = 0; i < 2; i++) {
        const bool is_close =
            travel_since_last_hit(system, hit->balls[i], hit->closing) < CLOSE_TRAVEL * diameter;
        close_hits = smaller(close_hits, is_close ? (real)system->records[hit->balls[i]].close_hits + 1 : 0);
        is_coarse |= system_is_coarse(system, hit->balls[i]);
    }
    if (close_hits > 0 && is_jam(system, hit, close_hits, weight))
        return INFINITY;
    const real pressing =
        larger(pressing_between(system, hit), is_coarse || close_hits >= PRESSING_HITS ? weight : 0);
    if (pressing == 0)
        return hit->closing <= hit->tolerance && system->off_free_fall > 0 ? 2 * hit->tolerance : -INFINITY;
    const real share =
        is_coarse ? SLOW_SHARE_MAX
                  : smaller(ldexp(SLOW_SHARE, (int)smaller(close_hits, REAL_BITS) / 2), SLOW_SHARE_MAX);
    return larger(share * sqrt(pressing * diameter), 2 * hit->tolerance);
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

static uint32_t partner_due(const System *system, uint32_t ball) {
    const PairEvent *hit = &system->records[ball].hit;
    return system_has_come(system, hit->time) && !system_is_stale(system, hit) ? hit->partner : NO_BALL;
}

static Nearby nearby_of(const System *system, uint32_t ball, Vec3 velocity, uint32_t other, Vec3 offset,
                        Vec3 other_velocity) {
    const Particle *a = &system->particles[ball], *b = &system->particles[other];
    return (Nearby){other, offset, other_velocity, vec3_length(offset) - (a->radius + b->radius),
                    gap_tolerance(system, a, b, vec3_sub(velocity, other_velocity))};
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

// Lists the balls whose gap to this one is no more than rounding, and `partner` whatever its gap.
static void find_touching(const System *system, const Striker *striker, uint32_t partner, Nearbys *found) {
    const uint32_t ball = striker->ball;
    const Particle *own = &system->particles[ball];
    const size_t count = pair_search_neighbours(system, ball);
    found->count = 0;
    for (const Neighbour *other = system->cells.found; other < system->cells.found + count; other++) {
        const Particle *particle = &system->particles[other->ball];
        const Kinematics state = system_state(system, other->ball, system->now);
        const Vec3 offset =
            vec3_sub(vec3_sub(striker->position, system->cells.shifts[other->image]), state.position);
        const real touch = own->radius + particle->radius, near = REACH_DIAMETERS * touch;
        if (vec3_dot(offset, offset) > near * near || other->ball == ball || touch == 0)
            continue;
        const Nearby nearby =
            nearby_of(system, ball, striker->incoming, other->ball, offset, state.twist.linear);
        if (nearby.gap <= TOUCH_TOLERANCES * nearby.tolerance || other->ball == partner)
            ARRAY_PUSH(*found, nearby);
    }
}

static void add_striker(PairImpact *impact, System *system, uint32_t ball) {
    const Kinematics state = system_state(system, ball, system->now);
    const Ball *own = system_ball(system, ball);
    system->records[ball].slot = (uint32_t)impact->strikers.count;
    ARRAY_PUSH(impact->strikers, ((Striker){ball, state.position, state.twist.linear, 0, INFINITY}));
    ARRAY_PUSH(impact->graph.bodies, ((ImpactBody){state.twist, 1 / own->mass, .inertia = inertia_of(own)}));
}

static void add_pair(PairImpact *impact, System *system, size_t first_striker, uint32_t striker,
                     const Nearby *other) {
    if (system->records[other->ball].slot == NO_BALL)
        add_striker(impact, system, other->ball);
    const ImpactPair pair = {
        (uint32_t)(striker - first_striker), (uint32_t)(system->records[other->ball].slot - first_striker),
        vec3_unit(other->offset),
        .tolerance = closing_tolerance(system, impact->strikers.items[striker].incoming, other->velocity),
        .coefficient = material_between_balls(&system->shot->world).friction};
    ARRAY_PUSH(impact->graph.pairs, pair);
}

// The check behind the promise that balls do not overlap.
static bool check_overlap(const System *system, const Striker *striker, const Nearby *other,
                          Problem *problem) {
    NameBuffer first, second;
    return -other->gap <= OVERLAP_MAX * system_size_at(system, striker->ball) +
                              PENETRATION_TOLERANCES * other->tolerance ||
           FAIL(problem, "%s is squeezed %.3g deep into %s, and the solver cannot go on",
                ball_name(system->shot->balls, striker->ball, &first), (double)-other->gap,
                ball_name(system->shot->balls, other->ball, &second));
}

// Each pair is added by the striker that comes first. A ball of an island has its own events.
static bool add_pairs_of(PairImpact *impact, System *system, size_t first_striker, uint32_t index,
                         Problem *problem) {
    const Striker striker = impact->strikers.items[index];
    const uint32_t partner = partner_due(system, striker.ball);
    find_touching(system, &striker, partner, &impact->nearby);
    ARRAY_EACH(const Nearby, other, impact->nearby) {
        if (system->records[other->ball].path == PATH_STEP)
            continue;
        const real closing =
            vec3_dot(other->offset, vec3_sub(other->velocity, striker.incoming)) / vec3_length(other->offset);
        if (!check_overlap(system, &striker, other, problem))
            return false;
        if (system->records[other->ball].slot > index &&
            ((impact->takes_predicted && other->ball == partner) ||
             closing > closing_tolerance(system, striker.incoming, other->velocity)))
            add_pair(impact, system, first_striker, index, other);
    }
    return true;
}

static bool gather_cluster(PairImpact *impact, System *system, uint32_t seed, Problem *problem) {
    const size_t first_striker = impact->strikers.count, first_pair = impact->graph.pairs.count;
    add_striker(impact, system, seed);
    for (size_t i = first_striker; i < impact->strikers.count; i++)
        if (!add_pairs_of(impact, system, first_striker, (uint32_t)i, problem))
            return false;
    ARRAY_PUSH(impact->clusters,
               ((Cluster){impact->strikers.count - first_striker, impact->graph.pairs.count - first_pair}));
    return true;
}

static bool gather_clusters(PairImpact *impact, Calendar *calendar, const uint32_t *seeds, size_t count,
                            Problem *problem) {
    System *system = &calendar->system;
    impact->strikers.count = impact->clusters.count = impact->graph.bodies.count = impact->graph.pairs.count =
        0;
    Nearby partner;
    if (is_lone_pair(calendar, seeds, count, &partner)) {
        add_striker(impact, system, seeds[0]);
        add_pair(impact, system, 0, 0, &partner);
        ARRAY_PUSH(impact->clusters, ((Cluster){2, 1}));
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        const BallRecord *record = &system->records[seeds[i]];
        if (record->slot == NO_BALL && record->path != PATH_NONE &&
            !gather_cluster(impact, system, seeds[i], problem))
            return false;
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
        for (size_t i = 0; i < impact->strikers.count; i++)
            calendar->system.records[impact->strikers.items[i].ball].slot = NO_BALL;
    }
    return true;
}

// The impact of each cluster.

// One cluster's part of the lists.
typedef struct {
    Calendar *calendar;
    ImpactGraph graph;
    Striker *strikers;
} ClusterView;

typedef struct {
    real restitution;
    real slow;    // the greatest slow speed of its pairs
    bool is_slow; // all its hits are, or it is a jam
} Verdict;

// As on a seam between surfaces, the smallest restitution applies: a mixture could add energy.
static bool judge_pairs(const ClusterView *view, real *slow, Verdict *verdict, Problem *problem) {
    const System *system = &view->calendar->system;
    const Coefficient restitution = material_between_balls(&system->shot->world).restitution;
    *verdict = (Verdict){1, 0, true};
    for (size_t i = 0; i < view->graph.pairs.count; i++) {
        const ImpactPair *pair = &view->graph.pairs.items[i];
        Striker *const both[] = {&view->strikers[pair->first], &view->strikers[pair->second]};
        const real closing = larger(impact_closing_speed(&view->graph, pair), 0),
                   speed = larger(closing, pair->tolerance);
        const PairHit hit = {{both[0]->ball, both[1]->ball},
                             pair->normal,
                             closing,
                             pair->tolerance,
                             restitution_at(restitution, speed)};
        if (isnan(hit.restitution))
            return restitution_fail(restitution.formula, speed, problem);
        slow[i] = slow_speed(system, &hit);
        *verdict = (Verdict){smaller(verdict->restitution, hit.restitution), larger(verdict->slow, slow[i]),
                             verdict->is_slow && closing <= slow[i]};
        const real diameter =
            pair_diameter(system->particles[hit.balls[0]].radius, system->particles[hit.balls[1]].radius);
        for (int side = 0; side < 2; side++)
            both[side]->closing = larger(both[side]->closing, closing),
            both[side]->diameter = smaller(both[side]->diameter, diameter);
    }
    verdict->is_slow |= isinf(verdict->slow);
    return true;
}

// A ball that an impact has stopped is at rest, though it is left with the rounding of the speeds.
static Vec3 without_residue(Vec3 velocity, real residue) {
    return (Vec3){fabs(velocity.x) > residue ? velocity.x : 0, fabs(velocity.y) > residue ? velocity.y : 0,
                  fabs(velocity.z) > residue ? velocity.z : 0};
}

static bool launch_strikers(const ClusterView *view, Problem *problem) {
    Calendar *calendar = view->calendar;
    real residue = 0;
    for (size_t i = 0; i < view->graph.pairs.count; i++)
        residue = larger(residue, view->graph.pairs.items[i].tolerance);
    for (size_t i = 0; i < view->graph.bodies.count; i++) {
        const uint32_t ball = view->strikers[i].ball;
        Twist twist = view->graph.bodies.items[i].twist;
        twist.linear = without_residue(twist.linear, residue);
        calendar_halt(calendar, ball);
        if (!calendar_launch(calendar, ball, &twist, problem))
            return false;
    }
    return true;
}

// A slow hit among others makes no row.
static bool solve_hits(const ClusterView *view, const real *slow, real restitution, Problem *problem) {
    Calendar *calendar = view->calendar;
    for (const Striker *striker = view->strikers; striker < view->strikers + view->graph.bodies.count;
         striker++)
        if (!count_hit(&calendar->system, striker->ball, striker->closing, striker->diameter, problem))
            return false;
    for (size_t i = 0; i < view->graph.pairs.count; i++) {
        const ImpactPair *pair = &view->graph.pairs.items[i];
        const Striker *first = &view->strikers[pair->first], *second = &view->strikers[pair->second];
        if (impact_closing_speed(&view->graph, pair) > slow[i])
            calendar_report_pair(calendar, first->ball, second->ball, pair->normal,
                                 vec3_sub(first->incoming, second->incoming));
    }
    pair_impact_solve(&(ImpactGraph){view->graph.bodies, view->graph.pairs}, restitution,
                      calendar->system.shot->world.material.tangential);
    return launch_strikers(view, problem);
}

bool pair_impact_play(PairImpact *impact, Calendar *calendar, const uint32_t *seeds, size_t count,
                      Problem *problem) {
    if (!gather(impact, calendar, seeds, count, problem))
        return false;
    ARRAY_RESERVE(impact->slow, impact->graph.pairs.count);
    ClusterView view = {calendar, impact->graph, impact->strikers.items};
    bool has_hits = false;
    impact->pressing.count = 0;
    ARRAY_EACH(const Cluster, cluster, impact->clusters) {
        Verdict verdict;
        view.graph.bodies.count = cluster->strikers;
        view.graph.pairs.count = cluster->pairs;
        if (!judge_pairs(&view, impact->slow.items, &verdict, problem) ||
            (!verdict.is_slow && !solve_hits(&view, impact->slow.items, verdict.restitution, problem)))
            return false;
        for (size_t i = 0; verdict.is_slow && cluster->pairs > 0 && i < cluster->strikers; i++)
            ARRAY_PUSH(impact->pressing, ((SlowHit){view.strikers[i].ball, verdict.slow}));
        has_hits |= !verdict.is_slow;
        view.graph.bodies.items += cluster->strikers;
        view.graph.pairs.items += cluster->pairs;
        view.strikers += cluster->strikers;
    }
    impact->pressing.count = has_hits ? 0 : impact->pressing.count;
    return true;
}

void pair_impact_free(PairImpact *impact) {
    free(impact->graph.bodies.items);
    free(impact->graph.pairs.items);
    free(impact->strikers.items);
    free(impact->clusters.items);
    free(impact->slow.items);
    free(impact->pressing.items);
    free(impact->nearby.items);
}

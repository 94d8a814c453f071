#include "run/balls/pair_impact.h"

#include "run/balls/pair_search.h"
#include "scene/period.h"

// The law.

// Conjugate gradients need a step for each pair, and start again whenever a pair lets go.
enum { STEPS_PER_PAIR = 16, STEPS_MORE = 64 };

// Friction at one pair changes the slip at the next. Each sweep takes energy out, so stopping early is safe.
enum { FRICTION_SWEEPS_MAX = 64 };

static inline real impact_closing_speed(const ImpactPair *pair) {
    const Vec3 other = vec3_add(pair->second->state.twist.linear, pair->surface);
    return vec3_dot(pair->normal, vec3_sub(other, pair->first->state.twist.linear));
}

// (1 / m1 + 1 / m2) n.n. The factor n.n is 1 but for rounding, which would else change the energy the same
// way at every hit.
static real inverse_normal_mass(const ImpactPair *pair) {
    return (pair->first->inverse_mass + pair->second->inverse_mass) * vec3_dot(pair->normal, pair->normal);
}

static void push_apart(ImpactPair *pair, real impulse) {
    Twist *a = &pair->first->state.twist, *b = &pair->second->state.twist;
    a->linear = vec3_madd_or_zero(a->linear, pair->normal, impulse * pair->first->inverse_mass);
    b->linear = vec3_madd_or_zero(b->linear, pair->normal, -impulse * pair->second->inverse_mass);
    pair->impulse += impulse;
}

// The sum of m u^2 over the free pairs, which close at speeds u. It is 0 if all are within their tolerance.
static real residual_norm(const ImpactPairs *pairs) {
    real sum = 0;
    bool settled = true;
    ARRAY_EACH(const ImpactPair, pair, *pairs) {
        const real closing = pair->is_free ? impact_closing_speed(pair) : 0;
        sum += closing * closing / inverse_normal_mass(pair);
        settled &= fabs(closing) <= pair->tolerance / 2;
    }
    return settled ? 0 : sum;
}

// The next direction of search, which keeps this share of the last. Returns the curvature along it: the sum
// of J.J / m, for the impulse J that it gives each body.
static real turn_direction(ImpactPairs *pairs, real share) {
    ARRAY_EACH(ImpactPair, pair, *pairs) {
        RigidBody *first = pair->first, *second = pair->second;
        const real descent = impact_closing_speed(pair) / inverse_normal_mass(pair);
        pair->direction = pair->is_free ? descent + share * pair->direction : 0;
        first->response = vec3_madd(first->response, pair->normal, pair->direction);
        second->response = vec3_madd(second->response, pair->normal, -pair->direction);
    }
    real curvature = 0;
    ARRAY_EACH(const ImpactPair, pair, *pairs) {
        RigidBody *first = pair->first, *second = pair->second;
        curvature += first->inverse_mass * vec3_dot(first->response, first->response);
        curvature += second->inverse_mass * vec3_dot(second->response, second->response);
        first->response = second->response = VEC3_ZERO;
    }
    return curvature;
}

// Goes as much of this way as leaves no impulse negative. False if that is not all of it.
static bool take_step(ImpactPairs *pairs, real wanted) {
    real step = wanted;
    ARRAY_EACH(const ImpactPair, pair, *pairs)
        if (pair->direction < 0)
            step = smaller(step, -pair->impulse / pair->direction);
    ARRAY_EACH(ImpactPair, pair, *pairs) {
        const real impulse = step * pair->direction;
        push_apart(pair, -impulse >= (1 - ROUNDING) * pair->impulse ? -pair->impulse : impulse);
    }
    return step == wanted;
}

// The least pushes that leave no pair closing, by conjugate gradients with bounds (Polyak 1969). They treat
// all the pairs alike, and so keep any symmetry.
static void compress(ImpactPairs *pairs) {
    real norm = 0, last_norm = INFINITY;
    for (size_t steps = STEPS_PER_PAIR * pairs->count + STEPS_MORE; steps > 0; steps--) {
        if (norm == 0) {
            ARRAY_EACH(ImpactPair, pair, *pairs) {
                pair->is_free = pair->impulse > 0 || impact_closing_speed(pair) > pair->tolerance / 2;
                pair->direction = 0;
            }
            norm = residual_norm(pairs), last_norm = INFINITY;
        }
        const real curvature = norm > 0 ? turn_direction(pairs, norm / last_norm) : 0;
        if (!(curvature > 0))
            return;
        last_norm = norm;
        norm = take_step(pairs, norm / curvature) ? residual_norm(pairs) : 0;
    }
}

static void rub(const ImpactPair *pair, Vec3 impulse) {
    RigidBody *first = pair->first, *second = pair->second;
    const Twist on_first = twist_of_impulse(impulse, pair->normal, first->inertia),
                on_second = twist_of_impulse(impulse, vec3_scale(pair->normal, -1), second->inertia);
    first->state.twist = twist_madd(first->state.twist, on_first, first->inverse_mass);
    second->state.twist = twist_madd(second->state.twist, on_second, -second->inverse_mass);
}

// A ball's mass is split among its pairs, so that all of them can act at once without overshooting.
static real inverse_shared_mass(const RigidBody *body) {
    return (real)body->contacts * body->inverse_mass * inverse_tangential_mass(body->inertia);
}

static inline Vec3 impact_slip(const ImpactPair *pair) {
    const RigidBody *first = pair->first, *second = pair->second;
    const Twist other = {vec3_add(second->state.twist.linear, pair->surface), second->state.twist.angular};
    return vec3_sub(twist_tangential(first->state.twist, pair->normal, first->inertia),
                    twist_tangential(other, vec3_scale(pair->normal, -1), second->inertia));
}

// The impulse of friction F that would stop the slip, within Coulomb's limit |F| <= coefficient P. Sets the
// step to that from the F so far, and is true if the step is more than rounding.
static bool find_friction_step(ImpactPair *pair, real coefficient) {
    const real inverse_mass = inverse_shared_mass(pair->first) + inverse_shared_mass(pair->second),
               most = coefficient * pair->impulse;
    const Vec3 wanted = vec3_madd(pair->friction, impact_slip(pair), -1 / inverse_mass);
    const real size = vec3_length(wanted);
    pair->friction_step = vec3_sub(size > most ? vec3_scale(wanted, most / size) : wanted, pair->friction);
    return vec3_length(pair->friction_step) >
           larger(ROUNDING * smaller(size, most), pair->tolerance / inverse_mass);
}

// As on a surface, a grip turns the slip s into -tangential s, if Coulomb's limit allows.
static void apply_friction(ImpactPairs *pairs, real tangential) {
    ARRAY_EACH(const ImpactPair, pair, *pairs)
        pair->first->contacts = pair->second->contacts = 0;
    ARRAY_EACH(const ImpactPair, pair, *pairs) {
        pair->first->contacts++;
        pair->second->contacts++;
    }
    bool slips = true;
    for (int sweeps = pairs->count > 1 ? FRICTION_SWEEPS_MAX : 1; slips && sweeps > 0; sweeps--) {
        slips = false;
        ARRAY_EACH(ImpactPair, pair, *pairs)
            slips |= find_friction_step(pair, pair->coefficient / (1 + tangential));
        ARRAY_EACH(ImpactPair, pair, *pairs) {
            rub(pair, pair->friction_step);
            pair->friction = vec3_add(pair->friction, pair->friction_step);
        }
    }
    for (size_t i = 0; tangential > 0 && i < pairs->count; i++)
        rub(&pairs->items[i], vec3_scale(pairs->items[i].friction, tangential));
}

// Poisson's two phases: the impulses P that stop all the closing, and then e P more. For a lone pair that
// closes at u, the sum is (1 + e) u / (1 / m1 + 1 / m2).
void pair_impact_solve(ImpactPairs *pairs, real restitution, real tangential) {
    if (pairs->count == 1) {
        ImpactPair *pair = pairs->items;
        push_apart(pair,
                   (1 + restitution) * larger(impact_closing_speed(pair), 0) / inverse_normal_mass(pair));
    } else {
        compress(pairs);
        ARRAY_EACH(ImpactPair, pair, *pairs)
            push_apart(pair, restitution * pair->impulse);
    }
    bool has_friction = false;
    ARRAY_EACH(const ImpactPair, pair, *pairs)
        has_friction |= pair->coefficient > 0;
    if (has_friction)
        apply_friction(pairs, tangential);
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
static inline real pair_diameter(const ImpactPair *pair) {
    const real radius = pair->first->radius, other = pair->second->radius;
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
static bool is_jam(const System *system, const uint32_t balls[2], bool is_lossless, real close_hits,
                   real weight) {
    const BallRecord *first = &system->records[balls[0]], *second = &system->records[balls[1]];
    const real ratio = system_ball(system, balls[0])->mass / system_ball(system, balls[1])->mass,
               exact = PI * sqrt(larger(ratio, 1 / ratio));
    const bool is_coarse = system_is_coarse(system, balls[0]) || system_is_coarse(system, balls[1]),
               is_ideal = is_lossless && weight == 0 && !first->is_driven && !second->is_driven;
    return smaller(first->tight_hits, second->tight_hits) >=
               smaller(exact + (is_coarse ? COARSE_JAM_HITS : JAM_TIGHT_HITS), UINT16_MAX) ||
           (!is_ideal && close_hits >= exact + (is_coarse ? COARSE_JAM_HITS : JAM_CLOSE_HITS));
}

// The speed up to which this hit has no rebound. In a jam, no speed has one.
static real slow_speed(const System *system, const uint32_t balls[2], const ImpactPair *pair, real closing,
                       real restitution) {
    const real diameter = pair_diameter(pair),
               weight = fabs(vec3_dot(system->shot->world.gravity, pair->normal));
    real close_hits = INFINITY;
    bool is_coarse = false;
    for (int i = 0; i < 2; i++) {
        const bool is_close = travel_since_last_hit(system, balls[i], closing) < CLOSE_TRAVEL * diameter;
        close_hits = smaller(close_hits, is_close ? (real)system->records[balls[i]].close_hits + 1 : 0);
        is_coarse |= system_is_coarse(system, balls[i]);
    }
    if (close_hits > 0 &&
        is_jam(system, balls, restitution == 1 && pair->coefficient == 0, close_hits, weight))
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

// For each ball that rebounds. Fails if it rattles without end.
static bool count_hit(System *system, const StruckBall *hit, Problem *problem) {
    const uint32_t ball = hit->body.ball;
    BallRecord *record = &system->records[ball];
    const real travel = travel_since_last_hit(system, ball, hit->closing);
    const bool is_close = travel < CLOSE_TRAVEL * hit->diameter;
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

// The ball may have a body already.
static RigidBody *add_body(PairImpact *impact, System *system, uint32_t ball) {
    uint32_t *slot = &system->records[ball].slot;
    if (*slot == NO_BALL) {
        *slot = (uint32_t)impact->struck.count++;
        impact->struck.items[*slot] =
            (StruckBall){system_body(system, ball, system->now), .diameter = INFINITY};
    }
    return &impact->struck.items[*slot].body;
}

// The offset is from the other ball's centre to this one's.
static void add_pair(PairImpact *impact, System *system, uint32_t ball, uint32_t other, Vec3 offset) {
    RigidBody *first = add_body(impact, system, ball), *second = add_body(impact, system, other);
    const real tolerance = closing_tolerance(system, first->state.twist.linear, second->state.twist.linear);
    ARRAY_PUSH(impact->pairs, ((ImpactPair){first, second, vec3_unit(offset), .tolerance = tolerance}));
}

// Nearly every hit is of two balls alone, and knowing that saves a look at their neighbours. Any other pair
// that closed now would be due for one of its balls, or would have tied in a search. False if it is in doubt.
static bool add_lone_pair(PairImpact *impact, Calendar *calendar, const uint32_t *seeds, size_t count) {
    System *system = &calendar->system;
    const uint32_t ball = seeds[0], other = partner_due(system, ball);
    if (other == NO_BALL || system->records[ball].hit_may_tie || system->records[other].hit_may_tie ||
        !(count == 1 || (count == 2 && seeds[1] == other && partner_due(system, other) == ball)))
        return false;
    const Kinematics own = system_state(system, ball, system->now),
                     far = system_state(system, other, system->now);
    const Vec3 velocity = vec3_sub(far.twist.linear, own.twist.linear);
    Vec3 offset = vec3_sub(own.position, far.position);
    if (vec3_largest(offset) > system->reach)
        offset = period_wrap(system->period, offset);
    const Particle *a = &system->particles[ball], *b = &system->particles[other];
    const real closing = vec3_dot(offset, velocity) / system->reach,
               gap = vec3_length(offset) - (a->radius + b->radius);
    const bool is_alone = closing > 0 && fabs(gap) <= gap_tolerance(system, a, b, velocity) &&
                          calendar_next(calendar).time - system->now > tie_window(system, a, 0, closing);
    if (is_alone)
        add_pair(impact, system, ball, other, offset);
    return is_alone;
}

// The check behind the promise that balls do not overlap.
static bool check_overlap(const System *system, uint32_t ball, uint32_t other, real depth, real rounding,
                          Problem *problem) {
    NameBuffer first, second;
    return depth <= OVERLAP_MAX * system_size_at(system, ball) + PENETRATION_TOLERANCES * rounding ||
           FAIL(problem, "%s is squeezed %.3g deep into %s, and the solver cannot go on",
                ball_name(system->shot->balls, ball, &first), (double)depth,
                ball_name(system->shot->balls, other, &second));
}

// Adds the balls that touch this one and close on it. Its predicted partner counts as touching, whatever the
// gap, and with `takes_predicted` as closing too. Each pair is added by the ball that became a body first,
// and a ball of an island has its own events.
static bool add_pairs_of(PairImpact *impact, System *system, uint32_t ball, bool takes_predicted,
                         Problem *problem) {
    const uint32_t partner = partner_due(system, ball);
    const Kinematics own = system_state(system, ball, system->now);
    const size_t count = pair_search_neighbours(system, ball);
    for (const Neighbour *found = system->cells.found; found < system->cells.found + count; found++) {
        const uint32_t other = found->ball;
        const Kinematics far = system_state(system, other, system->now);
        const Vec3 offset =
                       vec3_sub(vec3_sub(own.position, system->cells.shifts[found->image]), far.position),
                   velocity = vec3_sub(far.twist.linear, own.twist.linear);
        const real touch = touching_distance(system, ball, other), near = REACH_DIAMETERS * touch;
        if (vec3_dot(offset, offset) > near * near || other == ball || touch == 0 ||
            system->records[other].path == PATH_STEP)
            continue;
        const real distance = vec3_length(offset),
                   rounding =
                       gap_tolerance(system, &system->particles[ball], &system->particles[other], velocity);
        if (distance - touch > TOUCH_TOLERANCES * rounding && other != partner)
            continue;
        if (!check_overlap(system, ball, other, touch - distance, rounding, problem))
            return false;
        if (system->records[other].slot > system->records[ball].slot &&
            ((takes_predicted && other == partner) ||
             vec3_dot(offset, velocity) / distance >
                 closing_tolerance(system, own.twist.linear, far.twist.linear)))
            add_pair(impact, system, ball, other, offset);
    }
    return true;
}

// The impact of each cluster: the balls that closing pairs join to one another.

// A ball that an impact has stopped is at rest, though it is left with the rounding of the speeds.
static Vec3 without_residue(Vec3 velocity, real residue) {
    return (Vec3){fabs(velocity.x) > residue ? velocity.x : 0, fabs(velocity.y) > residue ? velocity.y : 0,
                  fabs(velocity.z) > residue ? velocity.z : 0};
}

// Tells the rows, and applies the law to the bodies from the first on. A slow hit among faster ones makes no
// row.
static bool rebound(PairImpact *impact, Calendar *calendar, size_t first, real restitution,
                    Problem *problem) {
    for (size_t i = first; i < impact->struck.count; i++)
        if (!count_hit(&calendar->system, &impact->struck.items[i], problem))
            return false;
    real residue = 0;
    ARRAY_EACH(const ImpactPair, pair, impact->pairs) {
        if (impact_closing_speed(pair) > pair->slow)
            calendar_report_pair(calendar, pair->first, pair->second, pair->normal);
        residue = larger(residue, pair->tolerance);
    }
    pair_impact_solve(&impact->pairs, restitution, calendar->system.shot->world.material.tangential);
    for (size_t i = first; i < impact->struck.count; i++) {
        Twist *twist = &impact->struck.items[i].body.state.twist;
        twist->linear = without_residue(twist->linear, residue);
        impact->struck.items[i].rebounds = true;
    }
    return true;
}

// Gives a pair the friction of its own slip before the hit.
static bool follow_slip(ImpactPair *pair, const World *world, Problem *problem) {
    const real slip = larger(vec3_length(impact_slip(pair)), pair->tolerance);
    pair->coefficient = material_between_balls(world, slip).friction;
    return ball_friction_check(world, slip, problem);
}

// The cluster rebounds, unless all its hits are slow or it is a jam. As on a seam between surfaces, the
// smallest restitution applies: a mixture could add energy.
static bool strike_cluster(PairImpact *impact, Calendar *calendar, size_t first, Problem *problem) {
    const System *system = &calendar->system;
    const World *world = &system->shot->world;
    const Material material = material_between_balls(world, 0);
    real least_restitution = 1, slow = 0;
    bool is_fast = false;
    ARRAY_EACH(ImpactPair, pair, impact->pairs) {
        const uint32_t balls[] = {pair->first->ball, pair->second->ball};
        pair->coefficient = material.friction;
        if (ball_friction_varies(world) && !follow_slip(pair, world, problem))
            return false;
        const real closing = larger(impact_closing_speed(pair), 0), speed = larger(closing, pair->tolerance),
                   restitution = restitution_at(material.restitution, speed);
        if (isnan(restitution))
            return restitution_fail(material.restitution.formula, speed, problem);
        pair->slow = slow_speed(system, balls, pair, closing, restitution);
        least_restitution = smaller(least_restitution, restitution);
        slow = larger(slow, pair->slow);
        is_fast |= closing > pair->slow;
        for (int side = 0; side < 2; side++) {
            StruckBall *hit = &impact->struck.items[system->records[balls[side]].slot];
            hit->closing = larger(hit->closing, closing);
            hit->diameter = smaller(hit->diameter, pair_diameter(pair));
        }
    }
    if (is_fast && isfinite(slow))
        return rebound(impact, calendar, first, least_restitution, problem);
    for (size_t i = first; i < impact->struck.count; i++)
        impact->struck.items[i].slow = slow;
    return true;
}

// Each seed's cluster is gathered breadth first.
static bool strike_clusters(PairImpact *impact, Calendar *calendar, const uint32_t *seeds, size_t count,
                            bool takes_predicted, Problem *problem) {
    System *system = &calendar->system;
    for (const uint32_t *seed = seeds; seed < seeds + count; seed++) {
        if (system->records[*seed].slot != NO_BALL || system->records[*seed].path == PATH_NONE)
            continue;
        const size_t first = impact->struck.count;
        add_body(impact, system, *seed);
        impact->pairs.count = 0;
        for (size_t i = first; i < impact->struck.count; i++)
            if (!add_pairs_of(impact, system, impact->struck.items[i].body.ball, takes_predicted, problem))
                return false;
        if (impact->pairs.count == 0) {
            impact->struck.count = first;
            system->records[*seed].slot = NO_BALL;
        } else if (!strike_cluster(impact, calendar, first, problem))
            return false;
    }
    return true;
}

// A predicted hit that is not closing must be played too, or it would be predicted for ever. But it waits for
// a second pass: a ball predicts only one of its hits, and which one must not change the outcome. For the
// same reason, no path changes until all the clusters are solved.
bool pair_impact_play(PairImpact *impact, Calendar *calendar, const uint32_t *seeds, size_t count,
                      Problem *problem) {
    ARRAY_RESERVE(impact->struck, calendar->system.count);
    impact->struck.count = impact->pairs.count = 0;
    if (add_lone_pair(impact, calendar, seeds, count) && !strike_cluster(impact, calendar, 0, problem))
        return false;
    for (int pass = 0; pass < 2 && impact->struck.count == 0; pass++)
        if (!strike_clusters(impact, calendar, seeds, count, pass == 1, problem))
            return false;
    bool has_rebound = false;
    ARRAY_EACH(const StruckBall, hit, impact->struck) {
        calendar->system.records[hit->body.ball].slot = NO_BALL;
        if (!hit->rebounds)
            continue;
        has_rebound = true;
        calendar_halt(calendar, hit->body.ball);
        if (!calendar_launch(calendar, hit->body.ball, &hit->body.state.twist, problem))
            return false;
    }
    if (has_rebound)
        impact->struck.count = 0;
    return true;
}

void pair_impact_free(PairImpact *impact) {
    free(impact->struck.items);
    free(impact->pairs.items);
}

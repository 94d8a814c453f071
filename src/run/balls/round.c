#include "run/balls/round.h"

#include "run/balls/chatter.h"

#include <stdlib.h>

// Relative to the size of the scene: within the promised overlap.
#define OVERLAP_MAX 6e-10

// A part of the round's lists.
typedef struct {
    Courses *courses;
    ImpactGraph graph;
    Striker *strikers;
} ClusterView;

static void add_striker(Round *round, System *system, uint32_t ball) {
    const Kinematics state = system_state(system, ball, system->now);
    const Ball *own = system_ball(system, ball);
    system->records[ball].member = (uint32_t)round->strikers.count;
    ARRAY_PUSH(round->strikers, ((Striker){ball, state.position, state.twist.linear, 0, INFINITY}));
    ARRAY_PUSH(round->graph.bodies, ((ImpactBody){state.twist, 1 / own->mass, .inertia = inertia_of(own)}));
}

static void add_pair(Round *round, System *system, size_t first_striker, uint32_t striker,
                     const Nearby *other) {
    if (system->records[other->ball].member == NO_BALL)
        add_striker(round, system, other->ball);
    const ImpactPair pair = {
        (uint32_t)(striker - first_striker), (uint32_t)(system->records[other->ball].member - first_striker),
        vec3_unit(other->offset),
        .tolerance = closing_tolerance(system, round->strikers.items[striker].incoming, other->velocity),
        .coefficient = material_between_balls(&system->shot->world).friction};
    ARRAY_PUSH(round->graph.pairs, pair);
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

static uint32_t partner_due(const System *system, uint32_t ball) {
    const PairEvent *hit = &system->records[ball].hit;
    return system_has_come(system, hit->time) && !system_is_stale(system, hit) ? hit->partner : NO_BALL;
}

// Each pair is added by the striker that comes first. A ball of an island has its own events.
static bool add_pairs_of(Round *round, System *system, size_t first_striker, uint32_t index,
                         Problem *problem) {
    const Striker striker = round->strikers.items[index];
    const uint32_t partner = partner_due(system, striker.ball);
    nearby_find(system, striker.ball, striker.position, partner, &round->nearby);
    ARRAY_EACH(const Nearby, other, round->nearby) {
        if (system->records[other->ball].path == PATH_STEP)
            continue;
        const real closing =
            vec3_dot(other->offset, vec3_sub(other->velocity, striker.incoming)) / vec3_length(other->offset);
        if (!check_overlap(system, &striker, other, problem))
            return false;
        if (system->records[other->ball].member > index &&
            ((round->takes_foreseen && other->ball == partner) ||
             closing > closing_tolerance(system, striker.incoming, other->velocity)))
            add_pair(round, system, first_striker, index, other);
    }
    return true;
}

static bool gather_cluster(Round *round, System *system, uint32_t seed, Problem *problem) {
    const size_t first_striker = round->strikers.count, first_pair = round->graph.pairs.count;
    add_striker(round, system, seed);
    for (size_t i = first_striker; i < round->strikers.count; i++)
        if (!add_pairs_of(round, system, first_striker, (uint32_t)i, problem))
            return false;
    ARRAY_PUSH(round->clusters,
               ((Cluster){round->strikers.count - first_striker, round->graph.pairs.count - first_pair}));
    return true;
}

// Nearly every hit is of two balls alone.
static bool is_lone_pair(const System *system, const uint32_t *seeds, size_t count, Nearby *partner) {
    const uint32_t other = partner_due(system, seeds[0]);
    return other != NO_BALL &&
           (count == 1 || (count == 2 && seeds[1] == other && partner_due(system, other) == seeds[0])) &&
           nearby_is_lone_partner(system, seeds[0], system_state(system, seeds[0], system->now), partner);
}

static bool gather_clusters(Round *round, System *system, const uint32_t *seeds, size_t count,
                            Problem *problem) {
    round->strikers.count = round->clusters.count = round->graph.bodies.count = round->graph.pairs.count = 0;
    Nearby partner;
    if (is_lone_pair(system, seeds, count, &partner)) {
        add_striker(round, system, seeds[0]);
        add_pair(round, system, 0, 0, &partner);
        ARRAY_PUSH(round->clusters, ((Cluster){2, 1}));
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        const BallRecord *record = &system->records[seeds[i]];
        if (record->member == NO_BALL && record->path != PATH_NONE &&
            !gather_cluster(round, system, seeds[i], problem))
            return false;
    }
    return true;
}

// A foreseen hit that is not closing must be played too, or it would be foreseen for ever. But it waits for
// the others: a ball foresees only one of its hits, and which one must not change their outcome.
static bool gather(Round *round, System *system, const uint32_t *seeds, size_t count, Problem *problem) {
    for (int pass = 0; pass == 0 || (pass == 1 && round->graph.pairs.count == 0); pass++) {
        round->takes_foreseen = pass == 1;
        if (!gather_clusters(round, system, seeds, count, problem))
            return false;
        for (size_t i = 0; i < round->strikers.count; i++)
            system->records[round->strikers.items[i].ball].member = NO_BALL;
    }
    return true;
}

typedef struct {
    real restitution;
    real slow;    // the greatest slow speed of its pairs
    bool is_slow; // all its hits are, or it is a jam
} Verdict;

// As on a seam between surfaces, the smallest restitution applies: a mixture could add energy.
static bool judge_pairs(const ClusterView *view, real *slow, Verdict *verdict, Problem *problem) {
    const System *system = &view->courses->system;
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
        slow[i] = chatter_slow_speed(system, &hit);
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

// A ball that rounds have stopped is at rest, though they leave it the rounding of the speeds.
static Vec3 without_residue(Vec3 velocity, real residue) {
    return (Vec3){fabs(velocity.x) > residue ? velocity.x : 0, fabs(velocity.y) > residue ? velocity.y : 0,
                  fabs(velocity.z) > residue ? velocity.z : 0};
}

static bool launch_strikers(const ClusterView *view, Problem *problem) {
    Courses *courses = view->courses;
    real residue = 0;
    for (size_t i = 0; i < view->graph.pairs.count; i++)
        residue = larger(residue, view->graph.pairs.items[i].tolerance);
    for (size_t i = 0; i < view->graph.bodies.count; i++) {
        const uint32_t ball = view->strikers[i].ball;
        Twist twist = view->graph.bodies.items[i].twist;
        twist.linear = without_residue(twist.linear, residue);
        course_halt(courses, ball);
        if (!course_launch(courses, ball, &twist, problem))
            return false;
    }
    return true;
}

// A slow hit among others makes no row.
static bool solve_hits(const ClusterView *view, const real *slow, real restitution, Problem *problem) {
    Courses *courses = view->courses;
    for (const Striker *striker = view->strikers; striker < view->strikers + view->graph.bodies.count;
         striker++)
        if (!chatter_note_hit(&courses->system, striker->ball, striker->closing, striker->diameter, problem))
            return false;
    for (size_t i = 0; i < view->graph.pairs.count; i++) {
        const ImpactPair *pair = &view->graph.pairs.items[i];
        const Striker *first = &view->strikers[pair->first], *second = &view->strikers[pair->second];
        if (impact_closing_speed(&view->graph, pair) > slow[i])
            ball_rows_add_pair(&courses->rows, first->ball, second->ball, pair->normal,
                               vec3_sub(first->incoming, second->incoming));
    }
    pair_impact_solve(&(ImpactGraph){view->graph.bodies, view->graph.pairs}, restitution,
                      courses->system.shot->world.material.tangential);
    return launch_strikers(view, problem);
}

bool round_play(Round *round, Courses *courses, const uint32_t *seeds, size_t count, Problem *problem) {
    if (!gather(round, &courses->system, seeds, count, problem))
        return false;
    ARRAY_RESERVE(round->slow, round->graph.pairs.count);
    ClusterView view = {courses, round->graph, round->strikers.items};
    bool has_hits = false;
    round->pressing.count = 0;
    ARRAY_EACH(const Cluster, cluster, round->clusters) {
        Verdict verdict;
        view.graph.bodies.count = cluster->strikers;
        view.graph.pairs.count = cluster->pairs;
        if (!judge_pairs(&view, round->slow.items, &verdict, problem) ||
            (!verdict.is_slow && !solve_hits(&view, round->slow.items, verdict.restitution, problem)))
            return false;
        for (size_t i = 0; verdict.is_slow && cluster->pairs > 0 && i < cluster->strikers; i++)
            ARRAY_PUSH(round->pressing, ((SlowHit){view.strikers[i].ball, verdict.slow}));
        has_hits |= !verdict.is_slow;
        view.graph.bodies.items += cluster->strikers;
        view.graph.pairs.items += cluster->pairs;
        view.strikers += cluster->strikers;
    }
    round->pressing.count = has_hits ? 0 : round->pressing.count;
    return true;
}

void round_free(Round *round) {
    free(round->graph.bodies.items);
    free(round->graph.pairs.items);
    free(round->strikers.items);
    free(round->clusters.items);
    free(round->slow.items);
    free(round->pressing.items);
    free(round->nearby.items);
}

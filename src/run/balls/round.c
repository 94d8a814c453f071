#include "run/balls/round.h"

#include "run/balls/pile/drive.h"
#include "run/balls/pile/rattle.h"
#include "run/balls/pile/sleep.h"

#include <stdlib.h>

// Relative to the size of the scene: what is left of the promised overlap once two balls have given way.
#define OVERLAP_MAX 6e-10

// A part of the round's lists.
typedef struct {
    Courses *courses;
    ImpactGraph graph;
    Member *members;
    PileVerdict *verdicts;
} ClusterView;

static void add_member(Round *round, System *system, uint32_t ball) {
    const Kinematics state = system_state(system, ball, system->now);
    const Ball *own = system_ball(system, ball);
    system->records[ball].member = (uint32_t)round->members.count;
    ARRAY_PUSH(round->members, ((Member){ball, state.position, state.twist.linear, 0, INFINITY}));
    ARRAY_PUSH(round->graph.bodies, ((ImpactBody){state.twist, 1 / own->mass, .inertia = inertia_of(own)}));
}

static void add_pair(Round *round, System *system, size_t first_member, uint32_t member,
                     const Nearby *other) {
    if (system->records[other->ball].member == NO_BALL)
        add_member(round, system, other->ball);
    const ImpactPair pair = {
        (uint32_t)(member - first_member),
        (uint32_t)(system->records[other->ball].member - first_member),
        vec3_unit(other->offset),
        .tolerance = closing_tolerance(system, round->members.items[member].incoming, other->velocity),
        .coefficient = material_between_balls(&system->shot->world).friction,
        .gap = other->gap + (other->gap < 0 ? smaller(TOUCH_TOLERANCES * other->tolerance, -other->gap) : 0)};
    ARRAY_PUSH(round->graph.pairs, pair);
}

// The check behind the promise that balls do not overlap.
static bool check_overlap(const System *system, const Member *member, const Nearby *other, Problem *problem) {
    NameBuffer first, second;
    return -other->gap <= OVERLAP_MAX * system_size_at(system, member->ball) +
                              PENETRATION_TOLERANCES * other->tolerance ||
           FAIL(problem, "%s is squeezed %.3g deep into %s, and the solver cannot go on",
                ball_name(system->shot->balls, member->ball, &first), (double)-other->gap,
                ball_name(system->shot->balls, other->ball, &second));
}

static uint32_t partner_due(const System *system, uint32_t ball) {
    const PairEvent *hit = &system->records[ball].hit;
    return system_has_come(system, hit->time) && !system_is_stale(system, hit) ? hit->partner : NO_BALL;
}

// Each pair is added by the member that comes first. A foreseen hit that rounding has left not closing counts
// too, or it would be foreseen for ever.
static bool add_pairs_of(Round *round, Courses *courses, size_t first_member, uint32_t index, bool is_jam,
                         Problem *problem) {
    System *system = &courses->system;
    const Member member = round->members.items[index];
    const uint32_t partner = partner_due(system, member.ball);
    const bool is_fixed = is_jam && pile_is_asleep(&courses->pile, member.ball);
    nearby_find(system, member.ball, member.position,
                is_jam ? pile_jam_margin(&courses->pile, member.ball) : 0, partner, &round->nearby);
    for (const Nearby *other = round->nearby.items; other < round->nearby.items + round->nearby.count;
         other++) {
        const uint32_t place = system->records[other->ball].member;
        const real closing =
            vec3_dot(other->offset, vec3_sub(other->velocity, member.incoming)) / vec3_length(other->offset);
        const bool counts =
            is_jam ? !(is_fixed && (place == NO_BALL || pile_is_asleep(&courses->pile, other->ball)))
                   : closing > (other->ball == partner ? -1 : 1) *
                                   closing_tolerance(system, member.incoming, other->velocity);
        if (!check_overlap(system, &member, other, problem))
            return false;
        if (counts && place > index)
            add_pair(round, system, first_member, index, other);
    }
    return true;
}

static bool gather_cluster(Round *round, Courses *courses, uint32_t seed, bool is_jam, Problem *problem) {
    const size_t first_member = round->members.count, first_pair = round->graph.pairs.count;

    add_member(round, &courses->system, seed);
    for (size_t i = first_member; i < round->members.count; i++)
        if (!add_pairs_of(round, courses, first_member, (uint32_t)i, is_jam, problem))
            return false;
    const Cluster cluster = {round->members.count - first_member, round->graph.pairs.count - first_pair,
                             is_jam};
    ARRAY_PUSH(round->clusters, cluster);
    return true;
}

// Nearly every hit is of two balls alone.
static bool is_lone_pair(const Courses *courses, const uint32_t *seeds, size_t count, Nearby *partner) {
    const System *system = &courses->system;
    const uint32_t other = partner_due(system, seeds[0]);
    return other != NO_BALL &&
           (count == 1 || (count == 2 && seeds[1] == other && partner_due(system, other) == seeds[0])) &&
           !pile_is_jammed(&courses->pile, seeds[0]) && !pile_is_jammed(&courses->pile, other) &&
           nearby_is_lone_partner(system, seeds[0], system_state(system, seeds[0], system->now), partner);
}

// Jams first, since each takes in all that touches it.
static bool gather(Round *round, Courses *courses, const uint32_t *seeds, size_t count, Problem *problem) {
    round->members.count = round->clusters.count = round->graph.bodies.count = round->graph.pairs.count = 0;
    Nearby partner;
    if (is_lone_pair(courses, seeds, count, &partner)) {
        add_member(round, &courses->system, seeds[0]);
        add_pair(round, &courses->system, 0, 0, &partner);
        ARRAY_PUSH(round->clusters, ((Cluster){2, 1, false}));
        return true;
    }
    for (int jams = 1; jams >= 0; jams--)
        for (size_t i = 0; i < count; i++) {
            const BallRecord *record = &courses->system.records[seeds[i]];
            if (record->member == NO_BALL && record->path != PATH_NONE &&
                (!jams || pile_is_jammed(&courses->pile, seeds[i])) &&
                !gather_cluster(round, courses, seeds[i], jams, problem))
                return false;
        }
    return true;
}

static void pass_on_drive(const ClusterView *view) {
    for (size_t i = 0; view->courses->system.geometry->moves && i < view->graph.pairs.count; i++) {
        const ImpactPair *pair = &view->graph.pairs.items[i];
        Pile *pile = &view->courses->pile;
        const uint32_t first = view->members[pair->first].ball;
        pile_pass_on_drive(pile, first, view->members[pair->second].ball);
        // One that is not driven would be held.
        if (pile_is_driven(pile, first) && -pair->gap > GIVE * system_size_at(pile->system, first))
            pile_suspect_crush(pile, first);
    }
}

static bool note_hits(const ClusterView *view, Problem *problem) {
    const Particle *particles = view->courses->system.particles;
    for (const ImpactPair *pair = view->graph.pairs.items;
         pair < view->graph.pairs.items + view->graph.pairs.count; pair++) {
        Member *first = &view->members[pair->first], *second = &view->members[pair->second];
        const real closing = impact_closing_speed(&view->graph, pair),
                   diameter = pair_diameter(particles[first->ball].radius, particles[second->ball].radius);
        first->closing = larger(first->closing, closing), second->closing = larger(second->closing, closing);
        first->diameter = smaller(first->diameter, diameter),
        second->diameter = smaller(second->diameter, diameter);
    }
    pass_on_drive(view);
    for (const Member *member = view->members; member < view->members + view->graph.bodies.count; member++)
        if (!pile_note_hit(&view->courses->pile, member->ball, member->closing, member->diameter, problem))
            return false;
    return true;
}

static PileHit hit_of(const ClusterView *view, const ImpactPair *pair, real restitution) {
    return (PileHit){view->members[pair->first].ball,
                     view->members[pair->second].ball,
                     pair->normal,
                     larger(impact_closing_speed(&view->graph, pair), 0),
                     restitution,
                     -pair->gap};
}

// As on a seam between surfaces, the smallest restitution applies: a mixture could add energy.
static bool judge_pairs(const ClusterView *view, Coefficient restitution, real *least, Problem *problem) {
    *least = 1;
    for (size_t i = 0; i < view->graph.pairs.count; i++) {
        ImpactPair *pair = &view->graph.pairs.items[i];
        PileHit hit = hit_of(view, pair, 0);
        const real speed = larger(hit.closing, pair->tolerance);
        hit.restitution = restitution_at(restitution, speed);
        if (isnan(hit.restitution))
            return restitution_fail(restitution.formula, speed, problem);
        view->verdicts[i] = pile_judge(&view->courses->pile, &hit);
        pair->least_speed = view->verdicts[i].least_speed;
        *least = smaller(*least, view->verdicts[i].restitution);
    }
    return true;
}

static void tell_bounce(const ClusterView *view, const Member *member, const Member *other, Vec3 normal) {
    Courses *courses = view->courses;
    const System *system = &courses->system;
    if (pile_is_asleep(&courses->pile, member->ball))
        pile_wake(&courses->pile, member->ball);
    if (!ball_rows_tell_bounces(&courses->rows)) {
        ball_rows_count_bounce(&courses->rows, member->ball);
        return;
    }
    Event event;
    event_begin(&event, EVENT_BOUNCE, vec3_add(member->position, system_image_shift(system, member->ball)),
                (Twist){0});
    const Vec3 incoming = vec3_sub(member->incoming, other->incoming);
    event_touch(&event, &(Primitive){.surface = FIRST_BALL_INDEX + other->ball}, normal,
                system->particles[member->ball].radius, &incoming);
    ball_rows_add(&courses->rows, member->ball, &event);
}

static void tell_hits(const ClusterView *view) {
    for (size_t i = 0; i < view->graph.pairs.count; i++) {
        const ImpactPair *pair = &view->graph.pairs.items[i];
        const Member *first = &view->members[pair->first], *second = &view->members[pair->second];
        if (view->verdicts[i].is_chatter) {
            const PileHit hit = hit_of(view, pair, 0);
            pile_note_chatter(&view->courses->pile, &hit, &view->verdicts[i]);
        } else {
            tell_bounce(view, first, second, pair->normal);
            tell_bounce(view, second, first, vec3_scale(pair->normal, -1));
        }
    }
}

// A sleeper stays as it is, and no spin that it has kept drives the others.
static void fix_sleepers(const ClusterView *view) {
    for (size_t i = 0; i < view->graph.bodies.count; i++)
        if (pile_is_asleep(&view->courses->pile, view->members[i].ball))
            view->graph.bodies.items[i] = (ImpactBody){.inverse_mass = 0};
}

// A ball that rounds have stopped is at rest, though they leave it the rounding of the speeds.
static Vec3 without_residue(Vec3 velocity, real residue) {
    return (Vec3){fabs(velocity.x) > residue ? velocity.x : 0, fabs(velocity.y) > residue ? velocity.y : 0,
                  fabs(velocity.z) > residue ? velocity.z : 0};
}

static bool launch_members(const ClusterView *view, Problem *problem) {
    Courses *courses = view->courses;
    real residue = 0;
    for (size_t i = 0; i < view->graph.pairs.count; i++)
        residue = larger(residue, view->graph.pairs.items[i].tolerance);
    for (size_t i = 0; i < view->graph.bodies.count; i++) {
        const uint32_t ball = view->members[i].ball;
        Twist twist = view->graph.bodies.items[i].twist;
        if (view->graph.bodies.items[i].inverse_mass == 0)
            continue;
        twist.linear = without_residue(twist.linear, residue);
        course_halt(courses, ball);
        if (courses->pile.balls && pile_falls_asleep(&courses->pile, ball, &twist))
            course_put_to_sleep(courses, ball, twist);
        else if (!course_launch(courses, ball, &twist, problem))
            return false;
    }
    return true;
}

static bool solve_hits(const ClusterView *view, Problem *problem) {
    const Material material = material_between_balls(&view->courses->system.shot->world);
    real restitution;
    if (!note_hits(view, problem) || !judge_pairs(view, material.restitution, &restitution, problem))
        return false;
    tell_hits(view);
    fix_sleepers(view);
    pair_impact_solve(&(ImpactGraph){view->graph.bodies, view->graph.pairs}, restitution,
                      material.tangential);
    return launch_members(view, problem);
}

// That of the hit which is due for the first ball. A wider gap may close faster, but not now.
static Vec3 direction_of_blow(const ClusterView *view) {
    const ImpactPair *const pairs = view->graph.pairs.items;
    const uint32_t partner = view->courses->system.records[view->members->ball].hit.partner;
    for (const ImpactPair *pair = pairs; pair < pairs + view->graph.pairs.count && pair->first == 0; pair++)
        if (view->members[pair->second].ball == partner)
            return pair->normal;
    return pairs->normal;
}

static bool solve_jam(const ClusterView *view, Jam *jam, Problem *problem) {
    Pile *pile = &view->courses->pile;
    const uint32_t count = (uint32_t)view->graph.bodies.count;
    fix_sleepers(view);
    pile_begin(pile);
    jam_begin(jam, &view->graph);
    for (uint32_t i = 0; i < count; i++)
        if (!pile_is_asleep(pile, view->members[i].ball))
            jam_add_surfaces(jam, pile->system, view->members[i].ball, i,
                             pile_jam_margin(pile, view->members[i].ball));
    const Vec3 axis = direction_of_blow(view);
    const PileJam found =
        pile_judge_jam(pile, view->members->ball, jam_is_confined(jam, pile->system, axis) ? axis : VEC3_ZERO,
                       jam_room(jam, axis));
    for (uint32_t i = 0; i < count; i++)
        pile_note_jam(pile, view->members[i].ball, &found);
    if (!found.is_real)
        return true;
    jam_solve(jam, VEC3_ZERO);
    if (jam_is_overrun(jam, &view->graph)) {
        pile_suspect_crush(pile, view->members->ball);
        return true;
    }
    memcpy(view->graph.bodies.items, jam->graph.bodies.items, count * sizeof *view->graph.bodies.items);
    if (!vec3_is_zero(found.trial))
        jam_solve(jam, found.trial);
    for (uint32_t i = 0; i < count; i++)
        pile_note_trial(pile, view->members[i].ball, &found, view->graph.bodies.items[i].twist,
                        jam->graph.bodies.items[i].twist.linear);
    return launch_members(view, problem);
}

bool round_play(Round *round, Courses *courses, const uint32_t *seeds, size_t count, Problem *problem) {
    if (!gather(round, courses, seeds, count, problem))
        return false;
    ARRAY_RESERVE(round->verdicts, round->graph.pairs.count);
    for (size_t i = 0; i < round->members.count; i++)
        courses->system.records[round->members.items[i].ball].member = NO_BALL;
    ClusterView view = {courses, round->graph, round->members.items, round->verdicts.items};
    for (const Cluster *cluster = round->clusters.items;
         cluster < round->clusters.items + round->clusters.count; cluster++) {
        view.graph.bodies.count = cluster->members;
        view.graph.pairs.count = cluster->pairs;
        if (cluster->pairs > 0 &&
            !(cluster->is_jam ? solve_jam(&view, &round->jam, problem) : solve_hits(&view, problem)))
            return false;
        view.graph.bodies.items += cluster->members;
        view.graph.pairs.items += cluster->pairs;
        view.members += cluster->members;
    }
    return true;
}

void round_free(Round *round) {
    free(round->graph.bodies.items);
    free(round->graph.pairs.items);
    jam_free(&round->jam);
    free(round->members.items);
    free(round->clusters.items);
    free(round->verdicts.items);
    free(round->nearby.items);
}

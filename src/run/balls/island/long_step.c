#include "run/balls/island/long_step.h"

#include "dynamics/air.h"

// The error of the solver, the slop, and the fastest hit that has no rebound, as shares of the island's own
// motion in the step.
#define LONG_TOLERANCE 3e-3
#define LONG_SLOP 1e-2
#define SLOW_MOTION 0.02

// In a calm island, the error of the solver is this share of its resolution.
#define LEAST_TOLERANCE 1e-2

// A solution gets so many sweeps; or in a small island, so many over the number of its balls.
#define LONG_SWEEPS 200
#define LONG_WORK 32768

// A step is at most so many times as long as the last.
#define LONG_GROWTH 1.5

// An island of fewer balls takes shorter steps, down to this share.
#define MANY_BALLS 128
#define FINEST 0.25

// If the balls have no room for a step of so many times the shortest, they are crushed.
#define CRUSH_STEPS 200

// What still closes after so many rounds is a rattle, and the step absorbs it.
enum { ROUNDS_MAX = 64 };

// Of the slow speed: how exactly the impulses of a round are found.
#define TOLERANCE_SHARE 0x1p-5

// Surfaces that would shoot a ball out at so many times their speed wedge it, and the step tells if it has
// room.
#define WEDGE_SPEEDS 16

typedef struct {
    Island *island;
    real duration, slow;
    ImpactGraph *graph;
    BallRows *rows;
} Hits;

static bool is_hit(const Hits *hits, const IslandContact *contact) {
    const real closing = closing_speed(hits->island, contact);
    if (closing <= hits->slow || is_on_stop(hits->island, contact))
        return false;
    const real gap = contact->touch.gap;
    return (gap <= hits->island->slop || (gap < closing * hits->duration &&
                                          island_touch_after(hits->island, contact, hits->duration).gap < 0));
}

// A body's slot is its place in the graph, plus 1.
static uint32_t add_body(ImpactGraph *graph, IslandBody *bodies, uint32_t place) {
    IslandBody *body = &bodies[place];
    if (body->slot == 0) {
        ARRAY_PUSH(graph->bodies,
                   ((ImpactBody){body->state.twist, body->inverse_mass, body->inertia, .place = place}));
        body->slot = (uint32_t)graph->bodies.count;
    }
    return body->slot - 1;
}

static uint32_t add_surface(ImpactGraph *graph, const IslandContact *contact) {
    ARRAY_PUSH(graph->bodies, ((ImpactBody){.twist.linear = contact->touch.surface.linear}));
    return (uint32_t)graph->bodies.count - 1;
}

static void tell(const Hits *hits, const IslandContact *contact) {
    System *system = hits->island->system;
    const IslandBody *first = &hits->island->bodies.items[contact->first],
                     *second = &hits->island->bodies.items[contact->second];
    const Vec3 normal = contact->touch.normal,
               incoming = vec3_sub(first->state.twist.linear,
                                   vec3_add(second->state.twist.linear, contact->touch.surface.linear));
    if (is_between_balls(contact)) {
        ball_rows_add_pair(hits->rows, first->ball, second->ball, normal, incoming);
        return;
    }
    ball_rows_add_hit(hits->rows, first->ball, contact->touch.id.primitive, normal, incoming);
    if (system->geometry->has_breaks)
        ARRAY_PUSH(system->breaking, contact->touch.id.primitive->surface);
}

// As on a seam, the least restitution and the greatest kick apply.
static bool strike(const Hits *hits, IslandContact *contacts, size_t count, bool *any, Problem *problem) {
    Island *island = hits->island;
    IslandBody *bodies = island->bodies.items;
    ImpactGraph *graph = hits->graph;
    real restitution = 1, tangential = 1, fastest = 0;
    Vec3 kick = VEC3_ZERO;
    graph->bodies.count = graph->pairs.count = 0;
    for (IslandContact *contact = contacts; contact < contacts + count; contact++) {
        if (!is_hit(hits, contact))
            continue;
        const Material material = island_material(island, contact);
        const real speed = closing_speed(island, contact), own = restitution_at(material.restitution, speed);
        if (isnan(own))
            return restitution_fail(material.restitution.formula, speed, problem);
        restitution = smaller(restitution, own), tangential = smaller(tangential, material.tangential),
        fastest = larger(fastest, speed);
        const uint32_t first = add_body(graph, bodies, contact->first),
                       second = is_between_balls(contact) ? add_body(graph, bodies, contact->second)
                                                          : add_surface(graph, contact);
        ARRAY_PUSH(graph->pairs,
                   ((ImpactPair){first, second, contact->touch.normal, TOLERANCE_SHARE * hits->slow,
                                 .coefficient = material.friction}));
        if (contact->is_struck)
            continue;
        contact->is_struck = true;
        tell(hits, contact);
        if (!is_between_balls(contact))
            kick = vec3_madd(kick, contact->touch.normal,
                             geometry_surface(island->system->geometry, contact->touch.id.primitive)->kick);
    }
    if (graph->pairs.count == 0)
        return true;
    Twist *ball = &graph->bodies.items->twist;
    const Twist before = *ball;
    pair_impact_solve(graph, restitution, tangential);
    const bool is_wedged = !is_between_balls(contacts) &&
                           !(vec3_distance(ball->linear, before.linear) <= WEDGE_SPEEDS * fastest);
    *ball = is_wedged ? before : (Twist){vec3_add(ball->linear, kick), ball->angular};
    *any |= !is_wedged;
    ARRAY_EACH(const ImpactBody, struck, graph->bodies)
        if (struck->place != GROUND)
            bodies[struck->place].state.twist = struck->twist, bodies[struck->place].slot = 0;
    return true;
}

// The contacts between balls come first, and then those of each ball with the surfaces.
static bool play_hits(Planner *planner, real slow, Problem *problem) {
    Island *island = &planner->island;
    const Hits hits = {island, planner->duration, slow, &planner->graph, planner->rows};
    IslandContact *const contacts = island->contacts.items;
    size_t pairs = 0;
    while (pairs < island->contacts.count && is_between_balls(&contacts[pairs]))
        pairs++;
    for (size_t i = 0; i < island->bodies.count; i++)
        island->bodies.items[i].slot = 0;
    bool any = true;
    for (int round = 0; any && round < ROUNDS_MAX; round++) {
        any = false;
        for (size_t first = 0, end = pairs; first < island->contacts.count; first = end) {
            while (first >= pairs && end < island->contacts.count &&
                   contacts[end].first == contacts[first].first)
                end++;
            if (!strike(&hits, contacts + first, end - first, &any, problem))
                return false;
        }
    }
    return true;
}

// The errors of many balls cancel in their sum, but a few need shorter steps. A ball counts by its mass.
real long_step_share(const Island *island) {
    real sum = 0, squares = 0;
    EACH_BODY(body, island)
        sum += 1 / body->inverse_mass, squares += 1 / (body->inverse_mass * body->inverse_mass);
    return larger(smaller(sum / sqrt(squares * MANY_BALLS), 1), FINEST);
}

static real greatest_travel(const Planner *planner) {
    real travel = 0;
    for (size_t i = 1; i < planner->start.count; i++)
        travel = larger(travel, vec3_distance(planner->island.bodies.items[i].state.position,
                                              planner->start.items[i].state.position));
    return travel;
}

// To take out an overlap may lift a ball. That energy is taken from the speeds. What the solver's least
// tolerance explains is left, or it would stop a ball that is slowly setting off.
static void remove_energy_gain(Planner *planner) {
    Island *island = &planner->island;
    const Vec3 gravity = island->system->shot->world.gravity;
    const real noise = vec3_length(gravity) * LEAST_TOLERANCE * coarse_resolution(island) * island->speed *
                       planner->duration;
    real kinetic = 0, allowed = 0;
    EACH_BODY(body, island) {
        const Kinematics *start = &planner->start.items[body - island->bodies.items].state;
        kinetic += twist_energy(body->state.twist, body->inertia) / body->inverse_mass;
        allowed += (twist_energy(start->twist, body->inertia) + noise +
                    vec3_dot(gravity, vec3_sub(body->state.position, start->position))) /
                   body->inverse_mass;
    }
    const real share = kinetic > larger(allowed, 0) ? sqrt(larger(allowed, 0) / kinetic) : 1;
    EACH_BODY(body, island)
        body->state.twist = (Twist){vec3_scale(body->state.twist.linear, share),
                                    vec3_scale(body->state.twist.angular, body->inertia.arm > 0 ? share : 1)};
}

// Halves the step until the balls have room for it. Between surfaces that may close in, an overlap could hide
// that they have none.
static bool advance_bodies(Planner *planner, const Accuracy *accuracy) {
    Island *island = &planner->island;
    planner_save_start(planner);
    while (!rattle_step(island, planner->duration, accuracy) || greatest_travel(planner) > island->reach ||
           (island->may_close_in && !rattle_separate_for_rows(island))) {
        if (planner->duration <= CRUSH_STEPS * shortest_step(island))
            return false;
        planner_back_to_start(planner);
        planner->duration /= 2;
    }
    return true;
}

// The step is exact only for a ball that it has left in free fall.
static void mark_coarse(Island *island) {
    EACH_BODY(body, island)
        member_of(island, body)->is_coarse |= !air_is_absent(&island->system->shot->world.air);
    EACH_CONTACT(contact, island) {
        if (!contact->is_struck && normal_force(contact) <= 0)
            continue;
        member_of(island, &island->bodies.items[contact->first])->is_coarse = true;
        if (is_between_balls(contact))
            member_of(island, &island->bodies.items[contact->second])->is_coarse = true;
    }
}

// The parabola between the step's ends with the ball's mean acceleration, or at most that of free flight: a
// stronger one belongs to an impact, and would bend the path into a neighbour.
static void set_path(const Planner *planner, const IslandBody *body, Member *member) {
    const Island *island = &planner->island;
    const Kinematics first = planner->start.items[body - island->bodies.items].state, last = body->state;
    const real duration = planner->duration;
    member->acceleration = vec3_divide(vec3_sub(last.twist.linear, first.twist.linear), duration);
    const real size = vec3_length(member->acceleration),
               most = vec3_length(body_free_acceleration(island, body, first.twist));
    const Vec3 gain = vec3_scale(member->acceleration, duration * duration * (size > most ? most / size : 1));
    trajectory_parabola(&member->path, first.position,
                        vec3_madd(vec3_sub(last.position, first.position), gain, -0.5), gain);
    member->path.end = 1, member->path.unit = duration;
    trajectory_line(&member->spin, first.twist.angular, last.twist.angular);
    trajectory_parabola(&member->force, member->force.c[0], VEC3_ZERO, VEC3_ZERO);
}

int long_step_sweeps(const Island *island) {
    return (int)larger(LONG_SWEEPS, LONG_WORK / island_size(island));
}

bool long_step_plan(Planner *planner, LongStepQuery query, PlanKind *plan, Problem *problem) {
    Island *island = &planner->island;
    const real share = long_step_share(island);
    const Accuracy accuracy = {
        LONG_TOLERANCE * share * query.motion + LEAST_TOLERANCE * coarse_resolution(island) * island->speed,
        long_step_sweeps(island), .slow = larger(query.slow, SLOW_MOTION * query.motion)};
    planner->duration = smaller(share * query.longest, query.step);
    if (!play_hits(planner, accuracy.slow, problem))
        return false;
    planner->duration = smaller(planner->duration, share * longest_step_for_balls(island));
    *plan = advance_bodies(planner, &accuracy) ? PLAN_STEP : PLAN_CRUSH;
    if (*plan == PLAN_CRUSH)
        return true;
    const real slop = larger(LONG_SLOP * share * query.motion * planner->duration,
                             coarse_resolution(island) * island->diameter);
    const bool is_pressed = island_remember(island);
    note_surface_forces(island, 0);
    mark_coarse(island);
    EACH_CONTACT(contact, island)
        contact->kind = CONSTRAINT_OFF;
    rattle_separate(island, slop, accuracy.sweeps_max, 1);
    if (!planner->driver && vec3_is_zero(island->system->shot->world.air.wind))
        remove_energy_gain(planner);
    EACH_BODY(body, island) {
        Member *member = member_of(island, body);
        set_path(planner, body, member);
        member->kind = STEP_LONG, member->is_pressed = is_pressed;
        member->step = LONG_GROWTH * planner->duration, member->slop = slop;
        member->error += member->is_coarse ? island->speed : 0;
    }
    return true;
}

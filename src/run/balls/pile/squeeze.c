#include "run/balls/pile/squeeze.h"

#include "contact/crush.h"
#include "contact/wedging.h"
#include "scene/period.h"

// Of the reach of neighbours: the widest gap that counts. The surfaces are tried no further on than that.
#define GAP_SHARE 0.04

// A ball bears the load if one of its pairs has this share of the greatest push.
#define LOAD_SHARE 0x1p-8

// Time stands still if, from one look to the next, a surface or a falling ball would cover this share of a
// diameter.
#define STANDSTILL 0x1p-7

typedef struct {
    Squeeze *squeeze;
    const Collider *collider;
    Place place;
    uint32_t ball, body;
    real margin;
} WallSearch;

static void add_wall(void *context, const Primitive *primitive, const Feature *feature) {
    WallSearch *search = context;
    Squeeze *squeeze = search->squeeze;
    SqueezeWall wall = {
        .position = search->place.position, .ball = search->ball, .pair = squeeze->graph.pairs.count};
    if (crush_contact(&wall.contact, search->collider, primitive, feature, &search->place, search->margin)) {
        ARRAY_PUSH(squeeze->walls, wall);
        ARRAY_PUSH(squeeze->graph.pairs, ((ImpactPair){search->body, .second = 0}));
    }
}

static void add_walls(Squeeze *squeeze, const System *system, uint32_t ball, real margin) {
    Collider collider;
    system_open_collider(system, ball, &collider);
    WallSearch search = {squeeze,
                         &collider,
                         {period_wrap(system->geometry->period, system_true_position(system, ball)),
                          {system->now, 0},
                          system_size_at(system, ball)},
                         ball,
                         system->records[ball].member,
                         margin};
    collider_query_point(&collider, search.place.time, search.place.position, collider.shape.radius + margin,
                         add_wall, &search);
    collider_close(&collider);
}

static void add_ball(Squeeze *squeeze, System *system, uint32_t ball) {
    if (system->records[ball].member != NO_BALL)
        return;
    ARRAY_PUSH(squeeze->balls, ball);
    system->records[ball].member = (uint32_t)squeeze->graph.bodies.count;
    ARRAY_PUSH(squeeze->graph.bodies, ((ImpactBody){.inverse_mass = 1}));
}

static void add_neighbours(Squeeze *squeeze, Pile *pile, uint32_t ball, real margin) {
    System *system = pile->system;
    nearby_find(system, ball, system_state(system, ball, system->now).position, margin, NO_BALL,
                &pile->nearby);
    for (size_t i = 0; i < pile->nearby.count; i++) {
        const Nearby *other = &pile->nearby.items[i];
        add_ball(squeeze, system, other->ball);
        const ImpactPair pair = {system->records[ball].member, system->records[other->ball].member,
                                 vec3_unit(other->offset), .tolerance = other->tolerance,
                                 .slack = larger(other->gap, 0)};
        if (pair.second >= pair.first)
            ARRAY_PUSH(squeeze->graph.pairs, pair);
    }
}

static void gather(Squeeze *squeeze, Pile *pile, uint32_t seed, real margin) {
    System *system = pile->system;
    squeeze->walls.count = squeeze->graph.bodies.count = squeeze->graph.pairs.count = 0;
    ARRAY_PUSH(squeeze->graph.bodies, ((ImpactBody){.inverse_mass = 0}));
    add_ball(squeeze, system, seed);
    for (size_t i = 0; i < squeeze->balls.count; i++) {
        add_neighbours(squeeze, pile, squeeze->balls.items[i], margin);
        add_walls(squeeze, system, squeeze->balls.items[i], margin);
    }
    for (size_t i = 0; i < squeeze->balls.count; i++)
        system->records[squeeze->balls.items[i]].member = NO_BALL;
}

// 0 if they move as one.
static real speed_of_walls(const Squeeze *squeeze) {
    real speed = 0;
    bool is_rigid = true;
    for (const SqueezeWall *wall = squeeze->walls.items; wall < squeeze->walls.items + squeeze->walls.count;
         wall++) {
        speed = larger(speed, fabs(vec3_dot(wall->contact.normal, wall->contact.motion.velocity)));
        is_rigid &= wall->contact.primitive->mover == squeeze->walls.items->contact.primitive->mover;
    }
    return is_rigid ? 0 : speed;
}

// Returns how deep the deepest is then in its ball.
static real move_walls(Squeeze *squeeze, Pile *pile, real time) {
    real depth = 0;
    for (SqueezeWall *wall = squeeze->walls.items; wall < squeeze->walls.items + squeeze->walls.count;
         wall++) {
        ImpactPair *pair = &squeeze->graph.pairs.items[wall->pair];
        if (!contact_is_fixed(&wall->contact)) {
            Collider collider;
            system_open_collider(pile->system, wall->ball, &collider);
            contact_renew(&wall->contact, &collider,
                          &(Place){wall->position, {time, 0}, system_size_at(pile->system, wall->ball)});
            collider_close(&collider);
        }
        pair->normal = wall->contact.normal;
        pair->slack = wall->contact.gap;
        pair->tolerance = HOP_TOLERANCES * wall->contact.tolerance;
        depth = larger(depth, -pair->slack);
    }
    return depth;
}

// True if the solution passes a push from one surface on to another that faces it.
static bool is_pressed_across(const Squeeze *squeeze) {
    const SqueezeWall *const end = squeeze->walls.items + squeeze->walls.count;
    const ImpactPair *pairs = squeeze->graph.pairs.items;
    for (const SqueezeWall *a = squeeze->walls.items; a < end; a++)
        for (const SqueezeWall *b = a + 1; pairs[a->pair].impulse > 0 && b < end; b++)
            if (pairs[b->pair].impulse > 0 && vec3_dot(a->contact.normal, b->contact.normal) < 0 &&
                contacts_close_in(&a->contact, &b->contact))
                return true;
    return false;
}

static bool is_locked(const Squeeze *squeeze, const System *system, const SqueezeWatch *watch, real speed) {
    const World *world = &system->shot->world;
    const real pace = larger(speed, sqrt(vec3_length(world->gravity) * system->reach));
    const bool stands_still = pace * (system->now - watch->time) < STANDSTILL * system->reach;
    return material_between_balls(world).friction > 0 && (watch->is_urgent || stands_still) &&
           is_pressed_across(squeeze);
}

// A surface that turns back just as it leaves no room closes no further, but no time passes between the hits.
static bool is_gripped(const Squeeze *squeeze, const System *system, const SqueezeWatch *watch) {
    const SqueezeWall *const end = squeeze->walls.items + squeeze->walls.count;
    for (const SqueezeWall *a = squeeze->walls.items; watch->time == system->now && a < end; a++)
        for (const SqueezeWall *b = a + 1; b < end; b++)
            if (a->contact.primitive->mover != b->contact.primitive->mover &&
                vec3_dot(a->contact.normal, b->contact.normal) < 0)
                return true;
    return false;
}

static bool has_no_room(Squeeze *squeeze, Pile *pile, real margin, const SqueezeWatch *watch) {
    const real now = pile->system->now, speed = speed_of_walls(squeeze);
    if (squeeze->balls.count < 2 || speed == 0)
        return false;
    // A jam that has no solution cannot wait, even at the start of a run.
    const real ahead = larger(smaller(CRUSH_FORESIGHT * now, margin / speed),
                              watch->is_urgent ? RATTLE_TRAVEL * margin / speed : 0);
    const real depth = move_walls(squeeze, pile, now + ahead);
    pair_impact_compress(&squeeze->graph);
    return depth > 0 &&
           (pair_impact_has_failed(&squeeze->graph, depth) || is_locked(squeeze, pile->system, watch, speed));
}

// Leaves only the balls and the surfaces that bear the load.
static void keep_loaded(Squeeze *squeeze) {
    ImpactGraph *graph = &squeeze->graph;
    real greatest = 0;
    for (size_t i = 0; i < graph->pairs.count; i++)
        greatest = larger(greatest, graph->pairs.items[i].impulse);
    for (ImpactPair *pair = graph->pairs.items; pair < graph->pairs.items + graph->pairs.count; pair++) {
        pair->is_free =
            !(pair->impulse < LOAD_SHARE * greatest) || impact_closing_speed(graph, pair) > pair->tolerance;
        graph->bodies.items[pair->first].contacts += pair->is_free;
        graph->bodies.items[pair->second].contacts += pair->is_free;
    }
    squeeze->surfaces.count = 0;
    for (const SqueezeWall *wall = squeeze->walls.items; wall < squeeze->walls.items + squeeze->walls.count;
         wall++)
        if (graph->pairs.items[wall->pair].is_free)
            surface_set_add(&squeeze->surfaces, wall->contact.primitive->surface);
    size_t kept = 0;
    for (size_t i = 0; i < squeeze->balls.count; i++)
        if (graph->bodies.items[i + 1].contacts > 0)
            squeeze->balls.items[kept++] = squeeze->balls.items[i];
    squeeze->balls.count = kept;
}

void squeeze_find(Squeeze *squeeze, Pile *pile) {
    const SqueezeWatch watch = pile->squeeze;
    const real margin = GAP_SHARE * pile->system->reach;
    squeeze->balls.count = 0;
    pile->squeeze = (SqueezeWatch){.suspect = NO_BALL, .time = pile->system->now};
    if (pile->system->records[watch.suspect].path == PATH_NONE)
        return;
    gather(squeeze, pile, watch.suspect, margin);
    pile->squeeze.pairs = squeeze->graph.pairs.count;
    const bool warns =
        has_no_room(squeeze, pile, margin, &watch) || is_gripped(squeeze, pile->system, &watch);
    pile->squeeze.warnings = warns ? watch.warnings + 1 : 0;
    if (pile->squeeze.warnings >= (watch.is_urgent ? 1 : CRUSH_WARNINGS))
        keep_loaded(squeeze);
    else
        squeeze->balls.count = 0;
}

void squeeze_free(Squeeze *squeeze) {
    free(squeeze->balls.items);
    free(squeeze->walls.items);
    free(squeeze->graph.bodies.items);
    free(squeeze->graph.pairs.items);
}

#include "run/balls/pile/drive.h"

#include "collide/moving/approach.h"
#include "collide/moving/relative_path.h"

#include "scene/period.h"

// A ball stays driven for so many times the root of diameter over gravity. Chatter crosses dozens of balls in
// that.
#define DRIVE_TIMES 4

// In radii: how near a surface must be to matter to a sleeper.
#define NEAR_RADII (1 + 8 * LEEWAY)

// The search for the next disturbance stops after so many pieces of one surface, and is then made again.
enum { PIECES_MAX = 16 };

// The first look for a crush comes after so many touches. Each pair that a look tries puts off the next.
enum { LOOK_TOUCHES = 256, TOUCHES_PER_PAIR = 16 };

void pile_note_drive(Pile *pile, uint32_t ball, const Manifold *manifold) {
    const System *system = pile->system;
    SqueezeWatch *squeeze = &pile->squeeze;
    bool is_driven = false;
    for (int i = 0; manifold->moves && i < manifold->count; i++)
        is_driven |= !contact_is_still(&manifold->contacts[i]);
    if (!is_driven || system->reach == 0)
        return;
    if (pile->balls) {
        pile->balls[ball].driven_until =
            system->now + DRIVE_TIMES * sqrt(system->reach / vec3_length(system->shot->world.gravity));
        pile->balls[ball].is_let_go = true;
    }
    if (++squeeze->touches >= LOOK_TOUCHES + TOUCHES_PER_PAIR * squeeze->pairs && squeeze->suspect == NO_BALL)
        squeeze->suspect = ball;
}

void pile_suspect_crush(Pile *pile, uint32_t ball) {
    pile->squeeze.suspect = ball;
    pile->squeeze.is_urgent = true;
}

static Vec3 place_of(const System *system, uint32_t ball) {
    return period_wrap(system->geometry->period, system_true_position(system, ball));
}

typedef struct {
    real reach, first;
} Disturbance;

static real note_piece(void *context, const RelativePath *piece) {
    Disturbance *found = context;
    if (!frame_is_still(&piece->frame))
        found->first = smaller(
            found->first,
            relative_path_true_s(piece, mover_approach_in_frame(piece->mover, &piece->path, found->reach)));
    return found->first;
}

real pile_time_of_disturbance(Pile *pile, uint32_t ball) {
    const System *system = pile->system;
    if (!system->geometry->moves)
        return INFINITY;
    Trajectory path;
    FrameCache frames = {.made = 0};
    trajectory_parabola(&path, place_of(system, ball), VEC3_ZERO, VEC3_ZERO);
    Disturbance found = {
        NEAR_RADII * system->particles[ball].radius + TOUCHING_ROOM * system_size_at(system, ball), INFINITY};
    const RelativeQuery query = {&path,
                                 {system->now, 0},
                                 system->shot->schedule.time - system->now,
                                 found.reach,
                                 PIECES_MAX,
                                 &frames,
                                 &system->breakage,
                                 note_piece,
                                 &found};
    const RelativeEnd end = relative_paths_visit(&system->geometry->solids.movers, &query);
    // A sensor that moves can pass over a ball at rest, so that must keep its stepper.
    const RelativeEnd other = relative_paths_visit(&system->geometry->sensors.movers, &query);
    return system->now + smaller(found.first, smaller(end.s, other.s));
}

typedef struct {
    uint32_t surface;
    bool is_near;
} Support;

static void note_feature(void *context, const Primitive *primitive, const Feature *feature) {
    Support *support = context;
    (void)feature;
    support->is_near |= primitive->surface == support->surface;
}

bool pile_may_lie_on(Pile *pile, uint32_t ball, uint32_t surface) {
    const System *system = pile->system;
    Collider collider;
    Support support = {surface, false};
    system_open_collider(system, ball, &collider);
    collider.breakage = (Breakage){0};
    collider_query_point(&collider, (Sum){system->now, 0}, place_of(system, ball),
                         NEAR_RADII * collider.shape.radius, note_feature, &support);
    collider_close(&collider);
    return support.is_near;
}

#include "run/balls/system.h"

#include <stdlib.h>

// The quartiles of the positions are taken from so many balls.
enum { SAMPLES_MAX = 256 };

// Tukey's fences: a ball this many interquartile ranges outside the quartiles has strayed from the rest.
#define FENCE 1.5

// The smallest balls that get cells of their own size are so many halvings below the largest.
enum { OCTAVES = 24 };

// A large ball costs as much as so many neighbours, since its own searches try all balls. Fewer than
// FEW_NEIGHBOURS cost no less.
#define LARGE_BALL_COST 2
#define FEW_NEIGHBOURS 16

void system_open(System *system, const Geometry *geometry, const Shot *shot) {
    const uint32_t count = shot_ball_count(shot);
    *system = (System){geometry,
                       shot,
                       count,
                       memory_for_search(count * sizeof *system->particles),
                       memory_for_search(count * sizeof *system->records),
                       .are_alike = true,
                       .crowding_max = UINT64_MAX};
    if (geometry->has_breaks)
        breakage_open(&system->breakage, geometry->surfaces, geometry->surface_count);
    for (uint32_t i = 0; i < count; i++) {
        const Ball *ball = shot_ball(shot, i);
        system->particles[i] = (Particle){ball->position, ball->velocity, 0, ball->radius};
        system->records[i] =
            (BallRecord){.due = INFINITY, .last_hit = -INFINITY, .slot = NO_BALL, .spin = ball->spin};
        system->are_alike &= ball->mass == shot->ball.mass && ball->radius == shot->ball.radius &&
                             ball->inertia == shot->ball.inertia;
        system->top_speed = larger(system->top_speed, vec3_length(ball->velocity));
        system->reach = larger(system->reach, count > 1 ? REACH_DIAMETERS * 2 * ball->radius : 0);
    }
    system->period = system->reach > 0 ? geometry->period : VEC3_ZERO;
}

void system_close(System *system) {
    for (const BallRecord *record = system->records; record < system->records + system->count; record++) {
        if (record->stepper)
            stepper_close(record->stepper);
        if (record->member)
            free(record->member->loads.items);
        free(record->stepper);
        free(record->member);
    }
    free(system->large.items);
    free(system->particles);
    free(system->records);
    cell_list_close(&system->cells);
    scratch_free(&system->scratch);
    free(system->breakage.bounces);
}

Member *system_member(System *system, uint32_t ball) {
    BallRecord *record = &system->records[ball];
    system->has_islands = true;
    if (!record->member) {
        record->member = memory_new(1, sizeof(Member));
        record->member->step = INFINITY;
    }
    return record->member;
}

static int by_size(const void *a, const void *b) {
    return COMPARE(*(const real *)a, *(const real *)b);
}

// The box around the balls, but for any that have strayed: they would make the cells wide for all.
static Aabb box_of_most(const System *system) {
    real samples[3][SAMPLES_MAX];
    size_t count = 0, present = 0;
    Aabb box = AABB_EMPTY;
    for (uint32_t i = 0; i < system->count; i++) {
        if (system->records[i].path == PATH_NONE)
            continue;
        const Vec3 position = system_state(system, i, system->now).position;
        box = aabb_including(box, position);
        if (present++ % (system->count / SAMPLES_MAX + 1) != 0)
            continue;
        for (int axis = 0; axis < 3; axis++)
            samples[axis][count] = vec3_get(position, axis);
        count++;
    }
    for (int axis = 0; count > 0 && axis < 3; axis++) {
        qsort(samples[axis], count, sizeof(real), by_size);
        const real low = samples[axis][count / 4], high = samples[axis][3 * count / 4],
                   fence = FENCE * (high - low);
        box.min = vec3_with(box.min, axis, larger(vec3_get(box.min, axis), low - fence));
        box.max = vec3_with(box.max, axis, smaller(vec3_get(box.max, axis), high + fence));
    }
    return count > 0 ? box : (Aabb){VEC3_ZERO, VEC3_ZERO};
}

// A few large balls would make the cells wide for all. So the balls are split at the octave of radius that
// leaves each the fewest neighbours.
Aabb system_survey(System *system, real reach_radii) {
    const Aabb box = box_of_most(system);
    const real largest = system->reach / (2 * REACH_DIAMETERS);
    real counts[OCTAVES + 1] = {0}, radii[OCTAVES + 1] = {0}, larger_ones = 0, fewest = INFINITY;
    for (uint32_t i = 0; i < system->count; i++) {
        const real radius = system->particles[i].radius;
        const int octave =
            radius > ldexp(largest, -OCTAVES) ? -ilogb(smaller(radius / largest, REAL(0.75))) - 1 : OCTAVES;
        counts[octave]++, radii[octave] = larger(radii[octave], radius);
    }
    for (int octave = 0; octave <= OCTAVES; larger_ones += counts[octave++]) {
        real share = 1, images = 1;
        for (int axis = 0; axis < 3; axis++) {
            const real extent = vec3_get(box.max, axis) - vec3_get(box.min, axis),
                       around = 3 * reach_radii * radii[octave];
            share *= around < extent ? around / extent : 1;
            images *= vec3_get(system->period, axis) > 0 ? 3 : 1;
        }
        const real neighbours =
            LARGE_BALL_COST * images * larger_ones + larger(share * (real)system->count, FEW_NEIGHBOURS);
        if (counts[octave] > 0 && neighbours < fewest)
            fewest = neighbours, system->small_radius = radii[octave];
    }
    system->large.count = 0;
    for (uint32_t i = 0; i < system->count; i++)
        if (system->particles[i].radius > system->small_radius)
            ARRAY_PUSH(system->large, i);
    return box;
}

static uint32_t is_off_free_fall(PathKind path) {
    return path != PATH_FREE_FALL && path != PATH_NONE;
}

void system_set_path(System *system, uint32_t ball, PathKind path) {
    BallRecord *record = &system->records[ball];
    system->off_free_fall += is_off_free_fall(path) - is_off_free_fall((PathKind)record->path);
    record->path = (uint8_t)path;
    record->version++;
}

void system_displace(System *system, uint32_t ball, const Kinematics *offset) {
    Particle *particle = &system->particles[ball];
    particle->position = vec3_add(particle->position, offset->position);
    particle->velocity = vec3_add(particle->velocity, offset->twist.linear);
    system->records[ball].spin = vec3_add(system->records[ball].spin, offset->twist.angular);
}

// For a PATH_SEGMENT or a PATH_STEP.
static const Trajectory *curve_of(const System *system, uint32_t ball, bool is_spin) {
    const BallRecord *record = &system->records[ball];
    if (record->path == PATH_STEP)
        return is_spin ? &record->member->spin : &record->member->path;
    const Motion *motion = &stepper_segment(record->stepper)->motion;
    return is_spin ? &motion->spin : &motion->path;
}

void system_path(const System *system, uint32_t ball, Trajectory *path, Trajectory *spin) {
    const Particle *particle = &system->particles[ball];
    const BallRecord *record = &system->records[ball];
    if (record->path == PATH_SEGMENT || record->path == PATH_STEP) {
        trajectory_copy(path, curve_of(system, ball, false));
        trajectory_copy(spin, curve_of(system, ball, true));
        path->c[0] = particle->position;
        return;
    }
    const bool falls = record->path == PATH_FREE_FALL;
    trajectory_parabola(path, particle->position, falls ? particle->velocity : VEC3_ZERO,
                        falls ? system->shot->world.gravity : VEC3_ZERO);
    trajectory_parabola(spin, record->spin, VEC3_ZERO, VEC3_ZERO);
}

void system_path_ahead(const System *system, uint32_t ball, Trajectory *path) {
    const BallRecord *record = &system->records[ball];
    Trajectory spin;
    system_path(system, ball, path, &spin);
    trajectory_start_at(path, (system->now - system->particles[ball].time) / path->unit);
    if (path->degree <= 2)
        trajectory_set_unit(path, 1);
    if (record->stepper && record->path == PATH_FREE_FALL)
        path->end = larger(record->stepper->end - system->now, 0);
}

// The path of a long step also makes up for overlaps, which is no part of the ball's velocity.
Kinematics system_state_off_free_fall(const System *system, uint32_t ball, real time) {
    const Particle *particle = &system->particles[ball];
    const BallRecord *record = &system->records[ball];
    if (record->path != PATH_SEGMENT && record->path != PATH_STEP)
        return (Kinematics){particle->position, {particle->velocity, record->spin}};
    const Trajectory *path = curve_of(system, ball, false);
    const real s = (time - particle->time) / path->unit;
    const Member *member = record->path == PATH_STEP ? record->member : NULL;
    const Vec3 velocity = member && member->kind == STEP_LONG
                              ? vec3_madd(particle->velocity, member->acceleration, time - particle->time)
                              : trajectory_velocity(path, s);
    return (Kinematics){vec3_add(particle->position, trajectory_displacement(path, s)),
                        {velocity, trajectory_position(curve_of(system, ball, true), s)}};
}

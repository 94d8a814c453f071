#include "run/balls/system.h"

#include "base/memory.h"
#include "engine/proxy.h"
#include "scene/period.h"

#include <stdlib.h>

// The quartiles of the positions are taken from so many balls.
enum { SAMPLES_MAX = 256 };

// Tukey's fences: a ball this many interquartile ranges outside the quartiles has strayed from the rest.
#define FENCE 1.5

void system_open(System *system, const Geometry *geometry, const Shot *shot) {
    const uint32_t count = shot_ball_count(shot);
    *system = (System){geometry,
                       shot,
                       count,
                       memory_for_search(count * sizeof *system->particles),
                       memory_for_search(count * sizeof *system->records),
                       .are_alike = true,
                       .crowding_max = UINT64_MAX};
    calendar_open(&system->calendar, count);
    if (geometry->has_breaks)
        breakage_open(&system->breakage, geometry->surfaces, geometry->surface_count);
    for (uint32_t i = 0; i < count; i++) {
        const Ball *ball = shot_ball(shot, i);
        system->particles[i] = (Particle){ball->position, ball->velocity, 0, ball->radius};
        system->records[i] =
            (BallRecord){.due = INFINITY, .last_hit = -INFINITY, .member = NO_BALL, .spin = ball->spin};
        system->are_alike &= ball->mass == shot->ball.mass && ball->radius == shot->ball.radius &&
                             ball->inertia == shot->ball.inertia;
        system->top_speed = larger(system->top_speed, vec3_length(ball->velocity));
        system->reach = larger(system->reach, count > 1 ? REACH_DIAMETERS * 2 * ball->radius : 0);
    }
    system->period = system->reach > 0 ? geometry->period : VEC3_ZERO;
    system_file_balls(system);
}

void system_close(System *system) {
    for (uint32_t i = 0; i < system->count; i++)
        if (system->records[i].stepper) {
            ball_stepper_close(system->records[i].stepper);
            ball_stepper_free(system->records[i].stepper);
        }
    free(system->particles);
    free(system->records);
    cell_list_close(&system->cells);
    calendar_close(&system->calendar);
    scratch_free(&system->scratch);
    free(system->breakage.bounces);
    free(system->breaking.items);
}

void system_open_collider(const System *system, uint32_t ball, Collider *collider) {
    const Shot shot = shot_alone(system->shot, ball);
    collider_open(collider, system->geometry, &shot, proxy_shape(system->geometry, &shot.ball));
    collider->breakage = system->breakage;
}

static int by_size(const void *a, const void *b) {
    const real first = *(const real *)a, second = *(const real *)b;
    return (first > second) - (first < second);
}

// The box round the balls, but for any that have strayed: they would make the cells wide for all.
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

static void move_to_image(System *system, uint32_t ball, int axis, int32_t periods) {
    Particle *particle = &system->particles[ball];
    particle->position =
        vec3_madd(particle->position, vec3_axis(axis), -(real)periods * vec3_get(system->period, axis));
    system->records[ball].image[axis] += periods;
}

void system_file_balls(System *system) {
    cell_list_close(&system->cells);
    cell_list_open(&system->cells, box_of_most(system), system->period,
                   system->reach > 0 ? system->reach : INFINITY, system->count);
    for (uint32_t i = 0; system->reach > 0 && i < system->count; i++) {
        BallRecord *record = &system->records[i];
        if (record->path == PATH_NONE)
            continue;
        const Vec3 position = system_state(system, i, system->now).position;
        for (int axis = 0; axis < 3; axis++)
            if (vec3_get(system->period, axis) > 0)
                move_to_image(system, i, axis,
                              (int32_t)round(vec3_get(position, axis) / vec3_get(system->period, axis)));
        record->cell = cell_list_place(&system->cells, period_wrap(system->period, position));
        cell_list_insert(&system->cells, record->cell, i);
    }
}

void system_cross(System *system, uint32_t ball) {
    BallRecord *record = &system->records[ball];
    if (cell_list_move(&system->cells, &record->cell, record->face, ball))
        move_to_image(system, ball, record->face.axis, record->face.direction);
}

static uint32_t is_off_free_fall(PathKind path) {
    return path == PATH_SEGMENT || path == PATH_FIXED;
}

void system_set_path(System *system, uint32_t ball, PathKind path) {
    BallRecord *record = &system->records[ball];
    system->off_free_fall += is_off_free_fall(path) - is_off_free_fall((PathKind)record->path);
    record->path = (uint8_t)path;
    record->version++;
    if (path == PATH_NONE && system->reach > 0)
        cell_list_remove(&system->cells, record->cell, ball);
}

static const Motion *motion_of(const BallRecord *record) {
    return &record->stepper->resolution.prediction.segment.motion;
}

void system_path(const System *system, uint32_t ball, Trajectory *path, Trajectory *spin) {
    const Particle *particle = &system->particles[ball];
    const BallRecord *record = &system->records[ball];
    if (record->path == PATH_SEGMENT) {
        trajectory_copy(path, &motion_of(record)->path);
        trajectory_copy(spin, &motion_of(record)->spin);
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

Kinematics system_state_off_free_fall(const System *system, uint32_t ball, real time) {
    const Particle *particle = &system->particles[ball];
    const BallRecord *record = &system->records[ball];
    if (record->path != PATH_SEGMENT)
        return (Kinematics){particle->position, {particle->velocity, record->spin}};
    const Motion *motion = motion_of(record);
    const real s = (time - particle->time) / motion->path.unit;
    return (Kinematics){vec3_add(particle->position, trajectory_displacement(&motion->path, s)),
                        motion_twist(motion, s)};
}

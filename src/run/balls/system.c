#include "run/balls/system.h"

void system_open(System *system, const Geometry *geometry, const Shot *shot) {
    const uint32_t count = shot_ball_count(shot);
    *system = (System){geometry, shot, count, .are_alike = true, .crowding_max = UINT64_MAX};
    system->particles = memory_for_search(count * sizeof *system->particles);
    system->records = memory_for_search(count * sizeof *system->records);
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

void system_drop_stepper(System *system, uint32_t ball) {
    BallRecord *record = &system->records[ball];
    if (record->stepper)
        stepper_close(record->stepper);
    free(record->stepper);
    record->stepper = NULL;
}

void system_close(System *system) {
    for (uint32_t ball = 0; ball < system->count; ball++) {
        Member *member = system->records[ball].member;
        system_drop_stepper(system, ball);
        if (member)
            free(member->loads.items);
        free(member);
    }
    free(system->large.items);
    free(system->particles);
    free(system->records);
    cell_list_close(&system->cells);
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

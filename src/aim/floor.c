#include "aim/floor.h"

#include "run/run.h"

// The cosine of the steepest slope that is still floor, since one box or mesh may be both floor and walls.
#define FLOOR_COSINE_MIN 0.7

static bool note_bounce(void *context, const Row *row) {
    if (row->event == EVENT_BOUNCE && row->time == 0)
        *(Floor *)context = (Floor){row->contact->normal, *row->surfaces};
    return true;
}

static bool end_at_once(void *context, const Trajectory *path, real time) {
    (void)context, (void)path, (void)time;
    return false;
}

// Throws the ball down, and failing that along each axis, to see if it bounces at once.
Floor floor_find(const Geometry *geometry, const Shot *shot) {
    Floor floor = {0};
    Shot probe = *shot;
    probe.schedule.bounces = 1;
    for (int i = 0; i <= 6 && !floor_exists(&floor); i++) {
        const Vec3 direction = i == 0 ? shot->world.gravity : vec3_scale(vec3_axis(i % 3), i % 2 ? 1 : -1);
        probe.ball.velocity = vec3_scale(vec3_unit_or_zero(direction), vec3_length(shot->ball.velocity));
        Problem ignored;
        if (!vec3_is_zero(direction))
            run_shot(geometry, &probe, &(Sink){ROWS_EVENTS, .write = note_bounce, &floor, end_at_once},
                     &ignored);
    }
    return floor;
}

bool floor_has_surface(const Floor *floor, uint32_t surface) {
    for (int i = 0; i < floor->surfaces.count; i++)
        if (floor->surfaces.index[i] == surface)
            return true;
    return false;
}

bool floor_is_landing(const Floor *floor, const Row *bounce) {
    for (int i = 0; i < bounce->surfaces->count; i++)
        if (floor_has_surface(floor, bounce->surfaces->index[i]))
            return vec3_dot(bounce->contact->normal, floor->normal) >= FLOOR_COSINE_MIN;
    return false;
}

#include "run/truncation.h"

#include "dynamics/air.h"
#include "dynamics/tolerance.h"

// These are relative to the change of the velocity, or to that which air keeps gravity from making. In air a
// fit is as long as its tolerance allows. Any other is kept well within that by the turn of its normals.
#define AIR_FIT_ERROR FIT_ERROR
#define CONTACT_FIT_ERROR RESIDUE

// A ball is put in contact before its last bounces are over, and so meets resistances that a hop would not.
static real resistance_while_settling(const Segment *segment) {
    const FrictionState *friction = &segment->active.friction;
    real force = 0;
    if (segment->settling_time == 0 || !friction->present || segment->at_rest)
        return 0;
    for (int i = 0; i < segment->active.count; i++)
        force += friction->spin[i] == SPIN_FREE ? 0
                                                : segment->active.contacts[i].material.spin_friction *
                                                      vec3_get(friction->normal_forces, i);
    force += active_set_rolling_resistance(&segment->active, friction->normal_forces);
    return force * smaller(segment->settling_time, segment_duration(segment));
}

// Of the slop, for each brief segment: it takes a dozen or so until a slip within the slop is dropped.
#define SLOP_ERROR 0x1p-4

real truncation_error(const Model *model, const BallState *ball, const Segment *segment) {
    const Motion *motion = &segment->motion;
    const Trajectory *path = &motion->path;
    if (isinf(path->end))
        return 0;
    const World *world = &model->shot->world;
    const real change = vec3_distance(trajectory_velocity(path, path->end), trajectory_velocity(path, 0));
    const real of_fit =
        air_is_absent(&world->air)
            ? CONTACT_FIT_ERROR * change
            : AIR_FIT_ERROR * larger(change, vec3_length(world->gravity) * segment_duration(segment));
    const bool has_slop = motion->is_frozen || (motion->is_brief && motion->slop > SLIP_ERROR);
    return resistance_while_settling(segment) +
           (regime_is_fitted(motion->regime) ? of_fit + motion->error : 0) +
           (has_slop ? smaller(SLOP_ERROR * motion->slop * ball->scale.speed, change) : 0);
}

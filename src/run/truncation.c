#include "run/truncation.h"

#include "dynamics/air.h"
#include "dynamics/tolerance.h"

// These are relative to the change of the velocity, or to that which air keeps gravity from making. In air a
// fit is as long as its tolerance allows. Any other is kept well within that by the turn of its normals.
#define AIR_FIT_ERROR FIT_ERROR
#define CONTACT_FIT_ERROR RESIDUE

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
    const bool has_slop = motion->is_frozen || (segment->is_brief && motion->slop > SLIP_ERROR);
    return (regime_is_fitted(motion->regime) ? of_fit + motion->error : 0) +
           (has_slop ? smaller(SLOP_ERROR * motion->slop * ball->scale.speed, change) : 0);
}

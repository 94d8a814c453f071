#include "run/truncation.h"

#include "dynamics/air.h"
#include "dynamics/tolerance.h"

// These are relative to the change of the velocity, or to that which air keeps gravity from making. In air a
// fit is as long as its tolerance allows. Any other is kept well within that by the turn of its normals.
#define AIR_FIT_ERROR FIT_ERROR
#define CONTACT_FIT_ERROR RESIDUE

// Friction is only a part of the force, and on average it lags by half a step.
#define HELD_FRICTION_SHARE 0.125

// The angle by which the resistances that were held should have turned. It is 0 in a straight groove.
static real turn_of_friction(const Model *model, const Segment *segment) {
    const Motion *motion = &segment->motion;
    real turn = 0;
    for (int i = 0; i < RESISTANCES; i++) {
        const Resistance *resistance = &segment->active.friction.resistances[i];
        if (!resistance->on)
            continue;
        if (regime_is_fitted(motion->regime))
            return STEP_TURN;
        const Vec3 first = resistance_motion(&segment->active, i, motion_twist(motion, 0), model->inertia),
                   last = resistance_motion(&segment->active, i, motion_twist(motion, motion->path.end),
                                            model->inertia);
        const real drift = vec3_length(vec3_across(last, resistance->direction));
        if (drift > 0)
            turn = larger(turn, drift / larger(vec3_length(first), vec3_length(last)));
    }
    return smaller(turn, STEP_TURN);
}

real truncation_error(const Model *model, const Segment *segment) {
    const Regime regime = segment->motion.regime;
    const Trajectory *path = &segment->motion.path;
    if (isinf(path->end) || !(regime_is_fitted(regime) || regime_is_stepwise(regime)))
        return 0;
    const World *world = &model->shot->world;
    const real change = vec3_distance(trajectory_velocity(path, path->end), trajectory_velocity(path, 0));
    const real of_fit =
        air_is_absent(&world->air)
            ? CONTACT_FIT_ERROR * change
            : AIR_FIT_ERROR * larger(change, vec3_length(world->gravity) * segment_duration(segment));
    return of_fit +
           (regime_is_stepwise(regime) ? HELD_FRICTION_SHARE * turn_of_friction(model, segment) * change : 0);
}

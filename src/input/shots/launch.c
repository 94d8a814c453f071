#include "input/shots/launch.h"

#include "base/suggest.h"
#include "math/angle.h"

// A velocity cancels the angle and the speed of the layers before its own.
static bool applies(Layered given, const Launch *launch) {
    return given.layer > 0 && given.layer >= launch->velocity_layer;
}

bool launch_finish(const Launch *launch, Vec3 *velocity, Problem *problem) {
    const bool turned = applies(launch->angle, launch), scaled = applies(launch->speed, launch);
    if (turned && !scaled && launch->velocity_layer == 0)
        return REFUSE(problem, "--angle has no velocity to turn; add --speed or --vel");
    if (turned) {
        const real level_speed =
            scaled && vec3_is_zero(*velocity) ? 1 : vec3_length(vec3_with(*velocity, 2, 0));
        *velocity = vec3_with(vec3_scale(angle_direction(launch->angle.value), level_speed), 2, velocity->z);
    }
    if (scaled && vec3_is_zero(*velocity))
        return launch->speed.value == 0 ||
               REFUSE(problem, "--speed has no direction to go in; add --angle or --vel");
    if (scaled)
        *velocity = vec3_scale(vec3_unit(*velocity), launch->speed.value);
    return true;
}

real launch_speed(const Launch *launch) {
    return applies(launch->speed, launch) ? launch->speed.value : 0;
}

static real *place_of(Parameter parameter, Launch *launch, Shot *shot) {
    Ball *ball = &shot->ball;
    real *const places[PARAMETERS] = {&ball->position.x,
                                      &ball->position.y,
                                      &ball->position.z,
                                      &ball->velocity.x,
                                      &ball->velocity.y,
                                      &ball->velocity.z,
                                      &ball->spin.x,
                                      &ball->spin.y,
                                      &ball->spin.z,
                                      &launch->speed.value,
                                      &launch->angle.value,
                                      &ball->radius,
                                      &shot->world.material.restitution,
                                      &shot->world.material.friction,
                                      &shot->world.air.drag};
    return places[parameter];
}

void launch_vary(Launch *launch, Shot *shot, const Variation *variation) {
    launch->layer++;
    for (Parameter parameter = 0; variation->given >> parameter; parameter++) {
        if (!variation_has(variation, parameter))
            continue;
        *place_of(parameter, launch, shot) = variation->value[parameter];
        if (parameter >= PARAMETER_VX && parameter <= PARAMETER_VZ)
            launch->velocity_layer = launch->layer;
        else if (parameter == PARAMETER_SPEED)
            launch->speed.layer = launch->layer;
        else if (parameter == PARAMETER_ANGLE)
            launch->angle.layer = launch->layer;
    }
}

Parameter parameter_by_name(Slice name) {
    Parameter parameter = 0;
    while (parameter < PARAMETERS && !slice_is(name, parameter_names[parameter]))
        parameter++;
    return parameter;
}

void parameter_refuse_unknown(Slice name, const char *what, Problem *problem) {
    Suggestion suggestion = suggestion_for(name.start, slice_length(name));
    for (Parameter parameter = 0; parameter < PARAMETERS; parameter++)
        suggestion_consider(&suggestion, parameter_names[parameter]);
    // Every short name is near to x.
    if (suggestion.best && slice_length(name) > 2)
        problem_set(problem, STATUS_WRONG, "unknown %s '%.*s'; did you mean '%s'?", what, SHOWN(name),
                    suggestion.best);
    else
        problem_set(problem, STATUS_WRONG, "unknown %s '%.*s'; a shot can have its own" PARAMETER_LIST, what,
                    SHOWN(name));
}

Range parameter_range(Parameter parameter) {
    if (parameter < PARAMETER_SPEED || parameter == PARAMETER_ANGLE)
        return RANGE_ANY;
    return parameter == PARAMETER_RESTITUTION ? RANGE_SHARE : RANGE_NOT_NEGATIVE;
}

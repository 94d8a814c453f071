#include "input/shots/launch.h"

#include "base/suggest.h"
#include "math/angle.h"

// A velocity cancels the angle, the speed and the heading of the sources before its own.
static bool applies(Ranked given, const Launch *launch) {
    return given.precedence > 0 && given.precedence >= launch->velocity_precedence;
}

static bool turn_and_scale(const Launch *launch, Vec3 *velocity, Problem *problem) {
    const bool turned = applies(launch->angle, launch), scaled = applies(launch->speed, launch);
    if (turned && !scaled && launch->velocity_precedence == 0)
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

// About the y axis, from +x towards +z. `turn` has the cosine and the sine.
static Vec3 turned_to_heading(Vec3 vector, Vec3 turn) {
    return (Vec3){vector.x * turn.x - vector.z * turn.y + 0.0, vector.y,
                  vector.x * turn.y + vector.z * turn.x + 0.0};
}

bool launch_finish(const Launch *launch, Shot *shot, Problem *problem) {
    Ball *ball = &shot->ball;
    if (!turn_and_scale(launch, &ball->velocity, problem))
        return false;
    if (applies(launch->heading, launch)) {
        const Vec3 turn = angle_direction(launch->heading.value);
        ball->velocity = turned_to_heading(ball->velocity, turn);
        ball->spin = turned_to_heading(ball->spin, turn);
    }
    return true;
}

real launch_speed(const Launch *launch) {
    return applies(launch->speed, launch) ? launch->speed.value : 0;
}

#define AS_PLACE(constant, name, range, place) &(place),
#define AS_RANGE(constant, name, range, place) range,

static real *place_of(Parameter parameter, Launch *launch, Shot *shot) {
    real *const places[PARAMETERS] = {EACH_PARAMETER(AS_PLACE)};
    return places[parameter];
}

void launch_vary(Launch *launch, Shot *shot, const Variation *variation) {
    launch->precedence++;
    for (Parameter parameter = 0; variation->given >> parameter; parameter++) {
        if (!variation_has(variation, parameter))
            continue;
        *place_of(parameter, launch, shot) = variation->value[parameter];
        if (parameter >= PARAMETER_VX && parameter <= PARAMETER_VZ)
            launch->velocity_precedence = launch->precedence;
        else if (parameter == PARAMETER_SPEED)
            launch->speed.precedence = launch->precedence;
        else if (parameter == PARAMETER_ANGLE)
            launch->angle.precedence = launch->precedence;
    }
}

Parameter parameter_by_name(Slice name) {
    Parameter parameter = 0;
    while (parameter < PARAMETERS && !slice_is(name, parameter_names[parameter]))
        parameter++;
    return parameter;
}

void parameter_refuse_unknown(Slice name, Problem *problem) {
    Suggestion suggestion = suggestion_for(name.start, slice_length(name));
    for (Parameter parameter = 0; parameter < PARAMETERS; parameter++)
        suggestion_consider(&suggestion, parameter_names[parameter]);
    // Every short name is near to x.
    if (suggestion.best && slice_length(name) > 2)
        problem_set(problem, STATUS_WRONG, "unknown name '%.*s'; did you mean '%s'?", SHOWN(name),
                    suggestion.best);
    else
        problem_set(problem, STATUS_WRONG, "unknown name '%.*s'; a shot can have its own" PARAMETER_LIST,
                    SHOWN(name));
}

Range parameter_range(Parameter parameter) {
    static const Range ranges[PARAMETERS] = {EACH_PARAMETER(AS_RANGE)};
    return ranges[parameter];
}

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

// In its own direction, or else towards -y.
static Vec3 gravity_of_size(Vec3 gravity, real size) {
    const Vec3 down = vec3_is_zero(gravity) ? (Vec3){0, -1, 0} : vec3_unit(gravity);
    return vec3_madd(VEC3_ZERO, down, size); // never -0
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
    if (launch->gravity.precedence > 0)
        shot->world.gravity = gravity_of_size(shot->world.gravity, launch->gravity.value);
    return true;
}

real launch_speed(const Launch *launch) {
    return applies(launch->speed, launch) ? launch->speed.value : 0;
}

#define AS_STORE(constant, name, range, place)                                                               \
    case constant:                                                                                           \
        (place) = value;                                                                                     \
        break;
#define AS_RANGE(constant, name, range, place) range,

static void store(Parameter parameter, real value, Launch *launch, Shot *shot) {
    switch (parameter) {
        EACH_PARAMETER(AS_STORE)
    case PARAMETERS:
        break;
    }
}

void launch_vary(Launch *launch, Shot *shot, const Variation *variation) {
    launch->precedence++;
    for (Parameter parameter = 0; variation->given >> parameter; parameter++) {
        if (!variation_has(variation, parameter))
            continue;
        store(parameter, variation->value[parameter], launch, shot);
        if (parameter >= PARAMETER_VX && parameter <= PARAMETER_VZ)
            launch->velocity_precedence = launch->precedence;
        else if (parameter == PARAMETER_SPEED)
            launch->speed.precedence = launch->precedence;
        else if (parameter == PARAMETER_ANGLE)
            launch->angle.precedence = launch->precedence;
        else if (parameter == PARAMETER_HEADING)
            launch->heading.precedence = launch->precedence;
        else if (parameter == PARAMETER_GRAVITY)
            launch->gravity.precedence = launch->precedence;
    }
}

// slice_is wants the word as an option is spelt, with a dash.
static bool is_named(Slice text, Parameter parameter) {
    char word[sizeof PARAMETER_LIST];
    memcpy(word, parameter_names[parameter], strlen(parameter_names[parameter]) + 1);
    for (char *at = word; (at = strchr(at, '_'));)
        *at = '-';
    return slice_is(text, word);
}

Parameter parameter_by_name(Slice name) {
    Parameter parameter = 0;
    while (parameter < PARAMETERS && !is_named(name, parameter))
        parameter++;
    return parameter;
}

bool parameter_refuse_unknown(Slice name, Problem *problem) {
    Suggestion suggestion = suggestion_for(name.start, slice_length(name));
    for (Parameter parameter = 0; parameter < PARAMETERS; parameter++)
        suggestion_consider(&suggestion, parameter_names[parameter]);
    // Every short name is near to x.
    if (suggestion.best && slice_length(name) > 2)
        return REFUSE(problem, "unknown name '%.*s'; did you mean '%s'?", SHOWN(name), suggestion.best);

    return REFUSE(problem, "unknown name '%.*s'; a shot can have its own" PARAMETER_LIST, SHOWN(name));
}

Range parameter_range(Parameter parameter) {
    static const Range ranges[PARAMETERS] = {EACH_PARAMETER(AS_RANGE)};
    return ranges[parameter];
}

bool parameter_is_infinite(Parameter parameter, Slice text) {
    return parameter == PARAMETER_INERTIA && (slice_is(text, "inf") || slice_is(text, "infinity"));
}

#include "input/options/option_value.h"

#include "input/options/aim_text.h"
#include "input/options/ball_text.h"
#include "input/options/surface_text.h"
#include "input/options/view_text.h"
#include "input/text/value.h"

static bool set_up_to(Slice value, int most, int *count, Problem *problem) {
    real number;
    if (!value_scalar(value, RANGE_ANY, &number, problem))
        return false;
    if (number < 1 || number > most || number != floor(number))
        return REFUSE(problem, "%g is out of range; it must be a whole number from 1 to %d", (double)number,
                      most);
    *count = (int)number;
    return true;
}

// A run takes 0 for no limit. To an aim, 0 is a limit like any other.
static bool set_bounces(Slice value, Request *request, Problem *problem) {
    real count;
    if (!value_or_infinite(value, request->aims ? RANGE_WHOLE : RANGE_COUNT, &count, problem))
        return false;
    if (isinf(count))
        count = request->aims ? WHOLE_MAX : 0;
    request->shot.schedule.bounces = (uint64_t)count;
    return true;
}

static bool set_ranked(Slice value, Range range, Ranked *ranked, int precedence, Problem *problem) {
    ranked->precedence = precedence;
    return value_scalar(value, range, &ranked->value, problem);
}

static bool set_coefficient(Slice value, Range range, real *coefficient, real *given, Problem *problem) {
    if (!value_scalar(value, range, coefficient, problem))
        return false;
    *given = *coefficient;
    return true;
}

static bool set_restitution(Slice value, Request *request, Problem *problem) {
    if (!value_coefficient(value, RANGE_SHARE, &(Variables){RESTITUTION_VARIABLES, &request->formulas},
                           &request->given.restitution, problem))
        return false;
    request->shot.world.material.restitution = request->given.restitution;
    return true;
}

static bool set_amount(const Option *option, Slice value, Shot *shot, Problem *problem) {
    return value_scalar(value, RANGE_NOT_NEGATIVE, (real *)((char *)shot + option->variant), problem);
}

static bool set_ball(const Option *option, Slice value, Request *request, Problem *problem) {
    Shot *shot = &request->shot;
    switch (option->effect) {
    case SET_POSITION:
        request->has_position = true;
        return value_vector(value, &shot->ball.position, problem);
    case SET_VELOCITY:
        request->launch.velocity_precedence = request->launch.precedence;
        return value_vector(value, &shot->ball.velocity, problem);
    case SET_ANGLE:
        return set_ranked(value, RANGE_ANY, &request->launch.angle, request->launch.precedence, problem);
    case SET_SPEED:
        return set_ranked(value, RANGE_NOT_NEGATIVE, &request->launch.speed, request->launch.precedence,
                          problem);
    case SET_HEADING:
        return set_ranked(value, RANGE_ANY, &request->launch.heading, request->launch.precedence, problem);
    case SET_SPIN:
        request->has_spin = true;
        return value_spin(value, &shot->ball.spin, problem);
    case SET_INERTIA:
        return value_or_infinite(value, RANGE_POSITIVE, &shot->ball.inertia, problem);
    case SET_MASS:
        return value_scalar(value, RANGE_POSITIVE, &shot->ball.mass, problem);
    default:
        return set_amount(option, value, shot, problem);
    }
}

static bool set_period(Slice value, Vec3 *period, Problem *problem) {
    bool ok = value_vector(value, period, problem);
    for (int axis = 0; ok && axis < 3; axis++)
        ok = value_check(vec3_get(*period, axis), RANGE_NOT_NEGATIVE, problem);
    return ok;
}

static bool set_world(const Option *option, Slice value, Request *request, Problem *problem) {
    Shot *shot = &request->shot;
    Material *material = &shot->world.material, *given = &request->given;
    switch (option->effect) {
    case SET_GRAVITY:
        return value_gravity(value, &shot->world.gravity, problem);
    case SET_RESTITUTION:
        return set_restitution(value, request, problem);
    case SET_FRICTION:
        return set_coefficient(value, RANGE_NOT_NEGATIVE, &material->friction, &given->friction, problem);
    case SET_ROLLING:
        return set_coefficient(value, RANGE_NOT_NEGATIVE, &material->rolling, &given->rolling, problem);
    case SET_TANGENTIAL:
        return set_coefficient(value, RANGE_SHARE, &material->tangential, &given->tangential, problem);
    case SET_SPIN_FRICTION:
        return set_coefficient(value, RANGE_NOT_NEGATIVE, &material->spin_friction, &given->spin_friction,
                               problem);
    case SET_AIR_COEFFICIENT:
        return value_coefficient(value, RANGE_NOT_NEGATIVE, &(Variables){AIR_VARIABLES, &request->formulas},
                                 (Coefficient *)((char *)shot + option->variant), problem);
    case SET_WIND:
        return value_vector(value, &shot->world.air.wind, problem);
    case SET_BOUNDS:
        return value_bounds(value, &shot->world.bounds, problem);
    case SET_PERIOD:
        return set_period(value, &request->surfaces.period, problem);
    default:
        return set_amount(option, value, shot, problem);
    }
}

static bool add_surface(const Option *option, Slice value, Request *request, Problem *problem) {
    const SurfaceSource source = {(SurfaceKind)option->variant, option->value, request->file,
                                  &request->formulas};
    return surface_read(value, &source, &request->surfaces, problem);
}

static bool set_balls(const Option *option, Slice value, Request *request, Problem *problem) {
    switch (option->effect) {
    case ADD_BALL:
        return ball_read(value, &request->balls, problem);
    case ADD_RANDOM_BALLS:
        return random_balls_read(value, &request->balls, problem);
    case SET_BALL_RESTITUTION:
        return value_coefficient(value, RANGE_SHARE, &(Variables){RESTITUTION_VARIABLES, &request->formulas},
                                 &request->shot.world.ball_restitution, problem);
    default:
        return set_amount(option, value, &request->shot, problem);
    }
}

static bool set_run(const Option *option, Slice value, Request *request, Problem *problem) {
    Shot *shot = &request->shot;
    switch (option->effect) {
    case SET_TIME:
        return value_or_infinite(value, RANGE_NOT_NEGATIVE, &shot->schedule.time, problem);
    case SET_BOUNCES:
        return set_bounces(value, request, problem);
    case SET_DT:
        return value_scalar(value, RANGE_POSITIVE, &shot->schedule.dt, problem);
    case SET_STEPPED:
        return value_flag(value, &shot->schedule.stepped, problem);
    default:
        return set_amount(option, value, shot, problem);
    }
}

// What cannot go wrong.
static void choose(const Option *option, Slice value, Request *request) {
    if (option->effect == SET_ROWS)
        request->rows = (RowChoice)option->variant;
    else if (option->effect == SET_ACTION)
        request->action = (Action)option->variant;
    else if (option->effect == SET_COLUMNS)
        request->columns = value.start;
    else if (option->effect == SET_FORMAT)
        request->format = value.start;
    else if (option->effect == SET_PLOT)
        request->plot = value.start;
    else if (option->effect == SET_SHOTS)
        request->shots = value.start;
}

static bool set_other(const Option *option, Slice value, Request *request, Problem *problem) {
    switch (option->effect) {
    case SET_VIEW:
        return view_read(value, &request->framing, problem);
    case SET_WINDOW:
        return value_bounds(value, &request->framing.window, problem);
    case SET_APEX:
        return value_flag(value, &request->apex, problem);
    case SET_NO_HEADER:
        return value_flag(value, &request->no_header, problem);
    case SET_PRECISION:
        return set_up_to(value, REAL_DIGITS, &request->precision, problem);
    case SET_JOBS:
        return set_up_to(value, JOBS_MAX, &request->jobs, problem);
    case SET_AIM:
        return aim_read(value, &request->goal, &request->aimed_ball, problem);
    case ADD_SWEEP:
    case ADD_DRAW:
        return sweeps_add(&request->sweeps, value, option->effect == ADD_DRAW, problem);
    case SET_COUNT:
        return value_scalar(value, RANGE_COUNT, &request->sweeps.repeats, problem);
    case SET_SEED:
        return value_scalar(value, RANGE_WHOLE, &request->sweeps.seed, problem);
    default:
        choose(option, value, request);
        return true;
    }
}

bool option_apply(const Option *option, Slice value, Request *request, Problem *problem) {
    switch (option->group) {
    case GROUP_BALL:
        return set_ball(option, value, request, problem);
    case GROUP_WORLD:
        return set_world(option, value, request, problem);
    case GROUP_SURFACES:
        return add_surface(option, value, request, problem);
    case GROUP_BALLS:
        return set_balls(option, value, request, problem);
    case GROUP_RUN:
        return set_run(option, value, request, problem);
    default:
        return set_other(option, value, request, problem);
    }
}

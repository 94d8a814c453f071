#include "input/request.h"

#include "base/words.h"
#include "run/run.h"
#include "scene/random_bars.h"

#define USUAL_TIME 10

// The launch.

// Whether the rank `since` or a higher one gave the value, and no still higher one gave a velocity.
static bool applies(Ranked given, const Launch *launch, int since) {
    return given.rank >= since && given.rank >= launch->velocity_rank;
}

// About the y axis, from +x towards +z. `turn` has the cosine and the sine.
static Vec3 turned_to_heading(Vec3 vector, Vec3 turn) {
    return (Vec3){vector.x * turn.x - vector.z * turn.y + 0.0, vector.y,
                  vector.x * turn.y + vector.z * turn.x + 0.0};
}

// Turns and scales the velocity, and then turns it and the spin to the heading. A relative spin is left to
// follow the velocity.
static bool launch_ball(const Launch *launch, Ball *ball, Problem *problem) {
    const bool turned = applies(launch->angle, launch, 1), scaled = applies(launch->speed, launch, 1);
    Vec3 *velocity = &ball->velocity;
    if (turned && !scaled && launch->velocity_rank == 0)
        return REFUSE(problem, "--angle has no velocity to turn; add --speed or --vel");
    if (turned) {
        const real level_speed =
            scaled && vec3_is_zero(*velocity) ? 1 : vec3_length(vec3_with(*velocity, 2, 0));
        *velocity = vec3_with(vec3_scale(angle_direction(launch->angle.value), level_speed), 2, velocity->z);
    }
    if (scaled && !vec3_is_zero(*velocity))
        *velocity = vec3_scale(vec3_unit(*velocity), launch->speed.value);
    else if (scaled && launch->speed.value != 0)
        return REFUSE(problem, "--speed has no direction to go in; add --angle or --vel");
    if (applies(launch->heading, launch, 1)) {
        const Vec3 turn = angle_direction(launch->heading.value);
        *velocity = turned_to_heading(*velocity, turn);
        if (!ball->spin_is_relative)
            ball->spin = turned_to_heading(ball->spin, turn);
    }
    return true;
}

// Tells the launch that the current rank gives this setting.
static void note_rank(const Setting *setting, void *field, Launch *launch) {
    if (setting->flags & IS_VELOCITY)
        launch->velocity_rank = launch->rank;
    if (setting->flags & IS_RANKED)
        ((Ranked *)field)->rank = launch->rank;
}

// In its own direction, or else towards -y.
static Vec3 gravity_of_size(Vec3 gravity, real size) {
    const Vec3 down = vec3_is_zero(gravity) ? (Vec3){0, -1, 0} : vec3_unit(gravity);
    return vec3_madd(VEC3_ZERO, down, size); // never -0
}

// Gives the shot these values, as one more rank.
static void vary(const Request *request, const Variation *variation, Launch *launch, Shot *shot) {
    launch->rank++;
    for (Parameter parameter = 0; parameter < PARAMETERS && variation->given >> parameter; parameter++) {
        if (!variation_has(variation, parameter))
            continue;
        const Setting *setting = parameter_setting(parameter);
        void *field = setting->flags & IS_RANKED
                          ? (char *)launch + (setting->place - offsetof(Request, launch))
                          : (char *)shot + (setting->place - offsetof(Request, shot));
        note_rank(setting, field, launch);
        if (setting->type == TYPE_GRAVITY)
            shot->world.gravity = gravity_of_size(request->shot.world.gravity, variation->value[parameter]);
        else
            *(real *)field = variation->value[parameter]; // a Ranked and a Coefficient begin with their value
    }
}

bool request_vary(const Request *request, const Variation *row, const Variation *swept, Shot *shot,
                  Problem *problem) {
    Launch launch = request->launch;
    *shot = request->shot;
    vary(request, row, &launch, shot);
    // A whole velocity cancels its own row's speed and angles too, so that a row of output reads back
    // exactly. For the same reason, a whole spin beside it is not relative.
    if ((row->given & VELOCITY_PARAMETERS) == VELOCITY_PARAMETERS) {
        launch.velocity_rank = ++launch.rank;
        shot->ball.spin_is_relative &= (row->given & SPIN_PARAMETERS) != SPIN_PARAMETERS;
    }
    vary(request, swept, &launch, shot);
    const bool ok = launch_ball(&launch, &shot->ball, problem);
    ball_turn_spin(&shot->ball, request->shot.world.gravity); // a swept gravity of 0 has no direction
    return ok;
}

real request_parameter(const Request *request, const Shot *launched, Parameter parameter) {
    const Setting *setting = parameter_setting(parameter);
    if (parameter >= PARAMETERS)
        return variable_find(&request->scope.variables, slice_of(request->parameters.names[parameter]))
            ->value;
    if (parameter == PARAMETER_gravity)
        return vec3_length(launched->world.gravity);
    if (!(setting->flags & IS_RANKED))
        return *(const real *)((const char *)launched + (setting->place - offsetof(Request, shot)));
    const Ranked *given = (const Ranked *)((const char *)request + setting->place);
    if (applies(*given, &request->launch, 1))
        return given->value;
    const Vec3 velocity = request->shot.ball.velocity;
    if (parameter == PARAMETER_speed)
        return vec3_length(velocity);
    return parameter == PARAMETER_angle ? angle_of(velocity) : 0;
}

// --aim.

static bool find_aimed_ball(Goal *goal, const char *name, const Shot *shot, Problem *problem) {
    uint32_t found = 0;
    for (uint32_t ball = 0; ball < shot_ball_count(shot); ball++)
        if (strcmp(ball_name(shot->balls, ball, &(NameBuffer){0}), name) == 0) {
            goal->ball = ball;
            found++;
        }
    if (found > 0)
        return found == 1 ||
               REFUSE(problem, "%u balls are named '%.60s'; give the one that is meant a name of its own",
                      (unsigned)found, name);
    Suggestion suggestion = suggestion_for(name, strlen(name));
    for (size_t i = 0; shot->balls && i < shot->balls->names.count; i++)
        suggestion_consider(&suggestion, shot->balls->names.items[i].name);
    if (suggestion.best)
        return REFUSE(problem, "no ball is named '%.60s'; did you mean '%s'?", name, suggestion.best);
    return REFUSE(problem, "no ball is named '%.60s'; add one with --ball P:name=%.60s", name, name);
}

// Decides which of the speed and the direction are unknown. The ball's velocity gets the other.
static bool choose_unknowns(Goal *goal, Launch launch, Ball *ball, Problem *problem) {
    // A putt needs neither a speed nor a direction, so a scene's own must not narrow the search.
    const int command_line = launch.rank, since = goal->rest ? command_line : 1;
    const bool has_direction = applies(launch.angle, &launch, since) ||
                               (launch.velocity_rank >= since && !vec3_is_zero(ball->velocity)) ||
                               (goal->flat && applies(launch.heading, &launch, since));
    goal->finds_speed = !applies(launch.speed, &launch, since);
    goal->finds_direction = !goal->finds_speed || !has_direction;
    if (!goal->finds_direction) { // the direction is that of a run at a speed of 1
        if (vec3_is_zero(ball->velocity))
            ball->velocity = vec3_axis(0);
        launch.speed = (Ranked){1, command_line};
        goal->heading = applies(launch.heading, &launch, 1) ? launch.heading.value : 0;
        return launch_ball(&launch, ball, problem);
    }
    if (goal->finds_speed)
        return goal->rest || REFUSE(problem, "--aim needs a --speed to find the direction, or an --angle or "
                                             "--vel to find the speed");
    goal->speed_overrules =
        launch.speed.rank < command_line &&
        (applies(launch.angle, &launch, command_line) || applies(launch.heading, &launch, command_line));
    ball->velocity = (Vec3){launch.speed.value, 0, 0};
    return launch.speed.value > 0 || REFUSE(problem, "--aim needs a --speed above 0");
}

static bool finish_aim(Request *request, Problem *problem) {
    if (request_has_many_shots(request))
        return REFUSE(problem, "--aim finds its own shots; leave out --sweep, --vary and --shots");
    if (request->action == ACTION_PRINT_SCENE)
        return REFUSE(problem, "--print-scene: a scene file holds one shot; leave out --aim");
    if (request->aimed_ball && !find_aimed_ball(&request->goal, request->aimed_ball, &request->shot, problem))
        return LOCATE(problem, "--aim");
    if (request->shot.schedule.stepped)
        return REFUSE(problem, "--aim needs a path, and with --stepped the ball jumps; leave one out");
    return choose_unknowns(&request->goal, request->launch, &request->shot.ball, problem);
}

// Reading the options.

// A run takes 0 for no limit. To an aim, 0 is a limit like any other.
static bool read_bounces(const Request *request, const Setting *option, Slice value, uint64_t *bounces,
                         Problem *problem) {
    const bool aims = request->aims;
    real count = aims ? WHOLE_MAX : 0; // no limit
    if (!setting_is_infinite(option, value) &&
        !value_scalar(value, aims ? RANGE_WHOLE : RANGE_COUNT, &request->scope, &count, problem))
        return false;
    *bounces = (uint64_t)count;
    return true;
}

// The value of --spin: W, or W:relative.
static bool read_ball_spin(Request *request, const Setting *option, Slice value, Problem *problem) {
    Ball *ball = &request->shot.ball;
    Slice word = value, spin = {value.start, value.start};
    do {
        spin.end = scan_outside_brackets(&word, " :;,").end;
        scan_span(&word, " :;,");
    } while (!slice_is_empty(word) && (!scan_begins_name(word) || formula_begins(word, &request->scope)));
    ball->spin_is_relative = slice_is(slice_trimmed(word), "relative");
    if (!ball->spin_is_relative && !slice_is_empty(word) && *spin.end == ':')
        return REFUSE(problem, "unknown attribute '%.*s'; a spin has only :relative", SHOWN(word));
    return setting_read(option, ball->spin_is_relative ? spin : value, request->scope, &ball->spin, problem);
}

bool request_set(Request *request, const Setting *option, Slice value, Problem *problem) {
    void *field = (char *)request + option->place;
    request->ranks[option - settings] = request->launch.rank;
    request->scope.owner = &request->formulas;
    note_rank(option, field, &request->launch);
    switch (option->type) {
    case TYPE_BOUNCES:
        return read_bounces(request, option, value, field, problem);
    case TYPE_SPIN:
        return read_ball_spin(request, option, value, problem);
    case TYPE_SURFACE:
        return surface_read(request, option, value, problem);
    case TYPE_BALL:
        return ball_read(request, value, problem);
    case TYPE_RANDOM_BALLS:
        return random_balls_read(request, value, problem);
    case TYPE_SWEEP:
        return sweeps_add(request, value, option->variant, problem);
    case TYPE_AIM:
        return aim_read(request, value, problem);
    default:
        return setting_read(option, value, request->scope, field, problem);
    }
}

void request_init(Request *request) {
    *request = (Request){.parameters = own_parameters,
                         .shot = {.world = {.bounds = AABB_EVERYWHERE,
                                            .ball_restitution.value = NAN,
                                            .ball_friction.value = NAN},
                                  .schedule.settle = NAN},
                         .framing.window = AABB_EVERYWHERE,
                         .sweeps.points = 1};
    for (const Setting *option = settings; option->name; option++)
        if (option->usual)
            request_set(request, option, slice_of(option->usual), &(Problem){0});
    request->usual = request->shot;
}

void request_clear_scene(Request *request) {
    surfaces_free(&request->surfaces);
    balls_free(&request->balls);
    formulas_free(request->formulas);
    request->balls = (Balls){0};
    request->formulas = NULL;
    request->launch = (Launch){.rank = request->launch.rank};
    request->shot = request->usual;
}

void request_free(Request *request) {
    request_clear_scene(request);
    free(request->aimed_ball);
    free(request->unknowns.items);
    sweeps_free(&request->sweeps);
    ARRAY_EACH(Statement, statement, request->script)
        free(statement->text);
    free(request->script.items);
    ARRAY_EACH(Variable, variable, request->scope.variables)
        free(variable->name);
    free(request->scope.variables.items);
}

// Whether the user gave this field of the request, under any name.
static bool is_given(const Request *request, const void *field) {
    for (const Setting *option = settings; option->name; option++)
        if (request->ranks[option - settings] > 0 && (const char *)request + option->place == field)
            return true;
    return false;
}

// The bars keep clear of the balls that have a place.
bool request_place_bars(Request *request, Problem *problem) {
    Shot *shot = &request->shot;
    Balls *balls = &request->balls;
    const bool ends_otherwise = request->aims ? request->goal.rest : shot->schedule.bounces > 0;
    if (!is_given(request, &shot->schedule.time))
        shot->schedule.time = ends_otherwise ? INFINITY : USUAL_TIME;
    // An aim that finds nothing in time tries once more without the limit, and a fit runs as long as was
    // measured.
    request->surfaces.duration = request->aims || request->measurements ? INFINITY : shot->schedule.time;
    if (balls->list.count == 0)
        return random_bars_scatter(&request->surfaces, shot, problem);
    if (is_given(request, &shot->ball.position) && !balls_add_first(balls, &shot->ball, problem))
        return false;
    balls_complete(balls, &shot->ball);
    shot->balls = balls;
    Shot listed = *shot;
    listed.ball = balls->list.items[0];
    return random_bars_scatter(&request->surfaces, &listed, problem);
}

// The random balls keep clear of everything.
bool request_place_balls(Request *request, const Geometry *geometry, Problem *problem) {
    Shot *shot = &request->shot;
    Balls *balls = &request->balls;
    if (!random_balls_place(balls, geometry, &shot->world, problem))
        return false;
    for (size_t i = 1; i < balls->list.count; i++) // the first has yet to be launched
        ball_turn_spin(&balls->list.items[i], shot->world.gravity);
    if (balls->list.count == 0 || is_given(request, &shot->ball.position))
        return true;
    // The first of the added balls becomes the shot's, and --vel and --spin overrule its own.
    Ball first = balls->list.items[0];
    if (request->launch.velocity_rank > 0)
        first.velocity = shot->ball.velocity;
    else if (!vec3_is_zero(first.velocity))
        request->launch.velocity_rank = 1;
    if (is_given(request, &shot->ball.spin)) {
        first.spin = shot->ball.spin;
        first.spin_is_relative = shot->ball.spin_is_relative;
    }
    shot->ball = first;
    return true;
}

// A printed scene keeps its spin relative.
static bool launch_only_shot(Request *request, Problem *problem) {
    Shot *shot = &request->shot;
    const bool ok = launch_ball(&request->launch, &shot->ball, problem);
    if (request->action != ACTION_PRINT_SCENE)
        ball_turn_spin(&shot->ball, shot->world.gravity);
    return ok;
}

static bool finish_many(Request *request, Problem *problem) {
    if (request->action == ACTION_PRINT_SCENE)
        return REFUSE(problem,
                      "--print-scene: a scene file holds one shot; leave out --sweep, --vary and --shots");
    if (request->shots && strcmp(request->shots, "-") == 0 && request->has_read_input)
        return REFUSE(problem,
                      "--shots: standard input cannot hold both the scene and the shots; put one in a file");
    for (Parameter parameter = 0; parameter < PARAMETERS; parameter++)
        if (parameter_setting(parameter)->flags & NOT_STEPPED)
            request->not_stepped |= parameter_bit(parameter);
    return sweeps_finish(&request->sweeps, problem);
}

bool request_finish_command(Request *request, Problem *problem) {
    const bool counts = is_given(request, &request->sweeps.repeats);
    if (request_has_many_shots(request) && !finish_many(request, problem))
        return false;
    if (!request->sweeps.random && (counts || is_given(request, &request->sweeps.seed)))
        return REFUSE(problem, "%s is for random shots; add --vary, or leave it out",
                      counts ? "--count" : "--seed");
    return true;
}

bool request_finish_scene(Request *request, Problem *problem) {
    Geometry geometry = {0};
    const bool placed =
        request_place_bars(request, problem) &&
        (request->balls.random.count == 0 || geometry_build(&geometry, &request->surfaces, problem)) &&
        request_place_balls(request, &geometry, problem);
    geometry_free(&geometry);
    return placed &&
           (request->aims ? finish_aim(request, problem)
                          : request_has_many_shots(request) || request->measurements ||
                                launch_only_shot(request, problem)) &&
           effect_check_stepped(&request->shot, &request->surfaces, problem);
}

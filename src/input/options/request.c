#include "input/options/request.h"

#include "input/options/aim_text.h"
#include "input/options/effect.h"
#include "run/balls/random_balls.h"
#include "scene/random_bars.h"

#include <stdlib.h>
#include <string.h>

void request_init(Request *request) {
    *request = (Request){.shot = {.ball = {.position = {0, 1, 0}, .inertia = SOLID_BALL, .mass = 1},
                                  .world = {.material = {.restitution.value = 1},
                                            .bounds = AABB_EVERYWHERE,
                                            .ball_restitution.value = NAN,
                                            .ball_friction = NAN},
                                  .schedule = {.time = NAN, .dt = REAL(0.1), .settle = NAN}},
                         .given = MATERIAL_UNSET,
                         .framing = {.window = AABB_EVERYWHERE},
                         .sweeps = {.repeats = NAN, .seed = NAN}};
}

static bool finish_aim(Request *request, Problem *problem) {
    if (request_has_many_shots(request))
        return REFUSE(problem, "--aim finds its own shots; leave out --sweep, --vary and --shots");
    if (request->action == ACTION_PRINT_SCENE)
        return REFUSE(problem, "--print-scene: a scene file holds one shot; leave out --aim");
    if (request->aimed_ball && !aim_find_ball(&request->goal, request->aimed_ball, &request->shot, problem))
        return LOCATE(problem, "--aim");
    return aim_finish(&request->goal, &request->launch, &request->shot, problem);
}

static bool finish_launch(Request *request, Problem *problem) {
    if (request->aims)
        return finish_aim(request, problem);
    return request_has_many_shots(request) || launch_finish(&request->launch, &request->shot, problem);
}

// Without --pos, the first of the added balls is the shot's, and --vel and --spin overrule its own.
static void take_first_ball(Request *request) {
    Ball *ball = &request->shot.ball, first = request->balls.list.items[0];
    if (request->launch.velocity_precedence > 0)
        first.velocity = ball->velocity;
    else if (!vec3_is_zero(first.velocity))
        request->launch.velocity_precedence = 1;
    if (request->has_spin)
        first.spin = ball->spin;
    *ball = first;
}

// The bars keep clear of the balls that have a place, and the random balls of everything.
static bool finish_scene(Request *request, Problem *problem) {
    Shot *shot = &request->shot;
    Balls *balls = &request->balls;
    if (balls->list.count == 0)
        return random_bars_scatter(&request->surfaces, shot, problem);
    if (request->has_position && !balls_add_first(balls, &shot->ball, problem))
        return false;
    balls_complete(balls, &shot->ball);
    shot->balls = balls;
    Shot listed = *shot;
    listed.ball = balls->list.items[0];
    if (!random_bars_scatter(&request->surfaces, &listed, problem) ||
        !random_balls_place(balls, &request->surfaces, &shot->world, problem))
        return false;
    if (!request->has_position)
        take_first_ball(request);
    return true;
}

static real time_limit(const Request *request) {
    const Schedule *schedule = &request->shot.schedule;
    if (!isnan(schedule->time))
        return schedule->time;
    return schedule->bounces > 0 && !request->aims ? INFINITY : 10;
}

bool request_finish(Request *request, Problem *problem) {
    Shot *shot = &request->shot;
    if (request_has_many_shots(request) && request->action == ACTION_PRINT_SCENE)
        return REFUSE(problem,
                      "--print-scene: a scene file holds one shot; leave out --sweep, --vary and --shots");
    if (request->shots && strcmp(request->shots, "-") == 0 && request->has_read_input)
        return REFUSE(problem,
                      "--shots: standard input cannot hold both the scene and the shots; put one in a file");
    // An aim that finds nothing in time tries once more without the limit.
    request->surfaces.duration = request->aims ? INFINITY : time_limit(request);
    if (!sweeps_finish(&request->sweeps, problem) || !finish_scene(request, problem) ||
        !finish_launch(request, problem))
        return false;
    shot->schedule.time = time_limit(request);
    return effect_check_stepped(shot, &request->surfaces, problem);
}

void request_free(Request *request) {
    surfaces_free(&request->surfaces);
    free(request->aimed_ball);
    balls_free(&request->balls);
    formulas_free(request->formulas);
    sweeps_free(&request->sweeps);
}

#include "input/options/request.h"

#include "input/options/aim_text.h"
#include "input/options/effect.h"
#include "scene/random_bars.h"

#include <string.h>

void request_init(Request *request) {
    *request = (Request){.shot = {.ball = {.position = {0, 1, 0}, .inertia = SOLID_BALL, .mass = 1},
                                  .world = {.material = {.restitution.value = 1}, .bounds = AABB_EVERYWHERE},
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
    return aim_finish(&request->goal, &request->launch, &request->shot, problem);
}

static bool finish_launch(Request *request, Problem *problem) {
    if (request->aims)
        return finish_aim(request, problem);
    return request_has_many_shots(request) || launch_finish(&request->launch, &request->shot, problem);
}

bool request_finish(Request *request, Problem *problem) {
    Shot *shot = &request->shot;
    const BarField field = {shot->world.bounds, shot->ball.position, shot->ball.radius};
    if (request_has_many_shots(request) && request->action == ACTION_PRINT_SCENE)
        return REFUSE(problem,
                      "--print-scene: a scene file holds one shot; leave out --sweep, --vary and --shots");
    if (request->shots && strcmp(request->shots, "-") == 0 && request->has_read_input)
        return REFUSE(problem,
                      "--shots: standard input cannot hold both the scene and the shots; put one in a file");
    if (!sweeps_finish(&request->sweeps, problem) || !finish_launch(request, problem))
        return false;
    if (isnan(shot->schedule.time))
        shot->schedule.time = shot->schedule.bounces > 0 && !request->aims ? INFINITY : 10;
    return effect_check_stepped(shot, &request->surfaces, problem) &&
           random_bars_scatter(&request->surfaces, &field, problem);
}

void request_free(Request *request) {
    surfaces_free(&request->surfaces);
    formulas_free(request->formulas);
    sweeps_free(&request->sweeps);
}

#include "input/request.h"

#include "input/effect.h"
#include "scene/random_bars.h"

#include <string.h>

void request_init(Request *request) {
    *request = (Request){.shot = {.ball = {.position = {0, 1, 0}, .inertia = SOLID_BALL},
                                  .world = {.material = {.restitution = 1}, .bounds = BOX_EVERYWHERE},
                                  .schedule = {.time = NAN, .dt = 0.1, .settle = NAN}},
                         .precision = 12,
                         .format = "csv"};
}

bool request_finish(Request *request, Problem *problem) {
    Shot *shot = &request->shot;
    if (isnan(shot->schedule.time))
        shot->schedule.time = shot->schedule.bounces > 0 ? INFINITY : 10;
    const BarField field = {shot->world.bounds, shot->ball.position, shot->ball.radius};
    if (request_has_many_shots(request) && request->action == ACTION_PRINT_SCENE)
        return REFUSE(problem, "--print-scene: a scene file holds one shot; leave out --sweep and --shots");
    if (request->shots && strcmp(request->shots, "-") == 0 && request->has_read_input)
        return REFUSE(problem,
                      "--shots: standard input cannot hold both the scene and the shots; put one in a file");
    return (request_has_many_shots(request) || launch_aim(&request->launch, &shot->ball.velocity, problem)) &&
           effect_check_stepped(shot, &request->surfaces, problem) &&
           random_bars_scatter(&request->surfaces, &field, problem);
}

void request_free(Request *request) {
    surfaces_free(&request->surfaces);
}

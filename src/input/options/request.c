#include "input/options/request.h"

#include "input/options/effect.h"
#include "scene/random_bars.h"

#include <string.h>

void request_init(Request *request) {
    *request = (Request){.shot = {.ball = {.position = {0, 1, 0}, .inertia = SOLID_BALL},
                                  .world = {.material = {.restitution = 1}, .bounds = AABB_EVERYWHERE},
                                  .schedule = {.time = NAN, .dt = REAL(0.1), .settle = NAN}},
                         .given = {NAN, NAN, NAN},
                         .format = "csv"};
}

static bool finish_aim(Request *request, Problem *problem) {
    const real speed = launch_speed(&request->launch);
    if (request_has_many_shots(request))
        return REFUSE(problem, "--aim finds its own shots; leave out --sweep and --shots");
    if (request->action == ACTION_PRINT_SCENE)
        return REFUSE(problem, "--print-scene: a scene file holds one shot; leave out --aim");
    if (request->shot.schedule.stepped)
        return REFUSE(problem, "--aim needs a path, and with --stepped the ball jumps; leave one out");
    request->shot.ball.velocity = (Vec3){speed, 0, 0};
    return speed > 0 || REFUSE(problem, "--aim finds only the direction; add a --speed above 0");
}

static bool finish_launch(Request *request, Problem *problem) {
    if (request->aims)
        return finish_aim(request, problem);
    return request_has_many_shots(request) ||
           launch_finish(&request->launch, &request->shot.ball.velocity, problem);
}

bool request_finish(Request *request, Problem *problem) {
    Shot *shot = &request->shot;
    if (isnan(shot->schedule.time))
        shot->schedule.time = shot->schedule.bounces > 0 && !request->aims ? INFINITY : 10;
    const BarField field = {shot->world.bounds, shot->ball.position, shot->ball.radius};
    if (request_has_many_shots(request) && request->action == ACTION_PRINT_SCENE)
        return REFUSE(problem, "--print-scene: a scene file holds one shot; leave out --sweep and --shots");
    if (request->shots && strcmp(request->shots, "-") == 0 && request->has_read_input)
        return REFUSE(problem,
                      "--shots: standard input cannot hold both the scene and the shots; put one in a file");
    return finish_launch(request, problem) && effect_check_stepped(shot, &request->surfaces, problem) &&
           random_bars_scatter(&request->surfaces, &field, problem);
}

void request_free(Request *request) {
    surfaces_free(&request->surfaces);
}

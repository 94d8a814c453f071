#include "input/request.h"

#include "geom/angle.h"
#include "input/effect.h"
#include "scene/random_bars.h"

void request_init(Request *request) {
    *request = (Request){.shot = {.ball = {.position = {0, 1, 0}, .inertia = SOLID_BALL},
                                  .world = {.material = {.restitution = 1}, .bounds = BOX_EVERYWHERE},
                                  .schedule = {.time = NAN, .dt = 0.1, .settle = NAN}},
                         .precision = 12,
                         .columns = "t,x,y,z,vx,vy,vz,event,surface",
                         .format = "csv"};
}

// A velocity cancels the angle and the speed of the layers before its own.
static bool applies(Layered given, const Request *request) {
    return given.layer > 0 && given.layer >= request->velocity_layer;
}

static bool aim(Request *request, Problem *problem) {
    Vec3 *velocity = &request->shot.ball.velocity;
    const bool turned = applies(request->angle, request), scaled = applies(request->speed, request);
    if (turned && !scaled && request->velocity_layer == 0)
        return REFUSE(problem, "--angle has no velocity to turn; add --speed or --vel");
    if (turned) {
        const double level_speed =
            scaled && vec3_is_zero(*velocity) ? 1 : vec3_length(vec3_with(*velocity, 2, 0));
        *velocity = vec3_with(vec3_scale(angle_direction(request->angle.value), level_speed), 2, velocity->z);
    }
    if (scaled && vec3_is_zero(*velocity))
        return request->speed.value == 0 ||
               REFUSE(problem, "--speed has no direction to go in; add --angle or --vel");
    if (scaled)
        *velocity = vec3_scale(vec3_unit(*velocity), request->speed.value);
    return true;
}

bool request_finish(Request *request, Problem *problem) {
    Shot *shot = &request->shot;
    if (isnan(shot->schedule.time))
        shot->schedule.time = shot->schedule.bounces > 0 ? INFINITY : 10;
    const BarField field = {shot->world.bounds, shot->ball.position, shot->ball.radius};
    return aim(request, problem) && effect_check_stepped(shot, &request->surfaces, problem) &&
           random_bars_scatter(&request->surfaces, &field, problem);
}

void request_free(Request *request) {
    surfaces_free(&request->surfaces);
}

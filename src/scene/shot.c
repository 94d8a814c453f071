#include "scene/shot.h"

// Rodrigues's formula, w + (cos a - 1) (w across up) + sin a (up x w), which is exact for right angles.
void ball_turn_spin(Ball *ball, Vec3 gravity) {
    if (!ball->spin_is_relative)
        return;
    ball->spin_is_relative = false;
    const Vec3 up = gravity.y == 0 && gravity.z == 0 ? vec3_axis(1) : vec3_unit(vec3_scale(gravity, -1)),
               left = vec3_unit(vec3_cross(up, vec3_axis(0))), ahead = vec3_cross(left, up),
               way = vec3_unit_or_zero(ball->velocity),
               level = {vec3_dot(way, ahead), vec3_dot(way, left), 0};
    if (vec3_length(level) <= ROUNDING)
        return;
    const Vec3 turn = vec3_unit(level), spin = ball->spin;
    ball->spin = vec3_madd(vec3_madd(spin, vec3_across(spin, up), turn.x - 1), vec3_cross(up, spin), turn.y);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the name is kept, to be freed
bool balls_add(Balls *balls, const Ball *ball, real count, char *name, Problem *problem) {
    if (name)
        ARRAY_PUSH(balls->names, ((BallName){(uint32_t)balls->list.count, name}));
    if ((real)balls->list.count + count > BALLS_MAX)
        return REFUSE(problem, "a scene may have %d balls at most", BALLS_MAX);
    const size_t total = balls->list.count + (size_t)count;
    ARRAY_RESERVE(balls->list, total);
    while (balls->list.count < total)
        balls->list.items[balls->list.count++] = *ball;
    return true;
}

bool balls_add_first(Balls *balls, const Ball *ball, Problem *problem) {
    if (!balls_add(balls, ball, 1, NULL, problem))
        return false;
    memmove(balls->list.items + 1, balls->list.items, (balls->list.count - 1) * sizeof *ball);
    balls->list.items[0] = *ball;
    for (size_t i = 0; i < balls->names.count; i++)
        balls->names.items[i].ball++;
    for (size_t i = 0; i < balls->random.count; i++)
        balls->random.items[i].first++;
    return true;
}

void balls_complete(Balls *balls, const Ball *usual) {
    ARRAY_EACH(Ball, ball, balls->list) {
        ball->radius = isnan(ball->radius) ? usual->radius : ball->radius;
        ball->mass = isnan(ball->mass) ? usual->mass : ball->mass;
        ball->inertia = isnan(ball->inertia) ? usual->inertia : ball->inertia;
    }
}

static int by_ball(const void *a, const void *b) {
    return COMPARE(((const BallName *)a)->ball, ((const BallName *)b)->ball);
}

const char *ball_given_name(const Balls *balls, uint32_t ball) {
    if (!balls || balls->names.count == 0)
        return NULL;
    const BallName *found =
        bsearch(&(BallName){ball, NULL}, balls->names.items, balls->names.count, sizeof *found, by_ball);
    return found ? found->name : NULL;
}

const char *ball_name(const Balls *balls, uint32_t ball, NameBuffer *buffer) {
    const char *given = ball_given_name(balls, ball);
    return given ? given : default_name("ball", ball + 1, buffer);
}

void balls_free(Balls *balls) {
    for (size_t i = 0; i < balls->names.count; i++)
        free(balls->names.items[i].name);
    free(balls->names.items);
    free(balls->list.items);
    free(balls->random.items);
}

bool ball_friction_check(const World *world, real slip, Problem *problem) {
    return isfinite(coefficient_at(world->ball_friction, slip)) ||
           FAIL(problem, "the ball-friction %.200s has no value for v = %.6g",
                world->ball_friction.formula->text, (double)slip);
}

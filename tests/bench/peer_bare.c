// The least that a program can do in the room: six planes, no check of any kind, and no output.
#include "workload.h"

enum { BOUNCES = 20000000, WALLS = 6 };

typedef struct {
    double normal[3], level, gravity;
} Wall;

typedef struct {
    double at[3], velocity[3], time;
} Ball;

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline double time_to_wall(const Wall *wall, const Ball *ball, double gravity) {
    const double opening = dot(wall->normal, ball->velocity), pull = gravity == 0 ? 0 : wall->gravity;
    if (opening >= 0 && pull >= 0)
        return INFINITY;
    const double gap = dot(wall->normal, ball->at) - wall->level, square = opening * opening - 2 * pull * gap;
    return pull == 0 ? -gap / opening : square < 0 ? INFINITY : (opening + sqrt(square)) / -pull;
}

static inline void run(const Wall *walls, Ball *ball, double gravity) {
    double *at = ball->at, *velocity = ball->velocity;
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        const Wall *first = walls;
        double soonest = INFINITY;
        for (const Wall *wall = walls; wall < walls + WALLS; wall++) {
            const double wait = time_to_wall(wall, ball, gravity);
            if (wait < soonest)
                first = wall, soonest = wait;
        }
        ball->time += soonest;
        at[0] += soonest * velocity[0], at[1] += soonest * velocity[1], at[2] += soonest * velocity[2];
        if (gravity != 0)
            at[1] -= gravity * soonest * soonest / 2, velocity[1] -= gravity * soonest;
        const double rate = dot(first->normal, velocity);
        velocity[0] -= 2 * rate * first->normal[0], velocity[1] -= 2 * rate * first->normal[1],
            velocity[2] -= 2 * rate * first->normal[2];
    }
}

int main(int argc, char **argv) {
    (void)argv;
    const volatile double one = 1; // so that the compiler cannot know the normals
    Wall walls[WALLS] = {0};
    Ball ball = {0};
    for (int i = 0; i < WALLS; i++) {
        walls[i].normal[i / 2] = i % 2 ? -one : one;
        walls[i].level = BALL_RADIUS - (i % 2 ? ROOM_SIDE(i >> 1) : 0);
        walls[i].gravity = -ROOM_GRAVITY * walls[i].normal[1];
        ball.at[i / 2] = ROOM_START;
        ball.velocity[i / 2] = ROOM_SPEED(i >> 1);
    }
    const double start = seconds_used();
    if (argc > 1)
        run(walls, &ball, ROOM_GRAVITY);
    else
        run(walls, &ball, 0);
    printf("%g %g\n", BOUNCES / (seconds_used() - start), room_error(0, ball.time, ball.at[0]));
}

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

static inline void move_and_reflect(Ball *ball, double time, const double *normal, double rate) {
    double *at = ball->at, *velocity = ball->velocity;
    ball->time += time;
    at[0] += time * velocity[0], at[1] += time * velocity[1], at[2] += time * velocity[2];
    velocity[0] -= 2 * rate * normal[0], velocity[1] -= 2 * rate * normal[1],
        velocity[2] -= 2 * rate * normal[2];
}

static Ball run_straight(const Wall *walls, Ball ball) {
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        const Wall *first = walls;
        double soonest = INFINITY, rate = 0;
        for (const Wall *wall = walls; wall < walls + WALLS; wall++) {
            const double opening = dot(wall->normal, ball.velocity);
            const double wait = opening < 0 ? (wall->level - dot(wall->normal, ball.at)) / opening : INFINITY;
            if (wait < soonest)
                first = wall, soonest = wait, rate = opening;
        }
        move_and_reflect(&ball, soonest, first->normal, rate);
    }
    return ball;
}

static inline double time_under_gravity(const Wall *wall, const Ball *ball, double opening) {
    if (opening >= 0 && wall->gravity >= 0)
        return INFINITY;
    const double gap = dot(wall->normal, ball->at) - wall->level,
                 square = opening * opening - 2 * wall->gravity * gap;
    return wall->gravity == 0 ? -gap / opening
           : square < 0       ? INFINITY
                              : (opening + sqrt(square)) / -wall->gravity;
}

// A loop of its own: one loop for both cases is slower, which would flatter bounce.
static Ball run_heavy(const Wall *walls, Ball ball) {
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        const Wall *first = walls;
        double soonest = INFINITY, rate = 0;
        for (const Wall *wall = walls; wall < walls + WALLS; wall++) {
            const double opening = dot(wall->normal, ball.velocity),
                         wait = time_under_gravity(wall, &ball, opening);
            if (wait < soonest)
                first = wall, soonest = wait, rate = opening;
        }
        move_and_reflect(&ball, soonest, first->normal, rate + first->gravity * soonest);
        ball.at[1] -= ROOM_GRAVITY * soonest * soonest / 2;
        ball.velocity[1] -= ROOM_GRAVITY * soonest;
    }
    return ball;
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
    ball = argc > 1 ? run_heavy(walls, ball) : run_straight(walls, ball);
    printf("%g %g\n", BOUNCES / (seconds_used() - start), room_error(0, ball.time, ball.at[0]));
}

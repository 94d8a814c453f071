// The least that a program can do in the room: six planes, no check of any kind, and no output.
#include "workload.h"

enum { BOUNCES = 20000000, WALLS = 6 };

typedef struct {
    double normal[3], level;
} Wall;

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

int main(int argc, char **argv) {
    (void)argv;
    Wall walls[WALLS] = {0};
    double at[3], velocity[3], time = 0;
    for (int i = 0; i < WALLS; i++) {
        walls[i].normal[i / 2] = i % 2 ? -argc : argc; // 1, but the compiler cannot know
        walls[i].level = BALL_RADIUS - (i % 2 ? ROOM_SIDE(i >> 1) : 0);
        at[i / 2] = ROOM_START;
        velocity[i / 2] = ROOM_SPEED(i >> 1);
    }
    const double start = seconds_used();
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        const Wall *first = walls;
        double soonest = INFINITY, rate = 0;
        for (const Wall *wall = walls; wall < walls + WALLS; wall++) {
            const double opening = dot(wall->normal, velocity);
            const double wait = opening < 0 ? (wall->level - dot(wall->normal, at)) / opening : INFINITY;
            if (wait < soonest)
                first = wall, soonest = wait, rate = opening;
        }
        time += soonest;
        at[0] += soonest * velocity[0], at[1] += soonest * velocity[1], at[2] += soonest * velocity[2];
        velocity[0] -= 2 * rate * first->normal[0], velocity[1] -= 2 * rate * first->normal[1],
            velocity[2] -= 2 * rate * first->normal[2];
    }
    printf("%g %g\n", BOUNCES / (seconds_used() - start), room_error(0, time, at[0]));
}

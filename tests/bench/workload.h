// The work that bounce and its peers are given. A peer prints its rate a second, and then its error if it has
// one.
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <math.h>
#include <stdio.h>
#include <time.h>

#define BALL_RADIUS 0.1

// The room spans 0 to 1, 2 and 3. The ball starts at 0.5 on each axis, at speeds that never fall into step.
#define ROOM_SIDE(axis) ((axis) + 1.0)
#define ROOM_SPEED(axis) sqrt((axis) + 1.0)
#define ROOM_START 0.5
#define ROOM_SECONDS 100.0
#define ROOM_GRAVITY 9.81 // towards -y, for a peer that is given an argument

// Discs on the whole numbers from 1 to the side, in a box.
#define DISC_RADIUS 0.3
#define DISC_SIDE 100

// Balls of 0.8 to 1 times this radius fall from near the points of a lattice.
#define PILE_RADIUS 0.05
#define PILE_SPACING 0.12
#define PILE_RESTITUTION 0.5
#define PILE_FRICTION 0.3
#define PILE_SECONDS 1.5

// Along one axis, against the straight line folded at the walls.
static inline double room_error(int axis, double time, double position) {
    const long double width = ROOM_SIDE(axis) - 2.0L * BALL_RADIUS;
    const long double way =
        fmodl(ROOM_START - (long double)BALL_RADIUS + (long double)ROOM_SPEED(axis) * time, 2 * width);
    return (double)fabsl(BALL_RADIUS + width - fabsl(way - width) - position);
}

// Under gravity the ball never reaches the ceiling, so along y it repeats one parabola.
static inline double heavy_room_error(int axis, double time, double position) {
    if (axis != 1)
        return room_error(axis, time, position);
    const long double g = ROOM_GRAVITY, start = ROOM_SPEED(1),
                      rebound = sqrtl(start * start + 2 * g * (ROOM_START - (long double)BALL_RADIUS));
    const long double since = fmodl(time + (rebound - start) / g, 2 * rebound / g);
    return (double)fabsl(BALL_RADIUS + since * (rebound - g * since / 2) - position);
}

static inline double seconds_used(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

#endif

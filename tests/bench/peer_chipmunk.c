// The discs by Chipmunk2D, at 60 steps a second.
#include "workload.h"

#if __has_include(<chipmunk/chipmunk.h>)
#include <chipmunk/chipmunk.h>

enum { STEPS = 3000000, DISCS = DISC_SIDE * DISC_SIDE, SHUFFLE = 6181 };

static void add_elastic(cpSpace *space, cpShape *shape) {
    cpShapeSetElasticity(cpSpaceAddShape(space, shape), 1);
}

static void add_scenery(cpSpace *space) {
    cpBody *ground = cpSpaceGetStaticBody(space);
    const double near = -1, far = DISC_SIDE + 2; // walls of radius 1, so that no step goes through them
    const cpVect corners[] = {{near, near}, {far, near}, {far, far}, {near, far}};
    for (int i = 0; i < 4; i++)
        add_elastic(space, cpSegmentShapeNew(ground, corners[i], corners[(i + 1) % 4], 1));
    // Shuffled, since its tree is only as good as the order that it was built in.
    for (int i = 0; i < DISCS; i++) {
        const int place = i * SHUFFLE % DISCS, column = 1 + place % DISC_SIDE, row = 1 + place / DISC_SIDE;
        add_elastic(space, cpCircleShapeNew(ground, DISC_RADIUS, cpv(column, row)));
    }
}

int main(void) {
    cpSpace *space = cpSpaceNew();
    cpSpaceSetCollisionSlop(space, BALL_RADIUS / 100);
    add_scenery(space);
    cpBody *ball = cpSpaceAddBody(space, cpBodyNew(1, INFINITY));
    cpBodySetPosition(ball, cpv((DISC_SIDE + 1) / 2.0, (DISC_SIDE + 1) / 2.0));
    cpBodySetVelocity(ball, cpvforangle(1));
    add_elastic(space, cpCircleShapeNew(ball, BALL_RADIUS, cpvzero));
    double bounces = 0;
    const double start = seconds_used();
    for (int step = 0; step < STEPS; step++) {
        const cpVect before = cpBodyGetVelocity(ball);
        cpSpaceStep(space, 1.0 / 60);
        bounces += !cpvnear(before, cpBodyGetVelocity(ball), 1e-4);
    }
    printf("%g\n", bounces / (seconds_used() - start));
}
#endif

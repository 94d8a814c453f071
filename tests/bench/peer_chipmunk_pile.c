// A pile by Chipmunk2D, at 500 steps a second. It reads each disc's x, y and radius. The argument is the
// width.
#include "workload.h"

#if __has_include(<chipmunk/chipmunk.h>)
#include <chipmunk/chipmunk.h>
#include <stdlib.h>

enum { RATE = 500 };

// Chipmunk multiplies the coefficients of two shapes. It has no rolling resistance.
static void add_shape(cpSpace *space, cpShape *shape) {
    cpShapeSetElasticity(cpSpaceAddShape(space, shape), sqrt(PILE_RESTITUTION));
    cpShapeSetFriction(shape, sqrt(PILE_FRICTION));
}

static void add_disc(cpSpace *space, char *line) {
    const double x = strtod(line, &line), y = strtod(line, &line), radius = strtod(line, &line);
    cpBody *disc = cpSpaceAddBody(space, cpBodyNew(1, 0.4 * radius * radius));
    cpBodySetPosition(disc, cpv(x, y));
    add_shape(space, cpCircleShapeNew(disc, radius, cpvzero));
}

int main(int argc, char **argv) {
    const double right = (argc > 1 ? strtod(argv[1], NULL) : 0) + 1; // walls of radius 1
    const cpVect corners[] = {{-1, 99}, {-1, -1}, {right, -1}, {right, 99}};
    cpSpace *space = cpSpaceNew();
    cpSpaceSetGravity(space, cpv(0, -ROOM_GRAVITY));
    cpSpaceSetCollisionSlop(space, PILE_RADIUS / 100);
    for (int i = 0; i < 3; i++)
        add_shape(space, cpSegmentShapeNew(cpSpaceGetStaticBody(space), corners[i], corners[i + 1], 1));
    for (char line[128]; fgets(line, sizeof line, stdin);)
        add_disc(space, line);
    const double start = seconds_used();
    for (int step = 0; step < RATE * PILE_SECONDS; step++)
        cpSpaceStep(space, 1.0 / RATE);
    printf("%g\n", 1 / (seconds_used() - start));
}
#endif

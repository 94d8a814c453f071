#include "base/random.h"
#include "collide/bvh.h"
#include "harness/check.h"

#include <stdlib.h>

enum { ON_THE_PATH = 20 };

typedef struct {
    bool visited[ON_THE_PATH];
    size_t count;
} Visits;

static double note(void *context, const Primitive *primitive, Interval interval, const ThickLine *line) {
    (void)line;
    Visits *visits = context;
    if (primitive->surface < ON_THE_PATH)
        visits->visited[primitive->surface] = interval.begin <= interval.end;
    visits->count++;
    return INFINITY;
}

static void add_round(Primitives *list, PrimitiveKind kind, Vec3 centre, double radius) {
    ARRAY_PUSH(*list,
               ((Primitive){kind, (uint32_t)list->count, .round = {.radius = radius, .centre = centre}}));
}

// Frees the list. The first few must be visited.
static size_t count_visits(Primitives *list, const Trajectory *trajectory) {
    const Bvh bvh = bvh_build(list->items, list->count);
    Visits visits = {0};
    const BvhIntervals windows = bvh_intervals(&bvh, trajectory, 0);
    for (int i = 0; i < windows.count; i++)
        bvh_query_trajectory(&bvh, trajectory, windows.interval[i], 0, note, &visits);
    for (size_t i = 0; i < ON_THE_PATH; i++)
        cr_assert(visits.visited[i], "primitive %zu is on the path", i);
    free(bvh.cells);
    free(list->items);
    return visits.count;
}

// Spheres in the unit cube, each a tenth of their spacing, and a parabola through them.
Test(bvh, a_trajectory_meets_all_that_is_on_it_and_little_else) {
    Random random = {3};
    for (size_t count = 100; count <= 100000; count *= 10) {
        const double radius = 0.1 / cbrt((double)count);
        Primitives list = {0};
        Trajectory trajectory;
        trajectory_parabola(&trajectory, (Vec3){0, 0, 0.1}, (Vec3){2, 3, random_between(&random, 0.5, 1)},
                            (Vec3){-2, -6, 0});
        for (size_t i = 0; i < count; i++) {
            Vec3 centre = vec3_add(trajectory_position(&trajectory, (double)i / ON_THE_PATH),
                                   (Vec3){0, 0, radius * 0.99});
            for (int axis = 0; i >= ON_THE_PATH && axis < 3; axis++)
                centre = vec3_with(centre, axis, random_between(&random, 0, 1));
            add_round(&list, PRIMITIVE_SPHERE, centre, radius);
        }
        cr_assert_leq(count_visits(&list, &trajectory), 60);
    }
}

// The second makes the deepest tree, and the most nodes for its pieces.
Test(bvh, primitives_all_in_one_place_or_ever_closer_to_it) {
    for (int closing_in = 0; closing_in < 2; closing_in++) {
        Primitives list = {0};
        Trajectory trajectory;
        for (int i = 0; i < 1000; i++)
            add_round(&list, PRIMITIVE_CIRCLE, (Vec3){closing_in * pow(0.4, i), 0, 0}, 1);
        trajectory_parabola(&trajectory, (Vec3){-5, 0, 1e9}, (Vec3){1, 0, 0}, VEC3_ZERO);
        cr_assert_eq(count_visits(&list, &trajectory), 1000);
    }
}

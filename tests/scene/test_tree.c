#include "base/random.h"
#include "harness/check.h"
#include "scene/tree.h"

#include <stdlib.h>

enum { ON_THE_ARC = 20 };

typedef struct {
    bool visited[ON_THE_ARC];
    size_t count;
} Visits;

static double note(void *context, const Piece *piece, Span span) {
    Visits *visits = context;
    if (piece->surface < ON_THE_ARC)
        visits->visited[piece->surface] = span.begin <= span.end;
    visits->count++;
    return INFINITY;
}

static void add_round(Surfaces *surfaces, SurfaceKind kind, Vec3 centre, double radius) {
    Surface surface = surface_new(kind);
    Problem problem;
    surface.points = malloc(sizeof centre);
    cr_assert(surface.points);
    surface.points[surface.point_count++] = centre;
    surface.numbers[0] = radius;
    cr_assert(surfaces_add(surfaces, &surface, &problem));
}

// Frees the surfaces. The first few must be visited.
static size_t count_visits(Surfaces *surfaces, const Arc *arc) {
    Tree tree;
    Visits visits = {0};
    cr_assert(tree_build(&tree, surfaces, false, surfaces->list.items->planar));
    const Windows windows = tree_windows(&tree, arc, 0);
    for (int i = 0; i < windows.count; i++)
        tree_along(&tree, arc, windows.span[i], 0, note, &visits);
    for (size_t i = 0; i < ON_THE_ARC; i++)
        cr_assert(visits.visited[i], "piece %zu is on the arc", i);
    tree_free(&tree);
    surfaces_free(surfaces);
    return visits.count;
}

// Spheres in the unit cube, each a tenth of their spacing, and a parabola through them.
Test(tree, an_arc_meets_all_that_is_on_it_and_little_else) {
    Random random = {3};
    for (size_t count = 100; count <= 100000; count *= 10) {
        const double radius = 0.1 / cbrt((double)count);
        Surfaces surfaces = {0};
        Arc arc;
        arc_parabola(&arc, (Vec3){0, 0, 0.1}, (Vec3){2, 3, random_between(&random, 0.5, 1)},
                     (Vec3){-2, -6, 0});
        for (size_t i = 0; i < count; i++) {
            Vec3 centre = vec3_add(arc_position(&arc, (double)i / ON_THE_ARC), (Vec3){0, 0, radius * 0.99});
            for (int axis = 0; i >= ON_THE_ARC && axis < 3; axis++)
                centre = vec3_with(centre, axis, random_between(&random, 0, 1));
            add_round(&surfaces, SURFACE_SPHERE, centre, radius);
        }
        cr_assert_leq(count_visits(&surfaces, &arc), 60);
    }
}

// The second makes the deepest tree, and the most nodes for its pieces.
Test(tree, pieces_all_in_one_place_or_ever_closer_to_it) {
    for (int closing_in = 0; closing_in < 2; closing_in++) {
        Surfaces surfaces = {0};
        Arc arc;
        for (int i = 0; i < 1000; i++)
            add_round(&surfaces, SURFACE_CIRCLE, (Vec3){closing_in * pow(0.4, i), 0, 0}, 1);
        arc_parabola(&arc, (Vec3){-5, 0, 1e9}, (Vec3){1, 0, 0}, VEC3_ZERO);
        cr_assert_eq(count_visits(&surfaces, &arc), 1000);
    }
}

#include "base/random.h"
#include "harness/check.h"
#include "scene/tree.h"

#include <stdlib.h>

typedef struct {
    const Piece *pieces;
    bool *visited;
    size_t visits;
} Visits;

static double note(void *context, const Piece *piece, Span span) {
    Visits *visits = context;
    visits->visited[piece - visits->pieces] = span.begin <= span.end;
    visits->visits++;
    return INFINITY;
}

// Spheres in the unit cube, each a tenth of their spacing, and a parabola through them. Returns the visits.
static size_t check_walk(size_t count, Random *random) {
    Piece *pieces = calloc(count, sizeof *pieces);
    Visits visits = {pieces, calloc(count, sizeof(bool)), 0};
    const double radius = 0.1 / cbrt((double)count);
    cr_assert(pieces && visits.visited);
    for (size_t i = 0; i < count; i++) {
        pieces[i] = (Piece){.kind = PIECE_SPHERE, .round.radius = radius};
        for (int axis = 0; axis < 3; axis++)
            pieces[i].round.centre = vec3_with(pieces[i].round.centre, axis, random_between(random, 0, 1));
    }
    Arc arc;
    arc_parabola(&arc, (Vec3){0, 0, 0.1}, (Vec3){2, 3, random_between(random, 0.5, 1)}, (Vec3){-2, -6, 0});
    for (size_t i = 0; i < 20; i++)
        pieces[i].round.centre = vec3_add(arc_position(&arc, (double)i / 20), (Vec3){0, 0, radius * 0.99});
    Tree tree;
    cr_assert(tree_build(&tree, pieces, count, false));
    const Windows windows = tree_windows(&tree, &arc, 0);
    for (int i = 0; i < windows.count; i++)
        tree_along(&tree, &arc, windows.span[i], 0, note, &visits);
    for (size_t i = 0; i < 20; i++)
        cr_assert(visits.visited[i], "piece %zu is on the arc", i);
    tree_free(&tree);
    free(pieces);
    free(visits.visited);
    return visits.visits;
}

Test(tree, an_arc_meets_all_that_is_on_it_and_little_else) {
    Random random = {3};
    for (size_t count = 100; count <= 100000; count *= 10)
        cr_assert_leq(check_walk(count, &random), 60);
}

Test(tree, pieces_all_in_one_place) {
    static Piece pieces[1000];
    static bool visited[COUNT_OF(pieces)];
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        pieces[i] = (Piece){.kind = PIECE_CIRCLE, .round.radius = 1};
    Tree tree;
    Arc arc;
    Visits visits = {pieces, visited, 0};
    cr_assert(tree_build(&tree, pieces, COUNT_OF(pieces), true));
    arc_parabola(&arc, (Vec3){-5, 0, 1e9}, (Vec3){1, 0, 0}, VEC3_ZERO);
    tree_along(&tree, &arc, tree_windows(&tree, &arc, 0).span[0], 0, note, &visits);
    cr_assert_eq(visits.visits, COUNT_OF(pieces));
    tree_free(&tree);
}

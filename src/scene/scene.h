// The surfaces, made ready to search. A built scene never changes, so any number of runs can share it.
#ifndef SCENE_SCENE_H
#define SCENE_SCENE_H

#include "scene/surface.h"
#include "scene/tree.h"

enum { TREE_3D, TREE_2D, LAYER_TREES };

// The solids, or the sensors.
typedef struct {
    ARRAY(Piece) planes; // they have no box to go in a tree
    Tree trees[LAYER_TREES];
    double size; // the largest coordinate of any piece in the trees
} Layer;

static inline bool layer_has_trees(const Layer *layer) {
    return layer->trees[TREE_3D].cells || layer->trees[TREE_2D].cells;
}

// True if it is not the same all along z.
bool layer_is_deep(const Layer *layer);

static inline bool layer_is_empty(const Layer *layer) {
    return layer->planes.count == 0 && !layer_has_trees(layer);
}

typedef struct {
    const Surface *surfaces;
    size_t surface_count;
    Layer solids, sensors;
    bool rough; // some solid has a friction of its own
} Scene;

// The scene refers to the surfaces. Free it whether or not this succeeds.
bool scene_build(Scene *scene, const Surfaces *surfaces, Problem *problem);
void scene_free(Scene *scene);

#endif

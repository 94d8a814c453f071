#include "scene/scene.h"

#include "scene/shape.h"

#include <stdlib.h>

static bool layer_build(Layer *layer, const Surfaces *surfaces, bool sensors) {
    const Surface *list = surfaces->list.items;
    for (uint32_t i = 0; i < surfaces->list.count; i++) {
        Piece plane;
        if (list[i].kind == SURFACE_PLANE && list[i].sensor == sensors && shape_piece(list, i, 0, &plane) &&
            !ARRAY_PUSH(layer->planes, plane))
            return false;
    }
    for (int i = 0; i < LAYER_TREES; i++) {
        if (!tree_build(&layer->trees[i], surfaces, sensors, i == TREE_2D))
            return false;
        layer->size = larger(layer->size, box_size(layer->trees[i].box));
    }
    return true;
}

static void layer_free(Layer *layer) {
    free(layer->planes.items);
    for (int i = 0; i < LAYER_TREES; i++)
        tree_free(&layer->trees[i]);
}

bool layer_is_deep(const Layer *layer) {
    for (size_t i = 0; i < layer->planes.count; i++)
        if (layer->planes.items[i].flat.normal.z != 0)
            return true;
    return layer->trees[TREE_3D].cells;
}

bool scene_build(Scene *scene, const Surfaces *surfaces, Problem *problem) {
    *scene = (Scene){surfaces->list.items, .surface_count = surfaces->list.count};
    for (size_t i = 0; i < surfaces->list.count; i++)
        scene->rough |= !scene->surfaces[i].sensor && scene->surfaces[i].material.friction > 0;
    return (layer_build(&scene->solids, surfaces, false) && layer_build(&scene->sensors, surfaces, true)) ||
           OUT_OF_MEMORY(problem);
}

void scene_free(Scene *scene) {
    layer_free(&scene->solids);
    layer_free(&scene->sensors);
    *scene = (Scene){0};
}

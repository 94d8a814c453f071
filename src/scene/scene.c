#include "scene/scene.h"

#include "scene/shape.h"

#include <stdlib.h>

static bool add_surface(Layer *layer, const Surface *surface, uint32_t index) {
    const size_t count = shape_piece_count(surface);
    for (size_t i = 0; i < count; i++) {
        Piece piece;
        if (!shape_piece(surface, i, &piece))
            continue;
        piece.surface = index;
        if (piece.kind == PIECE_PLANE)
            return ARRAY_PUSH(layer->planes, piece);
        layer->pieces.items[layer->pieces.count++] = piece;
        layer->size = larger(layer->size, box_size(piece_box(&piece)));
    }
    return true;
}

static bool make_room(Layer *layer, const Surfaces *surfaces, bool sensors) {
    for (size_t i = 0; i < surfaces->list.count; i++)
        if (surfaces->list.items[i].sensor == sensors)
            layer->pieces.capacity += shape_piece_count(&surfaces->list.items[i]);
    layer->pieces.items = memory_for_search(layer->pieces.capacity * sizeof(Piece));
    return layer->pieces.items;
}

static bool layer_finish(Layer *layer) {
    return tree_build(&layer->trees[0], layer->pieces.items, layer->pieces.count, false) &&
           tree_build(&layer->trees[1], layer->pieces.items, layer->pieces.count, true);
}

static void layer_free(Layer *layer) {
    free(layer->planes.items);
    free(layer->pieces.items);
    for (int i = 0; i < LAYER_TREES; i++)
        tree_free(&layer->trees[i]);
}

bool scene_build(Scene *scene, const Surfaces *surfaces, Problem *problem) {
    *scene = (Scene){.surfaces = surfaces->list.items};
    if (!make_room(&scene->solids, surfaces, false) || !make_room(&scene->sensors, surfaces, true))
        return OUT_OF_MEMORY(problem);
    for (uint32_t i = 0; i < surfaces->list.count; i++) {
        const Surface *surface = &scene->surfaces[i];
        scene->rough |= !surface->sensor && surface->material.friction > 0;
        if (!add_surface(surface->sensor ? &scene->sensors : &scene->solids, surface, i))
            return OUT_OF_MEMORY(problem);
    }
    return (layer_finish(&scene->solids) && layer_finish(&scene->sensors)) || OUT_OF_MEMORY(problem);
}

void scene_free(Scene *scene) {
    layer_free(&scene->solids);
    layer_free(&scene->sensors);
    *scene = (Scene){0};
}

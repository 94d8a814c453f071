#include "scene/tree.h"

#include <float.h>
#include <stdlib.h>

// Below this depth the lists are just halved, which bounds the recursion whatever the scene.
enum { SPATIAL_DEPTH_MAX = 64 };

typedef struct {
    float centre[3];
    uint32_t piece;
} Item;

typedef struct {
    Tree *tree;
    uint32_t node_count;
} Builder;

static float round_down(double value) {
    float rounded = (float)value;
    return rounded > value ? nextafterf(rounded, -INFINITY) : rounded;
}

static Node leaf_of(const Piece *pieces, uint32_t index) {
    Box box = piece_box(&pieces[index]);
    Node leaf = {.index = index, .leaf = true};
    for (int axis = 0; axis < 3; axis++) {
        leaf.min[axis] = round_down(vec3_get(box.min, axis));
        leaf.max[axis] = -round_down(-vec3_get(box.max, axis));
    }
    return leaf;
}

static Item item_of(const Piece *pieces, uint32_t index) {
    Box box = piece_box(&pieces[index]);
    double z = isinf(box.max.z) ? 0 : (box.min.z + box.max.z) / 2;
    return (Item){{(float)((box.min.x + box.max.x) / 2), (float)((box.min.y + box.max.y) / 2), (float)z},
                  index};
}

// Moves to the front the items below the middle of the axis on which they spread most, and counts them.
static size_t partition(Item *items, size_t count) {
    float min[3] = {FLT_MAX, FLT_MAX, FLT_MAX}, max[3] = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 3; k++) {
            min[k] = items[i].centre[k] < min[k] ? items[i].centre[k] : min[k];
            max[k] = items[i].centre[k] > max[k] ? items[i].centre[k] : max[k];
        }
    int axis = max[1] - min[1] > max[0] - min[0];
    if (max[2] - min[2] > max[axis] - min[axis])
        axis = 2;
    const float middle = (min[axis] + max[axis]) / 2;
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        Item item = items[i];
        items[i] = items[below];
        items[below] = item;
        below += item.centre[axis] < middle;
    }
    return below;
}

static void build(Builder *builder, Node *node, Item *items, size_t count, int depth) {
    if (count == 1) {
        *node = leaf_of(builder->tree->pieces, items->piece);
        return;
    }
    size_t first = depth < SPATIAL_DEPTH_MAX && count > 2 ? partition(items, count) : 0;
    if (first == 0 || first == count)
        first = count / 2;
    *node = (Node){.index = builder->node_count};
    Node *child = &builder->tree->nodes[node->index];
    builder->node_count += 2;
    build(builder, &child[0], items, first, depth + 1);
    build(builder, &child[1], items + first, count - first, depth + 1);
    for (int axis = 0; axis < 3; axis++) {
        node->min[axis] = child[child[1].min[axis] < child[0].min[axis]].min[axis];
        node->max[axis] = child[child[1].max[axis] > child[0].max[axis]].max[axis];
    }
}

bool tree_build(Tree *tree, const Piece *pieces, size_t count, bool planar) {
    *tree = (Tree){.pieces = pieces};
    Item *items = malloc((count + 1) * sizeof *items);
    if (!items)
        return false;
    size_t chosen = 0;
    for (size_t i = 0; i < count; i++)
        if (piece_is_planar(&pieces[i]) == planar)
            items[chosen++] = item_of(pieces, (uint32_t)i);
    if (chosen > 0)
        tree->nodes = malloc((2 * chosen - 1) * sizeof *tree->nodes);
    if (tree->nodes)
        build(&(Builder){tree, 1}, tree->nodes, items, chosen, 0);
    free(items);
    return chosen == 0 || tree->nodes;
}

void tree_free(Tree *tree) {
    free(tree->nodes);
    tree->nodes = NULL;
}

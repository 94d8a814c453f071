#include "scene/tree.h"

#include "base/memory.h"

#include <float.h>
#include <stdlib.h>

enum { WIDTH = 3, KEYS };

typedef struct {
    float key[KEYS]; // its centre, and then its width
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

static void set_box(Node *node, int i, Box box) {
    for (int axis = 0; axis < 3; axis++) {
        node->side[0][axis][i] = round_down(vec3_get(box.min, axis));
        node->side[1][axis][i] = -round_down(-vec3_get(box.max, axis));
    }
}

static Item item_of(const Piece *pieces, uint32_t index) {
    Box box = piece_box(&pieces[index]);
    if (isinf(box.max.z))
        box.min.z = box.max.z = 0;
    const Vec3 centre = vec3_scale(vec3_add(box.min, box.max), 0.5);
    return (Item){
        {(float)centre.x, (float)centre.y, (float)centre.z, (float)vec3_largest(vec3_sub(box.max, box.min))},
        index};
}

// Moves to the front the items whose key is below the limit, and counts them.
static size_t move_below(Item *items, size_t count, int key, float limit) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        const Item item = items[i];
        items[i] = items[below];
        items[below] = item;
        below += item.key[key] < limit;
    }
    return below;
}

// Cuts across the middle of the axis on which the items spread most. But first it sets apart a few long ones,
// such as the walls round many pegs, which would swell every box above them.
static size_t partition(Item *items, size_t count) {
    float min[KEYS] = {FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX},
          max[KEYS] = {-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < KEYS; k++) {
            min[k] = items[i].key[k] < min[k] ? items[i].key[k] : min[k];
            max[k] = items[i].key[k] > max[k] ? items[i].key[k] : max[k];
        }
    int axis = max[1] - min[1] > max[0] - min[0];
    if (max[2] - min[2] > max[axis] - min[axis])
        axis = 2;
    const float half = (max[axis] - min[axis]) / 2;
    const size_t short_ones =
        max[WIDTH] > half && min[WIDTH] < half / 4 ? move_below(items, count, WIDTH, half) : count;
    return short_ones < count ? short_ones : move_below(items, count, axis, min[axis] + half);
}

typedef struct {
    Item *items;
    size_t count;
} Group;

// Splits the largest group until there is one for each branch or each item, or each fits a node. Returns how
// many there are.
static int divide(Group groups[BRANCHES], int depth) {
    const size_t total = groups[0].count;
    int count = 1;
    for (; count < BRANCHES && (size_t)count < total; count++) {
        Group *largest = groups;
        for (int i = 1; i < count; i++)
            largest = groups[i].count > largest->count ? &groups[i] : largest;
        if (total > BRANCHES && largest->count <= BRANCHES)
            break;
        size_t first =
            depth < SPATIAL_DEPTH_MAX && total > BRANCHES ? partition(largest->items, largest->count) : 0;
        if (first == 0 || first == largest->count)
            first = largest->count / 2;
        groups[count] = (Group){largest->items + first, largest->count - first};
        largest->count = first;
    }
    return count;
}

// Makes the next node, and returns its box.
static Box build(Builder *builder, Group all, int depth) {
    const uint32_t index = builder->node_count++;
    Node *node = &builder->tree->nodes[index];
    Group groups[BRANCHES] = {all};
    Box whole = BOX_EMPTY;
    node->count = divide(groups, depth);
    for (int i = 0; i < BRANCHES; i++) {
        Box box = BOX_EMPTY;
        node->child[i] = 0;
        if (groups[i].count == 1) {
            node->child[i] = LEAF + groups[i].items->piece;
            box = piece_box(&builder->tree->pieces[groups[i].items->piece]);
        } else if (groups[i].count > 1) {
            node->child[i] = builder->node_count;
            builder->tree->nodes[node->child[i]].parent = index;
            builder->tree->nodes[node->child[i]].branch = i;
            box = build(builder, groups[i], depth + 1);
        }
        set_box(node, i, box);
        if (i < node->count)
            whole = box_including(box_including(whole, box.min), box.max);
    }
    return whole;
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
    // At worst the lowest nodes have two pieces each, and those above them are full.
    if (chosen > 0)
        tree->nodes = memory_for_search((2 * chosen / 3 + 1) * sizeof *tree->nodes);
    if (tree->nodes)
        tree->box = build(&(Builder){tree, 0}, (Group){items, chosen}, 0);
    free(items);
    return chosen == 0 || tree->nodes;
}

void tree_free(Tree *tree) {
    free(tree->nodes);
    tree->nodes = NULL;
}

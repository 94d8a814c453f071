// A ray is tested against a node's four boxes at once, in single precision. Padding makes up for that.
#include "base/cpu.h"
#include "scene/tree.h"

// Lengths along the ray are measured on its fastest axis.
typedef struct {
    int back[3];              // 1 where it runs backwards, and so enters a box by its greatest side
    float enter[3], leave[3]; // the origin, moved so as to pad the box
    float inverse[3];
} Line;

typedef struct {
    uint32_t child, parent;
    float length; // at which the ray enters its box
} Visit;

static Line line_of(const Ray *ray, double fastest, double pad) {
    Line line;
    for (int axis = 0; axis < 3; axis++) {
        const double slope = vec3_get(ray->velocity, axis), start = vec3_get(ray->origin, axis);
        line.back[axis] = signbit(slope) != 0;
        line.enter[axis] = (float)(start + copysign(pad, slope));
        line.leave[axis] = (float)(start - copysign(pad, slope));
        line.inverse[axis] = (float)copysign(fastest / (fabs(slope) + ROUNDING * fastest), slope);
    }
    return line;
}

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

// A bit for each child that the line meets, and the lengths at which it enters them.
static inline unsigned children_met(const Node *node, const Line *line, float until, float enter[BRANCHES]) {
    const float *x = node->side[line->back[0]][0], *far_x = node->side[!line->back[0]][0];
    const float *y = node->side[line->back[1]][1], *far_y = node->side[!line->back[1]][1];
    const float *z = node->side[line->back[2]][2], *far_z = node->side[!line->back[2]][2];
    float spare[BRANCHES];
    for (int i = 0; i < BRANCHES; i++) {
        enter[i] = greater(
            greater((x[i] - line->enter[0]) * line->inverse[0], (y[i] - line->enter[1]) * line->inverse[1]),
            greater((z[i] - line->enter[2]) * line->inverse[2], 0));
        spare[i] = lesser(lesser((far_x[i] - line->leave[0]) * line->inverse[0],
                                 (far_y[i] - line->leave[1]) * line->inverse[1]),
                          lesser((far_z[i] - line->leave[2]) * line->inverse[2], until)) -
                   enter[i];
    }
    unsigned missed = 0;
    for (int i = 0; i < BRANCHES; i += 4)
        missed |= cpu_sign_bits(spare + i) << i;
    return missed ^ ((1U << BRANCHES) - 1);
}

static inline void prefetch(const Tree *tree, uint32_t child) {
    const char *start =
        child < LEAF ? (const char *)&tree->nodes[child] : (const char *)&tree->pieces[child - LEAF];
    for (size_t offset = 0; offset < sizeof(Node); offset += CACHE_LINE)
        cpu_prefetch(start + offset);
}

// Stacks those children, the soonest on top. Returns the new top.
static inline Visit *stack_children(Visit *top, const Tree *tree, uint32_t parent, unsigned met,
                                    const float enter[BRANCHES]) {
    Visit *const bottom = top;
    for (; met; met &= met - 1) {
        const int i = cpu_lowest_bit(met);
        const Visit visit = {tree->nodes[parent].child[i], parent, enter[i]};
        prefetch(tree, visit.child);
        Visit *place = top++;
        for (; place > bottom && place[-1].length < visit.length; place--)
            *place = place[-1];
        *place = visit;
    }
    return top;
}

uint32_t tree_cast(const Tree *tree, Ray *ray, double size, uint32_t near) {
    const double fastest = vec3_largest(ray->velocity),
                 pad = ray->radius + FLOAT_ROUNDING * (size + ray->radius);
    const Line line = line_of(ray, fastest, pad);
    Visit stack[BRANCHES * TREE_DEPTH_MAX], *top = stack;
    float until = (float)(ray_horizon(ray) * fastest), enter[BRANCHES];
    unsigned searched = 0; // the child of `node` that the search has come up from
    for (uint32_t node = near, highest = near;;) {
        top = stack_children(top, tree, node,
                             children_met(&tree->nodes[node], &line, until, enter) & ~searched, enter);
        for (; top > stack && (top[-1].child >= LEAF || top[-1].length > until); top--) {
            if (top[-1].length > until)
                continue;
            const Piece *piece = &tree->pieces[top[-1].child - LEAF];
            ray_meet(ray, piece);
            near = ray->hit.piece == piece ? top[-1].parent : near;
            until = (float)(ray_horizon(ray) * fastest);
        }
        if (top > stack) {
            node = (--top)->child;
            searched = 0;
        } else if (highest > 0) {
            searched = 1U << tree->nodes[highest].branch;
            node = highest = tree->nodes[highest].parent;
        } else {
            return near;
        }
    }
}

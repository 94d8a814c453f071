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
    uint32_t child;
    Branch branch;
    float length; // at which the ray enters its box
} Visit;

static Line line_of(const Ray *ray, double fastest, double pad) {
    Line line;
    UNROLLED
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

// The length at which the line enters or leaves the slab of a child's box along an axis.
static inline float entry(const Node *node, const Line *line, int axis, int i) {
    return (node->side[line->back[axis]][axis][i] - line->enter[axis]) * line->inverse[axis];
}

static inline float departure(const Node *node, const Line *line, int axis, int i) {
    return (node->side[!line->back[axis]][axis][i] - line->leave[axis]) * line->inverse[axis];
}

// A bit for each child that the line meets between two lengths, and the lengths at which it enters them.
static inline unsigned children_met(const Node *node, const Line *line, float from, float until,
                                    float enter[BRANCHES]) {
    float spare[BRANCHES];
    for (int i = 0; i < BRANCHES; i++) {
        enter[i] = greater(greater(entry(node, line, 0, i), entry(node, line, 1, i)),
                           greater(entry(node, line, 2, i), from));
        spare[i] = lesser(lesser(departure(node, line, 0, i), departure(node, line, 1, i)),
                          lesser(departure(node, line, 2, i), until)) -
                   enter[i];
    }
    return cpu_sign_bits(spare) ^ ((1U << BRANCHES) - 1);
}

// Stacks those children, the soonest on top. Returns the new top.
static inline Visit *stack_children(Visit *top, const Tree *tree, uint32_t node, unsigned met,
                                    const float enter[BRANCHES]) {
    Visit *const bottom = top;
    for (; met; met &= met - 1) {
        const int i = cpu_lowest_bit(met);
        const Visit visit = {tree->cells[node].node.child[i], node * BRANCHES + (uint32_t)i, enter[i]};
        cpu_prefetch(&tree->cells[visit.child % LEAF]);
        cpu_prefetch((const char *)&tree->cells[visit.child % LEAF] + CACHE_LINE);
        Visit *place = top++;
        for (; place > bottom && place[-1].length < visit.length; place--)
            *place = place[-1];
        *place = visit;
    }
    return top;
}

void tree_cast(const Tree *tree, Ray *ray, double size, Branch *near) {
    const double fastest = vec3_largest(ray->velocity),
                 pad = ray->radius + FLOAT_ROUNDING * (size + ray->radius);
    const Line line = line_of(ray, fastest, pad);
    Visit stack[BRANCHES * TREE_DEPTH_MAX], *top = stack;
    float until = (float)(ray_horizon(ray) * fastest), from = -(float)pad, enter[BRANCHES];
    const uint32_t last = tree->cells[*near / BRANCHES].node.child[*near % BRANCHES];
    const bool behind = ray->left_for_good && last >= LEAF && &tree->cells[last - LEAF].piece == ray->left;
    unsigned searched = (unsigned)behind << *near % BRANCHES; // the child that the search has come up from
    for (uint32_t node = *near / BRANCHES, highest = node;;) {
        const unsigned met = children_met(&tree->cells[node].node, &line, from, until, enter);
        top = stack_children(top, tree, node, met & ~searched, enter);
        for (; top > stack && (top[-1].child >= LEAF || top[-1].length > until); top--) {
            if (top[-1].length > until)
                continue;
            const Piece *piece = &tree->cells[top[-1].child - LEAF].piece;
            ray_meet(ray, piece);
            *near = ray->hit.piece == piece ? top[-1].branch : *near;
            until = (float)(ray_horizon(ray) * fastest);
        }
        if (top > stack) {
            node = (--top)->child;
            searched = 0;
        } else if (highest > 0) {
            searched = 1U << tree->cells[highest].node.above % BRANCHES;
            node = highest = tree->cells[highest].node.above / BRANCHES;
        } else {
            return;
        }
    }
}

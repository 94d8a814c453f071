// An arc is tested against a box as a thick line: its tangent, padded by the most that it can bend away.
// Each level of the tree narrows the span, so the padding shrinks faster than the boxes do.
#include "scene/tree.h"

typedef struct {
    double middle; // the s of `point`
    double point[3], slope[3], inverse[3], pad[3];
} ThickLine;

typedef struct {
    const Tree *tree;
    const Arc *arc;
    double reach;
    Vec3 bend;
    double until;
    ArcVisitor visit;
    void *context;
} Walk;

static void visit_near(const Tree *tree, const Node *node, const Box *around, NearVisitor visit,
                       void *context) {
    for (int i = 0; i < node->count; i++) {
        if (!boxes_overlap(node_box(node, i), *around))
            continue;
        if (node->child[i] >= LEAF)
            visit(context, &tree->cells[node->child[i] - LEAF].piece);
        else
            visit_near(tree, &tree->cells[node->child[i]].node, around, visit, context);
    }
}

void tree_near(const Tree *tree, Vec3 point, double reach, NearVisitor visit, void *context) {
    const Box around = box_grown((Box){point, point}, reach);
    if (tree->cells)
        visit_near(tree, &tree->cells->node, &around, visit, context);
}

static void line_along(ThickLine *line, const Walk *walk, Span span) {
    double half = (span.end - span.begin) / 2;
    line->middle = span.begin + half;
    Vec3 point = arc_position(walk->arc, line->middle), slope = arc_slope(walk->arc, line->middle);
    Vec3 pad =
        vec3_step(vec3_scale(arc_terms(walk->arc, span.end), ROUNDING), vec3_scale(walk->bend, half), half);
    for (int axis = 0; axis < 3; axis++) {
        line->point[axis] = vec3_get(point, axis);
        line->slope[axis] = vec3_get(slope, axis);
        line->inverse[axis] = 1 / line->slope[axis];
        line->pad[axis] = walk->reach + vec3_get(pad, axis);
    }
}

// The part of the span on which the line is in the box. It is empty if it ends before it begins.
static inline Span clip(const ThickLine *line, Box box, Span span) {
    double begin = -INFINITY, end = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        // With a slope of zero these are infinite, or NaN on the very edge, which the comparisons pass over.
        double low = (vec3_get(box.min, axis) - line->point[axis] - line->pad[axis]) * line->inverse[axis];
        double high = (vec3_get(box.max, axis) - line->point[axis] + line->pad[axis]) * line->inverse[axis];
        begin = larger(smaller(low, high), begin);
        end = smaller(larger(low, high), end);
    }
    return (Span){larger(line->middle + begin, span.begin), smaller(line->middle + end, span.end)};
}

static void walk_down(Walk *walk, const Node *node, const ThickLine *line, Span span) {
    ThickLine closer;
    if (!line || walk->arc->degree > 1) {
        line_along(&closer, walk, span);
        line = &closer;
    }
    struct {
        Span span;
        uint32_t child;
    } met[BRANCHES];
    int count = 0;
    for (int i = 0; i < node->count; i++) {
        const Span within = clip(line, node_box(node, i), span);
        if (!(within.begin <= within.end))
            continue;
        int place = count++;
        for (; place > 0 && met[place - 1].span.begin > within.begin; place--)
            met[place] = met[place - 1];
        met[place].span = within;
        met[place].child = node->child[i];
    }
    for (int i = 0; i < count && met[i].span.begin <= walk->until; i++)
        if (met[i].child >= LEAF)
            walk->until =
                walk->visit(walk->context, &walk->tree->cells[met[i].child - LEAF].piece, met[i].span);
        else
            walk_down(walk, &walk->tree->cells[met[i].child].node, line, met[i].span);
}

void tree_along(const Tree *tree, const Arc *arc, Span window, double reach, ArcVisitor visit,
                void *context) {
    Walk walk = {tree, arc, reach, arc_bend(arc), window.end, visit, context};
    walk_down(&walk, &tree->cells->node, NULL, window);
}

// An s after which a parabola is over, or out of reach of the box for good. If it does not move along any
// axis on which the box ends, nothing ever changes, and one s is as good as another.
static double gone_for_good(const Arc *arc, Box box, double reach) {
    double gone = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double start = vec3_get(arc->c[0], axis), speed = fabs(vec3_get(arc_slope(arc, 0), axis));
        double bend = arc->degree > 1 ? fabs(vec3_get(arc->c[2], axis)) : 0;
        double way =
            2 *
            (larger(fabs(vec3_get(box.min, axis) - start), fabs(vec3_get(box.max, axis) - start)) + reach);
        if (isfinite(way) && bend > 0)
            gone = smaller(gone, 2 * speed / bend + sqrt(way / bend));
        else if (isfinite(way) && speed > 0)
            gone = smaller(gone, way / speed);
    }
    gone = smaller(gone, arc->end);
    return isinf(gone) ? 1 : gone;
}

static void add_window(Windows *windows, const Walk *walk, Span span) {
    for (double width = INFINITY; span.begin <= span.end && span.end - span.begin < 0.75 * width;) {
        ThickLine line;
        width = walk->arc->degree > 1 ? span.end - span.begin : 0;
        line_along(&line, walk, span);
        span = clip(&line, walk->tree->box, span);
    }
    if (span.begin <= span.end)
        windows->span[windows->count++] = span;
}

Windows tree_windows(const Tree *tree, const Arc *arc, double reach) {
    Windows windows = {0};
    if (!tree->cells)
        return windows;
    const Walk walk = {.tree = tree, .arc = arc, .reach = reach, .bend = arc_bend(arc)};
    Span span = {0, arc->degree <= 2 ? gone_for_good(arc, tree->box, reach) : arc->end};
    // Across the apex, a tangent says too little for the span to narrow.
    const double apex = arc_apex(arc);
    if (apex > 0 && apex < span.end) {
        add_window(&windows, &walk, (Span){0, apex});
        span.begin = apex;
    }
    add_window(&windows, &walk, span);
    return windows;
}

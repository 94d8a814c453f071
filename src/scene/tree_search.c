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

static bool node_near(const Node *node, Vec3 point, double reach) {
    return point.x + reach >= node->min[0] && point.x - reach <= node->max[0] &&
           point.y + reach >= node->min[1] && point.y - reach <= node->max[1] &&
           point.z + reach >= node->min[2] && point.z - reach <= node->max[2];
}

static void visit_near(const Tree *tree, const Node *node, const Vec3 *point, double reach, NearVisitor visit,
                       void *context) {
    if (node->leaf) {
        visit(context, &tree->pieces[node->index]);
        return;
    }
    for (uint32_t child = node->index; child < node->index + 2; child++)
        if (node_near(&tree->nodes[child], *point, reach))
            visit_near(tree, &tree->nodes[child], point, reach, visit, context);
}

void tree_near(const Tree *tree, Vec3 point, double reach, NearVisitor visit, void *context) {
    if (tree->nodes && node_near(tree->nodes, point, reach))
        visit_near(tree, tree->nodes, &point, reach, visit, context);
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
static Span clip(const ThickLine *line, const Node *node, Span span) {
    double begin = -INFINITY, end = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        // With a slope of zero these are infinite, or NaN on the very edge, which the comparisons pass over.
        double low = (node->min[axis] - line->point[axis] - line->pad[axis]) * line->inverse[axis];
        double high = (node->max[axis] - line->point[axis] + line->pad[axis]) * line->inverse[axis];
        begin = larger(smaller(low, high), begin);
        end = smaller(larger(low, high), end);
    }
    return (Span){larger(line->middle + begin, span.begin), smaller(line->middle + end, span.end)};
}

static void walk_down(Walk *walk, const Node *node, const ThickLine *line, Span span) {
    if (node->leaf) {
        walk->until = walk->visit(walk->context, &walk->tree->pieces[node->index], span);
        return;
    }
    ThickLine closer;
    if (walk->arc->degree > 1) {
        line_along(&closer, walk, span);
        line = &closer;
    }
    const Node *child = &walk->tree->nodes[node->index];
    const Span within[2] = {clip(line, &child[0], span), clip(line, &child[1], span)};
    const int sooner = within[1].begin < within[0].begin;
    for (int turn = 0; turn < 2; turn++) {
        int i = sooner ^ turn;
        if (within[i].begin <= smaller(within[i].end, walk->until))
            walk_down(walk, &child[i], line, within[i]);
    }
}

void tree_along(const Tree *tree, const Arc *arc, Span window, double reach, ArcVisitor visit,
                void *context) {
    Walk walk = {tree, arc, reach, arc_bend(arc), window.end, visit, context};
    ThickLine line;
    line_along(&line, &walk, window);
    walk_down(&walk, tree->nodes, &line, window);
}

// An s after which a parabola is over, or out of reach of the node for good. If it does not move along any
// axis on which the node ends, nothing ever changes, and one s is as good as another.
static double gone_for_good(const Arc *arc, const Node *node, double reach) {
    double gone = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double start = vec3_get(arc->c[0], axis), speed = fabs(vec3_get(arc_slope(arc, 0), axis));
        double bend = arc->degree > 1 ? fabs(vec3_get(arc->c[2], axis)) : 0;
        double way = 2 * (larger(fabs(node->min[axis] - start), fabs(node->max[axis] - start)) + reach);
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
        span = clip(&line, walk->tree->nodes, span);
    }
    if (span.begin <= span.end)
        windows->span[windows->count++] = span;
}

Windows tree_windows(const Tree *tree, const Arc *arc, double reach) {
    Windows windows = {0};
    if (!tree->nodes)
        return windows;
    const Walk walk = {.tree = tree, .arc = arc, .reach = reach, .bend = arc_bend(arc)};
    Span span = {0, arc->degree <= 2 ? gone_for_good(arc, tree->nodes, reach) : arc->end};
    // Across the apex, a tangent says too little for the span to narrow.
    const double apex = arc_apex(arc);
    if (apex > 0 && apex < span.end) {
        add_window(&windows, &walk, (Span){0, apex});
        span.begin = apex;
    }
    add_window(&windows, &walk, span);
    return windows;
}

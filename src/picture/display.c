#include "picture/display.h"

enum { FIGURE_COST = 2 }; // in points, for its markup

void group_add_figure(Group *group, Figure figure) {
    if (figure.line.count < (figure.is_face ? 4 : 1)) {
        free(figure.line.items);
        return;
    }
    figure.order = group->figures.count;
    group->cost += figure.line.count + FIGURE_COST;
    ARRAY_PUSH(group->figures, figure);
}

// A backdrop is too large for its middle to give its depth, and comes first.
static int compare_figures(const void *first, const void *second) {
    const Figure *a = first, *b = second;
    return COMPARE_OR(b->is_backdrop, a->is_backdrop,
                      COMPARE_OR(a->depth, b->depth, COMPARE(a->order, b->order)));
}

void group_sort(Group *group) {
    ARRAY_SORT(group->figures, compare_figures);
    ARRAY_EACH(Group, inner, group->groups)
        group_sort(inner);
}

static unsigned on_white(unsigned colour, double opacity) {
    unsigned pale = 0;
    for (int shift = 16; shift >= 0; shift -= 8)
        pale = pale << 8 | (0xff - (unsigned)(opacity * (0xff - (colour >> shift & 0xff))));
    return pale;
}

static void flatten(Group *still, const Group *group, Aabb range, double opacity) {
    opacity *= group->opacity;
    if (opacity == 0)
        return;
    ARRAY_EACH(const Figure, figure, group->figures) {
        Figure face = *figure, line = *figure;
        face.line = figure->is_face ? polygon_clipped(&figure->line, range) : (Polyline){0};
        face.stroke = STROKE_NONE;
        face.fill_opacity *= opacity;
        group_add_figure(still, face);
        line.line = figure->stroke != STROKE_NONE ? polyline_clipped(&figure->line, range) : (Polyline){0};
        line.is_face = false;
        line.colour = on_white(figure->colour, opacity);
        group_add_figure(still, line);
    }
    ARRAY_EACH(const Mark, mark, group->marks) {
        ARRAY_PUSH(still->marks, *mark);
        still->marks.items[still->marks.count - 1].tooltip = NULL;
    }
    ARRAY_EACH(const Group, inner, group->groups)
        flatten(still, inner, range, opacity);
}

Group display_still(const Display *display, bool with_faint) {
    Group still = {0};
    for (const Group *layer = display->layers; layer < display->layers + LAYERS; layer++)
        if (with_faint || layer->opacity == 1)
            flatten(&still, layer, view_range(&display->view, 1), 1);
    return still;
}

void group_clear(Group *group) {
    ARRAY_EACH(Figure, figure, group->figures)
        free(figure->line.items);
    ARRAY_EACH(Mark, mark, group->marks)
        free(mark->tooltip);
    ARRAY_EACH(Group, inner, group->groups)
        group_clear(inner);
    free(group->figures.items);
    free(group->marks.items);
    free(group->groups.items);
    free(group->shift.items);
    free(group->turn.items);
    free(group->fade.items);
    *group = (Group){.opacity = group->opacity};
}

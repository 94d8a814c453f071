// The grid lies on the far sides of the view's box, and the labels along the edges where it ends.
#include "picture/formats/svg_axes.h"

#include "picture/edge.h"
#include "picture/formats/style.h"
#include "picture/formats/svg_tag.h"

// In pixels, from an edge to its labels.
#define LABEL_GAP 9

static Spot on_edge(const Canvas *canvas, Edge edge, real value) {
    return canvas_spot(canvas, edge_point(canvas->view, edge, value));
}

static void write_grid_line(const Canvas *canvas, int direction, real value, FILE *out) {
    const Edge far = edge_far(canvas->view, direction);
    const Edge edges[3] = {edge_across(far, (direction + 1) % 3), far, edge_across(far, (direction + 2) % 3)};
    for (int i = 0; i < 3; i++) {
        const Spot spot = on_edge(canvas, edges[i], value);
        fprintf(out, "%c%.2f %.2f", i ? 'L' : 'M', spot.x, spot.y);
    }
}

// How far a label's anchor is from its edge.
static Spot label_shift(Spot away) {
    return (Spot){LABEL_GAP * away.x, (LABEL_GAP + BASELINE) * away.y + BASELINE};
}

// A long name beside an upright axis is turned to run along it.
static void write_name(const Canvas *canvas, Edge edge, FILE *out) {
    const View *view = canvas->view;
    const char *name = view->names[view->axis[edge.direction]];
    const Spot away = edge_outwards(canvas->view, edge), shift = label_shift(away);
    const Spot middle = canvas_spot(canvas, edge_middle(view, edge));
    const double labels = canvas->ticks[edge.direction].letters * LETTER_WIDTH * fabs(away.x);
    const Spot at = {middle.x + shift.x + (labels + LINE_HEIGHT) * away.x,
                     middle.y + shift.y + (labels + LINE_HEIGHT) * away.y};
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"14\" font-style=\"italic\" text-anchor=\"middle\"",
            at.x, at.y);
    if (edge.direction == VIEW_UP && name[1])
        fprintf(out, " transform=\"rotate(-90 %.1f %.1f)\"", at.x, at.y);
    fprintf(out, ">%s</text>\n", name);
}

static void write_axis(const Canvas *canvas, int direction, FILE *out) {
    const Ticks ticks = canvas->ticks[direction];
    fprintf(out, "<path class=\"grid\" stroke=\"#%06x\" d=\"", GRID_COLOUR);
    for (int end = 0; end < 2; end++)
        write_grid_line(canvas, direction, view_end(canvas->view, direction, end), out);
    for (int i = 0; i < ticks.count; i++)
        write_grid_line(canvas, direction, ticks_value(ticks, i), out);
    const Edge edge = edge_labelled(canvas->view, direction);
    const Spot away = edge_outwards(canvas->view, edge), shift = label_shift(away);
    fprintf(out, "\"/>\n<g class=\"text\" fill=\"#%06x\" text-anchor=\"%s\">\n", TEXT_COLOUR,
            svg_anchor(edge_side(away)));
    for (int i = 0; i < ticks.count; i++) {
        const real value = ticks_value(ticks, i);
        const Spot spot = on_edge(canvas, edge, value);
        if (!edge_yields_label(canvas->view, edge, value, LETTER_WIDTH / canvas->scale.x))
            fprintf(out, "<text x=\"%.1f\" y=\"%.1f\">%.*g</text>\n", spot.x + shift.x, spot.y + shift.y,
                    ticks.digits, (double)value);
    }
    write_name(canvas, edge, out);
    fputs("</g>\n", out);
}

void svg_write_axes(const Canvas *canvas, FILE *out) {
    for (int direction = 0; direction < 3; direction++)
        if (ticks_are_shown(canvas->view, direction))
            write_axis(canvas, direction, out);
}

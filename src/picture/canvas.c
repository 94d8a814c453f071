#include "picture/canvas.h"

// In pixels.
#define PLOT_WIDTH 760
#define PLOT_HEIGHT 540
#define PAGE_WIDTH_MIN 400

enum { TICK_GAP = 6 }; // letters

// For each of the view's directions, the three edges of the box that a grid line passes, the first with the
// labels. Each is the ends of the box, as for view_end, in the other two directions.
static const int grid_edges[3][3][3] = {
    [VIEW_RIGHT] = {{0, 0, 1}, {0, 0, 0}, {0, 1, 0}},
    [VIEW_UP] = {{0, 0, 1}, {0, 0, 0}, {1, 0, 0}},
    [VIEW_NEAR] = {{1, 0, 0}, {0, 0, 0}, {0, 1, 0}},
};

// From its edge to a label, and to the axis's name beyond a label.
static const struct {
    const char *anchor;
    Spot label, name;
} sides[3] = {
    [VIEW_RIGHT] = {"middle", {0, 19}, {0, 19}},
    [VIEW_UP] = {"end", {-8, 4}, {-8, 0}},
    [VIEW_NEAR] = {"start", {9, 11}, {8, 14}},
};

static int label_width(const Canvas *canvas) {
    return canvas->ticks.letters * LETTER_WIDTH;
}

Canvas canvas_for(const View *view) {
    const Vec3 lengths = vec3_sub(view->box.max, view->box.min);
    const double width = (double)vec3_dot_terms(view->right, lengths),
                 height = (double)vec3_dot_terms(view->down, lengths);
    const double scale = (double)smaller(PLOT_WIDTH / width, PLOT_HEIGHT / height);
    Canvas canvas = {view, scale, .ticks = view_ticks(view, LETTER_WIDTH / scale, TICK_GAP)};
    const double left = PAGE_MARGIN + 3 * LETTER_WIDTH + label_width(&canvas);
    const double used =
        left + width * scale + (view->deep ? left + LETTER_WIDTH : PAGE_MARGIN + label_width(&canvas) / 2.0);
    canvas.size = (Spot){(double)ceil(larger(used, PAGE_WIDTH_MIN)),
                         ceil(height * scale) + 2 * PAGE_MARGIN + 2 * LINE_HEIGHT};
    canvas.centre =
        (Spot){left + (width * scale + canvas.size.x - used) / 2, PAGE_MARGIN + height * scale / 2};
    return canvas;
}

void canvas_lower(Canvas *canvas, double pixels) {
    canvas->centre.y += pixels;
    canvas->size.y += pixels;
}

Spot canvas_spot(const Canvas *canvas, Vec3 point) {
    const Vec3 offset = vec3_scale(vec3_sub(point, aabb_centre(canvas->view->box)), canvas->scale);
    return (Spot){(double)(canvas->centre.x + vec3_dot(offset, canvas->view->right)),
                  (double)(canvas->centre.y + vec3_dot(offset, canvas->view->down))};
}

static Spot on_edge(const Canvas *canvas, int direction, int edge, real value) {
    Vec3 point = VEC3_ZERO;
    for (int other = 0; other < 3; other++)
        point = vec3_with(
            point, canvas->view->axis[other],
            other == direction ? value : view_end(canvas->view, other, grid_edges[direction][edge][other]));
    return canvas_spot(canvas, point);
}

static void write_grid_line(const Canvas *canvas, int direction, real value, FILE *out) {
    for (int edge = !canvas->view->deep; edge < 3; edge++) {
        const Spot spot = on_edge(canvas, direction, edge, value);
        fprintf(out, "%c%.2f %.2f", edge == !canvas->view->deep ? 'M' : 'L', spot.x, spot.y);
    }
}

static void write_axis(const Canvas *canvas, int direction, FILE *out) {
    const int axis = canvas->view->axis[direction];
    const real low = vec3_get(canvas->view->box.min, axis), high = vec3_get(canvas->view->box.max, axis);
    const real first = ceil(low / canvas->ticks.step - PICTURE_ERROR);
    const int count = (int)(floor(high / canvas->ticks.step + PICTURE_ERROR) - first) + 1;
    fputs("<path class=\"grid\" stroke=\"#e3e6ea\" d=\"", out);
    write_grid_line(canvas, direction, low, out);
    write_grid_line(canvas, direction, high, out);
    for (int i = 0; i < count; i++)
        write_grid_line(canvas, direction, (first + i) * canvas->ticks.step, out);
    fprintf(out, "\"/>\n<g class=\"text\" fill=\"#57606a\" text-anchor=\"%s\">\n", sides[direction].anchor);
    const Spot shift = sides[direction].label, further = sides[direction].name;
    for (int i = 0; i < count; i++) {
        const real value = (first + i) * canvas->ticks.step;
        const Spot spot = on_edge(canvas, direction, 0, value);
        // The nearest corner is left to the other axis that ends there.
        if (direction != VIEW_NEAR ||
            fabs(value - view_end(canvas->view, VIEW_NEAR, 1)) * canvas->scale > LINE_HEIGHT)
            fprintf(out, "<text x=\"%.1f\" y=\"%.1f\">%.*g</text>\n", spot.x + shift.x, spot.y + shift.y,
                    canvas->ticks.digits, (double)value);
    }
    const Spot middle = on_edge(canvas, direction, 0, (low + high) / 2);
    const double beside = further.x == 0 ? 0 : further.x + copysign(label_width(canvas), further.x);
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"14\" font-style=\"italic\">%c</text>\n</g>\n",
            middle.x + shift.x + beside, middle.y + shift.y + further.y, "xyz"[axis]);
}

void canvas_write_axes(const Canvas *canvas, FILE *out) {
    for (int direction = 0; direction < 2 + canvas->view->deep; direction++)
        write_axis(canvas, direction, out);
}

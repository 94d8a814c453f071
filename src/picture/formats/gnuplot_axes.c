#include "picture/formats/gnuplot_axes.h"

#include "picture/edge.h"
#include "picture/formats/gnuplot_text.h"
#include "picture/formats/style.h"
#include "picture/ticks.h"

// The default page, in halves of its height: its width, and the room for the view.
#define PAGE_ACROSS (8.0 / 3)
#define ROOM_ACROSS 2.05
#define ROOM_UP 1.6

// In letters: that page's size, the width of a plot on it, and the least way from one tick to the next.
#define PAGE_LETTERS 88
#define PAGE_LINES 22
#define PLOT_LETTERS 60
#define TICK_GAP 5

// The most of the page's width that the key may take from a deep view.
#define KEY_SHARE_MAX 0.5

// From an edge to its axis's numbers and its name: in lines, and in letters past the numbers.
#define NUMBER_BELOW 0.7
#define NAME_BELOW 1.9
#define NAME_ASIDE 2.5

// In errors: what has been clipped to the view, with one to spare, must not be clipped again.
#define RANGE_MARGIN 2

// Where the view lies on the page.
typedef struct {
    real scale;       // halves of the page's height, for each unit of the world
    real right, down; // the shares of the page that it leaves to the key: on its left, and above
} Layout;

static Layout layout_with(const View *view, real right, real down) {
    const Vec3 sides = view_sides(view);
    right = smaller(right, KEY_SHARE_MAX);
    return (Layout){smaller(ROOM_ACROSS * (1 - right) / vec3_dot_terms(view->right, sides),
                            ROOM_UP * (1 - down) / vec3_dot_terms(view->down, sides)),
                    right, down};
}

// Gnuplot makes no room for the key of a deep view, so the view goes beside or below the names of the shots.
static Layout layout_of(const Picture *picture) {
    const int names = picture->view.deep ? picture->key.count : 0;
    real letters = 0;
    for (int i = 0; i < names; i++)
        letters = larger(letters, picture->key.entries[i].name.width);
    const Layout beside = layout_with(&picture->view, letters / PAGE_LETTERS, 0),
                 below = layout_with(&picture->view, 0, (real)names / PAGE_LINES);
    return beside.scale > below.scale ? beside : below;
}

// Gnuplot gives the longer side of the base half the height of the page, whatever the other sides are.
static void write_camera(const Picture *picture, int digits, FILE *out) {
    const View *view = &picture->view;
    const Vec3 sides = view_sides(view);
    const real base = vec3_largest(vec3_with(sides, view->axis[VIEW_UP], 0));
    const Layout layout = layout_of(picture);
    const bool upright = view->sign[VIEW_UP] > 0;
    const real turn = (upright ? view->azimuth : -view->azimuth) +
                      (gnuplot_axis(view, 0) == view->axis[VIEW_RIGHT] ? 0 : 90);
    fprintf(out, "set view %g, %g\nset xyplane at %.*e\n", (double)((upright ? 90 : 270) - view->elevation),
            (double)fmod(turn + 360, 360), digits, (double)view_end(view, VIEW_UP, 0));
    // Letters are too coarse for an equal scale in 3D, and are not square.
    fprintf(out,
            "if (GPVAL_TERM ne 'dumb') { set view equal xyz; set view ,, %.3f; set origin %.3f, %.3f } "
            "else { set view ,, 1.1, 1.1 }\n",
            (double)(base * layout.scale), (double)(layout.right / 2), (double)(-layout.down / 2));
    fputs("set key at screen 0.02, screen 0.98 left top\n", out);
}

// The width of a letter in the world, across the page and down it.
static Vec3 letter_of(const Picture *picture) {
    const real equal = PAGE_ACROSS / PAGE_LETTERS / layout_of(picture).scale;
    return picture->view.stretched ? vec3_divide(view_sides(&picture->view), PLOT_LETTERS)
                                   : (Vec3){equal, equal, 0};
}

// Gnuplot would put them among the surfaces when the view is upside down, and a name among its numbers.
static void write_deep_labels(const Picture *picture, int direction, Ticks ticks, int digits, FILE *out) {
    const View *view = &picture->view;
    const Edge edge = edge_labelled(view, direction);
    const Spot away = edge_outwards(view, edge);
    for (int i = 0; i < ticks.count; i++) {
        const real value = ticks_value(ticks, i);
        if (edge_yields_label(view, edge, value, letter_of(picture).x))
            continue;
        fprintf(out, "set label '%.*g'", ticks.digits, (double)value);
        gnuplot_write_place(out, " at ", view, edge_point(view, edge, value), digits);
        fprintf(out, " front %s offset %.1f,%.1f font ',10' textcolor rgb '#%06x'\n",
                gnuplot_alignment(edge_side(away)), away.x, -away.y * NUMBER_BELOW, TEXT_COLOUR);
    }
    fprintf(out, "set label '%s'", view->names[view->axis[direction]]);
    gnuplot_write_place(out, " at ", view, edge_middle(view, edge), digits);
    fprintf(out, " front center offset %.1f,%.1f\n", away.x * (ticks.letters + NAME_ASIDE),
            -away.y * NAME_BELOW);
}

// A flat view's axis runs backwards where the page's direction does.
static void write_range(const View *view, char name, int direction, int digits, FILE *out) {
    const Aabb range = view_range(view, RANGE_MARGIN);
    const bool backwards = !view->deep && view->sign[direction] < 0;
    fprintf(out, "set %crange [%.*e:%.*e]\n", name, digits,
            (double)vec3_get(backwards ? range.max : range.min, view->axis[direction]), digits,
            (double)vec3_get(backwards ? range.min : range.max, view->axis[direction]));
}

static void write_axis(const Picture *picture, int index, int digits, FILE *out) {
    const View *view = &picture->view;
    const int axis = gnuplot_axis(view, index),
              direction = (axis == view->axis[VIEW_UP]) + 2 * (axis == view->axis[VIEW_NEAR]);
    const Ticks ticks = ticks_along(view, direction, letter_of(picture).x, letter_of(picture).y, TICK_GAP);
    const char name = "xyz"[index], *label = view->names[axis];
    write_range(view, name, direction, digits, out);
    if (!ticks_are_shown(view, direction)) {
        fprintf(out, "unset %ctics\n", name);
    } else if (view->deep) {
        fprintf(out, "set %ctics %g scale 0 format ''\n", name, (double)ticks.step);
        write_deep_labels(picture, direction, ticks, digits, out);
    } else {
        fprintf(out, "set %ctics %g out nomirror scale 0.5 font ',10' format '%%.%dg'\n", name,
                (double)ticks.step, ticks.digits);
        fprintf(out, "set %clabel '%s' %snoenhanced\n", name, label, label[1] ? "" : "norotate ");
    }
}

void gnuplot_write_axes(const Picture *picture, int digits, FILE *out) {
    const View *view = &picture->view;
    for (int i = 0; i < 2 + view->deep; i++)
        write_axis(picture, i, digits, out);
    // Among letters, a grid would drown the path.
    fprintf(out,
            "if (GPVAL_TERM ne 'dumb') { set grid back linetype 1 linecolor rgb '#%06x' }\n"
            "set border back linecolor rgb '#%06x'\nset key Left reverse samplen 2 font ',9' noenhanced\n",
            GRID_COLOUR, TEXT_COLOUR);
    if (view->deep)
        write_camera(picture, digits, out);
    else
        fprintf(out, "set size %s\nset key above center horizontal\n",
                view->stretched ? "noratio" : "ratio -1");
}

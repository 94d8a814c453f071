// Prints a display list as a whole gnuplot script. Its data are in blocks whose columns begin x y z; in a
// plot, with the two that it shows.
#include "output/decimal.h"
#include "picture/canvas.h"

// The default page, in halves of its height: its width, and the room for the view.
#define PAGE_ACROSS (8.0 / 3)
#define ROOM_ACROSS 2.05
#define ROOM_UP 1.6

// In letters: that page's size, the width of a plot on it, and the least way from one tick to the next.
#define PAGE_LETTERS 88
#define PAGE_LINES 22
#define PLOT_LETTERS 60
#define TICK_GAP 5

// A label's offset is in letters and lines, which have about so many pixels.
#define LETTER_PIXELS 9.0
#define LINE_PIXELS 23.0

// The most of the page's width that the key may take from a deep view.
#define KEY_SHARE_MAX 0.5

// In errors: what has been clipped to the view, with one to spare, must not be clipped again.
#define RANGE_MARGIN 2

enum { DIGITS_MIN = 12, FACE_DIGITS_MIN = 5 };

// Gnuplot's size of a point, for each pixel of its radius.
#define POINT_SIZE 0.22

static const struct {
    const char *block, *style;
} signs[] = {[MARK_CELL] = {"cells", "boxxyerror fillstyle solid"},
             [MARK_DOT] = {"dots", "points pointtype 7"},
             [MARK_BALL] = {"balls", "points pointtype 7"},
             [MARK_END] = {"ends", "points pointtype 5"},
             [MARK_START] = {"starts", "points pointtype 6 linewidth 2"},
             [MARK_TARGET] = {"target", "points pointtype 2 linewidth 2"},
             [MARK_MEASURED] = {"measured", "points pointtype 1"},
             [MARK_LINE] = {NULL, "lines linewidth 2"}};

typedef struct {
    const Display *display;
    const View *view;
    Group still;
    FILE *out;
    int digits;
    int dimensions;  // of the data
    char columns[8]; // those that are gnuplot's axes, for `using`
    FILE *plot;      // the items of the plot command, which comes last
} Script;

// The world's axis for one of gnuplot's. Those of a flat view are the page's. Those of a deep one are the
// world's, turned round so that z is the one that is up.
static int gnuplot_axis(const View *view, int index) {
    return view->deep ? (view->axis[VIEW_UP] + 1 + index) % 3 : view->axis[index];
}

// Whatever it holds stays text. Gnuplot reads an octal escape only after it has run backquotes and macros.
// Versions differ in how many digits they take, so the string ends there, and the rest is joined to it.
static void write_string(FILE *out, const char *text) {
    fputc('"', out);
    for (; *text; text++)
        if (strchr("\"'`@\\", *text))
            fprintf(out, "\\%03o\".\"", (unsigned)*text);
        else
            fputc(*text, out);
    fputc('"', out);
}

static void write_number(FILE *out, const char *before, real number, int digits) {
    char text[DECIMAL_ROOM];
    *decimal_write(text, number, digits) = '\0';
    fprintf(out, "%s%s", before, text);
}

// For a command, in gnuplot's axes.
static void write_place(const Script *script, const char *before, Vec3 point, int digits) {
    for (int i = 0; i < 2 + script->view->deep; i++)
        write_number(script->out, i ? "," : before, vec3_get(point, gnuplot_axis(script->view, i)), digits);
}

static void write_labels(const Script *script, const Labels *labels) {
    static const char *const alignments[] = {"right", "center", "left"};
    static const int sizes[] = {[LABEL_SURFACE] = 7, [LABEL_NUMBER] = 10, [LABEL_AXIS] = 12};
    ARRAY_EACH(const Label, label, *labels) {
        fputs("set label ", script->out);
        write_string(script->out, label->text.text);
        write_place(script, " at ", label->at, script->digits);
        fprintf(script->out, " %s offset %.2f,%.2f font ',%d' textcolor rgb '#%06x' front noenhanced\n",
                alignments[1 + label->side], label->offset.x / LETTER_PIXELS,
                0 - label->offset.y / LINE_PIXELS, sizes[label->kind], label->colour);
    }
}

// The axes: their ranges, ticks and names, the camera, and the place of the key.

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
static Layout layout_of(const Display *display) {
    real letters = 0, lines = 0;
    ARRAY_EACH(const KeyEntry, entry, display->key)
        if (display->view.deep && entry->sign == MARK_LINE) {
            letters = larger(letters, entry->name.width);
            lines++;
        }
    const Layout beside = layout_with(&display->view, letters / PAGE_LETTERS, 0),
                 below = layout_with(&display->view, 0, lines / PAGE_LINES);
    return beside.scale > below.scale ? beside : below;
}

// Gnuplot gives the longer side of the base half the height of the page, whatever the other sides are.
static void write_camera(const Script *script, Layout layout) {
    const View *view = script->view;
    const real base = vec3_largest(vec3_with(view_sides(view), view->axis[VIEW_UP], 0));
    const bool upright = view->sign[VIEW_UP] > 0;
    const real turn = (upright ? view->azimuth : -view->azimuth) +
                      (gnuplot_axis(view, 0) == view->axis[VIEW_RIGHT] ? 0 : 90);
    fprintf(script->out, "set view %g, %g\nset xyplane at %.*e\n",
            (double)((upright ? 90 : 270) - view->elevation), (double)fmod(turn + 360, 360), script->digits,
            (double)view_end(view, VIEW_UP, 0));
    // Letters are too coarse for an equal scale in 3D, and are not square.
    fprintf(script->out,
            "if (GPVAL_TERM ne 'dumb') { set view equal xyz; set view ,, %.3f; set origin %.3f, %.3f } "
            "else { set view ,, 1.1, 1.1 }\n",
            (double)(base * layout.scale), (double)(layout.right / 2), (double)(-layout.down / 2));
    fputs("set key at screen 0.02, screen 0.98 left top\n", script->out);
}

// A flat view's axis runs backwards where the page's direction does.
static void write_axis(const Script *script, const Axes *axes, int index) {
    const View *view = script->view;
    FILE *out = script->out;
    const int axis = gnuplot_axis(view, index);
    const Ticks ticks = axes->ticks[axis];
    const char name = "xyz"[index], *label = view->names[axis];
    const Aabb range = view_range(view, RANGE_MARGIN);
    const bool backwards = !view->deep && view->sign[index] < 0;
    fprintf(out, "set %crange [%.*e:%.*e]\n", name, script->digits,
            (double)vec3_get(backwards ? range.max : range.min, axis), script->digits,
            (double)vec3_get(backwards ? range.min : range.max, axis));
    if (ticks.step == 0)
        fprintf(out, "unset %ctics\n", name);
    else if (view->deep)
        fprintf(out, "set %ctics %g scale 0 format ''\n", name, (double)ticks.step);
    else
        fprintf(
            out,
            "set %ctics %g out nomirror scale 0.5 font ',10' format '%%.%dg'\nset %clabel '%s' %snoenhanced\n",
            name, (double)ticks.step, ticks.digits, name, label, label[1] ? "" : "norotate ");
}

static void write_axes(const Script *script) {
    const View *view = script->view;
    const Layout layout = layout_of(script->display);
    const real equal = PAGE_ACROSS / PAGE_LETTERS / layout.scale;
    const Vec3 letter =
        view->stretched ? vec3_divide(view_sides(view), PLOT_LETTERS) : (Vec3){equal, equal, 0};
    Axes axes = axes_of(view, letter.x, letter.y, TICK_GAP);
    for (int i = 0; i < 2 + view->deep; i++)
        write_axis(script, &axes, i);
    // Among letters, a grid would drown the path.
    fprintf(script->out,
            "if (GPVAL_TERM ne 'dumb') { set grid back linetype 1 linecolor rgb '#%06x' }\n"
            "set border back linecolor rgb '#%06x'\nset key Left reverse samplen 2 font ',9' noenhanced\n",
            GRID_COLOUR, TEXT_COLOUR);
    if (view->deep) {
        // Gnuplot would put its own among the surfaces when the view is upside down, and a name among its
        // numbers.
        write_labels(script, &axes.labels);
        write_camera(script, layout);
    } else {
        fprintf(script->out, "set size %s\nset key above center horizontal\n",
                view->stretched ? "noratio" : "ratio -1");
    }
    axes_free(&axes);
}

// The data, each block with the items that plot it.

static FILE *next_item(Script *script) {
    fputs(ftell(script->plot) > 0 ? ", \\\n    " : script->view->deep ? "splot " : "plot ", script->plot);
    return script->plot;
}

// The line is left open.
static void write_point(const Script *script, Vec3 point) {
    for (int axis = 0; axis < script->dimensions; axis++)
        write_number(script->out, axis ? " " : "", vec3_get(point, axis), script->digits);
}

// Its item is left open.
static void open_block(Script *script, const char *name, const char *more_columns) {
    const char *const *names = script->view->names;
    fprintf(script->out, "$%s << END\n# %s %s%s%s\n", name, names[0], names[1],
            script->dimensions == 3 ? " z" : "", more_columns);
    fprintf(next_item(script), "$%s using %s", name, script->columns);
}

// Each point of a path has its time. Two blank lines make a gap, since after one, splot would join the parts
// into a grid.
static void write_line(const Script *script, const Figure *figure, bool is_first) {
    ARRAY_EACH(const Waypoint, point, figure->line) {
        fputs(point->after_gap || (point == figure->line.items && !is_first) ? "\n\n" : "", script->out);
        write_point(script, point->at);
        if (figure->stroke == STROKE_PATH)
            write_number(script->out, " ", point->time, script->digits);
        fputc('\n', script->out);
    }
}

// Each path has a block of its own. Other lines of one look share a block, and lose their stroke once
// written.
static void write_lines(Script *script) {
    static const double widths[STROKE_NONE] = {
        [STROKE_WIRE] = 0.7, [STROKE_DASHED] = 1, [STROKE_SOLID] = 1.5};
    size_t blocks[2] = {0, 0};
    ARRAY_EACH(Figure, first, script->still.figures) {
        if (first->stroke == STROKE_NONE)
            continue;
        const bool is_path = first->stroke == STROKE_PATH;
        char name[32];
        snprintf(name, sizeof name, "%s%zu", is_path ? "path" : "lines", ++blocks[is_path]);
        open_block(script, name, is_path ? " t" : "");
        fprintf(script->plot, " notitle with lines linewidth %.2f%s linecolor rgb '#%06x'",
                is_path ? first->width : widths[first->stroke],
                first->stroke == STROKE_DASHED ? " dashtype 2" : "", first->colour);
        write_line(script, first, true);
        for (Figure *other = first + 1;
             !is_path && other < script->still.figures.items + script->still.figures.count; other++)
            if (other->stroke == first->stroke && other->colour == first->colour) {
                write_line(script, other, false);
                other->stroke = STROKE_NONE;
            }
        fputs("END\n", script->out);
    }
}

// Gnuplot's circles are flat, and have the size of the axes. So a ball in 3D is only a point.
static void open_marks(Script *script, const Mark *first) {
    if (first->kind == MARK_CELL) {
        open_block(script, signs[MARK_CELL].block, " colour half_width half_height");
        fprintf(script->plot, ":4:5:3 notitle with %s linecolor rgb variable", signs[MARK_CELL].style);
        return;
    }
    const bool is_disc = first->kind == MARK_BALL && !script->view->deep;
    const double sizes[] = {[MARK_DOT] = POINT_SIZE * first->size,
                            [MARK_BALL] = is_disc ? POINT_SIZE : 1,
                            [MARK_END] = 1.2 * POINT_SIZE * first->size,
                            [MARK_START] = 1.3,
                            [MARK_TARGET] = 1.6,
                            [MARK_MEASURED] = 0.8};
    const char *columns = first->kind == MARK_BALL ? " colour radius" : " colour t";
    open_block(script, signs[first->kind].block, script->dimensions == 3 ? columns : " colour");
    fprintf(script->plot, ":%d notitle with %s pointsize %.2f linecolor rgb variable", script->dimensions + 1,
            signs[first->kind].style, sizes[first->kind]);
    if (is_disc)
        fprintf(
            next_item(script),
            "$balls using %s:5:4 notitle with circles linecolor rgb variable fillstyle transparent solid 0.6 noborder",
            script->columns);
    if (first->kind == MARK_END)
        fprintf(next_item(script),
                "$ends using %s notitle with points pointtype 4 pointsize %.2f linecolor rgb '#%06x'",
                script->columns, sizes[MARK_END], INK_COLOUR);
}

// Those of one kind share a block. There is none without them, since gnuplot warns of an empty one.
static void write_marks(Script *script, MarkKind kind) {
    bool any = false;
    ARRAY_EACH(const Mark, mark, script->still.marks) {
        if (mark->kind != kind)
            continue;
        if (!any)
            open_marks(script, mark);
        any = true;
        write_point(script, mark->point.at);
        fprintf(script->out, " 0x%06x", mark->colour);
        for (int axis = 0; kind == MARK_CELL && axis < 2; axis++)
            write_number(script->out, " ", vec3_get(mark->half, axis), script->digits);
        if (script->dimensions == 3)
            write_number(script->out, " ", kind == MARK_BALL ? mark->radius : mark->point.time,
                         script->digits);
        fputc('\n', script->out);
    }
    fputs(any ? "END\n" : "", script->out);
}

// Objects are drawn in the order of their numbers, in 2D and 3D alike. Among letters they would hide the
// path.
static void write_faces(const Script *script) {
    const int digits = digits_in_view(script->view, FACE_DIGITS_MIN);
    size_t count = 0;
    ARRAY_EACH(const Figure, face, script->still.figures) {
        if (!face->is_face)
            continue;
        fprintf(script->out, "set object %zu polygon", ++count);
        for (size_t i = 0; i < face->line.count; i++)
            write_place(script, i ? " to " : " from ", face->line.items[i].at, digits);
        fprintf(script->out, "\nset object %zu back fc rgb '#%06x' fs transparent solid %g noborder\n", count,
                face->fill, face->fill_opacity);
    }
    fputs(count > 0 ? "if (GPVAL_TERM eq 'dumb') { unset object }\n" : "", script->out);
}

static void write_key(Script *script) {
    ARRAY_EACH(const KeyEntry, entry, script->display->key) {
        fprintf(next_item(script), "keyentry with %s linecolor rgb '#%06x' title ", signs[entry->sign].style,
                entry->colour);
        write_string(script->plot, entry->name.text);
        fputs(" noenhanced", script->plot);
    }
}

void gnuplot_write(const Display *display, FILE *out) {
    const View *view = &display->view;
    Script script = {display,
                     view,
                     display_still(display, true),
                     out,
                     .digits = digits_in_view(view, DIGITS_MIN),
                     view->stretched ? 2 : 3};
    snprintf(script.columns, sizeof script.columns, view->deep ? "%c:%c:%c" : "%c:%c",
             '1' + gnuplot_axis(view, 0), '1' + gnuplot_axis(view, 1), '1' + gnuplot_axis(view, 2));
    fputs(
        "# For gnuplot 5.4 or later: pipe it into gnuplot -p.\nset encoding utf8\nunset object\nunset label\n",
        out);
    Draft plot;
    script.plot = draft_open(&plot);
    write_lines(&script);
    for (MarkKind kind = 0; kind < MARK_LINE; kind++)
        write_marks(&script, kind);
    if (ftell(script.plot) == 0) // there is nothing to show but the axes
        fputs("NaN notitle", next_item(&script));
    write_key(&script);
    write_faces(&script);
    write_labels(&script, &display->labels);
    write_axes(&script);
    draft_close(&plot);
    fprintf(out, "%s\n", plot.text);
    free(plot.text);
    group_clear(&script.still);
}

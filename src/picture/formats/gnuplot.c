// A whole script, with its data in blocks whose columns begin x y z; in a plot, with the two that it shows.
#include "output/decimal.h"
#include "picture/canvas.h"
#include "picture/formats/style.h"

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

#define DIGITS_MIN 12
#define FACE_DIGITS_MIN 5

enum { POINT_CROSS = 2, POINT_OPEN_SQUARE = 4, POINT_SQUARE = 5, POINT_RING = 6, POINT_DOT = 7 };

// Gnuplot's size of a point, for each pixel of its radius.
#define POINT_SIZE 0.22

// Strings, numbers and places, as gnuplot reads them.

// The world's axis for one of gnuplot's. Those of a flat view are the page's. Those of a deep one are the
// world's, turned round so that z is the one that is up.
static int gnuplot_axis(const View *view, int index) {
    return view->deep ? (view->axis[VIEW_UP] + 1 + index) % 3 : view->axis[index];
}

// For a text that lies left of its place (-1), on it (0) or right of it (1).
static const char *gnuplot_alignment(int side) {
    return side < 0 ? "right" : side > 0 ? "left" : "center";
}

// Whatever it holds stays text.
// Gnuplot reads an octal escape only after it has run backquotes and macros. Versions differ in how many
// digits they take, so the string ends there, and the rest is joined to it.
static void gnuplot_write_string(FILE *out, const char *text) {
    fputc('"', out);
    for (; *text; text++)
        if (strchr("\"'`@\\", *text))
            fprintf(out, "\\%03o\".\"", (unsigned)*text);
        else
            fputc(*text, out);
    fputc('"', out);
}

static void gnuplot_write_number(FILE *out, const char *before, real number, int digits) {
    char text[DECIMAL_ROOM];
    *decimal_write(text, number, digits) = '\0';
    fprintf(out, "%s%s", before, text);
}

// For a command, in gnuplot's axes.
static void gnuplot_write_place(FILE *out, const char *before, const View *view, Vec3 point, int digits) {
    for (int i = 0; i < 2 + view->deep; i++)
        gnuplot_write_number(out, i ? "," : before, vec3_get(point, gnuplot_axis(view, i)), digits);
}

// The axes of a gnuplot script: their ranges, ticks and names, the camera, and the place of the key.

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

static void gnuplot_write_axes(const Picture *picture, int digits, FILE *out) {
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

// The data, and what plots them.

typedef struct {
    const Picture *picture;
    FILE *out;
    int digits;
    int axis[3];       // the world's for each of gnuplot's
    char columns[8];   // the same, for `using`
    const char *comma; // before the next item of the plot
} Script;

static const struct {
    const char *block, *style;
} strokes[STROKE_NONE] = {
    [STROKE_WIRE] = {"wires", "linewidth 0.7"},
    [STROKE_SENSOR] = {"sensors", "dashtype 2"},
    [STROKE_SOLID] = {"surfaces", "linewidth 1.5"},
};

// The lines that have one block and one look.
typedef struct {
    bool ghost;
    Stroke stroke;
    bool stop;
} LineKind;

enum { LINE_KINDS = 4 * STROKE_NONE };

// In the order in which they are drawn.
static LineKind line_kind(int index) {
    return (LineKind){index < LINE_KINDS / 2, (Stroke)(index / 2 % STROKE_NONE), index % 2};
}

static void write_block_name(FILE *out, LineKind kind) {
    fprintf(out, "$%s%s%s", kind.ghost ? "ghost_" : "", kind.stop ? "stop_" : "", strokes[kind.stroke].block);
}

// The line is left open.
static void write_point(const Script *script, Vec3 point) {
    for (int axis = 0; axis < (script->picture->plot ? 2 : 3); axis++)
        gnuplot_write_number(script->out, axis ? " " : "", vec3_get(point, axis), script->digits);
}

static void write_line(const Script *script, Vec3 point, const real *more) {
    write_point(script, point);
    if (more)
        gnuplot_write_number(script->out, " ", *more, script->digits);
    fputc('\n', script->out);
}

// Two blank lines part the figures, since after one, splot would join them into a grid. False if there are
// none.
static bool write_figures(const Script *script, LineKind kind) {
    const Outline *outline = kind.ghost ? &script->picture->animation.ghosts : &script->picture->outline;
    bool any = false;
    ARRAY_EACH(const Figure, figure, outline->figures) {
        if (figure->stroke != kind.stroke || figure_is_stop(figure) != kind.stop)
            continue;
        if (!any)
            write_block_name(script->out, kind);
        fputs(any ? "\n\n" : " << END\n", script->out);
        any = true;
        for (size_t i = 0; i < figure->count; i++)
            write_line(script, outline->points.items[figure->first + i], NULL);
    }
    fputs(any ? "END\n" : "", script->out);
    return any;
}

static void write_track(const Script *script, size_t index) {
    const Picture *picture = script->picture;
    const Track *track = &picture->tracks.items[index];
    if (!track_shows_line(track))
        return;
    const char *const *names = picture->view.names;
    fprintf(script->out, "$path%zu << END\n# %s %s%s t\n", index + 1, names[0], names[1],
            picture->plot ? "" : " z");
    ARRAY_EACH(const Waypoint, point, track->line) {
        fputs(point->after_gap ? "\n\n" : "", script->out);
        write_line(script, point->at, &point->time);
    }
    fputs("END\n", script->out);
    if (picture->plot)
        return;
    fprintf(script->out, "$bounces%zu << END\n", index + 1);
    for (size_t i = 0; i < picture_marks(picture, track); i++)
        write_line(script, track->marks.items[i].at, &track->marks.items[i].time);
    fputs("END\n", script->out);
}

static void write_coloured(const Script *script, Vec3 point, const Track *track) {
    write_point(script, point);
    fprintf(script->out, " 0x%06x\n", track->colour);
}

// In one block, since there may be thousands of shots.
static void write_dots(const Script *script) {
    const Picture *picture = script->picture;
    fprintf(script->out, "$dots << END\n# %s %s colour\n", picture->view.names[0], picture->view.names[1]);
    ARRAY_EACH(const Track, track, picture->tracks)
        for (size_t dot = 0; dot < picture_marks(picture, track); dot++)
            write_coloured(script, track->dots.items[dot], track);
    fputs("END\n", script->out);
}

// One ball alone is drawn with its start. Gnuplot warns of an empty block.
static bool has_balls(const Picture *picture) {
    bool any = false;
    ARRAY_EACH(const Track, track, picture->tracks)
        any |= track_shows_still(track);
    return any && shot_ball_count(picture->shot) > 1;
}

static void write_balls(const Script *script) {
    const Picture *picture = script->picture;
    fputs("$balls << END\n# x y z colour radius\n", script->out);
    ARRAY_EACH(const Track, track, picture->tracks)
        if (track_shows_still(track)) {
            write_point(script, track_still(track)->at);
            fprintf(script->out, " 0x%06x", track->colour);
            gnuplot_write_number(script->out, " ", track_ball(track)->radius, script->digits);
            fputc('\n', script->out);
        }
    fputs("END\n", script->out);
}

static void write_ends(const Script *script) {
    const Picture *picture = script->picture;
    const Track *tracks = picture->tracks.items;
    fputs("$starts << END\n# x y z radius\n", script->out);
    for (size_t i = 0; i < picture->tracks.count; i++)
        if (tracks[i].has_start)
            write_line(script, tracks[i].line.items[0].at, &track_ball(&tracks[i])->radius);
    fputs("END\n$ends << END\n# x y z colour\n", script->out);
    for (size_t i = 0; i < picture->tracks.count; i++)
        if (tracks[i].has_end)
            write_coloured(script, tracks[i].line.items[tracks[i].line.count - 1].at, &tracks[i]);
    fputs("END\n", script->out);
    if (has_balls(picture))
        write_balls(script);
    if (picture->target) {
        fputs("$target << END\n", script->out);
        write_line(script, *picture->target, NULL);
        fputs("END\n", script->out);
    }
}

// Objects are drawn in the order of their numbers, in 2D and 3D alike. Among letters they would hide the
// path.
static void write_faces(const Script *script) {
    const View *view = &script->picture->view;
    const Outline *outline = &script->picture->outline;
    const int digits = digits_in_view(view, FACE_DIGITS_MIN);
    size_t count = 0;
    ARRAY_EACH(const Figure, face, outline->figures) {
        if (!face->filled)
            continue;
        fprintf(script->out, "set object %zu polygon", ++count);
        for (size_t i = 0; i < face->count; i++)
            gnuplot_write_place(script->out, i ? " to " : " from ", view,
                                outline->points.items[face->first + i], digits);
        fprintf(script->out, "\nset object %zu back fc rgb '#%06x' fs transparent solid %g noborder\n", count,
                style_face_colour(face), style_face_opacity(view, face));
    }
    fputs(count > 0 ? "if (GPVAL_TERM eq 'dumb') { unset object }\n" : "", script->out);
}

static void write_labels(const Script *script) {
    const Labels *labels = &script->picture->labels;
    ARRAY_EACH(const Label, label, *labels) {
        fputs("set label ", script->out);
        gnuplot_write_string(script->out, label->name.text);
        gnuplot_write_place(script->out, " at ", &script->picture->view, label->at, script->digits);
        fprintf(script->out, " %s offset %g,%g font ',7' textcolor rgb '#%06x' front noenhanced\n",
                gnuplot_alignment(label->right), 0.5 * label->right, -0.45 * label->down + 0.0,
                label->stop ? STOP_COLOUR : INK_COLOUR);
    }
}

static FILE *item(Script *script) {
    fputs(script->comma, script->out);
    script->comma = ", \\\n    ";
    return script->out;
}

static void plot_figures(Script *script, LineKind kind) {
    const unsigned colour = style_stroke_colour(kind.stroke, kind.stop);
    write_block_name(item(script), kind);
    fprintf(script->out, " using %s with lines linecolor rgb '#%06x' %s notitle", script->columns,
            kind.ghost ? style_ghost_colour(colour) : colour, strokes[kind.stroke].style);
}

static void plot_key(Script *script) {
    const Picture *picture = script->picture;
    const bool dots = picture->plot && plot_is_scatter(picture->plot);
    for (const KeyEntry *entry = picture->key.entries; entry < picture->key.entries + picture->key.count;
         entry++) {
        if (dots)
            fprintf(item(script), "keyentry with points pointtype %d", POINT_DOT);
        else
            fputs("keyentry with lines linewidth 2", item(script));
        fprintf(script->out, " linecolor rgb '#%06x' title ", entry->colour);
        gnuplot_write_string(script->out, entry->name.text);
        fputs(" noenhanced", script->out);
    }
}

static void plot_paths(Script *script) {
    const Picture *picture = script->picture;
    const int *axis = script->axis;
    for (size_t i = 0; style_has_shadows(picture) && i < picture->tracks.count; i++)
        if (track_shows_line(&picture->tracks.items[i]))
            fprintf(item(script), "$path%zu using %d:%d:(%.*e) with lines linecolor rgb '#c3c9d2' notitle",
                    i + 1, axis[0] + 1, axis[1] + 1, script->digits,
                    (double)view_end(&picture->view, VIEW_UP, 0));
    for (size_t i = 0; i < picture->tracks.count; i++)
        if (track_shows_line(&picture->tracks.items[i]))
            fprintf(item(script), "$path%zu using %s with lines linecolor rgb '#%06x' linewidth %.2f notitle",
                    i + 1, script->columns, picture->tracks.items[i].colour, style_line_width(picture, i));
}

static void plot_points(Script *script, const char *block, int type, double size, unsigned colour,
                        const char *title) {
    fprintf(
        item(script),
        "$%s using %s with points pointtype %d pointsize %.2f linewidth %d linecolor rgb '#%06x' title '%s'",
        block, script->columns, type, size, type == POINT_CROSS || type == POINT_RING ? 2 : 1, colour, title);
}

// Each has its colour after its place.
static void plot_coloured(Script *script, const char *block, int type, double size) {
    fprintf(item(script),
            "$%s using %s:%d with points pointtype %d pointsize %.2f linecolor rgb variable notitle", block,
            script->columns, script->picture->plot ? 3 : 4, type, size);
}

static void plot_dots(Script *script) {
    if (script->picture->marks > 0)
        plot_coloured(script, "dots", POINT_DOT, POINT_SIZE * style_dot_radius(script->picture));
}

// Gnuplot's circles are flat, and have the size of the axes.
static void plot_balls(Script *script) {
    if (!script->picture->view.deep)
        fprintf(
            item(script),
            "$balls using %s:5:4 with circles linecolor rgb variable fillstyle transparent solid 0.6 noborder notitle",
            script->columns);
    plot_coloured(script, "balls", POINT_DOT, script->picture->view.deep ? 1 : POINT_SIZE);
}

static void plot_marks(Script *script) {
    const Picture *picture = script->picture;
    const double size = POINT_SIZE * style_dot_radius(picture);
    const char *title = "bounce";
    bool round = false;
    for (size_t i = 0; i < picture->tracks.count; i++) {
        char block[32];
        snprintf(block, sizeof block, "bounces%zu", i + 1);
        round |= picture->tracks.items[i].has_start && track_ball(&picture->tracks.items[i])->radius > 0;
        if (picture->tracks.items[i].marks.count > 0) {
            plot_points(script, block, POINT_DOT, size, picture->tracks.items[i].colour, title);
            title = "";
        }
    }
    if (has_balls(picture))
        plot_balls(script);
    if (round && !picture->view.deep)
        fprintf(item(script), "$starts using %s:4 with circles linecolor rgb '#6b7280' notitle",
                script->columns);
    if (picture->has_starts)
        plot_points(script, "starts", POINT_RING, 1.3, INK_COLOUR, "start");
    if (picture->has_ends) {
        plot_coloured(script, "ends", POINT_SQUARE, 1.2 * size);
        plot_points(script, "ends", POINT_OPEN_SQUARE, 1.2 * size, INK_COLOUR, "end");
    }
    if (picture->target)
        plot_points(script, "target", POINT_CROSS, 1.6, INK_COLOUR, "target");
}

static Script script_for(const Picture *picture, FILE *out) {
    const View *view = &picture->view;
    Script script = {picture, out, digits_in_view(view, DIGITS_MIN), .columns = "1:2:3",
                     .comma = view->deep ? "splot " : "plot "};
    for (size_t i = 0; i < 3; i++) {
        script.axis[i] = gnuplot_axis(view, (int)i);
        script.columns[2 * i] = (char)('1' + script.axis[i]);
    }
    script.columns[view->deep ? 5 : 3] = '\0';
    return script;
}

void gnuplot_write(const Picture *picture, FILE *out) {
    Script script = script_for(picture, out);
    const char *const command = script.comma;
    fputs(
        "# For gnuplot 5.4 or later: pipe it into gnuplot -p.\nset encoding utf8\nunset object\nunset label\n",
        out);
    bool has[LINE_KINDS];
    for (int i = 0; i < LINE_KINDS; i++)
        has[i] = write_figures(&script, line_kind(i));
    for (size_t i = 0; i < picture->tracks.count; i++)
        write_track(&script, i);
    (picture->plot ? write_dots : write_ends)(&script);
    write_faces(&script);
    write_labels(&script);
    gnuplot_write_axes(picture, script.digits, out);
    for (int i = 0; i < LINE_KINDS; i++)
        if (has[i])
            plot_figures(&script, line_kind(i));
    plot_paths(&script);
    (picture->plot ? plot_dots : plot_marks)(&script);
    if (script.comma == command) // there is nothing to show but the axes
        fputs("NaN notitle", item(&script));
    plot_key(&script);
    fputc('\n', out);
}

// A whole script, with its data in blocks whose columns begin x y z.
#include "output/decimal.h"
#include "picture/style.h"

enum { DIGITS_MIN = 12 };

// The room for a deep view on a page of 4 by 3, in halves of its height.
#define ZOOM_WIDTH 1.8
#define ZOOM_HEIGHT 1.45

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
    [STROKE_SOLID] = {"$surfaces", "linecolor rgb '#4b5563' linewidth 2"},
    [STROKE_STOP] = {"$stops", "linecolor rgb '#d1453b' linewidth 2"},
    [STROKE_SENSOR] = {"$sensors", "linecolor rgb '#6b7280' dashtype 2"},
    [STROKE_WIRE] = {"$wires", "linecolor rgb '#8b94a1' linewidth 0.7"},
};

// Gnuplot reads an octal escape only after it has run backquotes and macros. One that begins with 0 has four
// digits.
static void write_string(FILE *out, const char *text) {
    fputc('"', out);
    for (; *text; text++)
        if (strchr("\"'`@\\", *text))
            fprintf(out, "\\%04o", (unsigned)*text);
        else
            fputc(*text, out);
    fputc('"', out);
}

static void write_line(const Script *script, Vec3 point, const double *more) {
    const double numbers[] = {point.x, point.y, point.z, more ? *more : 0};
    for (int i = 0; i < (more ? 4 : 3); i++) {
        char text[DECIMAL_ROOM];
        *decimal_write(text, numbers[i], script->digits) = '\0';
        fprintf(script->out, i ? " %s" : "%s", text);
    }
    fputc('\n', script->out);
}

// Two blank lines part the figures, since after one, splot would join them into a grid. False if there are
// none.
static bool write_figures(const Script *script, Stroke stroke) {
    const Outline *outline = &script->picture->outline;
    bool any = false;
    for (const Figure *figure = outline->figures.items;
         figure < outline->figures.items + outline->figures.count; figure++) {
        if (figure->stroke != stroke)
            continue;
        fprintf(script->out, any ? "\n\n" : "%s << END\n", strokes[stroke].block);
        any = true;
        for (size_t i = 0; i < figure->count; i++)
            write_line(script, outline->points.items[figure->first + i], NULL);
    }
    fputs(any ? "END\n" : "", script->out);
    return any;
}

static void write_track(const Script *script, size_t index) {
    const Track *track = &script->picture->tracks.items[index];
    fprintf(script->out, "$path%zu << END\n# x y z t\n", index + 1);
    for (size_t i = 0; i < track->line.count; i++)
        write_line(script, track->line.items[i].at, &track->line.items[i].time);
    fprintf(script->out, "END\n$bounces%zu << END\n", index + 1);
    for (size_t i = 0; i < picture_knocks(script->picture, track); i++)
        write_line(script, track->knocks.items[i].at, &track->knocks.items[i].time);
    fputs("END\n", script->out);
}

static void write_ends(const Script *script) {
    const Picture *picture = script->picture;
    fputs("$starts << END\n# x y z radius\n", script->out);
    for (size_t i = 0; i < picture->tracks.count; i++)
        if (picture->tracks.items[i].starts_apart)
            write_line(script, picture->tracks.items[i].line.items[0].at, &picture->tracks.items[i].radius);
    fputs("END\n", script->out);
    if (picture->target) {
        fputs("$target << END\n", script->out);
        write_line(script, *picture->target, NULL);
        fputs("END\n", script->out);
    }
}

// Gnuplot gives the longer side of the base half the height of the page, whatever the other sides are.
static void write_camera(const Script *script) {
    const View *view = &script->picture->view;
    const Vec3 sides = vec3_sub(view->box.max, view->box.min);
    const double base = larger(vec3_get(sides, script->axis[0]), vec3_get(sides, script->axis[1]));
    const double zoom = base * smaller(ZOOM_WIDTH / vec3_dot_terms(view->right, sides),
                                       ZOOM_HEIGHT / vec3_dot_terms(view->down, sides));
    const bool upright = view->sign[VIEW_UP] > 0;
    const int turn =
        (upright ? VIEW_TURN : -VIEW_TURN) + (script->axis[0] == view->axis[VIEW_RIGHT] ? 0 : 90);
    fprintf(script->out, "set view equal xyz\nset view %d, %d, %.3f\nset xyplane at %.*e\n",
            (upright ? 90 : 270) - VIEW_TILT, (turn + 360) % 360, zoom, script->digits,
            view_end(view, VIEW_UP, 0));
    fputs(
        "set xtics offset 0, -0.4\nset ytics offset 0.6, -0.3\nset key at screen 0.02, screen 0.98 left top\n",
        script->out);
}

static void write_axes(const Script *script) {
    const View *view = &script->picture->view;
    FILE *out = script->out;
    const double extent = box_extent(view->box),
                 step = view_round_step(extent / (view_digits(view, extent) > 3 ? 3
                                                  : view->deep                  ? 7
                                                                                : 11));
    const Box range =
        box_grown(view->box, 2 * PICTURE_ERROR * extent); // or what lies on a side would be clipped
    for (int i = 0; i < 2 + view->deep; i++) {
        const char name = "xyz"[i];
        const int axis = script->axis[i];
        fprintf(out, "set %clabel '%c' norotate\nset %ctics %g\n", name, "xyz"[axis], name, step);
        fprintf(out, "set %crange [%.*e:%.*e]\n", name, script->digits, vec3_get(range.min, axis),
                script->digits, vec3_get(range.max, axis));
    }
    if (view_digits(view, step) > 6)
        fprintf(out, "set format '%%.%dg'\n", view_digits(view, step));
    // In a terminal of letters, a grid would drown the path.
    fputs("if (GPVAL_TERM ne 'dumb') { set grid back linetype 1 linecolor rgb '#e3e6ea' }\n"
          "set border back linecolor rgb '#6b7280'\nset key Left reverse samplen 2 noenhanced\n",
          out);
    if (view->deep)
        write_camera(script);
    else
        fputs("set size ratio -1\nset key above left horizontal\n", out);
}

static FILE *item(Script *script) {
    fputs(script->comma, script->out);
    script->comma = ", \\\n    ";
    return script->out;
}

static void plot_paths(Script *script) {
    const Picture *picture = script->picture;
    const int *axis = script->axis;
    for (size_t i = 0; style_has_shadows(picture) && i < picture->tracks.count; i++)
        fprintf(item(script), "$path%zu using %d:%d:(%.*e) with lines linecolor rgb '#d5d9df' notitle", i + 1,
                axis[0] + 1, axis[1] + 1, script->digits, view_end(&picture->view, VIEW_UP, 0));
    for (size_t i = 0; i < picture->tracks.count; i++) {
        fprintf(item(script), "$path%zu using %s with lines linecolor rgb '#%06x' linewidth %.2f title ",
                i + 1, script->columns, style_colour(picture, i), style_line_width(picture, i));
        write_string(script->out, style_is_in_key(picture, i) ? picture->tracks.items[i].caption.text : "");
        fputs(" noenhanced", script->out);
    }
}

static void plot_marks(Script *script) {
    const Picture *picture = script->picture;
    const char *title = "title 'bounce'";
    for (size_t i = 0; i < picture->tracks.count; i++)
        if (picture->tracks.items[i].knocks.count > 0) {
            fprintf(item(script),
                    "$bounces%zu using %s with points pointtype 7 pointsize %.1f linecolor rgb '#%06x' %s",
                    i + 1, script->columns, 0.28 * style_dot_radius(picture), style_colour(picture, i),
                    title);
            title = "notitle";
        }
    if (picture->tracks.count > 0 && !picture->view.deep && picture->tracks.items[0].radius > 0)
        fputs("$starts using 1:2:4 with circles linecolor rgb '#6b7280' notitle", item(script));
    if (picture->tracks.count > 0)
        fprintf(
            item(script),
            "$starts using %s with points pointtype 6 pointsize 1.3 linewidth 2 linecolor rgb '#1f2937' title 'start'",
            script->columns);
    if (picture->target)
        fprintf(
            item(script),
            "$target using %s with points pointtype 2 pointsize 1.6 linewidth 2 linecolor rgb '#1f2937' title 'target'",
            script->columns);
}

void gnuplot_write(const Picture *picture, FILE *out) {
    const View *view = &picture->view;
    const int up = view->axis[VIEW_UP], digits = view_digits(view, PICTURE_ERROR * box_extent(view->box));
    Script script = {picture,
                     out,
                     digits > DIGITS_MIN ? digits : DIGITS_MIN,
                     {0, 1, 2},
                     .comma = view->deep ? "splot " : "plot "};
    for (int i = 0; view->deep && i < 3; i++)
        script.axis[i] = (up + 1 + i) % 3;
    snprintf(script.columns, sizeof script.columns, view->deep ? "%c:%c:%c" : "%c:%c", '1' + script.axis[0],
             '1' + script.axis[1], '1' + script.axis[2]);
    fputs("# For gnuplot 5 or later: pipe it into gnuplot -p.\nset encoding utf8\n", out);
    bool has[STROKE_NONE];
    for (Stroke stroke = 0; stroke < STROKE_NONE; stroke++)
        has[stroke] = write_figures(&script, stroke);
    for (size_t i = 0; i < picture->tracks.count; i++)
        write_track(&script, i);
    write_ends(&script);
    write_axes(&script);
    for (Stroke stroke = STROKE_NONE; stroke-- > 0;)
        if (has[stroke])
            fprintf(item(&script), "%s using %s with lines %s notitle", strokes[stroke].block, script.columns,
                    strokes[stroke].style);
    plot_paths(&script);
    plot_marks(&script);
    fputc('\n', out);
}

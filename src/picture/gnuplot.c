// A whole script, with its data in blocks whose columns begin x y z.
#include "output/decimal.h"
#include "picture/style.h"

enum { DIGITS_MIN = 12 };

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
} strokes[STROKE_KINDS] = {
    [STROKE_SOLID] = {"$surfaces", "linecolor rgb '#4b5563' linewidth 2"},
    [STROKE_STOP] = {"$stops", "linecolor rgb '#d1453b' linewidth 2"},
    [STROKE_SENSOR] = {"$sensors", "linecolor rgb '#6b7280' dashtype 2"},
    [STROKE_WIRE] = {"$wires", "linecolor rgb '#9ca3af' linewidth 0.7"},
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

static void write_point(const Script *script, Vec3 point) {
    for (int axis = 0; axis < 3; axis++) {
        char text[DECIMAL_ROOM];
        *decimal_write(text, vec3_get(point, axis), script->digits) = '\0';
        fprintf(script->out, axis ? " %s" : "%s", text);
    }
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
        for (size_t i = 0; i < figure->count; i++) {
            write_point(script, outline->points.items[figure->first + i]);
            fputc('\n', script->out);
        }
    }
    fputs(any ? "END\n" : "", script->out);
    return any;
}

static void write_tracks(const Script *script) {
    const Picture *picture = script->picture;
    FILE *out = script->out;
    for (size_t i = 0; i < picture->tracks.count; i++) {
        const Track *track = &picture->tracks.items[i];
        fprintf(out, "$path%zu << END\n# x y z t\n", i + 1);
        for (size_t k = 0; k < track->line.count; k++) {
            write_point(script, track->line.items[k].at);
            fprintf(out, " %.*g\n", script->digits, track->line.items[k].time);
        }
        fputs("END\n", out);
    }
    fputs("$starts << END\n# x y z radius\n", out);
    for (size_t i = 0; i < picture->tracks.count; i++) {
        write_point(script, picture->tracks.items[i].line.items[0].at);
        fprintf(out, " %g\n", picture->tracks.items[i].radius);
    }
    fputs("END\n$bounces << END\n# x y z t colour\n", out);
    for (size_t i = 0; i < picture->tracks.count; i++) {
        const Track *track = &picture->tracks.items[i];
        for (size_t k = 0; k < picture_knocks(picture, track); k++) {
            write_point(script, track->knocks.items[k].at);
            fprintf(out, " %.*g %u\n", script->digits, track->knocks.items[k].time, style_colour(picture, i));
        }
    }
    fputs("END\n", out);
    if (picture->target) {
        fputs("$target << END\n", out);
        write_point(script, *picture->target);
        fputs("\nEND\n", out);
    }
}

static void write_axes(const Script *script) {
    const View *view = &script->picture->view;
    FILE *out = script->out;
    const double step = view_round_step(box_extent(view->box) / (view->deep ? 7 : 10));
    for (int i = 0; i < 2 + view->deep; i++) {
        const int axis = script->axis[i];
        fprintf(out, "set %clabel '%c'\nset %crange [%.*e:%.*e]\nset %ctics %e\n", "xyz"[i], "xyz"[axis],
                "xyz"[i], script -> digits, vec3_get(view->box.min, axis), script -> digits,
                vec3_get(view->box.max, axis), "xyz"[i], step);
    }
    if (view_digits(view, step) > 6)
        fprintf(out, "set format '%%.%dg'\n", view_digits(view, step));
    fputs("set grid linetype 0 linecolor rgb '#b0b6bf'\nset border linecolor rgb '#6b7280'\n", out);
    if (!view->deep) {
        fputs("set size ratio -1\n", out);
        return;
    }
    fprintf(out, "set view equal xyz\nset view %d, %d\nset xyplane 0\n", 90 - VIEW_TILT, VIEW_TURN + 90);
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
        fprintf(item(script), "$path%zu using %s with lines linecolor rgb '#%06x' linewidth %.1f title ",
                i + 1, script->columns, style_colour(picture, i), 2 * style_weight(picture));
        write_string(script->out, style_is_in_key(picture, i) ? picture->tracks.items[i].caption.text : "");
        fputs(" noenhanced", script->out);
    }
}

static void plot_marks(Script *script) {
    const Picture *picture = script->picture;
    if (picture->knocks > 0)
        fprintf(
            item(script),
            "$bounces using %s:5 with points pointtype 7 pointsize %.1f linecolor rgb variable title 'bounce'",
            script->columns, 0.9 * style_weight(picture));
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
    bool has[STROKE_KINDS];
    for (Stroke stroke = 0; stroke < STROKE_KINDS; stroke++)
        has[stroke] = write_figures(&script, stroke);
    write_tracks(&script);
    write_axes(&script);
    fputs("set key above left horizontal Left reverse samplen 2 noenhanced\n", out);
    for (Stroke stroke = STROKE_KINDS; stroke-- > 0;)
        if (has[stroke])
            fprintf(item(&script), "%s using %s with lines %s notitle", strokes[stroke].block, script.columns,
                    strokes[stroke].style);
    plot_paths(&script);
    plot_marks(&script);
    fputc('\n', out);
}

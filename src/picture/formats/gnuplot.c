// A whole script, with its data in blocks whose columns begin x y z.
#include "output/decimal.h"
#include "picture/formats/style.h"

#define DIGITS_MIN 12
#define PAGE_LETTERS 80 // across the default page

enum { POINT_CROSS = 2, POINT_RING = 6, POINT_DOT = 7 };

// The room for the view on a page of 4 by 3, in halves of its height.
#define ROOM_ACROSS 1.8
#define ROOM_UP 1.45

// Relative to the view: what lies on one of its sides, to within the error, must not be clipped.
#define RANGE_MARGIN (2 * PICTURE_ERROR)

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
    [STROKE_SOLID] = {"surfaces", "linewidth 2"},
};

// Gnuplot reads an octal escape only after it has run backquotes and macros. Versions differ in how many
// digits they take, so the string ends there, and the rest is joined to it.
static void write_string(FILE *out, const char *text) {
    fputc('"', out);
    for (; *text; text++)
        if (strchr("\"'`@\\", *text))
            fprintf(out, "\\%03o\".\"", (unsigned)*text);
        else
            fputc(*text, out);
    fputc('"', out);
}

static void write_line(const Script *script, Vec3 point, const real *more) {
    const real numbers[] = {point.x, point.y, point.z, more ? *more : 0};
    for (int i = 0; i < (more ? 4 : 3); i++) {
        char text[DECIMAL_ROOM];
        *decimal_write(text, numbers[i], script->digits) = '\0';
        fprintf(script->out, i ? " %s" : "%s", text);
    }
    fputc('\n', script->out);
}

// Two blank lines part the figures, since after one, splot would join them into a grid. False if there are
// none.
static bool write_figures(const Script *script, Stroke stroke, bool stop) {
    const Outline *outline = &script->picture->outline;
    bool any = false;
    for (const Figure *figure = outline->figures.items;
         figure < outline->figures.items + outline->figures.count; figure++) {
        if (figure->stroke != stroke || figure_is_stop(figure) != stop)
            continue;
        fprintf(script->out, any ? "\n\n" : "$%s%s << END\n", stop ? "stop_" : "", strokes[stroke].block);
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
    for (size_t i = 0; i < picture_marks(script->picture, track); i++)
        write_line(script, track->marks.items[i].at, &track->marks.items[i].time);
    fputs("END\n", script->out);
}

static void write_ends(const Script *script) {
    const Picture *picture = script->picture;
    fputs("$starts << END\n# x y z radius\n", script->out);
    for (size_t i = 0; i < picture->tracks.count; i++)
        if (picture->tracks.items[i].starts_apart)
            write_line(script, picture->tracks.items[i].line.items[0].at,
                       &picture->tracks.items[i].shot.ball.radius);
    fputs("END\n", script->out);
    if (picture->target) {
        fputs("$target << END\n", script->out);
        write_line(script, *picture->target, NULL);
        fputs("END\n", script->out);
    }
}

// The share of the page's width that a deep view must leave to the key.
static real key_share(const Picture *picture) {
    real letters = 0;
    for (size_t i = 0; picture->view.deep && i < picture->tracks.count; i++)
        if (style_is_in_key(picture, i))
            letters = larger(letters, picture->tracks.items[i].caption.width);
    return smaller(letters / PAGE_LETTERS, 0.5);
}

// In halves of the page's height, for each unit of the world.
static real page_scale(const Picture *picture) {
    const View *view = &picture->view;
    const Vec3 sides = vec3_sub(view->box.max, view->box.min);
    return smaller(ROOM_ACROSS * (1 - key_share(picture)) / vec3_dot_terms(view->right, sides),
                   ROOM_UP / vec3_dot_terms(view->down, sides));
}

// Gnuplot gives the longer side of the base half the height of the page, whatever the other sides are.
static void write_camera(const Script *script) {
    const View *view = &script->picture->view;
    const Vec3 sides = vec3_sub(view->box.max, view->box.min);
    const real base = larger(vec3_get(sides, script->axis[0]), vec3_get(sides, script->axis[1]));
    const bool upright = view->sign[VIEW_UP] > 0;
    const int turn =
        (upright ? VIEW_TURN : -VIEW_TURN) + (script->axis[0] == view->axis[VIEW_RIGHT] ? 0 : 90);
    fprintf(script->out, "set view %d, %d\nset xyplane at %.*e\n", (upright ? 90 : 270) - VIEW_TILT,
            (turn + 360) % 360, script->digits, (double)view_end(view, VIEW_UP, 0));
    // Letters are too coarse for an equal scale in 3D, and are not square.
    fprintf(script->out,
            "if (GPVAL_TERM ne 'dumb') { set view equal xyz; set view ,, %.3f; set origin %.3f, 0 } "
            "else { set view ,, 0.75, 1.3 }\n",
            (double)(base * page_scale(script->picture)), (double)(key_share(script->picture) / 2));
    fputs(
        "set xtics offset 0, -0.4\nset ytics offset 0.6, -0.3\nset key at screen 0.02, screen 0.98 left top\n",
        script->out);
}

static void write_axes(const Script *script) {
    const View *view = &script->picture->view;
    FILE *out = script->out;
    const real page_width = 2 * 4.0 / 3 / page_scale(script->picture);
    const Ticks ticks = view_ticks(view, page_width / PAGE_LETTERS * (view->deep ? 1.2 : 1), 5);
    const Aabb range = aabb_grown(view->box, RANGE_MARGIN * aabb_extent(view->box));
    for (int i = 0; i < 2 + view->deep; i++) {
        const char name = "xyz"[i];
        const int axis = script->axis[i];
        fprintf(out, "set %clabel '%c' norotate\nset %ctics %g format '%%.%dg'\n", name, "xyz"[axis], name,
                (double)ticks.step, ticks.digits);
        fprintf(out, "set %crange [%.*e:%.*e]\n", name, script->digits, (double)vec3_get(range.min, axis),
                script->digits, (double)vec3_get(range.max, axis));
    }
    // Among letters, a grid would drown the path.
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
                axis[0] + 1, axis[1] + 1, script->digits, (double)view_end(&picture->view, VIEW_UP, 0));
    for (size_t i = 0; i < picture->tracks.count; i++) {
        fprintf(item(script), "$path%zu using %s with lines linecolor rgb '#%06x' linewidth %.2f title ",
                i + 1, script->columns, style_colour(picture, i), (double)style_line_width(picture, i));
        write_string(script->out, style_is_in_key(picture, i) ? picture->tracks.items[i].caption.text : "");
        fputs(" noenhanced", script->out);
    }
}

static void plot_points(Script *script, const char *block, int type, real size, unsigned colour,
                        const char *title) {
    fprintf(
        item(script),
        "$%s using %s with points pointtype %d pointsize %.1f linewidth %d linecolor rgb '#%06x' title '%s'",
        block, script->columns, type, (double)size, type == POINT_DOT ? 1 : 2, colour, title);
}

static void plot_marks(Script *script) {
    const Picture *picture = script->picture;
    const char *title = "bounce";
    bool round = false;
    for (size_t i = 0; i < picture->tracks.count; i++) {
        char block[32];
        snprintf(block, sizeof block, "bounces%zu", i + 1);
        round |= picture->tracks.items[i].shot.ball.radius > 0;
        if (picture->tracks.items[i].marks.count > 0) {
            plot_points(script, block, POINT_DOT, 0.28 * style_dot_radius(picture), style_colour(picture, i),
                        title);
            title = "";
        }
    }
    if (round && !picture->view.deep)
        fputs("$starts using 1:2:4 with circles linecolor rgb '#6b7280' notitle", item(script));
    if (picture->tracks.count > 0)
        plot_points(script, "starts", POINT_RING, 1.3, INK_COLOUR, "start");
    if (picture->target)
        plot_points(script, "target", POINT_CROSS, 1.6, INK_COLOUR, "target");
}

// Its axes are the world's, turned round so that its z is the one that is up.
static Script script_for(const Picture *picture, FILE *out) {
    const View *view = &picture->view;
    Script script = {picture,   out,   view_digits(view, DIGITS_MIN),
                     {0, 1, 2}, "1:2", view->deep ? "splot " : "plot "};
    for (int i = 0; view->deep && i < 3; i++)
        script.axis[i] = (view->axis[VIEW_UP] + 1 + i) % 3;
    if (view->deep)
        snprintf(script.columns, sizeof script.columns, "%c:%c:%c", '1' + script.axis[0],
                 '1' + script.axis[1], '1' + script.axis[2]);
    return script;
}

void gnuplot_write(const Picture *picture, FILE *out) {
    Script script = script_for(picture, out);
    fputs("# For gnuplot 5 or later: pipe it into gnuplot -p.\nset encoding utf8\n", out);
    bool has[2 * STROKE_NONE]; // without and with `stop`
    for (int i = 0; i < 2 * STROKE_NONE; i++)
        has[i] = write_figures(&script, (Stroke)(i / 2), i % 2);
    for (size_t i = 0; i < picture->tracks.count; i++)
        write_track(&script, i);
    write_ends(&script);
    write_axes(&script);
    for (int i = 0; i < 2 * STROKE_NONE; i++)
        if (has[i])
            fprintf(item(&script), "$%s%s using %s with lines linecolor rgb '#%06x' %s notitle",
                    i % 2 ? "stop_" : "", strokes[i / 2].block, script.columns,
                    style_stroke_colour((Stroke)(i / 2), i % 2), strokes[i / 2].style);
    plot_paths(&script);
    plot_marks(&script);
    fputc('\n', out);
}

// The attributes give a light picture on its own background, which is all that a simple viewer reads. A style
// sheet turns it dark where the reader prefers that. The balls move by SMIL, so there is no script.
#include "picture/canvas.h"
#include "picture/formats/style.h"

// In pixels: a smaller ball gets a halo, to be found by.
#define BALL_RADIUS_MIN 4.5

// In seconds: a shorter run is not worth playing.
#define PLAY_MIN 0.001

enum { BOLD_FIGURES_MAX = 500 };

#define INK "class=\"ink\" stroke=\"#%06x\" stroke-width=\"1.6\""

typedef struct {
    const Picture *picture;
    Canvas canvas;
    FILE *out;
} Page;

typedef enum { SIGN_START, SIGN_BOUNCE, SIGN_TARGET, SIGN_PATH } Sign;

static const char *const strokes[STROKE_KINDS] = {
    [STROKE_WIRE] = " stroke-width=\"0.6\"",
    [STROKE_SENSOR] = " stroke-width=\"1\" stroke-dasharray=\"5 4\"",
    [STROKE_SOLID] = "",
    [STROKE_NONE] = " stroke-width=\"0\"",
};

static void write_text(FILE *out, const char *text) {
    for (; *text; text++)
        if (strchr("&<>", *text))
            fputs(*text == '&' ? "&amp;" : *text == '<' ? "&lt;" : "&gt;", out);
        else
            fputc(*text, out);
}

static void write_step(const Page *page, Vec3 point, bool first) {
    const Spot spot = canvas_spot(&page->canvas, point);
    fprintf(page->out, "%c%.2f %.2f", first ? 'M' : 'L', spot.x, spot.y);
}

// The tag is left open.
static void open_circle(FILE *out, Spot centre, double radius) {
    fprintf(out, "<circle cx=\"%.2f\" cy=\"%.2f\" r=\"%.4g\"", centre.x, centre.y, radius);
}

static void write_start(FILE *out, Spot spot) {
    open_circle(out, spot, 5);
    fprintf(out, " " INK "/>\n", INK_COLOUR);
}

static void write_target(FILE *out, Spot spot) {
    fprintf(out, "<path " INK " d=\"M%.2f %.2fm-6-6l12 12m0-12l-12 12\"/>\n", INK_COLOUR, spot.x, spot.y);
}

// Each face has its own path, so that where they overlap they are darker.
static bool share_a_path(const Figure *a, const Figure *b) {
    return !a->filled && !b->filled && a->surface == b->surface && a->stroke == b->stroke;
}

// Returns the first that is left.
static const Figure *write_figures(const Page *page, const Figure *first, const Figure *end) {
    const bool stop = figure_is_stop(first);
    FILE *out = page->out;
    fprintf(out, "<path%s stroke=\"#%06x\"%s%s d=\"",
            first->stroke == STROKE_SOLID && !stop ? " class=\"solid\"" : "",
            style_stroke_colour(first->stroke, stop), strokes[first->stroke],
            first->filled ? " fill=\"#7d8da6\"" : "");
    const Figure *figure = first;
    do
        for (size_t i = 0; i < figure->count; i++)
            write_step(page, page->picture->outline.points.items[figure->first + i], i == 0);
    while (++figure < end && share_a_path(first, figure));
    Caption name = {0};
    caption_add(&name, "%s", first->surface ? surface_name(first->surface, &(NameBuffer){0}) : "bounds");
    fputs("\"><title>", out);
    write_text(out, name.text);
    fputs("</title></path>\n", out);
    return figure;
}

static void write_outline(const Page *page) {
    const Figure *figures = page->picture->outline.figures.items;
    const size_t count = page->picture->outline.figures.count;
    fprintf(page->out, "<g stroke-width=\"%g\" fill-opacity=\"0.09\">\n",
            page->canvas.view->deep || count > BOLD_FIGURES_MAX ? 1.1 : 2);
    for (size_t i = 0; i < count;)
        i = (size_t)(write_figures(page, figures + i, figures + count) - figures);
    fputs("</g>\n", page->out);
}

static void write_line(const Page *page, size_t index, bool shadow) {
    const Track *track = &page->picture->tracks.items[index];
    const View *view = page->canvas.view;
    fprintf(page->out, "<path stroke=\"#%06x\" stroke-width=\"%.2f\"%s d=\"",
            style_colour(page->picture, index), style_line_width(page->picture, index),
            shadow ? " opacity=\"0.18\"" : "");
    for (size_t i = 0; i < track->line.count; i++) {
        const Vec3 at = track->line.items[i].at;
        write_step(page, shadow ? vec3_with(at, view->axis[VIEW_UP], view_end(view, VIEW_UP, 0)) : at,
                   i == 0);
    }
    fputs(track->caption.width > 0 ? "\"><title>" : "\"/>\n", page->out);
    write_text(page->out, track->caption.text);
    fputs(track->caption.width > 0 ? "</title></path>\n" : "", page->out);
}

static void write_marks(const Page *page, size_t index) {
    const Picture *picture = page->picture;
    const Track *track = &picture->tracks.items[index];
    FILE *out = page->out;
    fprintf(out, "<g fill=\"#%06x\">\n", style_colour(picture, index));
    for (size_t i = 0; i < picture_marks(picture, track); i++) {
        const BounceMark *mark = &track->marks.items[i];
        Caption names = {0};
        caption_add_surfaces(&names, picture->geometry->surfaces, &mark->surfaces, 1);
        open_circle(out, canvas_spot(&page->canvas, mark->at), style_dot_radius(picture));
        fprintf(out, "><title>bounce %zu: ", i + 1);
        write_text(out, names.text);
        fprintf(out, "\nt = %g at", (double)mark->time);
        for (int axis = 0; axis < 2 + picture->view.deep; axis++)
            fprintf(out, "%s %.*g", axis ? "," : "", view_digits(&picture->view, 6),
                    (double)(vec3_get(mark->at, axis) + 0.0));
        fprintf(out, "\nspeed after: %g</title></circle>\n", (double)mark->speed);
    }
    fputs("</g>\n", out);
}

// A ball whose run is over waits for the others.
static void write_motion(const Page *page, const Track *track, real duration) {
    const size_t count = track->line.count, waits = track_duration(track) < duration;
    const Spot start = canvas_spot(&page->canvas, track->line.items[0].at);
    fprintf(page->out,
            "<animateMotion dur=\"%.6fs\" repeatCount=\"indefinite\" calcMode=\"linear\" values=\"",
            (double)duration);
    for (size_t i = 0; i < count + waits; i++) {
        const Spot spot = canvas_spot(&page->canvas, track->line.items[i - (i == count)].at);
        fprintf(page->out, "%s%.2f,%.2f", i ? ";" : "", spot.x - start.x, spot.y - start.y);
    }
    fputs("\" keyTimes=\"0", page->out);
    for (size_t i = 1; i + 1 < count + waits; i++)
        fprintf(page->out, ";%.7f", (double)(track->line.items[i].time / duration));
    fputs(";1\"/>\n", page->out);
}

static void write_ball(const Page *page, size_t index, real duration) {
    const Track *track = &page->picture->tracks.items[index];
    const Spot start = canvas_spot(&page->canvas, track->line.items[0].at);
    const double radius = (double)(track->shot.ball.radius * page->canvas.scale);
    fprintf(page->out, "<g fill=\"#%06x\" fill-opacity=\"0.6\" pointer-events=\"none\">",
            style_colour(page->picture, index));
    if (radius > 0) {
        open_circle(page->out, start, radius);
        fputs("/>", page->out);
    }
    if (radius < BALL_RADIUS_MIN) {
        open_circle(page->out, start, BALL_RADIUS_MIN);
        fputs(" fill-opacity=\"0.45\"/>", page->out);
    }
    if (duration >= PLAY_MIN)
        write_motion(page, track, duration);
    fputs("</g>\n", page->out);
}

// Returns the place for the sign that goes with it, and moves `next` past it.
static Spot place_in_key(const Page *page, Spot *next, int letters) {
    const double width = 2 * LINE_HEIGHT + letters * LETTER_WIDTH;
    if (next->x > PAGE_MARGIN && next->x + width > page->canvas.size.x)
        *next = (Spot){PAGE_MARGIN, next->y + LINE_HEIGHT};
    next->x += width;
    return (Spot){next->x - width + LINE_HEIGHT / 2.0, next->y};
}

static void write_entry(const Page *page, Spot sign, Sign kind, unsigned colour, const char *text) {
    FILE *out = page->out;
    if (kind == SIGN_START)
        write_start(out, sign);
    else if (kind == SIGN_TARGET)
        write_target(out, sign);
    else
        fprintf(out, "<path stroke=\"#%06x\" stroke-width=\"%d\" d=\"M%g %g%s\"/>\n", colour,
                kind == SIGN_BOUNCE ? 7 : 3, sign.x, sign.y, kind == SIGN_BOUNCE ? "h0.01" : "m-7 0h14");
    fprintf(out, "<text class=\"text\" fill=\"#57606a\" x=\"%g\" y=\"%g\">", sign.x + 13, sign.y + 4);
    write_text(out, text);
    fputs("</text>\n", out);
}

// Returns its height. With no file, it only measures.
static double write_key(const Page *page) {
    static const char *const words[SIGN_PATH] = {"start", "bounce", "target"};
    const Picture *picture = page->picture;
    const bool shown[SIGN_PATH] = {picture->tracks.count > 0, picture->marks > 0, picture->target};
    Spot next = {PAGE_MARGIN, LINE_HEIGHT};
    for (Sign kind = 0; kind < SIGN_PATH; kind++) {
        const Spot sign = shown[kind] ? place_in_key(page, &next, (int)strlen(words[kind])) : next;
        if (shown[kind] && page->out)
            write_entry(page, sign, kind,
                        picture->tracks.count == 1 ? style_colour(picture, 0) : FAINT_COLOUR, words[kind]);
    }
    for (size_t i = 0; i < picture->tracks.count; i++) {
        const Caption *caption = &picture->tracks.items[i].caption;
        const Spot sign = style_is_in_key(picture, i) ? place_in_key(page, &next, caption->width) : next;
        if (style_is_in_key(picture, i) && page->out)
            write_entry(page, sign, SIGN_PATH, style_colour(picture, i), caption->text);
    }
    return next.y;
}

static void write_head(const Page *page) {
    const Spot size = page->canvas.size;
    fprintf(
        page->out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %g %g\" width=\"%g\" height=\"%g\" fill=\"none\" "
        "stroke-linecap=\"round\" stroke-linejoin=\"round\" font-family=\"sans-serif\" font-size=\"12\">\n"
        "<style>@media (prefers-color-scheme: dark) { .paper { fill: #14181f } .grid { stroke: #2a303a } "
        ".text { fill: #a5aeba } .solid { stroke: #b4bcc8 } .ink { stroke: #f0f3f6 } }</style>\n"
        "<rect class=\"paper\" fill=\"#fff\" width=\"%g\" height=\"%g\" rx=\"8\"/>\n",
        size.x, size.y, size.x, size.y, size.x, size.y);
}

void svg_write(const Picture *picture, FILE *out) {
    Page page = {picture, canvas_for(&picture->view), NULL};
    canvas_lower(&page.canvas, write_key(&page));
    page.out = out;
    write_head(&page);
    canvas_write_axes(&page.canvas, out);
    write_key(&page);
    const size_t count = picture->tracks.count;
    real duration = 0;
    for (size_t i = 0; i < count; i++) {
        duration = larger(duration, track_duration(&picture->tracks.items[i]));
        if (style_has_shadows(picture))
            write_line(&page, i, true);
    }
    write_outline(&page);
    for (size_t i = 0; i < count; i++)
        write_line(&page, i, false);
    for (size_t i = 0; i < count; i++)
        write_marks(&page, i);
    for (size_t i = 0; i < count; i++)
        write_ball(&page, i, duration);
    for (size_t i = 0; i < count; i++)
        if (picture->tracks.items[i].starts_apart)
            write_start(out, canvas_spot(&page.canvas, picture->tracks.items[i].line.items[0].at));
    if (picture->target)
        write_target(out, canvas_spot(&page.canvas, *picture->target));
    fputs("</svg>\n", out);
}

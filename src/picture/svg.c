// Prints a display list as SVG. The attributes give a light, still picture on its own background, which is
// all that a simple viewer reads. A style sheet turns it dark where the reader prefers that, and SMIL plays
// it, so there is no script.
#include "picture/canvas.h"

// In pixels.
#define BASELINE 4 // from the middle of a text
#define START_RADIUS 5

// In seconds: a shorter run is not worth playing.
#define PLAY_MIN 0.001

typedef struct {
    const Display *display;
    Canvas canvas;
    FILE *out;
    int clips; // how many groups have been clipped
} Page;

// Whatever it holds stays text.
static void write_text(FILE *out, const char *text) {
    for (; *text; text++)
        if (strchr("&<>", *text))
            fputs(*text == '&' ? "&amp;" : *text == '<' ? "&lt;" : "&gt;", out);
        else
            fputc(*text, out);
}

// Ends an open tag and its element. The tooltip may be NULL.
static void close_element(FILE *out, const char *element, const char *tooltip) {
    if (!tooltip) {
        fputs("/>\n", out);
        return;
    }
    fputs("><title>", out);
    write_text(out, tooltip);
    fprintf(out, "</title></%s>\n", element);
}

static void write_steps(const Page *page, const Polyline *line) {
    ARRAY_EACH(const Waypoint, point, *line) {
        const Spot spot = canvas_spot(&page->canvas, point->at);
        fprintf(page->out, "%c%.2f %.2f", point == line->items || point->after_gap ? 'M' : 'L', spot.x,
                spot.y);
    }
}

// Each face has its own path, so that where they overlap they are darker.
static bool share_a_path(const Figure *a, const Figure *b) {
    return !a->is_face && !b->is_face && a->surface && a->surface == b->surface && a->stroke == b->stroke;
}

static void write_figures(const Page *page, const Group *group) {
    FILE *out = page->out;
    for (size_t i = 0; i < group->figures.count;) {
        const Figure *first = &group->figures.items[i];
        fputs("<path", out);
        if (first->stroke != STROKE_NONE)
            fprintf(out, " stroke=\"#%06x\" stroke-width=\"%.3g\"%s", first->colour, first->width,
                    first->stroke == STROKE_DASHED ? " stroke-dasharray=\"5 4\"" : "");
        if (first->is_face)
            fprintf(out, " fill=\"#%06x\" fill-opacity=\"%g\"", first->fill, first->fill_opacity);
        fputs(" d=\"", out);
        do
            write_steps(page, &group->figures.items[i].line);
        while (++i < group->figures.count && share_a_path(first, &group->figures.items[i]));
        fputc('"', out);
        Caption name = {0};
        if (first->surface)
            caption_add(&name, "%s", surface_name(first->surface, &(NameBuffer){0}));
        close_element(out, "path", first->surface ? name.text : first->title);
    }
}

// The tag is left open.
static void open_circle(FILE *out, Spot centre, double radius) {
    fprintf(out, "<circle cx=\"%.2f\" cy=\"%.2f\" r=\"%.4g\"", centre.x, centre.y, radius);
}

static void write_disc(FILE *out, Spot spot, double radius, unsigned colour, double opacity) {
    open_circle(out, spot, radius);
    fprintf(out, " fill=\"#%06x\" fill-opacity=\"%g\"", colour, opacity);
    fputs(" stroke=\"#fff\" stroke-opacity=\"0.5\" pointer-events=\"none\"/>\n", out);
}

static void write_mark(const Page *page, const Mark *mark, Spot spot) {
    FILE *out = page->out;
    const double radius = (double)mark->radius * page->canvas.scale.x;
    const Spot half = {(double)mark->half.x * page->canvas.scale.x + mark->size,
                       (double)mark->half.y * page->canvas.scale.y + mark->size};
    switch (mark->kind) {
    case MARK_CELL: // smoothed edges would show as seams
        fprintf(out, "<path fill=\"#%06x\" shape-rendering=\"crispEdges\" d=\"M%.2f %.2fH%.2fV%.2fH%.2f\"",
                mark->colour, spot.x - half.x, spot.y - half.y, spot.x + half.x, spot.y + half.y,
                spot.x - half.x);
        close_element(out, "path", mark->tooltip);
        break;
    case MARK_DOT:
        open_circle(out, spot, mark->size);
        fprintf(out, " fill=\"#%06x\"", mark->colour);
        close_element(out, "circle", mark->tooltip);
        break;
    case MARK_BALL:
        if (radius > 0)
            write_disc(out, spot, radius, mark->colour, 0.6);
        if (radius < mark->size)
            write_disc(out, spot, mark->size, mark->colour, 0.45);
        break;
    case MARK_END:
        fprintf(
            out,
            "<rect stroke=\"#%06x\" stroke-width=\"%.2f\" fill=\"#%06x\" x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\"/>\n",
            INK_COLOUR, mark->size / 3, mark->colour, spot.x - mark->size, spot.y - mark->size,
            2 * mark->size, 2 * mark->size);
        break;
    case MARK_START:
        open_circle(out, spot, START_RADIUS);
        fprintf(out, " stroke=\"#%06x\" stroke-width=\"1.6\"/>\n", INK_COLOUR);
        break;
    case MARK_TARGET:
        fprintf(out,
                "<path stroke=\"#%06x\" stroke-width=\"1.6\" d=\"M%.2f %.2fm-6-6l12 12m0-12l-12 12\"/>\n",
                INK_COLOUR, spot.x, spot.y);
        break;
    case MARK_MEASURED:
        fprintf(out, "<path stroke=\"#%06x\" d=\"M%.2f %.2fm-3 0h6m-3-3v6\"/>\n", INK_COLOUR, spot.x, spot.y);
        break;
    case MARK_LINE:
        fprintf(out, "<path stroke=\"#%06x\" stroke-width=\"3\" d=\"M%g %gm-7 0h14\"/>\n", mark->colour,
                spot.x, spot.y);
        break;
    }
}

// The page's angles are clockwise.
static void write_value(const Page *page, const Group *group, const Polyline *channel, Vec3 value) {
    const Canvas *canvas = &page->canvas;
    const Spot pivot = canvas_spot(canvas, group->pivot);
    if (channel == &group->shift)
        fprintf(page->out, "%.2f,%.2f", canvas->scale.x * (double)vec3_dot(value, canvas->view->right) + 0.0,
                canvas->scale.y * (double)vec3_dot(value, canvas->view->down) + 0.0);
    else if (channel == &group->turn)
        fprintf(page->out, "%.3f,%.1f,%.1f", 0 - (double)value.x, pivot.x, pivot.y);
    else
        fprintf(page->out, "%g", (double)value.x);
}

// One of the group's three. SMIL wants a smooth channel to end at the end of the run.
static void write_channel(const Page *page, const Group *group, const Polyline *channel,
                          const char *element) {
    const real start = page->display->start, duration = page->display->end - start;
    if (channel->count == 0 || duration < PLAY_MIN)
        return;
    const bool is_smooth = channel != &group->fade;
    const size_t count = channel->count + (is_smooth && polyline_last(channel)->time < page->display->end);
    fprintf(page->out, "<%s dur=\"%.6fs\" repeatCount=\"indefinite\" calcMode=\"%s\" values=\"", element,
            (double)duration, is_smooth ? "linear" : "discrete");
    for (size_t i = 0; i < count; i++) {
        fputs(i > 0 ? ";" : "", page->out);
        write_value(page, group, channel, channel->items[i - (i == channel->count)].at);
    }
    fputs("\" keyTimes=\"0", page->out);
    for (size_t i = 1; i + is_smooth < count; i++)
        fprintf(page->out, ";%.7f", (double)smaller(larger(channel->items[i].time - start, 0) / duration, 1));
    fputs(is_smooth ? ";1\"/>\n" : "\"/>\n", page->out);
}

// The tag is left open. A nested <svg> would clip too, but has a clock of its own in Chromium. The id tells
// the frame, since pictures that are pasted into one page share their ids.
static void open_clipped_group(Page *page) {
    const Spot size = page->canvas.frame, centre = page->canvas.centre,
               corner = {centre.x - size.x / 2, centre.y - size.y / 2};
    char id[64];
    snprintf(id, sizeof id, "frame%d-%.0f-%.0f-%.0f-%.0f", ++page->clips, corner.x, corner.y, size.x, size.y);
    fprintf(page->out,
            "<clipPath id=\"%s\"><rect x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\"/></clipPath>\n"
            "<g clip-path=\"url(#%s)\"",
            id, corner.x, corner.y, size.x, size.y, id);
}

static void write_group(Page *page, const Group *group) {
    if (group->figures.count + group->marks.count + group->groups.count == 0)
        return;
    if (group->is_clipped)
        open_clipped_group(page);
    else
        fputs("<g", page->out);
    if (group->opacity < 1)
        fprintf(page->out, " opacity=\"%g\"", group->opacity);
    fputs(">\n", page->out);
    write_channel(page, group, &group->shift, "animateMotion");
    write_channel(page, group, &group->turn, "animateTransform attributeName=\"transform\" type=\"rotate\"");
    write_channel(page, group, &group->fade, "animate attributeName=\"opacity\"");
    write_figures(page, group);
    ARRAY_EACH(const Mark, mark, group->marks)
        write_mark(page, mark, canvas_spot(&page->canvas, mark->point.at));
    ARRAY_EACH(const Group, inner, group->groups)
        write_group(page, inner);
    fputs("</g>\n", page->out);
}

static void write_label(FILE *out, const Label *label, Spot spot) {
    static const char *const anchors[] = {"end", "middle", "start"};
    const Spot at = {spot.x + label->offset.x, spot.y + label->offset.y + BASELINE};
    fprintf(out, "<text fill=\"#%06x\" x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\"%s", label->colour, at.x, at.y,
            anchors[1 + label->side],
            label->kind == LABEL_AXIS ? " font-size=\"14\" font-style=\"italic\"" : "");
    if (label->is_upright)
        fprintf(out, " transform=\"rotate(-90 %.1f %.1f)\"", at.x, at.y);
    fputc('>', out);
    write_text(out, label->text.text);
    fputs("</text>\n", out);
}

static void write_labels(const Page *page, const Labels *labels) {
    ARRAY_EACH(const Label, label, *labels)
        write_label(page->out, label, canvas_spot(&page->canvas, label->at));
}

// The key runs in lines across the top. Returns the place for an entry's sign, and moves `next` past the
// entry.
static Spot place_in_key(const Page *page, Spot *next, const KeyEntry *entry) {
    const double width = 2 * LINE_HEIGHT + entry->name.width * LETTER_WIDTH;
    if (next->x > PAGE_MARGIN && next->x + width > page->canvas.size.x)
        *next = (Spot){PAGE_MARGIN, next->y + LINE_HEIGHT};
    next->x += width;
    return (Spot){next->x - width + LINE_HEIGHT / 2.0, next->y};
}

static void make_room_for_key(Page *page) {
    Spot next = {PAGE_MARGIN, LINE_HEIGHT};
    ARRAY_EACH(const KeyEntry, entry, page->display->key)
        place_in_key(page, &next, entry);
    const double height = page->display->key.count > 0 ? next.y + LINE_HEIGHT / 3.0 : 0;
    page->canvas.centre.y += height;
    page->canvas.size.y += height;
}

static void write_key(const Page *page) {
    Spot next = {PAGE_MARGIN, LINE_HEIGHT};
    ARRAY_EACH(const KeyEntry, entry, page->display->key) {
        const Spot sign = place_in_key(page, &next, entry);
        write_mark(page,
                   &(Mark){entry->sign, .colour = entry->colour, .size = entry->sign == MARK_CELL ? 6 : 3.5},
                   sign);
        write_label(page->out,
                    &(Label){.offset = {13, 0}, .side = 1, .colour = TEXT_COLOUR, .text = entry->name}, sign);
    }
}

static void write_head(const Page *page) {
    static const unsigned dark[][2] = {
        {INK_COLOUR, 0xf0f3f6}, {SOLID_COLOUR, 0xb4bcc8}, {TEXT_COLOUR, 0xa5aeba}, {GRID_COLOUR, 0x2a303a}};
    const Spot size = page->canvas.size;
    fprintf(
        page->out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %g %g\" width=\"%g\" height=\"%g\" fill=\"none\" "
        "stroke-linecap=\"round\" stroke-linejoin=\"round\" font-family=\"sans-serif\" font-size=\"12\">\n"
        "<style>@media (prefers-color-scheme: dark) { .paper { fill: #14181f }\n",
        size.x, size.y, size.x, size.y);
    for (size_t i = 0; i < sizeof dark / sizeof *dark; i++)
        fprintf(page->out, "[stroke=\"#%06x\"] { stroke: #%06x } [fill=\"#%06x\"] { fill: #%06x }\n",
                dark[i][0], dark[i][1], dark[i][0], dark[i][1]);
    fprintf(page->out,
            "}</style>\n<rect class=\"paper\" fill=\"#fff\" width=\"%g\" height=\"%g\" rx=\"8\"/>\n", size.x,
            size.y);
}

void svg_write(const Display *display, FILE *out) {
    Page page = {display, canvas_for(&display->view), .out = out};
    make_room_for_key(&page);
    write_head(&page);
    fprintf(out, "<path stroke=\"#%06x\" d=\"", GRID_COLOUR);
    write_steps(&page, &page.canvas.axes.grid);
    fputs("\"/>\n", out);
    write_labels(&page, &page.canvas.axes.labels);
    write_key(&page);
    for (int layer = 0; layer < LAYERS; layer++)
        write_group(&page, &display->layers[layer]);
    write_labels(&page, &display->labels);
    fputs("</svg>\n", out);
    axes_free(&page.canvas.axes);
}

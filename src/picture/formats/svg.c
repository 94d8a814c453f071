// The attributes give a light picture on its own background, which is all that a simple viewer reads. A style
// sheet turns it dark where the reader prefers that.
#include "picture/formats/style.h"
#include "picture/formats/svg_axes.h"
#include "picture/formats/svg_balls.h"
#include "picture/formats/svg_surfaces.h"
#include "picture/formats/svg_tag.h"

enum { TOOLTIPS_MAX = 5000 };

#define INK "class=\"ink\" stroke=\"#%06x\" stroke-width=\"1.6\""

typedef struct {
    const Picture *picture;
    Canvas canvas;
    FILE *out;
} Page;

typedef enum { SIGN_START, SIGN_BOUNCE, SIGN_END, SIGN_TARGET, SIGN_PATH } Sign;

static void write_start(FILE *out, Spot spot) {
    svg_open_circle(out, spot, 5);
    fprintf(out, " " INK "/>\n", INK_COLOUR);
}

static void write_end(FILE *out, Spot spot, double half, unsigned colour) {
    fprintf(
        out,
        "<rect class=\"ink\" stroke=\"#%06x\" stroke-width=\"%.2f\" fill=\"#%06x\" x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\"/>\n",
        INK_COLOUR, half / 3, colour, spot.x - half, spot.y - half, 2 * half, 2 * half);
}

static void write_target(FILE *out, Spot spot) {
    fprintf(out, "<path " INK " d=\"M%.2f %.2fm-6-6l12 12m0-12l-12 12\"/>\n", INK_COLOUR, spot.x, spot.y);
}

static void write_line(const Page *page, size_t index, bool shadow) {
    const Track *track = &page->picture->tracks.items[index];
    const View *view = page->canvas.view;
    if (!track_shows_line(track))
        return;
    fprintf(page->out, "<path stroke=\"#%06x\" stroke-width=\"%.2f\"%s d=\"", track->colour,
            style_line_width(page->picture, index), shadow ? " opacity=\"0.18\"" : "");
    for (size_t i = 0; i < track->line.count; i++) {
        const Vec3 at = track->line.items[i].at;
        svg_write_step(page->out, &page->canvas,
                       shadow ? vec3_with(at, view->axis[VIEW_UP], view_end(view, VIEW_UP, 0)) : at,
                       i == 0 || track->line.items[i].after_gap);
    }
    fputs(track->caption.width > 0 ? "\"><title>" : "\"/>\n", page->out);
    svg_write_text(page->out, track->caption.text);
    fputs(track->caption.width > 0 ? "</title></path>\n" : "", page->out);
}

static void write_bounce_tooltip(const Page *page, const BounceMark *mark) {
    const Picture *picture = page->picture;
    Caption names = {0};
    caption_add_surfaces(&names, &(SceneNames){picture->geometry->surfaces, picture->shot->balls},
                         &mark->surfaces, 1);
    fprintf(page->out, "bounce %zu: ", mark->number);
    svg_write_text(page->out, names.text);
    fprintf(page->out, "\nt = %g at", (double)mark->time);
    for (int axis = 0; axis < 2 + picture->view.spatial; axis++)
        fprintf(page->out, "%s %.*g", axis ? "," : "", digits_in_view(&picture->view, 6),
                (double)(vec3_get(mark->at, axis) + 0.0));
    fprintf(page->out, "\nspeed after: %g", (double)mark->speed);
}

static void write_dot_tooltip(const Page *page, const Track *track, Vec3 dot) {
    const View *view = page->canvas.view;
    svg_write_text(page->out, track->caption.text);
    for (int axis = 0; axis < 2; axis++)
        fprintf(page->out, "%s%s = %.*g", axis || track->caption.width > 0 ? "\n" : "", view->names[axis],
                digits_in_view(view, 6), (double)(vec3_get(dot, axis) + 0.0));
}

static void write_marks(const Page *page, size_t index) {
    const Picture *picture = page->picture;
    const Track *track = &picture->tracks.items[index];
    FILE *out = page->out;
    if (track->in_crowd)
        return;
    fprintf(out, "<g fill=\"#%06x\">\n", track->colour);
    for (size_t i = 0; i < picture_marks(picture, track); i++) {
        svg_open_circle(out, canvas_spot(&page->canvas, picture_mark_at(picture, track, i)),
                        style_dot_radius(picture));
        if (picture->marks > TOOLTIPS_MAX) {
            fputs("/>\n", out);
            continue;
        }
        fputs("><title>", out);
        if (picture->plot)
            write_dot_tooltip(page, track, track->dots.items[i]);
        else
            write_bounce_tooltip(page, &track->marks.items[i]);
        fputs("</title></circle>\n", out);
    }
    fputs("</g>\n", out);
}

static void write_ends(const Page *page) {
    const Picture *picture = page->picture;
    for (size_t i = 0; i < picture->tracks.count; i++) {
        const Track *track = &picture->tracks.items[i];
        if (track->has_end)
            write_end(page->out, canvas_spot(&page->canvas, track->line.items[track->line.count - 1].at),
                      style_dot_radius(picture), track->colour);
        if (track->has_start)
            write_start(page->out, canvas_spot(&page->canvas, track->line.items[0].at));
    }
    if (picture->target)
        write_target(page->out, canvas_spot(&page->canvas, *picture->target));
}

static void write_labels(const Page *page) {
    const Labels *labels = &page->picture->labels;
    for (const Label *label = labels->items; label < labels->items + labels->count; label++) {
        const Spot spot = canvas_spot(&page->canvas, label->at);
        fprintf(page->out, "<text%s fill=\"#%06x\" x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">",
                label->stop ? "" : " class=\"name\"", label->stop ? STOP_COLOUR : INK_COLOUR,
                spot.x + label->right * LABEL_ASIDE, spot.y + label->down * LABEL_BELOW + BASELINE,
                svg_anchor(label->right));
        svg_write_text(page->out, label->name.text);
        fputs("</text>\n", page->out);
    }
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
    else if (kind == SIGN_END)
        write_end(out, sign, 4, colour);
    else if (kind == SIGN_TARGET)
        write_target(out, sign);
    else
        fprintf(out, "<path stroke=\"#%06x\" stroke-width=\"%d\" d=\"M%g %g%s\"/>\n", colour,
                kind == SIGN_BOUNCE ? 7 : 3, sign.x, sign.y, kind == SIGN_BOUNCE ? "h0.01" : "m-7 0h14");
    fprintf(out, "<text class=\"text\" fill=\"#%06x\" x=\"%g\" y=\"%g\">", TEXT_COLOUR, sign.x + 13,
            sign.y + BASELINE);
    svg_write_text(out, text);
    fputs("</text>\n", out);
}

// Returns its height. With no file, it only measures.
static double write_key(const Page *page) {
    static const char *const words[SIGN_PATH] = {"start", "bounce", "end", "target"};
    const Picture *picture = page->picture;
    const bool shown[SIGN_PATH] = {style_has_starts(picture), picture->marks > 0 && !picture->plot,
                                   style_has_ends(picture), picture->target};
    const Sign of_track = picture->plot && plot_is_scatter(picture->plot) ? SIGN_BOUNCE : SIGN_PATH;
    Spot next = {PAGE_MARGIN, LINE_HEIGHT};
    for (Sign kind = 0; kind < SIGN_PATH; kind++) {
        const Spot sign = shown[kind] ? place_in_key(page, &next, (int)strlen(words[kind])) : next;
        if (shown[kind] && page->out)
            write_entry(page, sign, kind,
                        picture->tracks.count == 1 ? picture->tracks.items[0].colour : FAINT_COLOUR,
                        words[kind]);
    }
    for (const KeyEntry *entry = picture->key.entries; entry < picture->key.entries + picture->key.count;
         entry++) {
        const Spot sign = place_in_key(page, &next, entry->name.width);
        if (page->out)
            write_entry(page, sign, of_track, entry->colour, entry->name.text);
    }
    return next.x > PAGE_MARGIN ? next.y + LINE_HEIGHT / 3.0 : 0;
}

static void write_head(const Page *page) {
    const Spot size = page->canvas.size;
    fprintf(
        page->out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %g %g\" width=\"%g\" height=\"%g\" fill=\"none\" "
        "stroke-linecap=\"round\" stroke-linejoin=\"round\" font-family=\"sans-serif\" font-size=\"12\">\n"
        "<style>@media (prefers-color-scheme: dark) { .paper { fill: #14181f } .grid { stroke: #2a303a } "
        ".text { fill: #a5aeba } .name { fill: #f0f3f6 } .solid { stroke: #b4bcc8 } .ink { stroke: #f0f3f6 } }</style>\n"
        "<rect class=\"paper\" fill=\"#fff\" width=\"%g\" height=\"%g\" rx=\"8\"/>\n",
        size.x, size.y, size.x, size.y, size.x, size.y);
}

void svg_write(const Picture *picture, FILE *out) {
    Page page = {picture, canvas_for(&picture->view), NULL};
    canvas_lower(&page.canvas, write_key(&page));
    page.out = out;
    picture_note_animation(picture);
    write_head(&page);
    svg_write_axes(&page.canvas, out);
    write_key(&page);
    const size_t count = picture->tracks.count;
    for (size_t i = 0; style_has_shadows(picture) && i < count; i++)
        write_line(&page, i, true);
    svg_write_surfaces(picture, &page.canvas, out);
    for (size_t i = 0; i < count; i++)
        write_line(&page, i, false);
    for (size_t i = 0; i < count; i++)
        write_marks(&page, i);
    if (!picture->plot)
        svg_write_balls(picture, &page.canvas, out);
    write_ends(&page);
    write_labels(&page);
    fputs("</svg>\n", out);
}

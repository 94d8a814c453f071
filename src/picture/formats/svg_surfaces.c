// Without its animation, each surface is whole and at its start, which is all that a simple viewer shows.
#include "picture/formats/svg_surfaces.h"

#include "picture/formats/style.h"
#include "picture/formats/svg_tag.h"

enum { BOLD_FIGURES_MAX = 500 };

enum { BELT_MARK_LENGTH = 8, BELT_MARK_WIDTH = 2 }; // in pixels

// Of a surface that is broken in some of the shots, and whole in others.
#define PARTLY_BROKEN_OPACITY 0.4

typedef struct {
    const Picture *picture;
    const Canvas *canvas;
    real duration;
    FILE *out;
} Page;

static const char *const strokes[STROKE_KINDS] = {
    [STROKE_WIRE] = " stroke-width=\"0.6\"",
    [STROKE_SENSOR] = " stroke-width=\"1\" stroke-dasharray=\"5 4\"",
    [STROKE_SOLID] = "",
    [STROKE_NONE] = " stroke-width=\"0\"",
};

// Each face has its own path, so that where they overlap they are darker.
static bool share_a_path(const Figure *a, const Figure *b) {
    return !a->filled && !b->filled && a->surface == b->surface && a->stroke == b->stroke;
}

// Returns the first that is left.
static const Figure *write_figures(const Page *page, const Outline *drawing, const Figure *first,
                                   const Figure *end) {
    const bool stop = figure_is_stop(first);
    FILE *out = page->out;
    fprintf(out, "<path%s stroke=\"#%06x\"%s",
            first->stroke == STROKE_SOLID && !stop ? " class=\"solid\"" : "",
            style_stroke_colour(first->stroke, stop), strokes[first->stroke]);
    if (first->filled)
        fprintf(out, " fill=\"#%06x\" fill-opacity=\"%g\"", style_face_colour(first),
                style_face_opacity(page->canvas->view, first));
    fputs(" d=\"", out);
    const Figure *figure = first;
    do
        for (size_t i = 0; i < figure->count; i++)
            svg_write_step(out, page->canvas, drawing->points.items[figure->first + i], i == 0);
    while (++figure < end && share_a_path(first, figure));
    Caption name = {0};
    caption_add(&name, "%s", first->surface ? surface_name(first->surface, &(NameBuffer){0}) : "bounds");
    fputs("\"><title>", out);
    svg_write_text(out, name.text);
    fputs("</title></path>\n", out);
    return figure;
}

static void write_drawing(const Page *page, const Outline *drawing) {
    const Picture *picture = page->picture;
    const Figure *figures = drawing->figures.items;
    const size_t count = drawing->figures.count;
    for (size_t i = 0; i < count;)
        if (drawing == &picture->outline &&
            animation_replaces(&picture->animation, picture->geometry, figures + i))
            i++;
        else
            i = (size_t)(write_figures(page, drawing, figures + i, figures + count) - figures);
}

// Its values come next.
static void open_animation(const Page *page, const char *element, const char *mode) {
    fprintf(page->out, "<%s dur=\"%.6fs\" repeatCount=\"indefinite\" calcMode=\"%s\" values=\"", element,
            (double)page->duration, mode);
}

static void write_key_time(const Page *page, real time) {
    fprintf(page->out, ";%.7f", (double)smaller(time / page->duration, 1));
}

// The last pose holds to the end.
static size_t keys_to_write(const Page *page, const Keyframes *keyframes) {
    return keyframes->list.count + (keyframes->list.items[keyframes->list.count - 1].time < page->duration);
}

static Keyframe key_to_write(const Keyframes *keyframes, size_t index) {
    return keyframes->list.items[index - (index == keyframes->list.count)];
}

static void close_keyframes(const Page *page, const Keyframes *keyframes) {
    fputs("\" keyTimes=\"0", page->out);
    for (size_t i = 1; i + 1 < keys_to_write(page, keyframes); i++)
        write_key_time(page, keyframes->list.items[i].time);
    fputs(";1\"/>\n", page->out);
}

static Spot slide_at(const Page *page, const Keyframes *keyframes, size_t index) {
    const Canvas *canvas = page->canvas;
    const Vec3 way = vec3_sub(key_to_write(keyframes, index).shift, keyframes->list.items->shift);
    return (Spot){canvas->scale.x * (double)vec3_dot(way, canvas->view->right) + 0.0,
                  canvas->scale.y * (double)vec3_dot(way, canvas->view->down) + 0.0};
}

static void write_slide(const Page *page, const Keyframes *keyframes) {
    bool moves = false;
    for (size_t i = 1; i < keyframes->list.count; i++)
        moves |= slide_at(page, keyframes, i).x != 0 || slide_at(page, keyframes, i).y != 0;
    if (!moves)
        return;
    open_animation(page, "animateTransform attributeName=\"transform\" type=\"translate\"", "linear");
    for (size_t i = 0; i < keys_to_write(page, keyframes); i++) {
        const Spot slide = slide_at(page, keyframes, i);
        fprintf(page->out, "%s%.2f,%.2f", i ? ";" : "", slide.x, slide.y);
    }
    close_keyframes(page, keyframes);
}

// The page's angles are clockwise. They turn about the origin, so the pivot is moved there and back.
static void write_spinning(const Page *page, const Actor *actor, const Poster *poster) {
    const Keyframes *keyframes = &actor->keyframes;
    const Spot pivot = canvas_spot(page->canvas, poster->pivot);
    fprintf(page->out, "<g transform=\"translate(%.2f,%.2f)\"><g>", pivot.x, pivot.y);
    open_animation(page, "animateTransform attributeName=\"transform\" type=\"rotate\"", "linear");
    for (size_t i = 0; i < keys_to_write(page, keyframes); i++)
        fprintf(
            page->out, "%s%.3f", i ? ";" : "",
            (double)(actor->spin * (keyframes->list.items->degrees - key_to_write(keyframes, i).degrees)) +
                0.0);
    close_keyframes(page, keyframes);
    fprintf(page->out, "<g transform=\"translate(%.2f,%.2f)\">\n", -pivot.x, -pivot.y);
    write_drawing(page, &poster->drawing);
    fputs("</g></g></g>\n", page->out);
}

// The marks are the dashes of a wide line.
static void write_belt(const Page *page, const Actor *actor) {
    const Belt *belt = &actor->belt;
    const Points *line = &actor->posters.items->drawing.points;
    if (belt->travel.count == 0 || line->count != 2)
        return;
    const double scale = page->canvas->scale.x;
    const bool backwards = vec3_dot(vec3_sub(line->items[1], line->items[0]), belt->direction) < 0;
    fprintf(
        page->out,
        "<path stroke=\"#%06x\" stroke-width=\"%d\" stroke-linecap=\"butt\" stroke-dasharray=\"%d %.2f\" d=\"",
        FAINT_COLOUR, BELT_MARK_LENGTH, BELT_MARK_WIDTH, scale * (double)belt->spacing);
    svg_write_step(page->out, page->canvas, line->items[backwards], true);
    svg_write_step(page->out, page->canvas, line->items[!backwards], false);
    fputs("\">", page->out);
    open_animation(page, "animate attributeName=\"stroke-dashoffset\"", "linear");
    for (size_t i = 0; i < keys_to_write(page, &actor->keyframes); i++)
        fprintf(page->out, "%s%.2f", i ? ";" : "",
                0 - scale * (double)belt->travel.items[i - (i == belt->travel.count)]);
    close_keyframes(page, &actor->keyframes);
    fputs("</path>\n", page->out);
}

// Writes either the times at which the cel comes and goes, or what it then becomes.
static void write_changes(const Page *page, const Flipbook *book, size_t cel, bool times) {
    const Showing *showings = book->showings.items;
    for (size_t i = 1; i < book->showings.count; i++)
        if (showings[i].cel != cel && showings[i - 1].cel != cel)
            continue;
        else if (times)
            write_key_time(page, showings[i].time);
        else
            fputs(showings[i].cel == cel ? ";visible" : ";hidden", page->out);
}

static void write_flipbook(const Page *page, const Flipbook *book, const Poster *poster) {
    fputs("<g><set attributeName=\"visibility\" to=\"hidden\"/>\n", page->out);
    write_drawing(page, &poster->drawing);
    fputs("</g>\n", page->out);
    for (size_t cel = 0; cel < book->cels.count; cel++) {
        fputs("<g visibility=\"hidden\">", page->out);
        open_animation(page, "animate attributeName=\"visibility\"", "discrete");
        fputs(book->showings.items->cel == cel ? "visible" : "hidden", page->out);
        write_changes(page, book, cel, false);
        fputs("\" keyTimes=\"0", page->out);
        write_changes(page, book, cel, true);
        fputs("\"/>\n", page->out);
        write_drawing(page, &book->cels.items[cel].drawing);
        fputs("</g>\n", page->out);
    }
}

static void write_fate(const Page *page, Fate fate) {
    const bool fades = fate.first < fate.last, goes = isfinite(fate.last);
    if (!fades && !goes)
        return;
    open_animation(page, "animate attributeName=\"opacity\"", "discrete");
    fputc('1', page->out);
    if (fades)
        fprintf(page->out, ";%g", PARTLY_BROKEN_OPACITY);
    fprintf(page->out, "%s\" keyTimes=\"0", goes ? ";0" : "");
    if (fades)
        write_key_time(page, fate.first);
    if (goes)
        write_key_time(page, fate.last);
    fputs("\"/>\n", page->out);
}

static void write_actor(const Page *page, const Actor *actor) {
    const bool plays = page->duration >= PLAY_MIN;
    fputs("<g>", page->out);
    if (plays)
        write_fate(page, actor->fate);
    if (plays && actor->slides)
        write_slide(page, &actor->keyframes);
    if (plays)
        write_belt(page, actor);
    for (size_t i = 0; i < actor->posters.count; i++) {
        const Poster *poster = &actor->posters.items[i];
        if (plays && actor->spin != 0)
            write_spinning(page, actor, poster);
        else if (plays && actor->flipbook.cels.count > 0)
            write_flipbook(page, &actor->flipbook, poster);
        else
            write_drawing(page, &poster->drawing);
    }
    fputs("</g>\n", page->out);
}

void svg_write_surfaces(const Picture *picture, const Canvas *canvas, FILE *out) {
    const Page page = {picture, canvas, picture_duration(picture), out};
    const Animation *animation = &picture->animation;
    if (animation->ghosts.figures.count > 0) {
        fprintf(out, "<g class=\"ghosts\" stroke-width=\"1\" opacity=\"%g\">\n", GHOST_OPACITY);
        write_drawing(&page, &animation->ghosts);
        fputs("</g>\n", out);
    }
    fprintf(out, "<g stroke-width=\"%g\">\n",
            canvas->view->deep || picture->outline.figures.count > BOLD_FIGURES_MAX ? 1.1 : 2);
    write_drawing(&page, &picture->outline);
    if (animation->actors.count > 0)
        svg_open_viewport(out, canvas);
    for (size_t i = 0; i < animation->actors.count; i++)
        write_actor(&page, &animation->actors.items[i]);
    fputs(animation->actors.count > 0 ? "</svg></g>\n" : "</g>\n", out);
}

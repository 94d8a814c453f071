// The attributes give a light picture on its own background, which is all that a simple viewer reads. A style
// sheet turns it dark where the reader prefers that.
#include "picture/canvas.h"
#include "picture/formats/style.h"

// In pixels, from the middle of a text.
#define BASELINE 4

// In seconds: a shorter run is not worth playing.
#define PLAY_MIN 0.001

// In pixels, from an edge to its labels.
#define LABEL_GAP 9

enum { BOLD_FIGURES_MAX = 500 };

enum { BELT_MARK_LENGTH = 8, BELT_MARK_WIDTH = 2 }; // in pixels

// Of a surface that is broken in some of the shots, and whole in others.
#define PARTLY_BROKEN_OPACITY 0.4

// In pixels: a smaller ball gets a halo, to be found by.
#define BALL_RADIUS_MIN 4.5
#define CROWD_RADIUS_MIN 1.5

enum { TOOLTIPS_MAX = 5000 };

#define INK "class=\"ink\" stroke=\"#%06x\" stroke-width=\"1.6\""

typedef struct {
    const Picture *picture;
    const Canvas *canvas;
    real duration;
    FILE *out;
} Page;

// For a text that lies left of its place (-1), on it (0) or right of it (1).
static const char *anchor_for(int side) {
    return side < 0 ? "end" : side > 0 ? "start" : "middle";
}

// The tag is left open.
static void open_circle(FILE *out, Spot centre, double radius) {
    fprintf(out, "<circle cx=\"%.2f\" cy=\"%.2f\" r=\"%.4g\"", centre.x, centre.y, radius);
}

static void write_text(FILE *out, const char *text) {
    for (; *text; text++)
        if (strchr("&<>", *text))
            fputs(*text == '&' ? "&amp;" : *text == '<' ? "&lt;" : "&gt;", out);
        else
            fputc(*text, out);
}

// Of a path.
static void write_step(FILE *out, const Canvas *canvas, Vec3 point, bool first) {
    const Spot spot = canvas_spot(canvas, point);
    fprintf(out, "%c%.2f %.2f", first ? 'M' : 'L', spot.x, spot.y);
}

// A group that is cut off at the frame. A nested <svg> would do that too, but has a clock of its own in
// Chromium. The id tells the frame, since pictures that are pasted into one page share their ids.
static void open_clipped_group(FILE *out, const Canvas *canvas, const char *name) {
    const Spot size = canvas->frame, corner = {canvas->centre.x - size.x / 2, canvas->centre.y - size.y / 2};
    char id[64];
    snprintf(id, sizeof id, "%s-%.0f-%.0f-%.0f-%.0f", name, corner.x, corner.y, size.x, size.y);
    fprintf(out,
            "<clipPath id=\"%s\"><rect x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\"/></clipPath>\n"
            "<g clip-path=\"url(#%s)\">\n",
            id, corner.x, corner.y, size.x, size.y, id);
}

// The grid lies on the far sides of the view's box, and the labels along the edges where it ends.

static void write_grid_line(const Canvas *canvas, int direction, real value, FILE *out) {
    const int across[3] = {(direction + 1) % 3, direction, (direction + 2) % 3};
    for (int i = 0; i < 3; i++)
        write_step(out, canvas, edge_point(canvas->view, edge_far(canvas->view, direction, across[i]), value),
                   i == 0);
}

// How far a label's anchor is from its edge.
static Spot label_shift(Spot away) {
    return (Spot){LABEL_GAP * away.x, (LABEL_GAP + BASELINE) * away.y + BASELINE};
}

// A long name beside an upright axis is turned to run along it.
static void write_name(const Canvas *canvas, Edge edge, FILE *out) {
    const View *view = canvas->view;
    const char *name = view->names[view->axis[edge.direction]];
    const Spot away = edge_outwards(canvas->view, edge), shift = label_shift(away);
    const Spot middle = canvas_spot(canvas, edge_middle(view, edge));
    const double labels = canvas->ticks[edge.direction].letters * LETTER_WIDTH * fabs(away.x);
    const Spot at = {middle.x + shift.x + (labels + LINE_HEIGHT) * away.x,
                     middle.y + shift.y + (labels + LINE_HEIGHT) * away.y};
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"14\" font-style=\"italic\" text-anchor=\"middle\"",
            at.x, at.y);
    if (edge.direction == VIEW_UP && name[1])
        fprintf(out, " transform=\"rotate(-90 %.1f %.1f)\"", at.x, at.y);
    fprintf(out, ">%s</text>\n", name);
}

static void write_axis(const Canvas *canvas, int direction, FILE *out) {
    const Ticks ticks = canvas->ticks[direction];
    fprintf(out, "<path class=\"grid\" stroke=\"#%06x\" d=\"", GRID_COLOUR);
    for (int end = 0; end < 2; end++)
        write_grid_line(canvas, direction, view_end(canvas->view, direction, end), out);
    for (int i = 0; i < ticks.count; i++)
        write_grid_line(canvas, direction, ticks_value(ticks, i), out);
    const Edge edge = edge_labelled(canvas->view, direction);
    const Spot away = edge_outwards(canvas->view, edge), shift = label_shift(away);
    fprintf(out, "\"/>\n<g class=\"text\" fill=\"#%06x\" text-anchor=\"%s\">\n", TEXT_COLOUR,
            anchor_for(edge_side(away)));
    for (int i = 0; i < ticks.count; i++) {
        const real value = ticks_value(ticks, i);
        const Spot spot = canvas_spot(canvas, edge_point(canvas->view, edge, value));
        if (!edge_yields_label(canvas->view, edge, value, LETTER_WIDTH / canvas->scale.x))
            fprintf(out, "<text x=\"%.1f\" y=\"%.1f\">%.*g</text>\n", spot.x + shift.x, spot.y + shift.y,
                    ticks.digits, (double)value);
    }
    write_name(canvas, edge, out);
    fputs("</g>\n", out);
}

// Surfaces that move or break do so by SMIL, in step with the balls. Without its animation, each is whole and
// at its start, which is all that a simple viewer shows.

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
            write_step(out, page->canvas, drawing->points.items[figure->first + i], i == 0);
    while (++figure < end && share_a_path(first, figure));
    Caption name = {0};
    caption_add(&name, "%s", first->surface ? surface_name(first->surface, &(NameBuffer){0}) : "bounds");
    fputs("\"><title>", out);
    write_text(out, name.text);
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
    write_step(page->out, page->canvas, line->items[backwards], true);
    write_step(page->out, page->canvas, line->items[!backwards], false);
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
    ARRAY_EACH(const Poster, poster, actor->posters) {
        if (plays && actor->spin != 0)
            write_spinning(page, actor, poster);
        else if (plays && actor->flipbook.cels.count > 0)
            write_flipbook(page, &actor->flipbook, poster);
        else
            write_drawing(page, &poster->drawing);
    }
    fputs("</g>\n", page->out);
}

static void write_surfaces(const Page *page) {
    const Picture *picture = page->picture;
    FILE *out = page->out;
    const Animation *animation = &picture->animation;
    if (animation->ghosts.figures.count > 0) {
        fprintf(out, "<g class=\"ghosts\" stroke-width=\"1\" opacity=\"%g\">\n", GHOST_OPACITY);
        write_drawing(page, &animation->ghosts);
        fputs("</g>\n", out);
    }
    fprintf(out, "<g stroke-width=\"%g\">\n",
            picture->view.deep || picture->outline.figures.count > BOLD_FIGURES_MAX ? 1.1 : 2);
    write_drawing(page, &picture->outline);
    if (animation->actors.count > 0)
        open_clipped_group(out, page->canvas, "surfaces");
    for (size_t i = 0; i < animation->actors.count; i++)
        write_actor(page, &animation->actors.items[i]);
    fputs(animation->actors.count > 0 ? "</g></g>\n" : "</g>\n", out);
}

// The balls move by SMIL, so there is no script.

// A ball waits at the window's edge until it comes in, and when its run is over it waits for the others.
static void write_motion(const Page *page, const Track *track, Spot still) {
    const Waypoint *points = track->line.items;
    const size_t count = track->line.count;
    const bool late = points[0].time > 0, waits = points[count - 1].time < page->duration;
    open_animation(page, "animateMotion", "linear");
    for (size_t i = 0; i < late + count + waits; i++) {
        const size_t point = i < late ? 0 : i - late;
        const Spot spot = canvas_spot(page->canvas, points[point - (point == count)].at);
        fprintf(page->out, "%s%.2f,%.2f", i ? ";" : "", spot.x - still.x, spot.y - still.y);
    }
    fputs("\" keyTimes=\"0", page->out);
    for (size_t i = !late; i + 1 < count + waits; i++)
        fprintf(page->out, ";%.7f", (double)(points[i].time / page->duration));
    fputs(";1\"/>\n", page->out);
}

// A ball that is wrapped into a periodic cell crosses its gap in no time.
static bool is_absent_before(const Waypoint *point) {
    return point->after_gap && point->time > point[-1].time;
}

// Writes either the times at which the ball appears and vanishes, or what it then becomes.
static void write_crossings(const Page *page, const Track *track, bool times) {
    const Waypoint *points = track->line.items, *last = points + track->line.count - 1;
    for (const Waypoint *point = points; point <= last; point++) {
        const bool changes[2] = {point == points ? point->time > 0 : is_absent_before(point),
                                 point == last ? track->taken_away || point->time < track->duration
                                               : is_absent_before(point + 1)};
        for (int leaves = 0; leaves < 2; leaves++)
            if (changes[leaves] && times)
                fprintf(page->out, ";%.7f", (double)(point->time / page->duration));
            else if (changes[leaves])
                fputs(leaves ? ";hidden" : ";visible", page->out);
    }
}

static void write_visibility(const Page *page, const Track *track) {
    open_animation(page, "animate attributeName=\"visibility\"", "discrete");
    fputs(track->line.items[0].time > 0 ? "hidden" : "visible", page->out);
    write_crossings(page, track, false);
    fputs("\" keyTimes=\"0", page->out);
    write_crossings(page, track, true);
    fputs("\"/>\n", page->out);
}

static void write_ball(const Page *page, const Track *track, bool windowed) {
    FILE *out = page->out;
    const Spot still = canvas_spot(page->canvas, track_still(track)->at);
    const double radius = (double)track_ball(track)->radius * page->canvas->scale.x,
                 least = track->in_crowd ? CROWD_RADIUS_MIN : BALL_RADIUS_MIN;
    fprintf(out, "<g fill=\"#%06x\" fill-opacity=\"0.6\" pointer-events=\"none\"%s%s>", track->colour,
            shot_ball_count(&track->shot) > 1 ? " stroke=\"#fff\" stroke-opacity=\"0.5\"" : "",
            track_shows_still(track) ? "" : " visibility=\"hidden\"");
    if (radius > 0) {
        open_circle(out, still, radius);
        fputs("/>", out);
    }
    if (radius < least) {
        open_circle(out, still, least);
        fputs(" fill-opacity=\"0.45\"/>", out);
    }
    if (page->duration >= PLAY_MIN)
        write_motion(page, track, still);
    if (page->duration >= PLAY_MIN && (windowed || track->taken_away))
        write_visibility(page, track);
    fputs("</g>\n", out);
}

static void write_balls(const Page *page) {
    const bool windowed = !aabb_is_everywhere(page->picture->framing.window);
    if (windowed)
        open_clipped_group(page->out, page->canvas, "balls");
    for (size_t i = 0; i < page->picture->tracks.count; i++)
        if (page->picture->tracks.items[i].line.count > 0)
            write_ball(page, &page->picture->tracks.items[i], windowed);
    fputs(windowed ? "</g>\n" : "", page->out);
}

// The paths, their marks and the key.

typedef enum { SIGN_START, SIGN_BOUNCE, SIGN_END, SIGN_TARGET, SIGN_PATH } Sign;

static void write_start(FILE *out, Spot spot) {
    open_circle(out, spot, 5);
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
    const View *view = page->canvas->view;
    if (!track_shows_line(track))
        return;
    fprintf(page->out, "<path stroke=\"#%06x\" stroke-width=\"%.2f\"%s d=\"", track->colour,
            style_line_width(page->picture, index), shadow ? " opacity=\"0.18\"" : "");
    for (size_t i = 0; i < track->line.count; i++) {
        const Vec3 at = track->line.items[i].at;
        write_step(page->out, page->canvas,
                   shadow ? vec3_with(at, view->axis[VIEW_UP], view_end(view, VIEW_UP, 0)) : at,
                   i == 0 || track->line.items[i].after_gap);
    }
    fputs(track->caption.width > 0 ? "\"><title>" : "\"/>\n", page->out);
    write_text(page->out, track->caption.text);
    fputs(track->caption.width > 0 ? "</title></path>\n" : "", page->out);
}

static void write_bounce_tooltip(const Page *page, const BounceMark *mark) {
    const Picture *picture = page->picture;
    Caption names = {0};
    caption_add_surfaces(&names, &(SceneNames){picture->geometry->surfaces, picture->shot->balls},
                         &mark->surfaces, 1);
    fprintf(page->out, "bounce %zu: ", mark->number);
    write_text(page->out, names.text);
    fprintf(page->out, "\nt = %g at", (double)mark->time);
    for (int axis = 0; axis < 2 + picture->view.spatial; axis++)
        fprintf(page->out, "%s %.*g", axis ? "," : "", digits_in_view(&picture->view, 6),
                (double)(vec3_get(mark->at, axis) + 0.0));
    fprintf(page->out, "\nspeed after: %g", (double)mark->speed);
}

static void write_dot_tooltip(const Page *page, const Track *track, Vec3 dot) {
    const View *view = page->canvas->view;
    write_text(page->out, track->caption.text);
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
        open_circle(
            out, canvas_spot(page->canvas, picture->plot ? track->dots.items[i] : track->marks.items[i].at),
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
    ARRAY_EACH(const Track, track, picture->tracks) {
        if (track->has_end)
            write_end(page->out, canvas_spot(page->canvas, track->line.items[track->line.count - 1].at),
                      style_dot_radius(picture), track->colour);
        if (track->has_start)
            write_start(page->out, canvas_spot(page->canvas, track->line.items[0].at));
    }
    if (picture->target)
        write_target(page->out, canvas_spot(page->canvas, *picture->target));
}

static void write_labels(const Page *page) {
    const Labels *labels = &page->picture->labels;
    ARRAY_EACH(const Label, label, *labels) {
        const Spot spot = canvas_spot(page->canvas, label->at);
        fprintf(page->out, "<text%s fill=\"#%06x\" x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">",
                label->stop ? "" : " class=\"name\"", label->stop ? STOP_COLOUR : INK_COLOUR,
                spot.x + label->right * LABEL_ASIDE, spot.y + label->down * LABEL_BELOW + BASELINE,
                anchor_for(label->right));
        write_text(page->out, label->name.text);
        fputs("</text>\n", page->out);
    }
}

// Returns the place for the sign that goes with it, and moves `next` past it.
static Spot place_in_key(const Page *page, Spot *next, int letters) {
    const double width = 2 * LINE_HEIGHT + letters * LETTER_WIDTH;
    if (next->x > PAGE_MARGIN && next->x + width > page->canvas->size.x)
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
    write_text(out, text);
    fputs("</text>\n", out);
}

// Returns its height. With no file, it only measures.
static double write_key(const Page *page) {
    static const char *const words[SIGN_PATH] = {"start", "bounce", "end", "target"};
    const Picture *picture = page->picture;
    const bool shown[SIGN_PATH] = {picture->has_starts, picture->marks > 0 && !picture->plot,
                                   picture->has_ends, picture->target};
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
    const Spot size = page->canvas->size;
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
    Canvas canvas = canvas_for(&picture->view);
    Page page = {picture, &canvas, picture_duration(picture), NULL};
    const double key_height = write_key(&page); // which needs room above
    canvas.centre.y += key_height;
    canvas.size.y += key_height;
    page.out = out;
    picture_note_animation(picture);
    write_head(&page);
    for (int direction = 0; direction < 3; direction++)
        if (ticks_are_shown(&picture->view, direction))
            write_axis(&canvas, direction, out);
    write_key(&page);
    const size_t count = picture->tracks.count;
    for (size_t i = 0; style_has_shadows(picture) && i < count; i++)
        write_line(&page, i, true);
    write_surfaces(&page);
    for (size_t i = 0; i < count; i++)
        write_line(&page, i, false);
    for (size_t i = 0; i < count; i++)
        write_marks(&page, i);
    if (!picture->plot)
        write_balls(&page);
    write_ends(&page);
    write_labels(&page);
    fputs("</svg>\n", out);
}

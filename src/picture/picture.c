// Gathers the tracks of as many shots as a picture has room for, and then makes its display list from them
// and the surfaces.
#include "picture/picture.h"

#include "picture/canvas.h"

#include <inttypes.h>

// The most balls that move in a scene, that have lines in a plot, and whose lines a scene can show without
// being all lines. More than that are a crowd, in which only the first ball has its line and all dots have
// one colour.
enum { MOVING_MAX = 2000, PLOTTED_MAX = 64, CROWD_MIN = 33 };

enum { TRACKS_MAX = 500, SCATTERED_TRACKS_MAX = 20000, POINTS_MAX = 60000 };

// How many tracks a shot gets. `plot` is NULL for a scene.
static size_t ball_tracks_count(const Shot *shot, const Plot *plot) {
    const size_t count = shot_ball_count(shot), most = plot ? PLOTTED_MAX : MOVING_MAX;
    if (plot && plot_is_scatter(plot) && count >= CROWD_MIN)
        return 1;
    return count < most ? count : most;
}

// The ball comes first, so that a key of many shots tells the balls apart.
static Caption caption_of(const Shot *shot, uint32_t ball, bool is_one_of_many, const Caption *of_shot) {
    Caption caption = {0};
    const char *given = ball_given_name(shot->balls, ball);
    caption_add(&caption, "%s",
                is_one_of_many && !given ? "other balls" : ball_name(shot->balls, ball, &(NameBuffer){0}));
    const size_t before = strlen(caption.text);
    caption_add(&caption, "%s%s", of_shot->width > 0 ? ", " : "", of_shot->text);
    caption.detail = strlen(caption.text) - before;
    return caption;
}

Picture picture_of(const Geometry *geometry, const Shot *shot, const Vec3 *target) {
    return (Picture){
        geometry,         shot,        target,     {.window = AABB_EVERYWHERE}, .others = AABB_EMPTY,
        .tracks_each = 1, .stride = 1, .period = 1};
}

void picture_free(Picture *picture) {
    for (size_t i = 0; i < picture->tracks.count; i++)
        track_free(&picture->tracks.items[i]);
    free(picture->tracks.items);
    free(picture->touched);
    free(picture->texts.items);
    for (int layer = 0; layer < LAYERS; layer++)
        group_clear(&picture->display.layers[layer]);
    free(picture->display.labels.items);
    free(picture->display.key.items);
}

uint64_t picture_next_shot(const Picture *picture, uint64_t number) {
    return number + (picture->stride - (number - 1) % picture->stride) % picture->stride;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

static size_t shots_within(const Picture *picture, size_t tracks) {
    return tracks > picture->tracks_each ? tracks / picture->tracks_each : 1;
}

static size_t shots_max(const Picture *picture) {
    return shots_within(picture,
                        picture->plot && plot_is_scatter(picture->plot) ? SCATTERED_TRACKS_MAX : TRACKS_MAX);
}

// Keeps every second or so of the shots, which thus stay evenly spread however many are to come. A stride
// that shared a factor with the period would leave some values out altogether.
static void thin_out(Picture *picture) {
    uint64_t factor = 2;
    while (common_divisor(factor, picture->period) > 1)
        factor++;
    const size_t count = picture->tracks.count;
    picture->stride *= factor;
    picture->tracks.count = picture->points = 0;
    for (Track *track = picture->tracks.items; track < picture->tracks.items + count; track++)
        if (picture_next_shot(picture, track->number) == track->number) {
            picture->points += track->line.count + track->dots.count;
            picture->tracks.items[picture->tracks.count++] = *track;
        } else {
            track_free(track);
        }
}

void picture_expect(Picture *picture, uint64_t shots) {
    picture->tracks_each = ball_tracks_count(picture->shot, picture->plot);
    while (!picture_is_map(picture) && (shots - 1) / picture->stride >= shots_max(picture))
        thin_out(picture);
}

static bool is_too_full(const Picture *picture) {
    const size_t shots = picture->tracks.count / picture->tracks_each;
    return shots > shots_max(picture) ||
           (picture->points > POINTS_MAX && shots > shots_within(picture, FEW_TRACKS));
}

// After the tracks of a shot have been added.
static void make_room(Picture *picture, Tracks tracks) {
    picture->tracks_each = tracks.count;
    ARRAY_EACH(const Track, track, tracks)
        picture->points += track->line.count + track->dots.count;
    while (!picture_is_map(picture) && is_too_full(picture))
        thin_out(picture);
}

// They are allocated late, since the first shot may replace the picture's geometry with its own.
static bool *touched_surfaces(Picture *picture) {
    if (!picture->touched)
        picture->touched = memory_new(picture->geometry->surface_count, sizeof(bool));
    return picture->touched;
}

bool picture_add(Picture *picture, const Geometry *geometry, const Shot *shot, ShotTag tag,
                 const Caption *caption, Problem *problem) {
    if (!picture->plot && (geometry->surface_count != picture->geometry->surface_count ||
                           shot_ball_count(shot) != shot_ball_count(picture->shot)))
        return FAIL(
            problem,
            "it has another number of balls or surfaces than the first shot, so it needs a picture of its own");
    if (!picture->plot && picture->remake)
        picture->others = aabb_union(picture->others, scenery_box(geometry, picture->from));
    const size_t count = ball_tracks_count(shot, picture->plot);
    for (uint32_t ball = 0; ball < count; ball++) {
        const bool in_crowd = !picture->plot && ball > 0 && count >= CROWD_MIN;
        const Caption name = count > 1 ? caption_of(shot, ball, in_crowd, caption) : *caption;
        ARRAY_PUSH(picture->tracks, ((Track){tag.number, name, *shot, ball, shot_ball(shot, ball)->radius,
                                             in_crowd, picture->from, .box = AABB_EMPTY}));
    }
    const Tracks tracks = {picture->tracks.items + picture->tracks.count - count, count};
    const PlotReader reader = {picture->plot, tag, {geometry->surfaces, shot->balls}, &picture->texts};
    const bool ok = picture->plot ? plot_record(tracks, &reader, picture->framing.window, geometry, problem)
                                  : tracks_record(tracks, geometry, picture->framing.window,
                                                  touched_surfaces(picture), problem);
    make_room(picture, tracks);
    return ok;
}

void picture_plot_row(Picture *picture, const Row *row, ShotTag tag, const Caption *caption) {
    Track track = {tag.number, *caption, .box = AABB_EMPTY};
    const SceneNames names = {picture->geometry->surfaces, picture->shot->balls};
    plot_add_dot(&track, &(PlotReader){picture->plot, tag, names, &picture->texts}, row);
    ARRAY_PUSH(picture->tracks, track);
    make_room(picture, (Tracks){&track, 1});
}

// Composing the display list.

enum { BOUNCES_MAX = 5000, MEASURED_MAX = 2000, TOOLTIPS_MAX = 5000, TOOLTIP_DIGITS_MIN = 6 };

// The lines of a plot are cut wherever their colour changes. Past CUTS_MAX they have fewer colours, but no
// fewer than BANDS_MIN.
enum { CUTS_MAX = 40000, BANDS_MIN = 6 };

// Starts that are nearer than this share of the view have one mark.
#define START_GAP 0.02

// So many lines and dots begin to crowd a page.
#define CROWD 100

// A plot's line has no bounces, so its points tell how often it turns.
#define POINTS_PER_STROKE 5

// In pixels. A smaller ball gets a halo, to be found by.
#define PATH_WIDTH 2.2
#define DOT_RADIUS 4
#define BALL_RADIUS_MIN 4.5
#define CROWD_RADIUS_MIN 1.5

#define GHOST_OPACITY 0.3
#define SHADOW_OPACITY 0.2

typedef struct {
    Picture *picture;
    Display *display;
    Tracks tracks;
    Aabb range;       // in which the paths are drawn
    size_t dots_each; // at most so many are drawn of each track
    size_t dots;      // in all, in that range
    double boldness;  // of paths and dots, from 1 down as they crowd the page
    Shades shades;    // of a plot that a column colours; else it has no colours
    Figure shaded;    // all the lines of such a plot, until they are cut into their shades
} Composer;

// Colours, and their names in the key.

// Round most of a circle, from blue by green and red to purple. Each can be seen on white and on black, and
// no two of 500 are the same.
static unsigned hue_of(size_t index, size_t count) {
    const double hue = 220 - 300 * (double)index / (double)(count - 1);
    const double middle[3] = {128, 125, 130}, swing[3] = {122, 70, 122};
    unsigned colour = 0;
    for (int i = 0; i < 3; i++)
        colour = colour << 8 | (unsigned)(middle[i] + swing[i] * angle_direction(hue - 120 * i).x);
    // Among hundreds, neighbours would round to one colour.
    return (colour & 0xfefefe) | (unsigned)((index & 1) | (index & 2) << 7 | (index & 4) << 14);
}

static void add_to_key(Composer *composer, Caption name, unsigned colour) {
    const Plot *plot = composer->picture->plot;
    if (name.width > 0)
        ARRAY_PUSH(composer->display->key,
                   ((KeyEntry){plot && plot_is_scatter(plot) ? MARK_DOT : MARK_LINE, colour, name}));
}

// False if there are too many groups, or one has no name.
static bool colour_by_name(Composer *composer) {
    const Display *display = composer->display;
    ARRAY_EACH(Track, track, composer->tracks) {
        const Caption name = caption_without_detail(&track->caption);
        size_t group = 0;
        while (group < display->key.count && strcmp(display->key.items[group].name.text, name.text) != 0)
            group++;
        if (group == FEW_TRACKS || name.width == 0)
            return false;
        track->colour = palette[group];
        if (group == display->key.count)
            add_to_key(composer, name, track->colour);
    }
    return true;
}

// A few tracks are each named. Many are grouped by their captions without the detail, if that makes a few
// groups; or else each has its own hue, and an even choice is named.
static void colour_tracks(Composer *composer) {
    const Tracks tracks = composer->tracks;
    for (size_t i = 0; tracks.count <= FEW_TRACKS && i < tracks.count; i++) {
        tracks.items[i].colour = palette[i];
        add_to_key(composer, tracks.items[i].caption, palette[i]);
    }
    if (tracks.count <= FEW_TRACKS || colour_by_name(composer))
        return;
    composer->display->key.count = 0;
    for (size_t i = 0; i < tracks.count; i++)
        tracks.items[i].colour = hue_of(i, tracks.count);
    for (size_t i = 0; i < FEW_TRACKS; i++) {
        const Track *track = &tracks.items[i * (tracks.count - 1) / (FEW_TRACKS - 1)];
        add_to_key(composer, caption_without_detail(&track->caption), track->colour);
    }
}

// A kind of mark that the picture has goes before the names of the tracks.
static void explain_mark(Composer *composer, const Group *group, MarkKind kind, const char *word) {
    Display *display = composer->display;
    const unsigned colour = composer->tracks.count == 1 ? palette[0] : FAINT_COLOUR;
    KeyEntry entry = {kind, .colour = kind == MARK_DOT || kind == MARK_END ? colour : INK_COLOUR};
    caption_add(&entry.name, "%s", word);
    ARRAY_EACH(const Mark, mark, group->marks)
        if (mark->kind == kind) {
            ARRAY_RESERVE(display->key, display->key.count + 1);
            memmove(display->key.items + 1, display->key.items, display->key.count++ * sizeof entry);
            *display->key.items = entry;
            return;
        }
}

// The extent of the paths.

static void time_animation(Picture *picture) {
    Display *display = &picture->display;
    display->start = picture->from;
    display->end = 0;
    ARRAY_EACH(const Track, track, picture->tracks) {
        display->start = smaller(display->start, track->from);
        display->end = larger(display->end, track->duration);
    }
}

// A run ends at its last event if the ball escapes, so such a shot is run again, to the edge of the view.
static bool follow_escapes(Picture *picture, Problem *problem) {
    const View *view = &picture->display.view;
    if (track_is_wrapped(picture->shot, picture->geometry) ||
        picture->tracks_each < shot_ball_count(picture->shot))
        return true;
    ARRAY_EACH(Track, first, picture->tracks) {
        if (first->ball > 0)
            continue;
        const Tracks tracks = {first, picture->tracks_each};
        Aabb bounds = view_range(view, 1);
        bool escapes = false;
        ARRAY_EACH(const Track, track, tracks) {
            bounds = aabb_union(bounds, aabb_grown(track->box, view_error(view).x));
            escapes |= track->escapes;
        }
        if (!escapes)
            continue;
        const Geometry *geometry = picture->remake
                                       ? picture->remake(picture->context, first->number, &first->shot)
                                       : picture->geometry;
        first->shot.world.bounds = bounds;
        if (!tracks_record(tracks, geometry, picture->framing.window, picture->touched, problem))
            return false;
    }
    return true;
}

// A view may be wider than its window, but the paths are only true in that.
static Aabb range_of_paths(const Picture *picture) {
    const View *view = &picture->display.view;
    const Aabb window = picture->plot ? aabb_along_z(picture->framing.window) : picture->framing.window;
    const Aabb range = aabb_intersection(view_range(view, 1), box_padded(window, view_error(view)));
    return picture->plot ? aabb_along_z(range) : range;
}

// The paths and their marks.

static size_t dots_in_range(const Composer *composer, const Polyline *dots) {
    size_t count = 0;
    ARRAY_EACH(const Waypoint, dot, *dots)
        count += aabb_contains(composer->range, dot->at);
    return count;
}

// Finds how many dots each track may have, and how bold that lets the lines be. Returns whether any is left
// out.
static bool limit_dots(Composer *composer) {
    const bool is_plot = composer->picture->plot;
    const size_t most = picture_is_map(composer->picture) ? SIZE_MAX : is_plot ? PLOT_DOTS_MAX : BOUNCES_MAX;
    size_t *counts = memory_new(composer->tracks.count, sizeof *counts), all = 0, lines = 0;
    for (size_t i = 0; i < composer->tracks.count; i++) {
        all += counts[i] = dots_in_range(composer, &composer->tracks.items[i].dots);
        lines += !composer->tracks.items[i].in_crowd;
    }
    composer->dots_each = is_plot ? PLOT_DOTS_MAX : TRACK_BOUNCES_MAX;
    for (composer->dots = all; composer->dots > most; composer->dots_each--)
        for (size_t i = 0; i < composer->tracks.count; i++)
            composer->dots -= counts[i] >= composer->dots_each;
    free(counts);
    const double crowding = (double)(lines + composer->dots) * (is_plot ? 2 : 4);
    composer->boldness = (double)larger(sqrt(sqrt(CROWD / (CROWD + crowding))), 0.35);
    return composer->dots < all;
}

static char *tooltip_of(const Composer *composer, const Track *track, size_t index) {
    const Picture *picture = composer->picture;
    const View *view = &composer->display->view;
    const Waypoint dot = track->dots.items[index];
    const Vec3 at = vec3_add(dot.at, VEC3_ZERO); // with no -0
    const int digits = digits_in_view(view, TOOLTIP_DIGITS_MIN);
    char text[3 * sizeof(Caption)], z[64] = "";
    if (picture->plot) {
        Caption third = {0};
        if (picture->texts.count > 0)
            third = at.z < (real)picture->texts.count ? picture->texts.items[(size_t)at.z] : third;
        else if (picture->plot->is_coloured)
            caption_add(&third, "%s = %.*g", picture->plot->names->at[picture->plot->columns[2]], digits,
                        (double)at.z);
        snprintf(text, sizeof text, "%s%s%s = %.*g\n%s = %.*g%s%s", track->caption.text,
                 track->caption.width > 0 ? "\n" : "", view->names[0], digits, (double)at.x, view->names[1],
                 digits, (double)at.y, third.width > 0 ? "\n" : "", third.text);
        return memory_copy_text(text);
    }
    const BounceNote *bounce = &track->bounces.items[index];
    Caption names = {0};
    caption_add_surfaces(&names, &(SceneNames){picture->geometry->surfaces, picture->shot->balls},
                         &bounce->surfaces, 1);
    if (view->spatial)
        snprintf(z, sizeof z, ", %.*g", digits, (double)at.z);
    snprintf(text, sizeof text, "bounce %" PRIu64 ": %s\nt = %g at %.*g, %.*g%s\nspeed after: %g",
             bounce->number, names.text, (double)dot.time, digits, (double)at.x, digits, (double)at.y, z,
             (double)bounce->speed);
    return memory_copy_text(text);
}

// Adds the cell of a map round a dot, cut to the view. Without a tooltip, it merges with the mark before if
// that is alongside and of its colour.
static void add_cell(Composer *composer, Mark dot) {
    Group *group = &composer->display->layers[LAYER_PATHS];
    const Vec3 at = dot.point.at, half = vec3_scale(composer->picture->plot->cell, 0.5);
    Aabb box = aabb_intersection(box_padded((Aabb){at, at}, half), composer->range);
    const Mark *last = group->marks.count > 0 ? &group->marks.items[group->marks.count - 1] : NULL;
    if (last && !dot.tooltip && last->colour == dot.colour) {
        const Aabb both = aabb_union(box, box_padded((Aabb){last->point.at, last->point.at}, last->half));
        const Vec3 sides = vec3_sub(both.max, both.min), own = vec3_sub(box.max, box.min);
        // Unless they are alongside, the box round both exceeds their two areas by half a cell or more.
        if (sides.x * sides.y < own.x * own.y + 4 * last->half.x * last->half.y + half.x * half.y) {
            box = both;
            group->marks.count--;
        }
    }
    const Vec3 middle = aabb_centre(box), reach = vec3_scale(vec3_sub(box.max, box.min), 0.5);
    ARRAY_PUSH(group->marks, ((Mark){MARK_CELL, {.at = middle}, dot.colour, .tooltip = dot.tooltip, reach}));
}

static unsigned colour_at(const Composer *composer, const Track *track, Vec3 at) {
    const Shades *shades = &composer->shades;
    if (shades->colours.count == 0)
        return track->colour;
    const real place = larger(round((at.z - shades->first) / shades->step), 0);
    return shades->colours.items[(size_t)smaller(place, (real)shades->colours.count - 1)];
}

static void draw_dots(Composer *composer, const Track *track) {
    for (size_t i = 0, drawn = 0; i < track->dots.count && drawn < composer->dots_each; i++)
        if (aabb_contains(composer->range, track->dots.items[i].at)) {
            const Mark dot = {
                MARK_DOT, track->dots.items[i], colour_at(composer, track, track->dots.items[i].at),
                DOT_RADIUS * composer->boldness,
                .tooltip = composer->dots <= TOOLTIPS_MAX ? tooltip_of(composer, track, i) : NULL};
            if (picture_is_map(composer->picture))
                add_cell(composer, dot);
            else
                ARRAY_PUSH(composer->display->layers[LAYER_PATHS].marks, dot);
            drawn++;
        }
}

// A line that crosses itself again and again is drawn finer. A few lines in 3D cast a shadow on the floor of
// the view, which shows their depth.
static void draw_path(Composer *composer, const Track *track, const Polyline *line) {
    const View *view = &composer->display->view;
    const double turns = composer->picture->plot ? (double)line->count / POINTS_PER_STROKE
                                                 : (double)dots_in_range(composer, &track->dots);
    Figure path = {.stroke = STROKE_PATH,
                   track->colour,
                   (double)(PATH_WIDTH * composer->boldness * sqrt(2 * CROWD / larger(turns, 2 * CROWD)))},
           shadow = path;
    if (composer->shades.colours.count > 0) {
        Figure *shaded = &composer->shaded;
        shaded->width = (double)smaller(shaded->width, path.width);
        ARRAY_APPEND(shaded->line, *line);
        shaded->line.items[shaded->line.count - line->count].after_gap = true;
        return;
    }
    path.title = track->caption.width > 0 ? track->caption.text : NULL;
    ARRAY_APPEND(path.line, *line);
    group_add_figure(&composer->display->layers[LAYER_PATHS], path);
    if (!view->deep || composer->tracks.count > FEW_TRACKS || composer->dots > CROWD)
        return;
    shadow.stroke = STROKE_SOLID;
    ARRAY_APPEND(shadow.line, *line);
    ARRAY_EACH(Waypoint, point, shadow.line)
        point->at = vec3_with(point->at, view->axis[VIEW_UP], view_end(view, VIEW_UP, 0));
    group_add_figure(&composer->display->layers[LAYER_SHADOWS], shadow);
}

// Each band of shades has one figure: the parts of the lines whose z is nearest to those shades. A band is
// one shade, unless the lines swing through the shades so often that the cuts would be too many.
static void draw_shaded_lines(Composer *composer) {
    const Shades *shades = &composer->shades;
    const Polyline *all = &composer->shaded.line;
    const size_t count = shades->colours.count;
    real cuts = 0;
    for (size_t i = 1; i < all->count; i++)
        cuts +=
            all->items[i].after_gap ? 0 : fabs(all->items[i].at.z - all->items[i - 1].at.z) / shades->step;
    const size_t band = 1 + (size_t)smaller(cuts / (real)CUTS_MAX, (real)count / (real)BANDS_MIN);
    for (size_t i = 0; i < count; i += band) {
        const size_t end = i + band < count ? i + band : count;
        const real low = i > 0 ? shades->first + ((real)i - REAL(0.5)) * shades->step : -INFINITY,
                   high = end < count ? shades->first + ((real)end - REAL(0.5)) * shades->step : INFINITY;
        Figure figure = {polyline_clipped(all, box_with(composer->range, 2, low, high)), STROKE_PATH,
                         shades->colours.items[(i + end) / 2], .width = composer->shaded.width};
        group_add_figure(&composer->display->layers[LAYER_PATHS], figure);
    }
    free(all->items);
}

// `marked` is the latest track of the same ball whose start has a mark, or NULL. An aimed shot ends on the
// target, which has its own mark, and several balls are drawn where they end, unless they are taken away.
static void draw_ends(Composer *composer, const Track *track, const Track **marked) {
    const Picture *picture = composer->picture;
    Group *ends = &composer->display->layers[LAYER_ENDS];
    const Waypoint start = track->line.items[0], end = *polyline_last(&track->line);
    if (aabb_contains(composer->range, end.at) && !track->escapes && !track->cut_short && !picture->target &&
        (picture->tracks_each == 1 || track->taken_away))
        ARRAY_PUSH(ends->marks,
                   ((Mark){MARK_END, end, track->colour, .size = DOT_RADIUS * composer->boldness}));
    if (aabb_contains(composer->range, start.at) &&
        (!*marked || vec3_distance((*marked)->line.items->at, start.at) >
                         START_GAP * view_extent(&composer->display->view))) {
        ARRAY_PUSH(ends->marks, ((Mark){MARK_START, start, .colour = INK_COLOUR}));
        *marked = track;
    }
}

// The ball is seen while it is on its line. When its run is over it waits for the others, unless it is taken
// away.
static void fade_ball(Polyline *fade, const Track *track, const Polyline *line, real start) {
    channel_add(fade, start, line->items->time <= start);
    if (line->items->time > start)
        channel_add(fade, line->items->time, 1);
    for (const Waypoint *point = line->items + 1; point <= polyline_last(line); point++)
        if (point->after_gap && point->time > point[-1].time) { // a wrapped ball crosses its gap in no time
            channel_add(fade, point[-1].time, 0);
            channel_add(fade, point->time, 1);
        }
    if (track->taken_away || polyline_last(line)->time < track->duration)
        channel_add(fade, polyline_last(line)->time, 0);
    if (fade->count == 1)
        fade->count = 0;
}

// A still picture has one ball alone at its start, and several as the run leaves them.
static void draw_ball(Composer *composer, const Track *track, const Polyline *line) {
    const bool is_alone = shot_ball_count(composer->picture->shot) == 1;
    const Waypoint still = is_alone ? line->items[0] : *polyline_last(line);
    const real start = composer->display->start;
    Group ball = {.opacity = !track->taken_away &&
                             (is_alone ? still.time <= track->from : still.time == track->duration)};
    ARRAY_PUSH(ball.marks,
               ((Mark){MARK_BALL, still, track->colour, track->in_crowd ? CROWD_RADIUS_MIN : BALL_RADIUS_MIN,
                       .radius = track->radius}));
    if (line->items->time > start)
        ARRAY_PUSH(ball.shift, ((Waypoint){start, .at = line->items->at}));
    ARRAY_APPEND(ball.shift, *line);
    ARRAY_EACH(Waypoint, key, ball.shift)
        key->at = vec3_sub(key->at, still.at);
    fade_ball(&ball.fade, track, line, start);
    ARRAY_PUSH(composer->display->layers[LAYER_BALLS].groups, ball);
}

// Returns whether any line is in the range.
static bool draw_tracks(Composer *composer) {
    const Picture *picture = composer->picture;
    const Track **marked = memory_new(picture->tracks_each, sizeof(const Track *));
    bool is_seen = false;
    ARRAY_EACH(const Track, track, composer->tracks) {
        draw_dots(composer, track);
        const Polyline line = polyline_clipped(&track->line, composer->range);
        if (line.count > 0 && !track->in_crowd)
            draw_path(composer, track, &line);
        if (line.count > 0 && !track->in_crowd && !picture->plot)
            draw_ends(composer, track, &marked[track->ball]);
        if (line.count > 0 && !picture->plot)
            draw_ball(composer, track, &line);
        is_seen |= line.count > 0;
        free(line.items);
    }
    free((void *)marked);
    draw_shaded_lines(composer);
    return is_seen;
}

static void note_paths(const Composer *composer, bool is_seen, bool lacks_dots) {
    const Picture *picture = composer->picture;
    real cut = INFINITY, stray = 0;
    ARRAY_EACH(const Track, track, picture->tracks) {
        cut = track->cut_short ? smaller(cut, track->duration) : cut;
        stray = larger(stray, track->stray);
        lacks_dots |= track->has_unmarked_bounces && !track->cut_short;
    }
    const Display *display = composer->display;
    if (display->start > 0 && display->end <= display->start && composer->dots == 0)
        stream_say(NOTE "has no path, for nothing happens after --from %g", (double)display->start);
    else if (!is_seen && !aabb_is_everywhere(picture->framing.window))
        stream_say(NOTE "has no path within --window");
    else if (!is_seen && picture->plot && picture->plot->is_coloured)
        stream_say(NOTE "is empty, for no row has all three columns");
    else if (!is_seen && picture->plot)
        stream_say(NOTE "is empty, for no row has both %s and %s", picture->display.view.names[0],
                   picture->display.view.names[1]);
    if (isfinite(cut))
        stream_say(NOTE "ends a path early, at t = %g, for it has too many bounces or bends to draw",
                   (double)cut);
    if (stray > 0)
        stream_say(NOTE "thins its paths, so a ball on its way may be off by %.2g", (double)stray);
    if (picture->tracks.count > 0 && picture->tracks_each < shot_ball_count(picture->shot) &&
        !(picture->plot && plot_is_scatter(picture->plot)))
        stream_say(NOTE "shows only the first %zu balls", picture->tracks_each);
    if (picture->stride > 1)
        stream_say(NOTE "shows only one shot in %" PRIu64, picture->stride);
    if (lacks_dots)
        stream_say(NOTE "marks only the first %zu %s of each %s", composer->dots_each,
                   picture->plot ? "rows" : "bounces", picture->tracks_each > 1 ? "ball" : "shot");
}

static void draw_measured(Composer *composer) {
    const Polyline points = composer->picture->measured;
    Group *ends = &composer->display->layers[LAYER_ENDS];
    const size_t stride = (dots_in_range(composer, &points) + MEASURED_MAX - 1) / MEASURED_MAX;
    size_t passed = 0;
    ARRAY_EACH(const Waypoint, point, points)
        if (aabb_contains(composer->range, point->at) && passed++ % stride == 0)
            ARRAY_PUSH(ends->marks, ((Mark){MARK_MEASURED, *point, .colour = INK_COLOUR}));
    explain_mark(composer, ends, MARK_MEASURED, "measured");
    if (stride > 1)
        stream_say(NOTE "marks only one measured point in %zu", stride);
}

static void draw_scene(Composer *composer) {
    Picture *picture = composer->picture;
    Display *display = composer->display;
    Group *layers = display->layers;
    scenery_draw(picture);
    labels_place(display);
    if (picture->target && aabb_contains(composer->range, *picture->target))
        ARRAY_PUSH(layers[LAYER_ENDS].marks,
                   ((Mark){MARK_TARGET, {.at = *picture->target}, .colour = INK_COLOUR}));
    explain_mark(composer, &layers[LAYER_ENDS], MARK_TARGET, "target");
    explain_mark(composer, &layers[LAYER_ENDS], MARK_END, "end");
    explain_mark(composer, &layers[LAYER_PATHS], MARK_DOT, "bounce");
    explain_mark(composer, &layers[LAYER_ENDS], MARK_START, "start");
}

bool picture_finish(Picture *picture, Problem *problem) {
    Display *display = &picture->display;
    touched_surfaces(picture);
    time_animation(picture);
    display->view = picture->plot ? view_of_plot(picture) : view_of_scene(picture);
    if (!picture->plot && !follow_escapes(picture, problem))
        return false;
    time_animation(picture); // a ball that escapes has now flown on
    for (int layer = 0; layer < LAYERS; layer++)
        display->layers[layer].opacity = 1;
    display->layers[LAYER_SHADOWS].opacity = SHADOW_OPACITY;
    display->layers[LAYER_GHOSTS].opacity = GHOST_OPACITY;
    display->layers[LAYER_ANIMATED].is_clipped = true;
    display->layers[LAYER_BALLS].is_clipped = !aabb_is_everywhere(picture->framing.window);
    Composer composer = {picture,
                         display,
                         {picture->tracks.items, picture->tracks.count},
                         .range = range_of_paths(picture),
                         .shaded.width = PATH_WIDTH};
    if (picture->plot && picture->plot->is_coloured)
        composer.shades = shades_choose(picture, composer.range);
    else
        colour_tracks(&composer);
    const bool lacks_dots = limit_dots(&composer), is_seen = draw_tracks(&composer) || composer.dots > 0;
    note_paths(&composer, is_seen, lacks_dots);
    draw_measured(&composer);
    if (!picture->plot)
        draw_scene(&composer);
    free(composer.shades.colours.items);
    return true;
}

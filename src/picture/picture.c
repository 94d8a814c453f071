#include "picture/picture.h"

#include "math/angle.h"
#include "picture/motion/tour.h"

#include <inttypes.h>

// The most balls that move in a scene, that have lines in a plot, and whose lines a scene can show without
// being all lines. More than that are a crowd, in which only the first ball has its line and all dots have
// one colour.
enum { MOVING_MAX = 2000, PLOTTED_MAX = 64, CROWD_MIN = 33 };

enum { TRACKS_MAX = 500, SCATTERED_TRACKS_MAX = 20000, POINTS_MAX = 60000, MARKS_MAX = 5000 };

// Starts that are nearer than this share of the view have one mark.
#define START_GAP 0.02

#define NOTE "bounce: note: the picture "
#define COARSE_NOTE NOTE "shows a mesh, a wall or a curve with fewer lines than it has\n"

// Each can be seen on white and on black, as can the hues.
static const unsigned palette[KEY_ENTRIES_MAX] = {0x2b7de0, 0xe8710a, 0x1ba05a, 0xdb3d8c,
                                                  0x9061e0, 0x12a2b0, 0xb3950f, 0xa8674b};

// Round most of a circle, from blue by green and red to purple. No two of 500 are the same.
static unsigned hue_of(size_t index, size_t count) {
    const double hue = 220 - 300 * (double)index / (double)(count - 1);
    const double middle[3] = {128, 125, 130}, swing[3] = {122, 70, 122};
    unsigned colour = 0;
    for (int i = 0; i < 3; i++)
        colour = colour << 8 | (unsigned)(middle[i] + swing[i] * angle_direction(hue - 120 * i).x);
    // Among hundreds, neighbours would round to one colour.
    return (colour & 0xfefefe) | (unsigned)((index & 1) | (index & 2) << 7 | (index & 4) << 14);
}

static void add_entry(Key *key, Caption name, unsigned colour) {
    if (name.width > 0)
        key->entries[key->count++] = (KeyEntry){name, colour};
}

// False if there are too many groups, or one has no name.
static bool colour_groups(Key *key, Track *tracks, size_t count) {
    for (Track *track = tracks; track < tracks + count; track++) {
        const Caption name = caption_without_detail(&track->caption);
        int group = 0;
        while (group < key->count && strcmp(key->entries[group].name.text, name.text) != 0)
            group++;
        if (group == KEY_ENTRIES_MAX || name.width == 0)
            return false;
        track->colour = palette[group];
        if (group == key->count)
            add_entry(key, name, track->colour);
    }
    return true;
}

static void colour_many(Key *key, Track *tracks, size_t count) {
    key->count = 0;
    for (size_t i = 0; i < count; i++)
        tracks[i].colour = hue_of(i, count);
    for (size_t i = 0; i < KEY_ENTRIES_MAX; i++) {
        const Track *track = &tracks[i * (count - 1) / (KEY_ENTRIES_MAX - 1)];
        add_entry(key, caption_without_detail(&track->caption), track->colour);
    }
}

// Gives each track its colour. A few tracks are each named. Many are grouped by their captions without the
// detail, if that makes a few groups; or else each has its own hue, and an even choice is named.
static void key_build(Key *key, Track *tracks, size_t count) {
    for (size_t i = 0; count <= KEY_ENTRIES_MAX && i < count; i++) {
        tracks[i].colour = palette[i];
        add_entry(key, tracks[i].caption, palette[i]);
    }
    if (count > KEY_ENTRIES_MAX && !colour_groups(key, tracks, count))
        colour_many(key, tracks, count);
}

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
    return (Picture){geometry,         shot,        target,     {.window = AABB_EVERYWHERE},
                     .tracks_each = 1, .stride = 1, .period = 1};
}

void picture_free(Picture *picture) {
    for (size_t i = 0; i < picture->tracks.count; i++)
        track_free(&picture->tracks.items[i]);
    free(picture->tracks.items);
    free(picture->touched);
    outline_free(&picture->outline);
    animation_free(&picture->animation);
}

real picture_duration(const Picture *picture) {
    real duration = 0;
    for (size_t i = 0; i < picture->tracks.count; i++)
        duration = larger(duration, picture->tracks.items[i].duration);
    return duration;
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

// So the shots stay evenly spread, though no one knows how many are to come. A stride that shared a factor
// with the period would leave some values out altogether.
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
    while ((shots - 1) / picture->stride >= shots_max(picture))
        thin_out(picture);
}

// Room after the picture's tracks for those of one more shot. They count once they are kept.
static ShotTracks add_tracks(Picture *picture, size_t count) {
    ARRAY_RESERVE(picture->tracks, picture->tracks.count + count);
    picture->tracks_each = count;
    return (ShotTracks){picture->tracks.items + picture->tracks.count, count};
}

// The same, with an empty track for each ball that is followed. The shot has this number and caption.
static ShotTracks begin_tracks(Picture *picture, const Shot *shot, uint64_t number, const Caption *caption) {
    const ShotTracks tracks = add_tracks(picture, ball_tracks_count(shot, picture->plot));
    for (uint32_t ball = 0; ball < tracks.count; ball++) {
        const bool in_crowd = !picture->plot && ball > 0 && tracks.count >= CROWD_MIN;
        tracks.items[ball] =
            (Track){number,   tracks.count > 1 ? caption_of(shot, ball, in_crowd, caption) : *caption,
                    *shot,    ball,
                    in_crowd, .box = AABB_EMPTY};
    }
    return tracks;
}

static void keep(Picture *picture, ShotTracks tracks) {
    ARRAY_EACH(const Track, track, tracks)
        picture->points += track->line.count + track->dots.count;
    picture->tracks.count += tracks.count;
    for (size_t shots; shots = picture->tracks.count / tracks.count,
                       shots > shots_max(picture) ||
                           (picture->points > POINTS_MAX && shots > shots_within(picture, FEW_TRACKS));)
        thin_out(picture);
}

static bool is_wrapped(const Picture *picture) {
    return track_is_wrapped(picture->shot, picture->geometry);
}

static bool record(Picture *picture, ShotTracks tracks, Problem *problem) {
    const bool wrapped = is_wrapped(picture);
    const bool ok =
        tracks_record(tracks, picture->geometry, wrapped ? AABB_EVERYWHERE : picture->framing.window,
                      picture->touched, problem);
    const Vec3 period = picture->geometry->period;
    if (wrapped)
        tracks_wrap(tracks, track_cell_centre(picture->shot, period), period, POINTS_MAX);
    return ok;
}

bool picture_add(Picture *picture, const Shot *shot, ShotTag tag, const Caption *caption, Problem *problem) {
    if (!picture->plot && !picture->touched)
        picture->touched = memory_new(picture->geometry->surface_count, sizeof(bool));
    const ShotTracks tracks = begin_tracks(picture, shot, tag.number, caption);
    const bool ok = picture->plot ? plot_record(tracks, picture->plot, picture->framing.window,
                                                picture->geometry, tag, problem)
                                  : record(picture, tracks, problem);
    keep(picture, tracks);
    return ok;
}

void picture_plot_row(Picture *picture, const Row *row, ShotTag tag, const Caption *caption) {
    const ShotTracks tracks = add_tracks(picture, 1);
    *tracks.items = (Track){tag.number, *caption, .box = AABB_EMPTY};
    plot_add_dot(tracks.items, picture->plot, row, tag);
    keep(picture, tracks);
}

// Along the periodic axes only.
static Aabb with_cell(Aabb box, Aabb cell) {
    for (int axis = 0; axis < 3; axis++)
        if (isfinite(vec3_get(cell.max, axis))) {
            box.min = vec3_with(box.min, axis, smaller(vec3_get(box.min, axis), vec3_get(cell.min, axis)));
            box.max = vec3_with(box.max, axis, larger(vec3_get(box.max, axis), vec3_get(cell.max, axis)));
        }
    return box;
}

// The target is on the paths.
static void choose_view(Picture *picture) {
    const Vec3 start = picture->shot->ball.position;
    Subject subject = {.box = picture->tracks.count > 0 ? AABB_EMPTY : (Aabb){start, start}};
    ARRAY_EACH(const Track, track, picture->tracks) {
        subject.box = aabb_union(subject.box, aabb_grown(track->box, track_ball(track)->radius));
        subject.escaping |= track->escapes;
        subject.deep |= track->box.min.z != 0 || track->box.max.z != 0 || track->escapes_deep;
    }
    subject.box = with_cell(subject.box, track_cell(picture->shot, picture->geometry->period));
    room_for_movers(&subject.box, picture->geometry, picture_duration(picture));
    View view = view_of_scene(picture->geometry, subject, picture->shot->world.gravity, &picture->framing);
    if (view.deep && picture->framing.view == VIEW_CHOSEN)
        viewpoint_choose(&view, picture->geometry, picture->tracks.items, picture->tracks.count);
    picture->view = view;
}

// A run ends at its last event if the ball escapes, so that one is run again, to the edge of the view.
static bool see_off(Picture *picture, Problem *problem) {
    for (size_t first = 0; !is_wrapped(picture) && first < picture->tracks.count;
         first += picture->tracks_each) {
        const ShotTracks tracks = {&picture->tracks.items[first], picture->tracks_each};
        Aabb bounds = view_range(&picture->view, 1);
        bool escapes = false;
        ARRAY_EACH(const Track, track, tracks) {
            bounds = aabb_union(bounds, aabb_grown(track->box, view_error(&picture->view).x));
            escapes |= track->escapes;
        }
        if (!escapes || tracks.count < shot_ball_count(picture->shot))
            continue;
        tracks.items->shot.world.bounds = bounds;
        if (!record(picture, tracks, problem))
            return false;
    }
    return true;
}

// A view may be wider than its window, but the paths are only true in that.
static Aabb range_of_paths(const Picture *picture) {
    const Aabb range = view_range(&picture->view, 1),
               window = picture->plot ? aabb_along_z(picture->framing.window) : picture->framing.window;
    const Vec3 error = view_error(&picture->view);
    return (Aabb){vec3_larger(range.min, vec3_sub(window.min, error)),
                  vec3_smaller(range.max, vec3_add(window.max, error))};
}

// Of the same ball in the shots before this track's; or NULL.
static const Track *latest_marked(const Picture *picture, size_t track) {
    while (track >= picture->tracks_each)
        if (picture->tracks.items[track -= picture->tracks_each].has_start)
            return &picture->tracks.items[track];
    return NULL;
}

// An aimed shot ends on the target, which has its own mark, and several balls are drawn where they end,
// unless they are taken away.
static void mark_ends(Picture *picture) {
    const Aabb range = range_of_paths(picture);
    for (size_t i = 0; i < picture->tracks.count; i++) {
        Track *track = &picture->tracks.items[i];
        picture->in_crowd += track->in_crowd;
        if (!track_shows_line(track))
            continue;
        const Track *marked = latest_marked(picture, i);
        const Vec3 start = track->line.items[0].at, end = track->line.items[track->line.count - 1].at;
        track->has_start =
            aabb_contains(range, start) &&
            (!marked || track_ball(marked)->radius != track_ball(track)->radius ||
             vec3_distance(marked->line.items[0].at, start) > START_GAP * view_extent(&picture->view));
        track->has_end = aabb_contains(range, end) && !track->escapes && !track->cut_short &&
                         !picture->target && (picture->tracks_each == 1 || track->taken_away);
        picture->has_starts |= track->has_start;
        picture->has_ends |= track->has_end;
    }
    if (picture->target && !aabb_contains(range, *picture->target))
        picture->target = NULL;
}

static void clip_tracks(Picture *picture) {
    const Aabb range = range_of_paths(picture);
    for (size_t i = 0; !aabb_is_everywhere(picture->framing.window) && i < picture->tracks.count; i++)
        track_clip(&picture->tracks.items[i], range);
}

static size_t count_marks(const Picture *picture) {
    size_t count = 0;
    for (size_t i = 0; i < picture->tracks.count; i++)
        count += picture_marks(picture, &picture->tracks.items[i]);
    return count;
}

static void limit_marks(Picture *picture) {
    const size_t most = picture->plot ? PLOT_DOTS_MAX : MARKS_MAX;
    picture->marks_each = picture->plot ? most : TRACK_BOUNCES_MAX;
    while ((picture->marks = count_marks(picture)) > most)
        picture->marks_each--;
}

static void note_paths(const Picture *picture, FILE *notes) {
    bool seen = picture->marks > 0, unmarked = false;
    real cut = INFINITY, stray = 0;
    ARRAY_EACH(const Track, track, picture->tracks) {
        cut = track->cut_short ? smaller(cut, track->duration) : cut;
        stray = larger(stray, track->stray);
        seen |= track->line.count > 0;
        unmarked |= track->marks.count + track->dots.count > picture->marks_each ||
                    (track->has_unmarked_bounces && !track->cut_short);
    }
    if (!seen && !aabb_is_everywhere(picture->framing.window))
        fputs(NOTE "has no path within --window\n", notes);
    else if (!seen && picture->plot)
        fprintf(notes, NOTE "is empty, for no row has both %s and %s\n", picture->view.names[0],
                picture->view.names[1]);
    if (isfinite(cut))
        fprintf(notes, NOTE "ends a path early, at t = %g, for it has too many bounces or bends to draw\n",
                (double)cut);
    if (stray > 0)
        fprintf(notes, NOTE "thins its paths, so a ball on its way may be off by %.2g\n", (double)stray);
    if (picture->tracks.count > 0 && picture->tracks_each < shot_ball_count(picture->shot) &&
        !(picture->plot && plot_is_scatter(picture->plot)))
        fprintf(notes, NOTE "shows only the first %zu balls\n", picture->tracks_each);
    if (picture->stride > 1)
        fprintf(notes, NOTE "shows only one shot in %" PRIu64 "\n", picture->stride);
    if (unmarked)
        fprintf(notes, NOTE "marks only the first %zu %s of each %s\n", picture->marks_each,
                picture->plot ? "rows" : "bounces", picture->tracks_each > 1 ? "ball" : "shot");
}

static void note_surfaces(const Picture *picture, FILE *notes) {
    if (picture->outline.left_out > 0)
        fprintf(notes, NOTE "leaves out %zu of the %zu surfaces\n", picture->outline.left_out,
                picture->geometry->surface_count);
    if (picture->outline.coarsened > 0)
        fputs(COARSE_NOTE, notes);
    const size_t actors = picture->animation.actors.count, frozen = picture->animation.frozen;
    if (frozen > 0)
        fprintf(notes, NOTE "follows only %zu of the %zu surfaces that move or break\n", actors,
                actors + frozen);
}

void picture_note_animation(const Picture *picture) {
    if (picture->animation.coarsened > 0 && picture->outline.coarsened == 0)
        fputs(COARSE_NOTE, picture->notes);
    if (picture->animation.blurred > 0)
        fputs(NOTE "holds a surface steady where it moves too fast or too often to play\n", picture->notes);
}

static void animate(Picture *picture) {
    const AnimationRequest request = {picture->geometry,
                                      &picture->view,
                                      picture->tracks.items,
                                      picture->tracks.count,
                                      picture->tracks.count / picture->tracks_each,
                                      picture_duration(picture),
                                      picture->touched,
                                      picture->shot->ball.position,
                                      picture->outline.detail};
    animation_build(&picture->animation, &request);
}

static bool finish_scene(Picture *picture, Problem *problem) {
    choose_view(picture);
    if (!see_off(picture, problem))
        return false;
    mark_ends(picture);
    clip_tracks(picture);
    outline_build(&picture->outline, picture->geometry, picture->touched, picture->shot,
                  is_wrapped(picture) ? track_cell(picture->shot, picture->geometry->period)
                                      : AABB_EVERYWHERE,
                  &picture->view);
    animate(picture);
    labels_place(&picture->labels, &picture->view, &picture->outline, picture->tracks.items,
                 picture->tracks.count);
    return true;
}

static void finish_plot(Picture *picture) {
    Aabb data = AABB_EMPTY;
    Vec3 noise = VEC3_ZERO;
    for (size_t i = 0; i < picture->tracks.count; i++) {
        data = aabb_union(data, picture->tracks.items[i].box);
        noise = vec3_larger(noise, picture->tracks.items[i].noise);
    }
    const Column *columns = picture->plot->columns;
    picture->view = view_of_plot(data, noise, picture->framing.window, column_names[columns[0]],
                                 column_names[columns[1]]);
    picture->target = NULL;
    clip_tracks(picture);
}

bool picture_finish(Picture *picture, FILE *notes, Problem *problem) {
    if (picture->plot)
        finish_plot(picture);
    else if (!finish_scene(picture, problem))
        return false;
    key_build(&picture->key, picture->tracks.items, picture->tracks.count);
    limit_marks(picture);
    picture->notes = notes;
    note_paths(picture, notes);
    note_surfaces(picture, notes);
    return true;
}

// Gathers the tracks of as many shots as a picture has room for.
#include "picture/picture.h"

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
    return (Picture){geometry,         shot,
                     target,           {.window = AABB_EVERYWHERE},
                     .tracks_each = 1, .stride = 1,
                     .period = 1,      .touched = memory_new(geometry->surface_count, sizeof(bool))};
}

void picture_free(Picture *picture) {
    for (size_t i = 0; i < picture->tracks.count; i++)
        track_free(&picture->tracks.items[i]);
    free(picture->tracks.items);
    free(picture->touched);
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
    while ((shots - 1) / picture->stride >= shots_max(picture))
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
    while (is_too_full(picture))
        thin_out(picture);
}

bool picture_add(Picture *picture, const Shot *shot, ShotTag tag, const Caption *caption, Problem *problem) {
    const size_t count = ball_tracks_count(shot, picture->plot);
    for (uint32_t ball = 0; ball < count; ball++) {
        const bool in_crowd = !picture->plot && ball > 0 && count >= CROWD_MIN;
        const Caption name = count > 1 ? caption_of(shot, ball, in_crowd, caption) : *caption;
        ARRAY_PUSH(picture->tracks, ((Track){tag.number, name, *shot, ball, in_crowd, .box = AABB_EMPTY}));
    }
    const Tracks tracks = {picture->tracks.items + picture->tracks.count - count, count};
    const bool ok =
        picture->plot
            ? plot_record(tracks, picture->plot, picture->framing.window, picture->geometry, tag, problem)
            : tracks_record(tracks, picture->geometry, picture->framing.window, picture->touched, problem);
    make_room(picture, tracks);
    return ok;
}

void picture_plot_row(Picture *picture, const Row *row, ShotTag tag, const Caption *caption) {
    Track track = {tag.number, *caption, .box = AABB_EMPTY};
    plot_add_dot(&track, picture->plot, row, tag);
    ARRAY_PUSH(picture->tracks, track);
    make_room(picture, (Tracks){&track, 1});
}

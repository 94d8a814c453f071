#include "picture/ball_tracks.h"

// The most balls that move in a scene, that have lines in a plot, and whose lines a scene can show without
// being all lines. More than that are a crowd, in which only the first ball has its line and all dots have
// one colour.
enum { MOVING_MAX = 2000, PLOTTED_MAX = 64, CROWD_MIN = 33 };

size_t ball_tracks_count(const Shot *shot, const Plot *plot) {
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

void ball_tracks_begin(ShotTracks tracks, const Shot *shot, uint64_t number, const Caption *caption,
                       const Plot *plot) {
    for (uint32_t ball = 0; ball < tracks.count; ball++) {
        const bool in_crowd = !plot && ball > 0 && tracks.count >= CROWD_MIN;
        tracks.items[ball] =
            (Track){number,   tracks.count > 1 ? caption_of(shot, ball, in_crowd, caption) : *caption,
                    *shot,    ball,
                    in_crowd, .box = AABB_EMPTY};
    }
}

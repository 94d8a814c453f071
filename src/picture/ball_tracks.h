// Which of a shot's balls a picture follows, and what it calls them.
#ifndef PICTURE_BALL_TRACKS_H
#define PICTURE_BALL_TRACKS_H

#include "picture/plot.h"

// How many tracks a shot gets. `plot` is NULL for a scene.
size_t ball_tracks_count(const Shot *shot, const Plot *plot);

// Makes them empty tracks of the shot with this number and caption.
void ball_tracks_begin(ShotTracks tracks, const Shot *shot, uint64_t number, const Caption *caption,
                       const Plot *plot);

#endif

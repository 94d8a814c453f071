#include "picture/picture.h"

#include <inttypes.h>
#include <stdlib.h>

enum { TRACKS_MAX = 500, POINTS_MAX = 60000, MARKS_MAX = 5000 };

// Starts that are nearer than this share of the view have one mark.
#define START_GAP 0.02

#define NOTE "bounce: note: the picture "

Picture picture_of(const Geometry *geometry, const Shot *shot, const Vec3 *target) {
    return (Picture){geometry, shot, target, .stride = 1, .period = 1};
}

void picture_free(Picture *picture) {
    for (size_t i = 0; i < picture->tracks.count; i++)
        track_free(&picture->tracks.items[i]);
    free(picture->tracks.items);
    free(picture->touched);
    outline_free(&picture->outline);
}

uint64_t picture_next_shot(const Picture *picture, uint64_t number) {
    return number + (picture->stride - (number - 1) % picture->stride) % picture->stride;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    return b == 0 ? a : common_divisor(b, a % b);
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
            picture->points += track->line.count;
            picture->tracks.items[picture->tracks.count++] = *track;
        } else {
            track_free(track);
        }
}

bool picture_add(Picture *picture, const Shot *shot, uint64_t number, const Caption *caption,
                 Problem *problem) {
    if (!picture->touched && !(picture->touched = calloc(picture->geometry->surface_count + 1, sizeof(bool))))
        return OUT_OF_MEMORY(problem);
    Track track = {number, *caption, .shot = *shot};
    const bool ok = track_record(&track, picture->geometry, picture->touched, problem);
    if (track.line.count == 0 || !ARRAY_PUSH(picture->tracks, track)) {
        track_free(&track);
        return OUT_OF_MEMORY(problem);
    }
    picture->points += track.line.count;
    while (picture->tracks.count > TRACKS_MAX ||
           (picture->points > POINTS_MAX && picture->tracks.count > FEW_TRACKS))
        thin_out(picture);
    return ok;
}

// The target is on the paths.
static View choose_view(const Picture *picture) {
    const Vec3 start = picture->shot->ball.position;
    Subject subject = {.box = picture->tracks.count > 0 ? AABB_EMPTY : (Aabb){start, start}};
    for (size_t i = 0; i < picture->tracks.count; i++) {
        const Track *track = &picture->tracks.items[i];
        subject.box = aabb_union(subject.box, aabb_grown(track->box, track->shot.ball.radius));
        subject.escaping |= track->escapes;
        subject.deep |= track->box.min.z != 0 || track->box.max.z != 0 || track->escapes_deep;
    }
    return view_choose(picture->geometry, subject, picture->shot->world.gravity);
}

// A run ends at its last event if the ball escapes, so that one is run again, to the edge of the view.
static bool see_off(Picture *picture, Problem *problem) {
    const Aabb view = picture->view.box;
    for (size_t i = 0; i < picture->tracks.count; i++) {
        Track *track = &picture->tracks.items[i];
        if (!track->escapes)
            continue;
        track->shot.world.bounds = aabb_grown(view, PICTURE_ERROR * aabb_extent(view));
        if (!track_record(track, picture->geometry, picture->touched, problem))
            return false;
    }
    return true;
}

static void mark_starts(Picture *picture) {
    const Track *marked = NULL;
    for (size_t i = 0; i < picture->tracks.count; i++) {
        Track *track = &picture->tracks.items[i];
        track->starts_apart = !marked || marked->shot.ball.radius != track->shot.ball.radius ||
                              vec3_distance(marked->line.items[0].at, track->line.items[0].at) >
                                  START_GAP * aabb_extent(picture->view.box);
        marked = track->starts_apart ? track : marked;
    }
}

static size_t count_marks(const Picture *picture) {
    size_t count = 0;
    for (size_t i = 0; i < picture->tracks.count; i++)
        count += picture_marks(picture, &picture->tracks.items[i]);
    return count;
}

static void write_notes(const Picture *picture, FILE *notes) {
    real cut = INFINITY;
    for (size_t i = 0; i < picture->tracks.count; i++)
        if (picture->tracks.items[i].cut_short)
            cut = smaller(cut, track_duration(&picture->tracks.items[i]));
    if (isfinite(cut))
        fprintf(notes, NOTE "ends a path early, at t = %g, for it has too many bounces or bends to draw\n",
                (double)cut);
    if (picture->stride > 1)
        fprintf(notes, NOTE "shows only one shot in %" PRIu64 "\n", picture->stride);
    if (picture->marks_each < TRACK_BOUNCES_MAX)
        fprintf(notes, NOTE "marks only the first %zu bounces of each shot\n", picture->marks_each);
    if (picture->outline.left_out > 0)
        fprintf(notes, NOTE "leaves out %zu of the %zu surfaces\n", picture->outline.left_out,
                picture->geometry->surface_count);
    if (picture->outline.coarsened > 0)
        fprintf(notes, NOTE "shows a mesh or a wall with fewer lines than it has\n");
}

bool picture_finish(Picture *picture, FILE *notes, Problem *problem) {
    picture->view = choose_view(picture);
    mark_starts(picture);
    if (!see_off(picture, problem))
        return false;
    picture->marks_each = TRACK_BOUNCES_MAX;
    while ((picture->marks = count_marks(picture)) > MARKS_MAX)
        picture->marks_each--;
    if (!outline_build(&picture->outline, picture->geometry, picture->touched, picture->shot->world.bounds,
                       &picture->view))
        return OUT_OF_MEMORY(problem);
    write_notes(picture, notes);
    return true;
}

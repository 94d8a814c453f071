#include "picture/picture.h"

#include <inttypes.h>
#include <stdlib.h>

enum { TRACKS_MAX = 500, POINTS_MAX = 2 * TRACK_POINTS_MAX, KNOCKS_MAX = 5000 };

// Starts that are nearer than this share of the view have one mark.
#define START_GAP 0.02

#define NOTE "bounce: note: the picture "

Picture picture_of(const Scene *scene, const Surfaces *surfaces, const Shot *shot, const Vec3 *target) {
    return (Picture){scene, surfaces, shot, target, .stride = 1};
}

void picture_free(Picture *picture) {
    for (size_t i = 0; i < picture->tracks.count; i++)
        track_free(&picture->tracks.items[i]);
    free(picture->tracks.items);
    outline_free(&picture->outline);
}

uint64_t picture_next_shot(const Picture *picture, uint64_t number) {
    return number + (picture->stride - (number - 1) % picture->stride) % picture->stride;
}

// So the shots stay evenly spread, though no one knows how many are to come.
static void drop_every_other(Picture *picture) {
    const size_t count = picture->tracks.count;
    picture->stride *= 2;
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
    Track track = {number, .caption = *caption};
    const bool ok =
        track_record(&track, picture->scene, shot, box_extent(view_surfaces_box(picture->scene)), problem);
    if (track.line.count == 0 || !ARRAY_PUSH(picture->tracks, track)) {
        track_free(&track);
        return OUT_OF_MEMORY(problem);
    }
    picture->points += track.line.count;
    while (picture->tracks.count > TRACKS_MAX || (picture->points > POINTS_MAX && picture->tracks.count > 1))
        drop_every_other(picture);
    return ok;
}

static View choose_view(const Picture *picture) {
    const Vec3 *only = picture->target         ? picture->target
                       : picture->tracks.count ? NULL
                                               : &picture->shot->ball.position;
    Box paths = only ? (Box){*only, *only} : BOX_EMPTY, balls = paths;
    for (size_t i = 0; i < picture->tracks.count; i++) {
        const Track *track = &picture->tracks.items[i];
        paths = box_joined(paths, track->box);
        balls = box_joined(balls, box_grown(track->box, track->radius));
    }
    return view_choose(picture->scene, paths, balls, picture->shot->world.gravity);
}

static void mark_starts(Picture *picture) {
    const Track *marked = NULL;
    for (size_t i = 0; i < picture->tracks.count; i++) {
        Track *track = &picture->tracks.items[i];
        track->starts_apart = !marked || vec3_distance(marked->line.items[0].at, track->line.items[0].at) >
                                             START_GAP * box_extent(picture->view.box);
        marked = track->starts_apart ? track : marked;
    }
}

static size_t count_knocks(const Picture *picture) {
    size_t count = 0;
    for (size_t i = 0; i < picture->tracks.count; i++)
        count += picture_knocks(picture, &picture->tracks.items[i]);
    return count;
}

static bool draw_surfaces(Picture *picture) {
    bool *hit = calloc(picture->surfaces->list.count + 1, sizeof *hit);
    for (size_t i = 0; hit && i < picture->tracks.count; i++)
        for (size_t k = 0; k < picture->tracks.items[i].knocks.count; k++) {
            const SurfaceSet *set = &picture->tracks.items[i].knocks.items[k].surfaces;
            for (int n = 0; n < set->count; n++)
                hit[set->index[n]] = true;
        }
    const bool ok = hit && outline_build(&picture->outline, picture->surfaces, hit,
                                         picture->shot->world.bounds, &picture->view);
    free(hit);
    return ok;
}

static void write_notes(const Picture *picture, FILE *notes) {
    double cut = INFINITY;
    for (size_t i = 0; i < picture->tracks.count; i++)
        if (picture->tracks.items[i].cut_short)
            cut = smaller(cut, track_duration(&picture->tracks.items[i]));
    if (isfinite(cut))
        fprintf(notes, NOTE "ends a path early, at t = %g, for it has too many bounces or bends to draw\n",
                cut);
    if (picture->stride > 1)
        fprintf(notes, NOTE "shows only one shot in %" PRIu64 "\n", picture->stride);
    if (picture->knocks_each < TRACK_BOUNCES_MAX)
        fprintf(notes, NOTE "marks only the first %zu bounces of each shot\n", picture->knocks_each);
    if (picture->outline.left_out > 0)
        fprintf(notes, NOTE "leaves out %zu of the %zu surfaces\n", picture->outline.left_out,
                picture->surfaces->list.count);
    if (picture->outline.coarsened > 0)
        fprintf(notes, NOTE "shows a mesh or a wall with fewer lines than it has\n");
}

bool picture_finish(Picture *picture, FILE *notes, Problem *problem) {
    picture->view = choose_view(picture);
    mark_starts(picture);
    picture->knocks_each = TRACK_BOUNCES_MAX;
    while ((picture->knocks = count_knocks(picture)) > KNOCKS_MAX)
        picture->knocks_each--;
    if (!draw_surfaces(picture))
        return OUT_OF_MEMORY(problem);
    write_notes(picture, notes);
    return true;
}

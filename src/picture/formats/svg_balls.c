#include "picture/formats/svg_balls.h"

#include "picture/formats/style.h"
#include "picture/formats/svg_tag.h"

// In pixels: a smaller ball gets a halo, to be found by.
#define BALL_RADIUS_MIN 4.5
#define CROWD_RADIUS_MIN 1.5

// A ball waits at the window's edge until it comes in, and when its run is over it waits for the others.
static void write_motion(const Canvas *canvas, const Track *track, Spot still, real duration, FILE *out) {
    const Waypoint *points = track->line.items;
    const size_t count = track->line.count;
    const bool late = points[0].time > 0, waits = points[count - 1].time < duration;
    fprintf(out, "<animateMotion dur=\"%.6fs\" repeatCount=\"indefinite\" calcMode=\"linear\" values=\"",
            (double)duration);
    for (size_t i = 0; i < late + count + waits; i++) {
        const size_t point = i < late ? 0 : i - late;
        const Spot spot = canvas_spot(canvas, points[point - (point == count)].at);
        fprintf(out, "%s%.2f,%.2f", i ? ";" : "", spot.x - still.x, spot.y - still.y);
    }
    fputs("\" keyTimes=\"0", out);
    for (size_t i = !late; i + 1 < count + waits; i++)
        fprintf(out, ";%.7f", (double)(points[i].time / duration));
    fputs(";1\"/>\n", out);
}

// Writes either the times at which the ball comes into the window and leaves it, or what it then becomes.
static void write_changes(const Track *track, real duration, bool times, FILE *out) {
    const Waypoint *points = track->line.items, *last = points + track->line.count - 1;
    for (const Waypoint *point = points; point <= last; point++) {
        const bool changes[2] = {point == points ? point->time > 0 : point->after_gap,
                                 point == last ? point->time < track->duration : point[1].after_gap};
        for (int leaves = 0; leaves < 2; leaves++)
            if (changes[leaves] && times)
                fprintf(out, ";%.7f", (double)(point->time / duration));
            else if (changes[leaves])
                fputs(leaves ? ";hidden" : ";visible", out);
    }
}

static void write_visibility(const Track *track, real duration, FILE *out) {
    fprintf(
        out,
        "<animate attributeName=\"visibility\" dur=\"%.6fs\" repeatCount=\"indefinite\" calcMode=\"discrete\" values=\"%s",
        (double)duration, track->line.items[0].time > 0 ? "hidden" : "visible");
    write_changes(track, duration, false, out);
    fputs("\" keyTimes=\"0", out);
    write_changes(track, duration, true, out);
    fputs("\"/>\n", out);
}

static void write_ball(const Picture *picture, const Canvas *canvas, size_t index, real duration, FILE *out) {
    const Track *track = &picture->tracks.items[index];
    const Spot still = canvas_spot(canvas, track_still(track));
    const double radius = (double)track_ball(track)->radius * canvas->scale.x,
                 least = track->in_crowd ? CROWD_RADIUS_MIN : BALL_RADIUS_MIN;
    fprintf(out, "<g fill=\"#%06x\" fill-opacity=\"0.6\" pointer-events=\"none\"%s%s>", track->colour,
            shot_ball_count(&track->shot) > 1 ? " stroke=\"#fff\" stroke-opacity=\"0.5\"" : "",
            track->line.items[0].time > 0 ? " visibility=\"hidden\"" : "");
    if (radius > 0) {
        svg_open_circle(out, still, radius);
        fputs("/>", out);
    }
    if (radius < least) {
        svg_open_circle(out, still, least);
        fputs(" fill-opacity=\"0.45\"/>", out);
    }
    if (duration >= PLAY_MIN)
        write_motion(canvas, track, still, duration, out);
    if (duration >= PLAY_MIN && !aabb_is_everywhere(picture->framing.window))
        write_visibility(track, duration, out);
    fputs("</g>\n", out);
}

void svg_write_balls(const Picture *picture, const Canvas *canvas, FILE *out) {
    const bool windowed = !aabb_is_everywhere(picture->framing.window);
    const real duration = picture_duration(picture);
    if (windowed)
        svg_open_viewport(out, canvas);
    for (size_t i = 0; i < picture->tracks.count; i++)
        if (picture->tracks.items[i].line.count > 0)
            write_ball(picture, canvas, i, duration, out);
    fputs(windowed ? "</svg>\n" : "", out);
}

#include "picture/formats/style.h"

// So many lines and marks begin to crowd a page.
#define CROWD 100

// A plot's line has no marks, so its points tell how often it turns.
#define POINTS_PER_STROKE 8

unsigned style_stroke_colour(Stroke stroke, bool stop) {
    return stop ? STOP_COLOUR : stroke == STROKE_SOLID ? 0x4b5563 : FAINT_COLOUR;
}

unsigned style_ghost_colour(unsigned colour) {
    unsigned pale = 0;
    for (int shift = 16; shift >= 0; shift -= 8)
        pale = pale << 8 | (0xff - (unsigned)(GHOST_OPACITY * (0xff - (colour >> shift & 0xff))));
    return pale;
}

unsigned style_face_colour(const Figure *face) {
    static const double shades[2][2][3] = {{{38, 62, 104}, {176, 200, 232}},
                                           {{150, 48, 40}, {240, 160, 150}}};
    const double *dark = shades[figure_is_stop(face)][0], *bright = shades[figure_is_stop(face)][1];
    const double light = (double)(face->light * face->light); // most faces that are seen are well lit
    unsigned colour = 0;
    for (int i = 0; i < 3; i++)
        colour = colour << 8 | (unsigned)(dark[i] + (bright[i] - dark[i]) * light);
    return colour;
}

double style_face_opacity(const View *view, const Figure *face) {
    return !view->spatial ? 0.12 : face->backdrop ? 0.2 : view->deep ? 0.5 : 0.35;
}

static double boldness(const Picture *picture) {
    const double lines =
        (double)(picture->tracks.count - picture->in_crowd + picture->marks) / (picture->plot ? 2 : 1);
    return (double)(larger(sqrt(sqrt(CROWD / (CROWD + 4 * lines))), 0.35));
}

// A line that crosses itself again and again would fill the page.
double style_line_width(const Picture *picture, size_t track) {
    const Track *shown = &picture->tracks.items[track];
    const double marks =
        picture->plot ? (double)shown->line.count / POINTS_PER_STROKE : (double)shown->marks.count;
    return (double)(2.2 * boldness(picture) * sqrt(2 * CROWD / larger(marks, 2 * CROWD)));
}

double style_dot_radius(const Picture *picture) {
    return 4 * boldness(picture);
}

bool style_has_shadows(const Picture *picture) {
    return picture->view.deep && picture->tracks.count <= FEW_TRACKS && picture->marks <= CROWD;
}

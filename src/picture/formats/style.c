#include "picture/formats/style.h"

#include "math/angle.h"

#define CROWD 100

unsigned style_stroke_colour(Stroke stroke, bool stop) {
    return stop ? 0xd1453b : stroke == STROKE_SOLID ? 0x4b5563 : FAINT_COLOUR;
}

unsigned style_colour(const Picture *picture, size_t track) {
    static const unsigned few[FEW_TRACKS] = {0x2b7de0, 0xe8710a, 0x1ba05a, 0xdb3d8c,
                                             0x9061e0, 0x12a2b0, 0xb3950f, 0xa8674b};
    if (picture->tracks.count <= FEW_TRACKS)
        return few[track];
    // Round most of a circle of hues, from blue by green and red to purple.
    const double hue = 220 - 300 * (double)track / (double)(picture->tracks.count - 1);
    const double middle[3] = {128, 125, 130}, swing[3] = {122, 70, 122};
    unsigned colour = 0;
    for (int i = 0; i < 3; i++)
        colour = colour << 8 | (unsigned)(middle[i] + swing[i] * angle_direction(hue - 120 * i).x);
    // Among hundreds, neighbours would round to one colour.
    return (colour & 0xfefefe) | (unsigned)((track & 1) | (track & 2) << 7 | (track & 4) << 14);
}

bool style_is_in_key(const Picture *picture, size_t track) {
    const size_t last = picture->tracks.count - 1;
    for (size_t i = 0; i < FEW_TRACKS; i++)
        if (i * last / (FEW_TRACKS - 1) == track)
            return picture->tracks.items[track].caption.width > 0;
    return false;
}

static double boldness(const Picture *picture) {
    const double lines = (double)(picture->tracks.count + picture->marks);
    return (double)(larger(sqrt(sqrt(CROWD / (CROWD + 4 * lines))), 0.35));
}

// A line that crosses itself again and again would fill the page.
double style_line_width(const Picture *picture, size_t track) {
    const double marks = (double)picture->tracks.items[track].marks.count;
    return (double)(2.2 * boldness(picture) * sqrt(2 * CROWD / larger(marks, 2 * CROWD)));
}

double style_dot_radius(const Picture *picture) {
    return 4 * boldness(picture);
}

bool style_has_shadows(const Picture *picture) {
    return picture->view.deep && picture->tracks.count <= FEW_TRACKS && picture->marks <= CROWD;
}

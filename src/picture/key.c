#include "picture/key.h"

#include "math/angle.h"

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

static void colour_few(Key *key, Track *tracks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        tracks[i].colour = palette[i];
        add_entry(key, tracks[i].caption, palette[i]);
    }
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

void key_build(Key *key, Track *tracks, size_t count) {
    key->count = 0;
    if (count <= KEY_ENTRIES_MAX)
        colour_few(key, tracks, count);
    else if (!colour_groups(key, tracks, count))
        colour_many(key, tracks, count);
}

// The colours that a plot's third column gives, and their key. Its values are the z of the tracks' points.
#include "picture/canvas.h"
#include "picture/picture.h"

// The key of a scale has round numbers, which cut the values into at most so many steps, each of so many
// shades.
enum { KEY_STEPS = 8, SHADES_PER_STEP = 5 };

// Viridis, by van der Walt and Smith: its lightness rises evenly. Its ends, which would be lost on black and
// on white, are left off.
static unsigned viridis(real share) {
    static const unsigned stops[] = {0x46327e, 0x365c8d, 0x277f8e, 0x1fa187, 0x4ac16d, 0xa0da39};
    const size_t spans = sizeof stops / sizeof *stops - 1,
                 span = (size_t)smaller(share * (real)spans, (real)spans - 1);
    const real part = share * (real)spans - (real)span;
    unsigned colour = 0;
    for (int shift = 16; shift >= 0; shift -= 8)
        colour = colour << 8 | (unsigned)round((1 - part) * (stops[span] >> shift & 0xff) +
                                               part * (stops[span + 1] >> shift & 0xff));
    return colour;
}

// Values that only rounding tells apart have one shade. Whole numbers have whole steps.
static Shades shades_of_numbers(Picture *picture, Aabb range) {
    const Column column = picture->plot->columns[2];
    real low = INFINITY, high = -INFINITY, noise = 0;
    ARRAY_EACH(const Track, track, picture->tracks) {
        const Polyline line = polyline_clipped(&track->line, range);
        Aabb box = polyline_box(&line);
        ARRAY_EACH(const Waypoint, dot, track->dots)
            box = aabb_contains(range, dot->at) ? aabb_including(box, dot->at) : box;
        low = smaller(low, box.min.z);
        high = larger(high, box.max.z);
        noise = larger(noise, track->noise.z);
        free(line.items);
    }
    const bool varies = high - low > larger(noise, PICTURE_SIZE_MIN * fabs(high)),
               is_whole = column == COLUMN_BOUNCES || column == COLUMN_FACE || column == COLUMN_SHOT;
    real step = 1, first = fabs(low) > noise ? low : 0; // of the key; `first` is in steps
    if (varies) {
        step = round_step(larger((high - low) / (real)KEY_STEPS, is_whole));
        first = floor(low / step + PICTURE_ERROR);
    }
    const size_t count = varies ? (size_t)(ceil(high / step - PICTURE_ERROR) - first) * SHADES_PER_STEP : 0;
    Shades shades = {first * step, .step = step / (real)SHADES_PER_STEP};
    for (size_t i = 0; i <= count && low <= high; i++) {
        KeyEntry entry = {MARK_CELL, .colour = viridis(varies ? (real)i / (real)count : 0)};
        ARRAY_PUSH(shades.colours, entry.colour);
        if (i == 0)
            caption_add(&entry.name, "%s = ", picture->plot->names->at[column]);
        caption_add(&entry.name, "%.*g", digits_for(varies ? larger(-low, high) : 0, step, LABEL_DIGITS_MIN),
                    (double)((first + (real)i / (real)SHADES_PER_STEP) * step));
        if (i % SHADES_PER_STEP == 0)
            ARRAY_PUSH(picture->display.key, entry);
    }
    return shades;
}

// The commonest names have a colour each, and the rest share a grey.
static Shades shades_of_names(Picture *picture, Aabb range) {
    const size_t count = picture->texts.count;
    size_t *uses = memory_new(count + 1, sizeof *uses); // the last is for all texts past the limit
    ARRAY_EACH(const Track, track, picture->tracks) {
        if (track->line.count > 0)
            uses[(size_t)track->line.items->at.z]++;
        ARRAY_EACH(const Waypoint, dot, track->dots)
            uses[(size_t)dot->at.z] += aabb_contains(range, dot->at);
    }
    Shades shades = {.step = 1};
    for (size_t i = 0; i <= count; i++)
        ARRAY_PUSH(shades.colours, FAINT_COLOUR);
    for (size_t rank = 0; rank <= FEW_TRACKS; rank++) {
        size_t best = count;
        for (size_t i = count; i-- > 0;)
            best = uses[i] > 0 && (best == count || uses[i] >= uses[best]) ? i : best;
        if (uses[best] == 0)
            break;
        const bool is_named = rank < FEW_TRACKS && best < count;
        KeyEntry entry = {MARK_CELL, .colour = is_named ? palette[rank] : FAINT_COLOUR};
        caption_add(&entry.name, "%s", is_named ? picture->texts.items[best].text : "others");
        ARRAY_PUSH(picture->display.key, entry);
        shades.colours.items[best] = entry.colour;
        uses[best] = 0;
    }
    free(uses);
    return shades;
}

Shades shades_choose(Picture *picture, Aabb range) {
    return picture->texts.count > 0 ? shades_of_names(picture, range) : shades_of_numbers(picture, range);
}

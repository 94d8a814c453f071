#include "input/options/attribute.h"

#include "base/suggest.h"
#include "base/utf8.h"
#include "input/text/value.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    NAME,
    RESTITUTION,
    FRICTION,
    ROLLING,
    TANGENTIAL,
    SPIN_FRICTION,
    STOP,
    SENSOR,
    AT,
    SCALE,
    CLOSED,
    LENGTH,
    SEED,
    ATTRIBUTE_COUNT
} Attribute;

#define EVERY_KIND (~0U)

static const struct {
    const char *name;
    unsigned kinds; // a bit for each SurfaceKind that has it
} attributes[ATTRIBUTE_COUNT] = {
    [NAME] = {"name", EVERY_KIND},
    [RESTITUTION] = {"restitution", EVERY_KIND},
    [FRICTION] = {"friction", EVERY_KIND},
    [ROLLING] = {"rolling", EVERY_KIND},
    [TANGENTIAL] = {"tangential", EVERY_KIND},
    [SPIN_FRICTION] = {"spin-friction", EVERY_KIND},
    [STOP] = {"stop", EVERY_KIND},
    [SENSOR] = {"sensor", EVERY_KIND},
    [AT] = {"at", 1U << SURFACE_PLANE | 1U << SURFACE_MESH},
    [SCALE] = {"scale", 1U << SURFACE_MESH},
    [CLOSED] = {"closed", 1U << SURFACE_WALL},
    [LENGTH] = {"length", 1U << SURFACE_RANDOM_BARS},
    [SEED] = {"seed", 1U << SURFACE_RANDOM_BARS},
};

static Attribute find_attribute(Slice word) {
    Attribute attribute = 0;
    while (attribute < ATTRIBUTE_COUNT && !slice_is(word, attributes[attribute].name))
        attribute++;
    return attribute;
}

static void skip_dividers(Slice *text) {
    while (scan_take(text, ' ') || scan_take(text, ':') || scan_take(text, ';') || scan_take(text, ','))
        continue;
}

// Steps past one word, with any quotes in it; and, unless it is a path, any brackets.
static void skip_word(Slice *text, bool in_path) {
    Slice (*const scan)(Slice *, const char *) = in_path ? scan_until : scan_outside_brackets;
    for (scan(text, " :;,\""); scan_take(text, '"'); scan(text, " :;,\"")) {
        scan_until(text, "\"");
        scan_take(text, '"');
    }
}

// Among numbers, any word of letters but a formula is meant as an attribute; in a path, only one that is
// known or is followed by a value.
static bool begins_attribute(Slice text, bool in_path) {
    const uint32_t first = scan_peek(text);
    if (first >= 0x80 || !isalpha((int)first))
        return false;
    if (!in_path)
        return !formula_begins(text);
    const Attribute attribute = find_attribute(scan_until(&text, " :;,="));
    if (attribute < FRICTION || attribute > SPIN_FRICTION)
        return attribute < ATTRIBUTE_COUNT || scan_peek(text) == '=';
    scan_blanks(&text); // `mesh green rolling hills.obj` is a path
    return scan_peek(text) == '=';
}

// Steps past the first word and those after it up to the next attribute, and returns them.
static Slice scan_value(Slice *text, bool in_path) {
    Slice value = {text->start, text->start};
    do {
        skip_word(text, in_path);
        value.end = text->start;
        skip_dividers(text);
    } while (!slice_is_empty(*text) && !begins_attribute(*text, in_path));
    if (slice_is_empty(*text) && !in_path)
        value.end = text->end; // a comma at the end is a number left out
    return value;
}

Slice attributes_skip_fields(Slice *text, SurfaceKind kind) {
    scan_blanks(text);
    return scan_value(text, kind == SURFACE_MESH);
}

bool unquote(Slice text, char **copy, Problem *problem) {
    free(*copy);
    *copy = calloc(slice_length(text) + 1, 1);
    if (!*copy)
        return OUT_OF_MEMORY(problem);
    if (!scan_take(&text, '"')) {
        memcpy(*copy, text.start, slice_length(text));
        return true;
    }
    for (char *end = *copy;; *end++ = '"') {
        const Slice part = scan_until(&text, "\"");
        memcpy(end, part.start, slice_length(part));
        end += slice_length(part);
        if (!scan_take(&text, '"'))
            return REFUSE(problem, "a closing double quote is missing");
        if (!scan_take(&text, '"'))
            return slice_is_empty(text) ||
                   REFUSE(problem, "'%.*s' follows the closing double quote", SHOWN(text));
    }
}

// Without a table of all Unicode: anything outside the blocks of controls, punctuation and symbols.
static bool is_letter(uint32_t code) {
    static const uint32_t others[][2] = {
        {0x80, 0xa9},     {0xab, 0xb4},     {0xb6, 0xb9},       {0xbb, 0xbf},       {0xd7, 0xd7},
        {0xf7, 0xf7},     {0x2000, 0x200b}, {0x200e, 0x2bff},   {0x2e00, 0x2e7f},   {0x3000, 0x3004},
        {0x3008, 0x3020}, {0xe000, 0xf8ff}, {0xfe00, 0xfe6f},   {0xfeff, 0xff20},   {0xff3b, 0xff40},
        {0xff5b, 0xff65}, {0xffe0, 0xffff}, {0x1f000, 0x1ffff}, {0xe0000, 0x10ffff}};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (code >= others[i][0] && code <= others[i][1])
            return false;
    return code >= 0x80 || isalpha((int)code) || code == '_';
}

// A valid name needs no quoting in any output format, and no spreadsheet takes it for a formula.
static bool is_valid_name(const char *name, bool quoted) {
    size_t length;
    for (const char *at = name; *at; at += length) {
        uint32_t code;
        length = utf8_decode(at, &code);
        const bool filler =
            (code >= '0' && code <= '9') || code == '-' || code == '.' || (quoted && code == ' ');
        if (length == 0 || !(is_letter(code) || (filler && at > name)))
            return false;
    }
    return *name != '\0';
}

static bool parse_name(Slice text, Surface *surface, Problem *problem) {
    text = slice_trimmed(text);
    return unquote(text, &surface->name, problem) &&
           (is_valid_name(surface->name, scan_peek(text) == '"') ||
            REFUSE(
                problem,
                "'%.*s' will not do; start with a letter or _, and go on with letters, digits, _ - . and, in double quotes, spaces",
                SHOWN(text)));
}

static bool apply(Attribute attribute, Slice value, Surface *surface, Formula **formulas, Problem *problem) {
    switch (attribute) {
    case NAME:
        return parse_name(value, surface, problem);
    case RESTITUTION:
        return value_coefficient(value, RANGE_SHARE, &(Variables){RESTITUTION_VARIABLES, formulas},
                                 &surface->material.restitution, problem);
    case FRICTION:
        return value_scalar(value, RANGE_NOT_NEGATIVE, &surface->material.friction, problem);
    case ROLLING:
        return value_scalar(value, RANGE_NOT_NEGATIVE, &surface->material.rolling, problem);
    case TANGENTIAL:
        return value_scalar(value, RANGE_SHARE, &surface->material.tangential, problem);
    case SPIN_FRICTION:
        return value_scalar(value, RANGE_NOT_NEGATIVE, &surface->material.spin_friction, problem);
    case STOP:
        return value_flag(value, &surface->stop, problem);
    case SENSOR:
        return value_flag(value, &surface->sensor, problem);
    case AT:
        return value_vector(value, &surface->at, problem);
    case SCALE:
        return value_scalar(value, RANGE_POSITIVE, &surface->scale, problem);
    case CLOSED:
        return value_flag(value, &surface->closed, problem);
    case LENGTH:
        return value_scalar(value, RANGE_POSITIVE, &surface->numbers[BARS_LENGTH], problem);
    default:
        return value_scalar(value, RANGE_WHOLE, &surface->numbers[BARS_SEED], problem);
    }
}

static bool refuse_unknown(Slice word, SurfaceKind kind, Problem *problem) {
    Suggestion suggestion = suggestion_for(word.start, slice_length(word));
    char known[160];
    int length = 0;
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        if (attributes[attribute].kinds >> kind & 1) {
            suggestion_consider(&suggestion, attributes[attribute].name);
            length += snprintf(known + length, sizeof known - (size_t)length, "%s%s", length ? ", " : "",
                               attributes[attribute].name);
        }
    if (suggestion.best)
        return REFUSE(problem, "unknown attribute '%.*s'; did you mean '%s'?", SHOWN(word), suggestion.best);
    return REFUSE(problem,
                  "unknown attribute '%.*s'; this surface has %s (a name with spaces goes in double quotes)",
                  SHOWN(word), known);
}

bool attributes_parse(Slice text, Surface *surface, Formula **formulas, Problem *problem) {
    while (!slice_is_empty(text)) {
        const Slice word = scan_until(&text, " :;,=");
        const Attribute attribute = find_attribute(word);
        if (attribute == ATTRIBUTE_COUNT || !(attributes[attribute].kinds >> surface->kind & 1))
            return refuse_unknown(word, surface->kind, problem);
        Slice value = {text.start, text.start};
        scan_blanks(&text);
        if (scan_take(&text, '=')) {
            scan_blanks(&text);
            value = scan_value(&text, false);
        } else if (attribute != STOP && attribute != SENSOR && attribute != CLOSED) {
            return REFUSE(problem, "%s needs a value; write %s=...", attributes[attribute].name,
                          attributes[attribute].name);
        }
        if (!apply(attribute, value, surface, formulas, problem))
            return LOCATE(problem, "%s", attributes[attribute].name);
        skip_dividers(&text);
    }
    return true;
}

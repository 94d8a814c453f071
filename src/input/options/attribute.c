#include "input/options/attribute.h"

#include "base/suggest.h"
#include "base/utf8.h"
#include "input/text/formula_text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SURFACES ((1U << SURFACE_KINDS) - 1)
#define PROFILES                                                                                             \
    (1U << SURFACE_BAR | 1U << SURFACE_WALL | 1U << SURFACE_CIRCLE | 1U << SURFACE_ARC |                     \
     1U << SURFACE_ELLIPSE | 1U << SURFACE_CURVE | 1U << SURFACE_BOX)
#define BALL (1U << OWNER_BALL)
#define RANDOM_BALLS (1U << OWNER_RANDOM_BALLS)

static const struct {
    const char *name;
    unsigned owners; // a bit for each that has it
} attributes[ATTRIBUTE_COUNT] = {
    [ATTRIBUTE_NAME] = {"name", SURFACES | BALL},
    [ATTRIBUTE_RESTITUTION] = {"restitution", SURFACES},
    [ATTRIBUTE_FRICTION] = {"friction", SURFACES},
    [ATTRIBUTE_ROLLING] = {"rolling", SURFACES},
    [ATTRIBUTE_TANGENTIAL] = {"tangential", SURFACES},
    [ATTRIBUTE_SPIN_FRICTION] = {"spin-friction", SURFACES},
    [ATTRIBUTE_MOVE] = {"move", SURFACES},
    [ATTRIBUTE_TURN] = {"turn", SURFACES},
    [ATTRIBUTE_PIVOT] = {"pivot", SURFACES},
    [ATTRIBUTE_AXIS] = {"axis", SURFACES},
    [ATTRIBUTE_KICK] = {"kick", SURFACES},
    [ATTRIBUTE_BREAKS] = {"breaks", SURFACES},
    [ATTRIBUTE_STOP] = {"stop", SURFACES},
    [ATTRIBUTE_SENSOR] = {"sensor", SURFACES},
    [ATTRIBUTE_AT] = {"at", 1U << SURFACE_PLANE | 1U << SURFACE_MESH},
    [ATTRIBUTE_SCALE] = {"scale", 1U << SURFACE_MESH},
    [ATTRIBUTE_CLOSED] = {"closed", 1U << SURFACE_WALL},
    [ATTRIBUTE_REVOLVE] = {"revolve", PROFILES},
    [ATTRIBUTE_LENGTH] = {"length", 1U << SURFACE_RANDOM_BARS},
    [ATTRIBUTE_SEED] = {"seed", 1U << SURFACE_RANDOM_BARS | RANDOM_BALLS},
    [ATTRIBUTE_VEL] = {"vel", BALL},
    [ATTRIBUTE_SPIN] = {"spin", BALL},
    [ATTRIBUTE_SPEED] = {"speed", RANDOM_BALLS},
    [ATTRIBUTE_RADIUS] = {"radius", BALL | RANDOM_BALLS},
    [ATTRIBUTE_MASS] = {"mass", BALL | RANDOM_BALLS},
    [ATTRIBUTE_INERTIA] = {"inertia", BALL | RANDOM_BALLS},
};

static Attribute find_attribute(Slice word) {
    Attribute attribute = 0;
    while (attribute < ATTRIBUTE_COUNT && !slice_is(word, attributes[attribute].name))
        attribute++;
    return attribute;
}

void skip_dividers(Slice *text) {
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
    if (attribute < ATTRIBUTE_FRICTION || attribute > ATTRIBUTE_BREAKS)
        return (attribute < ATTRIBUTE_COUNT && attribute != ATTRIBUTE_REVOLVE &&
                attributes[attribute].owners & SURFACES) ||
               scan_peek(text) == '=';
    scan_blanks(&text); // `mesh green rolling hills.obj` is a path
    if (attribute != ATTRIBUTE_BREAKS || scan_peek(text) == '=')
        return scan_peek(text) == '=';
    skip_dividers(&text);
    return slice_is_empty(text) || begins_attribute(text, true);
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

// After a comma in a vector of formulas, a word that is no attribute is a formula with a wrong name.
static Slice scan_formulas(Slice *text) {
    Slice value = scan_value(text, false);
    for (Slice rest = *text; !slice_is_empty(rest) && *value.end == ',' &&
                             find_attribute(scan_until(&rest, " :;,=")) == ATTRIBUTE_COUNT;
         rest = *text)
        value.end = scan_value(text, false).end;
    return value;
}

Slice attributes_skip_fields(Slice *text, int owner) {
    scan_blanks(text);
    return owner == SURFACE_CURVE ? scan_formulas(text) : scan_value(text, owner == SURFACE_MESH);
}

bool unquote(Slice text, char **copy, Problem *problem) {
    free(*copy);
    *copy = memory_new(slice_length(text) + 1, 1);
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

bool name_read(Slice text, char **name, Problem *problem) {
    text = slice_trimmed(text);
    return unquote(text, name, problem) &&
           (is_valid_name(*name, scan_peek(text) == '"') ||
            REFUSE(
                problem,
                "'%.*s' will not do; start with a letter or _, and go on with letters, digits, _ - . and, in double quotes, spaces",
                SHOWN(text)));
}

static bool refuse_unknown(Slice word, int owner, Problem *problem) {
    Suggestion suggestion = suggestion_for(word.start, slice_length(word));
    char known[256];
    int length = 0;
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        if (attributes[attribute].owners >> owner & 1) {
            suggestion_consider(&suggestion, attributes[attribute].name);
            length += snprintf(known + length, sizeof known - (size_t)length, "%s%s", length ? ", " : "",
                               attributes[attribute].name);
        }
    if (suggestion.best)
        return REFUSE(problem, "unknown attribute '%.*s'; did you mean '%s'?", SHOWN(word), suggestion.best);
    return REFUSE(problem,
                  "unknown attribute '%.*s'; this %s has %s (a name with spaces goes in double quotes)",
                  SHOWN(word), owner < SURFACE_KINDS ? "surface" : "option", known);
}

bool attributes_parse(Slice text, int owner, AttributeSetter set, void *target, Problem *problem) {
    while (!slice_is_empty(text)) {
        const Slice word = scan_until(&text, " :;,=");
        const Attribute attribute = find_attribute(word);
        if (attribute == ATTRIBUTE_COUNT || !(attributes[attribute].owners >> owner & 1))
            return refuse_unknown(word, owner, problem);
        Slice value = {text.start, text.start};
        scan_blanks(&text);
        if (scan_take(&text, '=')) {
            scan_blanks(&text);
            value = attribute == ATTRIBUTE_MOVE ? scan_formulas(&text) : scan_value(&text, false);
        } else if (attribute != ATTRIBUTE_STOP && attribute != ATTRIBUTE_SENSOR &&
                   attribute != ATTRIBUTE_CLOSED && attribute != ATTRIBUTE_REVOLVE &&
                   attribute != ATTRIBUTE_BREAKS) {
            return REFUSE(problem, "%s needs a value; write %s=...", attributes[attribute].name,
                          attributes[attribute].name);
        }
        if (!set(attribute, value, target, problem))
            return LOCATE(problem, "%s", attributes[attribute].name);
        skip_dividers(&text);
    }
    return true;
}

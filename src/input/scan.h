// Reading what people type or paste: characters, of which many look like a blank, a comma or a minus; and
// numbers.
#ifndef INPUT_SCAN_H
#define INPUT_SCAN_H

#include "base/problem.h"
#include "math/real.h"

#include <stdint.h>

// A part of a string.
typedef struct {
    const char *start, *end;
} Slice;

Slice slice_of(const char *text);

static inline size_t slice_length(Slice text) {
    return (size_t)(text.end - text.start);
}

static inline bool slice_is_empty(Slice text) {
    return text.start == text.end;
}

// The rare half of scan_next: a control character, or one beyond ASCII.
uint32_t scan_next_unusual(Slice *text);

// Steps past a character. Returns the ASCII one that it stands for, or else its own code; 0 at the end.
static inline uint32_t scan_next(Slice *text) {
    if (text->start == text->end)
        return 0;
    const unsigned char byte = (unsigned char)*text->start;
    if (byte < ' ' || byte >= 0x80)
        return scan_next_unusual(text);
    text->start++;
    return byte;
}

static inline uint32_t scan_peek(Slice text) {
    return scan_next(&text);
}

// Steps past the first character if it stands for this one.
static inline bool scan_take(Slice *text, char wanted) {
    Slice rest = *text;
    if (scan_next(&rest) != (uint32_t)wanted)
        return false;
    *text = rest;
    return true;
}

// Steps past the first character if it stands for one of these, which it returns; else 0.
char scan_take_any(Slice *text, const char *wanted);

// Steps past all that stand for one of these.
void scan_span(Slice *text, const char *wanted);

void scan_blanks(Slice *text);

// Steps up to one of `stops`, which are ASCII but not digits, and returns what it passed.
Slice scan_until(Slice *text, const char *stops);

// The same, but it passes over whatever is in round brackets.
Slice scan_outside_brackets(Slice *text, const char *stops);

// Steps past the letters, digits and underscores at the start, and returns them.
Slice scan_name(Slice *text);

// True if the text begins with a letter or an underscore.
bool scan_begins_name(Slice text);

// After an opening double quote: steps past the closing one, and copies what is between them to *out, which
// it advances. There, two quotes stand for one.
bool scan_quoted(Slice *text, char **out, Problem *problem);

Slice slice_trimmed(Slice text);

// True if the text is this lower-case word, in any letter case. _ and - count as the same.
bool slice_is(Slice text, const char *word);

// How much of it a message quotes: whole characters, and some 60 bytes at most.
int slice_shown(Slice text);

// For "%.*s".
#define SHOWN(text) slice_shown(text), (text).start

#define NUMBER_MAX 1e30

#define NUMBER_ADVICE "write one like 2, -0.5, 1e-3 or 1/60, without a unit"

// Steps past a decimal numeral, such as -.5, 1e-3 or 0.2f, if there is one.
bool number_scan(Slice *text, real *value);

// The whole slice, for tables and meshes, which take no formulas: 2, -.5, +1e-3, 1/60 or 0.2f.
bool number_parse(Slice text, real *value, Problem *problem);

// Refuses one past NUMBER_MAX, or that is not a number.
bool number_check_size(real value, Problem *problem);

#endif

#include "input/scan.h"

#include "base/words.h"

#include <ctype.h>

static const struct {
    uint32_t first, last;
    char ascii;
} lookalikes[] = {{0xa0, 0xa0, ' '},     {0x2000, 0x200f, ' '}, {0x202f, 0x202f, ' '}, {0x3000, 0x3000, ' '},
                  {0xfeff, 0xfeff, ' '}, {0x2010, 0x2014, '-'}, {0x2212, 0x2212, '-'}, {0x3001, 0x3001, ','}};

Slice slice_of(const char *text) {
    return (Slice){text, text + strlen(text)};
}

uint32_t scan_next_unusual(Slice *text) {
    uint32_t code;
    const size_t length = utf8_decode(text->start, &code);
    text->start += length ? length : 1;
    if (length == 0)
        return UTF8_REPLACEMENT;
    if (code < 0x80)
        return code >= '\t' && code <= '\r' ? ' ' : code;
    if (code >= 0xff03 && code <= 0xff5e) // full-width ASCII, but for the quote, which a path may hold
        return code - 0xff01 + '!';
    for (size_t i = 0; i < sizeof lookalikes / sizeof *lookalikes; i++)
        if (code >= lookalikes[i].first && code <= lookalikes[i].last)
            return (uint32_t)lookalikes[i].ascii;
    return code;
}

char scan_take_any(Slice *text, const char *wanted) {
    const uint32_t code = scan_peek(*text);
    return (char)(code < 0x80 && strchr(wanted, (int)code) ? scan_next(text) : 0);
}

void scan_span(Slice *text, const char *wanted) {
    while (scan_take_any(text, wanted))
        continue;
}

void scan_blanks(Slice *text) {
    while (scan_take(text, ' '))
        continue;
}

// The end is a stop too.
static inline bool is_stop(uint32_t code, const char *stops) {
    return code < 0x80 && !isdigit((int)code) && strchr(stops, (int)code);
}

Slice scan_until(Slice *text, const char *stops) {
    const char *start = text->start;
    for (Slice rest = *text; !is_stop(scan_next(&rest), stops);)
        *text = rest;
    return (Slice){start, text->start};
}

Slice scan_outside_brackets(Slice *text, const char *stops) {
    const char *start = text->start;
    size_t depth = 0;
    for (Slice rest = *text;; *text = rest) {
        const uint32_t code = scan_next(&rest);
        if (code == 0 || (depth == 0 && is_stop(code, stops)))
            return (Slice){start, text->start};
        depth += code == '(';
        depth -= code == ')' && depth > 0;
    }
}

Slice scan_name(Slice *text) {
    const char *start = text->start;
    for (uint32_t code; (code = scan_peek(*text)) < 0x80 && (isalnum((int)code) || code == '_');)
        scan_next(text);
    return (Slice){start, text->start};
}

bool scan_begins_name(Slice text) {
    const uint32_t code = scan_peek(text);
    return code < 0x80 && (isalpha((int)code) || code == '_');
}

bool scan_quoted(Slice *text, char **out, Problem *problem) {
    for (; !slice_is_empty(*text); *(*out)++ = *text->start++)
        if (*text->start == '"' && (++text->start == text->end || *text->start != '"'))
            return true;
    return REFUSE(problem, "a closing double quote is missing");
}

Slice slice_trimmed(Slice text) {
    scan_blanks(&text);
    Slice trimmed = {text.start, text.start};
    while (!slice_is_empty(text))
        if (scan_next(&text) != ' ')
            trimmed.end = text.start;
    return trimmed;
}

bool slice_is(Slice text, const char *word) {
    for (; *word; word++) {
        const uint32_t code = scan_next(&text);
        const uint32_t small = code >= 'A' && code <= 'Z' ? code + ('a' - 'A') : code;
        if (small != (uint32_t)*word && !((*word == '-' || *word == '_') && (code == '-' || code == '_')))
            return false;
    }
    return slice_is_empty(text);
}

int slice_shown(Slice text) {
    Slice rest = text;
    while (!slice_is_empty(rest) && rest.start - text.start < 60)
        scan_next(&rest);
    return (int)(rest.start - text.start);
}

// Room for any double written out in full.
enum { NUMERAL_BYTES = 1200 };

// A sign is part of a numeral only at its start or after the e.
static bool may_follow(uint32_t code, char last) {
    return (code >= '0' && code <= '9') || code == '.' || code == 'e' || code == 'E' ||
           ((code == '-' || code == '+') && (!last || last == 'e' || last == 'E'));
}

// strtod finds the numeral's end in a copy, which is ASCII and lacks the letters of "nan" and "0x1f". The
// program never leaves the C locale.
bool number_scan(Slice *text, real *value) {
    char ascii[NUMERAL_BYTES], *end = ascii, last = '\0';
    Slice rest = *text;
    for (uint32_t code; end + 1 < ascii + sizeof ascii && may_follow(code = scan_next(&rest), last);)
        *end++ = last = (char)code;
    *end = '\0';
    *value = real_from_text(ascii, &end);
    if (end == ascii)
        return false;
    for (const char *taken = ascii; taken < end; taken++)
        scan_next(text);
    if (!scan_take(text, 'f'))
        scan_take(text, 'F');
    return true;
}

bool number_check_size(real value, Problem *problem) {
    if (isnan(value))
        return REFUSE(problem, "NaN is not a number");
    return fabs(value) <= NUMBER_MAX ||
           REFUSE(problem, "%g is too large; the limit is 1e30 in size", (double)value);
}

bool number_parse(Slice text, real *value, Problem *problem) {
    Slice rest = text;
    real divisor = 1;
    if (!number_scan(&rest, value) || (scan_take(&rest, '/') && !number_scan(&rest, &divisor)) ||
        !slice_is_empty(rest))
        return REFUSE(problem, "'%.*s' is not a number; " NUMBER_ADVICE, SHOWN(text));
    if (divisor == 0)
        return REFUSE(problem, "'%.*s' divides by zero", SHOWN(text));
    if (!number_check_size(*value, problem) || !number_check_size(divisor, problem))
        return false;
    *value = *value / divisor + 0.0; // never -0
    return number_check_size(*value, problem);
}

#include "input/shots/wording.h"

#include "base/suggest.h"

#include <ctype.h>
#include <string.h>

// In letters. Up to the first, a name is a symbol such as vx; from the second, it is long.
enum { SYMBOL_MAX = 2, LONG_NAME = 8 };

// Any two letters are close to a symbol, so only a slip within the symbols' own alphabet counts.
static bool is_like_symbol(Slice name, const char *symbol) {
    const char initials[] = {*symbol, (char)toupper((unsigned char)*symbol), '\0'};
    return strspn(name.start, "vwxyzVWXYZ0123456789_") >= slice_length(name) && strpbrk(name.start, initials);
}

bool wording_misspells(Slice name, const char *known) {
    const size_t length = slice_length(name);
    if (strlen(known) <= SYMBOL_MAX ? !is_like_symbol(name, known) : length <= SYMBOL_MAX)
        return false;
    Suggestion suggestion = suggestion_for(name.start, length);
    suggestion_consider(&suggestion, known);
    return suggestion.best && suggestion.distance <= (length < LONG_NAME ? 1 : 2);
}

// Beyond ASCII, all is a letter but what looks like a blank or a mark of ASCII.
static bool is_letter(uint32_t code) {
    return code >= 0x80 || isalpha((int)code);
}

static bool is_capital(uint32_t code) {
    return code >= 'A' && code <= 'Z';
}

// Steps past the next run of letters, which a capital after a small letter ends too. Empty at the end.
static Slice next_word(Slice *text) {
    while (!slice_is_empty(*text) && !is_letter(scan_peek(*text)))
        scan_next(text);
    const char *start = text->start;
    uint32_t before = 'A';
    for (Slice rest = *text;; *text = rest) {
        const uint32_t code = scan_next(&rest);
        if (!is_letter(code) || (is_capital(code) && !is_capital(before)))
            return (Slice){start, text->start};
        before = code;
    }
}

// Among other words, a symbol may be a word itself: "Fecha y hora".
bool wording_qualifies(Slice name, const char *known) {
    bool first = true;
    for (Slice word = next_word(&name), after; !slice_is_empty(word); word = after, first = false) {
        after = next_word(&name);
        if (slice_is(word, known) && (first || slice_is_empty(after) || strlen(known) > SYMBOL_MAX))
            return true;
    }
    return false;
}

static bool is_summary_word(Slice word) {
    static const char *const words[] = {"total",    "totals", "subtotal", "sum",   "sums",  "average",
                                        "averages", "avg",    "mean",     "means", "median"};
    const int initial = tolower((unsigned char)*word.start); // a table may have millions of labels
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (initial == *words[i] && slice_is(word, words[i]))
            return true;
    return false;
}

// The word comes last, or before "of". Elsewhere it describes a shot: "average serve".
bool wording_is_summary(const char *label) {
    Slice rest = {label, label + strcspn(label, "([:")};
    for (Slice word = next_word(&rest), after; !slice_is_empty(word); word = after) {
        after = next_word(&rest);
        if (is_summary_word(word) && (slice_is_empty(after) || slice_is(after, "of")))
            return true;
    }
    return false;
}

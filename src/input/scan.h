// Reading what people type or paste, where many characters look like a blank, a comma or a minus.
#ifndef INPUT_SCAN_H
#define INPUT_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A part of a string.
typedef struct {
    const char *start, *end;
} Slice;

Slice slice_of(const char *text);

// The ASCII character that the first one stands for, or else its own code; 0 at the end.
uint32_t scan_peek(Slice text);

// The same, and steps past it.
uint32_t scan_next(Slice *text);

// Steps past the first character if it stands for this one.
bool scan_take(Slice *text, char wanted);

void scan_blanks(Slice *text);

// Steps past everything up to one of the ASCII characters in `stops`, and returns what it passed.
Slice scan_until(Slice *text, const char *stops);

Slice slice_trimmed(Slice text);

// Whatever the letter case, and with _ for -.
bool slice_is(Slice text, const char *word);

static inline bool slice_is_empty(Slice text) {
    return text.start == text.end;
}

// For quoting the user in a message, with "%.*s".
#define SHOWN(text) (int)((text).end - (text).start < 60 ? (text).end - (text).start : 60), (text).start

#endif

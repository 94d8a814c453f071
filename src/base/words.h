// The user's words: their encoding, which is UTF-8 whatever the locale, and the known name that a misspelt
// one meant.
#ifndef BASE_WORDS_H
#define BASE_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { UTF8_LENGTH_MAX = 4, UTF8_REPLACEMENT = 0xfffd };

// Returns the length in bytes of the first character, or 0 if it is malformed.
size_t utf8_decode(const char *text, uint32_t *code);

// Returns the number of bytes written.
size_t utf8_encode(uint32_t code, char *bytes);

// How many of the first `most` bytes come before a malformed character.
size_t utf8_valid_length(const char *text, size_t most);

// The search for the known name that is nearest to what was typed.
typedef struct {
    const char *typed;
    size_t length;
    const char *best; // NULL while no name is close
    size_t distance;
} Suggestion;

Suggestion suggestion_for(const char *typed, size_t length);

// True if this name is the nearest so far.
bool suggestion_consider(Suggestion *suggestion, const char *name);

#endif

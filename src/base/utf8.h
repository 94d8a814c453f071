// UTF-8, whatever the locale.
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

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
bool utf8_is_valid(const char *text);

#endif

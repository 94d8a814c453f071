#include "base/words.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// By length in bytes: the least code that needs it, and the marker in the first byte.
static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
static const uint32_t marker[] = {0, 0, 0xc0, 0xe0, 0xf0};

size_t utf8_decode(const char *text, uint32_t *code) {
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    if (*code < marker[2])
        return 0;
    size_t length = *code < marker[3] ? 2 : *code < marker[4] ? 3 : 4;
    uint32_t value = *code - marker[length];
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    if (value < least_code[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *code = value;
    return length;
}

size_t utf8_encode(uint32_t code, char *bytes) {
    size_t length = UTF8_LENGTH_MAX;
    while (code < least_code[length])
        length--;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3f));
    bytes[0] = (char)(marker[length] | code);
    return length;
}

size_t utf8_valid_length(const char *text, size_t most) {
    size_t valid = 0, length = 1;
    for (uint32_t code; valid < most && length > 0; valid += length)
        length = (unsigned char)text[valid] < 0x80 ? 1 : utf8_decode(text + valid, &code);
    return valid;
}

enum { WORD_MAX = 32 }; // a longer word gets no suggestion

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool is_same(char typed, char lower_case) {
    return tolower((unsigned char)typed) == lower_case;
}

// Insertions, deletions, replacements and swaps of neighbours (Damerau 1964).
static size_t edit_distance(const char *typed, size_t rows, const char *name, size_t columns) {
    size_t cost[WORD_MAX + 1][WORD_MAX + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t differs = !is_same(typed[i - 1], name[j - 1]);
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differs);
            if (i > 1 && j > 1 && is_same(typed[i - 1], name[j - 2]) && is_same(typed[i - 2], name[j - 1]))
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[rows][columns];
}

Suggestion suggestion_for(const char *typed, size_t length) {
    return (Suggestion){.typed = typed, .length = length, .distance = 2 + length / 5};
}

bool suggestion_consider(Suggestion *suggestion, const char *name) {
    const size_t length = strlen(name);
    if (suggestion->length > WORD_MAX || length > WORD_MAX)
        return false;
    size_t distance = edit_distance(suggestion->typed, suggestion->length, name, length);
    if (suggestion->length > 1 && strncasecmp(suggestion->typed, name, suggestion->length) == 0)
        distance = least(distance, 1); // an abbreviation
    if (distance >= suggestion->distance)
        return false;
    suggestion->best = name;
    suggestion->distance = distance;
    return true;
}

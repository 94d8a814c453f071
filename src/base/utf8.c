#include "base/utf8.h"

#include <string.h>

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

bool utf8_is_valid(const char *text) {
    return text[utf8_valid_length(text, strlen(text))] == '\0';
}

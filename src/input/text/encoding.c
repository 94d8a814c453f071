#include "input/text/encoding.h"

#include "base/utf8.h"

#include <errno.h>
#include <stdlib.h>

// No byte of any of them makes more bytes of UTF-8.
enum { GROWTH_MAX = 3 };

// Without a byte-order mark, UTF-16 shows as a zero in most pairs of bytes, always on the same side.
static Encoding encoding_of(const unsigned char *head, size_t length) {
    if (length >= 2 && head[0] == 0xff && head[1] == 0xfe)
        return ENCODING_UTF16_LITTLE;
    if (length >= 2 && head[0] == 0xfe && head[1] == 0xff)
        return ENCODING_UTF16_BIG;
    size_t little = 0, big = 0;
    for (size_t i = 0; i + 1 < length; i += 2) {
        if (head[i] == 0 && head[i + 1] == 0)
            return ENCODING_BYTES;
        little += head[i + 1] == 0;
        big += head[i] == 0;
    }
    return little > length / 4 ? ENCODING_UTF16_LITTLE
           : big > length / 4  ? ENCODING_UTF16_BIG
                               : ENCODING_BYTES;
}

Decoder decoder_for(const unsigned char *head, size_t length) {
    return (Decoder){.encoding = encoding_of(head, length)};
}

void decoder_close(Decoder *decoder) {
    if (decoder->open)
        iconv_close(decoder->converter);
    free(decoder->spare.items);
    *decoder = (Decoder){0};
}

static bool open_converter(Decoder *decoder, Problem *problem) {
    static const char *const names[] = {"WINDOWS-1252", "UTF-16LE", "UTF-16BE"};
    decoder->converter = iconv_open("UTF-8", names[decoder->encoding]);
    decoder->open = (intptr_t)decoder->converter != -1;
    return decoder->open || FAIL(problem, "cannot read %s: %s", names[decoder->encoding], strerror(errno));
}

// Text that is not valid may be only a comment, so it is no error: half a character of UTF-16 is replaced, or
// dropped where a line was cut after it, and a byte that Windows-1252 lacks is the control of that number.
// Returns the end of the output.
static char *convert(const Decoder *decoder, char *in, size_t length, char *out) {
    size_t room = GROWTH_MAX * length;
    while (length > 0 && iconv(decoder->converter, &in, &length, &out, &room) == (size_t)-1) {
        if (errno == EINVAL && length == 2)
            break;
        const size_t unit = length > 1 ? decoder_unit(decoder) : 1;
        out += utf8_encode(decoder->encoding == ENCODING_BYTES ? (unsigned char)*in : UTF8_REPLACEMENT, out);
        in += unit;
        length -= unit;
    }
    return out;
}

// A line of UTF-8 may end in a comment that is not.
static char *convert_stray_bytes(const Decoder *decoder, char *in, char *out) {
    while (*in) {
        uint32_t code;
        const size_t length = utf8_decode(in, &code);
        out = length > 0 ? out + utf8_encode(code, out) : convert(decoder, in, 1, out);
        in += length > 0 ? length : 1;
    }
    return out;
}

bool decoder_convert(Decoder *decoder, Characters *line, Problem *problem) {
    if (decoder->encoding == ENCODING_BYTES && utf8_is_valid(line->items))
        return true;
    if (!decoder->open && !open_converter(decoder, problem))
        return false;
    ARRAY_RESERVE(decoder->spare, GROWTH_MAX * line->count + 1);
    Characters converted = decoder->spare;
    char *end = decoder->encoding == ENCODING_BYTES
                    ? convert_stray_bytes(decoder, line->items, converted.items)
                    : convert(decoder, line->items, line->count, converted.items);
    *end = '\0';
    converted.count = (size_t)(end - converted.items);
    decoder->spare = *line;
    *line = converted;
    return true;
}

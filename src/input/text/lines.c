#include "input/text/lines.h"

#include "base/utf8.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BYTE_ORDER_MARK = 0xfeff, DOS_END_OF_FILE = 0x1a };

// The start that tells the kind of a file. Of a stream, only a few bytes are waited for.
enum { TELLING_BYTES = 512, TELLING_BYTES_MIN = 4 };

// Without a byte-order mark, UTF-16 shows as a zero in most pairs of bytes, always on the same side.
static Encoding detect_encoding(const unsigned char *head, size_t length) {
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

// Takes what there is, where fread would wait for a pipe to fill the count. Only a file in memory, which has
// no descriptor, goes through fread.
static size_t read_some(Text *text, unsigned char *bytes, size_t count) {
    const int descriptor = fileno(text->file);
    if (text->ended)
        return 0;
    ssize_t got;
    do
        got = descriptor < 0 ? (ssize_t)fread(bytes, 1, count, text->file) : read(descriptor, bytes, count);
    while (got < 0 && errno == EINTR);
    text->error = got < 0 ? errno : 0;
    text->ended = got <= 0;
    return text->ended ? 0 : (size_t)got;
}

void text_open(Text *text, FILE *file, const char *name) {
    *text = (Text){.file = file, .name = name};
    while (text->head_length < TELLING_BYTES_MIN && !text->ended)
        text->head_length +=
            read_some(text, text->head + text->head_length, TELLING_BYTES - text->head_length);
    text->encoding = detect_encoding(text->head, text->head_length);
}

bool text_is_binary(const Text *text) {
    return text->encoding == ENCODING_BYTES && memchr(text->head, 0, text->head_length);
}

bool text_check_error(const Text *text, Problem *problem) {
    return !text->error || FAIL(problem, "cannot read %s: %s", text->name, strerror(text->error));
}

void text_close(Text *text) {
    free(text->line.items);
    text->line.items = NULL;
}

static bool refill(Text *text) {
    text->head_used = 0;
    text->head_length = read_some(text, text->head, sizeof text->head);
    return text->head_length > 0;
}

static inline int next_byte(Text *text) {
    return text->head_used < text->head_length || refill(text) ? text->head[text->head_used++] : EOF;
}

size_t text_read_bytes(Text *text, unsigned char *bytes, size_t count) {
    size_t got = 0;
    while (got < count && (text->head_used < text->head_length || refill(text))) {
        const size_t left = text->head_length - text->head_used,
                     part = left < count - got ? left : count - got;
        memcpy(bytes + got, text->head + text->head_used, part);
        text->head_used += part;
        got += part;
    }
    return got;
}

static bool holds_a_line(const Text *text) {
    // No more than this may be left of the last line's ending.
    const size_t ending = !text->after_return ? 0 : text->encoding == ENCODING_BYTES ? 1 : 2;
    for (size_t i = text->head_used + ending; i < text->head_length; i++)
        if (text->head[i] == '\n' || text->head[i] == '\r')
            return true;
    return false;
}

// What has arrived may be only the start of a line, so it is read to see.
bool text_is_ready(Text *text) {
    struct pollfd input = {fileno(text->file), POLLIN, 0};
    while (!holds_a_line(text) && !text->ended && text->head_length - text->head_used < sizeof text->head) {
        if (input.fd >= 0 && poll(&input, 1, 0) == 0)
            return false;
        text->head_length -= text->head_used;
        memmove(text->head, text->head + text->head_used, text->head_length);
        text->head_used = 0;
        text->head_length +=
            read_some(text, text->head + text->head_length, sizeof text->head - text->head_length);
    }
    return true;
}

static int32_t next_unit(Text *text) {
    const int first = next_byte(text), second = next_byte(text);
    if (first == EOF || second == EOF)
        return first == EOF ? EOF : UTF8_REPLACEMENT;
    return text->encoding == ENCODING_UTF16_BIG ? first << 8 | second : second << 8 | first;
}

// A byte, or a whole character of UTF-16.
static int32_t next_code(Text *text) {
    if (text->encoding == ENCODING_BYTES)
        return next_byte(text);
    const int32_t high = next_unit(text);
    if (high < 0xd800 || high > 0xdfff)
        return high;
    const int32_t low = high < 0xdc00 ? next_unit(text) : 0;
    if (low >= 0xdc00 && low <= 0xdfff)
        return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
    return low == '\n' || low == '\r' ? low : UTF8_REPLACEMENT;
}

static uint32_t from_windows_1252(unsigned char byte) {
    static const uint16_t from_0x80[32] = {0x20ac, 0x81,   0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021,
                                           0x2c6,  0x2030, 0x160,  0x2039, 0x152,  0x8d,   0x17d,  0x8f,
                                           0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014,
                                           0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0x9d,   0x17e,  0x178};
    return byte >= 0x80 && byte < 0xa0 ? from_0x80[byte - 0x80] : byte;
}

// Only the stray bytes: a line of UTF-8 may end in a comment that is not.
static bool recode_stray_bytes(Text *text) {
    const size_t capacity = 3 * text->line.count + 1;
    char *recoded = malloc(capacity);
    if (!recoded)
        return false;
    size_t count = 0;
    for (const char *at = text->line.items; *at;) {
        uint32_t code;
        const size_t length = utf8_decode(at, &code);
        count += utf8_encode(length ? code : from_windows_1252((unsigned char)*at), recoded + count);
        at += length ? length : 1;
    }
    recoded[count] = '\0';
    free(text->line.items);
    text->line.items = recoded;
    text->line.count = count;
    text->line.capacity = capacity;
    return true;
}

static bool fill_line(Text *text, int32_t code, Problem *problem) {
    for (text->line.count = 0;; code = next_code(text)) {
        if (text->line.count + UTF8_LENGTH_MAX >= text->line.capacity &&
            !ARRAY_RESERVE(text->line, text->line.count + UTF8_LENGTH_MAX + 1))
            return OUT_OF_MEMORY(problem);
        if (code == EOF || code == '\n' || code == '\r')
            break;
        if (code == 0)
            return REFUSE(problem, "this is a binary file, not text; text is UTF-8, UTF-16 or Windows-1252");
        if (text->encoding == ENCODING_BYTES)
            text->line.items[text->line.count++] = (char)code;
        else
            text->line.count += utf8_encode((uint32_t)code, text->line.items + text->line.count);
        if (text->line.count > LINE_BYTES_MAX)
            return REFUSE(problem, "the line is longer than the limit of 16 MiB; break it up");
    }
    text->after_return = code == '\r';
    if (code == EOF && text->line.count > 0 && text->line.items[text->line.count - 1] == DOS_END_OF_FILE)
        text->line.count--;
    text->line.items[text->line.count] = '\0';
    return utf8_is_valid(text->line.items) || recode_stray_bytes(text) || OUT_OF_MEMORY(problem);
}

// Also on later lines, where files have been joined.
static void drop_byte_order_mark(Text *text) {
    uint32_t code;
    const size_t length = utf8_decode(text->line.items, &code);
    if (code != BYTE_ORDER_MARK)
        return;
    text->line.count -= length;
    memmove(text->line.items, text->line.items + length, text->line.count + 1);
}

ReadResult text_read_line(Text *text, Problem *problem) {
    int32_t code = next_code(text);
    if (code == '\n' && text->after_return)
        code = next_code(text);
    text->line_number += code != EOF;
    const bool ok = code == EOF || fill_line(text, code, problem) ||
                    LOCATE(problem, "%s:%zu", text->name, text->line_number);
    if (!text_check_error(text, problem) || !ok)
        return READ_PROBLEM;
    if (code == EOF)
        return READ_END;
    drop_byte_order_mark(text);
    return READ_ONE;
}

bool text_read_lines(Text *text, LineReader reader, void *context, Problem *problem) {
    ReadResult result;
    while ((result = text_read_line(text, problem)) == READ_ONE)
        if (!reader(context, text->line.items, problem))
            return LOCATE(problem, "%s:%zu", text->name, text->line_number);
    return result == READ_END;
}

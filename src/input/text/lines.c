#include "input/text/lines.h"

#include "base/stream.h"
#include "base/utf8.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>

// No byte of any of them makes more bytes of UTF-8.
enum { GROWTH_MAX = 3 };

enum { BYTE_ORDER_MARK = 0xfeff, DOS_END_OF_FILE = 0x1a };

// The start that tells the kind of a file. Of a stream, only a few bytes are waited for.
enum { TELLING_BYTES = 512, TELLING_BYTES_MIN = 4 };

// In bytes.
static inline size_t unit_size(const Text *text) {
    return text->encoding == ENCODING_BYTES ? 1 : 2;
}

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

static bool open_converter(Text *text, Problem *problem) {
    static const char *const names[] = {"WINDOWS-1252", "UTF-16LE", "UTF-16BE"};
    text->converter = iconv_open("UTF-8", names[text->encoding]);
    text->has_converter = (intptr_t)text->converter != -1;
    return text->has_converter || FAIL(problem, "cannot read %s: %s", names[text->encoding], strerror(errno));
}

// Text that is not valid may be only a comment, so it is no error: half a character of UTF-16 is replaced, or
// dropped where a line was cut after it, and a byte that Windows-1252 lacks is the control of that number.
// Returns the end of the output.
static char *convert(const Text *text, char *in, size_t length, char *out) {
    size_t room = GROWTH_MAX * length;
    while (length > 0 && iconv(text->converter, &in, &length, &out, &room) == (size_t)-1) {
        if (errno == EINVAL && length == 2)
            break;
        const size_t unit = length > 1 ? unit_size(text) : 1;
        out += utf8_encode(text->encoding == ENCODING_BYTES ? (unsigned char)*in : UTF8_REPLACEMENT, out);
        in += unit;
        length -= unit;
    }
    return out;
}

// A line of UTF-8 may end in a comment that is not.
static char *convert_stray_bytes(const Text *text, char *in, char *out) {
    while (*in) {
        uint32_t code;
        const size_t length = utf8_decode(in, &code);
        out = length > 0 ? out + utf8_encode(code, out) : convert(text, in, 1, out);
        in += length > 0 ? length : 1;
    }
    return out;
}

// Turns a line into UTF-8. Before and after, a zero byte follows it.
static bool convert_line(Text *text, Problem *problem) {
    Characters *line = &text->line;
    if (text->encoding == ENCODING_BYTES && utf8_is_valid(line->items))
        return true;
    if (!text->has_converter && !open_converter(text, problem))
        return false;
    ARRAY_RESERVE(text->spare, GROWTH_MAX * line->count + 1);
    Characters converted = text->spare;
    char *end = text->encoding == ENCODING_BYTES ? convert_stray_bytes(text, line->items, converted.items)
                                                 : convert(text, line->items, line->count, converted.items);
    *end = '\0';
    converted.count = (size_t)(end - converted.items);
    text->spare = *line;
    *line = converted;
    return true;
}

// Takes what there is, where fread would wait for a pipe to fill the count. Only a file in memory, which has
// no descriptor, goes through fread.
static size_t read_some(Text *text, unsigned char *bytes, size_t count) {
    const int descriptor = fileno(text->file);
    if (text->ended)
        return 0;
    const ssize_t got =
        descriptor < 0 ? (ssize_t)fread(bytes, 1, count, text->file) : stream_read(descriptor, bytes, count);
    text->error = got < 0 ? errno : 0;
    text->ended = got <= 0;
    return text->ended ? 0 : (size_t)got;
}

void text_open(Text *text, FILE *file, const char *name, bool warns) {
    *text = (Text){.file = file, .name = name, .warns = warns};
    while (text->head_length < TELLING_BYTES_MIN && !text->ended)
        text->head_length +=
            read_some(text, text->head + text->head_length, TELLING_BYTES - text->head_length);
    text->encoding = encoding_of(text->head, text->head_length);
}

void text_warn(const Text *text, size_t line_number, const char *format, ...) {
    Problem warning; // which masks the control characters in the user's text
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.text, sizeof warning.text, format, arguments);
    va_end(arguments);
    warning.status = STATUS_DONE;
    if (line_number > 0)
        problem_prefix(&warning, "%s:%zu", text->name, line_number);
    else
        problem_prefix(&warning, "%s", text->name);
    if (text->warns)
        stream_say("warning: %s", warning.text);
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
    if (text->has_converter)
        iconv_close(text->converter);
    free(text->spare.items);
    text->spare = (Characters){0};
    text->has_converter = false;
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
    const size_t ending = text->after_return ? unit_size(text) : 0;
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

// Adds the next code unit to the line, which has room, and returns it.
// A file that ends within a unit gives the replacement character.
static inline int take_unit(Text *text) {
    const Encoding encoding = text->encoding;
    int unit = 0;
    for (size_t i = 0; i < unit_size(text); i++) {
        const int byte = next_byte(text);
        if (byte == EOF)
            return i == 0 ? EOF : UTF8_REPLACEMENT;
        text->line.items[text->line.count++] = (char)byte;
        unit = encoding == ENCODING_UTF16_BIG ? unit << 8 | byte : unit | byte << 8 * i;
    }
    return unit;
}

// Reads up to the line's ending, as the file has it. `*any` is false at the end of the file.
static bool read_raw_line(Text *text, bool *any, Problem *problem) {
    const size_t unit_bytes = unit_size(text);
    Characters *line = &text->line;
    for (line->count = 0;; text->after_return = false) {
        if (line->count + unit_bytes >= line->capacity)
            ARRAY_RESERVE(*line, line->count + unit_bytes + 1);
        const int unit = take_unit(text);
        const bool ends = unit == '\n' || unit == '\r';
        line->count -= ends ? unit_bytes : 0;
        if (unit == '\n' && text->after_return)
            continue;
        if (ends || unit == EOF) {
            text->after_return = unit == '\r';
            line->items[line->count] = '\0';
            *any = ends || line->count > 0;
            return true;
        }
        if (unit == 0)
            return REFUSE(problem, "this is a binary file, not text; text is UTF-8, UTF-16 or Windows-1252");
        if (line->count > LINE_BYTES_MAX * unit_bytes)
            return REFUSE(problem, "the line is longer than the limit of 16 MiB; break it up");
    }
}

static void drop_dos_end_of_file(Characters *line) {
    if (line->count > 0 && line->items[line->count - 1] == DOS_END_OF_FILE)
        line->items[--line->count] = '\0';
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
    bool any = true;
    const bool ok = (read_raw_line(text, &any, problem) && convert_line(text, problem)) ||
                    LOCATE(problem, "%s:%zu", text->name, text->line_number + 1);
    if (!text_check_error(text, problem) || !ok)
        return READ_PROBLEM;
    if (!any)
        return READ_END;
    text->line_number++;
    if (text->ended && text->head_length == 0)
        drop_dos_end_of_file(&text->line);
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

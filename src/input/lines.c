#include "input/lines.h"

#include "base/words.h"

#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <strings.h>
#include <sys/stat.h>

// No byte of any encoding makes more bytes of UTF-8.
enum { GROWTH_MAX = 3 };

// The start of a file tells its kind. Of a stream, only the first few bytes are waited for.
enum { START_BYTES = 512, START_BYTES_MIN = 4, BLOCK_BYTES = 4096 };

enum { DOS_END_OF_FILE = 0x1a };
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

// Formats that no reader takes, but that people try.

// The `start` of a binary format is its first bytes, and that of a text format is for text_begins_with.
// Where formats begin alike, the extension or a word near the start tells them apart.
typedef struct {
    const char *name, *start, *extension, *word;
} Signature;

// clang-format off
static const Signature formats[] = {
    {"a 3MF mesh",                   "PK\3\4",           ".3mf",  "3D/"},
    {"a spreadsheet",                "PK\3\4",           ".xlsx", "xl/"},
    {"a compressed file (zip)",      "PK\3\4",           NULL,    NULL},
    {"a compressed file (gzip)",     "\x1f\x8b",         NULL,    NULL},
    {"a compressed file (bzip2)",    "BZh",              NULL,    NULL},
    {"a compressed file (xz)",       "\xfd" "7zXZ",      NULL,    NULL},
    {"a compressed file (zstd)",     "\x28\xb5\x2f\xfd", NULL,    NULL},
    {"a compressed file (lz4)",      "\x04\x22\x4d\x18", NULL,    NULL},
    {"a compressed file (7z)",       "7z\xbc\xaf",       NULL,    NULL},
    {"a compressed file (rar)",      "Rar!",             NULL,    NULL},
    {"a glTF mesh",                  "glTF",             NULL,    NULL},
    {"an FBX mesh",                  "Kaydara FBX",      NULL,    NULL},
    {"a USD mesh",                   "PXR-USDC",         NULL,    NULL},
    {"a Blender file",               "BLENDER",          ".blend", "-v"},
    {"a PNG picture",                "\x89PNG",          NULL,    NULL},
    {"a JPEG picture",               "\xff\xd8\xff",     NULL,    NULL},
    {"a PDF file",                   "%PDF",             NULL,    NULL},
    {"a PLY mesh",                   "ply",              ".ply",  "format "},
    {"an OFF mesh",                  "off",              ".off",  "OFF\n"},
    {"an FBX mesh",                  ";fbx",             NULL,    NULL},
    {"a USD mesh",                   "#usda",            NULL,    NULL},
    {"a VRML mesh",                  "#vrml",            NULL,    NULL},
    {"a STEP model",                 "iso-10303",        NULL,    NULL},
    {"a glTF mesh",                  "{",                ".gltf", "\"asset\""},
    {"a JSON file",                  "{",                NULL,    NULL},
    {"an SVG picture",               "<",                ".svg",  "<svg"},
    {"a COLLADA mesh",               "<",                ".dae",  "<COLLADA"},
    {"an XML file",                  "<",                NULL,    NULL},
};
// clang-format on

bool has_extension(const char *name, const char *extension) {
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool text_begins_with(const Text *text, const char *letters) {
    for (size_t i = 0; i < text->head_length && *letters; i++)
        if (text->head[i] > ' ' && text->head[i] < 0x80 && tolower(text->head[i]) != *letters++)
            return false;
    return !*letters;
}

static bool has_bytes_at(const Text *text, size_t place, const char *bytes) {
    return place + strlen(bytes) <= text->head_length &&
           memcmp(text->head + place, bytes, strlen(bytes)) == 0;
}

static const char *foreign_format(const Text *text) {
    for (const Signature *format = formats; format < formats + sizeof formats / sizeof *formats; format++) {
        if (!has_bytes_at(text, 0, format->start) && !text_begins_with(text, format->start))
            continue;
        if (!format->extension || has_extension(text->name, format->extension))
            return format->name;
        for (size_t place = 0; place < text->head_length; place++)
            if (has_bytes_at(text, place, format->word))
                return format->name;
    }
    return NULL;
}

const char *level_recipe(const char *name, const char *content) {
    if (has_extension(name, ".svg") || strstr(content, "<svg"))
        return "see \"A level from Inkscape\" in bounce-recipes(7)";
    const bool is_map = has_extension(name, ".tmx") || has_extension(name, ".tmj") ||
                        has_extension(name, ".json") || strstr(content, "<map ") ||
                        strstr(content, "\"layers\"");
    return is_map ? "see \"A level from Tiled\" in bounce-recipes(7)" : NULL;
}

// Reading.

// Adds what the file has, where fread would wait for a pipe to fill the count. Only a file in memory, which
// has no descriptor, goes through fread. A zero follows the bytes, to stop utf8_decode.
static void read_more(Text *text, size_t most) {
    array_reserve(&text->head, &text->head_capacity, text->head_length + most + 1, 1);
    if (text->head_used > 0) {
        memmove(text->head, text->head + text->head_used, text->head_length -= text->head_used);
        text->searched -= text->head_used;
        text->head_used = 0;
    }
    unsigned char *end = text->head + text->head_length;
    const int descriptor = fileno(text->file);
    const ssize_t got =
        descriptor < 0 ? (ssize_t)fread(end, 1, most, text->file) : stream_read(descriptor, end, most);
    text->error = got < 0 ? errno : 0;
    text->ended = got <= 0;
    text->head_length += text->ended ? 0 : (size_t)got;
    text->head[text->head_length] = 0;
}

// Without a byte-order mark, UTF-16 shows as a zero in most pairs of bytes, always on the same side.
static Encoding encoding_of(const unsigned char *start, size_t length) {
    if (length >= 2 && start[0] == 0xff && start[1] == 0xfe)
        return ENCODING_UTF16_LITTLE;
    if (length >= 2 && start[0] == 0xfe && start[1] == 0xff)
        return ENCODING_UTF16_BIG;
    size_t little = 0, big = 0;
    for (size_t i = 0; i + 1 < length; i += 2) {
        if (start[i] == 0 && start[i + 1] == 0)
            return ENCODING_BYTES;
        little += start[i + 1] == 0;
        big += start[i] == 0;
    }
    return little > length / 4 ? ENCODING_UTF16_LITTLE
           : big > length / 4  ? ENCODING_UTF16_BIG
                               : ENCODING_BYTES;
}

void text_open(Text *text, FILE *file, const char *name, bool warns) {
    *text = (Text){.file = file, .name = name, .warns = warns};
    while (text->head_length < START_BYTES_MIN && !text->ended)
        read_more(text, START_BYTES - text->head_length);
    struct stat status;
    text->size = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) ? (double)status.st_size : -1;
    text->encoding = encoding_of(text->head, text->head_length);
    text->is_binary = text->encoding == ENCODING_BYTES && memchr(text->head, 0, text->head_length);
    text->foreign = foreign_format(text);
    text->recipe = text->foreign ? level_recipe(name, (const char *)text->head) : NULL;
}

void text_close(Text *text) {
    free(text->head);
    free(text->line.items);
    if (text->has_converter)
        iconv_close(text->converter);
}

void text_warn(const Text *text, size_t line_number, const char *format, ...) {
    Problem warning = {STATUS_DONE, ""}; // which masks the control characters in the user's text
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.text, sizeof warning.text, format, arguments);
    va_end(arguments);
    if (line_number > 0)
        problem_prefix(&warning, "%s:%zu", text->name, line_number);
    else
        problem_prefix(&warning, "%s", text->name);
    if (text->warns)
        stream_say("warning: %s", warning.text);
}

bool text_check_error(const Text *text, Problem *problem) {
    return !text->error || FAIL(problem, "cannot read %s: %s", text->name, strerror(text->error));
}

const unsigned char *text_read_bytes(Text *text, size_t count) {
    while (text->head_length - text->head_used < count) {
        if (text->ended)
            return NULL;
        read_more(text, BLOCK_BYTES);
    }
    text->searched = text->head_used += count;
    return text->head + text->head_used - count;
}

// The bytes in a code unit.
static size_t unit_size(const Text *text) {
    return text->encoding == ENCODING_BYTES ? 1 : 2;
}

// The code unit at a place in what has been read ahead, or EOF.
static inline int unit_at(const Text *text, size_t place) {
    const unsigned char *bytes = text->head + place;
    return place + unit_size(text) > text->head_length ? EOF
           : text->encoding == ENCODING_BYTES          ? bytes[0]
           : text->encoding == ENCODING_UTF16_BIG      ? bytes[0] << 8 | bytes[1]
                                                       : bytes[1] << 8 | bytes[0];
}

static bool is_too_long(const Text *text) {
    return text->searched - text->head_used > LINE_BYTES_MAX * unit_size(text);
}

// Searches on for the end of the next line, or for a zero. False if more must be read first.
static bool holds_a_line(Text *text) {
    int unit = unit_at(text, text->searched);
    if (text->after_return && unit == '\n')
        text->searched = text->head_used += unit_size(text);
    text->after_return &= unit == EOF;
    while ((unit = unit_at(text, text->searched)) > 0 && unit != '\n' && unit != '\r')
        text->searched += unit_size(text);
    return unit != EOF || text->ended || is_too_long(text);
}

bool text_is_ready(Text *text) {
    struct pollfd input = {fileno(text->file), POLLIN, 0};
    for (; !holds_a_line(text); read_more(text, BLOCK_BYTES))
        if (input.fd >= 0 && poll(&input, 1, 0) == 0)
            return false;
    return true;
}

// Adds the bytes to the line, which has room, through iconv. Text that is not valid may be only a comment, so
// it is no error: half a character of UTF-16 is replaced, or dropped where a line was cut after it, and a
// byte that Windows-1252 lacks is the control of that number.
static bool convert(Text *text, char *in, size_t length, Problem *problem) {
    static const char *const names[] = {"WINDOWS-1252", "UTF-16LE", "UTF-16BE"};
    if (!text->has_converter &&
        (intptr_t)(text->converter = iconv_open("UTF-8", names[text->encoding])) == -1)
        return FAIL(problem, "cannot read %s: %s", names[text->encoding], strerror(errno));
    text->has_converter = true;
    char *out = text->line.items + text->line.count;
    size_t room = GROWTH_MAX * length;
    while (length > 0 && iconv(text->converter, &in, &length, &out, &room) == (size_t)-1) {
        if (errno == EINVAL && length == 2)
            break;
        const size_t unit = length > 1 ? unit_size(text) : 1;
        out += utf8_encode(text->encoding == ENCODING_BYTES ? (unsigned char)*in : UTF8_REPLACEMENT, out);
        in += unit;
        length -= unit;
    }
    text->line.count = (size_t)(out - text->line.items);
    return true;
}

// Makes `line` of the bytes. A line of UTF-8 may end in a comment that is not, so there each stray byte is
// converted by itself.
static bool decode(Text *text, char *in, size_t length, Problem *problem) {
    ARRAY_RESERVE(text->line, GROWTH_MAX * length + 1);
    text->line.count = 0;
    if (text->encoding != ENCODING_BYTES)
        return convert(text, in, length, problem);
    for (size_t size; length > 0; in += size, length -= size) {
        size = utf8_valid_length(in, length);
        memcpy(text->line.items + text->line.count, in, size);
        text->line.count += size;
        if (size < length && !convert(text, in + size++, 1, problem))
            return false;
    }
    return true;
}

// Takes the line that holds_a_line has found. A byte-order mark may begin any line of files that were joined.
static bool take_line(Text *text, Problem *problem) {
    const int ending = unit_at(text, text->searched);
    if (is_too_long(text))
        return REFUSE(problem, "the line is longer than the limit of 16 MiB; break it up");
    if (ending == 0)
        return REFUSE(problem, "this is a binary file, not text; text is UTF-8, UTF-16 or Windows-1252");
    const size_t end = ending == EOF ? text->head_length : text->searched, mark = strlen(BYTE_ORDER_MARK);
    if (!decode(text, (char *)text->head + text->head_used, end - text->head_used, problem))
        return false;
    text->searched = text->head_used = ending == EOF ? end : end + unit_size(text);
    text->after_return = ending == '\r';
    char *line = text->line.items;
    if (ending == EOF && text->line.count > 0 && line[text->line.count - 1] == DOS_END_OF_FILE)
        text->line.count--;
    line[text->line.count] = '\0';
    if (strncmp(line, BYTE_ORDER_MARK, mark) == 0)
        memmove(line, line + mark, (text->line.count -= mark) + 1);
    return true;
}

ReadResult text_read_line(Text *text, Problem *problem) {
    while (!holds_a_line(text))
        read_more(text, BLOCK_BYTES);
    if (!text_check_error(text, problem))
        return READ_PROBLEM;
    if (text->head_used == text->head_length)
        return READ_END;
    text->line_number++;
    const bool ok = take_line(text, problem) || LOCATE(problem, "%s:%zu", text->name, text->line_number);
    return ok ? READ_ONE : READ_PROBLEM;
}

bool text_read_lines(Text *text, LineReader reader, void *context, Problem *problem) {
    ReadResult result;
    while ((result = text_read_line(text, problem)) == READ_ONE)
        if (!reader(context, text->line.items, problem))
            return LOCATE(problem, "%s:%zu", text->name, text->line_number);
    return result == READ_END;
}

// Text files as people save them, read as lines of UTF-8.
#ifndef INPUT_LINES_H
#define INPUT_LINES_H

#include "base/memory.h"
#include "base/problem.h"

#include <iconv.h>
#include <stdio.h>

// ENCODING_BYTES is UTF-8 where that is valid, and else Windows-1252.
typedef enum { ENCODING_BYTES, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } Encoding;

enum { LINE_BYTES_MAX = 16 << 20 };

typedef struct {
    FILE *file;
    const char *name;
    bool warns;
    double size;    // in bytes, or -1 unless it is a regular file
    bool is_binary; // judged by its start
    // What it seems to be if no reader takes that, such as "a PLY mesh"; or NULL. This only explains why a
    // reader failed, since a valid file may begin with anything.
    const char *foreign;
    const char *recipe;  // its level_recipe, if it is foreign; or NULL
    unsigned char *head; // read ahead; at first, to tell what kind of file it is
    size_t head_length, head_used, head_capacity;
    size_t searched; // the place in the head up to which the next line has no ending
    bool ended;
    int error; // the errno that ended it, or 0
    Encoding encoding;
    bool has_converter; // it is opened when a line first needs it
    iconv_t converter;
    bool after_return; // a line feed now belongs to the line before
    size_t line_number;
    ARRAY(char) line;
} Text;

// What messages call the file.
static inline const char *text_name(const char *path) {
    return path[0] == '-' && !path[1] ? "(standard input)" : path;
}

// The file stays the caller's to close. Nothing may have been read from it.
void text_open(Text *text, FILE *file, const char *name, bool warns);
void text_close(Text *text);

// A warning about that line, or for line 0 about the whole file.
void text_warn(const Text *text, size_t line_number, const char *format, ...) PRINTF_LIKE(3);

// Fails if it was an error that ended the reading.
bool text_check_error(const Text *text, Problem *problem);

typedef enum { READ_ONE, READ_END, READ_PROBLEM } ReadResult;

// Reads `line`, without its ending.
ReadResult text_read_line(Text *text, Problem *problem);

// False if reading a line would surely have to wait for a writer.
bool text_is_ready(Text *text);

// Hands each line to the reader until it refuses one, and then puts NAME:LINE before its problem.
typedef bool (*LineReader)(void *context, char *line, Problem *problem);
bool text_read_lines(Text *text, LineReader reader, void *context, Problem *problem);

// The next bytes of a binary file, valid until the next call. NULL if fewer are left.
const unsigned char *text_read_bytes(Text *text, size_t count);

// Before any line is read. Ignores blanks, a byte-order mark, the zeros of UTF-16 and letter case.
bool text_begins_with(const Text *text, const char *letters);

// Advice to see the recipe for a level that has this file name or this text; or NULL.
const char *level_recipe(const char *name, const char *content);

// In any letter case.
bool has_extension(const char *name, const char *extension);

#endif

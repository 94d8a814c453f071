// Text files as people save them, read as lines of UTF-8.
#ifndef INPUT_TEXT_H
#define INPUT_TEXT_H

#include "base/array.h"
#include "base/problem.h"

#include <stdint.h>
#include <stdio.h>

enum { LINE_BYTES_MAX = 16 << 20 };

typedef enum { ENCODING_BYTES, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } Encoding;

typedef struct {
    FILE *file;
    const char *name;
    unsigned char head[512]; // read ahead, to tell what kind of file it is
    size_t head_length, head_used;
    Encoding encoding;
    bool after_return; // a line feed now belongs to the line before
    size_t line_number;
    ARRAY(char) line;
} Text;

// The file stays the caller's to close.
void text_open(Text *text, FILE *file, const char *name);
void text_close(Text *text);

// Judged by the start of the file.
bool text_is_binary(const Text *text);

// Hands each line, without its ending, to the reader until it refuses one, and then puts NAME:LINE before
// its problem. Bytes that are not UTF-8 are taken as Windows-1252.
typedef bool (*LineReader)(void *context, char *line, Problem *problem);
bool text_read_lines(Text *text, LineReader read, void *context, Problem *problem);

// Raw bytes, for a file that turns out to be binary. Returns how many there were.
size_t text_read_bytes(Text *text, unsigned char *bytes, size_t count);

#endif

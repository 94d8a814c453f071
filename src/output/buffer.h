// Text on its way out, in large pieces.
#ifndef OUTPUT_BUFFER_H
#define OUTPUT_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *start, *at, *end;
    // Takes the text from `start` to `at`. False if no more is wanted.
    bool (*drain)(void *context, const char *text, size_t length);
    void *context;
    bool closed; // since then, text is dropped
} Buffer;

void buffer_flush(Buffer *buffer);

// Where a few bytes can go: no more than the buffer holds. The writer then sets `at`.
static inline char *buffer_room(Buffer *buffer, size_t length) {
    if ((size_t)(buffer->end - buffer->at) < length)
        buffer_flush(buffer);
    return buffer->at;
}

static inline void buffer_put(Buffer *buffer, char byte) {
    *buffer_room(buffer, 1) = byte;
    buffer->at++;
}

static inline void buffer_write(Buffer *buffer, const char *text) {
    char *at = buffer->at;
    for (; *text; *at++ = *text++)
        if (at == buffer->end) {
            buffer->at = at;
            buffer_flush(buffer);
            at = buffer->at;
        }
    buffer->at = at;
}

// A drain for a FILE.
bool drain_to_file(void *file, const char *text, size_t length);

#endif

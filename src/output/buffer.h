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

// For a writer who has got to `at`, and who sets the buffer's when done: where a few more bytes can go.
static inline char *buffer_room(Buffer *buffer, char *at, size_t length) {
    if ((size_t)(buffer->end - at) >= length)
        return at;
    buffer->at = at;
    buffer_flush(buffer);
    return buffer->at;
}

static inline void buffer_put(Buffer *buffer, char byte) {
    buffer->at = buffer_room(buffer, buffer->at, 1);
    *buffer->at++ = byte;
}

static inline void buffer_write(Buffer *buffer, const char *text) {
    char *at = buffer->at;
    for (; *text; *at++ = *text++)
        at = buffer_room(buffer, at, 1);
    buffer->at = at;
}

// A drain for a FILE.
bool drain_to_file(void *file, const char *text, size_t length);

#endif

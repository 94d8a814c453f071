// Text on its way out, in large pieces.
#ifndef OUTPUT_BUFFER_H
#define OUTPUT_BUFFER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

// Takes text from the start of a buffer. False if no more is wanted.
typedef bool (*Drain)(void *context, const char *text, size_t length);

typedef struct {
    char *start, *at, *end;
    Drain drain;
    void *context;
    bool closed;          // since then, text is dropped
    _Atomic size_t whole; // bytes of finished rows, which others may read until they are drained
} Buffer;

static inline Buffer buffer_on(char *text, size_t size, Drain drain, void *context) {
    return (Buffer){text, text, text + size, drain, context, false, 0};
}

void buffer_flush(Buffer *buffer);

// Drains the finished rows, and the start of the next only if that is not enough.
void buffer_make_room(Buffer *buffer, size_t length);

static inline void buffer_end_row(Buffer *buffer) {
    atomic_store_explicit(&buffer->whole, (size_t)(buffer->at - buffer->start), memory_order_release);
}

// For a writer who has got to `at`, and who sets the buffer's when done: where a few more bytes can go.
static inline char *buffer_room(Buffer *buffer, char *at, size_t length) {
    if ((size_t)(buffer->end - at) >= length)
        return at;
    buffer->at = at;
    buffer_make_room(buffer, length);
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

#endif

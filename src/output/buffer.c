#include "output/buffer.h"

#include <string.h>

// Keeps the text after the first `length` bytes. No row counts as whole meanwhile, so none is read twice.
static void drain_first(Buffer *buffer, size_t length) {
    const size_t rest = (size_t)(buffer->at - buffer->start) - length;
    buffer->whole = 0;
    if (!buffer->closed && length > 0)
        buffer->closed = !buffer->drain(buffer->context, buffer->start, length);
    memmove(buffer->start, buffer->start + length, rest);
    buffer->at = buffer->start + rest;
}

void buffer_flush(Buffer *buffer) {
    drain_first(buffer, (size_t)(buffer->at - buffer->start));
}

void buffer_make_room(Buffer *buffer, size_t length) {
    drain_first(buffer, buffer->whole);
    if ((size_t)(buffer->end - buffer->at) < length)
        buffer_flush(buffer);
}

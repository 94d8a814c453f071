#include "output/buffer.h"

#include <stdio.h>

void buffer_flush(Buffer *buffer) {
    if (!buffer->closed && buffer->at > buffer->start)
        buffer->closed = !buffer->drain(buffer->context, buffer->start, (size_t)(buffer->at - buffer->start));
    buffer->at = buffer->start;
}

bool drain_to_file(void *file, const char *text, size_t length) {
    return fwrite(text, 1, length, file) == length && fflush(file) == 0;
}

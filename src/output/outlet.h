// Rows on their way to standard output: gathered in a Buffer, and written by an Outlet so that an interrupt
// falls between two of them.
#ifndef OUTPUT_OUTLET_H
#define OUTPUT_OUTLET_H

#include "base/problem.h"

#include <stdatomic.h>
#include <stdio.h>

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

// The longest that a finished row waits in a buffer.
enum { ROW_DELAY_MICROSECONDS = 20000 };

// It takes the text of one buffer at a time.
typedef struct {
    bool is_file, is_pipe;
    bool quoted_breaks;  // a line break between quotes does not end a row
    _Atomic size_t sent; // of that text, ahead of the rest
    _Atomic int error;   // the errno of the first write that failed
} Outlet;

void outlet_open(Outlet *outlet, bool quoted_breaks);

// False if a write failed. But a reader that has closed the pipe has all that it wants.
bool outlet_verdict(const Outlet *outlet, Problem *problem);

// A Buffer's `drain`.
bool outlet_drain(void *outlet, const char *text, size_t length);

// Writes the finished rows of a buffer that another thread, or the code that a signal stopped, is filling.
bool outlet_catch_up(Outlet *outlet, const Buffer *buffer);

// Until it is called with NULL, a timer catches up with this buffer, which drains to an Outlet. The process
// must have one thread.
void outlet_watch(const Buffer *buffer);

// Other text than rows, which stdio gathers in memory.
typedef struct {
    FILE *file;
    char *text;
    size_t length;
} Draft;

FILE *draft_open(Draft *draft);
void draft_close(Draft *draft); // the caller then frees the text

// Closes it, writes the text to standard output with the verdict of an Outlet, and frees it.
bool draft_send(Draft *draft, Problem *problem);

#endif

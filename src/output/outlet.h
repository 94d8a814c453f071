// Rows on their way to standard output, written so that an interrupt falls between two of them.
#ifndef OUTPUT_OUTLET_H
#define OUTPUT_OUTLET_H

#include "base/problem.h"
#include "output/buffer.h"

#include <stdio.h>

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

// In between, a timer catches up with a buffer that drains to an Outlet. The process must have one thread.
void outlet_start_timer(const Buffer *buffer);
void outlet_stop_timer(void);

// Other text than rows, which stdio gathers in memory.
typedef struct {
    FILE *file;
    char *text;
    size_t length;
} Draft;

FILE *draft_open(Draft *draft);

// Each writes the text and frees it: to standard output, with the verdict of an Outlet, or to standard error.
bool draft_send(Draft *draft, Problem *problem);
void draft_say(Draft *draft);

#endif

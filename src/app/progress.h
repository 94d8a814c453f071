// A bar on standard error, if that is a terminal that the table is not going to and the work is not short.
#ifndef APP_PROGRESS_H
#define APP_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool wanted, shown;
    double start, due;
} Progress;

// From some fixed time.
double seconds_now(void);

Progress progress_begin(void);

// Draws it if it is time to. The total is 0 if it is not known.
void progress_show(Progress *progress, uint64_t done, double total);

// Before anything else goes to the terminal.
void progress_clear(Progress *progress);

#endif

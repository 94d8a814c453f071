// Running bounce and its peers, from the folder that holds the peers.
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "base/problem.h"

// The least wall time of so many runs of a command, whose words are divided by spaces. Its output is dropped.
double best_seconds(int runs, const char *format, ...) PRINTF_LIKE(2);

// Of one run of such a command.
typedef struct {
    double seconds, megabytes;
} Usage;

Usage usage_of(const char *command);

// The numbers on the last line that a shell command prints. NAN where there is none, as for a missing peer.
typedef struct {
    double at[5];
} Printed;

Printed numbers_printed(const char *format, ...) PRINTF_LIKE(1);

#endif

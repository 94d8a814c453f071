// What a command prints as CSV without quotes. It is valid until the next one is read.
#ifndef HARNESS_TABLE_H
#define HARNESS_TABLE_H

#include "harness/shell.h"

#include "base/problem.h"

// The command must succeed without a message. Returns the number of rows below the header.
size_t table_read(const char *format, ...) PRINTF_LIKE(1);

// Rows count from 0.
const char *text_at(size_t row, const char *column);
double number_at(size_t row, const char *column);

#endif

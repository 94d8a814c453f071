// Reading and writing that wait, even on a descriptor with O_NONBLOCK. Other processes share that flag and
// may set it at any time, and stdio then loses text. So nothing is written to stdout or stderr through stdio.
#ifndef BASE_STREAM_H
#define BASE_STREAM_H

#include "base/problem.h"

#include <unistd.h>

ssize_t stream_read(int descriptor, void *bytes, size_t count);

// Returns an error number. A signal handler may call it.
int stream_write(int descriptor, const char *text, size_t length);

// A line on standard error, after "bounce: ".
void stream_say(const char *format, ...) PRINTF_LIKE(1);

#endif

#include "base/problem.h"

#include "base/words.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>

// Messages quote the user's text, which must not steer the terminal.
static void mask_unprintable(char *text) {
    while (*text) {
        uint32_t code;
        size_t length = utf8_decode(text, &code);
        if (length == 0 || code < 0x20 || (code >= 0x7f && code < 0xa0))
            *text++ = '?';
        else
            text += length;
    }
}

void problem_set(Problem *problem, Status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    problem->status = status;
    mask_unprintable(problem->text);
}

void problem_prefix(Problem *problem, const char *format, ...) {
    char place[sizeof problem->text / 4];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    const Problem cause = *problem;
    problem_set(problem, cause.status, "%s: %s", place, cause.text);
}

// After a call that has failed: waits if it would have blocked. True if it should be tried again.
static bool waits_to_retry(int descriptor, short events) {
    if (errno != EAGAIN && errno != EWOULDBLOCK)
        return errno == EINTR;
    return poll(&(struct pollfd){descriptor, events, 0}, 1, -1) >= 0 || errno == EINTR;
}

ssize_t stream_read(int descriptor, void *bytes, size_t count) {
    ssize_t got;
    do
        got = read(descriptor, bytes, count);
    while (got < 0 && waits_to_retry(descriptor, POLLIN));
    return got;
}

int stream_write(int descriptor, const char *text, size_t length) {
    while (length > 0) {
        const ssize_t written = write(descriptor, text, length);
        if (written >= 0)
            text += written, length -= (size_t)written;
        else if (!waits_to_retry(descriptor, POLLOUT))
            return errno;
    }
    return 0;
}

void stream_say(const char *format, ...) {
    char line[2 * sizeof(Problem)] = "bounce: ";
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - length, format, arguments);
    va_end(arguments);
    length = strlen(line);
    line[length] = '\n';
    stream_write(STDERR_FILENO, line, length + 1);
}

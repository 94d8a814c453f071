// What went wrong, on its way up to main, and the streams by which it reaches the user. Each caller that
// knows more about the place adds it in front.
#ifndef BASE_PROBLEM_H
#define BASE_PROBLEM_H

#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#ifdef __GNUC__
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#else
#define PRINTF_LIKE(at)
#endif

// The exit statuses.
typedef enum { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_WRONG = 2, STATUS_MISSED = 3 } Status;

typedef struct {
    Status status;
    char text[2048];
} Problem;

void problem_set(Problem *problem, Status status, const char *format, ...) PRINTF_LIKE(3);
void problem_prefix(Problem *problem, const char *format, ...) PRINTF_LIKE(2);

// Each is false, so that a function can end with `return REFUSE(...)`.
#define REFUSE(problem, ...) (problem_set(problem, STATUS_WRONG, __VA_ARGS__), false)
#define FAIL(problem, ...) (problem_set(problem, STATUS_FAILED, __VA_ARGS__), false)
#define MISS(problem, ...) (problem_set(problem, STATUS_MISSED, __VA_ARGS__), false)
#define CANNOT_OPEN(problem, path, error) FAIL(problem, "cannot open %s: %s", path, strerror(error))
#define LOCATE(problem, ...) (problem_prefix(problem, __VA_ARGS__), false)

// Reading and writing that wait, even on a descriptor with O_NONBLOCK. Other processes share that flag and
// may set it at any time, and stdio then loses text. So nothing is written to stdout or stderr through stdio.

ssize_t stream_read(int descriptor, void *bytes, size_t count);

// Returns an error number. A signal handler may call it.
int stream_write(int descriptor, const char *text, size_t length);

// A line on standard error, after "bounce: ".
void stream_say(const char *format, ...) PRINTF_LIKE(1);

#endif

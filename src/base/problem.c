#include "base/problem.h"

#include "base/utf8.h"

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

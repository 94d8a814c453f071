#include "harness/table.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char text[1 << 20];
static const char *cells[1 << 16];
static size_t width, count;

size_t table_read(const char *format, ...) {
    char command[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    const Outcome *outcome = shell(command);
    cr_assert(outcome->status == 0 && !*outcome->err, "%s: %s", command, outcome->err);
    cr_assert_lt(snprintf(text, sizeof text, "%s", outcome->out), (int)sizeof text);
    width = count = 0;
    for (char *at = text; *at && count < COUNT_OF(cells); *at++ = '\0') {
        cells[count++] = at;
        at += strcspn(at, ",\n");
        width = width == 0 && *at == '\n' ? count : width;
    }
    cr_assert(width > 0 && count % width == 0);
    return width > 0 ? count / width - 1 : 0;
}

const char *text_at(size_t row, const char *column) {
    size_t place = 0;
    while (place < width && strcmp(cells[place], column) != 0)
        place++;
    cr_assert(place < width && (row + 1) * width < count, "no %s in row %zu", column, row);
    return cells[(row + 1) * width + place];
}

double number_at(size_t row, const char *column) {
    return strtod(text_at(row, column), NULL);
}

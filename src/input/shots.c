#include "input/shots.h"

#include "input/number.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

bool shots_open(Shots *shots, FILE *file, const char *name, Names passed_over, Problem *problem) {
    *shots = (Shots){.passed_over = passed_over};
    text_open(&shots->text, file, name);
    if (text_is_binary(&shots->text))
        return REFUSE(problem, "%s:1: this is a binary file, not text; save the table as CSV", name);
    return shots_find_header(shots, problem);
}

void shots_close(Shots *shots) {
    text_close(&shots->text);
    cells_free(&shots->cells);
    free(shots->headings.items);
}

bool shots_locate(const Shots *shots, size_t column, Problem *problem) {
    const int heading = column < shots->headings.count ? shots->headings.items[column] : HEADING_NONE;
    if (heading < PARAMETERS)
        return LOCATE(problem, "%s:%zu: column %zu (%s)", shots->text.name, shots->cells.line_number,
                      column + 1, parameter_names[heading]);
    return LOCATE(problem, "%s:%zu: column %zu", shots->text.name, shots->cells.line_number, column + 1);
}

// Like 1,500: it could be a thousand and a half.
static bool could_be_thousands(Slice cell, char mark) {
    const char *digits = cell.start + (*cell.start == '-' || *cell.start == '+');
    const size_t before = strspn(digits, DIGITS);
    return before >= 1 && before <= 3 && *digits != '0' && digits[before] == mark &&
           strspn(digits + before + 1, DIGITS) == 3 && digits + before + 4 == cell.end;
}

static bool read_number(Shots *shots, Slice cell, double *value, Problem *problem) {
    const size_t length = (size_t)(cell.end - cell.start);
    char *comma = memchr(cell.start, ',', length);
    if (!comma && shots->has_decimal_commas && could_be_thousands(cell, '.'))
        return REFUSE(
            problem,
            "'%.*s' is ambiguous among decimal commas; write it with a comma, or with no mark for thousands",
            SHOWN(cell));
    if (!comma)
        return number_parse(cell, value, problem);
    const bool expected = *shots->divider == ';' || shots->has_decimal_commas;
    if (*shots->divider == ',' || memchr(cell.start, '.', length) ||
        (!expected && could_be_thousands(cell, ',')))
        return REFUSE(problem,
                      "'%.*s' is ambiguous; write a decimal comma as a point, and no mark for thousands",
                      SHOWN(cell));
    shots->has_decimal_commas = true;
    *comma = '.';
    const bool ok = number_parse(cell, value, problem);
    *comma = ',';
    return ok || number_parse(cell, value, problem); // for a message that quotes the cell as it is
}

static bool read_cell(Shots *shots, size_t column, ShotRow *row, Problem *problem) {
    const int heading = column < shots->headings.count ? shots->headings.items[column] : HEADING_NONE;
    const Slice cell = slice_trimmed(shots->cells.at.items[column]);
    if (slice_is_empty(cell) || heading == HEADING_PASSED_OVER)
        return true;
    if (heading == HEADING_NONE)
        return REFUSE(
            problem, "'%.*s' has no name above it in the header%s", SHOWN(cell),
            *shots->divider == ','
                ? "; a comma divides cells, so write a decimal comma as a point, and put a label in quotes"
                : "");
    if (heading == HEADING_LABEL) {
        row->label = shots->cells.at.items[column].start;
        return shots->cells.at.count > 1 || shots->headings.count == 1 ||
               REFUSE(problem,
                      "the row is one cell of text; divide it as the header is divided, or leave it out");
    }
    if (*shots->divider == '\t' && slice_is(cell, "nan"))
        return true; // an empty value of --format tsv
    double value;
    if (!read_number(shots, cell, &value, problem) ||
        !value_check(value, parameter_range((Parameter)heading), problem))
        return false;
    variation_set(&row->values, (Parameter)heading, value);
    return true;
}

static bool read_row(Shots *shots, ShotRow *row, Problem *problem) {
    Cells *cells = &shots->cells;
    bool is_header = false;
    if (shots->may_be_title && !shots_retake_header(shots, problem, &is_header))
        return false;
    if (!cells_split(cells, *shots->divider, problem))
        return shots_locate(shots, cells->at.count, problem);
    shots->may_be_title &= cells->filled == 0;
    if (is_header || cells->filled == 0)
        return true;
    for (size_t column = 0; column < cells->at.count; column++)
        if (!read_cell(shots, column, row, problem))
            return shots_locate(shots, column, problem);
    // So that a row of output, which has both, reads back exactly.
    if ((row->values.given >> PARAMETER_VX & 7) == 7)
        row->values.given &= ~(1U << PARAMETER_SPEED | 1U << PARAMETER_ANGLE);
    row->line_number = cells->line_number;
    return true;
}

ReadResult shots_read(Shots *shots, ShotRow *row, Problem *problem) {
    *row = (ShotRow){0};
    const ReadResult result = cells_read(&shots->cells, &shots->text, shots->divider, problem);
    return result == READ_ONE && !read_row(shots, row, problem) ? READ_PROBLEM : result;
}

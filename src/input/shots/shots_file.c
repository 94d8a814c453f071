#include "input/shots/shots_file.h"

#include "input/shots/header.h"
#include "input/text/foreign.h"
#include "input/text/number.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

bool shots_open(ShotsReader *shots, FILE *file, const char *name, Names passed_over, bool warns,
                Problem *problem) {
    *shots = (ShotsReader){.file.passed_over = passed_over};
    text_open(&shots->file.text, file, name, warns);
    const char *foreign = foreign_format(&shots->file.text);
    const bool ok =
        text_is_binary(&shots->file.text)
            ? REFUSE(problem, "%s:1: this is a binary file, not text; save the table as CSV", name)
            : header_find(&shots->file, problem);
    return ok || (foreign && REFUSE(problem, "%s is %s; save the table as CSV", name, foreign));
}

void shots_close(ShotsReader *shots) {
    text_close(&shots->file.text);
    csv_free(&shots->file.row);
    for (size_t i = 0; i < shots->file.held.count; i++)
        csv_free(&shots->file.held.items[i]);
    free(shots->file.held.items);
    free(shots->file.roles.items);
}

bool shots_are_ready(ShotsReader *shots) {
    return shots->file.next_held < shots->file.held.count || text_is_ready(&shots->file.text);
}

// Like 1,500: it could be a thousand and a half.
static bool could_be_thousands(Slice cell, char mark) {
    if (!scan_take(&cell, '-'))
        scan_take(&cell, '+');
    const size_t before = strspn(cell.start, DIGITS);
    return before >= 1 && before <= 3 && *cell.start != '0' && cell.start[before] == mark &&
           strspn(cell.start + before + 1, DIGITS) == 3 && cell.start + before + 4 == cell.end;
}

// A mark is taken as decimal unless the table also has the other one, or a comma is not to be expected.
static bool check_mark(ShotsReader *shots, Slice cell, bool comma, Problem *problem) {
    DecimalMarks *marks = &shots->marks;
    const bool doubtful = could_be_thousands(cell, comma ? ',' : '.');
    const bool expected = !comma || *shots->file.divider == ';' ||
                          (*shots->file.divider != ',' && (marks->used[comma] || !doubtful));
    if (!expected || (doubtful && marks->used[!comma]))
        return REFUSE(
            problem,
            "'%.*s' is ambiguous; write every number with a decimal point, and no mark for thousands",
            SHOWN(cell));
    if (marks->doubtful[!comma] > 0)
        return REFUSE(
            problem,
            "'%.*s' makes the %s on line %zu ambiguous; write numbers with no mark for thousands, and all with one decimal mark",
            SHOWN(cell), comma ? "point" : "comma", marks->doubtful[!comma]);
    marks->used[comma] = true;
    if (doubtful && marks->doubtful[comma] == 0)
        marks->doubtful[comma] = shots->file.row.line_number;
    return true;
}

static bool read_number(ShotsReader *shots, Slice cell, real *value, Problem *problem) {
    const size_t length = slice_length(cell);
    char *comma = memchr(cell.start, ',', length);
    const bool point = memchr(cell.start, '.', length);
    if (comma && point)
        return REFUSE(problem, "'%.*s' is ambiguous; write it with no mark for thousands", SHOWN(cell));
    if ((comma || point) && !check_mark(shots, cell, comma, problem))
        return false;
    if (!comma)
        return number_parse(cell, value, problem);
    *comma = '.';
    const bool ok = number_parse(cell, value, problem);
    *comma = ',';
    return ok || number_parse(cell, value, problem); // for a message that quotes the cell as it is
}

static const char *advice_on_stray_cell(const ShotsReader *shots, size_t column) {
    if (column < shots->file.roles.count)
        return "name its column shot, or save the table without it (index=False, row.names=FALSE)";
    if (*shots->file.divider != ',')
        return "name its column, or leave it out";
    return "a comma divides cells, so put a label in quotes, and write a decimal comma as a point or put a line sep=; first";
}

static bool read_value(ShotsReader *shots, Parameter parameter, Slice cell, Variation *values,
                       Problem *problem) {
    if (strchr("\t ", *shots->file.divider) && slice_is(cell, "nan"))
        return true; // an empty value of --format tsv
    real value = INFINITY;
    if (!parameter_is_infinite(parameter, cell) && !(read_number(shots, cell, &value, problem) &&
                                                     value_check(value, parameter_range(parameter), problem)))
        return false;
    variation_set(values, parameter, value);
    return true;
}

static bool read_cell(ShotsReader *shots, size_t column, ShotRow *row, Problem *problem) {
    const int role = header_role(&shots->file, column);
    const Slice cell = slice_trimmed(shots->file.row.cells.items[column]);
    row->failed |= role == ROLE_EVENT && slice_is(cell, "error");
    if (slice_is_empty(cell) || role == ROLE_EVENT || role == ROLE_PASSED_OVER)
        return true;
    if (role < PARAMETERS)
        return read_value(shots, (Parameter)role, cell, &row->values, problem);
    if (role == ROLE_NONE)
        return REFUSE(problem, "'%.*s' has no name above it in the header; %s", SHOWN(cell),
                      advice_on_stray_cell(shots, column));
    if (role == ROLE_LABEL)
        row->label = shots->file.row.cells.items[column].start;
    return shots->file.row.cells.count > 1 || shots->file.roles.count == 1 ||
           REFUSE(problem,
                  "the row is one cell of text; divide it as the header is divided, or leave it out");
}

static bool is_empty(const HeadedFile *file) {
    for (size_t column = 0; column < file->row.cells.count; column++) {
        Slice cell = file->row.cells.items[column];
        scan_blanks(&cell);
        if (header_role(file, column) != ROLE_UNKNOWN && !slice_is_empty(cell))
            return false;
    }
    return true;
}

// Such a word may also stand first in the row, under a date or whatever else is there.
static void warn_if_summary(const HeadedFile *file) {
    bool first = true;
    for (size_t column = 0; column < file->row.cells.count; column++) {
        const int role = header_role(file, column);
        const Slice cell = file->row.cells.items[column];
        if ((role == ROLE_LABEL || (first && role > ROLE_LABEL)) && wording_is_summary(cell.start)) {
            text_warn(&file->text, file->row.line_number,
                      "the row '%.*s' is run as a shot; if it sums up the others, leave it out", SHOWN(cell));
            return;
        }
        first &= slice_is_empty(cell);
    }
}

static bool split_row(HeadedFile *file, Problem *problem) {
    const CsvRow *csv = &file->row;
    if (!csv_split(&file->row, *file->divider, problem))
        return header_locate(file, csv->cells.count, problem);
    // Blanks cannot show which cell is the empty one.
    if (*file->divider == ' ' && csv->filled > 0 && csv->cells.count != file->roles.count)
        return REFUSE(
            problem,
            "%s:%zu: the header has %zu names, but this row has %zu cells; between blanks, write NaN for an empty one",
            file->text.name, csv->line_number, file->roles.count, csv->cells.count);
    return true;
}

static bool read_row(ShotsReader *shots, ShotRow *row, Problem *problem) {
    HeadedFile *file = &shots->file;
    bool is_header = false;
    if (file->may_be_title && !header_retake(file, problem, &is_header))
        return false;
    if (is_header || (*file->comment_mark && csv_is_comment(&file->row, file->comment_mark))) {
        file->may_be_title = false;
        return true;
    }
    if (!split_row(file, problem))
        return false;
    file->may_be_title &= file->row.filled == 0;
    for (size_t column = 0; column < file->row.cells.count; column++)
        if (!read_cell(shots, column, row, problem))
            return header_locate(file, column, problem);
    if (is_empty(file))
        return true;
    warn_if_summary(file);
    // So that a row of output, which has both, reads back exactly.
    if ((row->values.given >> PARAMETER_VX & 7) == 7)
        row->values.given &= ~(1U << PARAMETER_SPEED | 1U << PARAMETER_ANGLE | 1U << PARAMETER_HEADING);
    row->line_number = file->row.line_number;
    return true;
}

ReadResult shots_read(ShotsReader *shots, ShotRow *row, Problem *problem) {
    *row = (ShotRow){0};
    const ReadResult result = header_read_row(&shots->file, problem);
    return result == READ_ONE && !read_row(shots, row, problem) ? READ_PROBLEM : result;
}

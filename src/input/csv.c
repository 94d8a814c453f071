#include "input/csv.h"

typedef enum { AT_START, PLAIN, QUOTED, AFTER_QUOTE } Quoting;

static Quoting quoting_after(const char *line, Quoting quoting, const char *dividers) {
    for (Slice rest = slice_of(line); !slice_is_empty(rest);) {
        const char byte = *rest.start;
        const bool blank = scan_next(&rest) == ' ';
        if (quoting == QUOTED)
            quoting = byte == '"' ? AFTER_QUOTE : QUOTED;
        else if (byte == '"' && quoting != PLAIN)
            quoting = QUOTED;
        else if (strchr(dividers, byte))
            quoting = AT_START;
        else if (!blank || quoting != AT_START)
            quoting = PLAIN;
    }
    return quoting;
}

ReadResult csv_read(CsvRow *row, Text *text, const char *dividers, Problem *problem) {
    row->raw.count = 0;
    row->line_number = text->line_number + 1;
    for (Quoting quoting = AT_START;; row->raw.items[row->raw.count++] = '\n') {
        const ReadResult result = text_read_line(text, problem);
        if (result == READ_END && quoting == QUOTED) {
            row->raw.items[row->raw.count] = '\0';
            return READ_ONE; // splitting it tells which cell is open
        }
        if (result != READ_ONE)
            return result;
        if (row->raw.count + text->line.count > LINE_BYTES_MAX) {
            problem_set(
                problem, STATUS_WRONG,
                "%s:%zu: a closing double quote is missing, or the row is longer than the limit of 16 MiB",
                text->name, row->line_number);
            return READ_PROBLEM;
        }
        ARRAY_RESERVE(row->raw, row->raw.count + text->line.count + 2);
        memcpy(row->raw.items + row->raw.count, text->line.items, text->line.count + 1);
        row->raw.count += text->line.count;
        if (quoting == QUOTED || strchr(text->line.items, '"'))
            quoting = quoting_after(text->line.items, quoting, dividers);
        if (quoting != QUOTED)
            return READ_ONE;
    }
}

static bool is_divider(char byte, char divider) {
    return byte == divider || (divider == ' ' && byte == '\t');
}

// A blank may be the divider.
static void skip_blanks(Slice *rest, char divider) {
    while (!is_divider(*rest->start, divider) && scan_take(rest, ' '))
        continue;
}

static bool copy_quoted(Slice *rest, char divider, char **out, Problem *problem) {
    if (!scan_quoted(rest, out, problem))
        return false;
    skip_blanks(rest, divider);
    return slice_is_empty(*rest) || is_divider(*rest->start, divider) ||
           REFUSE(problem, "'%.*s' follows the closing double quote; inside quotes, write two for one",
                  SHOWN(*rest));
}

static void copy_plain(Slice *rest, char divider, char **out) {
    const char *end = rest->start;
    while (end < rest->end && !is_divider(*end, divider))
        end++;
    const Slice cell = slice_trimmed((Slice){rest->start, end});
    memcpy(*out, cell.start, slice_length(cell));
    *out += slice_length(cell);
    rest->start = end;
}

bool csv_split(CsvRow *row, char divider, Problem *problem) {
    row->cells.count = row->filled = 0;
    ARRAY_RESERVE(row->text, row->raw.count + 1);
    char *out = row->text.items;
    const Slice whole = {row->raw.items, row->raw.items + row->raw.count};
    for (Slice rest = divider == ' ' ? slice_trimmed(whole) : whole;; rest.start++) {
        const char *start = out;
        if (divider == ' ')
            scan_blanks(&rest);
        skip_blanks(&rest, divider);
        if (!scan_take(&rest, '"'))
            copy_plain(&rest, divider, &out);
        else if (!copy_quoted(&rest, divider, &out, problem))
            return false;
        ARRAY_PUSH(row->cells, ((Slice){start, out}));
        row->filled += !slice_is_empty(slice_trimmed((Slice){start, out}));
        *out++ = '\0';
        if (slice_is_empty(rest))
            return true;
    }
}

bool csv_is_comment(const CsvRow *row, const char *marks) {
    Slice rest = slice_of(row->raw.items);
    scan_blanks(&rest);
    const size_t length = strspn(rest.start, marks);
    rest.start += length;
    return length > 0 && (slice_is_empty(rest) || scan_peek(rest) == ' ') && !strchr(rest.start, '\n');
}

void csv_free(CsvRow *row) {
    free(row->raw.items);
    free(row->text.items);
    free(row->cells.items);
}

// Rows, as spreadsheets write them: RFC 4180, with any divider and with blanks round cells.
#ifndef INPUT_CSV_H
#define INPUT_CSV_H

#include "input/lines.h"
#include "input/scan.h"

// It starts zeroed.
typedef struct {
    ARRAY(char) raw;    // as it stands in the file; a quoted cell may hold line breaks
    size_t line_number; // of its start
    ARRAY(char) text;   // of the cells, without their quotes, each with a terminating zero
    ARRAY(Slice) cells; // each cell, in `text`
    size_t filled;      // how many are not empty
} CsvRow;

// Reads lines until the quotes are closed. A quote opens a cell only after one of the dividers.
ReadResult csv_read(CsvRow *row, Text *text, const char *dividers, Problem *problem);

// The divider ' ' is any run of blanks. If this fails, cells.count is the place of the cell at fault, from 0.
bool csv_split(CsvRow *row, char divider, Problem *problem);

// Whether a mark and then a blank begin the row, so that "#1" and "#N/A" are no comments.
bool csv_is_comment(const CsvRow *row, const char *marks);

void csv_free(CsvRow *row);

#endif

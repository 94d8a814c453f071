// One row of a table, as spreadsheets write it: RFC 4180, with any divider and with blanks round cells.
#ifndef INPUT_SHOTS_CSV_H
#define INPUT_SHOTS_CSV_H

#include "input/text/lines.h"
#include "input/text/scan.h"

// Starts zeroed.
typedef struct {
    ARRAY(char) row;    // as it stands in the file; a quoted cell may hold line breaks
    size_t line_number; // of its start
    ARRAY(char) text;   // of the cells, without their quotes, each with a terminating zero
    ARRAY(Slice) at;    // each cell, in `text`
    size_t filled;      // how many are not empty
} Cells;

// Reads lines until the quotes are closed. A quote opens a cell only after one of the dividers.
ReadResult cells_read(Cells *cells, Text *text, const char *dividers, Problem *problem);

// If this fails, at.count is the place of the cell at fault, from 0.
bool cells_split(Cells *cells, char divider, Problem *problem);

void cells_free(Cells *cells);

#endif
